//! One example or more for each rule. `tests/cli` checks that hints reach the output.

use super::Hint;
use crate::model::{Mutant, Position, Status, Strings};

/// The extension, the source, the original, the replacement and the expected hint. The mutant is at
/// the last occurrence of the original.
type Example<'a> = (&'a str, &'a str, &'a str, &'a str, &'a str);

/// A mutant that has only the position of the last occurrence of `text`.
fn mutant_at(source: &str, text: &str, status: Status) -> Mutant {
    let before = &source[..source.rfind(text).expect("the source contains the text")];
    let line = before.split('\n').count() as u32;
    let column = before.rsplit('\n').next().unwrap().chars().count() as u32 + 1;
    Mutant { start: Position::at(line, column), ..Mutant::on_line(line, status) }
}

fn hint(mutant: &Mutant, strings: &Strings, extension: &str, source: &str) -> String {
    let lines: Vec<_> = source.lines().collect();
    Hint::new(mutant, strings, Some(&format!("a.{extension}")), &lines).to_string()
}

#[track_caller]
fn check_with_status(status: Status, examples: &[Example]) {
    let mut wrong = Vec::new();
    for &(extension, source, original, replacement, expected) in examples {
        let mut strings = Strings::default();
        let mutant = Mutant {
            original: Some(strings.intern(original)),
            replacement: Some(strings.intern(replacement)),
            ..mutant_at(source, original, status)
        };
        let found = hint(&mutant, &strings, extension, source);
        if found != expected {
            wrong.push(format!("{source}\n  expected: {expected}\n  found:    {found}"));
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[track_caller]
fn check(examples: &[Example]) {
    check_with_status(Status::Survived, examples);
}

#[test]
#[rustfmt::skip]
fn a_changed_condition_gets_the_case_in_which_the_versions_disagree() {
    check(&[
        ("ts", "if (a < b) {", "<", "<=", "test the case where a equals b"),
        ("ts", "if (a < b) {", "a < b", "a <= b", "test the case where a equals b"),
        ("ts", "if (0 < n) {", "<", "==", "test the case where n is at least 0"),
        ("ts", "if (a === b) {", "===", "!==", "assert the outcome where a equals b"),
        ("py", "if k in seen:", "in", "not in", "assert the outcome where (k in seen) is true"),
        ("rs", "if !done {", "!", "", "assert the outcome where done is false"),
        ("py", "if done:", "done", "not done", "assert the outcome where done is truthy"),
        ("rs", "if a && b {", "&&", "||", "test the case where only one of a and b holds"),
        ("ts", "n = name || 'x';", "||", "&&", "test the case where name is truthy"),
        ("ts", "if (n < 5) {", "5", "6", "test the case where n equals 5"),
        ("ts", "if (n > 5) {", "5", "6", "test the case where n equals 6"),
        ("ts", "if (a < b) {", "a < b", "true", "test the case where a is at least b"),
        ("ts", "if (ok) {", "ok", "false", "test the case where ok is truthy"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_condition_without_its_operands_gets_a_general_hint() {
    check(&[
        ("ts", "<", "<", "<=", "test the case where the two sides of the comparison are equal"),
        ("ts", "<", "<", "==",
            "test the case where the left side of the comparison is at most the right"),
        ("ts", "&&", "&&", "||", "test the case where only one side of the operator holds"),
        ("ts", "==", "==", "!=",
            "assert the outcome both where this condition holds and where it does not"),
    ]);
}

#[test]
#[rustfmt::skip]
fn the_rest_of_a_condition_is_spelled_out_as_far_as_there_is_room() {
    let (b, c) = ("b".repeat(40), "c".repeat(40));
    let long = format!("if a < 1 && {b} && {c} {{");
    check(&[
        ("rs", "if x || a < 1 && y {", "<", "<=",
            "test the case where a equals 1 and y is true and x is false"),
        ("rs", "if n < 0 || n > 9 {", ">", ">=", "test the case where n equals 9"),
        ("rs", &long, "<", "<=", "test the case where a equals 1 and that decides the condition"),
    ]);
}

#[test]
#[rustfmt::skip]
fn removed_code_is_named_by_its_effect() {
    check(&[
        ("rs", "fn f() -> u8 {\n  a + b\n}", "a + b", "0",
            "assert that f returns something other than 0"),
        ("rs", "fn f() -> R {\n  g()\n}", "g()", "Ok(())",
            "assert what f returns or changes; the tests pass without its body"),
        ("ts", "function f() { g(); }", "{ g(); }", "{}",
            "assert what f returns or changes; the tests pass without its body"),
        ("ts", "if (a > 1) {\n  f();\n} else { g(); }", "{ g(); }", "{}",
            "assert what this block does where a is at most 1"),
        ("ts", "xs.map((x) => x.id)", "(x) => x.id", "() => undefined",
            "assert a result that depends on the value of x.id"),
        ("rs", "match n {\n  1 | 2 => 3,\n}", "1 | 2 => 3,", "",
            "assert the outcome for a value that matches 1 | 2"),
        ("ts", "t = s.trim();", "s.trim()", "s", "test with a value that trim() changes"),
        ("ts", "cache.clear();", "cache.clear();", ";", "assert the effect of cache.clear()"),
        ("py", "@cache\ndef f(): 1", "@cache\ndef f(): 1", "", "assert the effect of @cache"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_changed_calculation_gets_values_that_do_not_hide_the_change() {
    check(&[
        ("py", "t = a - b * c", "-", "+", "assert the outcome where b * c is not 0"),
        ("py", "t = a * b", "*", "/", "assert the outcome where b is not 1"),
        ("py", "t = a // 7", "//", "/", "assert the outcome where a is not a multiple of 7"),
        ("py", "t += a", "+=", "=",
            "test the case where t already holds something when a is added"),
        ("py", "t = a // 7", "7", "8", "assert the outcome where a is a positive multiple of 7"),
        ("py", "t = (a + 50) // 100", "50", "51",
            "test the case where a + 51 is a positive multiple of 100"),
        ("py", "t = min(9, n)", "9", "10", "test the case where n is greater than 9"),
        ("py", "t = max(n, 0)", "0", "1", "test the case where n is less than 1"),
    ]);
}

#[test]
#[rustfmt::skip]
fn any_other_value_is_named_by_how_it_is_used() {
    check(&[
        ("py", "except KeyError:", "KeyError", "OSError",
            "test the case where the try block throws"),
        ("py", "continue", "continue", "break",
            "test a loop that still has items that matter after this continue"),
        ("ts", "n++;", "++", "--", "assert a result that depends on n after n++"),
        ("py", "n += 1", "1", "2", "assert a result that depends on n after n += 1"),
        ("py", "s.lower()", "lower", "upper",
            "test with a value for which lower and upper give different results"),
        ("py", "n = m.get(k, 0)", "0", "1", "test the case where k is not in m"),
        ("py", "def f(a=2):", "2", "3", "test the case where a is left to its default"),
        ("py", "raise Bad('no')", "'no'", "''", "assert that the Bad carries 'no'"),
        ("ts", "case 'a':", "'a'", "''", "assert the outcome for a value that matches 'a'"),
        ("py", "def f():\n  return a, 1", "1", "2", "assert the exact value that f returns"),
        ("py", "wait(3)", "3", "4", "assert a result that depends on the 3 passed to wait"),
        ("py", "t: int = 3", "3", "4", "assert a result that depends on t being 3"),
        ("ts", "o = [a];", "[a]", "[]", "assert a result that depends on the contents of o"),
        ("py", "f(x.a, x.b)", "f(x.a, x.b)", "f(x.b)",
            "assert a result that depends on the value of x.a"),
        ("py", "t = rows[0]", "0", "1", "assert a result that depends on the value of rows[0]"),
        ("ts", "s = n < 0 ? a : '+';", "'+'", "''",
            "assert a result that depends on the text '+', where n is at least 0"),
        ("py", "def f():\n  if a:\n    return b % 2", "%", "/",
            "assert the exact value that f returns where a is truthy"),
        ("py", "def f():\n  yield 1", "1", "2",
            "assert a result of f that this change would alter"),
    ]);
}

#[test]
#[rustfmt::skip]
fn uncovered_code_gets_the_way_to_reach_it() {
    check_with_status(Status::NoCoverage, &[
        ("py", "def f():\n  if a > b:\n    g(1)", "1", "2",
            "no test reaches this code; call f where a is greater than b"),
        ("ts", "function f() {\n  if (!a) return;\n  g(1);", "1", "2",
            "no test reaches this code; call f where a is truthy"),
        ("ts", "try {\n} catch (e) {\n  g(1);", "1", "2",
            "no test reaches this code; add one where the try block throws"),
        ("py", "def f():\n  g(1)", "1", "2",
            "no test reaches this code; call f so that it runs, and assert the outcome"),
        ("py", "g(1)", "1", "2", "no test reaches this code; add one that does"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_description_is_read_together_with_its_line() {
    for (source, description, expected) in [
        ("if (n > 2) {", "changed conditional boundary", "test the case where n equals 2"),
        ("if (a < b && b < c) {", "changed conditional boundary",
            "test the case where the two sides of the comparison are equal"),
        ("if (done) {", "negated conditional", "assert the outcome where done is true"),
        ("xs.clear();", "removed call to java/util/List::clear", "assert the effect of xs.clear()"),
        ("t = a + b;", "Replaced integer addition with subtraction",
            "assert the outcome where b is not 0"),
        ("t = a % b;", "Replaced integer modulus with multiplication",
            "assert a result that depends on the value of a % b"),
        ("return n;", "replaced int return with 0",
            "assert that this function returns something other than 0"),
    ] {
        let mut strings = Strings::default();
        let description = Some(strings.intern(description));
        let mutant = Mutant { description, ..Mutant::on_line(1, Status::Survived) };
        assert_eq!(hint(&mutant, &strings, "java", source), expected);
    }
}

#[test]
fn a_bare_replacement_is_the_function_body_only_if_the_description_says_so() {
    let mut strings = Strings::default();
    let mut mutant = Mutant {
        symbol: Some(strings.intern("fee")),
        replacement: Some(strings.intern("0")),
        ..Mutant::on_line(1, Status::Survived)
    };
    let general = "assert a result of fee that this change would alter";
    assert_eq!(hint(&mutant, &strings, "rs", ""), general);

    mutant.description = Some(strings.intern("replace fee -> u8 with 0"));
    let specific = "assert that fee returns something other than 0";
    assert_eq!(hint(&mutant, &strings, "rs", ""), specific);
}
