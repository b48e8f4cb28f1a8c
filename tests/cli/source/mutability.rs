//! A file needs a report exactly if its engine would mutate it. The unit tests of
//! `project/mutability` have the cases for each engine.

use super::*;

#[test]
fn logic_among_declarations_needs_a_report() {
    for (path, text) in [
        ("src/port.ts", "export const PORT = process.env.PORT as string || '3000'\n"),
        ("src/main.js", "module.parent || main(process.argv.length > 2)\n"),
        ("src/old.js", "// header\rexport function f(a) { return a < 3 }\r"),
        ("src/limit.rs", "pub static LIMIT: LazyLock<u32> = LazyLock::new(|| base() * 2);\n"),
        ("src/flags.rs", "pub enum P { A = 1 << 0 }\n"),
    ] {
        let project = Project::with_files(&[]);
        project
            .write(path, text)
            .judge("--base main")
            .is_indeterminate(&["bad-input", "gap"])
            .mentions(path);
    }
}

#[test]
fn a_table_of_literals_needs_a_report_only_where_its_engine_mutates_literals() {
    let project = Project::with_files(&[]);
    project.write("src/policy.py", "CAN_DELETE = {'guest': True}");
    project.write("src/policy.rs", "pub const CAN_DELETE: [bool; 2] = [true, true];");
    project.judge("--base main").is_not_applicable("nothing-changed");
    project.write("src/policy.js", "export const CAN_DELETE = { guest: true };");
    project.judge("--base main").is_indeterminate(&["bad-input", "gap"]);
}

#[test]
fn a_huge_minified_or_deeply_nested_file_may_have_mutants() {
    let declaration = "export type A = 1;";
    for text in [
        format!("{declaration}\n").repeat(200_000),
        declaration.repeat(1000),
        format!("export type A = {}1{};", "[\n".repeat(50_000), "]\n".repeat(50_000)),
    ] {
        let project = Project::package();
        project.write_report(REPORT, &[("src/a.ts", "K")]).write("src/types.ts", text);
        project.judge("--base main").is_indeterminate(&["gap"]).mentions("src/types.ts");
    }
}
