//! Finds the reports whose kills were made by tests that have since been edited or deleted.

use super::CheckInput;
use crate::diagnostics::Reason;
use crate::model::with_line_feeds;
use crate::source::{self, FileVersion, TestChange, TestExtent};
use std::collections::BTreeSet;

pub fn check(input: &CheckInput) -> Vec<Reason> {
    let with_kills = input.scope.files.iter().filter(|scoped| scoped.counts.detected() > 0);
    let origins = with_kills.flat_map(|scoped| &scoped.file.origins);
    let mut problems = Vec::new();
    for index in BTreeSet::from_iter(origins.map(|origin| origin.report)) {
        let report = &input.evidence.reports[index];
        let weakened = report
            .outdated_tests
            .iter()
            .filter(|(path, text)| was_edited_or_deleted(input, path, text));
        let paths: Vec<_> = weakened.map(|(path, _)| path.clone()).collect();
        if !paths.is_empty() {
            problems.push(Reason::OutdatedTests { input: report.label.clone(), paths });
        }
    }
    problems
}

/// Whether a test file has been edited or deleted since it had this text. Added tests do not count.
fn was_edited_or_deleted(input: &CheckInput, path: &str, reported_text: &str) -> bool {
    let project = input.project;
    if !project.tree.has_file(path) {
        // The tests that a build generates may have existed only in the engine's sandbox.
        let is_deleted_by_change = input.selection.old_text(project, path).is_some();
        let was_committed =
            || project.repository.as_ref().ok().is_none_or(|git| git.has_ever_had(path));
        return !project.tree.is_checked_out(path) && (is_deleted_by_change || was_committed());
    }
    let Some(text) = project.tree.read(path) else { return false };
    let version = |text| FileVersion { path, text: Some(text), markers: project.markers_for(path) };
    let old = version(with_line_feeds(reported_text.trim_start_matches('\u{feff}')).into());
    let change = source::test_change(Some(&old), Some(&version(text)), TestExtent::WholeFile);
    matches!(change, TestChange::Edited { .. })
}
