//! The optional interface through which mutjury makes an engine try only some of its mutants.
//! Implement [`Narrower`] beside [`Runner`](crate::run::Runner), and pass the type to
//! [`narrower!`](crate::narrower).

use crate::Result;
use crate::run::Job;

#[doc(hidden)]
pub mod bindings {
    wit_bindgen::generate!({
        path: "../../../schemas/plugin.wit",
        world: "narrowing",
        pub_export_macro: true,
        with: {
            "mutjury:plugin/types@1.1.0": crate::bindings::mutjury::plugin::types,
            "mutjury:plugin/host@1.1.0": crate::bindings::mutjury::plugin::host,
        },
    });
}

use bindings::exports::mutjury::plugin::narrower;
pub use narrower::{Choice, Procedure, Progress, Step};

/// The form with which the host calls [`parse`](crate::Plugin::parse) for a listing.
pub const LISTING: &str = "listing";

/// Translates between the host's choice of mutants and the engine's options.
pub trait Narrower {
    /// Returns how to list the mutants of the job's targets without trying any. After an error, the
    /// host gives the engine whole files.
    fn plan_listing(job: &Job) -> Result<Procedure>;

    /// Returns how to try the chosen mutants, and as few others as the engine allows.
    fn plan_trial(job: &Job, choices: &[Choice]) -> Result<Procedure>;

    /// Returns how to try all mutants of the job's targets, if that takes other steps than the
    /// command of the job's plan.
    fn plan_whole_run(_job: &Job) -> Result<Option<Procedure>> {
        Ok(None)
    }

    /// Updates the progress from one more line of the engine's output.
    fn read_progress(_progress: &mut Progress, _line: &str) {}
}

impl<N: Narrower> narrower::Guest for N {
    fn plan_listing(job: narrower::Job) -> Result<Procedure> {
        N::plan_listing(&job.into())
    }

    fn plan_trial(job: narrower::Job, choices: Vec<Choice>) -> Result<Procedure> {
        N::plan_trial(&job.into(), &choices)
    }

    fn plan_whole_run(job: narrower::Job) -> Result<Option<Procedure>> {
        N::plan_whole_run(&job.into())
    }

    fn read_progress(mut progress: Progress, lines: Vec<String>) -> Progress {
        for line in lines {
            N::read_progress(&mut progress, &line);
        }
        progress
    }
}

/// Exports a [`Narrower`] from the crate.
#[macro_export]
macro_rules! narrower {
    ($narrower:ident) => {
        #[cfg(target_arch = "wasm32")]
        $crate::narrow::bindings::export!($narrower with_types_in $crate::narrow::bindings);
    };
}

impl From<narrower::Job> for Job {
    fn from(narrower::Job { root, targets, surroundings, command, extra }: narrower::Job) -> Self {
        Self { root, targets, surroundings, command, extra }
    }
}

impl Procedure {
    /// Creates a procedure that runs the job's command once with `args`, and leaves `report`.
    pub fn new(args: Vec<String>, report: &str) -> Self {
        Self {
            files: vec![],
            steps: vec![Step::new(args)],
            reports: vec![report.into()],
            extra: vec![],
        }
    }

    /// For a listing, promises that its report is a folder of files that were generated from the
    /// source, and that a retry may be given again.
    pub fn keep_generated_files(&mut self) {
        self.extra.push(("generates-files".into(), "true".into()));
    }
}

impl Step {
    /// Creates a step that runs the job's command with these arguments.
    pub fn new(args: Vec<String>) -> Self {
        Self { args, ..Self::of_command(vec![]) }
    }

    /// Has the host skip the step if this file, which the step creates, is there already.
    pub fn unless_exists(mut self, file: &str) -> Self {
        self.extra.push(("creates".into(), file.into()));
        self
    }

    /// Creates a step that runs this command in place of the job's. Only a built-in plugin may.
    pub fn of_command(command: Vec<String>) -> Self {
        Self {
            command,
            args: vec![],
            output: None,
            variables: vec![],
            success_messages: vec![],
            extra: vec![],
        }
    }
}
