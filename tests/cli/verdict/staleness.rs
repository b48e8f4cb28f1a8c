//! Reports that were made from other source than the working tree has.

use crate::support::*;

const FILES: [&str; 3] =
    ["web/src/cart.ts", "pricing/crates/quote/src/coupon.rs", "billing/src/billing/invoice.py"];

#[test]
fn each_engines_report_goes_stale_with_its_source() {
    let shop = Project::shop();
    let functions = [
        "export const f = (x) => x + 1;\n",
        "fn f() -> u8 { 1 }\n",
        "def f(x):\n    return x + 1\n",
    ];
    for (file, function) in FILES.into_iter().zip(functions) {
        let text = shop.read(file);
        for edited in
            [format!("{text}{function}"), format!("{function}{text}"), text.replace("0", "7")]
        {
            let result = shop
                .write(file, edited)
                .judge("--base main")
                .is_indeterminate(&["stale"])
                .mentions(file);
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
    project
        .write_report(REPORT, &[("src/a.ts", "K"), ("src/b.ts", "K")])
        .append("src/b.ts", "f();");
    project.judge("--target a.ts").passes();
    project.remove("src/b.ts").judge("").is_indeterminate(&["stale"]).mentions("src/b.ts");
    project.write("mutjury.toml", "[scope]\nexclude = ['src/b.ts']").judge("").passes();
}

#[test]
fn a_python_constant_is_part_of_the_source() {
    let shop = Project::shop();
    shop.replace("billing/src/billing/late_fees.py", "= 250", "= 300")
        .judge("")
        .is_indeterminate(&["stale"]);
}

#[test]
fn older_formats_and_console_logs_go_stale_too() {
    for (case, input, file) in [
        ("cargo-mutants/v25-mixed", "mutants.out", "src/level.rs"),
        ("cargo-mutants/sweep-logs", "artifacts", "crates/ring-buf/src/lib.rs"),
        ("mutmut/v2.5.1", "junit.xml", "depot/loops.py"),
    ] {
        let project = Project::recorded_run(case);
        let result =
            project.write(file, format!("\n{}", project.read(file))).judge(input).mentions(file);
        assert_eq!(result["reasons"][0]["code"], "stale");
    }
}

#[test]
fn results_that_were_carried_over_for_a_changed_file_are_stale() {
    let project = Project::recorded_run("stryker/incremental-stale");
    project
        .judge("--target src/age.js")
        .is_indeterminate(&["stale"])
        .mentions_all(&["copied from an earlier run", "src/age.js"]);
    assert!(
        !project.judge("--target src/sum.js").passes()["warnings"]
            .to_string()
            .contains("src/age.js")
    );
}

#[test]
fn a_report_without_source_text_is_stale_if_its_file_or_line_is_gone() {
    let project = Project::with_files(&[("src/a.ts", "f(1);\nf(2);")]);
    let judge = |path: &str, line: u32| {
        let file = json!({"path": path, "mutants": [{"status": "killed", "line": line}]});
        project.write_common_report("out.json", json!([file])).judge("out.json --root .")
    };
    judge("src/a.ts", 2).passes().warns(&["unchecked-source"]);
    judge("src/a.ts", 3).is_indeterminate(&["stale"]);
    judge("src/gone.ts", 1).is_indeterminate(&["stale"]);
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_repository_is_unchecked_and_not_stale() {
    let project = Project::package();
    project.write("../elsewhere.ts", "f();");
    std::os::unix::fs::symlink("../../elsewhere.ts", project.path.join("src/c.ts")).unwrap();
    project.write_common_report(
        "out.json",
        json!([{"path": "src/c.ts", "mutants": [{"status": "killed", "line": 1}]}]),
    );
    project.judge("out.json --root .").passes().mentions("src/c.ts");
}
