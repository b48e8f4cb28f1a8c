//! Keeps the files that an engine generates from the source while it lists its mutants, such as
//! mutmut's mutated modules, so that a retry need not generate them again.

use super::{python, reports};
use crate::model::paths;
use crate::project::Project;
use std::io;
use std::path::Path;

/// The folders of one job that contain generated files.
pub struct GeneratedFiles<'a> {
    pub project: &'a Project,
    pub root: &'a str,
    /// Relative to `root`.
    pub folders: &'a [String],
}

impl GeneratedFiles<'_> {
    /// Copies the files whose source `is_wanted` accepts, between two folders that are laid out
    /// like the project. The copies are newer than their source, which tells an engine to leave
    /// them be.
    pub fn copy(&self, from: &Path, to: &Path, is_wanted: impl Fn(&str) -> bool) -> io::Result<()> {
        for folder in self.folders.iter().map(|folder| paths::join(self.root, folder)) {
            let mut files = reports::files_at(from, &folder);
            files.retain(|file| {
                let source = paths::relative(&folder, file).and_then(|path| self.source_of(path));
                source.is_some_and(|source| is_wanted(&source))
            });
            reports::copy_files(&files, from, to)?;
        }
        Ok(())
    }

    /// An engine may also copy tests and data into its folder. Those have no source here.
    fn source_of(&self, path_in_folder: &str) -> Option<String> {
        let path = paths::join(self.root, path_in_folder);
        let stem = path.rsplit_once('.').map(|(stem, _)| stem.to_owned());
        let compiled = python::source_of_bytecode(&path);
        let classify = self.project.classify();
        [Some(path), stem, compiled].into_iter().flatten().find(|source| {
            self.project.tree.has_file(source)
                && classify.is_known_source(source)
                && !classify.is_test(source)
        })
    }
}
