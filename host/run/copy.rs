//! The disposable copy of the working tree, in which the tests and the engines run.
//! `copy_rules.rs` decides what goes into it.

use super::copy_rules::{self, Treatment};
use super::outside::OutsidePath;
use super::python;
use super::watch::FileStamp;
use crate::diagnostics::{RunError, RunProgress};
use crate::model::paths;
use crate::project::Project;
use crate::{files, terminal};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};
use walkdir::{DirEntry, WalkDir};

pub struct WorkingCopy<'a> {
    pub root: PathBuf,
    /// The Python environments that are linked into the copy, as paths from the root.
    pub python_environments: Vec<String>,
    project: &'a Project,
    /// The project's own files, each with the stamp that its copy had when it was made.
    stamps: Vec<(PathBuf, Option<FileStamp>)>,
}

impl<'a> WorkingCopy<'a> {
    /// Copies the project to `root`. `collect` is the folder given with `--collect`. Copying can
    /// take long, so `check_not_stopped` is called before each file.
    pub fn create(
        project: &'a Project,
        root: PathBuf,
        collect: Option<&Path>,
        check_not_stopped: impl Fn() -> Result<(), RunError>,
    ) -> Result<Self, RunError> {
        fs::create_dir_all(&root)?;
        let mut copy = Self { root, python_environments: Vec::new(), project, stamps: Vec::new() };
        let tree = &project.tree;
        let collect = collect.map(|folder| tree.label(folder));

        let mut entries = WalkDir::new(&tree.root).min_depth(1).into_iter();
        while let Some(entry) = entries.next() {
            check_not_stopped()?;
            // An unreadable folder is often a container's volume. git cannot list its files, so
            // they are not the project's, and the folder is skipped.
            let Ok(entry) = entry else { continue };
            let relative = entry.path().strip_prefix(&tree.root).unwrap_or(entry.path());
            let path = files::slashed(relative);
            let treatment = copy_rules::treatment(project, &entry, &path, collect.as_deref());
            match copy.add(&entry, relative, &path, treatment) {
                Ok(()) if treatment != Treatment::Copy && entry.file_type().is_dir() => {
                    entries.skip_current_dir();
                }
                Ok(()) => {}
                // Only the project's own files have to be readable.
                Err(error) if is_unreadable(&error) && !tree.has_file(&path) => {}
                Err(error) => return Err(RunError::Disk { cause: format!("{path}: {error}") }),
            }
        }
        copy.stamps.retain(|(path, _)| !project.earlier_files.contains_key(&files::slashed(path)));
        for path in project.earlier_files.keys() {
            copy.put_earlier_file(path)?;
            copy.stamps.push((path.into(), FileStamp::of(&copy.root.join(path))));
        }
        if let Ok(repository) = &project.repository {
            repository.mirror_into(&copy.root);
        }
        Ok(copy)
    }

    /// Puts a file from outside the project, or a link to a folder, in the same place beside the
    /// copy.
    pub fn add_outside(&self, OutsidePath { levels, path }: &OutsidePath) -> io::Result<()> {
        let folder = self.root.ancestors().nth(*levels).unwrap_or(&self.root);
        let place = folder.join(path.file_name().unwrap_or_default());
        if path.is_file() {
            return copy_with_same_time(path, &place);
        }
        terminal::eprint_message(&RunProgress::Linking { folder: path.display().to_string() });
        link(path, &place)
    }

    /// Takes the files as they are now for unchanged, after their times were set.
    pub fn renew_stamps(&mut self) {
        for (path, stamp) in &mut self.stamps {
            *stamp = FileStamp::of(&self.root.join(path));
        }
    }

    /// Undoes what the tests or an engine did to the project's files, so that the next engine sees
    /// them as the user has them.
    pub fn restore(&self) -> io::Result<()> {
        for (path, stamp) in &self.stamps {
            let file = self.root.join(path);
            if FileStamp::of(&file) == *stamp {
                continue;
            }
            if self.project.earlier_files.contains_key(&files::slashed(path)) {
                self.put_earlier_file(&files::slashed(path))?;
            } else {
                _ = fs::remove_file(&file);
                fs::create_dir_all(file.parent().unwrap_or(&self.root))?;
                // With the original's time, a build of the changed file would seem up to date.
                copy_with_new_time(&self.project.tree.root.join(path), &file)?;
            }
        }
        Ok(())
    }

    /// Gives a file the contents that it had at the project's commit, or removes it.
    fn put_earlier_file(&self, path: &str) -> io::Result<()> {
        // This also replaces any link on the way, so that nothing outside the copy is touched.
        let mut file = self.create_file("", path)?;
        let Some(Some(bytes)) = self.project.earlier_files.get(path) else {
            return fs::remove_file(self.root.join(path));
        };
        if let Ok(metadata) = self.project.tree.root.join(path).metadata() {
            file.set_permissions(metadata.permissions())?;
        }
        file.write_all(bytes)
    }

