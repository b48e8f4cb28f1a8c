//! Past a limit, an input is refused in clear words, and before it has used up the machine's memory.

use crate::support::*;
use std::fs::File;

const MIB: usize = 1 << 20;
const MUTANT: &str = r#"{"files":{"src/a.ts":{"mutants":[{"status":"Killed","#;

impl Project {
    /// With 700 MB of memory to write to. `feed` is a shell command that prints standard input.
    fn judge_capped(&self, feed: &str, arguments: &str) -> Verdict {
        let commands = format!("ulimit -d 700000; exec < <({feed});");
        self.run_after(&commands, &format!("report --format json {arguments}")).verdict()
    }

    #[track_caller]
    fn refuses(&self, content: String, words: &str) {
        self.write("../large", content).judge_capped("true", "../large").doubts(&["bad-input"]).says(words);
    }

    /// The rest is a hole, which takes no room on the disk.
    fn stretch(&self, path: &str, length: u64) -> &Self {
        File::options().write(true).open(self.path.join(path)).unwrap().set_len(length).unwrap();
        self
    }
}

#[test]
fn a_file_of_more_than_eight_gigabytes_is_not_read() {
    let project = Project::package();
    let padded = format!("{MUTANT}{}", " ".repeat(MIB));
    project.write("artifacts/report.json", padded).stretch("artifacts/report.json", 9 << 30);
    for input in ["artifacts/report.json", "artifacts"] {
        project
            .judge_capped("true", input)
            .doubts(&["bad-input"])
            .says("report.json: it is larger than the limit of 8 GiB");
    }
}

#[test]
fn an_endless_diff_is_given_up() {
    let project = Project::package();
    let result = project.report(REPORT, &[("src/a.ts", "K")]).judge_capped("yes", "--diff -");
    assert_eq!(result.says("larger than the limit of 256 MiB")["verdict"], "indeterminate");
}

#[test]
fn one_value_has_a_limit_in_every_kind_of_report() {
    let (project, value) = (Project::package(), "x".repeat(65 * MIB));
    for start in [&format!("{MUTANT}\"replacement\":\""), "Found 2 mutants to test\n", "<mutations><mutation><mutator>"]
    {
        project.refuses(format!("{start}{value}"), "larger than the limit of 64 MiB");
    }
}

#[test]
fn nesting_has_a_limit_wherever_it_stands() {
    let (project, deep) = (Project::package(), "[".repeat(10 * MIB));
    for start in [format!("{MUTANT}\"coveredBy\":"), r#"{"schemaVersion":"2","config":"#.into()] {
        project.refuses(format!("{start}{deep}"), "nests deeper than the limit of 128 levels");
    }
    project.refuses(format!("<mutations>{}", "<a>".repeat(MIB)), "the XML is cut off or malformed");
}

#[test]
fn what_is_only_passed_over_may_be_larger_than_a_value() {
    let project = Project::package();
    let padding = format!("{{\"padding\":[{}0],", format!("\"{}\",", "x".repeat(1000)).repeat(80_000));
    project.report(REPORT, &[("src/a.ts", "KKKKS")]).write(REPORT, project.read(REPORT).replacen('{', &padding, 1));
    project.judge_capped("true", "").passes().scores(4, 5);
}

#[test]
fn a_plugin_that_wants_more_than_the_machine_gives_is_stopped() {
    let project = Project::with(&[("src/a.odd", "a\n"), ("now.unruly", "allocate")]);
    project.copy(format!("{OWN}/plugins/dist/fixtures/unruly.wasm"), "../unruly.wasm");
    project.judge_capped("true", "--plugin ../unruly.wasm now.unruly").doubts(&["plugin-failed"]).says("out of memory");
}

#[test]
fn a_cap_on_address_space_changes_no_result() {
    let shop = Project::shop();
    assert_eq!(shop.run_after("ulimit -v 1500000;", "report --format json").verdict(), shop.judge(""));
}
