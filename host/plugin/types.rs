//! What the rest of the host asks of a plugin and gets back. `schemas/plugin.wit` describes each
//! field in full, and `convert` translates between the two.

use crate::diagnostics::SizeLimit;
use crate::model::{CleanTestRun, Counts, ExitMeaning, LineRange, Mutant, SeenSource, Strings};
use crate::source::{Markers, MutationRules};
use std::num::NonZeroUsize;
use std::sync::MutexGuard;

/// What a plugin says about itself and its engine.
pub struct PluginDescription {
    pub name: String,
    pub version: String,
    /// A plugin without languages is language-agnostic.
    pub languages: Vec<LanguageDescription>,
    /// Globs for the engine's configuration files.
    pub configs: Vec<String>,
    /// The words by which a CI workflow or a script names the engine.
    pub keywords: Vec<String>,
    /// Where the engine writes its reports by default, from the folder that it runs in.
    pub places: Vec<String>,
    /// Globs for the files that reports consist of.
    pub report_files: Vec<String>,
    /// The names of the folders in which the engine keeps old results or working copies.
    pub scratch_folders: Vec<String>,
    /// Whether each path that the plugin declares is only the end of the real path.
    pub paths_are_suffixes: bool,
}

/// A language that an engine mutates.
pub struct LanguageDescription {
    pub extensions: Vec<String>,
    /// Globs for the files that mark the folder of a package.
    pub manifests: Vec<String>,
    /// Globs for tests that may be outside a folder of tests.
    pub tests: Vec<String>,
    /// Globs for source files that configure a tool.
    pub tooling: Vec<String>,
    /// Globs for the files that configure a test runner.
    pub test_settings: Vec<String>,
    /// The names of the files that are tests if they are directly in the folder of a package.
    pub top_tests: Vec<String>,
    /// How to set the engine up for a package that lacks it, as a clause for the user.
    pub setup_hint: Option<String>,
    /// `None` if the plugin does not say what its engine mutates.
    pub mutation_rules: Option<MutationRules>,
    pub markers: Markers,
}

/// A report that a plugin recognised among the files that it was shown.
pub struct RecognisedReport {
    /// A file or a folder, relative to the searched folder. It is empty for that folder itself.
    pub path: String,
    /// The plugin's name for the report's format, which it gets back when it parses the report.
    pub form: String,
    /// Where a richer form of the same run would be, from the folder that contains this report.
    pub richer_at: Vec<String>,
    /// Whether the report can be parsed in several partitions at once.
    pub is_divisible: bool,
}

/// The part of a report that one call parses. The index counts from 0.
#[derive(Clone, Copy)]
pub struct Partition {
    pub index: u32,
    pub count: u32,
}

/// Takes what a plugin parses from one report. All partitions of the report use the same receiver.
pub trait Receiver: Send + Sync {
    /// Takes the paths of the files that the report is about.
    fn declare(&self, paths: &[String]);
    /// Maps a path of the report into the working tree, because the plugin asks for its source.
    fn locate(&self, path: &str) -> Option<String>;
    /// Counts mutants that are about to be received against the limit.
    fn admit(&self, mutants: usize) -> Result<(), SizeLimit>;
    /// Locks the table in which the mutants' text is interned.
    fn strings(&self) -> MutexGuard<'_, Strings>;
    fn receive(&self, file: ParsedFile);
    /// Called with how many bytes of an input file the plugin has read.
    fn on_progress(&self, bytes_read: u64, size: u64);
}

/// One report's results for one source file.
#[derive(Default)]
pub struct ParsedFile {
    /// `None` for mutants that belong to no known file.
    pub path: Option<String>,
    /// The path from the repository root through a link, if the engine reached the file that way.
    pub linked_path: Option<String>,
    /// Whether the engine gave only the end of the real path.
    pub path_is_suffix: bool,
    pub engine: String,
    /// The name of the package, or an empty string if the plugin gave none.
    pub package: String,
    /// What the engine saw of the source, once for each time that the plugin emitted the file.
    pub sources: Vec<SeenSource>,
    pub mutants: Vec<Mutant>,
    /// Further mutants, which the report counts but does not list.
    pub tally: Counts,
    /// The text that the report has for the file, if the file is a test and not mutated source.
    pub test_text: Option<String>,
}

impl ParsedFile {
    /// The path and the engine, by which files are sorted and joined.
    pub fn key(&self) -> (&Option<String>, &str) {
        (&self.path, &self.engine)
    }

    /// Moves the contents of `other` into `self` if both have the same key. Returns whether it did.
    pub fn absorb(&mut self, other: &mut Self) -> bool {
        if self.key() != other.key() {
            return false;
        }
        self.sources.append(&mut other.sources);
        self.mutants.append(&mut other.mutants);
        self.tally += other.tally;
        true
    }

    /// Counts the listed mutants and the tally.
    pub fn counts(&self) -> Counts {
        let mut counts: Counts = self.mutants.iter().map(|mutant| mutant.status).collect();
        counts += self.tally;
        counts
    }
}

