//! An emulation of the parts of GitLab CI that the example pipeline uses.

use super::world::{Job, World, read_workflow, strings};
use crate::support::*;

/// A job that has run, with its definition in the pipeline.
struct FinishedJob {
    job: Job,
    definition: Value,
}

/// Runs the merge request's pipeline. Returns the verdict's job, unless it was skipped.
pub fn run(world: &World, variables: &[(&str, &str)]) -> Option<Job> {
    let pipeline = read_workflow("gitlab-ci.yml");
    let verdict = definition_of(&pipeline, "mutation-verdict");
    let mut needed = Vec::new();
    for name in strings(&verdict["needs"]) {
        let definition = definition_of(&pipeline, name);
        needed.push(FinishedJob { job: run_job(world, &definition, variables, &[]), definition });
    }
    let all_green = needed.iter().all(|finished| finished.job.is_green);
    if !all_green && verdict["rules"][0]["when"] != "always" {
        return None;
    }
    Some(run_job(world, &verdict, variables, &needed))
}

fn run_job(
    world: &World,
    definition: &Value,
    variables: &[(&str, &str)],
    needed: &[FinishedJob],
) -> Job {
    let mut job = Job::on(world.machine().with_env(variables).with_env(&[
        ("GITLAB_CI", "true"),
        ("CI_COMMIT_SHA", &world.origin.commit_id("feature")),
        ("CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "main"),
        ("CI_MERGE_REQUEST_DIFF_BASE_SHA", &world.origin.commit_id("main")),
    ]));
    world.check_out(&job.machine, "feature", 20);
    for finished in needed {
        copy_artifacts(finished, &job.machine);
    }
    // Each line is a command whose failure ends the job.
    let script = [strings(&definition["before_script"]), strings(&definition["script"])].concat();
    job.is_green = job.run_script(&script.join(" && "), &[]);
    job.run_script(&strings(&definition["after_script"]).join(" && "), &[]);
    job
}

fn copy_artifacts(from: &FinishedJob, to: &Project) {
    let artifacts = &from.definition["artifacts"];
    if !from.job.is_green && artifacts["when"] != "always" {
        return;
    }
    for path in strings(&artifacts["paths"]) {
        let source = from.job.machine.path.join(path);
        if source.exists() {
            to.copy(source, path);
        }
    }
}

/// Returns a job's definition, merged with the definition that it `extends`.
fn definition_of(pipeline: &Value, name: &str) -> Value {
    let own = pipeline[name].as_object().unwrap();
    let mut definition = match own.get("extends") {
        Some(parent) => definition_of(pipeline, parent.as_str().unwrap()),
        None => json!({}),
    };
    definition.as_object_mut().unwrap().extend(own.clone());
    definition
}
