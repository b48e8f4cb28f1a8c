//! Test code is never production, even where its path does not show it.

use super::*;

#[test]
fn a_module_that_is_declared_for_tests_is_a_test() {
    let lib = "pub mod a;\n#[cfg(test)]\nmod util;\n";
    let project = Project::with_files(&[
        CARGO_TOML,
        ("src/lib.rs", lib),
        ("src/a.rs", RUST_LOGIC),
        ("src/util.rs", RUST_LOGIC),
    ]);
    let selection = project.replace("src/util.rs", "3", "4").select("--base main");
    assert_eq!(
        (&selection["mode"], &selection["paths"]),
        (&json!("full"), &json!(["src/a.rs", "src/lib.rs"]))
    );
    project.write_kills("cargo-mutants", "src/a.rs", &[1]).judge_kills("").passes().warns(&[]);
}

#[test]
fn fuzz_targets_are_not_mutated_and_call_for_no_run() {
    let project = Project::with_files(&[CARGO_TOML, ("src/lib.rs", RUST_LOGIC)]);
    project.write("fuzz/Cargo.toml", "[package.metadata]\ncargo-fuzz = true\n");
    project.write("fuzz/fuzz_targets/a.rs", RUST_LOGIC);
    assert_eq!(project.select("")["paths"], json!(["src/lib.rs"]));
    project.judge("--base main").is_not_applicable("nothing-changed").warns(&[]);

    project.write("fuzz/Cargo.toml", "[package]\nname = 'fuzz'\n");
    assert_eq!(project.select("--base main")["paths"], json!(["fuzz/fuzz_targets/a.rs"]));
}

#[test]
fn a_function_that_comes_from_test_code_is_new_to_the_product() {
    let lib = "pub mod a;\n#[cfg(test)]\nmod util;\n";
    let (other, helper) = ("pub fn g() -> u8 { 1 }\n", RUST_LOGIC);
    let project = Project::with_files(&[
        CARGO_TOML,
        ("src/lib.rs", lib),
        ("src/a.rs", other),
        ("src/util.rs", helper),
    ]);
    project.write("src/lib.rs", "pub mod a;\n").remove("src/util.rs").append("src/a.rs", helper);
    project.write_kills("cargo-mutants", "src/a.rs", &[1]);
    project.judge_kills("").passes().warns(&["unmutated-code"]).mentions("f (line 2)");
}
