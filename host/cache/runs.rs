//! The entries in which runs are kept. Of each checkout and lane, only the latest stay.

use super::{Cache, Section, short_hash, size_of};
use crate::schema::LastRun;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};
use std::{fs, io};

/// Only a run that gave a verdict has this file.
pub const LAST_RUN_FILE: &str = "last-run.json";
pub const RESULT_FILE: &str = "result.json";
pub const PAGE_DATA_FILE: &str = "page.json";
pub const REPORTS_FOLDER: &str = "reports";
pub const GENERATED_FOLDER: &str = "generated";
const LOGS_FOLDER: &str = "logs";

/// Where a run is going to be kept. Messages name its logs before they are there.
pub struct RunEntry<'a> {
    pub cache: &'a Cache,
    pub path: PathBuf,
    /// The start of the names of all runs of this checkout and lane.
    prefix: String,
    started: SystemTime,
}

impl<'a> RunEntry<'a> {
    pub fn new(cache: &'a Cache, lane: &str) -> Self {
        let (prefix, started) = (prefix_of(cache, Some(lane)), SystemTime::now());
        let micros = started.duration_since(UNIX_EPOCH).unwrap_or_default().as_micros();
        let name = format!("{prefix}{:x}-{:x}", micros as u32, std::process::id());
        Self { cache, path: cache.path(Section::Runs).join(name), prefix, started }
    }

    /// Keeps the files that `write` puts into an empty folder, and removes the runs that they
    /// replace. A run that ended while this one ran stays, because its user may yet read its logs.
    pub fn store(&self, write: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<()> {
        let draft = self.cache.draft()?;
        fs::create_dir(draft.path().join(LOGS_FOLDER))?;
        write(draft.path())?;
        self.cache.store(draft.path(), size_of(draft.path()), &self.path)?;

        let has_verdict = |entry: &Path| entry.join(LAST_RUN_FILE).exists();
        for other in self.cache.entries(Section::Runs) {
            if other.name.starts_with(&self.prefix)
                && other.path != self.path
                && other.used < self.started
                && (has_verdict(&self.path) || !has_verdict(&other.path))
            {
                _ = self.cache.remove(&other.path);
            }
        }
        Ok(())
    }
}

/// The file for a job's log in the folder of a run.
pub fn log_file(run: &Path, job: &str) -> PathBuf {
    run.join(LOGS_FOLDER).join(format!("{job}.log"))
}

/// The checkout's last run of this lane or, without one, of each lane, from the latest. A run that
/// is damaged or is from another release is left out.
pub fn last_runs(cache: &Cache, lane: Option<&str>) -> Vec<(PathBuf, LastRun)> {
    let prefix = prefix_of(cache, lane);
    let mut runs: Vec<(PathBuf, LastRun)> = Vec::new();
    for entry in cache.entries(Section::Runs) {
        if entry.name.starts_with(&prefix)
            && let Ok(json) = fs::read(entry.path.join(LAST_RUN_FILE))
            && let Ok(run) = serde_json::from_slice::<LastRun>(&json)
            && run.release == LastRun::RELEASE
            && !runs.iter().any(|(_, later)| later.lane == run.lane)
        {
            runs.push((entry.path, run));
        }
    }
    runs
}

fn prefix_of(cache: &Cache, lane: Option<&str>) -> String {
    match lane {
        Some(lane) => format!("{}-{}-", cache.entry_name(), &short_hash(lane.as_bytes())[..8]),
        None => format!("{}-", cache.entry_name()),
    }
}
