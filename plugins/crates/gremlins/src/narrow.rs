//! Tells the launcher which mutants Gremlins is to try.

use crate::launcher::{self, Change, Work};
use crate::{Gremlins, left_out};
use mutjury_sdk::Result;
use mutjury_sdk::narrow::{Choice, Narrower, Procedure, Progress};
use mutjury_sdk::run::Job;

impl Narrower for Gremlins {
    /// With nothing to try, the launcher stops after the listing and runs no test.
    fn plan_listing(job: &Job) -> Result<Procedure> {
        let chosen = job.targets.iter().map(|target| (target.as_str(), Vec::new())).collect();
        Ok(launcher::procedure(job, &Work { chosen, ..Work::default() }))
    }

    fn plan_trial(job: &Job, choices: &[Choice]) -> Result<Procedure> {
        let mut work = Work::default();
        for Choice { path, chosen, .. } in choices.iter().filter(|file| !file.chosen.is_empty()) {
            let changes = chosen.iter().filter_map(|name| Change::from_name(name));
            work.chosen.insert(path, changes.collect());
        }
        Ok(launcher::procedure(job, &work))
    }

    fn plan_whole_run(job: &Job) -> Result<Option<Procedure>> {
        let mut work = Work::default();
        for target in &job.targets {
            if job.read(target).is_some_and(|source| left_out::is_left_out(target, &source)) {
                work.chosen.insert(target, Vec::new());
            } else {
                work.whole_files.push(target);
            }
        }
        Ok(Some(launcher::procedure(job, &work)))
    }

    fn read_progress(progress: &mut Progress, line: &str) {
        if let Some(total) = line.strip_prefix("mutants to try: ") {
            progress.total = total.parse().ok();
        } else if line.starts_with("mutant ") {
            progress.done += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn progress_counts_the_launchers_lines() {
        let mut progress = Progress { done: 0, total: None };
        for line in [
            "mutants to try: 3",
            "ok  \tshop/fee\t0.002s\tcoverage: 75.0% of statements",
            "mutant not-covered \"fee.go\":9:4",
            "mutant killed \"fee.go\":4:7 <= TestFee",
        ] {
            Gremlins::read_progress(&mut progress, line);
        }
        assert_eq!((progress.done, progress.total), (2, Some(3)));
    }
}
