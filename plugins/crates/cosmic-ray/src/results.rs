//! Reads what mutjury's distributor writes: a line that names the modules, and then lines like
//! those of a dump. A later line about a job replaces an earlier one.

use crate::job::{MutationJob, WorkItem, WorkResult};
use mutjury_sdk::json::Stream;
use mutjury_sdk::source::{self, LineIndex};
use mutjury_sdk::{Baseline, File, Result, Run, Seen, Status, declare, emit};
use serde::Deserialize;
use std::collections::BTreeMap;

#[derive(Deserialize)]
struct Header {
    cosmic_ray_modules: Vec<String>,
}

/// The jobs of one module, by the names of their mutants.
type Jobs = BTreeMap<String, MutationJob>;

/// Reads a listing or the results of a trial, and emits the mutants.
pub fn read(file: &str, is_listing: bool) -> Result<Run> {
    let modules = read_jobs_by_path(file)?;
    declare(modules.keys());
    for (path, jobs) in &modules {
        let matches = source::read(path).map(|text| {
            let source = LineIndex::new(&text);
            jobs.values().all(|job| job.matches(&source))
        });
        let mut mutants = Vec::new();
        for (name, job) in jobs {
            let mut mutant = job.to_mutant();
            if is_listing {
                mutant.set_name(name);
            }
            mutants.push(mutant);
        }
        emit([File { seen: Seen::from_comparison(matches), mutants, ..File::new(path) }]);
    }
    // The distributor tries no mutant before the unmutated tests have passed.
    let mut jobs = modules.values().flat_map(Jobs::values);
    let has_tried = jobs.any(|job| !matches!(job.status, Status::Pending | Status::Ignored));
    let baseline = if has_tried { Baseline::Passed } else { Baseline::Unknown };
    Ok(Run { baseline, ..Run::default() })
}

fn read_jobs_by_path(file: &str) -> Result<BTreeMap<String, Jobs>> {
    let mut stream = Stream::open(file)?;
    let header: Header = stream.value()?;
    let paths = header.cosmic_ray_modules.into_iter();
    let mut modules: BTreeMap<_, _> = paths.map(|path| (path, Jobs::new())).collect();
    while stream.next_document()? {
        let (item, result): (WorkItem, Option<WorkResult>) = stream.value()?;
        let name = item.job_id.clone();
        let job = MutationJob::new(item, result)
            .ok_or("a job in the report has no mutation; pass the file as mutjury wrote it")?;
        modules.entry(job.path()).or_default().insert(name, job);
    }
    Ok(modules)
}
