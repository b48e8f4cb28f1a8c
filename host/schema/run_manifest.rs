//! `mutjury-run.json`, which `run` writes beside the engines' output. A folder with that output and
//! this manifest is a collected run. `report` joins the collected runs of a CI matrix.

use super::{MutantChoice, MutantListing};
use crate::diagnostics::{JobName, ManifestError, Warning};
use crate::files;
use crate::model::{DEFAULT_LANE, ScopeMode, StopKind, is_valid_lane, paths};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

pub const MANIFEST_FILE: &str = "mutjury-run.json";
const LATEST_VERSION: u32 = 2;

/// Describes one call of `run`. With `--engine` or `--shard`, that call is one part of a whole run.
/// Each manifest also describes the whole run, so any one of them shows which parts are missing.
#[derive(Serialize, Deserialize)]
pub struct RunManifest {
    /// The version of this format.
    pub mutjury_run: u32,
    pub commit: Option<String>,
    pub selection: ChangeRequest,
    /// `None` for `--scope auto`.
    pub scope: Option<ScopeMode>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_mutants: Option<NonZeroUsize>,
    pub lane: String,
    /// Whether the whole run mutates every production file.
    pub is_full: bool,
    /// Each engine of the project, with its files in the whole run.
    pub engines: Vec<EngineAssignment>,
    /// The selected files for which there is no engine.
    pub without_engine: Vec<String>,
    /// The value of `--engine`.
    pub engine: Option<String>,
    pub shard: Shard,
    pub jobs: Vec<JobRecord>,
    /// The files of the user's working tree that changed while the engines ran.
    pub touched: Vec<String>,
}

/// How the user said what changed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ChangeRequest {
    /// `--base`.
    Base(String),
    /// `--since-baseline`. In a manifest, `commit` is where the baseline was when the engines ran.
    #[serde(rename = "baseline")]
    NightlyBase { lane: String, commit: Option<String> },
    /// `--since-record`. In a manifest, `commit` is the one whose record the run found.
    SinceRecord { lane: String, commit: Option<String> },
    /// `--diff`.
    Diff { file: String, text: DiffText },
    /// `--target`.
    Targets(Vec<PathBuf>),
    /// No option was given, so the change is the CI system's pull request, if there is one.
    #[serde(rename = "unsaid")]
    FromCi,
    /// No option was given to `check`, so the change is the CI system's pull request or push, or
    /// else what HEAD has added to the default branch.
    CurrentBranch,
    /// There is no change to judge, whatever the CI system says.
    #[serde(rename = "nothing")]
    NoDiff,
}

/// The contents of the file given with `--diff`, or why it could not be read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum DiffText {
    #[serde(rename = "Ok")]
    Read(String),
    #[serde(rename = "Err")]
    Unreadable(String),
}

/// The files that one engine is to mutate from one root folder.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EngineAssignment {
    pub name: String,
    pub root: String,
    pub files: Vec<String>,
}

/// The value of `--shard`. The index counts from 0.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

/// What one engine did in one root folder.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct JobRecord {
    pub engine: String,
    pub root: String,
    /// The name of the folder beside the manifest that contains the engine's output.
    pub folder: String,
    /// The path of each file that the engine was to mutate, with the hash of its text.
    pub targets: BTreeMap<String, String>,
    /// `None` if the engine was given whole files.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub listing: Option<MutantListing>,
    /// The message on why the engine was given whole files, if the user should know of that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub not_narrowed: Option<String>,
    #[serde(flatten)]
    pub outcome: JobOutcome,
}

impl JobRecord {
    pub fn name(&self) -> JobName {
        JobName { engine: self.engine.clone(), root: self.root.clone() }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum JobOutcome {
    /// The engine was not started, because no target has anything that it would mutate, or
    /// because none of its listed mutants was chosen.
    #[serde(rename = "idle")]
    NothingToMutate,
    Stopped {
        #[serde(rename = "stop")]
        kind: StopKind,
        /// The message for people.
        cause: String,
    },
    Ran {
        exit: i32,
        /// Whether the engine's output showed a clean end, whatever its exit code was.
        is_clean: bool,
        skipped_tests: bool,
        #[serde(rename = "vouching")]
        exit_coverage: ExitCoverage,
        /// The targets in packages that the engine did not see, sorted.
        passed_over: Vec<String>,
    },
}

/// Which files without mutants are explained by a job's clean exit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ExitCoverage {
    /// The engine was given the targets, so it found nothing to mutate in those without mutants.
    #[serde(rename = "targets")]
    Targets,
    /// The engine was not given the targets, so its exit covers what `--engine-exit` would.
    #[serde(rename = "exit")]
    AsEngineExit,
    /// The engine's report lists every file that it looked at, so the exit explains no other file.
    #[serde(rename = "none")]
    NoFiles,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 0, count: 1 };
    pub const MAX_COUNT: usize = 10_000;

    pub fn is_valid(&self) -> bool {
        self.index < self.count && self.count <= Self::MAX_COUNT
    }
}

impl RunManifest {
    pub fn read(file: &Path) -> Result<Self, ManifestError> {
        let text =
            files::read_text(file).map_err(|error| ManifestError::Unreadable(error.to_string()))?;
        Self::parse(&text)
    }

    fn parse(text: &str) -> Result<Self, ManifestError> {
        let unreadable = |error: serde_json::Error| ManifestError::Unreadable(error.to_string());
        let json: serde_json::Value = serde_json::from_str(text).map_err(unreadable)?;
        if json["mutjury_run"].as_u64().is_some_and(|version| version > LATEST_VERSION.into()) {
            return Err(ManifestError::TooNew);
        }
        let manifest: Self = serde_json::from_value(json).map_err(unreadable)?;
        manifest.validate()?;
        Ok(manifest)
    }

