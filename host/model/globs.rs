//! Lists of globs, as the configuration and the plugins give them.

use super::paths;
use globset::{Glob, GlobBuilder, GlobSet};
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::HashSet;

/// Globs relative to the repository root. `*` does not match `/`, and a folder's path matches
/// everything in that folder.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(try_from = "Vec<String>")]
#[schemars(inline)]
pub struct Globs {
    pub patterns: Vec<String>,
    /// Has a glob for each pattern, and one for the contents of each pattern that may be a folder.
    #[schemars(skip)]
    set: GlobSet,
    /// For each glob of `set`, the index of its pattern.
    #[schemars(skip)]
    pattern_indices: Vec<usize>,
}

/// Several lists of globs, which are matched against a path all at once.
pub struct GlobLists<'a> {
    lists: Vec<&'a Globs>,
    /// The patterns of all lists. `None` if they are too many for one set.
    all: Option<Globs>,
    /// For each pattern of `all`, the index of its list.
    list_indices: Vec<usize>,
}

impl<'a> GlobLists<'a> {
    pub fn new(lists: Vec<&'a Globs>) -> Self {
        let mut patterns = Vec::new();
        let mut list_indices = Vec::new();
        for (index, list) in lists.iter().enumerate() {
            patterns.extend_from_slice(&list.patterns);
            list_indices.resize(patterns.len(), index);
        }
        Self { lists, all: Globs::try_from(patterns).ok(), list_indices }
    }

    /// The indices of the lists that match a path. An index may be repeated.
    pub fn matching(&self, path: &str) -> Vec<usize> {
        let Some(all) = &self.all else {
            return (0..self.lists.len())
                .filter(|&index| self.lists[index].matches(path))
                .collect();
        };
        // Most paths match nothing, and that is much quicker to find out.
        if !all.matches(path) {
            return Vec::new();
        }
        let globs = all.set.matches(path).into_iter();
        globs.map(|glob| self.list_indices[all.pattern_indices[glob]]).collect()
    }
}

impl Globs {
    /// Builds globs in which a pattern without a `/` matches a name at any depth.
    pub fn at_any_depth(patterns: &[impl AsRef<str>]) -> Result<Self, String> {
        let mut from_root = Vec::new();
        for pattern in patterns {
            let pattern = pattern.as_ref();
            let prefix = if pattern.contains('/') { "" } else { "**/" };
            from_root.push(format!("{prefix}{pattern}"));
        }
        Self::try_from(from_root)
    }

    pub fn matches(&self, path: &str) -> bool {
        self.set.is_match(path)
    }

    /// The patterns that match none of these paths.
    pub fn unmatched<'a>(&self, paths: impl Iterator<Item = &'a str>) -> Vec<String> {
        let matched_globs = paths.flat_map(|path| self.set.matches(path));
        let matched_patterns: HashSet<_> =
            matched_globs.map(|index| self.pattern_indices[index]).collect();
        let mut unmatched = Vec::new();
        for (index, pattern) in self.patterns.iter().enumerate() {
            if !matched_patterns.contains(&index) {
                unmatched.push(pattern.clone());
            }
        }
        unmatched
    }
}

impl TryFrom<Vec<String>> for Globs {
    type Error = String;

    fn try_from(patterns: Vec<String>) -> Result<Self, String> {
        let mut set = GlobSet::builder();
        let mut pattern_indices = Vec::new();
        for (index, pattern) in patterns.iter().enumerate() {
            if pattern.is_empty() || pattern.starts_with('!') {
                return Err(format!(
                    "the glob {pattern:?} is empty or negated; to leave files out, use exclude"
                ));
            }
            let glob = pattern.trim_start_matches("./").trim_matches('/');
            let may_be_folder = pattern.ends_with('/') || !glob.contains(['*', '?', '[', '{']);
            set.add(compile(glob)?);
            pattern_indices.push(index);
            if may_be_folder {
                set.add(compile(&paths::join(glob, "**"))?);
                pattern_indices.push(index);
            }
        }
        let set = set.build().map_err(|error| error.to_string())?;
        Ok(Self { patterns, set, pattern_indices })
    }
}

fn compile(glob: &str) -> Result<Glob, String> {
    let compiled = GlobBuilder::new(glob).literal_separator(true).empty_alternates(true).build();
    compiled.map_err(|error| error.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn globs(patterns: &[&str]) -> Result<Globs, String> {
        Globs::try_from(Vec::from_iter(patterns.iter().map(|pattern| pattern.to_string())))
    }

    #[test]
    fn a_plain_folder_matches_its_contents_and_a_star_stays_within_a_name() {
        let globs = globs(&["./web/", "src/*.rs"]).unwrap();
        assert!(globs.matches("web/deep/a.ts") && globs.matches("src/a.rs"));
        assert!(!globs.matches("website/a.ts") && !globs.matches("src/deep/a.rs"));
    }

    #[test]
    fn patterns_that_match_nothing_are_listed() {
        let globs = globs(&["web", "lib", "*.rs"]).unwrap();
        assert_eq!(globs.unmatched(["web/a.ts", "a.rs"].into_iter()), ["lib"]);
    }

    #[test]
    fn each_list_that_matches_a_path_is_found() {
        let lists = [&["web", "*.rs"][..], &["lib"], &["**/a.ts"]].map(|list| globs(list).unwrap());
        let lists = GlobLists::new(lists.iter().collect());
        assert_eq!([lists.matching("web/a.ts"), lists.matching("lib/b.ts")], [vec![0, 2], vec![1]]);
    }

    #[test]
    fn empty_and_negated_patterns_are_refused() {
        assert!(globs(&[""]).is_err() && globs(&["!src"]).is_err());
    }
}
