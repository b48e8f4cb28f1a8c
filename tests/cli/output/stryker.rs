//! `--format stryker`. `.ci/exports` also checks it against Stryker's schema and arithmetic.

use crate::support::*;

fn mutants(export: &Value) -> Vec<&Value> {
    export["files"]
        .as_object()
        .unwrap()
        .values()
        .flat_map(|file| file["mutants"].as_array().unwrap())
        .collect()
}

#[test]
fn every_engines_mutants_are_exported_with_their_positions() {
    let shop = Project::shop();
    for scope in ["", "--base main", "--base main --scope lines"] {
        let original = shop.judge(scope);
        let exported = shop
            .write("../export.json", shop.export("stryker", scope).to_string())
            .judge("../export.json");
        assert_eq!(exported["counts"], original["counts"]);
        for key in ["file", "line", "column", "status", "covering_tests"] {
            let sorted = |result: &JsonResult| {
                let mut values = Vec::from_iter(
                    result.pluck("survivors", key).as_array().unwrap().iter().map(Value::to_string),
                );
                values.sort();
                values
            };
            assert_eq!(sorted(&exported), sorted(&original));
        }
    }
}

#[test]
fn exported_positions_count_lines_and_columns_as_javascript_does() {
    let project = Project::with_files(&[("src/a.ts", "//\u{2028}'😀' < b;\nc < d;\n")]);
    project.write_report(REPORT, &[("src/a.ts", "SS")]).edit_json(REPORT, |report| {
        for (mutant, (line, column)) in [(2, 6), (3, 3)].into_iter().enumerate() {
            let location = json!({
                "start": {"line": line, "column": column},
                "end": {"line": line, "column": column + 1},
            });
            report["files"]["src/a.ts"]["mutants"][mutant]["location"] = location;
        }
    });
    assert_eq!(project.judge("").pluck("survivors", "original"), json!(["<", "<"]));
    let locations = |report: &Value| pluck(&report["files"]["src/a.ts"]["mutants"], "location");
    assert_eq!(locations(&project.export("stryker", "")), locations(&project.parse_json(REPORT)));
}

#[test]
fn the_mutants_of_a_tally_are_exported() {
    let log = "Found 3 mutants to test\nok       Unmutated baseline\n\
        3 mutants tested in 1m: 2 caught, 1 unviable\n";
    let export = Project::folder().write("run.log", log).export("stryker", "run.log");
    assert_eq!(
        Vec::from_iter(mutants(&export).iter().map(|mutant| &mutant["status"])),
        ["Killed", "Killed", "CompileError"]
    );
}

#[test]
fn an_export_of_an_indeterminate_result_is_indeterminate() {
    let project = Project::package();
    project
        .write_report(REPORT, &[("src/a.ts", "KK")])
        .append("src/a.ts", "f();")
        .judge("")
        .is_indeterminate(&["stale"]);
    project.write("../export.json", project.export("stryker", "").to_string());
    project.judge("../export.json").is_indeterminate(&["incomplete"]);
}

#[test]
fn a_replacement_fits_its_span_also_where_the_engine_quotes_the_whole_line() {
    let export = Project::shop().export("stryker", "");
    let file = &export["files"]["billing/src/billing/late_fees.py"];
    let line = file["source"].as_str().unwrap().lines().nth(9).unwrap();
    let apply = |mutant: &Value| {
        let [start, end] = ["start", "end"]
            .map(|end| mutant["location"][end]["column"].as_u64().unwrap() as usize - 1);
        [&line[..start], mutant["replacement"].as_str().unwrap(), &line[end..]].concat()
    };
    let survivors =
        file["mutants"].as_array().unwrap().iter().filter(|mutant| mutant["status"] == "Survived");
    assert_eq!(
        Vec::from_iter(survivors.map(apply)),
        ["    weeks = days_late / 7", "    weeks = days_late // 8"]
    );
}
