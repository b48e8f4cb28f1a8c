//! Reports about other source than the working tree's.

use crate::support::*;

const FILES: [&str; 3] = ["web/src/cart.ts", "pricing/crates/quote/src/coupon.rs", "billing/src/billing/invoice.py"];

#[test]
fn each_engines_report_goes_stale_with_its_source() {
    let shop = Project::shop();
    let functions = ["export const f = (x) => x + 1;\n", "fn f() -> u8 { 1 }\n", "def f(x):\n    return x + 1\n"];
    for (file, function) in FILES.into_iter().zip(functions) {
        let text = shop.read(file);
        for edited in [format!("{text}{function}"), format!("{function}{text}"), text.replace("0", "7")] {
            let result = shop.write(file, edited).judge("--base main").doubts(&["stale"]).says(file);
            assert_eq!(result["reasons"][0]["paths"], json!([file]));
            assert_eq!(result["valid"], 189, "an indeterminate result still has its counts");
        }
        shop.write(file, text);
    }
}

#[test]
fn line_ends_and_a_byte_order_mark_are_not_edits() {
    let shop = Project::shop();
    let expected = shop.judge("");
    for file in FILES {
        shop.write(file, format!("\u{feff}{}", shop.read(file).replace('\n', "\r\n")));
    }
    assert_eq!(shop.judge(""), expected);
}

#[test]
fn only_files_in_scope_can_be_stale() {
    let project = Project::package();
    project.report(REPORT, &[("src/a.ts", "K"), ("src/b.ts", "K")]).append("src/b.ts", "f();");
    project.judge("--target a.ts").passes();
    project.remove("src/b.ts").judge("").doubts(&["stale"]).says("src/b.ts");
    project.write("mutjury.toml", "[scope]\nexclude = ['src/b.ts']").judge("").passes();
}

#[test]
fn a_python_constant_is_part_of_the_source() {
    let shop = Project::shop();
    shop.replace("billing/src/billing/late_fees.py", "= 250", "= 300").judge("").doubts(&["stale"]);
}

#[test]
fn older_and_poorer_forms_are_compared_too() {
    for (case, input, file) in [
        ("cargo-mutants/v25-mixed", "mutants.out", "src/level.rs"),
        ("cargo-mutants/sweep-logs", "artifacts", "crates/ring-buf/src/lib.rs"),
        ("mutmut/v2.5.1", "junit.xml", "depot/loops.py"),
    ] {
        let project = Project::case(case);
        let result = project.write(file, format!("\n{}", project.read(file))).judge(input).says(file);
        assert_eq!(result["reasons"][0]["code"], "stale");
    }
}

#[test]
fn a_changed_file_cannot_rest_on_results_that_were_carried_over() {
    let project = Project::case("stryker/incremental-stale");
    project.judge("--target src/age.js").doubts(&["stale"]).says("only carries over old results for src/age.js");
    assert!(!project.judge("--target src/sum.js").passes()["warnings"].to_string().contains("src/age.js"));
}

#[test]
fn without_its_source_a_report_still_needs_the_file_and_its_lines() {
    let project = Project::with(&[("src/a.ts", "f(1);\nf(2);")]);
    let judge = |path: &str, line: u32| {
        let file = |path| json!({"path": path, "mutants": [{"status": "killed", "line": line}]});
        project.common("out.json", json!([file(path)])).judge("out.json --root .")
    };
    judge("src/a.ts", 2).passes().warns(&["unchecked-source"]);
    judge("src/a.ts", 3).doubts(&["stale"]);
    judge("src/gone.ts", 1).doubts(&["stale"]);
}

#[cfg(unix)]
#[test]
fn a_file_that_is_here_and_may_not_be_read_is_only_unchecked() {
    let project = Project::package();
    std::os::unix::fs::symlink("../../elsewhere.ts", project.write("../elsewhere.ts", "f();").path.join("src/c.ts"))
        .unwrap();
    project.common("out.json", json!([{"path": "src/c.ts", "mutants": [{"status": "killed", "line": 1}]}]));
    project.judge("out.json --root .").passes().says("src/c.ts");
}
