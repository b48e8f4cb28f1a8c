//! GitLab's Code Quality report.

use super::order;
use super::survivor_entry::{PlainSentence, SurvivorEntry};
use crate::config;
use crate::model::Verdict;
use crate::schema::{Message, ResultDocument, StreamedArray, Survivor, write_json};
use crate::terminal::escape;
use serde_json::{Value, json};
use std::io::{self, Write};
use xxhash_rust::xxh3::xxh3_64;

pub fn write(output: &mut dyn Write, result: &ResultDocument) -> io::Result<()> {
    // Without the problems, GitLab would only announce the survivors of a lost report as resolved.
    let problems: &[_] =
        if result.verdict == Verdict::Indeterminate { &result.reasons } else { &[] };
    let findings = || {
        let survivors = order::ranked(&result.survivors).into_iter().map(survivor_finding);
        problems.iter().map(problem_finding).chain(survivors)
    };
    write_json(output, &StreamedArray(findings))
}

fn survivor_finding(survivor: &Survivor) -> Value {
    let sentence = PlainSentence { entry: &SurvivorEntry::new(survivor, 0) }.to_string();
    let check = if survivor.is_uncovered() { "mutjury/no-coverage" } else { "mutjury/survived" };
    json!({
        "description": sentence.trim(),
        "check_name": check,
        "fingerprint": survivor.id,
        "severity": if survivor.is_new() { "major" } else { "minor" },
        "location": location(survivor.file.as_deref(), survivor.line),
    })
}

fn problem_finding(problem: &Message) -> Value {
    json!({
        "description": escape::visible(&problem.message),
        "check_name": format!("mutjury/{}", problem.code),
        "fingerprint": format!("{:016x}", xxh3_64(problem.message.as_bytes())),
        "severity": "blocker",
        "location": location(problem.paths.first().map(String::as_str), None),
    })
}

/// GitLab requires a location for every finding, so one without a file is put in `mutjury.toml`.
fn location(path: Option<&str>, line: Option<u32>) -> Value {
    json!({"path": path.unwrap_or(config::FILE_NAME), "lines": {"begin": line.unwrap_or(1)}})
}
