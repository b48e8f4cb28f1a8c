//! What the rest of the host asks of a plugin and gets back. `schemas/plugin.wit` describes each
//! field in full, and `convert` translates between the two.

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
    /// The name and text of each file to write before the engine starts.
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
}
