//! Several inputs about the same code.

use crate::support::*;

#[test]
fn a_mutant_counts_once_and_detected_wins() {
    let project = Project::package();
    project
        .write_report("x.json", &[("src/a.ts", "KSSP"), ("src/b.ts", "K")])
        .write_report("y.json", &[("src/a.ts", "STSKN")]);
    let result = project
        .judge("x.json y.json")
        .scores(4, 6)
        .warns(&["inputs-disagree"])
        .mentions("2 mutants");
    assert_eq!(project.judge("y.json x.json x.json"), result);
    assert_eq!(project.copy("x.json", "z.json").judge("?.json")["survivors"], result["survivors"]);
}

#[test]
fn equal_mutants_of_one_report_stay_apart() {
    let project = Project::package();
    project.write_report("x.json", &[("src/a.ts", "K")]).copy("x.json", "y.json").edit_json(
        "x.json",
        |report| {
            let mutants = report["files"]["src/a.ts"]["mutants"].as_array_mut().unwrap();
            mutants.push(mutants[0].clone());
            mutants[1]["status"] = json!("Survived");
        },
    );
    project.judge("x.json").scores(1, 2);
    project.judge("x.json y.json").scores(1, 2);
}

#[test]
fn different_engines_are_never_merged() {
    let project = Project::with_files(&[("src/lib.rs", "fn f(a: u8) -> bool { a < 1 }\n")]);
    project
        .write("run.log", "1 mutant: 1 missed\nMISSED src/lib.rs:1:25: replace < with <= in f\n");
    project.write_report("r.json", &[("src/lib.rs", "K")]).replace(
        "r.json",
        "EqualityOperator",
        "BinaryOperator",
    );
    project.judge("run.log r.json").scores(1, 2);
}

#[test]
fn a_stale_input_stays_stale_beside_a_fresh_one() {
    let project = Project::package();
    project
        .write_report("old.json", &[("src/a.ts", "K")])
        .append("src/a.ts", "f();")
        .write_report("new.json", &[("src/a.ts", "S")]);
    project.judge("old.json new.json").is_indeterminate(&["stale"]).mentions("old.json");
}

#[test]
fn a_tally_that_overlaps_another_input_cannot_be_merged() {
    let project = Project::recorded_run("cargo-mutants/mixed");
    let survivor = project.read("mutants.out/missed.txt").lines().next().unwrap().to_owned();
    for log in [
        format!("9 mutants: 8 caught, 1 missed\nMISSED {survivor}\n"),
        "9 mutants: 9 caught".into(),
    ] {
        project
            .write("logs/part.log", log)
            .judge("mutants.out logs")
            .is_indeterminate(&["cannot-attribute"])
            .mentions_all(&["logs/part.log", "mutants.out"]);
    }
}

#[test]
fn logs_of_separate_runs_add_up_and_a_copy_does_not() {
    let project = Project::recorded_run("cargo-mutants/sweep-logs");
    project.write("logs/a.log", "3 mutants: 3 caught").write("logs/b.log", "3 mutants: 3 caught");
    project
        .copy("artifacts/mutants-ring-buf-1/sweep.log", "logs/c.log")
        .copy("logs/c.log", "logs/d.log");
    project.judge("logs").passes().scores(8, 10);
}

#[test]
fn a_large_report_that_is_parsed_in_partitions_gives_the_same_result() {
    let names = Vec::from_iter((0..12).map(|number| format!("src/f{number}.ts")));
    let source = typescript("f", 4);
    let project = Project::with_files(&Vec::from_iter(
        names.iter().map(|name| (name.as_str(), source.as_str())),
    ));
    let statuses = ["KKKK", "KSNK", "KKKK", "SSKT"].into_iter().cycle();
    project
        .write_report("../r.json", &Vec::from_iter(names.iter().map(String::as_str).zip(statuses)));
    let limited = Vec::from_iter(names[4..].iter().map(|name| format!("{name}:1-3")));

    let carried_over = "src/f0.ts, src/f1.ts, src/f2.ts";

    // The score is 75%. Stryker's exit code 1 means a missed threshold only if its own is higher.
    for (threshold, verdict) in [(75.0, "indeterminate"), (75.1, "fail")] {
        let [small, large] = [0, 5 << 20].map(|length| {
            project.edit_json("../r.json", |report| {
                report["config"] = json!({
                    "mutate": limited,
                    "incremental": true,
                    "thresholds": {"break": threshold},
                });
                report["padding"] = json!(" ".repeat(length));
            });
            project.judge("../r.json --engine-exit 1").scores(36, 48).mentions(carried_over)
        });
        assert_eq!((&large["verdict"], &large), (&json!(verdict), &small));
    }
    let malformed = project.read("../r.json").replace("\"Timeout\"", "7");
    project
        .write("../r.json", malformed)
        .judge("../r.json")
        .is_indeterminate(&["bad-input"])
        .mentions("malformed");
}

#[test]
fn an_export_of_other_lines_is_merged_and_one_with_other_survivors_is_refused() {
    let project = Project::package();
    project.write_report(REPORT, &[("src/a.ts", "KS")]).run("report --out stryker=../export.json");
    let judge = |statuses| {
        project.write_report(REPORT, &[("src/a.ts", statuses)]).judge("../export.json reports")
    };
    judge("KS").scores(1, 2);
    judge("..KS").scores(2, 4);
    judge("SK").is_indeterminate(&["cannot-attribute"]);
}
