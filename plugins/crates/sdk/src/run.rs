//! The optional interface through which `mutjury run` starts an engine. Implement [`Runner`], and
//! pass the type to [`runner!`](crate::runner).

use crate::{ExitMeaning, Result, path, source, strings};
use std::collections::BTreeMap;

#[doc(hidden)]
pub mod bindings {
    wit_bindgen::generate!({
        path: "../../../schemas/plugin.wit",
        world: "running",
        pub_export_macro: true,
        with: {
            "mutjury:plugin/types@1.1.0": crate::bindings::mutjury::plugin::types,
            "mutjury:plugin/host@1.1.0": crate::bindings::mutjury::plugin::host,
        },
    });
}

pub use bindings::exports::mutjury::plugin::runner::{Job, Plan, Setup};

/// Tells the host how to start an engine. For a third-party plugin, the host calls only `prepare`.
pub trait Runner {
    /// Finds the folders in which the project runs the engine. `files` are the project's source,
    /// manifest and configuration files.
    fn detect(_files: &[String]) -> Vec<Setup> {
        Vec::new()
    }

    /// Returns the commands and arguments that mutate the job's targets.
    fn prepare(job: &Job) -> Result<Plan>;

    /// Interprets an exit code whose meaning shows only in the end of the engine's output. Return
    /// `None` to leave the decision to the report's [`exits`](crate::Run::exits).
    fn classify_exit(_code: i32, _output: &str) -> Option<ExitMeaning> {
        None
    }
}

impl<R: Runner> bindings::exports::mutjury::plugin::runner::Guest for R {
    fn detect(files: Vec<String>) -> Vec<Setup> {
        R::detect(&files)
    }

    fn prepare(job: Job) -> Result<Plan> {
        R::prepare(&job)
    }

    fn conclude(code: i32, output: String) -> Option<ExitMeaning> {
        R::classify_exit(code, &output)
    }
}

/// Exports a [`Runner`] from the crate.
#[macro_export]
macro_rules! runner {
    ($runner:ident) => {
        #[cfg(target_arch = "wasm32")]
        $crate::run::bindings::export!($runner with_types_in $crate::run::bindings);
    };
}

/// Groups files by the folder in which the engine runs for them. A file for which `root_of` returns
/// `None` is left out.
pub fn group_by_root<'a>(
    files: &'a [String],
    root_of: impl Fn(&'a str) -> Option<&'a str>,
) -> Vec<Setup> {
    let mut files_by_root: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for file in files {
        if let Some(root) = root_of(file) {
            files_by_root.entry(root).or_default().push(file.clone());
        }
    }
    files_by_root
        .into_iter()
        .map(|(root, files)| Setup { root: root.into(), files, extra: vec![] })
        .collect()
}

impl Setup {
    /// Records that the project does not mention the engine, and only could use it.
    pub fn mark_as_assumed(&mut self) {
        self.extra.push(("is-assumed".into(), "true".into()));
    }

    /// Keeps the engine from being started. The message says what is wrong, and then what to do.
    pub fn set_problem(&mut self, message: String) {
        self.extra.push(("problem".into(), message));
    }
}

impl Job {
    /// Finds the files and folders with one of these names in the job's root or in a folder above
    /// it, nearest first.
    pub fn find_nearby(&self, names: &[&str]) -> Vec<String> {
        let mut found = Vec::new();
        for folder in path::self_and_folders_above(&self.root) {
            let candidates = names.iter().map(|name| path::join(folder, name));
            found.extend(candidates.filter(|path| self.surroundings.contains(path)));
        }
        found
    }

    /// The number of mutants to try at once, if the user gave one.
    pub fn jobs(&self) -> Option<u32> {
        self.extra.iter().find(|(key, _)| key == "jobs")?.1.parse().ok()
    }

    /// Whether the host relies on the engine to notice every test that fails on the unmutated code.
    pub fn is_only_test_run(&self) -> bool {
        self.extra.iter().any(|(key, value)| key == "only-test-run" && value == "true")
    }

    /// Whether the engine gets the plugin's arguments, as it does unless the user configured a
    /// command without `{args}`.
    pub fn takes_args(&self) -> bool {
        self.command.is_empty() || self.command.iter().any(|word| word == "{args}")
    }

    /// Whether the command that the user configured has one of these options.
    pub fn has_option(&self, options: &[&str]) -> bool {
        self.command.iter().any(|word| options.iter().any(|option| word.starts_with(option)))
    }

    /// Reads a file as [`source::read`] does, by its path from the job's root.
    pub fn read(&self, path: &str) -> Option<String> {
        source::read(&path::join(&self.root, path))
    }
}

impl Plan {
    /// Creates a plan that runs `command` followed by `args`, and expects a report at `report`.
    pub fn new(command: &[&str], args: Vec<String>, report: &str) -> Self {
        let mut command = strings(command);
        command.push("{args}".into());
        Self {
            test: vec![],
            command,
            args,
            files: vec![],
            reports: vec![report.into()],
            lists_every_file: false,
            listing: vec![],
            probe: vec![],
            remedy: String::new(),
            programs: vec![],
            variables: vec![],
            extra: vec![],
        }
    }

    /// Promises that the engine runs the unmutated tests itself, and stops if they fail.
    pub fn engine_runs_tests(&mut self) {
        self.extra.push(("runs-tests".into(), "true".into()));
    }

    /// Asks the host to keep this folder for the next run. `by_products` are the other files and
    /// folders that the commands create, and that no later build needs.
    pub fn keep_build_folder(&mut self, folder: &str, by_products: &[&str]) {
        self.extra.push(("build-folder".into(), folder.into()));
        self.extra.extend(by_products.iter().map(|path| ("by-product".into(), path.to_string())));
    }

    /// Promises that the engine does not write its mutants into the source files.
    pub fn engine_does_not_edit_source(&mut self) {
        self.extra.push(("does-not-edit-source".into(), "true".into()));
    }

    /// Tells the host that the build tool does not remove what it built from a deleted file.
    pub fn build_keeps_stale_output(&mut self) {
        self.extra.push(("keeps-stale-output".into(), "true".into()));
    }

    /// Asks the host to add a folder below the job's root to the end of `PYTHONPATH`.
    pub fn extend_python_path(&mut self, folder: &str) {
        self.extra.push(("python-path".into(), folder.into()));
    }

    /// Sets an environment variable for all of the plan's commands. An empty value removes it.
    pub fn set_variable(&mut self, name: &str, value: &str) {
        self.variables.push((name.into(), value.into()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nearby_files_are_found_from_the_root_upwards() {
        let job = Job {
            root: "a/b".into(),
            targets: vec![],
            surroundings: strings(&[".venv", "a/b/venv", "a/other"]),
            command: vec![],
            extra: vec![],
        };
        assert_eq!(job.find_nearby(&[".venv", "venv"]), ["a/b/venv", ".venv"]);
    }
}