    fn validate(&self) -> Result<(), ManifestError> {
        let invalid =
            |field, value: &str| Err(ManifestError::Invalid { field, value: value.into() });
        if !self.shard.is_valid() {
            return invalid("shard", &format!("{}/{}", self.shard.index, self.shard.count));
        }
        if !is_valid_lane(&self.lane) {
            return invalid("lane", &self.lane);
        }
        for job in &self.jobs {
            if paths::escapes_root(&job.root) {
                return invalid("root", &job.root);
            }
            if paths::escapes_root(&job.folder) {
                return invalid("folder", &job.folder);
            }
        }
        Ok(())
    }

    /// The name of the collected run's folder. It differs for each part of one whole run.
    pub fn folder_name(&self) -> String {
        let mut name = String::from("run");
        if self.lane != DEFAULT_LANE {
            name = format!("run-{}", self.lane.replace('/', "+"));
        }
        let engine = self.engine.as_deref().unwrap_or("all");
        format!("{name}-{engine}-{}of{}", self.shard.index, self.shard.count)
    }

    /// The first version of the format that can express this run. A release that knows only version
    /// 1 must refuse a narrowed run, which it would take for a whole one.
    pub fn needed_version(&self) -> u32 {
        let is_new = self.scope == Some(ScopeMode::Change)
            || matches!(
                self.selection,
                ChangeRequest::CurrentBranch | ChangeRequest::SinceRecord { .. }
            )
            || self.jobs.iter().any(|job| job.listing.is_some());
        if is_new { LATEST_VERSION } else { 1 }
    }

    /// Whether this part of the run was to start the engine, or `--engine` left it out.
    pub fn includes_engine(&self, engine: &str) -> bool {
        self.engine.as_ref().is_none_or(|only| only == engine)
    }
}

/// What the parts of one run have to warn about. Every shard of a job has the same listing.
pub fn run_warnings<'a>(manifests: impl IntoIterator<Item = &'a RunManifest>) -> Vec<Warning> {
    let mut warnings = Vec::new();
    let mut seen_jobs = BTreeSet::new();
    let (mut sample, mut left_out) = (0, 0);
    for manifest in manifests {
        if !manifest.touched.is_empty() {
            warnings.push(Warning::TreeChanged { paths: manifest.touched.clone() });
        }
        for job in manifest.jobs.iter().filter(|job| seen_jobs.insert((&job.engine, &job.root))) {
            if let Some(cause) = job.not_narrowed.clone() {
                let job = job.name();
                warnings.push(Warning::NotNarrowed { job, cause });
            }
            if let Some(listing) = &job.listing {
                sample += listing.mutants().filter(|one| one.is_judged() && !one.is_extra).count();
                sample += listing.count(MutantChoice::OtherShard);
                left_out += listing.count(MutantChoice::NotSampled);
            }
        }
    }
    if left_out > 0 {
        warnings.push(Warning::Sampled { sample, in_scope: sample + left_out });
    }
    warnings
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::{Value, from_value, json, to_value};

    #[test]
    fn each_change_request_is_stored_as_it_was_released() {
        let diff = |text| ChangeRequest::Diff { file: "d".into(), text };
        let released = [
            (ChangeRequest::Base("main".into()), json!({"base": "main"})),
            (
                ChangeRequest::NightlyBase { lane: "l".into(), commit: None },
                json!({"baseline": {"lane": "l", "commit": null}}),
            ),
            (diff(DiffText::Read("t".into())), json!({"diff": {"file": "d", "text": {"Ok": "t"}}})),
            (
                diff(DiffText::Unreadable("e".into())),
                json!({"diff": {"file": "d", "text": {"Err": "e"}}}),
            ),
            (ChangeRequest::Targets(vec!["a".into()]), json!({"targets": ["a"]})),
            (ChangeRequest::FromCi, json!("unsaid")),
            (ChangeRequest::NoDiff, json!("nothing")),
        ];
        for (request, stored) in released {
            assert_eq!(to_value(&request).unwrap(), stored);
            assert_eq!(from_value::<ChangeRequest>(stored).unwrap(), request);
        }
    }

    #[test]
    fn each_released_outcome_is_read_and_written_unchanged() {
        let mut released = vec![
            json!({"outcome": "idle"}),
            json!({"outcome": "stopped", "stop": "no-runner", "cause": "c"}),
        ];
        for coverage in ["targets", "exit", "none"] {
            released.push(json!({
                "outcome": "ran", "exit": 0, "is_clean": false, "skipped_tests": false,
                "vouching": coverage, "passed_over": [],
            }));
        }
        for stored in released {
            let outcome: JobOutcome = from_value(stored.clone()).unwrap();
            assert_eq!(to_value(outcome).unwrap(), stored);
        }
    }

    fn error_with(key: &str, value: Value) -> Option<ManifestError> {
        let mut manifest = json!({
            "mutjury_run": 1, "selection": "nothing", "lane": "default", "is_full": true,
            "engines": [], "without_engine": [], "shard": {"index": 0, "count": 1}, "jobs": [],
            "touched": [],
        });
        manifest[key] = value;
        RunManifest::parse(&manifest.to_string()).err()
    }

    #[test]
    fn an_invalid_manifest_is_refused_with_the_field_and_its_value() {
        let invalid =
            |field, value: &str| Some(ManifestError::Invalid { field, value: value.into() });
        assert_eq!(error_with("lane", json!("web")), None);
        assert_eq!(error_with("lane", json!("a b")), invalid("lane", "a b"));
        assert_eq!(error_with("shard", json!({"index": 2, "count": 2})), invalid("shard", "2/2"));
        assert_eq!(error_with("mutjury_run", json!(3)), Some(ManifestError::TooNew));
    }
}
