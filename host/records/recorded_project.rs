//! The mutants of a record, together with what has changed since. That tells where they are now.

use crate::model::{FileChange, FileResults, Strings};
use crate::pairing::{self, CurrentFile, EarlierMutant, Edits};
use crate::project::Project;
use crate::schema::{RecordedFile, RecordedMutant};
use std::collections::HashMap;

pub struct RecordedProject {
    /// Sorted by path and then by engine.
    pub files: Vec<RecordedFile>,
    pub changes: Vec<FileChange>,
    /// The index of the change to each file, by the file's path in the record.
    by_old_path: HashMap<String, usize>,
    by_new_path: HashMap<String, usize>,
}

impl RecordedProject {
    pub fn new(files: Vec<RecordedFile>, changes: Vec<FileChange>) -> Self {
        let (mut by_old_path, mut by_new_path) = (HashMap::new(), HashMap::new());
        for (index, change) in changes.iter().enumerate() {
            by_old_path.extend(change.old.clone().map(|path| (path, index)));
            by_new_path.extend(change.new.clone().map(|path| (path, index)));
        }
        Self { files, changes, by_old_path, by_new_path }
    }

    pub fn change_to(&self, file: &RecordedFile) -> Option<&FileChange> {
        Some(&self.changes[*self.by_old_path.get(&file.path)?])
    }

    /// Each recorded file that still exists and may be judged, with the path that it has now.
    pub fn current_files<'a>(
        &'a self,
        project: &'a Project,
    ) -> impl Iterator<Item = (&'a str, &'a RecordedFile)> {
        self.files.iter().filter_map(|file| {
            let path = match self.change_to(file) {
                Some(change) => change.new.as_deref()?,
                None => &file.path,
            };
            let is_judged = project.tree.has_file(path)
                && !project.config.scope.leaves_out(path)
                && (path == file.path || project.classify().would_be_production(path));
            is_judged.then_some((path, file))
        })
    }

    /// The recorded version of the file that these results are about.
    pub fn earlier_file(&self, results: &FileResults) -> Option<&RecordedFile> {
        let path = results.path.as_deref()?;
        let old_path = match self.by_new_path.get(path) {
            Some(&index) => self.changes[index].old.as_deref()?,
            None => path,
        };
        let key = (old_path, results.engine.as_str());
        Some(&self.files[self.files.binary_search_by_key(&key, RecordedFile::key).ok()?])
    }

    /// For each of a file's current mutants, the same mutant in the record.
    pub fn pair(
        &self,
        project: &Project,
        results: &FileResults,
        strings: &Strings,
    ) -> Vec<Option<&RecordedMutant>> {
        let Some(earlier) = self.earlier_file(results) else {
            return vec![None; results.mutants.len()];
        };
        let source = project.tree.source_of(results).unwrap_or_default();
        let file = CurrentFile {
            results,
            strings,
            old_path: Some(&earlier.path),
            lines: &Vec::from_iter(source.lines()),
            edits: self.change_to(earlier).map_or(Edits::Unchanged, Edits::Changed),
        };
        let mutants = Vec::from_iter(earlier.mutants.iter().map(EarlierMutant::from));
        let partners = pairing::pair(&file, &mutants).into_iter();
        partners.map(|index| Some(&earlier.mutants[index?])).collect()
    }
}
