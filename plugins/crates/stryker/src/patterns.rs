//! Evaluates a `mutate` list. Its patterns apply in order. A leading `!` excludes files, and a
//! suffix such as `:5-7` or `:5:0-7:4` limits a pattern to a line range.

use mutjury_sdk::{glob, path};
use std::collections::BTreeMap;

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
    globs: Vec<(String, Rule)>,
}

/// What one pattern does to the files that it matches.
#[derive(Clone, Copy)]
struct Rule {
    index_in_list: usize,
    is_exclusion: bool,
    lines: Option<LineRange>,
}

impl MutatePatterns {
    pub fn new(list: &[String]) -> Self {
        let mut patterns = Self::default();
        for (index_in_list, pattern) in list.iter().enumerate() {
            let is_exclusion = pattern.starts_with('!');
            let pattern = pattern.strip_prefix('!').unwrap_or(pattern);
            let (files, lines) = match split_line_range(pattern) {
                Some((files, lines)) => (files, Some(lines)),
                None => (pattern, None),
            };
            let files = path::with_forward_slashes(files).trim_start_matches("./").to_owned();
            let rule = Rule { index_in_list, is_exclusion, lines };
            if glob::is_literal(&files) {
                patterns.by_path.entry(files).or_default().push(rule);
            } else {
                patterns.globs.push((files, rule));
            }
        }
        patterns
    }

    pub fn selection(&self, path: &str) -> Selection {
        let mut rules = self.by_path.get(path).cloned().unwrap_or_default();
        for (pattern, rule) in &self.globs {
            if glob::matches(pattern, path) {
                rules.push(*rule);
            }
        }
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

    /// Whether the list selects any part of a file.
    pub fn includes(&self, path: &str) -> bool {
        self.selection(path) != Selection::Nothing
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
}
