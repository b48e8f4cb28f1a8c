//! Makes StrykerJS try only some mutants. `hooks.mjs` does the work inside Stryker.

use crate::Stryker;
use crate::run::{REPORT, WRAPPER, named_config_file, wrapper_files};
use mutjury_sdk::Result;
use mutjury_sdk::narrow::{Choice, Narrower, Procedure, Progress};
use mutjury_sdk::run::Job;
use serde_json::json;

/// The `statusReason` of the mutants that Stryker is made to ignore.
pub const NOT_CHOSEN: &str = "Not chosen by mutjury";
const LISTING: &str = "mutjury.listing.json";

impl Narrower for Stryker {
    fn plan_listing(job: &Job) -> Result<Procedure> {
        if named_config_file(&job.command).is_some() {
            let message = "its command names a configuration file, so mutjury cannot add its own; \
                           give that file one of Stryker's default names, and remove it from the \
                           command";
            return Err(message.into());
        }
        let files = wrapper_files(job, json!({"listing": LISTING}));
        Ok(Procedure { files, ..Procedure::new(vec![WRAPPER.into()], LISTING) })
    }

    fn plan_trial(job: &Job, choices: &[Choice]) -> Result<Procedure> {
        let chosen: Vec<_> = choices.iter().map(|choice| (&choice.path, &choice.chosen)).collect();
        // A file with no chosen mutant need not be instrumented.
        let mut job = job.clone();
        job.targets.retain(|target| {
            choices.iter().any(|choice| choice.path == *target && !choice.chosen.is_empty())
        });
        let files = wrapper_files(&job, json!({"chosen": chosen, "reason": NOT_CHOSEN}));
        Ok(Procedure { files, ..Procedure::new(vec![WRAPPER.into()], REPORT) })
    }

    /// The reporter in `hooks.mjs` prints these lines.
    fn read_progress(progress: &mut Progress, line: &str) {
        if let Some(counts) = line.strip_prefix("Mutants tested: ")
            && let Some((done, total)) = counts.split_once(" of ")
            && let (Ok(done), Ok(total)) = (done.parse(), total.parse())
        {
            *progress = Progress { done, total: Some(total) };
        }
    }
}
