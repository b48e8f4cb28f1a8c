use super::*;
use crate::model::Hunk;

fn lines(change: &CodeChange) -> Vec<u32> {
    change.lines.iter().copied().collect()
}

#[track_caller]
fn assert_no_change(path: &str, old: &str, new: &str) {
    let change = compare(path, old, new);
    assert_eq!((lines(&change), change.has_removals), (vec![], false), "{new}");
}

#[track_caller]
fn assert_lines(path: &str, old: &str, new: &str, expected: &[u32]) {
    assert_eq!(lines(&compare(path, old, new)), expected, "{new}");
}

#[test]
fn comments_are_no_change_in_any_language() {
    for (path, code) in [
        ("a.js", "f(a,@b);"),
        ("a.ts", "f(a,@b);"),
        ("a.tsx", "f(a,@<b/>);"),
        ("a.rs", "fn f(a: A,@b: B) {}"),
        ("a.go", "package a\nfunc f(a A,@b B) {}"),
        ("a.java", "class A {@int b; }"),
        ("a.kt", "fun f(a: A,@b: B) {}"),
        ("a.php", "<?php f($a,@$b);"),
        ("a.cs", "class A {@int b; }"),
        ("a.scala", "def f(a: A,@b: B) = 1"),
    ] {
        assert_no_change(path, &code.replace('@', " "), &code.replace('@', " /* a */\n // b\n  "));
    }
    assert_no_change("a.cs", "class A {}", "#region Text\nclass A {}\n#endregion");
    assert_no_change("a.rs", "/// A.\nfn f() {}", "//! B.\n/** C. */\nfn f() {}");
    assert_no_change(
        "a.py",
        "def f():\n  '''A.'''\n  g()",
        "'B.'\ndef f():  # c\n  '''D.\n  E.'''\n# f\n  g()",
    );
}

#[test]
fn formatting_is_no_change() {
    let old = "import {a} from 'a'\nconst f = x => g(x, [1, 2])\nfunction h() { return a && b }";
    let new = "import { a } from \"a\";\nconst f = (x) =>\n  g(\n    x,\n    [1, 2,], // c\n  );\n\
        function h() {\n  return (\n    a &&\n    b\n  );\n}";
    assert_no_change("a.js", old, new);
    assert_no_change("a.ts", old, new);
    let old = "from a import b\ndef f(c):\n  x = c + \\\n    1\n  return g('d', x)";
    let new = "from a import (\n    b,\n)\n\n\ndef f(\n    c,\n):\n    x = (\n        c + 1\n    )\n    return g(\"d\", x)";
    assert_no_change("a.py", old, new);
    assert_no_change("a.py", "x += f'{a}' + b[c, d]", "x += (\n  f\"{a}\" + b[c, d,]\n)");
    assert_no_change(
        "a.ts",
        "interface A { b: C<D, E>, f: 1 | 2 }",
        "interface A { b: C<D, E,>; f: | 1 | 2; }",
    );
    assert_no_change("a.tsx", "a && <b/>", "a && (\n<b/>\n)");
    assert_no_change("a.rs", "fn f() where A: B {}", "fn f()\nwhere\n    A: B,\n{}");
    assert_no_change(
        "a.rs",
        "fn f(a: A) { if a { b } }",
        "fn f(\n    a: A,\n) {\n    if a {\n        b\n    }\n}",
    );
}

#[test]
fn what_looks_like_formatting_can_be_a_change() {
    assert_lines("a.py", "if a:\n  b()\n  c()", "if a:\n  b()\nc()", &[3]);
    assert_lines(
        "a.py",
        "class A:\n  x = 1\n  def f(): pass",
        "class A:\n  x = 1\ndef f(): pass",
        &[3],
    );
    assert_lines(
        "a.scala",
        "def f =\n  if a then\n    b()\n    c()",
        "def f =\n  if a then\n    b()\n  c()",
        &[4],
    );
    assert_lines("a.py", "x = (a)", "x = (a,)", &[1]);
    assert_lines("a.py", "x = a[1]", "x = a[1,]", &[1]);
    assert_lines("a.py", "x = '{a}'", "x = f'{a}'", &[1]);
    assert_lines("a.py", "x = 'a'", "x = b'a'", &[1]);
    assert_lines("a.py", "x = '\\n \\n'", "x = '\\n\\n'", &[1]);
    assert_lines("a.py", "x = '''\n a\n b\n'''", "x = '''\n a\n  b\n'''", &[3]);
    assert_lines("a.js", "x = a + b * c", "x = (a + b) * c", &[1]);
    assert_lines("a.js", "x = a", "x = 'a'", &[1]);
    assert_lines("a.cs", "int[] a;", "int[,] a;", &[1]);
    assert_lines("a.go", "package a\n// #include <a.h>", "package a\n// #include <b.h>", &[2]);
    assert_lines("a.js", "f()", "f('')", &[1]);
    assert_lines("a.js", "x = '// a'", "x = '// b'", &[1]);
    assert_lines("a.js", "if (a) b()", "if (a); b()", &[1]);
    assert_lines("a.js", "for (;a;) {}", "for (a;;) {}", &[1]);
    assert_lines("a.js", "function f() { return a }", "function f() { return\na }", &[1, 2]);
    assert_lines("a.js", "f = () => ({})", "f = () => {}", &[1]);
    assert_lines("a.js", "/*\nf();\n*/", "f();", &[1]);
    assert_lines("a.rs", "const A: &str = r#\"a b\"#;", "const A: &str = r#\"a  b\"#;", &[1]);
    assert_lines("a.ts", "export * from 'a';", "export type * from 'a';", &[1]);
    assert_lines("a.go", "package a", "//go:build linux\npackage a", &[1]);
}

