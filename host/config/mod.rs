//! Reads `mutjury.toml`. The doc comments on these types are the descriptions in
//! `schemas/config.schema.json`.

mod edit;
mod noise;

pub use edit::{NewEquivalent, add_engine, add_equivalent};
pub use noise::{CallPattern, NoiseConfig};

use crate::diagnostics::{ConfigError, Error};
use crate::files::{self, WorkingTree};
use crate::model::{Gate, Globs, Mutant, MutantId, Percent, ScopeChoice, Strings, paths};
use regex::Regex;
use schemars::JsonSchema;
use serde::Deserialize;
use std::num::NonZeroUsize;
use std::path::Path;

pub const FILE_NAME: &str = "mutjury.toml";
/// In a command, stands for the engine's own arguments for the selected files.
pub const ARGS: &str = "{args}";
/// In a command, stands for the selected files.
pub const TARGETS: &str = "{targets}";
/// In a command, stands for the number of mutants to try at once.
pub const JOBS: &str = "{jobs}";
const DEFAULT_THRESHOLD: Percent = Percent::whole(80);
const DEFAULT_MAX_RECHECKS: usize = 100;

/// The configuration of mutjury. A flag overrides the key of the same name.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// The lowest score that passes. The default is 80, unless a flag or a top-level key sets
    /// another gate.
    pub threshold: Option<Percent>,
    /// The lowest score that each file must reach.
    pub file_threshold: Option<Percent>,
    /// The largest number of survivors that passes.
    pub max_survivors: Option<u64>,
    /// The largest number of new survivors that passes. This gate applies only with `--compare` or
    /// a record.
    pub max_new: Option<u64>,
    /// The largest number of mutants to try, under the scopes `change` and `lines`. If more are in
    /// scope, a sample is tried.
    pub max_mutants: Option<NonZeroUsize>,
    /// The largest number of recorded kills to try again because of edited tests. The default is
    /// 100, and 0 switches rechecks off.
    pub max_rechecks: Option<usize>,
    pub scope: ScopeConfig,
    pub noise: NoiseConfig,
    pub rule: Vec<Gate>,
    pub equivalent: Vec<Equivalent>,
    pub engine: Vec<EngineConfig>,
    pub run: RunConfig,
    pub plugin: Vec<PluginConfig>,
    /// The file that the configuration was read from.
    #[serde(skip)]
    pub path: String,
}

/// Which files and mutants are judged.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Scope")]
pub struct ScopeConfig {
    /// Which mutants are judged. The default is `change` for `check`, and `auto` for `run` and
    /// `report`.
    pub mode: Option<ScopeChoice>,
    /// The source files that must be mutation-tested. Without this key, mutjury decides by each
    /// file's path.
    pub production: Option<Globs>,
    /// The source files that are never selected or judged.
    pub exclude: Globs,
    /// Further files whose change calls for a full run.
    pub full_run: Globs,
}

/// Accepts survivors that no test can kill, named by `id`, or by `paths` and `pattern`. An accepted
/// survivor counts as ignored.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Equivalent {
    pub id: Option<String>,
    pub paths: Option<Globs>,
    pub pattern: Option<Pattern>,
    pub reason: String,
}

/// A regular expression that is searched for in `ORIGINAL -> REPLACEMENT` and in the engine's
/// description of a mutant.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct Pattern(#[schemars(with = "String")] pub Regex);

/// An engine that the project runs. If the engine has files in scope, it must have a report.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Engine")]
pub struct EngineConfig {
    pub name: String,
    /// The folder that the engine runs in, relative to the repository root.
    #[serde(default)]
    pub root: String,
    /// The engine's reports, as files, folders or globs relative to `root`. The default is where
    /// the engine usually writes.
    #[serde(default)]
    pub reports: Vec<String>,
    /// For `run`: the program and arguments that run the unmutated tests. `[]` skips those tests.
    pub test: Option<Vec<String>>,
    /// For `run`: the program and arguments that start the engine. The argument `{args}` stands for
    /// the engine's own arguments for the selected files, and `{targets}` for the files themselves,
    /// relative to `root`. `{jobs}` stands for the value of `--jobs`, or the number of cores.
    pub command: Option<Vec<String>>,
}

/// What goes into the disposable copy that `run` works in.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Run")]
pub struct RunConfig {
    /// Files and folders that git ignores and that the tests do not need. They are not copied.
    pub leave_out: Globs,
    /// Files and folders that git ignores and that are linked instead of copied. Anything that is
    /// written to them changes the originals.
    pub link: Globs,
}

/// A third-party plugin.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Plugin")]
pub struct PluginConfig {
    /// The plugin's `.wasm` file, relative to the repository root.
    pub path: String,
    /// The SHA-256 of that file. If it is missing, mutjury stops and prints the complete entry.
    pub sha256: Option<String>,
}

impl Config {
    /// Reads the file given with `--config`, or else `mutjury.toml` if the project has one.
    pub fn load(given: Option<&Path>, tree: &WorkingTree) -> Result<Self, Error> {
        let defaults = Self::defaults_for(given, tree);
        let file = given.map_or_else(|| tree.root.join(FILE_NAME), Path::to_owned);
        if given.is_none() && file.symlink_metadata().is_err() {
            return Ok(defaults);
        }
        let path = defaults.path;
        let text =
            files::read_text(&file).map_err(|error| ConfigError::Unreadable(error.to_string()));
        match text.and_then(|text| Self::parse(&text)) {
            Ok(config) => Ok(Self { path, ..config }),
            Err(error) => Err(Error::Config { file: path, error }),
        }
    }

    /// The defaults, with the path of the file that [`Self::load`] would read.
    pub fn defaults_for(given: Option<&Path>, tree: &WorkingTree) -> Self {
        let path = given.map_or_else(|| FILE_NAME.into(), |file| tree.label(file));
        Self { path, ..Self::default() }
    }

