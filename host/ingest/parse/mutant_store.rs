//! What all reports share while they are parsed, each on a thread of its own.

use crate::diagnostics::SizeLimit;
use crate::model::Strings;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The interned text of all mutants, and how many mutants there are.
#[derive(Default)]
pub struct MutantStore {
    strings: Mutex<Strings>,
    count: AtomicU64,
}

impl MutantStore {
    pub fn strings(&self) -> MutexGuard<'_, Strings> {
        self.strings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Counts further mutants against the limit.
    pub fn admit(&self, mutants: usize) -> Result<(), SizeLimit> {
        let earlier = self.count.fetch_add(mutants as u64, Relaxed);
        SizeLimit::Mutants.check(earlier + mutants as u64)
    }

    /// Stops counting mutants that have been thrown away.
    pub fn release(&self, mutants: usize) {
        self.count.fetch_sub(mutants as u64, Relaxed);
    }

    pub fn check_limit(&self) -> Result<(), SizeLimit> {
        SizeLimit::Mutants.check(self.count.load(Relaxed))
    }
}
