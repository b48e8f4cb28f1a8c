//! Decides for each mutant of a file whether it is new, known or fixed.

use super::ChangesByPath;
use super::earlier::EarlierResult;
use super::renames::VanishedFiles;
use crate::model::{FileResults, IdBuilder, Status, Strings};
use crate::pairing::{self, CurrentFile, Edits};
use crate::scope::ScopedFile;

/// How the mutants of one file relate to an earlier result. The counts cover the mutants in scope.
#[derive(Default)]
pub struct History {
    /// For each mutant of the file, whether it would be a new survivor. `None` if the earlier
    /// result cannot tell.
    pub is_new: Vec<Option<bool>>,
    pub new: u64,
    pub known: u64,
    pub fixed: u64,
}

/// Builds the history of one file after another.
pub struct HistoryBuilder<'a> {
    pub earlier: &'a EarlierResult<'a>,
    pub strings: &'a Strings,
    /// `None` if git cannot tell what changed.
    pub changes: Option<ChangesByPath<'a>>,
    pub vanished: VanishedFiles<'a>,
}

impl<'a> HistoryBuilder<'a> {
    /// `lines` are the file's lines in the working tree.
    pub fn history(&mut self, scoped: &ScopedFile, lines: &[&str]) -> History {
        let file = scoped.file;
        let ids = IdBuilder::new(file, self.strings, lines);
        let (old_path, edits) = self.old_path_and_edits(file, ids);
        let current = CurrentFile { results: file, strings: self.strings, old_path, lines, edits };
        let earlier_survivors = self.earlier.survivors(old_path, &file.engine);
        let partners = pairing::pair(&current, earlier_survivors);
        let completeness = self.earlier.completeness(old_path, &file.engine);

        let mut history = History::default();
        for (index, (mutant, partner)) in file.mutants.iter().zip(partners).enumerate() {
            let by_recheck = scoped.recheck_of(index).and_then(|it| it.outcome.is_new_survivor());
            let is_new = if by_recheck.is_some() {
                by_recheck
            } else if partner.is_some() {
                Some(false)
            } else if completeness.proves_new(edits.touches(mutant)) {
                Some(true)
            } else {
                None
            };
            history.is_new.push(is_new);
            if scoped.includes(mutant) || by_recheck.is_some() {
                match is_new {
                    Some(true) if mutant.status.is_survivor() => history.new += 1,
                    Some(false) if mutant.status.is_survivor() => history.known += 1,
                    Some(false) if mutant.status == Status::Killed => history.fixed += 1,
                    _ => {}
                }
            }
        }
        history
    }

    /// The path under which to look for a file in the earlier result, and what was done to the file
    /// since then.
    fn old_path_and_edits<'f>(
        &mut self,
        file: &'f FileResults,
        ids: IdBuilder,
    ) -> (Option<&'f str>, Edits<'a>)
    where
        'a: 'f,
    {
        let Some(path) = file.path.as_deref() else { return (None, Edits::Unknown) };
        let edits = match &self.changes {
            Some(changes) => changes.get(path).copied().map_or(Edits::Unchanged, Edits::Changed),
            None => Edits::Unknown,
        };
        let is_in_earlier_result = self.earlier.has_file(path);

        if let Edits::Changed(change) = edits {
            let old_path = change.old.as_deref();
            // The diff adds or renames a file that the earlier result already has. So that result
            // saw work that was not committed yet, and the diff does not start from what it saw.
            if old_path != Some(path) && is_in_earlier_result {
                return (Some(path), Edits::Unknown);
            }
            if old_path.is_some() {
                return (old_path, edits);
            }
        }
        if !is_in_earlier_result
            && let Some(old_path) = self.vanished.claim(self.earlier, path, file, ids)
        {
            return (Some(old_path), Edits::Unknown);
        }
        (Some(path), edits)
    }
}