    /// The place in the copy that corresponds to an absolute path in the user's working tree.
    /// `None` for any other path.
    pub fn path_in_copy(&self, original: &Path) -> Option<PathBuf> {
        if !original.is_absolute() {
            return None;
        }
        Some(self.root.join(self.project.tree.relative(original)?))
    }

    /// Creates a file below a folder of the copy. A link on the way from that folder is replaced,
    /// and not written through.
    pub fn create_file(&self, folder: &str, path: &str) -> io::Result<fs::File> {
        let mut file = self.root.join(folder);
        for name in path.split('/') {
            fs::create_dir_all(&file)?;
            file.push(name);
            _ = fs::remove_file(&file);
        }
        fs::File::create(file)
    }

    /// Adds one file, link or empty folder. `relative` and `path` are both its path from the root,
    /// but `path` may have lost bytes that are not UTF-8.
    fn add(
        &mut self,
        entry: &DirEntry,
        relative: &Path,
        path: &str,
        treatment: Treatment,
    ) -> io::Result<()> {
        let (from, to) = (entry.path(), self.root.join(relative));
        match treatment {
            Treatment::LeaveOut => Ok(()),
            Treatment::Link => {
                if python::is_environment(from) {
                    self.python_environments.push(path.into());
                }
                link(from, &to)
            }
            Treatment::Copy if entry.path_is_symlink() => self.copy_link(from, &to),
            Treatment::Copy if entry.file_type().is_dir() => fs::create_dir(&to),
            Treatment::Copy => {
                copy_with_same_time(from, &to)?;
                if self.project.tree.has_file(path) {
                    self.stamps.push((relative.into(), FileStamp::of(&to)));
                }
                Ok(())
            }
        }
    }

    /// A link to something in the project leads to the same place in the copy. If the link leads
    /// out of the project, a file is copied and anything else is linked.
    fn copy_link(&self, from: &Path, to: &Path) -> io::Result<()> {
        let project_root = &self.project.tree.root;
        let folder = from.parent().unwrap_or(project_root);
        let as_written = fs::read_link(from)?;
        let resolve_by_name =
            |folder: &Path| paths::join(&files::slashed(folder), &files::slashed(&as_written));
        // A broken link can be resolved only by name.
        let target = dunce::canonicalize(from).unwrap_or_else(|_| resolve_by_name(folder).into());

        let Ok(target_from_root) = target.strip_prefix(project_root) else {
            if target.is_file() {
                return copy_with_same_time(&target, to);
            }
            return link(&target, to);
        };
        let folder_from_root = folder.strip_prefix(project_root).unwrap_or(Path::new(""));
        if paths::escapes_root(&resolve_by_name(folder_from_root)) {
            // As it is written, the link would lead out of the copy.
            link_like(&self.root.join(target_from_root), to, from)
        } else {
            link_like(&as_written, to, from)
        }
    }
}

/// Keeps the modification time, by which build tools tell what is out of date.
fn copy_with_same_time(from: &Path, to: &Path) -> io::Result<()> {
    let mut original = fs::File::open(from)?;
    let mut copy = fs::File::create_new(to)?;
    io::copy(&mut original, &mut copy)?;
    let metadata = original.metadata()?;
    copy.set_modified(metadata.modified()?)?;
    copy.set_permissions(metadata.permissions())
}

/// On macOS and Windows, `fs::copy` would keep the original's time.
fn copy_with_new_time(from: &Path, to: &Path) -> io::Result<()> {
    let mut original = fs::File::open(from)?;
    let mut copy = fs::File::create(to)?;
    io::copy(&mut original, &mut copy)?;
    copy.set_permissions(original.metadata()?.permissions())
}

fn is_unreadable(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::PermissionDenied | io::ErrorKind::NotFound)
}

fn link(target: &Path, new_link: &Path) -> io::Result<()> {
    link_like(target, new_link, target)
}

#[cfg(unix)]
fn link_like(target: &Path, new_link: &Path, _original: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, new_link)
}

/// Windows has one kind of link for files and another for folders. `original` decides the kind,
/// because `target` may be relative or not copied yet.
#[cfg(windows)]
fn link_like(target: &Path, new_link: &Path, original: &Path) -> io::Result<()> {
    if original.is_dir() {
        std::os::windows::fs::symlink_dir(target, new_link)
    } else {
        std::os::windows::fs::symlink_file(target, new_link)
    }
}
