//! `gate-changed`, for a change that switches mutation off.

use super::*;

/// For each engine's markers: a file, its text with `@@` where the marker goes, and the marker.
const MARKERS: &[(&str, &str, &str)] = &[
    ("a.ts", "\n@@\nf(a < 3);", "// Stryker disable all"),
    ("a.js", "\n@@\nf(a < 3);", "/* Stryker disable next-line EqualityOperator: why */"),
    ("a.vue", "<script>\n@@\nf(a < 3);</script>", "// Stryker disable all"),
    ("a.cs", "\n@@\nclass A {}", "// stryker disable once all : why"),
    ("a.cs", "\n@@\nclass A {}", "[ExcludeFromCodeCoverage]"),
    ("a.scala", "\n@@\nclass A", "@SuppressWarnings(Array(\"stryker4s.mutation.BooleanLiteral\"))"),
    ("a.rs", "\n@@\nfn f() { g() }", "#[mutants::skip]"),
    ("a.rs", "\n@@\nfn f() { g() }", "#![cfg_attr(test, mutants::skip)]"),
    ("a.rs", "\n@@\nfn f() { g() }", "#[mutants::exclude_re(\"with 0\")]"),
    ("a.py", "def f(a):\n  return a < 3  @@", "# pragma: no mutate"),
    ("a.py", "\n@@\ndef f(a): pass", "# pragma: no mutate start"),
    ("a.java", "\n@@\nclass A {}", "@com.example.DoNotMutate"),
    ("a.kt", "\n@@\nfun f() = 1", "@Generated"),
    ("a.php", "<?php\n@@\nfunction f() { g(); }", "/** @infection-ignore-all */"),
];

fn warning_codes(project: &Project) -> Vec<Value> {
    project.judge("--base main").pluck("warnings", "code").as_array().unwrap().clone()
}

#[test]
fn every_engines_marker_is_named_when_it_is_added_and_not_afterwards() {
    let project = Project::with_files(&[]);
    let path = |index: usize| format!("src/{index}{}", MARKERS[index].0);
    for (index, (_, text, _)) in MARKERS.iter().enumerate() {
        project.write(&path(index), text.replace("@@", ""));
    }
    project.commit_to_main();
    for (index, (_, text, marker)) in MARKERS.iter().enumerate() {
        project.write(&path(index), text.replace("@@", marker));
    }
    let mut result = project.judge("--base main").warns(&["gate-changed"; MARKERS.len()]);
    for index in 0..MARKERS.len() {
        result = result.mentions(&format!("{}:2", path(index)));
    }

    project.commit_to_main();
    for index in 0..MARKERS.len() {
        project.append(&path(index), "\n\n");
    }
    assert_eq!(warning_codes(&project), [""; 0]);
}

#[test]
fn text_that_only_looks_like_a_marker_is_none() {
    let project = Project::with_files(&[]);
    project.write("src/a.ts", "f('// Stryker disable all'); // Stryker restore all");
    project.write("src/a.py", "'''# pragma: no mutate'''\nx = '# pragma: no mutate'");
    project.write("src/a.rs", "/// Do not use #[mutants::skip].\nfn f() { g() }");
    project.write("src/A.java", "class A {\n@GeneratedValue int id; }");
    project.write("test/a.test.ts", "// Stryker disable all");
    assert_eq!(warning_codes(&project), [""; 0]);
}

#[test]
fn new_code_that_is_all_switched_off_is_not_green_without_a_word() {
    let project = Project::package();
    project.write("src/c.ts", format!("// Stryker disable all\n{}", typescript("c", 2)));
    project.write_report(REPORT, &[("src/c.ts", ".II")]);
    for scope in ["auto", "files", "lines"] {
        let result = project.judge(&format!("--base main --scope {scope}"));
        result.is_not_applicable("no-mutants").warns(&["gate-changed"]);
    }

    let text = project.run("report --base main").stdout;
    assert!(text[..text.find("Scope:").unwrap()].contains("src/c.ts:1"));
    let comment = project.run("report --base main --format markdown").stdout;
    assert!(comment[..comment.find("<details>").unwrap()].contains("gate-changed"));
    assert_eq!(comment.matches("gate-changed").count(), 1);
}