#[test]
fn only_the_lines_that_differ_have_changed() {
    let old = "function f() {\n  g(a);\n  return a && b;\n}";
    assert_lines("a.js", old, &edit(old, "  g(a);", "  g(b);\n  h(a);\n  g(a);"), &[2, 3]);
    assert_lines("a.js", old, &edit(old, " && b", ""), &[3]);
    assert_lines("a.js", old, &edit(old, "a && ", ""), &[3]);
    assert_lines("a.js", old, &edit(old, "function f", "function renamed"), &[1]);
    assert_lines(
        "a.js",
        old,
        &edit(old, "g(a);\n  return a && b", "g(\n a,\n);\nreturn a || b"),
        &[5],
    );
}

#[test]
fn removing_a_line_changes_its_function_but_no_line() {
    let old = "fn f() {\n    a();\n    b();\n}\nfn g() {\n    c();\n}";
    let change = compare("a.rs", old, &edit(old, "    b();\n", ""));
    assert_eq!((lines(&change), change.has_removals), (vec![], true));
    assert_eq!(Vec::from_iter(change.functions.iter().flat_map(|each| &each.name)), ["f"]);
    assert_eq!(compare("a.py", "def f():\n  a()\n  b()", "def f():\n  a()").functions.len(), 1);
}

const F: &str = "#[inline]\nfn f(a: u8) -> u8 {\n    a + 1\n}\n";
const G: &str = "fn g(a: u8) -> u8 {\n    a * 2\n}\n";

#[test]
fn a_function_that_only_moved_has_not_changed() {
    assert_no_change("a.rs", &format!("{F}{G}"), &format!("{G}{F}"));
    assert_no_change(
        "a.py",
        "class A:\n  @d\n  def f(): a\n  def g(): b",
        "class A:\n  def g(): b\n  @d\n  def f(): a",
    );
    assert_no_change(
        "a.ts",
        "export const f = () => 1;\nfunction g() {}",
        "function g() {}\nexport const f = () => 1;",
    );
    assert_no_change(
        "a.java",
        "class A { void f() {} int g() { return 1; } }",
        "class A { int g() { return 1; } void f() {} }",
    );

    let changes = compare_files(&[
        ("a.rs", &format!("mod m {{ {F} }}{G}"), &format!("mod m {{}}{G}")),
        ("m.rs", "", F),
    ]);
    assert!(changes.iter().all(|change| change.lines.is_empty() && !change.has_removals));
}

#[test]
fn a_function_that_became_public_when_it_moved_has_changed_in_that_line_alone() {
    let changes = compare_files(&[("a.rs", F, ""), ("b.rs", "", &edit(F, "fn", "pub fn"))]);
    assert_eq!(lines(&changes[1]), [2]);
    let function = "function f() {\n  g();\n}";
    let changes =
        compare_files(&[("a.js", function, ""), ("b.js", "", &format!("export {function}"))]);
    assert_eq!(lines(&changes[1]), [1]);
}

#[test]
fn a_function_that_was_copied_or_altered_or_given_another_owner_has_changed() {
    let changes = compare_files(&[("a.rs", F, &format!("{F}{G}")), ("b.rs", "", F)]);
    assert_eq!(lines(&changes[1]), [1, 2, 3, 4]);
    let changes = compare_files(&[("a.rs", F, ""), ("b.rs", "", F), ("c.rs", "", F)]);
    assert_eq!((changes[1].lines.len(), changes[2].lines.len()), (0, 4));
    let changes = compare_files(&[("a.rs", F, ""), ("b.rs", "", &edit(F, "+", "-"))]);
    assert!(changes[1].lines.contains(&3));
    let changes = compare_files(&[
        ("a.rs", &format!("impl A {{\n{F}}}"), ""),
        ("b.rs", "", &format!("impl B {{\n{F}}}")),
    ]);
    assert!(changes[1].lines.contains(&4));
    assert_lines("a.rs", &format!("#[cfg(test)]\nmod tests {{ {G} }}"), G, &[1, 2, 3]);
}

