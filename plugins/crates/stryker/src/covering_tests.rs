//! Reads the lists of the tests that cover a mutant.

use crate::test_files::FilesByTest;
use mutjury_sdk::json::RawValue;
use mutjury_sdk::{Mutant, input};
use rustc_hash::FxHashSet;
use serde::Deserialize;
use std::borrow::Cow;

/// The id of a test, which may be a string or a number.
#[derive(Deserialize)]
pub struct TestId<'a>(#[serde(borrow)] RawValue<'a>);

impl<'a> TestId<'a> {
    /// Returns the first id of a list, without parsing the others.
    pub fn first_of(list: RawValue<'a>) -> Option<Self> {
        let items = list.0.strip_prefix(b"[")?.trim_ascii_start();
        if items.starts_with(b"]") { None } else { RawValue(items).parse() }
    }

    fn unquoted_bytes(&self) -> &'a [u8] {
        let RawValue(bytes) = self.0;
        if let [b'"', contents @ .., b'"'] = bytes { contents } else { bytes }
    }

    /// Returns the key by which mutants refer to this test. The ids `7` and `"7"` have one key.
    pub fn key(&self) -> Cow<'a, str> {
        input::utf8_lossy(self.unquoted_bytes())
    }
}

/// Remembers the list that was read last, because the mutants of one function mostly have the same.
#[derive(Default)]
pub struct CoveringTests {
    files_by_test: FilesByTest,
    json: Vec<u8>,
    covered_by: Vec<String>,
    count: u32,
    files: Vec<String>,
}

impl CoveringTests {
    pub fn new(files_by_test: FilesByTest) -> Self {
        Self { files_by_test, ..Self::default() }
    }

    /// Gives a mutant the tests of a `coveredBy` list, each once, and their files.
    pub fn add_to(&mut self, mutant: &mut Mutant, list: RawValue) {
        if self.json == list.0 {
            (mutant.covered_by, mutant.covered_by_count) = (self.covered_by.clone(), self.count);
        } else {
            self.read(mutant, list);
        }
        mutant.set_test_files(self.files.iter().map(String::as_str));
    }

    fn read(&mut self, mutant: &mut Mutant, list: RawValue) {
        let mut tests = list.parse::<Vec<TestId>>().unwrap_or_default();
        let mut seen = FxHashSet::with_capacity_and_hasher(tests.len(), Default::default());
        tests.retain(|test| seen.insert(test.unquoted_bytes()));
        mutant.set_covering_tests(tests.iter().map(TestId::key));
        (self.covered_by, self.count) = (mutant.covered_by.clone(), mutant.covered_by_count);
        self.json = list.0.into();
        if !self.files_by_test.is_empty() {
            let files = tests.iter().filter_map(|test| self.files_by_test.get(&*test.key()));
            self.files = FxHashSet::from_iter(files).into_iter().cloned().collect();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_id_of_a_list_is_a_string_or_a_number() {
        let first = |list: &'static str| Some(TestId::first_of(RawValue(list.as_bytes()))?.key());
        assert_eq!(first(r#"["a,]", "b"]"#).as_deref(), Some("a,]"));
        assert_eq!(first("[\n 7\n]").as_deref(), Some("7"));
        assert_eq!([first("[ ]"), first("7"), first("[")], [None, None, None]);
    }
}
