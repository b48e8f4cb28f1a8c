//! HTML pages of every age, and reports that repeat another engine's results in Stryker's schema.

use crate::support::*;

const ELEMENT: &str = "<mutation-test-report-app></mutation-test-report-app>";
const ASSIGNMENT: &str = "document.querySelector('mutation-test-report-app').report =";

/// A package whose folder `out` has a passing report, and the JSON of a failing report.
fn with_passing_report() -> (Project, String) {
    let project = Project::package();
    let failing = project.write_report("../b.json", &[("src/b.ts", "S")]).read("../b.json");
    project.write_report("out/mutation.json", &[("src/a.ts", "K")]);
    (project, failing)
}

#[test]
fn a_page_is_recognised_after_any_amount_of_viewer_code() {
    let (project, report) = with_passing_report();
    let start = format!("<!DOCTYPE html><script>{}</script>", "this.report = a;".repeat(20_000));
    project.write("out/coverage.html", &start).judge("out").passes();
    for (name, space) in [("index.html", " "), ("page.htm", "\r\n    ")] {
        let page = format!("{start}{ELEMENT}<script>{ASSIGNMENT}{space}{report};</script>");
        let path = format!("out/{name}");
        project.write(&path, page).judge("out").fails(&["below-threshold"]).scores(1, 2);
        project.remove(&path);
    }
}

#[test]
fn an_old_page_is_read_from_the_script_that_it_loads() {
    for script in ["bind-mutation-test-report.js", "report.js"] {
        let (project, report) = with_passing_report();
        project.write("out/index.html", format!("<html>{ELEMENT}<script src=\"{script}\">"));
        project.judge("out").is_indeterminate(&["bad-input"]);
        project.write(&format!("out/{script}"), format!("{ASSIGNMENT} {report};"));
        project.judge("out").fails(&["below-threshold"]).scores(1, 2);
    }
}

#[test]
fn an_export_beside_the_report_that_it_came_from_is_not_counted_again() {
    let project = Project::package();
    let mutants = json!([{"line": 1, "status": "killed"}, {"line": 2, "status": "survived"}]);
    project.write_common_report("out/a.json", json!([{"path": "src/a.ts", "mutants": mutants}]));
    project.write("out/export.json", project.export("stryker", "out").to_string());
    project.judge("out").scores(1, 2);
    project.judge("out/export.json").scores(1, 2);
}

#[test]
fn infections_page_is_a_copy_and_cannot_excuse_a_mutant() {
    let source = "<?php\nfunction f($x) { return $x < 1; }\nfunction g($x) { return $x < 2; }\n";
    let project = Project::with_files(&[("composer.json", "{}"), ("src/a.php", source)]);
    let write_page = |statuses| {
        project.write_report("../a.json", &[("src/a.php", statuses)]);
        let mut report = project.parse_json("../a.json");
        for mutant in report["files"]["src/a.php"]["mutants"].as_array_mut().unwrap() {
            mutant["testsCompleted"] = json!(0);
            mutant["coveredBy"] = json!(["0"]);
        }
        project.write("out/infection.html", format!("{ELEMENT}<script>app.report = {report};"))
    };
    write_page(".KS").judge("out").fails(&["below-threshold"]).scores(1, 2);
    write_page(".KI").judge("out").is_indeterminate(&["incomplete"]).mentions("JSON log");
    let mutants = json!([{"line": 2, "status": "killed"}, {"line": 3, "status": "ignored"}]);
    project.write_common_report("out/a.json", json!([{"path": "src/a.php", "mutants": mutants}]));
    project.judge("out").passes().scores(1, 1);
}
