//! Evaluates a `mutate` list. Its patterns apply in order. A leading `!` excludes files, and a
//! suffix such as `:5-7` or `:5:0-7:4` limits a pattern to a line range.

use crate::config;
use crate::minimatch::Glob;
use mutjury_sdk::{glob, path};
use std::collections::BTreeMap;

/// In a run's targets, this marks an entry of `ignorePatterns`, which hides files from Stryker.
pub const IGNORE_PREFIX: &str = "ignorePatterns=";

/// The first and the last line of a range.
type LineRange = (u32, u32);

/// How much of a file a `mutate` list selects.
#[derive(PartialEq, Debug)]
pub enum Selection {
    Nothing,
    Lines(Vec<LineRange>),
    Everything,
}

/// A parsed `mutate` list.
#[derive(Default)]
pub struct MutatePatterns {
    /// The patterns that are plain paths. A run on a large change lists thousands, so they are
    /// looked up and not tried one by one.
    by_path: BTreeMap<String, Vec<Rule>>,
    globs: Vec<(Glob, Rule)>,
    /// The rules whose patterns are not understood, and so may match any file.
    unclear: Vec<Rule>,
    ignore_rules: Vec<IgnoreRule>,
    has_line_ranges: bool,
}

/// What one pattern does to the files that it matches.
#[derive(Clone, Copy)]
struct Rule {
    index_in_list: usize,
    is_exclusion: bool,
    lines: Option<LineRange>,
}

/// An entry of `ignorePatterns`, in lower case because Stryker ignores case there.
struct IgnoreRule {
    /// `None` if the pattern is not understood.
    glob: Option<Glob>,
    is_anchored: bool,
    is_exception: bool,
}

impl MutatePatterns {
    pub fn new(list: &[String]) -> Self {
        let mut patterns = Self::default();
        for (index_in_list, pattern) in list.iter().enumerate() {
            match pattern.strip_prefix(IGNORE_PREFIX) {
                Some(pattern) => patterns.ignore_rules.push(IgnoreRule::new(pattern)),
                None => patterns.add(index_in_list, pattern),
            }
        }
        patterns
    }

    fn add(&mut self, index_in_list: usize, pattern: &str) {
        let (is_exclusion, files, lines) = split(pattern);
        let rule = Rule { index_in_list, is_exclusion, lines };
        self.has_line_ranges |= lines.is_some();
        match files {
            Some(path) if glob::is_literal(&path) => {
                self.by_path.entry(path).or_default().push(rule);
            }
            _ => match files.and_then(|files| Glob::parse(&files)) {
                Some(glob) => self.globs.push((glob, rule)),
                None => self.unclear.push(rule),
            },
        }
    }

    pub fn has_line_ranges(&self) -> bool {
        self.has_line_ranges
    }

    /// The plain paths of which the list selects only some lines.
    pub fn paths_with_line_ranges(&self) -> impl Iterator<Item = &str> {
        let paths = self.by_path.keys().map(String::as_str);
        paths.filter(|path| matches!(self.selection(path), Selection::Lines(_)))
    }

    /// How much of a file the list certainly selects.
    pub fn selection(&self, path: &str) -> Selection {
        self.apply(path, |unclear| unclear.is_exclusion)
    }

    /// Whether Stryker certainly sees a file, and the list selects some part of it.
    pub fn includes(&self, path: &str) -> bool {
        self.selection(path) != Selection::Nothing && !self.may_be_ignored(path)
    }

    /// Whether the list certainly selects no part of a file.
    pub fn excludes(&self, path: &str) -> bool {
        self.apply(path, |unclear| !unclear.is_exclusion) == Selection::Nothing
    }

    /// `assume_match` says which of the unclear rules to apply to the file.
    fn apply(&self, path: &str, assume_match: impl Fn(&&Rule) -> bool) -> Selection {
        let mut rules = self.by_path.get(path).cloned().unwrap_or_default();
        for (glob, rule) in &self.globs {
            if glob.matches(path) {
                rules.push(*rule);
            }
        }
        rules.extend(self.unclear.iter().filter(assume_match));
        rules.sort_by_key(|rule| rule.index_in_list);

        let mut selection = Selection::Nothing;
        for rule in rules {
            if rule.is_exclusion {
                selection = Selection::Nothing;
            } else {
                selection.add(rule.lines);
            }
        }
        selection
    }

    fn may_be_ignored(&self, path: &str) -> bool {
        let path = path.to_lowercase();
        let last_match = self.ignore_rules.iter().rfind(|rule| rule.applies_to(&path));
        last_match.is_some_and(|rule| !rule.is_exception)
    }
}

