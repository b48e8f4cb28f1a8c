//! Finds the tests that a change edited, as opposed to those that it only added.

use super::test_file_change::{has_older_tests, test_file_change};
use super::versions::{self, Versions};
use super::{Selection, SettingsOwner};
use crate::model::FileChange;
use crate::project::Project;
use crate::source::{self, TestChange, TestExtent};
use rayon::prelude::*;

/// A file whose tests were edited, so that a mutant which they killed may now survive.
#[derive(Clone)]
pub struct EditedTests {
    pub path: String,
    /// The names of the cases and helpers that were edited or deleted, where they are known.
    pub names: Vec<String>,
}

/// The production files whose own tests or doctests were edited.
pub fn in_production_files(
    project: &Project,
    changes: &[FileChange],
    base: Option<&str>,
) -> Vec<EditedTests> {
    let classify = project.classify();
    let may_have_tests = |change: &&FileChange| {
        change.paths().any(source::allows_inline_tests)
            && !change.has_same_text()
            && change.paths().any(|path| classify.would_be_production(path))
            && !change.paths().any(|path| classify.is_test(path))
    };
    let candidates = changes.par_iter().filter(may_have_tests);
    candidates.filter_map(|change| edited(change, inline_change(project, change, base)?)).collect()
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
            found.push(EditedTests { path: settings.path.clone(), names: Vec::new() });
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
    let (words, names) = match test_change {
        TestChange::Unchanged => ("left the tests as they were", None),
        TestChange::Added { .. } => ("only added tests", None),
        TestChange::Edited { names } => ("edited tests", Some(names)),
    };
    log::debug!("in {path}, the change {words}");
    Some(EditedTests { path: path.into(), names: names? })
}

/// Returns `None` without parsing the file if neither version can contain a test.
fn inline_change(project: &Project, change: &FileChange, base: Option<&str>) -> Option<TestChange> {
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
