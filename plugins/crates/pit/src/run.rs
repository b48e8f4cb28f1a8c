//! Tells `mutjury run` where a project uses PIT, and how to start it.

use crate::{Pit, build_tool};
use mutjury_sdk::run::{self, Job, Plan, Runner, Setup};
use mutjury_sdk::{ExitMeaning, Result, path};

impl Runner for Pit {
    fn detect(files: &[String]) -> Vec<Setup> {
        let roots = build_tool::roots_that_use_pit(files);
        run::group_by_root(files, |file| {
            path::ancestors(file).find_map(|(folder, _)| roots.get(folder).copied())?
        })
    }

    fn prepare(job: &Job) -> Result<Plan> {
        if job.takes_args() {
            return Ok(build_tool::find(job)?.plan(job));
        }
        // The user's own command may start PIT with any build tool, and writes PIT's XML.
        Ok(Plan { reports: Vec::new(), ..Plan::new(&[], Vec::new(), "") })
    }

    /// Maven and Gradle exit 1 for any failure. PIT runs tests in its own way, so only the build
    /// tool's run of the tests shows whether those are the cause.
    fn classify_exit(code: i32, output: &str) -> Option<ExitMeaning> {
        // A module of an inactive profile would make the tests' command fail in the same way.
        let is_module_unknown = output.contains("Could not find the selected project");
        (code == 1 && !is_module_unknown).then_some(ExitMeaning::Broken)
    }
}
