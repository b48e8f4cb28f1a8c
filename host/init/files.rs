//! The files that `init` is going to create or to add to. `init` removes no text from a file.

use crate::diagnostics::{Error, InitError};
use crate::files::{self, EditedFile, WorkingTree};
use crate::plugin::Addition;
use imara_diff::{Algorithm, Diff, InternedInput};
use indexmap::{IndexMap, IndexSet};

pub struct PlannedFiles<'a> {
    tree: &'a WorkingTree,
    by_path: IndexMap<String, PlannedEdit>,
    /// The paths that `init` does not write to, because each has a file that it may not change.
    skipped: IndexSet<String>,
}

pub struct PlannedEdit {
    /// The text before any edit, unless the file is new.
    old_text: Option<String>,
    content: EditedFile,
}

impl<'a> PlannedFiles<'a> {
    pub fn new(tree: &'a WorkingTree) -> Self {
        Self { tree, by_path: IndexMap::new(), skipped: IndexSet::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.by_path.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&String, &PlannedEdit)> {
        self.by_path.iter()
    }

    pub fn skipped(&self) -> impl Iterator<Item = &str> {
        self.skipped.iter().map(String::as_str)
    }

    pub fn add(&mut self, Addition { path, text, after_line }: &Addition) -> Result<(), InitError> {
        self.edit(path, |file| {
            match after_line {
                Some(line) => file.insert_after_line(*line, text),
                None => file.append(text),
            }
            Ok(())
        })
    }

    /// Creates a file, unless something is at its path. Returns whether it will be created.
    pub fn create(&mut self, path: &str, text: String) -> Result<bool, InitError> {
        if self.exists(path) {
            self.skipped.insert(path.into());
            return Ok(false);
        }
        self.add(&Addition { path: path.into(), text, after_line: None }).map(|()| true)
    }

    /// `edit` returns why the file is invalid, if it is.
    pub fn edit(
        &mut self,
        path: &str,
        edit: impl FnOnce(&mut EditedFile) -> Result<(), String>,
    ) -> Result<(), InitError> {
        // A plugin takes a file for missing if git ignores it or if it links out of the project.
        let is_visible = self.tree.has_file(path) && self.tree.resolve_links(path).is_some();
        if !self.by_path.contains_key(path) {
            if !is_visible && (self.exists(path) || self.tree.has_file(path)) {
                self.skipped.insert(path.into());
                return Ok(());
            }
            let content = EditedFile::read(&self.tree.root.join(path)).map_err(|error| {
                InitError::Unreadable { path: path.into(), cause: error.to_string() }
            })?;
            if content.bytes().contains(&b'\r') && !content.bytes().contains(&b'\n') {
                return Err(InitError::OddLineEnds { path: path.into() });
            }
            let old_text = is_visible.then(|| content.text());
            self.by_path.insert(path.into(), PlannedEdit { old_text, content });
        }
        let content = &mut self.by_path[path].content;
        let edited = edit(content).and_then(|()| check_syntax(path, &content.text()));
        edited.map_err(|cause| InitError::Invalid { path: path.into(), cause })
    }

    pub fn write(&self) -> Result<(), Error> {
        for (path, file) in &self.by_path {
            files::write_atomically(&self.tree.root.join(path), file.content.bytes())?;
        }
        Ok(())
    }

    fn exists(&self, path: &str) -> bool {
        self.tree.root.join(path).symlink_metadata().is_ok()
    }
}

impl PlannedEdit {
    pub fn is_new(&self) -> bool {
        self.old_text.is_none()
    }

    /// The lines that the edits have added or changed.
    pub fn added_lines(&self) -> Vec<String> {
        let (old_text, text) = (self.old_text.as_deref().unwrap_or_default(), self.content.text());
        let lines = Vec::from_iter(text.lines());
        let mut input = InternedInput::default();
        input.update_before(old_text.lines());
        input.update_after(lines.iter().copied());
        let diff = Diff::compute(Algorithm::Histogram, &input);
        let added = (0..).zip(&lines).filter(|(index, _)| diff.is_added(*index));
        added.map(|(_, line)| line.to_string()).skip_while(String::is_empty).collect()
    }
}

/// A plugin cannot read its settings from an invalid file, and would add them in every run.
fn check_syntax(path: &str, text: &str) -> Result<(), String> {
    if path.ends_with(".toml") {
        return text.parse::<toml::Table>().map(drop).map_err(|error| error.message().into());
    }
    Ok(())
}
