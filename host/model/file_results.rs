//! One engine's results for one source file.

use super::{Counts, Mutant, Strings, with_line_feeds};
use xxhash_rust::xxh3::xxh3_64;

/// The mutants that one engine made of one file, from all the reports that list the file.
#[derive(Debug, Default)]
pub struct FileResults {
    /// `None` for mutants that belong to no known file, such as the kills that a log only counts.
    pub path: Option<String>,
    /// The path that the engine gave, if that leads through a link. Ids are computed from it.
    pub linked_path: Option<String>,
    pub engine: String,
    pub package: String,
    pub origins: Vec<Origin>,
    /// Sorted by position.
    pub mutants: Vec<Mutant>,
    /// Further mutants, which the reports count but do not list.
    pub tally: Counts,
}

/// A report that lists a file.
#[derive(Clone, Copy, Debug)]
pub struct Origin {
    /// The report's index in `Evidence::reports`.
    pub report: usize,
    pub source: SeenSource,
}

/// What a report tells about the source text that its engine saw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SeenSource {
    Unknown,
    /// The report contains the whole text, and this is its hash.
    Hash(u64),
    /// The report contains part of the text, and the plugin found that part in the working tree.
    Matches,
    /// The report contains part of the text, and the working tree has something else there.
    Differs,
}

impl FileResults {
    /// The path and the engine, by which results are sorted and merged.
    pub fn key(&self) -> (&Option<String>, &str) {
        (&self.path, &self.engine)
    }

    /// The path that goes into the ids of the mutants.
    pub fn path_for_ids(&self) -> Option<&str> {
        self.linked_path.as_deref().or(self.path.as_deref())
    }

    /// Moves the contents of `other` into `self` if both have the same key. Returns whether it did.
    pub fn absorb(&mut self, other: &mut Self) -> bool {
        if self.key() != other.key() {
            return false;
        }
        self.origins.append(&mut other.origins);
        self.mutants.append(&mut other.mutants);
        self.tally += other.tally;
        true
    }

    /// Sorts the mutants by position, and then by their change. Their ids depend on this order.
    pub fn sort_mutants(&mut self, strings: &Strings) {
        let span = |mutant: &Mutant| (mutant.start, mutant.end);
        let texts = |mutant: &Mutant| {
            (mutant.change().map(|text| strings.get(text)), strings.get(mutant.original))
        };
        self.mutants.sort_by(|one, other| {
            span(one).cmp(&span(other)).then_with(|| texts(one).cmp(&texts(other)))
        });
    }

    /// Counts the listed mutants and the tally.
    pub fn counts(&self) -> Counts {
        let mut counts: Counts = self.mutants.iter().map(|mutant| mutant.status).collect();
        counts += self.tally;
        counts
    }

    pub fn has_mutants(&self) -> bool {
        !self.mutants.is_empty() || self.tally.total() > 0
    }
}

impl SeenSource {
    /// Line ends and a byte-order mark do not affect the hash.
    pub fn of_text(text: &str) -> Self {
        let text = with_line_feeds(text.trim_start_matches('\u{feff}'));
        Self::Hash(xxh3_64(text.as_bytes()))
    }

    /// Whether the engine saw the file's current text, or `None` if nothing shows it.
    /// `read_current` is called only if the text is needed.
    pub fn matches<S: AsRef<str>>(self, read_current: impl FnOnce() -> Option<S>) -> Option<bool> {
        match self {
            Self::Unknown => None,
            Self::Hash(_) => Some(self == Self::of_text(read_current()?.as_ref())),
            Self::Matches => Some(true),
            Self::Differs => Some(false),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn line_ends_and_a_byte_order_mark_do_not_make_source_differ() {
        let seen = SeenSource::of_text("\u{feff}a\r\nb\r\n");
        assert_eq!(seen.matches(|| Some("a\nb\n")), Some(true));
        assert_eq!(seen.matches(|| Some("a\nc\n")), Some(false));
        assert_eq!(seen.matches(|| None::<&str>), None);
    }
}
