//! Keeps build folders, such as Cargo's `target`, in the cache between runs.
//!
//! A run moves the checkout's entry into its own folder, and moves it back at the end. So a run
//! that is killed loses the build, and no later run can find a mutant's build in an unknown state.
//! `source_times.rs` makes the build tool see what has changed since the last run.

use super::commands::EngineCommands;
use super::copy::WorkingCopy;
use super::job::EngineJob;
use super::linked_files::LinkedFiles;
use super::run_folder::RunFolder;
use super::source_times::{CopiedFiles, SourceTimes};
use crate::cache::{self, Cache, Section};
use crate::diagnostics::RunProgress;
use crate::model::paths;
use crate::plugin::OWN_FILE_PREFIX;
use crate::project::Project;
use crate::{files, terminal};
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};
use std::{fs, io};

const RECORD_FILE: &str = "record.json";
/// The folder of an entry that contains the build folders, each under a hash of its path.
const FOLDERS: &str = "folders";
/// The folder in `FOLDERS` for the builds whose tool does not remove the output of a deleted file.
const FOR_EDITS_ONLY: &str = "for-edits-only";

/// What the jobs' commands write into the copy. All paths start at the root of the copy.
#[derive(Default)]
pub struct BuildPaths {
    folders: Vec<String>,
    /// Those of the `folders` that can be used again only after edits of source files.
    for_edits_only: HashSet<String>,
    by_products: Vec<String>,
    reports: Vec<String>,
    /// The files into which an engine may write its mutants.
    targets: HashSet<String>,
}

/// The build folders that a run has taken from the cache, or is creating.
pub struct KeptBuilds<'a> {
    project: &'a Project,
    cache: &'a Cache,
    paths: BuildPaths,
    /// Where the entry is during the run.
    entry: PathBuf,
    files: CopiedFiles,
    linked: LinkedFiles,
}

/// What a later run must know to use the build folders.
#[derive(Serialize, Deserialize)]
struct BuildRecord {
    /// A build contains absolute paths, so it is of use only to a copy in the same place.
    copy: PathBuf,
    /// The bytes of the build folders, which show whether a CI system restored all of them.
    size: u64,
    saved: SystemTime,
    sources: SourceTimes,
    linked: LinkedFiles,
}

impl BuildPaths {
    pub fn of_jobs(jobs: &[EngineJob]) -> Self {
        let mut all = Self::default();
        for job in jobs {
            let Some(EngineCommands { plan, .. }) = &job.commands else { continue };
            let from_root = |path: &String| paths::join(&job.record.root, path);
            all.folders.extend(plan.build_folders.iter().map(from_root));
            all.by_products.extend(plan.by_products.iter().map(from_root));
            all.reports.extend(plan.reports.iter().map(from_root));
            if plan.keeps_stale_output {
                all.for_edits_only.extend(plan.build_folders.iter().map(from_root));
            }
            if !plan.does_not_edit_source {
                all.targets.extend(job.record.targets.keys().cloned());
            }
        }
        all
    }

    pub fn has_folder(&self) -> bool {
        !self.folders.is_empty()
    }

    /// Removes the user's own build folders from the copy. One may be a link to the original. A
    /// folder that contains files of the project stays, and is not kept for the next run.
    pub fn clear_folders(&mut self, project: &Project, copy: &WorkingCopy) {
        self.folders.retain(|folder| {
            let path = copy.root.join(folder);
            let parent = path.parent().and_then(|parent| dunce::canonicalize(parent).ok());
            if !parent.is_some_and(|parent| parent.starts_with(&copy.root)) {
                return false;
            }
            if path.is_symlink() || !project.tree.has_file_or_folder(folder) {
                files::remove_folder(&path);
            }
            path.symlink_metadata().is_err()
        });
    }

    /// Whether the path is known to be written by an engine or a build tool.
    fn is_output(&self, project: &Project, path: &str) -> bool {
        let name = paths::file_name(path);
        let mut known = self.folders.iter().chain(&self.by_products).chain(&self.reports);
        known.any(|output| output == path)
            || name.starts_with(OWN_FILE_PREFIX)
            || project.classify().is_engine_work_folder(name)
    }
}