    pub fn parse(text: &str) -> Result<Self, ConfigError> {
        let mut config: Self =
            toml::from_str(text).map_err(|error| ConfigError::Invalid(error.to_string()))?;
        for rule in &config.rule {
            if rule.is_empty() || rule.paths.as_ref().is_some_and(|paths| paths.patterns.is_empty())
            {
                return Err(ConfigError::RuleWithoutGate);
            }
        }
        for engine in &mut config.engine {
            engine.root = paths::normalise(&engine.root);
            engine.validate()?;
        }
        for equivalent in &config.equivalent {
            equivalent.validate()?;
        }
        Ok(config)
    }

    /// Every gate in force: first the gate over all mutants, then the rules.
    pub fn gates(&self, flags: &Gate, is_compared: bool) -> Vec<Gate> {
        let mut gates = vec![Gate {
            threshold: flags.threshold.or(self.threshold),
            file_threshold: flags.file_threshold.or(self.file_threshold),
            max_survivors: flags.max_survivors.or(self.max_survivors),
            max_new: flags.max_new.or(self.max_new),
            ..Gate::default()
        }];
        gates.extend_from_slice(&self.rule);
        if !is_compared {
            for gate in &mut gates {
                gate.max_new = None;
            }
        }
        if gates[0].is_empty() {
            gates[0].threshold = Some(DEFAULT_THRESHOLD);
        }
        gates
    }

    /// The roots of the `[[engine]]` entries with this name.
    pub fn roots_of(&self, engine: &str) -> Vec<&str> {
        self.engine.iter().filter(|entry| entry.name == engine).map(|entry| &*entry.root).collect()
    }

    pub fn accepts_id(&self, id: MutantId) -> bool {
        self.equivalent.iter().any(|entry| entry.mutant_id() == Some(id))
    }

    pub fn max_rechecks(&self) -> usize {
        self.max_rechecks.unwrap_or(DEFAULT_MAX_RECHECKS)
    }

    pub fn has_max_new(&self) -> bool {
        self.max_new.is_some() || self.rule.iter().any(|rule| rule.max_new.is_some())
    }
}

impl ScopeConfig {
    /// Whether the configuration takes a file out of every judgement.
    pub fn leaves_out(&self, path: &str) -> bool {
        self.exclude.matches(path)
            || self.production.as_ref().is_some_and(|production| !production.matches(path))
    }
}

impl Equivalent {
    pub fn mutant_id(&self) -> Option<MutantId> {
        MutantId::parse(self.id.as_deref()?)
    }

    fn validate(&self) -> Result<(), ConfigError> {
        if self.reason.trim().is_empty() {
            return Err(ConfigError::EquivalentWithoutReason);
        }
        match (&self.id, &self.paths, &self.pattern) {
            (Some(id), None, None) if MutantId::parse(id).is_some() => Ok(()),
            (None, Some(_), Some(_)) => Ok(()),
            _ => Err(ConfigError::EquivalentWithoutTarget),
        }
    }
}

impl Pattern {
    /// The pattern does not see the rest of the source line, because it would then also accept the
    /// other mutants on that line.
    pub fn describes(&self, mutant: &Mutant, strings: &Strings) -> bool {
        let original = strings.get(mutant.original).unwrap_or_default();
        let replacement = strings.get(mutant.replacement).unwrap_or_default();
        self.0.is_match(&format!("{original} -> {replacement}"))
            || strings.get(mutant.description).is_some_and(|words| self.0.is_match(words))
    }
}

impl TryFrom<String> for Pattern {
    type Error = regex::Error;

    fn try_from(pattern: String) -> Result<Self, Self::Error> {
        Regex::new(&pattern).map(Self)
    }
}

/// Whether one of a command's arguments is exactly this word, such as [`ARGS`].
pub fn has_word(command: &[String], word: &str) -> bool {
    command.iter().any(|other| other == word)
}

impl EngineConfig {
    /// Whether the plugin's arguments reach the engine.
    pub fn takes_args(&self) -> bool {
        self.command.as_ref().is_none_or(|command| has_word(command, ARGS))
    }

    /// A placeholder becomes several arguments, so it cannot be part of a longer argument.
    fn validate(&self) -> Result<(), ConfigError> {
        if self.command.as_ref().is_some_and(Vec::is_empty) {
            return Err(ConfigError::BadCommand);
        }
        for argument in self.test.iter().chain(&self.command).flatten() {
            for placeholder in [ARGS, TARGETS] {
                if argument.contains(placeholder) && argument != placeholder {
                    return Err(ConfigError::BadCommand);
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn main_gate(text: &str, flags: &Gate, is_compared: bool) -> Gate {
        Config::parse(text).unwrap().gates(flags, is_compared).remove(0)
    }

    #[test]
    fn the_default_threshold_applies_only_if_no_other_gate_does() {
        let threshold =
            |text, is_compared| main_gate(text, &Gate::default(), is_compared).threshold;
        assert_eq!(threshold("", false), Some(DEFAULT_THRESHOLD));
        assert_eq!(threshold("max_survivors = 3", false), None);
        assert_eq!(threshold("max_new = 0", true), None);
        assert_eq!(threshold("max_new = 0", false), Some(DEFAULT_THRESHOLD));
    }

    #[test]
    fn a_flag_overrides_only_its_own_key() {
        let flags = Gate { threshold: Some(Percent::whole(50)), ..Gate::default() };
        let gate = main_gate("threshold = 90\nmax_survivors = 3", &flags, false);
        assert_eq!((gate.threshold, gate.max_survivors), (flags.threshold, Some(3)));
    }
}
