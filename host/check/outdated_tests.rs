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
        let weakened =
            report.outdated_tests.iter().filter(|(path, text)| may_kill_less(input, path, text));
        let paths: Vec<_> = weakened.map(|(path, _)| path.clone()).collect();
        if !paths.is_empty() {
            problems.push(Reason::OtherTests { input: report.label.clone(), paths });
        }
    }
    problems
}

/// Whether a test file has been edited or deleted since it had this text. Added tests do not count.
fn may_kill_less(input: &CheckInput, path: &str, reported_text: &str) -> bool {
    let project = input.project;
    if !project.tree.has_file(path) {
        // git ignores the tests that a build generates, and they may not have been built here.
        let repository = project.repository.as_ref();
        return !project.tree.is_checked_out(path)
            && !repository.is_ok_and(|git| git.ignores(path));
    }
    let Some(text) = project.tree.read(path) else { return false };
    let version = |text| FileVersion { path, text: Some(text), markers: project.markers_for(path) };
    let old = version(with_line_feeds(reported_text.trim_start_matches('\u{feff}')).into());
    let change = source::test_change(Some(&old), Some(&version(text)), TestExtent::WholeFile);
    matches!(change, TestChange::Edited { .. })
}
