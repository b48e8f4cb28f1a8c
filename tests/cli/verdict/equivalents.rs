//! Accepted mutants, and the ids that name them.

use crate::support::*;

fn accept(project: &Project, id: &Value) {
    project.write(
        "mutjury.toml",
        format!("max_survivors = 0\n[[equivalent]]\nid = {id}\nreason = 'same result'"),
    );
}

#[test]
fn an_accepted_mutant_stays_accepted_when_lines_move() {
    let project = Project::package();
    let result = project
        .write_report(REPORT, &[("src/a.ts", "KS")])
        .judge("--max-survivors 0")
        .fails(&["too-many-survivors"]);
    // Users store ids, so this mutant must have this id in every release.
    assert_eq!(result["survivors"][0]["id"], "37624c3676f0");
    accept(&project, &result["survivors"][0]["id"]);
    assert_eq!(project.judge("").passes()["counts"]["ignored"], 1);

    project.write(
        "src/a.ts",
        typescript("first", 3) + "    " + &typescript("a", 2).replace('\n', "\r\n    "),
    );
    project.write_report(REPORT, &[("src/a.ts", "KKKKS")]).judge("").passes();
    project.write_report(REPORT, &[("src/a.ts", "KKKSS")]).judge("").fails(&["too-many-survivors"]);
    project
        .write_report(REPORT, &[("src/a.ts", "KKKKK")])
        .judge("")
        .passes()
        .warns(&["unused-equivalent", "unchanged-unmeasured"]);
}

#[test]
fn of_two_identical_lines_only_one_is_accepted() {
    let project = Project::with_files(&[("src/a.ts", &"f(x < 1);\n".repeat(2))]);
    accept(
        &project,
        &project.write_report(REPORT, &[("src/a.ts", "SS")]).judge("")["survivors"][0]["id"],
    );
    assert_eq!(project.judge("").pluck("survivors", "line"), json!([2]));
    project.write_report(REPORT, &[("src/a.ts", "KS")]).judge("").fails(&["too-many-survivors"]);
}

#[test]
fn an_identical_mutant_on_the_same_line_is_not_accepted_even_if_listed_alone() {
    let project =
        Project::with_files(&[("src/lib.rs", "fn f(a: u8) -> bool { a < 1 || a < 2 }\n")]);
    let log = |column| {
        format!(
            "2 mutants: 1 caught, 1 missed\nMISSED src/lib.rs:1:{column}: replace < with <= in f\n"
        )
    };
    accept(&project, &project.write("run.log", log(25)).judge("run.log")["survivors"][0]["id"]);
    project.judge("run.log").passes();
    project.write("run.log", log(34)).judge("run.log").fails(&["too-many-survivors"]);
}

#[test]
fn a_pattern_matches_the_mutation_and_not_the_rest_of_the_line() {
    let shop = Project::shop();
    let ignored = |paths: &str, pattern: &str| {
        shop.write(
            "mutjury.toml",
            format!("[[equivalent]]\npaths = ['{paths}']\npattern = '{pattern}'\nreason = 'r'"),
        );
        shop.judge("")["counts"]["ignored"].clone()
    };
    assert_eq!(ignored("web/**", r"^line\.quantity <= 0 -> line\.quantity < 0$"), 1);
    assert_eq!(ignored("billing/**", r"line\.quantity"), 0);
    assert_eq!(ignored("web/**", r"if \(line\.quantity"), 0);
    assert_eq!(ignored("pricing/**", "replace < with <= in Money::is_refund"), 1);
}

#[test]
fn an_entry_needs_a_reason_and_a_mutant() {
    let project = Project::package();
    for (entry, message) in [
        ("id = '0123456789ab'", "missing field `reason`"),
        ("id = '0123456789ab'\nreason = ' '", "empty reason"),
        ("id = '0123'\nreason = 'r'", "12 hex digits"),
        ("paths = ['src/**']\nreason = 'r'", "paths and a pattern"),
        ("paths = ['src/**']\npattern = '('\nreason = 'r'", "unclosed group"),
    ] {
        project
            .write("mutjury.toml", format!("[[equivalent]]\n{entry}"))
            .run("report")
            .is_usage_error(message);
    }
}

#[test]
fn an_accepted_id_stays_with_its_line_when_an_identical_line_is_added_above() {
    let line = "  return x < 1;\n";
    let old = format!("function old(x) {{\n{line}}}\n");
    let project = Project::package();
    project.write("src/a.ts", &old).write_report(REPORT, &[("src/a.ts", ".S")]);
    let entry = |id: &Value| format!("[[equivalent]]\nid = {id}\nreason = 'Same result.'\n");
    let old_id = project.judge("").survivors()[0]["id"].clone();
    project.write("mutjury.toml", entry(&old_id)).commit_to_main();

    project.write("src/a.ts", format!("function new(x) {{\n{line}}}\n{old}"));
    let judge = |statuses| {
        project.write_report(REPORT, &[("src/a.ts", statuses)]).judge("--base main --scope lines")
    };
    // The report has both lines, or only the new one.
    let new_id = judge(".S..S").fails(&["below-threshold"]).survivors()[0]["id"].clone();
    assert_ne!(new_id, old_id);
    assert_eq!(judge(".S").fails(&["below-threshold"]).survivors()[0]["id"], new_id);

    project.append("mutjury.toml", &entry(&new_id)).write_report(REPORT, &[("src/a.ts", ".S..S")]);
    assert_eq!(project.judge("--base main --scope files")["counts"]["ignored"], 2);
    assert_eq!(project.commit_to_main().judge("")["counts"]["ignored"], 2);
}

#[test]
fn an_accepted_line_that_only_moved_keeps_its_id() {
    let project = Project::package();
    let id =
        project.write_report(REPORT, &[("src/a.ts", "S")]).judge("").survivors()[0]["id"].clone();
    project
        .write("mutjury.toml", format!("[[equivalent]]\nid = {id}\nreason = 'x'"))
        .commit_to_main();
    let text = project.read("src/a.ts");
    let (first, rest) = text.split_once('\n').unwrap();
    project.write("src/a.ts", format!("{rest}  {first}\n"));
    project.write_report(REPORT, &[("src/a.ts", "K........S")]).judge("--base main").passes();
}
