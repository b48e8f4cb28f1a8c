//! A run that has ended, and the places in which its output can be saved.

use super::job_log::{self, JobLog};
use super::reports;
use super::run_folder::RunFolder;
use crate::cache::{
    self, GENERATED_FOLDER, LAST_RUN_FILE, PAGE_DATA_FILE, REPORTS_FOLDER, RESULT_FILE, RunEntry,
};
use crate::diagnostics::{Error, Reason, RetryNote, RunProgress};
use crate::model::{ScopeMode, paths};
use crate::project::Project;
use crate::schema::{
    self, JobOutcome, JobRecord, LastRun, PageDocument, ResultDocument, RunManifest,
};
use crate::select::Selection;
use crate::terminal;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

/// The engines' output and the manifest, in a temporary folder that lives as long as this value.
pub struct FinishedRun {
    pub manifest: RunManifest,
    /// After a dry run, the folders of the jobs whose engines would have been started.
    pub pending_jobs: BTreeSet<String>,
    pub retry_notes: Vec<RetryNote>,
    pub(super) run_folder: RunFolder,
    /// The log of each of the manifest's jobs.
    pub(super) logs: Vec<JobLog>,
}

impl FinishedRun {
    pub fn folder(&self) -> PathBuf {
        self.run_folder.results()
    }

    /// Shows the logs of the jobs that `has_failed` accepts, and in CI perhaps those of all jobs.
    pub fn show_logs(&self, has_failed: impl Fn(&JobRecord) -> bool) {
        job_log::show(&Vec::from_iter(self.jobs().map(|(job, log)| (log, has_failed(job)))));
    }

    /// Whether any command was run.
    pub fn has_logs(&self) -> bool {
        self.logs.iter().any(|log| !log.text.is_empty())
    }

    /// If a problem is about one of the jobs, adds what that job's log shows, and its place.
    pub fn with_log(&self, project: &Project, problem: Reason) -> Reason {
        let is_about = |job: &JobRecord| match (&problem, &job.outcome) {
            (Reason::JobStopped { cause, .. }, JobOutcome::Stopped { cause: own, .. }) => {
                cause == own
            }
            _ => problem.input().is_some_and(|input| paths::contains(&job.folder, input)),
        };
        let mut logs = self.jobs().filter(|(job, _)| is_about(job));
        logs.find_map(|(_, log)| log.explain(project, &problem)).unwrap_or(problem.clone())
    }

    /// The problem of a job that was stopped, for a run whose reports are not read.
    pub fn why_stopped(&self, project: &Project, job: &JobRecord) -> Option<Reason> {
        let JobOutcome::Stopped { kind, cause } = job.outcome.clone() else { return None };
        let paths = job.targets.keys().cloned().collect();
        Some(self.with_log(project, Reason::JobStopped { kind, cause, paths }))
    }

    /// The problems that kept every engine from getting files.
    pub fn problems_before_start(&self, project: &Project, selection: &Selection) -> Vec<Reason> {
        let mut problems = project.plugin_failures.clone();
        // Without a change, `--scope auto` judges everything.
        if selection.lacks_change_for(self.manifest.scope.unwrap_or(ScopeMode::All)) {
            problems.push(Reason::DiffUnavailable(selection.reason.clone()));
        }
        problems
    }

    /// Moves the output out of the checkout's folder in the cache, so that another run can use that
    /// folder and its build. If this fails, that run builds from scratch.
    pub fn release_cached_folder(&mut self, project: &Project) {
        if self.run_folder.is_in_cache
            && let Ok(other) = RunFolder::create(&project.tree, None, false)
            && reports::save_run(&self.folder(), &other.results()).is_ok()
            && reports::save_run(&self.run_folder.generated(), &other.generated()).is_ok()
        {
            self.run_folder = other;
        }
    }

    /// Saves the run as a collected run below `parent`, and returns its folder.
    pub fn save_in(&self, parent: &Path) -> Result<PathBuf, Error> {
        let folder = parent.join(self.manifest.folder_name());
        reports::save_run(&self.folder(), &folder)
            .map_err(|error| Error::cannot_write(parent, &error))?;
        Ok(folder)
    }

    /// Keeps the logs in the cache. A run with a verdict also keeps its result and its reports, and
    /// becomes the last run. A failure is only a warning, because the verdict does not depend on
    /// it.
    pub fn keep(
        &self,
        entry: &RunEntry,
        verdict: Option<(&ResultDocument, &PageDocument, &LastRun)>,
    ) {
        let stored = entry.store(|folder| {
            for (job, log) in self.jobs().filter(|(_, log)| !log.text.is_empty()) {
                fs::write(cache::log_file(folder, &job.folder), &log.text)?;
            }
            let Some((result, page, last_run)) = verdict else { return Ok(()) };
            reports::save_run(&self.folder(), &folder.join(REPORTS_FOLDER))?;
            reports::save_run(&self.run_folder.generated(), &folder.join(GENERATED_FOLDER))?;
            schema::write_json(&mut fs::File::create(folder.join(RESULT_FILE))?, result)?;
            fs::write(folder.join(PAGE_DATA_FILE), serde_json::to_vec(page)?)?;
            fs::write(folder.join(LAST_RUN_FILE), serde_json::to_vec(last_run)?)
        });
        if let Err(error) = stored {
            let (folder, cause) = (entry.path.display().to_string(), error.to_string());
            terminal::eprint_message(&RunProgress::NotKept { folder, cause });
        }
    }

    fn jobs(&self) -> impl Iterator<Item = (&JobRecord, &JobLog)> {
        self.manifest.jobs.iter().zip(&self.logs)
    }
}
