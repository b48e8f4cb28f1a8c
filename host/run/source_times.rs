//! Sets the modification times in the copy, by which a build tool decides what to rebuild.
//!
//! The user's own times would not do: a file that was mutated in the last run is older than the
//! mutant's build. So a file keeps the time that it had in the last run only if every build since
//! that time saw the contents that it has now. Any other file gets the current time.

use super::watch::FileStamp;
use crate::files;
use crate::model::paths;
use crate::project::Project;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};
use walkdir::WalkDir;
use xxhash_rust::xxh3::Xxh3;

/// What the last run's builds saw of each file, by its path.
#[derive(Default, Serialize, Deserialize)]
pub struct SourceTimes(BTreeMap<String, SourceFile>);

#[derive(Clone, Serialize, Deserialize)]
struct SourceFile {
    hash: u64,
    time: SystemTime,
    may_have_been_mutated: bool,
    /// For a link, `hash` is that of the path that it leads to.
    is_link: bool,
}

/// The files of the copy as they were before any command ran.
pub struct CopiedFiles {
    files: BTreeMap<String, (SourceFile, Option<FileStamp>)>,
    /// Whether nothing but edits of existing source has happened since the last run.
    pub has_only_edits: bool,
}

impl CopiedFiles {
    /// Without `earlier` times there is no build yet, and the files keep the user's times.
    pub fn set_times(
        project: &Project,
        copy: &Path,
        earlier: Option<&SourceTimes>,
    ) -> io::Result<Self> {
        let read = |(path, file): (String, PathBuf)| Ok((path, SourceFile::read(&file)?, file));
        let mut found: Vec<_> =
            files_in(copy, |_| false).into_par_iter().map(read).collect::<io::Result<_>>()?;

        let mut has_only_edits = false;
        if let Some(SourceTimes(earlier)) = earlier {
            // A macro can read files without telling the build tool. So only edits of existing
            // source are left to the tool, and anything else rebuilds all of the project's own
            // code.
            let is_known = |path: &String, now: &SourceFile| {
                earlier.get(path).is_some_and(|then| {
                    let is_source =
                        !then.is_link && !now.is_link && project.classify().is_known_source(path);
                    then.hash == now.hash || is_source
                })
            };
            has_only_edits = found.len() == earlier.len()
                && found.iter().all(|(path, now, _)| is_known(path, now));
            // The new times stay in the order of the user's, for tools that compare two files.
            found.sort_by_key(|(_, source, _)| source.time);
            for (path, now, file) in found.iter_mut().filter(|(_, source, _)| !source.is_link) {
                let then = earlier.get(path).filter(|then| {
                    has_only_edits && then.hash == now.hash && !then.may_have_been_mutated
                });
                now.time = then.map_or_else(SystemTime::now, |then| then.time);
                open_to_set_time(file)?.set_modified(now.time)?;
            }
        }
        let with_stamps =
            found.into_iter().map(|(path, now, file)| (path, (now, FileStamp::of(&file))));
        Ok(Self { files: with_stamps.collect(), has_only_edits })
    }

    /// The times for the next run. There are none if the run wrote to a file that is neither a
    /// target nor a known output, because the next build may have to generate that file again.
    pub fn times_after_run(
        &self,
        copy: &Path,
        targets: &HashSet<String>,
        is_output: impl Fn(&str) -> bool,
    ) -> SourceTimes {
        for (path, file) in files_in(copy, is_output) {
            let is_untouched =
                self.files.get(&path).is_some_and(|(_, stamp)| *stamp == FileStamp::of(&file));
            if !is_untouched && !targets.contains(&path) {
                log::debug!("the next run rebuilds all own code, because this run wrote {path}");
                return SourceTimes::default();
            }
        }
        let mut times = SourceTimes::default();
        for (path, (source, _)) in &self.files {
            let may_have_been_mutated = targets.contains(path);
            times.0.insert(path.clone(), SourceFile { may_have_been_mutated, ..source.clone() });
        }
        times
    }
}

impl SourceFile {
    fn read(path: &Path) -> io::Result<Self> {
        let (metadata, mut hasher) = (path.symlink_metadata()?, Xxh3::new());
        let is_link = metadata.is_symlink();
        if is_link {
            hasher.update(fs::read_link(path)?.as_os_str().as_encoded_bytes());
        } else {
            io::copy(&mut fs::File::open(path)?, &mut hasher)?;
        }
        let (hash, time) = (hasher.digest(), metadata.modified()?);
        Ok(Self { hash, time, may_have_been_mutated: false, is_link })
    }
}

/// Each file and link of the copy, by its path from the root and by its full path.
fn files_in(copy: &Path, is_skipped: impl Fn(&str) -> bool) -> Vec<(String, PathBuf)> {
    let from_root = |file: &Path| files::slashed(file.strip_prefix(copy).unwrap_or(file));
    let entries = WalkDir::new(copy).min_depth(1).into_iter().filter_entry(|entry| {
        let path = from_root(entry.path());
        paths::file_name(&path) != ".git" && !is_skipped(&path)
    });
    let files =
        entries.flatten().filter(|entry| entry.file_type().is_file() || entry.path_is_symlink());
    files.map(|entry| (from_root(entry.path()), entry.into_path())).collect()
}

/// Unix lets the owner set the time of a file that is read-only. Windows needs the right to write.
fn open_to_set_time(file: &Path) -> io::Result<fs::File> {
    fs::File::options().read(true).write(cfg!(windows)).open(file)
}
