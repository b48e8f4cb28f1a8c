//! The mutants of a record, together with what has changed since. That tells where they are now.

use crate::model::{FileChange, FileResults, IdBuilder, Strings};
use crate::pairing::{self, CurrentFile, EarlierMutant, Edits};
use crate::project::Project;
use crate::schema::{RecordedFile, RecordedMutant};
use std::collections::{BTreeMap, BTreeSet, HashMap};

pub struct RecordedProject {
    /// Sorted by path and then by engine.
    pub files: Vec<RecordedFile>,
    pub changes: Vec<FileChange>,
    /// The index of the change to each file, by the file's path in the record.
    by_old_path: HashMap<String, usize>,
    by_new_path: HashMap<String, usize>,
    /// The recorded paths of the files that have lost a line, by that line's text.
    by_removed_line: HashMap<String, BTreeSet<String>>,
}

impl RecordedProject {
    pub fn new(files: Vec<RecordedFile>, changes: Vec<FileChange>) -> Self {
        let (mut by_old_path, mut by_new_path) = (HashMap::new(), HashMap::new());
        let mut by_removed_line: HashMap<String, BTreeSet<String>> = HashMap::new();
        for (index, change) in changes.iter().enumerate() {
            by_old_path.extend(change.old.clone().map(|path| (path, index)));
            by_new_path.extend(change.new.clone().map(|path| (path, index)));
            for line in change.hunks.iter().flatten().flat_map(|hunk| &hunk.removed) {
                by_removed_line.entry(line.trim().into()).or_default().extend(change.old.clone());
            }
        }
        Self { files, changes, by_old_path, by_new_path, by_removed_line }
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

    /// The recorded files that have been deleted, each with the path that it had.
    pub fn deleted_files(&self) -> impl Iterator<Item = (&str, &RecordedFile)> {
        let is_deleted =
            |file: &&RecordedFile| self.change_to(file).is_some_and(|it| it.new.is_none());
        self.files.iter().filter(is_deleted).map(|file| (file.path.as_str(), file))
    }

    /// Whether a recorded mutant's line has been edited or removed. It may only have moved.
    pub fn is_line_removed(&self, file: &RecordedFile, mutant: &RecordedMutant) -> bool {
        self.change_to(file).zip(mutant.line).is_some_and(|(change, line)| change.removes(line))
    }

    /// The production files that have gained lines, and to which code may therefore have moved.
    pub fn files_with_added_lines<'a>(
        &'a self,
        project: &'a Project,
    ) -> impl Iterator<Item = &'a str> {
        let changes = self.changes.iter();
        let with_lines =
            changes.filter(|change| change.added_lines().is_none_or(|it| !it.is_empty()));
        let paths = with_lines.filter_map(|change| change.new.as_deref());
        paths.filter(|path| project.classify().is_production(path))
    }

    /// The recorded version of the file that these results are about.
    pub fn earlier_file(&self, results: &FileResults) -> Option<&RecordedFile> {
        let old_path = match self.change_before(results) {
            Some(change) => change.old.as_deref()?,
            None => results.path.as_deref()?,
        };
        self.file(old_path, &results.engine)
    }

    /// The change that led to the file that these results are about.
    pub fn change_before(&self, results: &FileResults) -> Option<&FileChange> {
        Some(&self.changes[*self.by_new_path.get(results.path.as_ref()?)?])
    }

    /// For each of a file's current mutants, the same mutant in the record.
    pub fn pair(
        &self,
        project: &Project,
        results: &FileResults,
        strings: &Strings,
    ) -> Vec<Option<&RecordedMutant>> {
        let source = project.tree.source_of(results).unwrap_or_default();
        let (lines, earlier) = (Vec::from_iter(source.lines()), self.earlier_file(results));
        let file = CurrentFile {
            results,
            strings,
            old_path: earlier.map(|earlier| earlier.path.as_str()),
            lines: &lines,
            edits: self.change_before(results).map_or(Edits::Unchanged, Edits::Changed),
        };
        let recorded = earlier.map_or(&[][..], |earlier| &earlier.mutants);
        let indices =
            pairing::pair(&file, &Vec::from_iter(recorded.iter().map(EarlierMutant::from)));
        let mut partners = Vec::from_iter(indices.into_iter().map(|index| Some(&recorded[index?])));
        self.pair_moved(&file, &mut partners);
        partners
    }

    /// Pairs the mutants of code that came from another file. Such a mutant is on an added line,
    /// and would have the id of a removed one if it were in that other file.
    fn pair_moved<'a>(&'a self, file: &CurrentFile, partners: &mut [Option<&'a RecordedMutant>]) {
        let CurrentFile { results, strings, lines, edits, old_path } = *file;
        let mut by_origin: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (index, mutant) in results.mutants.iter().enumerate() {
            if partners[index].is_none() && edits.touches(mutant) == Some(true) {
                let origins = file.line_text(index).and_then(|text| self.by_removed_line.get(text));
                for origin in
                    origins.into_iter().flatten().filter(|it| Some(it.as_str()) != old_path)
                {
                    by_origin.entry(origin).or_default().push(index);
                }
            }
        }
        for (path, indices) in by_origin {
            let Some(origin) = self.file(path, &results.engine) else { continue };
            let removed =
                origin.mutants.iter().filter(|mutant| self.is_line_removed(origin, mutant));
            let by_id: HashMap<_, _> = removed.map(|mutant| (mutant.id.as_str(), mutant)).collect();
            let ids = IdBuilder::new(results, strings, lines).at(Some(path)).ids();
            for index in indices {
                partners[index] =
                    partners[index].or(by_id.get(ids[index].to_string().as_str()).copied());
            }
        }
    }

    fn file(&self, path: &str, engine: &str) -> Option<&RecordedFile> {
        Some(
            &self.files
                [self.files.binary_search_by_key(&(path, engine), RecordedFile::key).ok()?],
        )
    }
}
