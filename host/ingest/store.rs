//! Mutants as small rows of interned text, since a report can hold millions.

use crate::diagnostics::SizeLimit;
use crate::model::{Mutant, Strings, TEST_SEPARATOR};
use foldhash::fast::RandomState;
use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// What the reports share while they are read, each on a thread of its own.
#[derive(Default)]
pub struct Store {
    strings: Mutex<Strings>,
    mutants: AtomicU64,
}

impl Store {
    pub fn strings(&self) -> MutexGuard<'_, Strings> {
        self.strings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Counts further mutants against the limit.
    pub fn admit(&self, mutants: usize) -> Result<(), SizeLimit> {
        SizeLimit::Mutants.check(self.mutants.fetch_add(mutants as u64, Relaxed) + mutants as u64)
    }

    pub fn release(&self, mutants: usize) {
        self.mutants.fetch_sub(mutants as u64, Relaxed);
    }
}

/// Replaces the keys of tests by their names, and drops those that have none.
pub fn name_tests<'a>(
    strings: &mut Strings,
    mutants: impl Iterator<Item = &'a mut Mutant>,
    names: &[(String, String)],
) {
    let names: HashMap<_, _, RandomState> =
        names.iter().map(|(key, name)| (&**key, &**name)).collect();
    let mut named = HashMap::<_, _, RandomState>::default();
    for tests in mutants
        .flat_map(|mutant| [&mut mutant.killed_by, &mut mutant.covering_tests])
        .filter(|it| it.is_some())
    {
        *tests = *named.entry(*tests).or_insert_with(|| {
            let keys = strings.get(*tests)?.split(TEST_SEPARATOR);
            let names: Vec<_> = keys.filter_map(|key| names.get(key).copied()).collect();
            (!names.is_empty()).then(|| strings.intern(&names.join(TEST_SEPARATOR)))
        });
    }
}