#[test]
fn moving_a_function_is_a_change_where_its_place_matters() {
    for (old, new) in [
        ("def f(): a\ndef f(): b", "def f(): b\ndef f(): a"),
        ("@d\ndef f(): a\ndef g(): b", "@d\ndef g(): b\ndef f(): a"),
        ("if c:\n  def f(): a\nelse:\n  def g(): b", "if c:\n  def g(): b\nelse:\n  def f(): a"),
    ] {
        assert!(!compare("a.py", old, new).lines.is_empty(), "{new}");
    }
}

#[test]
fn test_code_and_doctests_are_not_production_code() {
    let new = format!(
        "/// ```\n/// g(1);\n/// ```\n{G}#[test]\nfn t() {{}}\n#[cfg(all(unix, test))]\nmod tests {{ {F} }}"
    );
    assert_no_change("a.rs", G, &new);
    assert_lines("a.rs", G, &format!("{G}#[cfg(any(unix, test))]\nfn h() {{}}"), &[4, 5]);
    assert_lines("a.rs", G, &format!("{G}#[cfg(all(unix, not(test)))]\nfn h() {{}}"), &[4, 5]);
}

#[test]
fn a_new_marker_is_a_change_and_a_new_reason_for_an_old_one_is_not() {
    let switched_off =
        |old: &str, new: &str| Vec::from_iter(compare("a.js", old, new).switched_off);
    let old = "a();\n// mutation off: slow\nb();\n// mutation on\nc();";
    assert_eq!(switched_off("a();\nb();\nc();", old), [2]);
    assert_lines("a.js", "a();\nb();\nc();", old, &[2, 4]);
    assert_no_change("a.js", old, &edit(old, "slow", "too slow"));
    assert_eq!(switched_off(old, &edit(old, "b()", "d()")), [0; 0]);
    assert_eq!(switched_off(old, "a();\nb();\nc();"), [0; 0]);
    assert_eq!(switched_off("a();", "a('// mutation off');"), [0; 0]);
    assert_eq!(switched_off(old, &edit(old, "// mutation on\n", "")), [4]);
    assert!(
        !switched_off(old, &edit(old, "// mutation on\nc();", "c();\n// mutation on")).is_empty()
    );
}

#[test]
fn a_marker_moves_with_its_function_and_is_new_on_another() {
    let (f, g) = ("function f() {}\n", "function g() {}\n");
    let marker = "// mutation off here\n";
    assert_no_change("a.js", &format!("{marker}{f}{g}"), &format!("{g}{marker}{f}"));
    let change = compare("a.js", &format!("{marker}{f}{g}"), &format!("{f}{marker}{g}"));
    assert_eq!(Vec::from_iter(change.switched_off), [2]);
}

#[test]
fn a_function_that_ends_up_in_a_switched_off_region_is_switched_off_by_the_change() {
    let (f, off, on) = ("function f() {}\n", "// mutation off\n", "// mutation on\n");
    for old in [[f, off, on], [off, on, f]] {
        let change = compare("a.js", &old.concat(), &[off, f, on].concat());
        assert_eq!(Vec::from_iter(change.switched_off), [1]);
    }
}

#[test]
fn a_file_with_a_syntax_error_still_has_its_other_functions() {
    let (old, new) = (None, version("a.rs", "struct 1;\nfn f() { a + 1 }"));
    let found = code_changes(&[ChangedSource { change: &FileChange::default(), old, new }]);
    assert_eq!(found[0].functions[0].name.as_deref(), Some("f"));
}

#[test]
fn a_very_long_run_of_different_lines_counts_as_replaced() {
    let table = |rows: &str, count| format!("const a = [\n{}];\nf();", rows.repeat(count));
    let change = compare("a.js", &table("1,\n2,\n", 6000), &table("2,\n1,\n1,\n", 4000));
    assert_eq!((change.lines.len(), change.lines.last()), (12_000, Some(&12_001)));
}

#[test]
fn without_an_outline_every_changed_line_counts() {
    let added = vec!["// a".into(), "// mutation off".into()];
    let hunks = Some(vec![Hunk { start: 2, added, removed: Vec::new() }]);
    let change = &FileChange { hunks, ..FileChange::default() };
    for (path, code) in [("a.js", "f(;"), ("a.vue", "f();")] {
        let (old, new) =
            (version(path, code), version(path, &format!("{code}\n// a\n// mutation off")));
        let found = code_changes(&[ChangedSource { change, old, new }]).remove(0);
        assert_eq!((lines(&found), Vec::from_iter(found.switched_off)), (vec![2, 3], vec![3]));
    }
}
