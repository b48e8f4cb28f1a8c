//! As much of GitLab CI as our pipeline uses.

use super::world::{Job, World, read_workflow, strings};
use crate::support::*;

/// Runs the merge request's pipeline. Returns the verdict's job, or None if it was skipped.
pub fn run(world: &World, variables: &[(&str, &str)]) -> Option<Job> {
    let pipeline = read_workflow("gitlab-ci.yml");
    let last = resolved(&pipeline, "mutation-verdict");
    let needed = strings(&last["needs"]).into_iter().map(|name| resolved(&pipeline, name));
    let needed: Vec<_> = needed.map(|it| (job(world, &it, variables, &[]), it)).collect();
    let may_start = last["rules"][0]["when"] == "always" || needed.iter().all(|(job, _)| job.is_green);
    may_start.then(|| job(world, &last, variables, &needed))
}

fn job(world: &World, definition: &Value, variables: &[(&str, &str)], needed: &[(Job, Value)]) -> Job {
    let mut job = Job::on(world.machine().env(variables).env(&[
        ("GITLAB_CI", "true"),
        ("CI_COMMIT_SHA", &world.origin.id("feature")),
        ("CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "main"),
        ("CI_MERGE_REQUEST_DIFF_BASE_SHA", &world.origin.id("main")),
    ]));
    world.check_out(&job.machine, "feature", 20);
    for (earlier, definition) in needed.iter().filter(|(job, it)| job.is_green || it["artifacts"]["when"] == "always") {
        let paths = strings(&definition["artifacts"]["paths"]).into_iter();
        for path in paths.filter(|path| earlier.machine.path.join(path).exists()) {
            job.machine.copy(earlier.machine.path.join(path), path);
        }
    }
    // Each line is a command whose failure ends the job.
    let script = |keys: &[&str]| Vec::from_iter(keys.iter().flat_map(|key| strings(&definition[key]))).join(" && ");
    job.is_green = job.step(&script(&["before_script", "script"]), &[]);
    job.step(&script(&["after_script"]), &[]);
    job
}

/// A job with what it `extends`.
fn resolved(pipeline: &Value, name: &str) -> Value {
    let own = pipeline[name].as_object().unwrap();
    let mut job = own.get("extends").map_or(json!({}), |parent| resolved(pipeline, parent.as_str().unwrap()));
    job.as_object_mut().unwrap().extend(own.clone());
    job
}
