//! The numbers in the names along a path, by which shards are known.

use crate::model::paths;

/// One reading of a name as `stem`, `number`, `tail`: `mutants-crc-2`, `part-0.json`, `shard-2-of-4`.
#[derive(Clone, Copy)]
pub struct Numbered<'a> {
    /// Up to and with the name.
    pub path: &'a str,
    pub number: u64,
    stem: &'a str,
    tail: &'a str,
}

const SEPARATORS: [char; 4] = ['-', '_', '.', ' '];

/// Every reading of every name, from the end of the path. A number within a name must stand apart, as a word.
pub fn readings(path: &str) -> impl Iterator<Item = Numbered<'_>> {
    [path].into_iter().chain(paths::ancestors(path).map(|(folder, _)| folder)).flat_map(|path| {
        let name = paths::file_name(path);
        let is_digit = |letter: char| letter.is_ascii_digit();
        name.rmatch_indices(is_digit).filter_map(move |(last, _)| {
            let (head, tail) = name.split_at(last + 1);
            let stem = head.trim_end_matches(is_digit);
            let is_trailing =
                tail.is_empty() || tail.strip_prefix('.') == Some(paths::extension(name));
            let is_word = tail.starts_with(SEPARATORS) && stem.ends_with(SEPARATORS);
            let is_total = stem
                .trim_end_matches(SEPARATORS)
                .strip_suffix("of")
                .is_some_and(|before| before.trim_end_matches(SEPARATORS).ends_with(is_digit));
            let reading = Numbered { path, number: head[stem.len()..].parse().ok()?, stem, tail };
            ((is_trailing || is_word || reading.total().is_some())
                && !is_total
                && !tail.starts_with(is_digit))
            .then_some(reading)
        })
    })
}

impl<'a> Numbered<'a> {
    /// The name of its sweep.
    pub fn sweep(&self) -> &'a str {
        let stem = self.stem.trim_end_matches(SEPARATORS);
        if stem.is_empty() { paths::file_name(paths::parent(self.path)) } else { stem }
    }

    /// The 4 of `shard-2-of-4`.
    pub fn total(&self) -> Option<u64> {
        let after = self
            .tail
            .trim_start_matches(SEPARATORS)
            .strip_prefix("of")?
            .trim_start_matches(SEPARATORS);
        after.split(SEPARATORS).next()?.parse().ok()
    }

    /// Alike but for the number. A shard's folder and another's log file are alike too.
    pub fn is_like(&self, other: &Self) -> bool {
        let without_extension = |tail: &'a str| tail.split('.').next();
        self.stem == other.stem && without_extension(self.tail) == without_extension(other.tail)
    }

    pub fn is_sibling(&self, other: &Self) -> bool {
        self.is_like(other) && paths::parent(self.path) == paths::parent(other.path)
    }
}
