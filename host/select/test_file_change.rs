//! Decides whether the change to one test file, which may be source or data, only added to the tests.

use super::Selection;
use super::versions::{self, Versions};
use crate::model::{FileChange, paths};
use crate::project::Project;
use crate::source::{self, FileVersion, TestChange, TestExtent};
use std::collections::HashSet;

/// Tests read the files in folders with these names as data, even if those files are source code.
const DATA_FOLDERS: &[&str] =
    &["fixture", "fixtures", "__fixtures__", "snapshots", "__snapshots__", "testdata"];
/// Extensions of files that may configure the test runner, unless they are in a data folder.
const SETTINGS_EXTENSIONS: &[&str] = &["ini", "cfg", "toml", "opts", "properties", "runsettings"];

pub fn test_file_change(
    project: &Project,
    selection: &Selection,
    change: &FileChange,
) -> TestChange {
    let added = TestChange::Added { fixtures: Vec::new() };
    let edited = TestChange::UNKNOWN_EDIT;
    // Whether a test runs, and with which fixtures, depends on its path.
    let Some(path) = change.new.as_deref() else { return removal(project, selection, change) };
    if change.old.as_ref().is_some_and(|old| old != path) {
        return removal(project, selection, change);
    }
    if change.has_same_text() {
        return TestChange::Unchanged;
    }

    if project.classify().is_test_settings(path) {
        let is_for_new_tests = change.old.is_none() && !has_older_tests(project, selection, path);
        return if is_for_new_tests { added } else { edited };
    }

    let mut folders = paths::parent(path).split('/');
    if folders.clone().any(|name| name == "__mocks__") {
        return edited;
    }
    let is_in_data_folder = folders.any(|name| DATA_FOLDERS.contains(&name));
    let read = || versions::read(project, change, selection.base.as_deref());
    if project.classify().is_source(path) && (!is_in_data_folder || is_conftest(path)) {
        let Versions { old, new } = read();
        let found = source::test_change(old.as_ref(), new.as_ref(), TestExtent::WholeFile);
        let TestChange::Added { fixtures } = found else { return found };
        let names = used_before(project, selection, path, fixtures);
        return if names.is_empty() { added } else { TestChange::Edited { names, cases: None } };
    }
    if change.old.is_some() {
        let only_gained_entries = paths::extension(path) == "snap" && keeps_snapshots(&read());
        return if only_gained_entries { added } else { edited };
    }
    let may_be_settings = !is_in_data_folder
        && (paths::is_hidden(paths::file_name(path))
            || SETTINGS_EXTENSIONS.contains(&paths::extension(path)));
    if may_be_settings { edited } else { added }
}

/// Deleting or renaming a test file counts as an edit. This finds the cases that it affects.
fn removal(project: &Project, selection: &Selection, change: &FileChange) -> TestChange {
    let Versions { old, new } = versions::read(project, change, selection.base.as_deref());
    let change_to = |new| source::test_change(old.as_ref(), new, TestExtent::WholeFile);
    let cases = match (change_to(None), change_to(new.as_ref())) {
        // The file was renamed, and a helper in it was edited too.
        (_, TestChange::Edited { cases: None, .. }) => None,
        (TestChange::Edited { cases, .. }, _) => cases,
        _ => None,
    };
    TestChange::Edited { names: Vec::new(), cases }
}

/// Whether the package of a file of settings had any test before the change. A production file
/// counts too if its language can have tests in it.
pub fn has_older_tests(project: &Project, selection: &Selection, settings: &str) -> bool {
    let classify = project.classify();
    project.tree.files_in(classify.package_of(settings)).any(|path| {
        selection.change_to(path).is_none_or(|change| change.old.is_some())
            && (source::allows_inline_tests(path) || classify.is_test(path))
    })
}

/// pytest gives the fixtures of a `conftest.py` to all tests in and below its folder.
fn is_conftest(path: &str) -> bool {
    paths::file_name(path) == "conftest.py"
}

/// The new fixtures of a file that replace others, because the files that share fixtures with this
/// one already used their names.
fn used_before(
    project: &Project,
    selection: &Selection,
    path: &str,
    mut fixtures: Vec<String>,
) -> Vec<String> {
    if fixtures.is_empty() {
        return fixtures;
    }
    let serves = |conftest: &str, test: &str| {
        is_conftest(conftest) && paths::contains(paths::parent(conftest), test)
    };
    let mut used_words = HashSet::new();
    for other in project.tree.files().filter(|other| *other != path) {
        let shares_fixtures = serves(other, path) || serves(path, other);
        if !shares_fixtures
            || paths::extension(other) != paths::extension(path)
            || !project.classify().is_test(other)
        {
            continue;
        }
        let old_text = match selection.change_to(other) {
            Some(change) => versions::read(project, change, selection.base.as_deref())
                .old
                .and_then(|old| old.text),
            None => project.tree.read(other),
        };
        let text = old_text.unwrap_or_default();
        let words = text.split(|character: char| !character.is_alphanumeric() && character != '_');
        used_words.extend(
            words.filter(|word| fixtures.iter().any(|name| name == word)).map(String::from),
        );
    }
    fixtures.retain(|name| used_words.contains(name));
    fixtures
}

/// Jest and Vitest keep all snapshots of a test file in one file, so a new case adds an entry to it.
fn keeps_snapshots(versions: &Versions) -> bool {
    let entries = |version: &Option<FileVersion>| -> Option<HashSet<String>> {
        let text = version.as_ref()?.text.as_ref()?;
        Some(text.split("\nexports[").map(|entry| entry.trim().into()).collect())
    };
    entries(&versions.old).zip(entries(&versions.new)).is_some_and(|(old, new)| old.is_subset(&new))
}
