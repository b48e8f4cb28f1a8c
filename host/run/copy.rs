//! The disposable copy of the working tree. Ignored files are in it too, since tests need generated code and `.env`.

use crate::diagnostics::RunError;
use crate::files;
use crate::model::paths;
use crate::project::Project;
use crate::schema::MANIFEST_FILE;
use std::path::{Path, PathBuf};
use std::{fs, io, time::SystemTime};
use walkdir::{DirEntry, WalkDir};

/// Tools write to these within `node_modules`.
const CACHES: &[&str] = &[".cache", ".tmp", ".vite", ".vite-temp", ".vitest"];

pub struct WorkingCopy<'a> {
    pub root: PathBuf,
    /// Python's, which are linked.
    pub environments: Vec<String>,
    project: &'a Project,
    /// Of the project's own files, as they were copied.
    stamps: Vec<(PathBuf, Option<Stamp>)>,
}

/// Differs once a file has been written.
pub type Stamp = (u64, SystemTime);

#[derive(PartialEq)]
enum Treatment {
    Copy,
    Link,
    Leave,
}

impl<'a> WorkingCopy<'a> {
    pub fn make(
        project: &'a Project,
        root: PathBuf,
        collect: Option<&Path>,
        may_go_on: impl Fn() -> Result<(), RunError>,
    ) -> Result<Self, RunError> {
        fs::create_dir_all(&root)?;
        let mut copy = Self { root, environments: Vec::new(), project, stamps: Vec::new() };
        let (original, collect) =
            (&project.tree.root, collect.map(|folder| project.tree.label(folder)));
        let mut entries = WalkDir::new(original).min_depth(1).into_iter();
        while let Some(entry) = entries.next() {
            may_go_on()?;
            // What cannot be listed is not known to git either. It is often a container's volume.
            let Ok(entry) = entry else { continue };
            let relative = entry.path().strip_prefix(original).unwrap_or(entry.path());
            let (path, to) = (files::slashed(relative), copy.root.join(relative));
            let is_piece = collect.as_deref() == Some(paths::parent(&path))
                && entry.path().join(MANIFEST_FILE).exists();
            let treatment = if is_piece { Treatment::Leave } else { copy.treatment(&entry, &path) };
            copy.environments.extend(
                (treatment == Treatment::Link && is_environment(entry.path()))
                    .then(|| path.clone()),
            );
            let done = match treatment {
                Treatment::Leave => Ok(()),
                Treatment::Link => link(entry.path(), &to),
                Treatment::Copy if entry.path_is_symlink() => copy.copy_link(entry.path(), &to),
                Treatment::Copy if entry.file_type().is_dir() => fs::create_dir(&to),
                Treatment::Copy => copy_file(entry.path(), &to),
            };
            match done {
                Err(error) if !project.tree.has_file(&path) && is_unreadable(&error) => {}
                Err(error) => return Err(RunError::Disk { cause: format!("{path}: {error}") }),
                Ok(()) if treatment != Treatment::Copy && entry.file_type().is_dir() => {
                    entries.skip_current_dir()
                }
                Ok(())
                    if treatment == Treatment::Copy
                        && entry.file_type().is_file()
                        && project.tree.has_file(&path) =>
                {
                    copy.stamps.push((relative.into(), stamp(&to)));
                }
                Ok(()) => {}
            }
        }
        project.repository.iter().for_each(|repository| repository.mirror(&copy.root));
        Ok(copy)
    }

    /// Undoes what tests or an engine did to the project's files, so that the next engine sees the user's.
    pub fn restore(&self) -> io::Result<()> {
        for (path, _) in
            self.stamps.iter().filter(|(path, made)| stamp(&self.root.join(path)) != *made)
        {
            let file = self.root.join(path);
            _ = fs::remove_file(&file);
            fs::create_dir_all(file.parent().unwrap_or(&self.root))?;
            // With a new time, or a build of the changed file would pass for fresh.
            copy_as_new(&self.project.tree.root.join(path), &file)?;
        }
        Ok(())
    }

    /// Of an absolute path within the user's tree.
    pub fn place_of(&self, original: &Path) -> Option<PathBuf> {
        Some(
            self.root
                .join(self.project.tree.relative(original).filter(|_| original.is_absolute())?),
        )
    }

    /// Never through a link that has the name already.
    pub fn write(&self, folder: &str, name: &str, text: &str) -> io::Result<()> {
        let file = self.root.join(folder).join(name);
        _ = fs::remove_file(&file);
        fs::write(file, text)
    }