impl<'a> KeptBuilds<'a> {
    /// Moves the kept build folders into the copy.
    pub fn restore(
        project: &'a Project,
        cache: &'a Cache,
        paths: BuildPaths,
        run_folder: &RunFolder,
        copy: &mut WorkingCopy,
    ) -> io::Result<Self> {
        let (entry, linked) = (run_folder.builds(), LinkedFiles::find(&run_folder.around_copy()));
        _ = fs::rename(entry_in(cache), &entry);
        let earlier = read_record(&entry, &copy.root)
            .filter(|record| !linked.has_hidden_change(&record.linked, record.saved))
            .map(|record| record.sources);
        if earlier.is_none() {
            log::debug!("the cache has no build that this run can use");
            files::remove_folder(&entry);
        }
        let files = CopiedFiles::set_times(project, &copy.root, earlier.as_ref())?;
        copy.renew_stamps();

        let for_edits_only = entry.join(FOLDERS).join(FOR_EDITS_ONLY);
        if !files.has_only_edits {
            files::remove_folder(&for_edits_only);
        }
        fs::create_dir_all(for_edits_only)?;
        let builds = Self { project, cache, paths, entry, files, linked };
        let mut folders = Vec::new();
        for folder in &builds.paths.folders {
            if fs::rename(builds.place_of(folder), copy.root.join(folder)).is_ok() {
                folders.push(folder.clone());
            }
        }
        if !folders.is_empty() {
            terminal::eprint_message(&RunProgress::WarmBuild { folders });
        }
        Ok(builds)
    }

    /// Moves the build folders back into the cache. No command may be running.
    pub fn keep(self, copy: &WorkingCopy) -> io::Result<()> {
        let is_output = |path: &str| self.paths.is_output(self.project, path);
        let sources = self.files.times_after_run(&copy.root, &self.paths.targets, is_output);
        for folder in &self.paths.folders {
            if !fs::symlink_metadata(copy.root.join(folder)).is_ok_and(|found| found.is_dir()) {
                continue;
            }
            for path in self.paths.by_products.iter().filter(|path| paths::contains(folder, path)) {
                files::remove_folder(&copy.root.join(path));
            }
            fs::rename(copy.root.join(folder), self.place_of(folder))?;
        }

        let (size, limit) = (cache::size_of(&self.entry.join(FOLDERS)), self.cache.limit);
        if size > limit {
            let [size, limit] = [size, limit].map(cache::display_size);
            terminal::eprint_message(&RunProgress::BuildTooLarge { size, limit });
            return Ok(());
        }
        let (copy, saved) = (copy.root.clone(), SystemTime::now());
        let record = BuildRecord { copy, size, saved, sources, linked: self.linked };
        let file = self.entry.join(RECORD_FILE);
        fs::write(&file, serde_json::to_vec(&record)?)?;
        fs::File::options().write(true).open(file)?.set_modified(record.saved)?;
        self.cache.store(&self.entry, size, &entry_in(self.cache))
    }

    fn place_of(&self, folder: &str) -> PathBuf {
        let mut place = self.entry.join(FOLDERS);
        if self.paths.for_edits_only.contains(folder) {
            place.push(FOR_EDITS_ONLY);
        }
        place.join(cache::short_hash(folder.as_bytes()))
    }
}

fn entry_in(cache: &Cache) -> PathBuf {
    cache.path(Section::Builds).join(cache.entry_name())
}

/// Returns `None` unless the entry's builds are complete, are for this copy, and are in the past.
fn read_record(entry: &Path, copy: &Path) -> Option<BuildRecord> {
    let file = entry.join(RECORD_FILE);
    let mut record: BuildRecord = serde_json::from_slice(&fs::read(&file).ok()?).ok()?;
    // If a CI system has restored the entry without its times, every build seems up to date.
    let seconds =
        |time: SystemTime| time.duration_since(UNIX_EPOCH).ok().map(|time| time.as_secs());
    let modified = fs::metadata(file).ok()?.modified().ok()?;
    if seconds(modified) != seconds(record.saved) {
        record.sources = SourceTimes::default();
    }
    let is_usable = record.copy == copy
        && record.saved.max(modified) < SystemTime::now()
        && record.size == cache::size_of(&entry.join(FOLDERS));
    is_usable.then_some(record)
}
