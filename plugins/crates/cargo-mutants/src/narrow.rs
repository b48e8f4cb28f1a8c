//! Makes cargo-mutants try only some mutants.
//!
//! `--re` and `--in-diff` select too many. `--iterate` skips exactly the names in
//! `previously_caught.txt`, so the mutants that were not chosen are written there.

use crate::CargoMutants;
use crate::run::{self, OUTPUT_OPTIONS, Targets};
use mutjury_sdk::narrow::{Choice, Narrower, Procedure, Progress};
use mutjury_sdk::run::Job;
use mutjury_sdk::{Result, strings};
use std::collections::BTreeSet;

/// The first line of a list of skipped mutants. The engine copies it along with the names.
pub const NOT_CHOSEN: &str = "mutjury did not choose these mutants, and no run has caught them:";
const LISTING: &str = "mutjury.listing.json";
const OUTPUT: &str = "mutjury.out";

impl Narrower for CargoMutants {
    fn plan_listing(job: &Job) -> Result<Procedure> {
        if job.has_option(OUTPUT_OPTIONS) || job.has_option(&["--iterate", "--shard"]) {
            let message = "its command has --output, --iterate or --shard, so mutjury cannot tell \
                           it which mutants to skip; remove that option from the [[engine]]";
            return Err(message.into());
        }
        let Targets { mut args, files } = Targets::of(job)?;
        args.extend(strings(&["--list", "--json"]));
        let mut procedure = Procedure { files, ..Procedure::new(args, LISTING) };
        procedure.steps[0].output = Some(LISTING.into());
        Ok(procedure)
    }

    fn plan_trial(job: &Job, choices: &[Choice]) -> Result<Procedure> {
        let Targets { mut args, mut files } = Targets::of(job)?;
        args.extend(run::testing_args(job));
        args.extend(["--iterate".into(), format!("--output={OUTPUT}")]);
        let report = format!("{OUTPUT}/mutants.out");
        files.push((format!("{report}/previously_caught.txt"), skip_list(choices)));
        Ok(Procedure { files, ..Procedure::new(args, &report) })
    }

    fn read_progress(progress: &mut Progress, line: &str) {
        let mut words = line.split_whitespace();
        match (words.next(), words.next()) {
            (Some("Found"), Some(count)) => progress.total = count.parse().ok().or(progress.total),
            (Some("caught" | "MISSED" | "TIMEOUT" | "unviable"), Some(next))
                if next != "Unmutated" =>
            {
                progress.done += 1;
            }
            _ => {}
        }
    }
}

/// If two mutants have one name and only one is chosen, both are tried.
fn skip_list(choices: &[Choice]) -> String {
    let mut lines = vec![NOT_CHOSEN];
    for Choice { chosen, others, .. } in choices {
        let chosen: BTreeSet<_> = chosen.iter().collect();
        lines.extend(others.iter().filter(|name| !chosen.contains(name)).map(String::as_str));
    }
    lines.join("\n") + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_a_chosen_mutant_shares_is_not_skipped() {
        let (chosen, others) = (strings(&["a"]), strings(&["a", "b"]));
        let choice = Choice { path: "a.rs".into(), chosen, others, extra: vec![] };
        assert_eq!(skip_list(&[choice]), format!("{NOT_CHOSEN}\nb\n"));
    }

    #[test]
    fn progress_counts_the_mutants_and_not_the_baseline() {
        let mut progress = Progress { done: 0, total: None };
        for line in [
            "Found 3 mutants to test",
            "TIMEOUT  Unmutated baseline in 1s build + 9s test",
            "caught   a.rs:1:2: replace + with - in f in 0s build + 0s test",
            "MISSED   a.rs:1:2: replace + with * in f in 0s build + 0s test",
        ] {
            CargoMutants::read_progress(&mut progress, line);
        }
        assert_eq!((progress.done, progress.total), (2, Some(3)));
    }
}
