//! An emulation of the parts of GitHub Actions that the example workflows use. Any other feature
//! makes the test fail.

use super::world::{Job, World, read_workflow, strings};
use crate::support::*;

/// An event that starts workflows.
pub struct Actions<'a> {
    world: &'a World,
    /// The context `github`.
    github: Value,
    variables: Vec<(&'a str, &'a str)>,
}

impl<'a> Actions<'a> {
    pub fn on(world: &'a World, event_name: &str, event: Value) -> Self {
        let reference = if event_name == "pull_request" { "refs/pull/7/merge" } else { "main" };
        let github = json!({
            "event_name": event_name,
            "event": event,
            "ref": reference,
            "repository": "acme/shop",
            "token": TOKEN,
        });
        Self { world, github, variables: Vec::new() }
    }

    pub fn with_variable(mut self, name: &'a str, value: &'a str) -> Self {
        self.variables.push((name, value));
        self
    }

    /// Runs the jobs without `needs`, then the rest. Returns the last job, unless it was skipped.
    pub fn run(&self, file: &str) -> Option<Job> {
        let workflow = read_workflow(file);
        if self.github["event_name"] != "workflow_run" {
            self.world.origin.write("../artifacts/none", "").remove("../artifacts");
        }
        let mut jobs: Vec<_> = workflow["jobs"].as_object().unwrap().values().collect();
        jobs.sort_by_key(|job| strings(&job["needs"]).len());
        let (mut all_green, mut last) = (true, None);
        for job in jobs {
            let may_start = all_green;
            for (index, matrix) in combinations(&job["strategy"]["matrix"]).into_iter().enumerate()
            {
                let context = json!({
                    "github": self.github,
                    "matrix": matrix,
                    "strategy": {"job-index": index},
                });
                last = if is_condition_met(&job["if"], &context, may_start) {
                    Some(self.run_job(job, context))
                } else {
                    None
                };
                all_green &= last.as_ref().is_some_and(|job| job.is_green);
            }
        }
        last
    }

    fn run_job(&self, definition: &Value, mut context: Value) -> Job {
        let (machine, reference) = (self.world.machine(), self.github["ref"].as_str().unwrap());
        context["runner"] = json!({"temp": machine.path.parent()});
        machine.write("../event.json", self.github["event"].to_string());
        let mut job = Job::on(machine.with_env(&self.variables).with_env(&[
            ("GITHUB_ACTIONS", "true"),
            ("GITHUB_EVENT_NAME", self.github["event_name"].as_str().unwrap()),
            ("GITHUB_EVENT_PATH", "../event.json"),
            ("GITHUB_STEP_SUMMARY", "../summary.md"),
            ("GITHUB_REF", reference),
            ("GITHUB_BASE_REF", if reference == "main" { "" } else { "main" }),
            ("GITHUB_SHA", &self.world.origin.commit_id(reference)),
            // A step gets the token only if its `env` asks for it.
            ("GITHUB_TOKEN", ""),
        ]));
        for step in definition["steps"].as_array().unwrap() {
            if is_condition_met(&step["if"], &context, job.is_green) {
                job.is_green &=
                    self.run_step(&mut job, step, &context) || step["continue-on-error"] == true;
            }
        }
        job
    }

    /// Returns whether the step succeeded.
    fn run_step(&self, job: &mut Job, step: &Value, context: &Value) -> bool {
        let input = |key| step["with"][key].as_str().map(|text| expand(text, context));
        let script = match step["uses"].as_str().map(|action| action.split('@').next().unwrap()) {
            None => expand(step["run"].as_str().unwrap(), context),
            Some("actions/checkout") => {
                let depth = step["with"]["fetch-depth"].as_u64().unwrap_or(1);
                self.world.check_out(&job.machine, self.github["ref"].as_str().unwrap(), depth);
                return true;
            }
            Some("actions/upload-artifact") => {
                let (path, kept) =
                    (input("path").unwrap(), format!("../../artifacts/{}", input("name").unwrap()));
                format!(
                    "[ -e {path} ] || exit 0; mkdir -p {kept}
                    if [ -d {path} ]; then cp -R {path}/. {kept}; else cp {path} {kept}; fi"
                )
            }
            Some("actions/download-artifact") => {
                assert!(input("name").is_some() || step["with"]["merge-multiple"] == true);
                let (path, names) =
                    (input("path").unwrap(), input("name").or(input("pattern")).unwrap());
                format!(
                    "shopt -s nullglob; for kept in ../../artifacts/{names}
                    do cp -R $kept/. {path}; done"
                )
            }
            Some(other) => panic!("{other} is not emulated"),
        };
        let variables = step["env"].as_object().into_iter().flatten();
        let variables: Vec<_> =
            variables.map(|(name, text)| (name, expand(text.as_str().unwrap(), context))).collect();
        job.run_script(
            &script,
            &Vec::from_iter(variables.iter().map(|(name, text)| (name.as_str(), text.as_str()))),
        )
    }
}

/// Returns the `matrix` context of each job in a matrix.
fn combinations(matrix: &Value) -> Vec<Value> {
    match matrix.as_object().and_then(|matrix| matrix.iter().next()) {
        None => vec![Value::Null],
        Some((key, list)) if key == "include" => list.as_array().unwrap().clone(),
        Some((key, list)) => {
            list.as_array().unwrap().iter().map(|value| json!({key: value})).collect()
        }
    }
}

fn is_condition_met(condition: &Value, context: &Value, is_green: bool) -> bool {
    let compares = |comparison: &str| match Vec::from_iter(comparison.split_whitespace())[..] {
        [left, sign @ ("==" | "!="), right] => {
            (evaluate(left, context) == evaluate(right, context)) == (sign == "==")
        }
        _ => panic!("{comparison} is not emulated"),
    };
    match condition.as_str() {
        None => is_green,
        Some("always()" | "${{ !cancelled() }}") => true,
        Some(condition) => is_green && condition.split("&&").all(compares),
    }
}

/// Replaces each `${{ expression }}` with its value.
fn expand(text: &str, context: &Value) -> String {
    let expression = regex::Regex::new(r"\$\{\{ (.*?) \}\}").unwrap();
    expression.replace_all(text, |found: &regex::Captures| evaluate(&found[1], context)).into()
}

fn evaluate(term: &str, context: &Value) -> String {
    if term.starts_with('\'') {
        return term.trim_matches('\'').into();
    }
    let found = context
        .pointer(&format!("/{}", term.replace('.', "/")))
        .unwrap_or_else(|| panic!("{term} is not set"));
    found.as_str().map_or(found.to_string(), Into::into)
}