/// What a report says about its run as a whole. Paths are as the engine wrote them.
pub struct ParsedRun {
    /// Why the run cannot be taken as finished.
    pub unfinished: Option<String>,
    pub clean_test_run: CleanTestRun,
    /// The folder that the engine ran in, on its own machine.
    pub ran_in: Option<String>,
    /// What the engine was told to mutate, in the engine's own notation.
    pub targets: Option<Vec<String>>,
    /// The files whose results the engine copied from an earlier run.
    pub carried_over: Vec<String>,
    /// The files of which only some lines were mutated, with those lines.
    pub partly_mutated: Vec<(String, Vec<LineRange>)>,
    /// Whether the report has only the mutants of a change.
    pub is_narrowed: bool,
    /// Why a finished run has pending mutants.
    pub pending_cause: Option<String>,
    /// Why code that no test reaches may have no mutants.
    pub omits_uncovered: Option<String>,
    /// Whether the report repeats results in a format that is not their engine's own.
    pub is_copy: bool,
    /// What each exit code would mean for this run.
    pub exits: Vec<(i32, ExitMeaning)>,
    pub engine_threshold: Option<EngineThreshold>,
    /// The key and the name of each test, if the mutants refer to their tests by key.
    pub test_names: Option<Vec<(String, String)>>,
    /// The path of each test file, with the keys of its tests.
    pub tests_by_file: Vec<(String, Vec<String>)>,
    pub warnings: Vec<PluginWarning>,
}

/// The engine's own gate: it exits with this code if the score is below this percentage.
pub struct EngineThreshold {
    pub exit_code: i32,
    pub percent: f64,
}

#[derive(PartialEq)]
pub struct PluginWarning {
    pub code: String,
    pub message: String,
}

/// What a manifest or a configuration file says. Paths start at the repository root.
#[derive(Default)]
pub struct ParsedSettings {
    /// The part of the file that decides which tests run.
    pub tests: String,
    /// The files that may be loaded as part of this one.
    pub imports: Vec<String>,
    /// The files and folders that the engine is told to mutate.
    pub sources: Vec<String>,
}

/// A folder in which the project runs an engine.
pub struct DetectedSetup {
    pub root: String,
    /// The source files below the root that the engine is responsible for.
    pub files: Vec<String>,
    /// Whether the project does not mention the engine, and only could use it.
    pub is_assumed: bool,
    /// Why the engine's settings cannot be used.
    pub problem: Option<String>,
}

/// What a plugin is told about a job of `mutjury run`.
pub struct JobRequest {
    /// The folder that the engine runs in.
    pub root: String,
    /// The files to mutate, relative to `root`.
    pub targets: Vec<String>,
    /// The files and folders that are directly in `root` or in a folder above it.
    pub nearby_files: Vec<String>,
    /// The command that the user configured, or an empty list.
    pub command: Vec<String>,
    /// The value of `--jobs`.
    pub jobs: Option<NonZeroUsize>,
    /// Whether the engine's own run of the unmutated tests is to be the only one.
    pub is_only_test_run: bool,
}

/// A plugin's answer to a [`JobRequest`].
pub enum Preparation {
    /// The plugin does not implement the `runner` interface.
    NoRunner,
    /// The engine cannot be started. The plugin says why, and what to do.
    Refused(String),
    Plan(Box<RunPlan>),
}

/// How to run the tests and the engine for one job. Paths are relative to the job's root.
#[derive(Default)]
pub struct RunPlan {
    /// The command that runs the unmutated tests. It is empty if only the engine runs them.
    pub test: Vec<String>,
    /// The command that runs the engine, in which `{args}` stands for `args`.
    pub command: Vec<String>,
    /// The arguments that make the engine mutate only the targets.
    pub args: Vec<String>,
    /// The path and text of each file to write before the engine starts.
    pub files: Vec<(String, String)>,
    /// Where `args` make the engine write its reports.
    pub reports: Vec<String>,
    /// Whether a report lists every file that the engine considered, even one without mutants.
    pub lists_every_file: bool,
    /// The arguments that, in place of `args`, make the engine print the files that it sees.
    pub listing: Vec<String>,
    /// A command that succeeds if the engine is installed.
    pub probe: Vec<String>,
    /// How to install the engine, as a clause for the user.
    pub install_hint: String,
    /// The folders to search for programs before `PATH`, relative to the repository's root.
    pub program_folders: Vec<String>,
    /// Environment variables for all of the job's commands. An empty value removes the variable.
    pub variables: Vec<(String, String)>,
    /// The folder to add to the end of `PYTHONPATH`.
    pub python_path: Option<String>,
    /// Whether the engine, given `args`, runs the unmutated tests itself and stops if they fail.
    pub runs_tests: bool,
    /// The folders that are kept for the next run, relative to the job's root.
    pub build_folders: Vec<String>,
    /// Whether the build tool does not remove what it built from a deleted file.
    pub keeps_stale_output: bool,
    /// Whether the engine does not write its mutants into the source files.
    pub does_not_edit_source: bool,
    /// The files and folders that the commands create and that no later build needs.
    pub by_products: Vec<String>,
}
