//! The optional interface by which `mutjury run` starts an engine. Implement [`Runner`], and name the type in
//! [`runner!`](crate::runner).

use crate::{ExitMeaning, Result, path};

#[doc(hidden)]
pub mod bindings {
    wit_bindgen::generate!({
        path: "../../../schemas/plugin.wit",
        world: "running",
        pub_export_macro: true,
        with: {
            "mutjury:plugin/types@1.0.0": crate::bindings::mutjury::plugin::types,
            "mutjury:plugin/host@1.0.0": crate::bindings::mutjury::plugin::host,
        },
    });
}

pub use bindings::exports::mutjury::plugin::runner::{Job, Plan, Setup};

pub trait Runner {
    /// Where the project runs the engine, given its source, manifest and configuration files.
    fn detect(_files: &[String]) -> Vec<Setup> {
        Vec::new()
    }

    fn prepare(job: &Job) -> Result<Plan>;

    fn conclude(_code: i32, _output: &str) -> Option<ExitMeaning> {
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
        R::conclude(code, &output)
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

/// Groups files by the root that each is run from, if any.
pub fn setups<'a>(files: &'a [String], root_of: impl Fn(&'a str) -> Option<&'a str>) -> Vec<Setup> {
    let mut by_root = std::collections::BTreeMap::<_, Vec<_>>::new();
    for (root, file) in files.iter().filter_map(|file| Some((root_of(file)?, file))) {
        by_root.entry(root).or_default().push(file.clone());
    }
    by_root.into_iter().map(|(root, files)| Setup { root: root.into(), files, extra: vec![] }).collect()
}

impl Job {
    /// The files and folders with one of these names in the root or above it, nearest first.
    pub fn around(&self, names: &[&str]) -> Vec<String> {
        let inside = path::join(&self.root, "file");
        let candidates = path::splits(&inside).flat_map(|(folder, _)| names.iter().map(|it| path::join(folder, it)));
        candidates.filter(|path| self.surroundings.contains(path)).collect()
    }

    /// A file of the root, if the host lends it.
    pub fn read(&self, name: &str) -> Option<String> {
        crate::source::read(&path::join(&self.root, name))
    }
}

impl Plan {
    /// For a command that ends in the engine's arguments.
    pub fn new(command: &[&str], args: Vec<String>, report: &str) -> Self {
        Self {
            test: vec![],
            command: crate::strings(&[command, &["{args}"]].concat()),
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

    pub fn with_variables(self, variables: &[(&str, &str)]) -> Self {
        Self {
            variables: variables.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect(),
            ..self
        }
    }
}
