//! The main use case, on the real reports of three engines in `examples/shop`.

use crate::support::*;
use std::collections::BTreeSet;

fn place(file: &str, mutant: &Value) -> String {
    format!("{file}:{}:{} {}", mutant["line"], mutant["column"], mutant["status"])
}

#[test]
fn every_survivor_is_where_its_engine_says() {
    let result = Project::shop().judge("").fails(&["below-threshold"]).scores(221, 295).warns(&[]);
    let counts = json!({
        "killed": 218, "timeout": 3, "survived": 54, "no_coverage": 20, "unviable": 1, "error": 0,
        "ignored": 0, "pending": 0,
    });
    assert_eq!(result["counts"], counts);
    assert_eq!(result.pluck("inputs", "root"), json!(["billing", "pricing", "web"]));
    assert_eq!(result.pluck("packages", "name"), json!(["billing", "money", "quote", "web"]));
    assert_eq!(result.pluck("packages", "verdict"), json!(["fail", "pass", "fail", "fail"]));

    let mut expected = Vec::new();
    for package in ["billing", "pricing", "web"] {
        for mutant in
            read_repo_json(&format!("examples/shop/expected/{package}.json"))["undetected"]
                .as_array()
                .unwrap()
        {
            expected
                .push(place(&format!("{package}/{}", mutant["file"].as_str().unwrap()), mutant));
        }
    }
    let survivors = result.survivors();
    let mut found: Vec<_> = survivors
        .iter()
        .map(|survivor| place(survivor["file"].as_str().unwrap(), survivor))
        .collect();
    expected.sort();
    found.sort();
    assert_eq!(found, expected);
    assert_eq!(
        survivors.iter().map(|survivor| survivor["id"].as_str()).collect::<BTreeSet<_>>().len(),
        74
    );
}

#[test]
fn covering_tests_have_names_and_are_at_most_three() {
    let result = Project::shop().judge("");
    let first_in =
        |file: &str| result.survivors().iter().find(|survivor| survivor["file"] == file).unwrap();
    assert_eq!(first_in("web/src/cart.ts")["covering_tests"][0], "addLine appends a new product");
    assert_eq!(first_in("web/src/cart.ts")["covering_tests"].as_array().unwrap().len(), 3);
    assert_eq!(first_in("billing/src/billing/refunds.py")["symbol"], "refund_amount");
    assert!(
        first_in("billing/src/billing/refunds.py")["covering_tests"][0]
            .as_str()
            .unwrap()
            .starts_with("tests/test_refunds.py::")
    );
}

#[test]
fn a_pull_request_is_judged_on_its_changed_files_or_lines() {
    let shop = Project::shop();
    let result = shop.judge("--base main").fails(&["below-threshold"]).scores(135, 189);
    assert_eq!(
        result["unmeasured"],
        json!(["billing/src/billing/__init__.py", "web/src/index.ts"])
    );
    assert_eq!(
        (&result["scope"]["mode"], &result["scope"]["base"]),
        (&json!("files"), &json!(shop.commit_id("main")))
    );
    shop.judge("--base main --threshold 71").passes();

    let lines = shop.judge("--base main --scope lines").scores(38, 76);
    assert!(
        !lines.pluck("files", "path").to_string().contains("vat.py"),
        "a renamed file has no changed lines"
    );
    shop.judge("--base main --scope all").scores(221, 295);
}

#[test]
fn the_working_folder_does_not_change_the_result() {
    let shop = Project::shop();
    let expected = shop.judge("--base main");
    assert_eq!(shop.in_folder("pricing/crates").judge("--base main"), expected);
    assert_eq!(shop.judge("-C web/src --base main"), expected);
    assert_eq!(
        shop.in_folder("web")
            .judge("--base main reports ../billing/mutants ../pricing/mutants.out/outcomes.json"),
        expected
    );
}

#[test]
fn one_engine_can_be_judged_alone() {
    let shop = Project::shop();
    shop.remove("billing/mutants").write("pricing/mutants.out/outcomes.json", "{");
    assert_eq!(
        shop.judge("--base main --engine stryker").scores(57, 75)["unmeasured"],
        json!(["web/src/index.ts"])
    );
    assert_eq!(shop.select("--base main --engine mutmut")["paths"].as_array().unwrap().len(), 4);
    shop.run("report --engine striker").is_usage_error("stryker, cargo-mutants, mutmut");
}

#[test]
fn the_text_report_is_short() {
    let shop = Project::shop();
    for command in ["report", "report --base main", "report --base main --scope change"] {
        assert!(shop.run(command).exits(1).stdout.lines().count() < 80, "{command}");
    }
    insta::assert_snapshot!("text", shop.run("report --base main --limit 3").exits(1).stdout);
}
