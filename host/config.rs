//! `mutjury.toml`. The comments on these types are the descriptions in `schemas/config.schema.json`.

use crate::finding::{ConfigFault, Misuse};
use crate::model::{Id, Percent};
use crate::paths::{self, Globs};
use crate::tree::{self, Tree};
use regex::Regex;
use schemars::JsonSchema;
use serde::Deserialize;
use std::path::Path;

pub const FILE_NAME: &str = "mutjury.toml";
pub const ARGS: &str = "{args}";
pub const TARGETS: &str = "{targets}";

/// The configuration of mutjury. Flags win over it.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// The lowest score that passes. It is 80 if no gate is set by a flag or a top-level key.
    pub threshold: Option<Percent>,
    /// The lowest score that each file must reach.
    pub file_threshold: Option<Percent>,
    /// The most survivors that pass.
    pub max_survivors: Option<u64>,
    /// The most new survivors that pass. It is left out without `--compare`.
    pub max_new: Option<u64>,
    pub scope: Scope,
    pub rule: Vec<Gate>,
    pub equivalent: Vec<Equivalent>,
    pub engine: Vec<Engine>,
    pub run: Run,
    pub plugin: Vec<Plugin>,
    /// Where it was read from.
    #[serde(skip)]
    pub path: String,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Scope {
    /// The source that must be mutation-tested, in place of what the layout suggests.
    pub production: Option<Globs>,
    /// Source that is never selected or judged.
    pub exclude: Globs,
    /// Further files whose change calls for a full run.
    pub full_run: Globs,
}

/// Bars that the mutants it matches must all meet.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Rule")]
pub struct Gate {
    pub paths: Option<Globs>,
    pub engine: Option<String>,
    pub threshold: Option<Percent>,
    pub file_threshold: Option<Percent>,
    pub max_survivors: Option<u64>,
    pub max_new: Option<u64>,
}

/// Survivors that no test can kill, named by `id`, or by `paths` with `pattern`. They count as ignored.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Equivalent {
    pub id: Option<String>,
    pub paths: Option<Globs>,
    pub pattern: Option<Pattern>,
    pub reason: String,
}

/// A regular expression, sought in `ORIGINAL -> REPLACEMENT` and in the engine's description of a mutant.
#[derive(Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct Pattern(#[schemars(with = "String")] pub Regex);

/// An engine that the project runs. With files in scope, it must have a report.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Engine {
    pub name: String,
    /// The folder that it runs in, from the repository root.
    #[serde(default)]
    pub root: String,
    /// Files, folders or globs, from `root`. The default is where the engine usually writes.
    #[serde(default)]
    pub reports: Vec<String>,
    /// For `run`: the program and arguments that run the unmutated tests. `[]` runs none.
    pub test: Option<Vec<String>>,
    /// For `run`: the program and arguments that start the engine. The argument `{args}` stands for the engine's own
    /// arguments for the selected files, and `{targets}` for the files themselves, from `root`.
    pub command: Option<Vec<String>>,
}

/// The disposable copy that `run` works in.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Run {
    /// Ignored files and folders that the tests do not need.
    pub leave_out: Globs,
    /// Ignored files and folders that are linked and not copied. What is written to them is written to the originals.
    pub link: Globs,
}

/// A third-party plugin.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Plugin {
    /// Its `.wasm` file, from the repository root.
    pub path: String,
    /// The SHA-256 of that file. Without it, mutjury stops and prints the whole entry.
    pub sha256: Option<String>,
}

impl Config {
    pub fn load(given: Option<&Path>, tree: &Tree) -> Result<Self, Misuse> {
        let file = given.map_or_else(|| tree.root.join(FILE_NAME), Path::to_owned);
        let unset = Self { path: tree.label(&file), ..Self::default() };
        if given.is_none() && file.symlink_metadata().is_err() {
            return Ok(unset);
        }
        let text = tree::read_text(&file).map_err(|error| unset.fault(ConfigFault::Unreadable(error.to_string())))?;
        let read: Self = toml::from_str(&text).map_err(|error| unset.fault(ConfigFault::Invalid(error.to_string())))?;
        let mut config = Self { path: unset.path, ..read };
        config.engine.iter_mut().for_each(|engine| engine.root = paths::join("", &engine.root));
        config.check().map_err(|fault| config.fault(fault))?;
        Ok(config)
    }

    pub fn fault(&self, fault: ConfigFault) -> Misuse {
        Misuse::Config { file: self.path.clone(), fault }
    }

    fn check(&self) -> Result<(), ConfigFault> {
        if self.rule.iter().any(|rule| rule.is_empty() || rule.paths.as_ref().is_some_and(|it| it.patterns.is_empty()))
        {
            return Err(ConfigFault::RuleWithoutGate);
        }
        let commands = || self.engine.iter().flat_map(|engine| [&engine.test, &engine.command]).flatten();
        let is_garbled = |word: &String| [ARGS, TARGETS].iter().any(|mark| word.contains(mark) && word != mark);
        if commands().flatten().any(is_garbled) || self.engine.iter().any(|engine| engine.command == Some(vec![])) {
            return Err(ConfigFault::Command);
        }
        self.equivalent.iter().try_for_each(|entry| match (&entry.id, &entry.paths, &entry.pattern) {
            _ if entry.reason.trim().is_empty() => Err(ConfigFault::EquivalentWithoutReason),
            (Some(id), None, None) if Id::parse(id).is_some() => Ok(()),
            (None, Some(_), Some(_)) => Ok(()),
            _ => Err(ConfigFault::EquivalentShape),
        })
    }

    /// Every gate in force: first the one over all mutants, then the rules.
    pub fn gates(&self, flags: Gate, is_compared: bool) -> Vec<Gate> {
        let in_force = |gate: Gate| Gate { max_new: gate.max_new.filter(|_| is_compared), ..gate };
        let mut main = in_force(Gate {
            threshold: flags.threshold.or(self.threshold),
            file_threshold: flags.file_threshold.or(self.file_threshold),
            max_survivors: flags.max_survivors.or(self.max_survivors),
            max_new: flags.max_new.or(self.max_new),
            ..Gate::default()
        });
        if main.is_empty() {
            main.threshold = Some(Percent::whole(80));
        }
        [main].into_iter().chain(self.rule.iter().cloned().map(in_force)).collect()
    }

    /// Those of the `[[engine]]` entries of this name.
    pub fn roots_of(&self, engine: &str) -> Vec<&str> {
        self.engine.iter().filter(|entry| entry.name == engine).map(|entry| &*entry.root).collect()
    }

    pub fn limits_new(&self) -> bool {
        self.max_new.is_some() || self.rule.iter().any(|rule| rule.max_new.is_some())
    }
}

impl Scope {
    /// Whether the configuration takes a file out of every judgement.
    pub fn leaves_out(&self, path: &str) -> bool {
        self.exclude.matches(path) || self.production.as_ref().is_some_and(|production| !production.matches(path))
    }
}

impl Gate {
    fn is_empty(&self) -> bool {
        self.threshold.is_none() && self.file_threshold.is_none() && self.max_survivors.or(self.max_new).is_none()
    }
}

impl TryFrom<String> for Pattern {
    type Error = regex::Error;

    fn try_from(pattern: String) -> Result<Self, Self::Error> {
        Regex::new(&pattern).map(Self)
    }
}
