//! The project's files as they are now.

use super::{hash_of_text, list, read_text, slashed};
use crate::model::{FileResults, paths, with_line_feeds};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

/// A git working tree or, outside a repository, the current folder.
pub struct WorkingTree {
    pub root: PathBuf,
    /// The tracked and untracked files, but not the ignored ones.
    files: BTreeSet<String>,
    /// The paths of the files with each name, and with each pair of a folder's name and a file's,
    /// since thousands of files may share a name. It is built when it is first needed.
    by_name: OnceLock<HashMap<String, Vec<String>>>,
    /// The folders that are known to be reached without following a link.
    real_folders: Mutex<HashSet<String>>,
    /// The files that are read from here and not from the disk.
    replaced_texts: HashMap<String, String>,
}

impl WorkingTree {
    pub fn new(root: PathBuf, files: impl IntoIterator<Item = String>) -> Self {
        let files = files.into_iter().collect();
        Self {
            root,
            files,
            by_name: OnceLock::new(),
            real_folders: Mutex::default(),
            replaced_texts: HashMap::new(),
        }
    }

    /// The same tree as if these files had these texts. A file without a text is left out.
    pub fn with_texts(&self, texts: Vec<(String, Option<String>)>) -> Self {
        let mut tree = Self::new(self.root.clone(), self.files.clone());
        for (path, text) in texts {
            if let Some(text) = text {
                tree.files.insert(path.clone());
                tree.replaced_texts.insert(path, text);
            } else {
                tree.files.remove(&path);
            }
        }
        tree
    }

    /// Lists a folder that is not in a repository. Without git to say what is ignored, hidden
    /// folders and Cargo's `target` are left out.
    pub fn of_folder(root: PathBuf) -> Self {
        let is_ignored =
            |name: &str| (name.starts_with('.') && name != ".cargo") || name == "target";
        let files = list(&root, is_ignored).files;
        Self::new(root, files)
    }

    /// Takes files off the list. Nothing changes on the disk.
    pub fn remove_files(&mut self, files: &HashSet<String>) {
        self.files.retain(|path| !files.contains(path));
        self.by_name.take();
    }

    /// Every file, sorted.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(String::as_str)
    }

    pub fn has_file(&self, path: &str) -> bool {
        self.files.contains(path)
    }

    /// Whether the path is one of the files, or a folder that contains one.
    pub fn has_file_or_folder(&self, path: &str) -> bool {
        self.has_file(path) || (!path.is_empty() && self.files_in(path).next().is_some())
    }

    /// The files below a folder, sorted.
    pub fn files_in(&self, folder: &str) -> impl Iterator<Item = &str> + use<'_> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let from_folder = self.files.range(prefix.clone()..).map(String::as_str);
        from_folder.take_while(move |file| file.starts_with(&prefix))
    }

    /// Whether the file is on the disk. A sparse checkout lists files that are not.
    pub fn is_checked_out(&self, path: &str) -> bool {
        self.root.join(path).exists()
    }

    /// The files whose path is `suffix` or ends in it.
    pub fn files_ending_in(&self, suffix: &str) -> impl Iterator<Item = &str> {
        let by_name = self.by_name.get_or_init(|| self.index_by_name());
        let same_end = by_name.get(last_two_names(suffix)).into_iter().flatten();
        same_end
            .map(String::as_str)
            .filter(move |path| paths::folder_before(path, suffix).is_some())
    }

    /// The files below a folder that have this name, sorted.
    pub fn files_named<'a>(&'a self, name: &str, folder: &str) -> impl Iterator<Item = &'a str> {
        let same_name = self
            .by_name
            .get_or_init(|| self.index_by_name())
            .get(name)
            .map_or(&[][..], Vec::as_slice);
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let from_folder = &same_name[same_name.partition_point(|path| *path < prefix)..];
        from_folder.iter().map(String::as_str).take_while(move |path| path.starts_with(&prefix))
    }

    /// Turns a path that the user gave into a path from the root. `None` if it is outside the root.
    pub fn relative(&self, path: &Path) -> Option<String> {
        let absolute = std::path::absolute(path).ok()?;
        self.strip_root(&absolute).or_else(|| self.strip_root(&dunce::canonicalize(path).ok()?))
    }

    /// How messages and results name a path that the user gave: from the root if it is inside the
    /// root, and otherwise as an absolute path.
    pub fn label(&self, path: &Path) -> String {
        if let Some(relative) = self.relative(path) {
            return relative;
        }
        let absolute = std::path::absolute(path).unwrap_or_else(|_| path.into());
        paths::normalise(&slashed(&absolute))
    }

    /// A file's text, with LF for line ends. Nothing is read through a link that leaves the tree.
    pub fn read(&self, path: &str) -> Option<String> {
        if let Some(text) = self.replaced_texts.get(path) {
            return Some(text.clone());
        }
        let mut file = self.root.join(path);
        // Resolving links examines every folder of the path, so it is skipped if there is no link.
        let has_no_link = self.has_file(path)
            && self.is_real_folder(paths::parent(path))
            && file.symlink_metadata().is_ok_and(|metadata| metadata.is_file());
        if !has_no_link {
            file = self.root.join(self.resolve_links(path)?);
            if !file.is_file() {
                return None;
            }
        }
        Some(with_line_feeds(&read_text(&file).ok()?).into())
    }

    /// The current text of the file that these results are about, if it can be read.
    pub fn source_of(&self, results: &FileResults) -> Option<String> {
        self.read(results.path.as_ref()?)
    }

    /// A hash of a file's text, which is the same on every machine that checks the file out.
    /// Collected runs store this hash.
    pub fn content_hash(&self, path: &str) -> String {
        hash_of_text(&self.read(path).unwrap_or_default())
    }

    /// Where a path leads once links are followed. `None` if that is missing or outside the root.
    pub fn resolve_links(&self, path: &str) -> Option<String> {
        if self.replaced_texts.contains_key(path) {
            return Some(path.into());
        }
        let target = dunce::canonicalize(self.root.join(path)).ok()?;
        Some(slashed(target.strip_prefix(&self.root).ok()?))
    }

    fn strip_root(&self, absolute: &Path) -> Option<String> {
        let path = paths::normalise(&slashed(absolute));
        paths::relative(&slashed(&self.root), &path).map(String::from)
    }

    fn index_by_name(&self) -> HashMap<String, Vec<String>> {
        let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
        for path in self.files() {
            by_name.entry(paths::file_name(path).into()).or_default().push(path.into());
            if path.contains('/') {
                by_name.entry(last_two_names(path).into()).or_default().push(path.into());
            }
        }
        by_name
    }

    /// git may still list the tracked files of a folder that has been replaced by a link.
    fn is_real_folder(&self, folder: &str) -> bool {
        if folder.is_empty() || self.real_folders().contains(folder) {
            return true;
        }
        let is_real = self.is_real_folder(paths::parent(folder))
            && self.root.join(folder).symlink_metadata().is_ok_and(|metadata| metadata.is_dir());
        if is_real {
            self.real_folders().insert(folder.into());
        }
        is_real
    }

    fn real_folders(&self) -> MutexGuard<'_, HashSet<String>> {
        self.real_folders.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The last folder and the file's name, or the whole path if it is not longer than that.
fn last_two_names(path: &str) -> &str {
    path.rmatch_indices('/').nth(1).map_or(path, |(slash, _)| &path[slash + 1..])
}