impl IgnoreRule {
    fn new(pattern: &str) -> Self {
        let is_exception = pattern.starts_with('!');
        let pattern = pattern.strip_prefix('!').unwrap_or(pattern).to_lowercase();
        let glob = Glob::parse_with_hidden_files(pattern.trim_matches('/'));
        Self { glob, is_anchored: pattern.starts_with('/'), is_exception }
    }

    /// A rule hides a file by the path or the name of that file or of a folder above it. Only an
    /// exception for the file's complete path is certain to bring it back.
    fn applies_to(&self, path: &str) -> bool {
        let Some(glob) = &self.glob else { return !self.is_exception };
        if self.is_exception {
            return glob.matches(path);
        }
        let folders = path::ancestors(path).map(|(folder, _)| folder);
        folders.filter(|folder| !folder.is_empty()).chain([path]).any(|entry| {
            glob.matches(entry) || (!self.is_anchored && glob.matches(path::file_name(entry)))
        })
    }
}

impl Selection {
    /// Adds a line range, or the complete file if `lines` is `None`.
    fn add(&mut self, lines: Option<LineRange>) {
        match (&mut *self, lines) {
            (Self::Nothing, Some(range)) => *self = Self::Lines(vec![range]),
            (Self::Lines(ranges), Some(range)) => ranges.push(range),
            (Self::Everything, _) | (_, None) => *self = Self::Everything,
        }
    }
}

/// Splits a pattern into whether it is an exclusion, its glob and its line range. There is no glob
/// if the pattern starts outside the folder that Stryker runs in.
pub fn split(pattern: &str) -> (bool, Option<String>, Option<LineRange>) {
    let is_exclusion = pattern.starts_with('!');
    let pattern = pattern.strip_prefix('!').unwrap_or(pattern);
    let (files, lines) = match split_line_range(pattern) {
        Some((files, lines)) => (files, Some(lines)),
        None => (pattern, None),
    };
    (is_exclusion, config::resolve("", files), lines)
}

/// Splits a pattern into its glob and its line range, if it has one. Columns are dropped.
fn split_line_range(pattern: &str) -> Option<(&str, LineRange)> {
    let (rest, end) = pattern.rsplit_once('-')?;
    let (files, start) = rest.split_once(':')?;
    Some((files, (line_of(start)?, line_of(end)?)))
}

fn line_of(position: &str) -> Option<u32> {
    position.split(':').next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use mutjury_sdk::strings;

    #[test]
    fn patterns_apply_in_order() {
        let list = ["src/gen/b.js", "./src/**/*.js", "!src/gen/**", "src/gen/keep.js:5:0-7:4"];
        let patterns = MutatePatterns::new(&strings(&list));
        assert_eq!(patterns.selection("src/a.js"), Selection::Everything);
        assert_eq!(patterns.selection("src/gen/b.js"), Selection::Nothing);
        assert_eq!(patterns.selection("src/gen/keep.js"), Selection::Lines(vec![(5, 7)]));
    }

    #[test]
    fn line_ranges_add_up_but_do_not_narrow_a_complete_file() {
        let patterns = MutatePatterns::new(&strings(&["a.js", "*.js:1-2", "b.js:5-6"]));
        assert_eq!(patterns.selection("a.js"), Selection::Everything);
        assert_eq!(patterns.selection("b.js"), Selection::Lines(vec![(1, 2), (5, 6)]));
    }

    #[test]
    fn a_pattern_that_is_not_understood_neither_includes_nor_excludes() {
        for list in [["src/**", "![[:upper:]]*/**"], ["lib/**", "../app/src/**"]] {
            let patterns = MutatePatterns::new(&strings(&list));
            assert!(!patterns.includes("src/a.js") && !patterns.excludes("src/a.js"), "{list:?}");
        }
        let patterns = MutatePatterns::new(&strings(&["/ci/**", "!src/a.js", "src/b.js"]));
        assert!(patterns.excludes("src/a.js") && patterns.includes("src/b.js"));
    }

    #[test]
    fn ignore_patterns_hide_files_by_any_folder_above_them() {
        let mut list = strings(&["**"]);
        for pattern in ["GEN", "/top", "*.d.ts", "!src/gen/keep.js"] {
            list.push(format!("{IGNORE_PREFIX}{pattern}"));
        }
        let patterns = MutatePatterns::new(&list);
        for path in ["src/gen/a.js", "top/a.js", "src/a.d.ts"] {
            assert!(!patterns.includes(path), "{path}");
        }
        for path in ["src/general.js", "src/top/a.js", "src/gen/keep.js"] {
            assert!(patterns.includes(path), "{path}");
        }
    }
}
