//! A dump: one job and its result on each line, with no header and no total.

use crate::job::{Item, Job, Outcome};
use crate::sites;
use mutjury_sdk::{json::Stream, python::Module, source::Lines, *};
use std::collections::{BTreeMap, BTreeSet};

pub fn read(file: &str) -> Result<Run> {
    let (mut stream, mut ids) = (Stream::open(file)?, BTreeSet::new());
    let mut files: BTreeMap<String, Vec<Job>> = BTreeMap::new();
    while stream.next_document()? {
        let (item, outcome): (Item, Option<Outcome>) = stream.value()?;
        if !ids.insert(item.job_id.clone()) {
            return Err("it lists a job twice, as when one dump is appended to another; write it afresh".into());
        }
        let job = Job::new(item, outcome).ok_or("a job has no mutation; pass the file as the engine wrote it")?;
        files.entry(job.path()).or_default().push(job);
    }

    declare(&Vec::from_iter(files.keys().cloned()));
    for (path, jobs) in &files {
        let seen = Seen::compared(source::read(path).map(|source| fit(jobs, &source)));
        emit([File { seen, mutants: jobs.iter().map(Job::mutant).collect(), ..File::new(path) }]);
    }
    // It never runs the unmutated tests, and failing ones would leave no survivor.
    let has_survivor = files.values().flatten().any(|job| job.status.is_survivor());
    Ok(Run { baseline: if has_survivor { Baseline::Unknown } else { Baseline::Skipped }, ..Run::default() })
}

/// A dump lists even the jobs that were skipped, so a function that lacks any was written after it.
fn fit(jobs: &[Job], source: &str) -> bool {
    let (lines, module) = (Lines::new(source), Module::scan(source));
    let mutated: BTreeSet<_> = jobs.iter().map(|job| job.line().saturating_sub(1)).collect();
    let mut without_jobs = module.functions.iter().filter(|it| mutated.range(it.lines.clone()).next().is_none());
    jobs.iter().all(|job| job.fits(&lines)) && !without_jobs.any(|function| sites::surely_holds_one(&module, function))
}