    fn treatment(&self, entry: &DirEntry, path: &str) -> Treatment {
        let (project, name, kind) = (self.project, paths::file_name(path), entry.file_type());
        let has = |file: &str| entry.path().join(file).exists();
        let is_ignored = || !project.tree.has_file_or_folder(path);
        // Its own folders are real ones, so that a workspace's links lead to the copy and caches stay in it.
        let above = paths::parent(path);
        let is_group = |name: &str| name.starts_with('@') || name == ".bin";
        let is_installed = paths::file_name(above) == "node_modules"
            || (is_group(paths::file_name(above))
                && paths::file_name(paths::parent(above)) == "node_modules");
        let is_folder = kind.is_dir() || (kind.is_symlink() && entry.path().is_dir());
        match name {
            ".git" => Treatment::Leave,
            _ if !(kind.is_dir() || kind.is_file() || kind.is_symlink()) => Treatment::Leave,
            _ if project.generated_files.contains(path) && !is_installed => Treatment::Leave,
            _ if project.config.run.leave_out.matches(path) && is_ignored() => Treatment::Leave,
            _ if project.config.run.link.matches(path) && is_ignored() => Treatment::Link,
            _ if !is_folder => Treatment::Copy,
            _ if is_installed && CACHES.contains(&name) => Treatment::Leave,
            _ if is_installed && kind.is_dir() && !is_group(name) => Treatment::Link,
            _ if is_environment(entry.path()) && is_ignored() => Treatment::Link,
            _ if project.classify().is_scratch_folder(name) || name == "__pycache__" => {
                Treatment::Leave
            }
            _ if has("CACHEDIR.TAG")
                && (is_ignored()
                    || project.classify().is_vendored_or_built(&paths::join(path, "file"))) =>
            {
                Treatment::Leave
            }
            _ => Treatment::Copy,
        }
    }

    /// A link within the project leads to the same place in the copy. A file that lies outside is copied.
    fn copy_link(&self, from: &Path, to: &Path) -> io::Result<()> {
        let (original, written) = (&self.project.tree.root, fs::read_link(from)?);
        let folder = from.parent().unwrap_or(original);
        let by_name = |_| paths::join(&files::slashed(folder), &files::slashed(&written)).into();
        let target = dunce::canonicalize(from).unwrap_or_else(by_name);
        let depth = folder.strip_prefix(original).map(files::slashed).unwrap_or_default();
        match target.strip_prefix(original) {
            Ok(_) if !paths::escapes_root(&paths::join(&depth, &files::slashed(&written))) => {
                link_as(&written, to, from)
            }
            Ok(rest) => link_as(&self.root.join(rest), to, from),
            Err(_) if target.is_file() => copy_file(&target, to),
            Err(_) => link(&target, to),
        }
    }
}

fn is_environment(folder: &Path) -> bool {
    ["pyvenv.cfg", "conda-meta"].iter().any(|name| folder.join(name).exists())
}

pub fn stamp(file: &Path) -> Option<Stamp> {
    fs::symlink_metadata(file).and_then(|metadata| Ok((metadata.len(), metadata.modified()?))).ok()
}

/// With its time, by which build tools tell what is out of date.
fn copy_file(from: &Path, to: &Path) -> io::Result<()> {
    let (mut original, mut copy) = (fs::File::open(from)?, fs::File::create_new(to)?);
    io::copy(&mut original, &mut copy)?;
    let metadata = original.metadata()?;
    copy.set_modified(metadata.modified()?)?;
    copy.set_permissions(metadata.permissions())
}

/// On macOS and Windows, `fs::copy` would keep the original's time.
fn copy_as_new(from: &Path, to: &Path) -> io::Result<()> {
    let (mut original, mut copy) = (fs::File::open(from)?, fs::File::create(to)?);
    io::copy(&mut original, &mut copy)?;
    copy.set_permissions(original.metadata()?.permissions())
}

fn is_unreadable(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::PermissionDenied | io::ErrorKind::NotFound)
}

fn link(target: &Path, at: &Path) -> io::Result<()> {
    link_as(target, at, target)
}

/// Windows has a kind of link for files and one for folders, which `like` decides.
fn link_as(target: &Path, at: &Path, _like: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(target, at);
    #[cfg(windows)]
    if _like.is_dir() {
        std::os::windows::fs::symlink_dir(target, at)
    } else {
        std::os::windows::fs::symlink_file(target, at)
    }
}
