//! Each package's own verdict.

use crate::support::*;

#[track_caller]
fn assert_verdicts(result: Verdict, verdicts: [&str; 2]) {
    assert_eq!(result.column("packages", "verdict"), json!(verdicts));
}

#[test]
fn a_doubt_falls_on_the_package_that_it_is_about() {
    let project = Project::monorepo();
    assert_eq!(project.judge("").passes().column("packages", "score"), json!([100, 100]));
    assert_verdicts(project.judge("--engine-exit two=9"), ["pass", "indeterminate"]);
    assert_verdicts(project.judge("--base nowhere"), ["indeterminate"; 2]);
    project.write("one/src/new/b.ts", code("b", 1));
    assert_verdicts(project.judge("--base main").doubts(&["gap"]), ["indeterminate", "pass"]);
}

#[test]
fn a_gap_outside_every_report_falls_on_no_package() {
    let result = Project::monorepo().write("three/src/a.ts", code("c", 1)).judge("--base main").doubts(&["gap"]);
    assert_verdicts(result, ["pass"; 2]);
}
