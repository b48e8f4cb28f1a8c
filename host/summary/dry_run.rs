//! Builds what `--dry-run` prints.

use crate::project::Project;
use crate::run::FinishedRun;
use crate::schema::{self, DryRunDocument, Message, MutantChoice, PlannedFile, PlannedMutant};
use crate::select::Selection;

pub fn dry_run<'a>(
    project: &Project,
    selection: &'a Selection,
    run: &'a FinishedRun,
) -> DryRunDocument<'a> {
    let mut reasons = run.problems_before_start(project, selection);
    let (mut mutants, mut whole_files) = (Vec::new(), Vec::new());
    for job in &run.manifest.jobs {
        let engine = job.engine.as_str();
        if let Some(problem) = run.why_stopped(project, job) {
            reasons.push(problem);
        } else if let Some(listing) = &job.listing {
            for file in &listing.files {
                for mutant in file.mutants.iter().filter(|one| one.choice == MutantChoice::Chosen) {
                    mutants.push(PlannedMutant { engine, file: &file.path, about: &mutant.about });
                }
            }
        } else if run.pending_jobs.contains(&job.folder) {
            whole_files.extend(job.targets.keys().map(|file| PlannedFile { engine, file }));
        }
    }
    mutants.sort_by_key(|mutant| (mutant.file, mutant.about.span()));

    let warnings = [selection.warnings(), schema::run_warnings([&run.manifest])].concat();
    DryRunDocument {
        base: selection.base.as_deref(),
        head: selection.head.as_deref(),
        reasons: reasons.iter().map(Message::from).collect(),
        warnings: warnings.iter().map(Message::from).collect(),
        mutants,
        whole_files,
        without_engine: &run.manifest.without_engine,
    }
}
