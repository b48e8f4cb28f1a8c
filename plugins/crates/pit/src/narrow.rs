//! Makes PIT list its mutants, and try only those on some lines.

use crate::Pit;
use crate::build_tool;
use crate::request::Request;
use mutjury_sdk::Result;
use mutjury_sdk::narrow::{Choice, Narrower, Procedure, Progress};
use mutjury_sdk::run::Job;
use std::collections::BTreeSet;

impl Narrower for Pit {
    /// With no tests to run, PIT reports every mutant as not covered, and starts no further JVM.
    fn plan_listing(job: &Job) -> Result<Procedure> {
        Ok(build_tool::find(job)?.procedure(job, &Request::for_whole_files(job, true)))
    }

    fn plan_trial(job: &Job, choices: &[Choice]) -> Result<Procedure> {
        let with_chosen = choices.iter().filter(|choice| !choice.chosen.is_empty());
        let targets =
            with_chosen.map(|choice| (choice.path.as_str(), lines_and_methods(choice))).collect();
        let mutant_count = choices.iter().map(|choice| choice.chosen.len() as u32).sum();
        let request = Request { only_lists: false, targets, mutant_count: Some(mutant_count) };
        Ok(build_tool::find(job)?.procedure(job, &request))
    }

    fn plan_whole_run(job: &Job) -> Result<Option<Procedure>> {
        Ok(Some(build_tool::find(job)?.procedure(job, &Request::for_whole_files(job, false))))
    }

    fn read_progress(progress: &mut Progress, line: &str) {
        if let Some((_, count)) = line.split_once("mutjury: results added: ") {
            progress.done = progress.done.saturating_add(count.trim().parse().unwrap_or(0));
        }
    }
}

/// Returns the lines and the methods to try. A mutant's name is its line, and for inlined code also
/// a space and its method.
///
/// A line is tried whole, because mutants with the same description differ only in their order. The
/// line of inlined code is worked out from the other mutants of its method, so that is tried whole.
fn lines_and_methods(choice: &Choice) -> Vec<&str> {
    let line_of = |name: &'_ String| name.split(' ').next().unwrap_or_default().to_owned();
    let lines = BTreeSet::from_iter(choice.chosen.iter().map(line_of));
    let names = choice.chosen.iter().chain(&choice.others);
    let on_those_lines = names.filter(|name| lines.contains(&line_of(name)));
    Vec::from_iter(BTreeSet::from_iter(on_those_lines.flat_map(|name| name.splitn(2, ' '))))
}

#[cfg(test)]
mod tests {
    use super::*;
    use mutjury_sdk::strings;

    #[test]
    fn a_chosen_line_brings_the_methods_whose_inlined_code_is_on_it() {
        let (chosen, others) = (strings(&["3", "3", "7"]), strings(&["7 is free", "8 total", "9"]));
        let choice = Choice { path: "A.kt".into(), chosen, others, extra: vec![] };
        assert_eq!(lines_and_methods(&choice), ["3", "7", "is free"]);
    }

    #[test]
    fn progress_adds_up_the_results_of_each_class() {
        let mut progress = Progress { done: 0, total: None };
        for line in ["mutjury: results added: 3", "Created 2 units", "mutjury: results added: 4"] {
            Pit::read_progress(&mut progress, line);
        }
        assert_eq!(progress.done, 7);
    }
}
