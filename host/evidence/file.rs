//! One engine's mutants of one file, and the source that it saw.

use super::{Input, Mutant};
use crate::model::Counts;
use crate::plugin::wit;
use crate::tree::{self, Tree};
use xxhash_rust::xxh3::xxh3_64;

pub struct File {
    /// None for mutants that belong to no known file.
    pub path: Option<String>,
    pub engine: String,
    pub package: String,
    /// The inputs that hold it, by index, and the source that each saw.
    pub origins: Vec<(usize, Seen)>,
    /// By position.
    pub mutants: Vec<Mutant>,
    /// Further mutants, which are only counted.
    pub tally: Counts,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Seen {
    Unknown,
    Digest(u64),
    Matches,
    Differs,
}

impl File {
    /// What files are sorted and joined by.
    pub fn key(&self) -> (&Option<String>, &str) {
        (&self.path, &self.engine)
    }

    /// Takes over all that the other holds, if it is a further part of this file.
    pub fn absorb(&mut self, other: &mut Self) -> bool {
        let is_same = self.key() == other.key();
        if is_same {
            self.origins.append(&mut other.origins);
            self.mutants.append(&mut other.mutants);
            self.tally += other.tally;
        }
        is_same
    }

    /// As it is now, if it is at hand.
    pub fn source(&self, tree: &Tree) -> Option<String> {
        tree.read(self.path.as_ref()?)
    }

    /// Whether it has mutants. A report of some of its lines may hold none of them.
    pub fn is_measured(&self, inputs: &[Input]) -> bool {
        let is_partial = |input: usize| self.path.as_ref().is_some_and(|path| inputs[input].stretches(path).is_some());
        self.counts().total() > 0 || self.origins.iter().any(|(input, _)| is_partial(*input))
    }

    pub fn counts(&self) -> Counts {
        let mut counts = self.mutants.iter().map(|mutant| mutant.status).collect();
        counts += self.tally;
        counts
    }
}

impl Seen {
    /// Line ends and a byte-order mark are not part of the source.
    pub fn digest(source: &str) -> Self {
        Self::Digest(xxh3_64(tree::with_line_feeds(source.trim_start_matches('\u{feff}')).as_bytes()))
    }

    /// Whether it is what the file holds now, if that can be told.
    pub fn matches<S: AsRef<str>>(self, now: impl FnOnce() -> Option<S>) -> Option<bool> {
        match self {
            Self::Unknown => None,
            Self::Digest(_) => Some(self == Self::digest(now()?.as_ref())),
            compared => Some(compared == Self::Matches),
        }
    }
}

impl From<wit::Seen> for Seen {
    fn from(seen: wit::Seen) -> Self {
        match seen {
            wit::Seen::Unknown => Self::Unknown,
            wit::Seen::Text(source) => Self::digest(&source),
            wit::Seen::Matches => Self::Matches,
            wit::Seen::Differs => Self::Differs,
        }
    }
}
