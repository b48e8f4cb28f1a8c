//! Compares the mutants in scope with an earlier result or a record: which survivors are new, which
//! are known, and which have been fixed.

mod earlier;
mod history;
mod renames;

pub use history::History;

use crate::diagnostics::{Reason, Warning};
use crate::ingest::Evidence;
use crate::model::FileChange;
use crate::project::Project;
use crate::records::BaseRecord;
use crate::schema::read_result;
use crate::scope::Scope;
use crate::select::Selection;
use earlier::EarlierResult;
use history::HistoryBuilder;
use renames::VanishedFiles;
use std::collections::HashMap;
use std::path::Path;

/// How the survivors in scope relate to those of an earlier result.
#[derive(Default)]
pub struct Comparison {
    /// The history of each file in `Scope::files`, in the same order. `None` without a readable
    /// earlier result.
    pub histories: Option<Vec<History>>,
    pub problems: Vec<Reason>,
    pub warnings: Vec<Warning>,
}

/// The changes since the earlier result, by each file's current path.
type ChangesByPath<'a> = HashMap<&'a str, &'a FileChange>;

impl Comparison {
    /// The history of the file at this index of `Scope::files`.
    pub fn history(&self, index: usize) -> Option<&History> {
        self.histories.as_ref()?.get(index)
    }

    /// Whether the mutant at `index` of that file survived before.
    pub fn is_old(&self, file_index: usize, index: usize) -> bool {
        self.history(file_index).is_some_and(|history| history.is_new[index] == Some(false))
    }
}

/// Compares with the earlier result in a file.
pub fn with_result(
    project: &Project,
    selection: &Selection,
    evidence: &Evidence,
    scope: &Scope,
    result: &Path,
) -> Comparison {
    let mut comparison = Comparison::default();
    let input = project.tree.label(result);
    let document = match read_result(result) {
        Ok(document) => document,
        Err(error) => {
            comparison.problems.push(Reason::BadResult { input, error });
            return comparison;
        }
    };

    let mut since_other_commit = None;
    if let Some(commit) = &document.scope.head
        && selection.base.as_ref() != Some(commit)
    {
        if let Some(base) = selection.base.clone() {
            let commit = commit.clone();
            comparison.warnings.push(Warning::ResultOfOtherCommit { input, commit, base });
        }
        since_other_commit = changes_since(project, commit);
    }
    let changes = changes_by_path(since_other_commit.as_deref(), selection);
    let histories = histories(project, evidence, scope, &EarlierResult::new(&document), changes);
    Comparison { histories: Some(histories), ..comparison }
}

pub fn with_record(
    project: &Project,
    selection: &Selection,
    evidence: &Evidence,
    scope: &Scope,
    record: &BaseRecord,
) -> Comparison {
    let earlier = EarlierResult::of_record(&record.mutants.files);
    let changes = changes_by_path(Some(&record.mutants.changes), selection);
    let histories = Some(histories(project, evidence, scope, &earlier, changes));
    let other_base = selection.base.clone().filter(|base| *base != record.commit);
    let warning =
        other_base.map(|base| Warning::RecordOfOlderCommit { commit: record.commit.clone(), base });
    Comparison { histories, problems: Vec::new(), warnings: Vec::from_iter(warning) }
}

fn histories<'a>(
    project: &Project,
    evidence: &'a Evidence,
    scope: &Scope,
    earlier: &'a EarlierResult<'a>,
    changes: Option<ChangesByPath<'a>>,
) -> Vec<History> {
    let vanished = VanishedFiles::find(project, scope, earlier, changes.as_ref());
    let mut builder = HistoryBuilder { earlier, strings: &evidence.strings, changes, vanished };
    let mut histories = Vec::new();
    for scoped in &scope.files {
        let source = project.tree.source_of(scoped.file).unwrap_or_default();
        let lines: Vec<_> = source.lines().collect();
        histories.push(builder.history(scoped, &lines));
    }
    histories
}

/// Returns `None` if git cannot tell, as when a shallow clone lacks the commit.
fn changes_since(project: &Project, commit: &str) -> Option<Vec<FileChange>> {
    let repository = project.repository.as_ref().ok()?;
    let commit = repository.commit(commit)?;
    repository.changes(&commit, |path| project.classify().is_production(path)).ok()
}

/// Unless the changes since another commit are known, the earlier result is taken to be of the
/// selection's base. Returns `None` if the selection has no diff either.
fn changes_by_path<'a>(
    since_other_commit: Option<&'a [FileChange]>,
    selection: &'a Selection,
) -> Option<ChangesByPath<'a>> {
    let by_path = match since_other_commit {
        Some(changes) => {
            changes.iter().filter_map(|change| Some((change.new.as_deref()?, change))).collect()
        }
        None => selection.diff()?.iter().map(|(path, change)| (path.as_str(), change)).collect(),
    };
    Some(by_path)
}
