//! Reads the lists of the tests that cover a mutant.

use mutjury_sdk::json::RawValue;
use mutjury_sdk::{Mutant, input};
use rustc_hash::FxHashSet;
use serde::Deserialize;
use std::borrow::Cow;

/// The id of a test, which may be a string or a number.
#[derive(Deserialize)]
pub struct TestId<'a>(#[serde(borrow)] RawValue<'a>);

impl<'a> TestId<'a> {
    fn unquoted_bytes(&self) -> &'a [u8] {
        let RawValue(bytes) = self.0;
        if let [b'"', contents @ .., b'"'] = bytes { contents } else { bytes }
    }

    /// Returns the key by which mutants refer to this test. The ids `7` and `"7"` have one key.
    pub fn key(&self) -> Cow<'a, str> {
        input::utf8_lossy(self.unquoted_bytes())
    }
}

/// The list that was read last. The mutants of one function mostly have the same list.
#[derive(Default)]
pub struct CoveringTests {
    json: Vec<u8>,
    covered_by: Vec<String>,
    count: u32,
}

impl CoveringTests {
    /// Gives a mutant the tests of a `coveredBy` list, each once.
    pub fn add_to(&mut self, mutant: &mut Mutant, list: RawValue) {
        if self.json == list.0 {
            (mutant.covered_by, mutant.covered_by_count) = (self.covered_by.clone(), self.count);
            return;
        }
        let mut tests = list.parse::<Vec<TestId>>().unwrap_or_default();
        let mut seen = FxHashSet::with_capacity_and_hasher(tests.len(), Default::default());
        tests.retain(|test| seen.insert(test.unquoted_bytes()));
        mutant.set_covering_tests(tests.iter().map(TestId::key));
        let (covered_by, count) = (mutant.covered_by.clone(), mutant.covered_by_count);
        *self = Self { json: list.0.into(), covered_by, count };
    }
}
