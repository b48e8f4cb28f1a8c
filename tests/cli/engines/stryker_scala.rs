//! Stryker4s, on made-up reports.

use crate::support::*;

const OUTPUT: &str = "target/stryker4s-report/1772446837000/report.json";
const CART: &str = "src/main/scala/Cart.scala";
const TAX: &str = "src/main/scala/Tax.scala";

/// A project with a report that has these statuses for `Cart.scala`, and nothing for `Tax.scala`.
fn project(statuses: &str) -> Project {
    let source = "object A { def f(x: Int) = x < 1\nval g = 1 < 2 }\n";
    let files = [(".gitignore", "target"), ("build.sbt", ""), (CART, source), (TAX, source)];
    let project = Project::with_files(&files);
    project.write_report(OUTPUT, &[(CART, statuses)]);
    project
}

#[test]
fn a_static_mutant_is_pending_and_an_excluded_one_is_ignored() {
    let project = project("KI");
    let judge = |reason: &str| {
        project.edit_json(OUTPUT, |report| {
            report["files"][CART]["mutants"][1]["statusReason"] = json!(reason);
        });
        project.judge("")
    };
    judge("Mutation was excluded by user configuration").passes().scores(1, 1);
    judge("This is a 'static' mutant and can not be tested.")
        .is_indeterminate(&["incomplete"])
        .mentions("static mutants");
}

#[test]
fn the_mutate_list_has_javas_globs() {
    let project = project("KK");
    let judge = |mutate: &[&str]| {
        project.edit_json(OUTPUT, |report| {
            report["projectRoot"] = json!("/ci/app");
            report["config"] = json!({"mutate": mutate});
        });
        project.judge(&format!("--target {CART} --target {TAX} --engine-exit 0"))
    };
    judge(&["/ci/app/src/main/**.scala"]).passes();
    judge(&[CART, "src/main/scala/**/*.scala"]).is_indeterminate(&["gap"]);
    judge(&["!**/Tax.scala", "**.scala"]).is_indeterminate(&["gap"]);
    project.write("stryker4s.conf", r#"stryker4s { mutate: ["!**/Tax.scala", "**.scala"] }"#);
    judge(&["!**/Tax.scala", "**.scala"]).passes();
}
