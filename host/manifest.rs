//! What one `run` records beside the engines' output. Together they are a *piece*, and `report` joins pieces.

use crate::finding::{Stop, Warning};
use crate::tree::{self, Tree};
use crate::{model, paths, scope, select};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;

pub const FILE_NAME: &str = "mutjury-run.json";
pub const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    pub mutjury_run: u32,
    pub commit: Option<String>,
    pub selection: select::Request,
    /// None for `auto`.
    pub scope: Option<scope::Mode>,
    pub lane: String,
    /// The whole run, of which this piece may be a part, is over every production file.
    pub is_full: bool,
    /// Each engine of the project, with its files in the whole run.
    pub engines: Vec<Share>,
    /// The selected files that are no engine's.
    pub without_engine: Vec<String>,
    /// `--engine`.
    pub engine: Option<String>,
    pub shard: Shard,
    pub jobs: Vec<Job>,
    /// The user's files that changed meanwhile.
    pub touched: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Share {
    pub name: String,
    pub root: String,
    pub files: Vec<String>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

/// One engine in one root.
#[derive(Serialize, Deserialize)]
pub struct Job {
    pub engine: String,
    pub root: String,
    /// The name of the folder beside the manifest that holds its output.
    pub folder: String,
    /// With their hashes.
    pub targets: BTreeMap<String, String>,
    #[serde(flatten)]
    pub outcome: Outcome,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum Outcome {
    /// No target holds anything that it would mutate.
    Idle,
    Stopped {
        stop: Stop,
        cause: String,
    },
    Ran {
        exit: i32,
        /// Its output showed that, whatever the code.
        is_clean: bool,
        skipped_tests: bool,
        vouching: Vouching,
        /// The targets in packages that it did not see.
        passed_over: Vec<String>,
    },
}

/// What a clean exit says of a file that has no mutants.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Vouching {
    /// The engine was given the targets, and found none in it.
    Targets,
    /// It was not given them, so its exit counts as `--engine-exit` would.
    Exit,
    /// The report would list the file, had the engine looked at it.
    None,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 0, count: 1 };
    pub const MOST: usize = 10_000;

    pub fn is_valid(&self) -> bool {
        self.index < self.count && self.count <= Self::MOST
    }
}

impl Manifest {
    /// The error is None for one that a later release wrote.
    pub fn read(file: &Path) -> Result<Self, Option<String>> {
        let text = tree::read_text(file).map_err(|error| error.to_string())?;
        let json: serde_json::Value = serde_json::from_str(&text).map_err(|error| error.to_string())?;
        if json["mutjury_run"].as_u64().is_some_and(|version| version > VERSION.into()) {
            return Err(None);
        }
        let manifest: Self = serde_json::from_value(json).map_err(|error| error.to_string())?;
        let is_within = |job: &Job| !paths::leaves_root(&job.root) && !paths::leaves_root(&job.folder);
        let is_sound =
            manifest.shard.is_valid() && model::is_lane(&manifest.lane) && manifest.jobs.iter().all(is_within);
        if is_sound { Ok(manifest) } else { Err(Some("its shard, lane or a folder is impossible".into())) }
    }

    /// That of its folder, which no other piece of the same run has.
    pub fn name(&self) -> String {
        let lane = if self.lane == model::DEFAULT_LANE {
            "run".into()
        } else {
            format!("run-{}", self.lane.replace('/', "+"))
        };
        format!("{lane}-{}-{}of{}", self.engine.as_deref().unwrap_or("all"), self.shard.index, self.shard.count)
    }

    pub fn warning(&self) -> Option<Warning> {
        (!self.touched.is_empty()).then(|| Warning::Touched { paths: self.touched.clone() })
    }

    pub fn covers(&self, engine: &str) -> bool {
        self.engine.as_ref().is_none_or(|only| only == engine)
    }
}

/// Of a file's text, so the same wherever it is checked out.
pub fn hash(tree: &Tree, path: &str) -> String {
    format!("{:032x}", xxhash_rust::xxh3::xxh3_128(tree.read(path).unwrap_or_default().as_bytes()))
}
