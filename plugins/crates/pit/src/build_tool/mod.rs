//! The build tools through which mutjury starts PIT.

pub mod gradle;
pub mod maven;

use crate::request::{self, Request};
use crate::results;
use mutjury_sdk::narrow::{Procedure, Step};
use mutjury_sdk::run::{Job, Plan};
use mutjury_sdk::{Result, path};
use std::collections::BTreeMap;

pub enum BuildTool {
    Maven(maven::Build),
    Gradle(gradle::Build),
}

/// Finds the build in the job's root. Where there are two, the one that uses PIT is taken.
pub fn find(job: &Job) -> Result<BuildTool> {
    let asks_for_gradle = job.command.first().map(|program| program.contains("gradle"));
    match (maven::Build::read(&job.root), gradle::Build::read(job)) {
        (Some(maven), None) => Ok(BuildTool::Maven(maven)),
        (Some(maven), Some(gradle))
            if !asks_for_gradle.unwrap_or(gradle.uses_pit() && !maven.uses_pit()) =>
        {
            Ok(BuildTool::Maven(maven))
        }
        (_, Some(gradle)) => Ok(BuildTool::Gradle(gradle)),
        (None, None) => Err("its folder has neither a pom.xml nor a Gradle script; set the key \
                             root of its [[engine]] to the folder of the top one, which must \
                             contain the modules"
            .into()),
    }
}

/// For each folder with a build file, returns the root of its build if that build uses PIT.
pub fn roots_that_use_pit(files: &[String]) -> BTreeMap<&str, Option<&str>> {
    let mut roots = maven::roots_that_use_pit(files);
    for (folder, root) in gradle::roots_that_use_pit(files) {
        let known = roots.entry(folder).or_default();
        *known = known.or(root);
    }
    roots
}

impl BuildTool {
    /// The plan has no arguments, because every run takes the steps of a procedure.
    pub fn plan(&self, job: &Job) -> Plan {
        let mut plan = Plan::new(&[], Vec::new(), &request::own_path(results::FILE));
        plan.lists_every_file = true;
        plan.engine_does_not_edit_source();
        match self {
            Self::Maven(build) => build.complete_plan(job, &mut plan),
            Self::Gradle(build) => build.complete_plan(job, &mut plan),
        }
        plan
    }

    pub fn procedure(&self, job: &Job, request: &Request) -> Procedure {
        let (files, steps) = match self {
            Self::Maven(build) => (maven::files(), build.steps(request)),
            Self::Gradle(_) => (gradle::files(), vec![Step::new(gradle::args())]),
        };
        Procedure {
            files: [request.files(job), files].concat(),
            steps,
            reports: vec![request::own_path(results::FILE)],
            extra: Vec::new(),
        }
    }
}

/// Starts the plan's commands with the project's wrapper script, or else with the tool's name.
fn set_programs(job: &Job, plan: &mut Plan, wrapper: &str, tool: &str) {
    let depth = |folder: &str| folder.split('/').filter(|name| !name.is_empty()).count();
    let program = match job.find_nearby(&[wrapper]).first() {
        Some(script) => match depth(&job.root) - depth(path::parent(script)) {
            0 => format!("./{wrapper}"),
            levels => format!("{}{wrapper}", "../".repeat(levels)),
        },
        None => tool.into(),
    };
    plan.command.insert(0, program);
    // The user's command may have options that the tests need too, such as a profile.
    let command = if job.command.is_empty() { &plan.command } else { &job.command };
    plan.test = command.iter().filter(|word| *word != "{args}").cloned().collect();
}
