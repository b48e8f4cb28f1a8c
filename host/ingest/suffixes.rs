//! Finds the files of paths that are only the end of the real ones.

use crate::files::WorkingTree;
use crate::model::paths;
use std::collections::BTreeMap;

/// The file of each suffix that has one `within` a folder. Of two that fit alike, it is the one nearer to the report at
/// `label`, or else to the others.
pub fn resolve(
    tree: &WorkingTree,
    suffixes: &[String],
    within: &str,
    label: &str,
) -> BTreeMap<String, String> {
    let near = |folder: &str| -> BTreeMap<String, String> {
        let find = |suffix: &String| {
            Some((suffix.clone(), likeliest(tree, suffix, suffixes, within, folder)?.into()))
        };
        suffixes.iter().filter_map(find).collect()
    };
    let certain = near(label);
    let mut files = near(paths::common_parent(certain.values()));
    files.extend(certain);
    files
}

/// The file with this suffix, if it is the only one or lies nearer to the report than all others.
pub fn by_suffix(tree: &WorkingTree, suffix: &str, label: &str) -> Option<String> {
    paths::ancestors(label).map(|(folder, _)| folder).find_map(|folder| {
        let mut found = tree.files_ending_in(suffix).filter(|path| paths::contains(folder, path));
        found.next().map(|path| found.next().is_none().then(|| path.into()))
    })?
}

/// The one file that fits a suffix best. Its folders may differ, unless it is plainly that of another suffix.
fn likeliest<'a>(
    tree: &'a WorkingTree,
    suffix: &'a str,
    all: &[String],
    within: &str,
    near: &str,
) -> Option<&'a str> {
    let ends_in = |file: &str, suffix: &str| paths::folder_before(file, suffix).is_some();
    let is_free = |file: &&str| {
        ends_in(file, suffix) || !all.iter().any(|it| it.contains('/') && ends_in(file, it))
    };
    let rank = |file: &str| {
        let names_alike = file
            .rsplit('/')
            .zip(suffix.rsplit('/'))
            .take_while(|(one, other)| one == other)
            .count();
        (
            names_alike,
            !file.split('/').any(|name| name == "test"),
            paths::common_folder(paths::parent(file), near).len(),
        )
    };
    let namesakes = tree
        .files_ending_in(paths::file_name(suffix))
        .filter(|file| paths::contains(within, file))
        .filter(is_free);
    let ranked: Vec<_> = namesakes.map(|file| (rank(file), file)).collect();
    let (top, file) = ranked.iter().max()?;
    (ranked.iter().filter(|(rank, _)| rank == top).count() == 1).then_some(file)
}
