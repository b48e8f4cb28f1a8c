//! Finds the numbers in the names along a path, by which shards are recognised.

use crate::ingest::dates::{self, DatedPath};
use crate::model::paths;

const SEPARATORS: [char; 4] = ['-', '_', '.', ' '];
const SHARD_WORDS: [&str; 6] = ["shard", "part", "partition", "chunk", "slice", "split"];

/// The name of a file or folder, split around one number in it: `mutants-crc-2`, `part-0.json`,
/// `shard-2-of-4`.
#[derive(Clone, Copy)]
pub struct NumberedName<'a> {
    /// The path up to and including the name.
    pub path: &'a str,
    pub number: u64,
    pub pattern: NamePattern<'a>,
    before: &'a str,
    after: &'a str,
}

/// The parts of a name that the shards of one sweep share. The number, a date and the extension are
/// left out. So one shard's folder has the pattern of another shard's log file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NamePattern<'a> {
    before_date: &'a str,
    before_number: &'a str,
    after_number: &'a str,
}

impl<'a> NamePattern<'a> {
    fn new(before: &'a str, after: &'a str) -> Self {
        let (before_date, before_number) =
            DatedPath::new(before).map_or(("", before), |text| (text.before, text.after));
        let after = DatedPath::new(after).map_or(after, |text| text.before);
        let after_number = after.split('.').next().unwrap_or_default();
        Self { before_date, before_number, after_number }
    }
}

/// Every number in the path that could be a shard's, from the end of the path to its start.
pub fn numbered_names(path: &str) -> Vec<NumberedName<'_>> {
    let dates = dates::dates_in(path);
    let mut names = Vec::new();
    for path in paths::self_and_folders_above(path) {
        let name = paths::file_name(path);
        let is_in_date =
            |index| dates.iter().any(|(date, _)| date.contains(&(path.len() - name.len() + index)));
        for (last_digit, _) in name.rmatch_indices(is_digit) {
            let (head, after) = name.split_at(last_digit + 1);
            if after.starts_with(is_digit) || is_in_date(last_digit) {
                continue;
            }
            let before = head.trim_end_matches(is_digit);
            let Ok(number) = head[before.len()..].parse() else { continue };
            let pattern = NamePattern::new(before, after);
            let numbered = NumberedName { path, number, pattern, before, after };
            if numbered.stands_apart() && !numbered.is_total() {
                names.push(numbered);
            }
        }
    }
    names
}

/// A sweep's artifacts are usually named after their package, with `mutants-` in front.
pub fn package_name(sweep: &str) -> &str {
    sweep.strip_prefix("mutants-").unwrap_or(sweep)
}

impl<'a> NumberedName<'a> {
    /// The name of the sweep: the text before the number, or else the name of the folder above.
    pub fn sweep(&self) -> &'a str {
        let stem = self.before.trim_end_matches(SEPARATORS);
        if stem.is_empty() { paths::file_name(paths::parent(self.path)) } else { stem }
    }

    /// The number of shards, if the name gives it, as `shard-2-of-4` does.
    pub fn total(&self) -> Option<u64> {
        let after_of = self.after.trim_start_matches(SEPARATORS).strip_prefix("of")?;
        after_of.trim_start_matches(SEPARATORS).split(SEPARATORS).next()?.parse().ok()
    }

    /// Whether the word before the number says that the name is a shard's. A number in the
    /// thousands is more likely to be that of a build.
    pub fn says_shard(&self) -> bool {
        let word = self.sweep().rsplit(SEPARATORS).next().unwrap_or_default().to_lowercase();
        self.number < 1000 && SHARD_WORDS.contains(&word.trim_end_matches('s'))
    }

    /// A key that the names with one pattern in one folder share.
    pub fn siblings(&self) -> (NamePattern<'a>, &'a str) {
        (self.pattern, paths::parent(self.path))
    }

    /// Whether the number ends the name, is a word of its own, or is followed by a total.
    fn stands_apart(&self) -> bool {
        let ends_name = self.after.is_empty()
            || self.after.strip_prefix('.') == Some(paths::extension(self.path));
        let is_word = self.before.ends_with(SEPARATORS) && self.after.starts_with(SEPARATORS);
        ends_name || is_word || self.total().is_some()
    }

    /// Whether the number is itself a total, as the 4 in `shard-2-of-4` is.
    fn is_total(&self) -> bool {
        let before_of = self.before.trim_end_matches(SEPARATORS).strip_suffix("of");
        before_of.is_some_and(|text| text.trim_end_matches(SEPARATORS).ends_with(is_digit))
    }
}

fn is_digit(character: char) -> bool {
    character.is_ascii_digit()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shards_in(path: &str) -> Vec<(&str, u64)> {
        numbered_names(path).iter().map(|name| (name.sweep(), name.number)).collect()
    }

    fn first(path: &str) -> NumberedName<'_> {
        numbered_names(path)[0]
    }

    #[test]
    fn a_number_counts_at_the_end_of_a_name_or_as_a_word() {
        assert_eq!(shards_in("mutants-crc-12"), [("mutants-crc", 12)]);
        assert_eq!(shards_in("part0.json"), [("part", 0)]);
        assert_eq!(shards_in("rust-0-linux"), [("rust", 0)]);
        assert_eq!(shards_in("utf8-tools/e2e.json"), []);
    }

    #[test]
    fn no_part_of_a_date_is_a_shard() {
        assert_eq!(shards_in("out/2026-03-01.09-15-01/report.json"), []);
        assert_eq!(shards_in("web-2026-03-01-0"), [("web-2026-03-01", 0)]);
    }

    #[test]
    fn numbers_are_listed_from_the_end_of_the_path() {
        assert_eq!(shards_in("job-7/part-1/report.json"), [("part", 1), ("job", 7)]);
    }

    #[test]
    fn a_bare_number_takes_its_sweep_from_the_folder_above() {
        assert_eq!(shards_in("out/web/3/report.json"), [("web", 3)]);
    }

    #[test]
    fn the_number_after_of_is_the_total_and_not_a_shard() {
        for name in ["shard-2-of-4", "shard2of4.json"] {
            assert_eq!(shards_in(name), [("shard", 2)]);
            assert_eq!(first(name).total(), Some(4));
        }
        assert_eq!(first("shard-2").total(), None);
    }

    #[test]
    fn siblings_differ_only_in_the_number_and_the_extension() {
        let folder = first("out/shard-0");
        assert_eq!(folder.siblings(), first("out/shard-1.log").siblings());
        assert_ne!(folder.pattern, first("out/shard-1-linux").pattern);
        assert_eq!(folder.pattern, first("other/shard-1").pattern);
        assert_ne!(folder.siblings(), first("other/shard-1").siblings());
    }

    #[test]
    fn each_shard_may_have_a_date_of_its_own() {
        assert_eq!(first("web-202603012359-0").pattern, first("web-202603020001-1").pattern);
        assert_eq!(first("web-0-202603012359").pattern, first("web-1-202603020001").pattern);
        assert_ne!(first("web-202603012359-0").pattern, first("api-202603012359-1").pattern);
    }
}
