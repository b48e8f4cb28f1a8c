//! One mutant and its status.

use super::{KillingTest, LineRange, Noise, StringId, Strings};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::num::NonZeroU32;

/// Separates the items of [`Mutant::covering_tests`] and of [`Mutant::test_files`].
pub const TEST_SEPARATOR: &str = "\0";

/// What became of a mutant. If reports disagree about a mutant, the status that comes first in this
/// list wins.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Killed,
    Timeout,
    Survived,
    NoCoverage,
    Unviable,
    Error,
    Ignored,
    Pending,
}

impl Status {
    pub fn is_detected(self) -> bool {
        matches!(self, Self::Killed | Self::Timeout)
    }

    pub fn is_survivor(self) -> bool {
        matches!(self, Self::Survived | Self::NoCoverage)
    }
}

/// A mutant as a small row of interned text. An engine may leave out any field but the status.
#[derive(Clone, Copy, Debug)]
pub struct Mutant {
    /// The id from a report that mutjury itself exported. Such a report may lack the source or the
    /// identical mutants that the id was computed from, so the id cannot be computed again. An id
    /// that depends on the change is kept here too.
    pub id: Option<StringId>,
    /// In a listing, the name by which the plugin can make its engine try this mutant.
    pub name: Option<StringId>,
    pub status: Status,
    /// Set if the status is `ignored` because of a noise rule.
    pub noise: Option<Noise>,
    /// Whether the engine calls the mutant a survivor although it completed no test with it.
    pub ran_no_test: bool,
    pub start: Position,
    /// The position just past the mutated text.
    pub end: Position,
    /// The engine's name for this kind of change.
    pub mutator: Option<StringId>,
    pub original: Option<StringId>,
    pub replacement: Option<StringId>,
    /// The replacement that the id is computed from, if a plugin has since corrected it.
    pub id_replacement: Option<StringId>,
    /// The engine's own words for the change.
    pub description: Option<StringId>,
    /// The function or method that contains the mutant.
    pub symbol: Option<StringId>,
    pub killed_by: Option<StringId>,
    /// The path of the file in which the test `killed_by` is.
    pub killer_file: Option<StringId>,
    /// The first few tests that reach the mutant, joined by [`TEST_SEPARATOR`].
    pub covering_tests: Option<StringId>,
    /// How many tests reach the mutant in all.
    pub test_count: u32,
    /// The paths of the files of all those tests, joined by [`TEST_SEPARATOR`].
    pub test_files: Option<StringId>,
}

/// A place in a source file. Lines and columns count from 1, and columns count code points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub line: Option<NonZeroU32>,
    pub column: Option<NonZeroU32>,
}

impl Mutant {
    /// The names of the first few tests that reach the mutant.
    pub fn tests<'a>(&self, strings: &'a Strings) -> impl Iterator<Item = &'a str> + use<'a> {
        strings.get(self.covering_tests).into_iter().flat_map(|tests| tests.split(TEST_SEPARATOR))
    }

    /// The paths of the files of the tests that reach the mutant.
    pub fn test_paths<'a>(&self, strings: &'a Strings) -> impl Iterator<Item = &'a str> + use<'a> {
        strings.get(self.test_files).into_iter().flat_map(|files| files.split(TEST_SEPARATOR))
    }

    /// The test that killed the mutant, if the engine tells anything about it.
    pub fn killer(&self, strings: &Strings) -> Option<KillingTest> {
        let [name, file] =
            [self.killed_by, self.killer_file].map(|id| strings.get(id).map(Into::into));
        (name.is_some() || file.is_some()).then_some(KillingTest { name, file })
    }

    /// The lines of the mutated text, if the engine gave a position.
    pub fn lines(&self) -> Option<LineRange> {
        let first = self.start.line?.get();
        let mut last = self.end.line.map_or(first, NonZeroU32::get);
        // The end is exclusive, so text that ends at column 1 has nothing on that line.
        if self.end.column == Some(NonZeroU32::MIN) {
            last -= 1;
        }
        Some(LineRange { first, last: last.max(first) })
    }

    /// The mutator and the replacement, which together tell mutants at one position apart. The
    /// description is used where the engine gives no replacement.
    pub fn change(&self) -> [Option<StringId>; 2] {
        [self.mutator, self.replacement.or(self.description)]
    }

    /// A mutant that has only a status and a line. Line 0 means no position.
    #[cfg(test)]
    pub fn on_line(line: u32, status: Status) -> Self {
        Self {
            id: None,
            name: None,
            status,
            noise: None,
            ran_no_test: false,
            start: Position::at(line, 0),
            end: Position::default(),
            mutator: None,
            original: None,
            replacement: None,
            id_replacement: None,
            description: None,
            symbol: None,
            killed_by: None,
            killer_file: None,
            covering_tests: None,
            test_count: 0,
            test_files: None,
        }
    }
}

impl Position {
    /// Zero stands for an unknown line or column.
    pub fn at(line: u32, column: u32) -> Self {
        Self { line: NonZeroU32::new(line), column: NonZeroU32::new(column) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines_of(start: Position, end: Position) -> Option<LineRange> {
        Mutant { start, end, ..Mutant::on_line(0, Status::Killed) }.lines()
    }

    #[test]
    fn a_mutant_that_ends_at_column_one_does_not_touch_that_line() {
        let start = Position::at(3, 5);
        assert_eq!(lines_of(start, Position::at(6, 1)), Some(LineRange { first: 3, last: 5 }));
        assert_eq!(lines_of(start, Position::at(6, 2)), Some(LineRange { first: 3, last: 6 }));
    }

    #[test]
    fn a_mutant_covers_at_least_its_first_line() {
        let start = Position::at(3, 1);
        assert_eq!(lines_of(start, Position::at(3, 1)), Some(LineRange::single(3)));
        assert_eq!(lines_of(start, Position::default()), Some(LineRange::single(3)));
        assert_eq!(lines_of(Position::default(), Position::default()), None);
    }
}
