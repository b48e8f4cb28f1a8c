//! An input that exceeds a limit is refused with a clear message, before it uses up the memory.

use crate::support::*;
use std::fs::File;

const MIB: usize = 1 << 20;
const START_OF_REPORT: &str = r#"{"files":{"src/a.ts":{"mutants":[{"status":"Killed","#;

/// Judges with at most 700 MB of writable memory. `stdin_command` is a shell command whose output
/// becomes standard input.
fn judge_with_memory_cap(project: &Project, stdin_command: &str, arguments: &str) -> JsonResult {
    let commands = format!("ulimit -d 700000; exec < <({stdin_command});");
    project.run_after_shell(&commands, &format!("report --format json {arguments}")).json_result()
}

#[track_caller]
fn assert_refused(project: &Project, content: String, message: &str) {
    project.write("../large", content);
    judge_with_memory_cap(project, "true", "../large")
        .is_indeterminate(&["bad-input"])
        .mentions(message);
}

#[test]
fn a_file_of_more_than_eight_gigabytes_is_not_read() {
    let project = Project::package();
    let padded = format!("{START_OF_REPORT}{}", " ".repeat(MIB));
    project.write("artifacts/report.json", padded);
    // The rest of the file is a hole, which takes no room on the disk.
    let file =
        File::options().write(true).open(project.path.join("artifacts/report.json")).unwrap();
    file.set_len(9 << 30).unwrap();
    for input in ["artifacts/report.json", "artifacts"] {
        judge_with_memory_cap(&project, "true", input)
            .is_indeterminate(&["bad-input"])
            .mentions_all(&["report.json", "8 GiB"]);
    }
}

#[test]
fn an_endless_diff_is_read_only_up_to_its_limit() {
    let project = Project::package();
    project.write_report(REPORT, &[("src/a.ts", "K")]);
    let result = judge_with_memory_cap(&project, "yes", "--diff -");
    assert_eq!(result.mentions("256 MiB")["verdict"], "indeterminate");
}

#[test]
fn a_single_value_has_a_size_limit_in_json_logs_and_xml() {
    let (project, value) = (Project::package(), "x".repeat(65 * MIB));
    for start in [
        &format!("{START_OF_REPORT}\"replacement\":\""),
        "Found 2 mutants to test\n",
        "<mutations><mutation><mutator>",
    ] {
        assert_refused(&project, format!("{start}{value}"), "64 MiB");
    }
}

#[test]
fn nesting_has_a_limit_in_any_part_of_a_report() {
    let (project, deep) = (Project::package(), "[".repeat(10 * MIB));
    for start in
        [format!("{START_OF_REPORT}\"coveredBy\":"), r#"{"schemaVersion":"2","config":"#.into()]
    {
        assert_refused(&project, format!("{start}{deep}"), "128 levels");
    }
    assert_refused(
        &project,
        format!("<mutations>{}", "<a>".repeat(MIB)),
        "the XML is cut off or malformed",
    );
}

#[test]
fn a_key_that_is_skipped_may_exceed_the_limit_for_a_value() {
    let project = Project::package();
    let padding =
        format!("{{\"padding\":[{}0],", format!("\"{}\",", "x".repeat(1000)).repeat(80_000));
    project
        .write_report(REPORT, &[("src/a.ts", "KKKKS")])
        .write(REPORT, project.read(REPORT).replacen('{', &padding, 1));
    judge_with_memory_cap(&project, "true", "").passes().scores(4, 5);
}

#[test]
fn a_plugin_that_needs_more_memory_than_the_machine_has_is_stopped() {
    let project = Project::with_files(&[("src/a.odd", "a\n"), ("now.unruly", "allocate")]);
    project.copy(format!("{REPO_ROOT}/plugins/dist/fixtures/unruly.wasm"), "../unruly.wasm");
    judge_with_memory_cap(&project, "true", "--plugin ../unruly.wasm now.unruly")
        .is_indeterminate(&["plugin-failed"])
        .mentions("out of memory");
}

#[test]
fn a_cap_on_address_space_changes_no_result() {
    let shop = Project::shop();
    assert_eq!(
        shop.run_after_shell("ulimit -v 1500000;", "report --format json").json_result(),
        shop.judge("")
    );
}
