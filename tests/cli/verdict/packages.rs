//! Each package's own verdict.

use crate::support::*;

#[track_caller]
fn assert_verdicts(result: JsonResult, verdicts: [&str; 2]) {
    assert_eq!(result.pluck("packages", "verdict"), json!(verdicts));
}

#[test]
fn a_problem_makes_only_its_own_package_indeterminate() {
    let project = Project::monorepo();
    assert_eq!(project.judge("").passes().pluck("packages", "score"), json!([100, 100]));
    assert_verdicts(project.judge("--engine-exit two=9"), ["pass", "indeterminate"]);
    assert_verdicts(project.judge("--base nowhere"), ["indeterminate"; 2]);
    project.write("one/src/new/b.ts", typescript("b", 1));
    assert_verdicts(
        project.judge("--base main").is_indeterminate(&["gap"]),
        ["indeterminate", "pass"],
    );
}

#[test]
fn a_gap_outside_every_report_affects_no_package() {
    let result = Project::monorepo()
        .write("three/src/a.ts", typescript("c", 1))
        .judge("--base main")
        .is_indeterminate(&["gap"]);
    assert_verdicts(result, ["pass"; 2]);
}
