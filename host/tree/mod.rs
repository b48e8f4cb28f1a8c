//! The project's files as they are now: a git working tree or, outside a repository, the current folder.

mod listing;
mod text;

pub use listing::{Listing, glob, list};
pub use text::{decode, decode_all, read_text, with_line_feeds};

use crate::paths;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};

pub struct Tree {
    pub root: PathBuf,
    /// Tracked and untracked, but not ignored.
    files: BTreeSet<String>,
    by_name: OnceLock<HashMap<String, Vec<String>>>,
    /// The folders that are known to be reached through no link.
    real_folders: Mutex<HashSet<String>>,
}

impl Tree {
    pub fn new(root: PathBuf, files: impl IntoIterator<Item = String>) -> Self {
        Self { root, files: files.into_iter().collect(), by_name: OnceLock::new(), real_folders: Mutex::default() }
    }

    /// With no git to say what is ignored, hidden folders and Cargo's builds are.
    pub fn of_folder(root: PathBuf) -> Self {
        let (listing, _) = list(&root, |name| (name.starts_with('.') && name != ".cargo") || name == "target");
        Self::new(root, listing.files)
    }

    pub fn forget(&mut self, files: &HashSet<String>) {
        self.files.retain(|path| !files.contains(path));
        self.by_name.take();
    }

    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(String::as_str)
    }

    pub fn has(&self, path: &str) -> bool {
        self.files.contains(path)
    }

    /// Whether it is one of the files, or a folder above one.
    pub fn holds(&self, path: &str) -> bool {
        let folder = format!("{path}/");
        self.has(path) || self.files.range(folder.clone()..).next().is_some_and(|next| next.starts_with(&folder))
    }

    /// The files whose path is, or ends in, `suffix`.
    pub fn ending_in(&self, suffix: &str) -> impl Iterator<Item = &str> {
        let by_name = self.by_name.get_or_init(|| {
            let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
            self.files().for_each(|path| by_name.entry(paths::name(path).into()).or_default().push(path.into()));
            by_name
        });
        let namesakes = by_name.get(paths::name(suffix)).into_iter().flatten().map(String::as_str);
        namesakes.filter(move |path| paths::above(path, suffix).is_some())
    }

    /// A path given by the user, from the root if it lies within.
    pub fn relative(&self, path: &Path) -> Option<String> {
        let within = |path: &Path| paths::below(&slashed(&self.root), &paths::join("", &slashed(path))).map(Into::into);
        within(&std::path::absolute(path).ok()?).or_else(|| within(&dunce::canonicalize(path).ok()?))
    }

    /// How a path given by the user is shown: from the root, or else in full.
    pub fn label(&self, path: &Path) -> String {
        let in_full = || paths::join("", &slashed(&std::path::absolute(path).unwrap_or_else(|_| path.into())));
        self.relative(path).unwrap_or_else(in_full)
    }

    /// A file's text with line feeds for line ends. Nothing is read through a link that leaves the tree.
    pub fn read(&self, path: &str) -> Option<String> {
        let mut file = self.root.join(path);
        // Resolving a path looks at each of its folders again, so that is spared where no step is a link.
        let is_plain = self.has(path)
            && self.is_real_folder(paths::parent(path))
            && file.symlink_metadata().is_ok_and(|it| it.is_file());
        if !is_plain {
            file = Some(self.root.join(self.target(path)?)).filter(|target| target.is_file())?;
        }
        Some(with_line_feeds(&read_text(&file).ok()?).into())
    }

    /// Where a path leads once links are followed, if that exists and lies below the root.
    pub fn target(&self, path: &str) -> Option<String> {
        Some(slashed(dunce::canonicalize(self.root.join(path)).ok()?.strip_prefix(&self.root).ok()?))
    }

    /// git may still list the tracked files of a folder that a link has replaced.
    fn is_real_folder(&self, folder: &str) -> bool {
        let known = || self.real_folders.lock().unwrap_or_else(PoisonError::into_inner);
        if folder.is_empty() || known().contains(folder) {
            return true;
        }
        let is_real = self.is_real_folder(paths::parent(folder))
            && self.root.join(folder).symlink_metadata().is_ok_and(|it| it.is_dir());
        known().extend(is_real.then(|| folder.to_owned()));
        is_real
    }
}

pub fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
