//! Shortens PIT's names for tests, and finds the files in which those tests are written.

use mutjury_sdk::code::{self, Dialect};
use mutjury_sdk::{Mutant, source};
use std::collections::BTreeMap;

/// Returns a name such as `shop.CartTest.adds`. For JUnit 5, PIT's own name is
/// `shop.CartTest.[engine:junit-jupiter]/[class:shop.CartTest]/[method:adds()]`, and for JUnit 4 it
/// is `shop.CartTest.adds(shop.CartTest)`.
pub fn short_name(test: &str) -> String {
    let Some((class, id)) = test.split_once(".[engine:") else {
        let without_class = test.rsplit_once('(').filter(|(_, end)| end.ends_with(')'));
        return without_class.map_or(test, |(name, _)| name).into();
    };
    let parts = id.trim_end_matches(']').split("]/[").filter_map(|part| part.split_once(':'));
    let is_method =
        |kind: &str| matches!(kind, "method" | "test-template" | "test-factory" | "test");
    match parts.filter(|(kind, _)| is_method(kind)).last() {
        // The parameters follow in parentheses, or in brackets that are percent-encoded.
        Some((_, method)) => {
            format!("{class}.{}", method.split(['(', '%']).next().unwrap_or(method))
        }
        None => test.into(),
    }
}

/// Adds the file of each mutant's killer, and the files of the tests that cover a survivor, where
/// those are in the usual place of the module that has the source file `path`.
pub fn add_files(path: &str, mutants: &mut [Mutant]) {
    let Some((module, _)) = path.split_once("src/main/") else { return };
    let mut known: BTreeMap<String, Option<String>> = BTreeMap::new();
    let mut file_of = |test: &String| {
        known.entry(test.clone()).or_insert_with(|| find_file(module, test)).clone()
    };
    for mutant in mutants {
        if let Some(test) = mutant.killed_by.take() {
            let file = file_of(&test);
            mutant.set_killer(test, file.as_deref());
        }
        let files = Vec::from_iter(mutant.covered_by.iter().filter_map(&mut file_of));
        mutant.set_test_files(files.iter().map(String::as_str));
    }
}

/// The file must have the whole of the test's method, because the class may have inherited it.
fn find_file(module: &str, test: &str) -> Option<String> {
    let (class, method) = test.split('[').next()?.rsplit_once('.')?;
    let outer_class = class.split('$').next()?;
    // The host stops a plugin that asks for a path which leads out of the project.
    let is_name = |name: &str| !name.is_empty() && !name.contains(['/', '\\']);
    if !outer_class.split('.').all(is_name) {
        return None;
    }
    let name = outer_class.replace('.', "/");
    let places = [("java", "java"), ("kotlin", "kt"), ("java", "kt")];
    let mut files =
        places.into_iter().map(|(folder, end)| format!("{module}src/test/{folder}/{name}.{end}"));
    files.find(|file| source::read(file).is_some_and(|text| declares(&text, method)))
}

fn declares(text: &str, method: &str) -> bool {
    let tokens = code::tokens(text, Dialect::Jvm);
    let words = Vec::from_iter(tokens.iter().map(|token| token.text.trim_matches('`')));
    words.windows(2).any(|pair| pair == [method, "("])
        && !words.windows(3).any(|call| call == ["super", ".", method])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_test_is_named_by_its_class_and_its_method() {
        for (test, name) in [
            ("a.BTest.adds(a.BTest)", "a.BTest.adds"),
            ("a.BTest.adds[1](a.BTest)", "a.BTest.adds[1]"),
            ("a.B.[engine:junit-jupiter]/[class:a.B]/[method:adds(java.io.File)]", "a.B.adds"),
            (
                "a.B$C.[engine:x]/[class:a.B]/[nested-class:C]/[test-template:d(int)]/[x:#1]",
                "a.B$C.d",
            ),
            ("a.B.[engine:junit-vintage]/[runner:a.B]/[test:adds(a.B)]", "a.B.adds"),
            ("a.B.[engine:junit-vintage]/[test:%5B0%5D]/[test:adds%5B0%5D(a.B)]", "a.B.adds"),
            ("a.B.[engine:kotest]/[spec:a.B]", "a.B.[engine:kotest]/[spec:a.B]"),
            ("", ""),
        ] {
            assert_eq!(short_name(test), name);
        }
    }

    #[test]
    fn a_file_does_not_have_a_test_that_it_inherits_or_extends() {
        assert!(declares("class A { fun `adds up`() {} }", "adds up"));
        assert!(!declares("class A extends B { /* adds() */ }", "adds"));
        assert!(!declares("class A extends B { void adds() { super.adds(); } }", "adds"));
    }
}
