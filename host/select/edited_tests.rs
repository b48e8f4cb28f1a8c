//! Finds the tests that a change edited, as opposed to those that it only added.

use super::test_file_change::{has_older_tests, test_file_change};
use super::versions::{self, Versions};
use super::{Selection, SettingsOwner};
use crate::model::FileChange;
use crate::project::Project;
use crate::source::{self, EditedCases, TestChange, TestExtent};
use rayon::prelude::*;

/// A file whose tests were edited, so that a mutant which they killed may now survive.
#[derive(Clone)]
pub struct EditedTests {
    pub path: String,
    /// The names of the cases and helpers that were edited or deleted, where they are known.
    pub names: Vec<String>,
    /// The path before the change, which differs from `path` if the file was renamed.
    pub old_path: String,
    /// `None` if the edit may affect the cases of other files.
    pub cases: Option<EditedCases>,
}

/// The production files whose own tests or doctests were edited.
pub fn in_production_files(
    project: &Project,
    changes: &[FileChange],
    base: Option<&str>,
) -> Vec<EditedTests> {
    let edits = |change| edited(change, inline_change(project, change, base)?);
    changes.par_iter().filter_map(edits).collect()
}

/// The files to which the change may have added a test or an assertion.
pub fn new_or_changed_tests(project: &Project, selection: &Selection) -> Vec<String> {
    let has_changed_tests = |(path, change): &(&String, &FileChange)| {
        if project.classify().is_test(path) {
            return test_file_change(project, selection, change) != TestChange::Unchanged;
        }
        inline_change(project, change, selection.base.as_deref())
            .is_some_and(|found| found != TestChange::Unchanged)
    };
    let changes = selection.diff().into_iter().flatten();
    changes.filter(has_changed_tests).map(|(path, _)| path.clone()).collect()
}

/// Every file with edited tests, sorted. A file in a language that `--engine` leaves out is skipped.
pub fn edited_tests(project: &Project, selection: &Selection) -> Vec<EditedTests> {
    let classify = project.classify();
    let mut changes = selection.all_changes();
    changes.retain(|change| change.paths().any(|path| classify.is_test(path)));
    let mut found: Vec<_> = changes
        .into_par_iter()
        .filter_map(|change| edited(change, test_file_change(project, selection, change)))
        .collect();
    found.extend(selection.edited_inline_tests.iter().cloned());
    for settings in &selection.changed_settings {
        if settings.owner == SettingsOwner::TestRunner
            && (!settings.old.is_empty() || has_older_tests(project, selection, &settings.path))
        {
            let (path, old_path) = (settings.path.clone(), settings.path.clone());
            found.push(EditedTests { path, names: Vec::new(), old_path, cases: None });
        }
    }
    found.retain(|tests| {
        !classify.is_known_source(&tests.path)
            || project.wanted_plugins().any(|plugin| plugin.patterns.is_source(&tests.path))
    });
    found.sort_by(|one, other| one.path.cmp(&other.path));
    found.dedup_by(|later, first| later.path == first.path);
    found
}

fn edited(change: &FileChange, test_change: TestChange) -> Option<EditedTests> {
    let path = change.paths().next()?;
    let (words, edit) = match test_change {
        TestChange::Unchanged => ("left the tests as they were", None),
        TestChange::Added { .. } => ("only added tests", None),
        TestChange::Edited { names, cases } => ("edited tests", Some((names, cases))),
    };
    log::debug!("in {path}, the change {words}");
    let (names, cases) = edit?;
    let old_path = change.old.as_deref().unwrap_or(path).into();
    Some(EditedTests { path: path.into(), names, old_path, cases })
}

/// Returns `None` without parsing the file unless it is a production file that can contain a test.
fn inline_change(project: &Project, change: &FileChange, base: Option<&str>) -> Option<TestChange> {
    let classify = project.classify();
    if !change.paths().any(source::allows_inline_tests)
        || change.has_same_text()
        || !change.paths().any(|path| classify.would_be_production(path))
        || change.paths().any(|path| classify.is_test(path))
    {
        return None;
    }
    let Versions { old, new } = versions::read(project, change, base);
    let may_have_tests =
        |text: &String| change.paths().any(|path| source::may_have_inline_tests(path, text));
    // If the old text is unknown, the lines that the diff removes are all that is known of it.
    let texts = old.iter().chain(&new).filter_map(|version| version.text.as_ref());
    let removed_lines = change.hunks.iter().flatten().flat_map(|hunk| &hunk.removed);
    if !texts.chain(removed_lines).any(may_have_tests) {
        return None;
    }
    Some(source::test_change(old.as_ref(), new.as_ref(), TestExtent::Inline))
}
