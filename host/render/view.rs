//! The bounded lists of a result that people see, survivors aside.

use crate::schema::{FileScore, Message, PackageScore, ResultDocument};
use std::cmp::Reverse;

pub struct View<'a> {
    pub result: &'a ResultDocument<'a>,
    pub reasons: Bounded<&'a Message>,
    pub warnings: Bounded<&'a Message>,
    /// Those with the most survivors first, if not all fit.
    pub packages: Bounded<&'a PackageScore>,
    /// Those with survivors, the most first.
    pub files: Bounded<&'a FileScore<'a>>,
}

pub struct Bounded<T> {
    pub shown: Vec<T>,
    pub more: usize,
}

/// A table that is to be taken in at a glance.
const PACKAGES_SHOWN: usize = 10;

impl<'a> View<'a> {
    pub fn new(result: &'a ResultDocument<'a>, limit: usize) -> Self {
        let mut files: Vec<_> =
            result.files.iter().filter(|file| file.counts.survivors() > 0).collect();
        files.sort_by_key(|file| Reverse(file.counts.survivors()));
        let mut packages: Vec<_> = result.packages.iter().collect();
        if packages.len() > PACKAGES_SHOWN {
            packages.sort_by_key(|package| {
                (package.verdict != result.verdict, Reverse(package.counts.survivors()))
            });
        }
        Self {
            result,
            // Every bad input is named at once, so that one round mends them all.
            reasons: Bounded::new(result.reasons.iter(), limit.saturating_mul(10)),
            warnings: Bounded::new(result.warnings.iter(), limit),
            packages: Bounded::new(packages.into_iter(), limit.min(PACKAGES_SHOWN)),
            files: Bounded::new(files.into_iter(), limit),
        }
    }
}

impl<T> Bounded<T> {
    fn new(items: impl ExactSizeIterator<Item = T>, limit: usize) -> Self {
        Self { more: items.len().saturating_sub(limit), shown: items.take(limit).collect() }
    }
}
