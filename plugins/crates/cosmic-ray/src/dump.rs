//! Reads a dump. Each line has one job and its result, and there is no header or total.

use crate::job::{MutationJob, WorkItem, WorkResult};
use crate::operators;
use mutjury_sdk::json::Stream;
use mutjury_sdk::python::Module;
use mutjury_sdk::source::{self, LineIndex};
use mutjury_sdk::{Baseline, File, Result, Run, Seen, declare, emit};
use std::collections::{BTreeMap, BTreeSet};

/// Reads a dump and emits its mutants.
pub fn read(file: &str) -> Result<Run> {
    let mut files = read_jobs_by_path(file)?;
    declare(files.keys());
    for (path, jobs) in &mut files {
        let text = source::read(path);
        let source = text.as_deref().map(LineIndex::new);
        for job in jobs.iter_mut() {
            job.apply_pragma(source.as_ref());
        }
        let matches = source.map(|source| jobs_match(jobs, &source));
        emit([File {
            seen: Seen::from_comparison(matches),
            mutants: jobs.iter().map(MutationJob::to_mutant).collect(),
            ..File::new(path)
        }]);
    }
    // cosmic-ray does not run the unmutated tests. If they failed, every mutant would look killed,
    // so only a survivor rules that out.
    let has_survivor = files.values().flatten().any(|job| job.status.is_survivor());
    let baseline = if has_survivor { Baseline::Unknown } else { Baseline::Skipped };
    let mut run = Run { baseline, ..Run::default() };
    if let Some(cause) = files.values().flatten().find_map(|job| job.pending_cause) {
        run.explain_pending(cause);
    }
    Ok(run)
}

fn read_jobs_by_path(file: &str) -> Result<BTreeMap<String, Vec<MutationJob>>> {
    let mut stream = Stream::open(file)?;
    let mut job_ids = BTreeSet::new();
    let mut files: BTreeMap<String, Vec<MutationJob>> = BTreeMap::new();
    while stream.next_document()? {
        let (item, result): (WorkItem, Option<WorkResult>) = stream.value()?;
        if !job_ids.insert(item.job_id.clone()) {
            let message = "the dump lists a job twice, perhaps because two dumps were joined; \
                           write the dump again, to an empty file";
            return Err(message.into());
        }
        let job = MutationJob::new(item, result)
            .ok_or("a job in the dump has no mutation; pass the file as the engine wrote it")?;
        files.entry(job.path()).or_default().push(job);
    }
    Ok(files)
}

/// Whether the jobs were made from this source. A dump lists even the jobs that were skipped, so a
/// function that has something to mutate and no job was added after the run.
fn jobs_match(jobs: &[MutationJob], source: &LineIndex) -> bool {
    if !jobs.iter().all(|job| job.matches(source)) {
        return false;
    }
    let module = Module::scan(source.text);
    let mutated_lines: BTreeSet<_> = jobs.iter().map(|job| job.line().saturating_sub(1)).collect();
    module.functions.iter().all(|function| {
        let has_job = mutated_lines.range(function.lines.clone()).next().is_some();
        has_job || !operators::certainly_has_mutants(&module, function)
    })
}
