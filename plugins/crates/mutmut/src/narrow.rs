//! Makes mutmut 3 try only some mutants.

use crate::config::Settings;
use crate::folder::STATS_FILE;
use crate::mutated_copy::VERSION_SEPARATOR;
use crate::run::{exact_pattern, output_folder, with_jobs};
use crate::{Mutmut, killers};
use mutjury_sdk::narrow::{Choice, Narrower, Procedure, Progress, Step};
use mutjury_sdk::run::Job;
use mutjury_sdk::{Result, path, strings};
use std::collections::BTreeSet;

/// No mutant has this name, because it has no module in front.
const NO_MUTANT: &str = "mutjury_only_lists";
/// What mutmut's versions print if pytest ran no test.
const NO_TEST_RAN: &[&str] = &["we could not find any test case", "no active tests found"];
/// Compiles the mutated modules, which are large, once and not in every retry. Python checks this
/// bytecode against a hash of its source.
const COMPILE: &str = "import pathlib, py_compile, sys
mode = py_compile.PycInvalidationMode.CHECKED_HASH
for meta in pathlib.Path(sys.argv[1]).rglob('*.py.meta'):
    py_compile.compile(str(meta.with_suffix('')), invalidation_mode=mode, quiet=2)";

impl Narrower for Mutmut {
    /// mutmut has no command that lists. It writes all mutants first, and then stops if it sees no
    /// test run or if no name matches. The next run goes on from there.
    fn plan_listing(job: &Job) -> Result<Procedure> {
        // A listing without mutants would look as if the code had nothing to mutate.
        if Settings::read(&job.root).unwrap_or_default().mutates_only_covered_lines() {
            let message = "with `mutate_only_covered_lines`, its listing lacks the code that no \
                           test runs; remove that setting";
            return Err(message.into());
        }
        let mut procedure = Procedure::new(with_jobs(job, [NO_MUTANT.into()]), &output_folder(job));
        // Writing the mutants takes far longer than trying one. They have no results yet.
        procedure.keep_generated_files();
        let step = &mut procedure.steps[0];
        // With the option twice, every version of pytest only prints its version.
        step.variables.push(("PYTEST_ADDOPTS".into(), "--version --version".into()));
        step.success_messages = strings(NO_TEST_RAN);
        // With another command, nothing shows that `python3` is there.
        if job.command.is_empty() {
            let command = strings(&["python3", "-I", "-c", COMPILE, &output_folder(job)]);
            procedure.steps.push(Step::of_command(command));
        }
        Ok(procedure)
    }

    /// The statistics are named as a report, so that the host removes any that the listing left.
    /// mutmut then runs the unmutated tests twice in one process, as in any first run. That exposes
    /// a test which passes only once, and which would otherwise seem to kill every mutant.
    fn plan_trial(job: &Job, choices: &[Choice]) -> Result<Procedure> {
        let args = with_jobs(job, choices.iter().flat_map(name_patterns));
        let folder = output_folder(job);
        let mut procedure = Procedure::new(args, &folder);
        procedure.reports.push(path::join(&folder, STATS_FILE));
        procedure.files = killers::pytest_plugin();
        // The pytest plugin only appends, so the host must remove the killers of an earlier trial.
        procedure.reports.push(path::join(&folder, killers::FILE));
        Ok(procedure)
    }

    /// The status line is like `⠋ 3/482  🎉 2 …`. Its total includes the mutants that were not
    /// named.
    fn read_progress(progress: &mut Progress, line: &str) {
        if let Some((counts, _)) = line.split_once('🎉')
            && let Some((done, _)) = counts.rsplit_once('/')
            && let Some(Ok(done)) = done.split_whitespace().last().map(str::parse)
        {
            progress.done = done;
        }
    }
}

/// One pattern stands for a function whose mutants are all chosen, to keep the command short.
fn name_patterns(choice: &Choice) -> BTreeSet<String> {
    let partly_chosen: BTreeSet<_> = choice.others.iter().map(|name| function_of(name)).collect();
    let pattern = |name: &String| match function_of(name) {
        function if partly_chosen.contains(function) => exact_pattern(name),
        function => format!("{}{VERSION_SEPARATOR}*", exact_pattern(function)),
    };
    choice.chosen.iter().map(pattern).collect()
}

fn function_of(name: &str) -> &str {
    name.rsplit_once(VERSION_SEPARATOR).map_or(name, |(function, _)| function)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_function_is_named_once_if_all_of_its_mutants_are_chosen() {
        let chosen = strings(&["-a.x_f__mutmut_1", "-a.x_f__mutmut_2", "-a.x_g__mutmut_1"]);
        let others = strings(&["-a.x_g__mutmut_2"]);
        let patterns =
            name_patterns(&Choice { path: "-a.py".into(), chosen, others, extra: vec![] });
        assert_eq!(Vec::from_iter(patterns), ["[-]a.x_f__mutmut_*", "[-]a.x_g__mutmut_1"]);
    }

    #[test]
    fn progress_comes_from_the_status_line() {
        let mut progress = Progress { done: 0, total: None };
        Mutmut::read_progress(&mut progress, "⠋ 3/482  🎉 2 🫥 0  ⏰ 0  🤔 0  🙁 1  🔇 0");
        Mutmut::read_progress(&mut progress, "🎉 shop.fee.x_fee__mutmut_7");
        assert_eq!((progress.done, progress.total), (3, None));
    }
}
