//! Finds the `[[equivalent]]` entries that accept a mutant. That depends on the change, because an
//! id that was accepted before it must not pass to a line that it adds.

use super::Selection;
use crate::config::{Config, Equivalent};
use crate::model::{FileChange, FileResults, GlobLists, IdBuilder, Mutant, MutantId, Strings};
use crate::project::Project;
use std::collections::{HashMap, HashSet};

/// The project's entries, indexed so that a mutant is not compared with all of them.
pub struct Equivalents<'a> {
    project: &'a Project,
    selection: &'a Selection,
    /// The indices of the entries that have each id.
    by_id: HashMap<MutantId, Vec<usize>>,
    /// The indices of the entries that have paths, in the order of `paths`.
    with_paths: Vec<usize>,
    paths: GlobLists<'a>,
    /// The ids that were accepted before the change.
    earlier_ids: HashSet<MutantId>,
}

/// One mutant's id, and the indices of the entries that accept the mutant.
pub struct Acceptance {
    pub id: MutantId,
    pub entries: Vec<usize>,
}

impl<'a> Equivalents<'a> {
    pub fn new(project: &'a Project, selection: &'a Selection) -> Self {
        let mut by_id: HashMap<_, Vec<_>> = HashMap::new();
        let (mut with_paths, mut lists) = (Vec::new(), Vec::new());
        for (index, entry) in project.config.equivalent.iter().enumerate() {
            if let Some(id) = entry.mutant_id() {
                by_id.entry(id).or_default().push(index);
            }
            if let Some(globs) = &entry.paths {
                with_paths.push(index);
                lists.push(globs);
            }
        }
        let ids_of =
            |config: &Config| config.equivalent.iter().filter_map(Equivalent::mutant_id).collect();
        let earlier_ids = match selection.old_config(project) {
            Some(Ok(old)) => ids_of(&old),
            _ => ids_of(&project.config),
        };
        Self { project, selection, by_id, with_paths, paths: GlobLists::new(lists), earlier_ids }
    }

    /// Returns one answer for each of the file's mutants. Only a candidate can be accepted.
    pub fn of_file(
        &self,
        file: &FileResults,
        strings: &Strings,
        is_candidate: impl Fn(&Mutant) -> bool,
    ) -> Vec<Acceptance> {
        let path = file.path.as_deref().unwrap_or_default();
        let for_path: Vec<_> =
            self.paths.matching(path).iter().map(|&list| self.with_paths[list]).collect();
        let mut answers = Vec::new();
        for (mutant, id) in file.mutants.iter().zip(self.ids(file, strings)) {
            let mut entries = Vec::new();
            if is_candidate(mutant) {
                entries.extend(self.by_id.get(&id).into_iter().flatten());
                entries.extend(for_path.iter().filter(|&&index| {
                    let pattern = self.project.config.equivalent[index].pattern.as_ref();
                    pattern.is_some_and(|pattern| pattern.describes(mutant, strings))
                }));
            }
            answers.push(Acceptance { id, entries });
        }
        answers
    }

    /// Whether the mutants of a file may have other ids than their order gives them.
    pub fn may_renumber(&self, file: &FileResults) -> bool {
        self.edit_of(file).is_some()
    }

    fn ids(&self, file: &FileResults, strings: &Strings) -> Vec<MutantId> {
        let source = self.project.tree.source_of(file).unwrap_or_default();
        let lines = Vec::from_iter(source.lines());
        let builder = IdBuilder::new(file, strings, &lines);
        let Some(edit) = self.edit_of(file) else { return builder.ids() };
        let new_lines = edit.new_lines();
        let is_new =
            |mutant: &Mutant| mutant.lines().is_some_and(|own| new_lines.contains(&own.first));
        // git cannot tell when an id was added to a configuration that it does not list.
        let may_be_recent = !self.project.tree.has_file(&self.project.config.path);
        builder.ids_reserving(&self.earlier_ids, may_be_recent, is_new)
    }

    /// The change to a file that may have had accepted ids. An id includes its file's path.
    fn edit_of(&self, file: &FileResults) -> Option<&FileChange> {
        let change = self.selection.diff()?.get(file.path.as_ref()?)?;
        (change.old == change.new && !self.earlier_ids.is_empty()).then_some(change)
    }
}
