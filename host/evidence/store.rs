//! Mutants as small rows of interned text, since a report can hold millions.

use crate::limits::Limit;
use crate::model::Status;
use crate::plugin::wit;
use crate::tree;
use foldhash::fast::RandomState;
use indexmap::IndexSet;
use std::collections::HashMap;
use std::num::NonZeroU32;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Separates the tests of one mutant, which are interned as one text.
const BETWEEN_TESTS: &str = "\0";

/// What the reports share while they are read, each on a thread of its own.
#[derive(Default)]
pub struct Store {
    strings: Mutex<Strings>,
    mutants: AtomicU64,
}

#[derive(Default)]
pub struct Strings(IndexSet<Box<str>, RandomState>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Text(NonZeroU32);

#[derive(Clone, Copy)]
pub struct Mutant {
    /// From an export of mutjury's own, which may lack the source or the equals that it was made from.
    pub id: Option<Text>,
    pub status: Status,
    pub start: Place,
    pub end: Place,
    pub mutator: Option<Text>,
    pub original: Option<Text>,
    pub replacement: Option<Text>,
    pub description: Option<Text>,
    pub symbol: Option<Text>,
    pub killed_by: Option<Text>,
    tests: Option<Text>,
    pub test_count: u32,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub line: Option<NonZeroU32>,
    pub column: Option<NonZeroU32>,
}

impl Store {
    pub fn strings(&self) -> MutexGuard<'_, Strings> {
        self.strings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Counts further mutants against the limit.
    pub fn admit(&self, mutants: usize) -> Result<(), Limit> {
        Limit::Mutants.check(self.mutants.fetch_add(mutants as u64, Relaxed) + mutants as u64)
    }

    pub fn release(&self, mutants: usize) {
        self.mutants.fetch_sub(mutants as u64, Relaxed);
    }
}

impl Strings {
    pub fn get(&self, text: Option<Text>) -> Option<&str> {
        text.map(|Text(number)| &*self.0[number.get() as usize - 1])
    }

    /// Line ends are made alike, so that a report from Windows gives the same result.
    fn intern(&mut self, text: &str) -> Text {
        let known = self.0.get_index_of(text).filter(|_| !text.contains('\r'));
        let index = known.unwrap_or_else(|| self.0.insert_full(tree::with_line_feeds(text).into()).0);
        Text(NonZeroU32::MIN.saturating_add(index as u32))
    }

    /// Replaces the keys of tests by their names, and drops those that have none.
    pub fn name_tests<'a>(&mut self, mutants: impl Iterator<Item = &'a mut Mutant>, names: &[(String, String)]) {
        let names: HashMap<_, _, RandomState> = names.iter().map(|(key, name)| (&**key, &**name)).collect();
        let mut named = HashMap::<_, _, RandomState>::default();
        for tests in mutants.flat_map(|mutant| [&mut mutant.killed_by, &mut mutant.tests]).filter(|it| it.is_some()) {
            *tests = *named.entry(*tests).or_insert_with(|| {
                let keys = self.get(*tests)?.split(BETWEEN_TESTS);
                let names: Vec<_> = keys.filter_map(|key| names.get(key).copied()).collect();
                (!names.is_empty()).then(|| self.intern(&names.join(BETWEEN_TESTS)))
            });
        }
    }
}

impl Mutant {
    pub fn new(mutant: &wit::Mutant, strings: &mut Strings) -> Self {
        let place = |position: Option<wit::Position>| {
            let line = position.and_then(|position| NonZeroU32::new(position.line));
            Place { line, column: line.and(position).and_then(|position| NonZeroU32::new(position.column?)) }
        };
        let mut intern = |text: &Option<String>| text.as_ref().map(|text| strings.intern(text));
        Self {
            id: intern(&mutant.id),
            status: mutant.status.into(),
            start: place(mutant.start),
            end: place(mutant.end),
            mutator: intern(&mutant.mutator),
            original: intern(&mutant.original),
            replacement: intern(&mutant.replacement),
            description: intern(&mutant.description),
            symbol: intern(&mutant.symbol),
            killed_by: intern(&mutant.killed_by),
            tests: intern(&(!mutant.covered_by.is_empty()).then(|| mutant.covered_by.join(BETWEEN_TESTS))),
            test_count: mutant.covered_by_count.max(mutant.covered_by.len() as u32),
        }
    }

    pub fn tests<'a>(&self, strings: &'a Strings) -> impl Iterator<Item = &'a str> + use<'a> {
        strings.get(self.tests).into_iter().flat_map(|tests| tests.split(BETWEEN_TESTS))
    }

    /// The first and the last line of its text.
    pub fn lines(&self) -> Option<(u32, u32)> {
        let first = self.start.line?.get();
        let ends_before_line = self.end.column == Some(NonZeroU32::MIN);
        Some((first, self.end.line.map_or(first, |last| last.get() - u32::from(ends_before_line)).max(first)))
    }

    /// What it does to its text. The description stands in where the engine gives no replacement.
    pub fn change(&self) -> [Option<Text>; 2] {
        [self.mutator, self.replacement.or(self.description)]
    }
}

impl From<wit::Status> for Status {
    fn from(status: wit::Status) -> Self {
        match status {
            wit::Status::Killed => Self::Killed,
            wit::Status::Timeout => Self::Timeout,
            wit::Status::Survived => Self::Survived,
            wit::Status::NoCoverage => Self::NoCoverage,
            wit::Status::Unviable => Self::Unviable,
            wit::Status::Error => Self::Error,
            wit::Status::Ignored => Self::Ignored,
            wit::Status::Pending => Self::Pending,
        }
    }
}
