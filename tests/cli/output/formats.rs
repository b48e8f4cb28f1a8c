//! A snapshot of every output format, on a pull request that is small enough to review.

use crate::support::*;
use insta::assert_snapshot;
use regex::Regex;

const FAIL: &str = "report inputs/head.json --base main --compare stored/base-result.json";
const PASS: &str = "report inputs/head.json --threshold 50";
const INDETERMINATE: &str = "report inputs/unfinished.json --base main";
const NOT_APPLICABLE: &str = "report --base HEAD";

/// Runs a command, and returns it with its output and exit code as a terminal would show them.
fn transcript(project: &Project, arguments: &str) -> String {
    let Outcome { code, stdout, stderr } = project.run(arguments);
    let text = format!("$ mutjury {arguments}\n{stdout}{stderr}[exit code {code}]\n");
    text.replace(env!("CARGO_PKG_VERSION"), "[version]")
}

fn transcripts(commands: &[&str]) -> String {
    let project = Project::released();
    let all: Vec<_> = commands.iter().map(|arguments| transcript(&project, arguments)).collect();
    all.join("\n")
}

fn each_verdict(format: &str) -> String {
    let commands =
        [FAIL, PASS, INDETERMINATE, NOT_APPLICABLE].map(|base| format!("{base} --format {format}"));
    transcripts(&commands.each_ref().map(String::as_str))
}

fn failing_verdict(format: &str) -> String {
    transcripts(&[&format!("{FAIL} --format {format}")])
}

#[test]
fn text() {
    assert_snapshot!(each_verdict("text"));
}

#[test]
fn markdown() {
    assert_snapshot!(each_verdict("markdown"));
}

#[test]
fn issue() {
    assert_snapshot!(each_verdict("issue"));
}

#[test]
fn github() {
    assert_snapshot!(each_verdict("github"));
}

#[test]
fn gitlab() {
    assert_snapshot!(each_verdict("gitlab"));
}

#[test]
fn agent() {
    assert_snapshot!(each_verdict("agent"));
}

#[test]
fn json() {
    assert_snapshot!(failing_verdict("json"));
}

#[test]
fn sarif() {
    assert_snapshot!(failing_verdict("sarif"));
}

#[test]
fn stryker() {
    assert_snapshot!(failing_verdict("stryker"));
}

#[test]
fn common() {
    assert_snapshot!(failing_verdict("common"));
}

#[test]
fn selection() {
    assert_snapshot!(transcripts(&[
        "select --base main",
        "select --base HEAD",
        "select",
        "select --base main --format json",
    ]));
}

#[test]
fn baseline() {
    assert_snapshot!(transcripts(&[
        "baseline show",
        "baseline set --result stored/result.json",
        "baseline set --result stored/base-result.json",
        "baseline show",
    ]));
}

#[test]
fn ledger() {
    let project = Project::released();
    let update = "ledger stored/base-result.json --file ledger.md --date 2026-01-01";
    let printed = transcript(&project, update);
    assert_snapshot!(format!("{printed}\n{}", project.read("ledger.md")));
}

#[test]
fn plugin_list() {
    let printed = transcripts(&[
        "plugin list --plugin stored/heckler.wasm",
        "plugin list --plugin stored/heckler.wasm --format json",
    ]);
    // The hash of a built-in plugin changes whenever it is rebuilt.
    let hash = Regex::new("[0-9a-f]{64}").unwrap();
    assert_snapshot!(hash.replace_all(&printed, "[sha256]"));
}

#[test]
fn plugin_check() {
    assert_snapshot!(transcripts(&[
        "plugin check stryker --sample inputs/head.json",
        "plugin check stored/heckler.wasm --sample inputs/heckler.txt",
        "plugin check mutmut --sample inputs/head.json",
    ]));
}
