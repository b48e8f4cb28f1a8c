//! Finds the file in which a test for a survivor most likely belongs.

use crate::model::{FileResults, Mutant, Strings, paths};
use crate::project::Project;
use crate::source::may_have_inline_tests;
use std::collections::BTreeMap;

/// The usual names of the tests of a file, with `{}` for that file's name.
const TEST_NAMES: [&str; 6] = ["{}.test", "{}.spec", "test_{}", "{}_test", "{}Test", "{}Tests"];
const TEST_FOLDERS: [&str; 2] = ["test", "tests"];

/// Of the files with a test that reaches the mutant, the one that is named after the source.
pub fn of_mutant<'a>(mutant: &Mutant, path: &str, strings: &'a Strings) -> Option<&'a str> {
    let named = mutant.test_paths(strings).find(|test| stem(test).contains(stem(path)));
    named.or_else(|| mutant.test_paths(strings).next())
}

/// The file that reaches or kills most of a file's mutants. Without one, the test file that is named
/// after the source, the source itself if it has tests, or the only test file of its package.
pub fn of_file<'a>(
    project: &'a Project,
    file: &'a FileResults,
    strings: &'a Strings,
    text: &str,
) -> Option<&'a str> {
    let path = file.path.as_deref()?;
    let mut votes: BTreeMap<&str, usize> = BTreeMap::new();
    for mutant in &file.mutants {
        for test in mutant.test_paths(strings).chain(strings.get(mutant.killer_file)) {
            *votes.entry(test).or_default() += 1;
        }
    }
    let most_used =
        votes.into_iter().max_by_key(|(test, count)| (stem(test).contains(stem(path)), *count));
    let has_own_tests = || may_have_inline_tests(path, text) && text.contains("test");
    (most_used.map(|(test, _)| test))
        .or_else(|| named_after(project, path))
        .or_else(|| has_own_tests().then_some(path))
        .or_else(|| only_test_of_package(project, path))
}

fn only_test_of_package<'a>(project: &'a Project, path: &str) -> Option<&'a str> {
    let package = project.classify().package_of(path);
    let folders = TEST_FOLDERS.map(|name| paths::join(package, name));
    let mut tests = folders.iter().flat_map(|folder| project.tree.files_in(folder));
    tests
        .next()
        .filter(|test| paths::extension(test) == paths::extension(path) && tests.next().is_none())
}

/// Of several files with a fitting name, only the one beside the source is certain to be meant.
fn named_after<'a>(project: &'a Project, path: &str) -> Option<&'a str> {
    let package = project.classify().package_of(path);
    let only_file = |name: &str, folder: &str| {
        let mut found = project.tree.files_named(name, folder);
        found.next().filter(|_| found.next().is_none())
    };
    let with_test_name = TEST_NAMES.iter().find_map(|pattern| {
        let name = format!("{}.{}", pattern.replace("{}", stem(path)), paths::extension(path));
        only_file(&name, paths::parent(path)).or_else(|| only_file(&name, package))
    });
    let in_folder = |folder| only_file(paths::file_name(path), &paths::join(package, folder));
    with_test_name.or_else(|| TEST_FOLDERS.into_iter().find_map(in_folder))
}

fn stem(path: &str) -> &str {
    let name = paths::file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}
