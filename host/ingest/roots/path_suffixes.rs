//! Finds the files for paths that are only the end of the real ones, such as a Java package and a
//! file name.

use crate::files::WorkingTree;
use crate::model::paths;
use std::collections::{BTreeMap, HashSet};

/// How well a file fits a suffix. An earlier field outweighs all later ones.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SuffixFit {
    /// How many names at the end of the file's path and of the suffix are equal.
    equal_names: usize,
    is_outside_tests: bool,
    /// The length of the folder that the file has in common with the path that it should be near.
    nearness: usize,
}

/// Finds the file for each suffix that has one in the folder `within`. Of two files that fit
/// equally well, it takes the one nearer to the report at `label`, or else nearer to the files of
/// the other suffixes.
pub fn resolve(
    tree: &WorkingTree,
    suffixes: &[String],
    within: &str,
    label: &str,
) -> BTreeMap<String, String> {
    let certain = resolve_near(tree, suffixes, within, label);
    let mut files = resolve_near(tree, suffixes, within, paths::common_parent(certain.values()));
    files.extend(certain);
    files
}

/// The file that ends in this suffix, if it is the only one or is nearer than all others to the
/// report at `label`.
pub fn nearest<'a>(tree: &'a WorkingTree, suffix: &str, label: &str) -> Option<&'a str> {
    for folder in paths::folders_above(label) {
        let mut files = tree.files_ending_in(suffix).filter(|file| paths::contains(folder, file));
        if let Some(file) = files.next() {
            return if files.next().is_none() { Some(file) } else { None };
        }
    }
    None
}

fn resolve_near(
    tree: &WorkingTree,
    suffixes: &[String],
    within: &str,
    near: &str,
) -> BTreeMap<String, String> {
    let with_folder: HashSet<_> =
        suffixes.iter().map(String::as_str).filter(|suffix| suffix.contains('/')).collect();
    let mut files = BTreeMap::new();
    for suffix in suffixes {
        if let Some(file) = likeliest(tree, suffix, &with_folder, within, near) {
            files.insert(suffix.clone(), file.into());
        }
    }
    files
}

/// The one file that fits a suffix best. Only the file's name has to be equal, but a file that
/// clearly belongs to another suffix is left to that one.
fn likeliest<'a>(
    tree: &'a WorkingTree,
    suffix: &str,
    suffixes_with_folder: &HashSet<&str>,
    within: &str,
    near: &str,
) -> Option<&'a str> {
    let ending_in = |end| tree.files_ending_in(end).filter(|file| paths::contains(within, file));
    // A file that ends in the whole suffix fits better than any other, so the others need no rank.
    let wanted = if ending_in(suffix).next().is_some() { suffix } else { paths::file_name(suffix) };
    let mut ranked = Vec::new();
    for file in ending_in(wanted) {
        let belongs_to_another = !ends_in(file, suffix)
            && paths::ancestors(file).any(|(_, end)| suffixes_with_folder.contains(end));
        if !belongs_to_another {
            ranked.push((fit(file, suffix, near), file));
        }
    }
    let (best_fit, file) = ranked.iter().max()?;
    let is_only_best = ranked.iter().filter(|(fit, _)| fit == best_fit).count() == 1;
    is_only_best.then_some(file)
}

fn fit(file: &str, suffix: &str, near: &str) -> SuffixFit {
    let names_from_end = file.rsplit('/').zip(suffix.rsplit('/'));
    SuffixFit {
        equal_names: names_from_end.take_while(|(one, other)| one == other).count(),
        is_outside_tests: !file.split('/').any(|name| name == "test"),
        nearness: paths::common_folder(paths::parent(file), near).len(),
    }
}

fn ends_in(file: &str, suffix: &str) -> bool {
    paths::folder_before(file, suffix).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tree(files: &[&str]) -> WorkingTree {
        WorkingTree::new("no-such-folder".into(), files.iter().map(|file| file.to_string()))
    }

    fn resolved(files: &[&str], suffixes: &[&str], label: &str) -> Vec<String> {
        let suffixes: Vec<_> = suffixes.iter().map(|suffix| suffix.to_string()).collect();
        resolve(&tree(files), &suffixes, "", label).into_values().collect()
    }

    #[test]
    fn a_tie_goes_to_the_file_near_the_report_or_else_near_the_other_files() {
        let files = ["api/org/A.java", "web/org/A.java", "web/org/B.java"];
        assert_eq!(resolved(&files, &["org/A.java"], "api/target/r.xml"), ["api/org/A.java"]);
        assert_eq!(resolved(&files, &["org/A.java", "org/B.java"], "r.xml"), files[1..]);
        assert!(resolved(&files, &["org/A.java"], "r.xml").is_empty());
    }

    #[test]
    fn production_code_wins_over_a_test_of_the_same_name() {
        let files = ["src/main/org/A.java", "src/test/org/A.java"];
        assert_eq!(resolved(&files, &["org/A.java"], "r.xml"), ["src/main/org/A.java"]);
    }

    #[test]
    fn a_file_in_another_folder_fits_unless_it_belongs_to_another_suffix() {
        assert_eq!(resolved(&["src/a/A.kt"], &["b/A.kt"], "r.xml"), ["src/a/A.kt"]);
        assert_eq!(resolved(&["src/a/A.kt"], &["a/A.kt", "b/A.kt"], "r.xml"), ["src/a/A.kt"]);
    }

    #[test]
    fn the_nearest_file_is_taken_only_if_no_other_is_as_near() {
        let tree = tree(&["api/x/a.go", "web/x/a.go"]);
        assert_eq!(nearest(&tree, "x/a.go", "web/out/r.json"), Some("web/x/a.go"));
        assert_eq!(nearest(&tree, "x/a.go", "out/r.json"), None);
    }
}
