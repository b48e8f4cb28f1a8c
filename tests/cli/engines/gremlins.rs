//! Gremlins. The tests write reports in its format.

use crate::support::*;

#[test]
fn gremlins_is_read_with_the_operators_from_the_source() {
    let source = "package fee\n\nfunc Größe(a int) bool { return a >= 1 }\n";
    let project = Project::with_files(&[("go.mod", "module fee"), ("internal/fee/fee.go", source)]);
    let mutation = |kind, status| json!({"type": kind, "status": status, "line": 3, "column": 37});
    let mutations =
        [mutation("CONDITIONALS_BOUNDARY", "LIVED"), mutation("CONDITIONALS_NEGATION", "KILLED")];
    let report =
        json!({"go_module": "fee", "files": [{"file_name": "fee/fee.go", "mutations": mutations}]});
    let result = project.write("out.json", report.to_string()).judge("out.json").scores(1, 2);
    let survivor = ["file", "column", "original", "replacement"]
        .map(|key| result["survivors"][0][key].clone());
    assert_eq!(json!(survivor), json!(["internal/fee/fee.go", 35, ">=", ">"]));
    project.passes_plugin_check("gremlins", "out.json");
    project
        .replace("internal/fee/fee.go", "a >= 1", "1 == a")
        .judge("out.json")
        .is_indeterminate(&["stale"]);
}

#[test]
fn a_multiplication_is_mutable_and_a_pointer_is_not() {
    let project = Project::with_files(&[("go.mod", "module fee")]);
    let pointers = "package fee\nvar _ Fee = (*Flat)(nil)\ntype Flat struct{ next *Flat }\n";
    project.write("fee.go", pointers).judge("--base main").is_not_applicable("nothing-changed");
    project
        .append("fee.go", "var Area = Width * Height\n")
        .judge("--base main")
        .is_indeterminate(&["bad-input", "gap"]);
}
