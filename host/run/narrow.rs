//! The phase in which each engine lists its mutants, and the choice among them.

use super::commands::{EngineCommands, plugin_crashed};
use super::execute::Executor;
use super::generated::GeneratedFiles;
use super::job::EngineJob;
use super::job_log::JobLog;
use super::listing::{self, ListingError, Wanted};
use super::procedure::{ProcedureEnd, reset_copy, run_procedure};
use super::progress::CommandProgress;
use super::{reports, sample, shards};
use crate::cache::GENERATED_FOLDER;
use crate::diagnostics::{NarrowingError, RunError, RunProgress};
use crate::model::{LineSet, paths};
use crate::noise::NoiseRules;
use crate::plugin::{FileChoice, Narrower, Procedure};
use crate::retry::Retry;
use crate::schema::{JobOutcome, JobRecord, ListedMutant, MutantChoice, MutantListing};
use crate::select::Equivalents;
use crate::terminal;
use std::io;

/// Gives the job its listing or, if the engine cannot make one, its share of whole files.
pub fn list(executor: &Executor, job: &mut EngineJob) -> Result<(), RunError> {
    let (Some(commands), Some(narrower)) = (&job.commands, job.engine.narrower()) else {
        return Ok(());
    };
    match find_listing(executor, commands, narrower, &job.record, &mut job.log) {
        Ok((listing, places)) => {
            job.record.listing = Some(listing);
            job.listing_places = places;
        }
        Err(ListingError::CannotNarrow(why)) => {
            log::debug!("{} gets whole files: {why}", commands.name);
            job.use_whole_files(executor.project, executor.options, &why);
        }
        Err(ListingError::Stopped(error)) => return Err(error),
    }
    Ok(())
}

/// Returns the listing of the last run or a new one, and where its reports are in the copy.
fn find_listing(
    executor: &Executor,
    commands: &EngineCommands,
    narrower: Narrower,
    record: &JobRecord,
    log: &mut JobLog,
) -> Result<(MutantListing, Vec<String>), ListingError> {
    let (project, copy, job) = (executor.project, &executor.copy.root, &commands.name);
    let procedure = narrower
        .plan_listing(&commands.request, &project.tree)
        .map_err(|crash| plugin_crashed(job, crash))?
        .map_err(NarrowingError::Refused)?;
    let folders = if procedure.generates_files { procedure.reports.as_slice() } else { &[] };
    let generated = GeneratedFiles { project, root: &job.root, folders };

    let listing = if let Some(retry) = executor.options.retry
        && let Some(earlier) = retry.listing_for(record)
        && restore_listing(executor, commands, retry, &generated).is_ok()
    {
        log::debug!(
            "{job} need not list its mutants, because they are the same as in the last run"
        );
        wanted(executor, record).choose_again(record, earlier)
    } else {
        run_listing(executor, commands, &procedure, record, log)?
    };
    if executor.options.may_be_retried() {
        generated.copy(copy, &executor.run_folder.generated(), |_| true).map_err(RunError::from)?;
    }
    Ok((listing, procedure.reports))
}

/// Makes the copy ready for a trial, as the last run's listing did.
fn restore_listing(
    executor: &Executor,
    commands: &EngineCommands,
    retry: &Retry,
    generated: &GeneratedFiles,
) -> io::Result<()> {
    let copy = &executor.copy.root;
    executor.copy.restore()?;
    reports::remove_old(executor.project, copy, commands)?;
    reports::remove_at(executor.project, copy, generated.root, generated.folders)?;
    generated.copy(&retry.folder.join(GENERATED_FOLDER), copy, |source| retry.has_same_text(source))
}

fn run_listing(
    executor: &Executor,
    commands: &EngineCommands,
    procedure: &Procedure,
    record: &JobRecord,
    log: &mut JobLog,
) -> Result<MutantListing, ListingError> {
    let (job, copy) = (&commands.name, &executor.copy.root);
    let files = record.targets.len();
    terminal::eprint_message(&RunProgress::Listing { job: job.clone(), files });

    let unseen = reset_copy(executor, commands, record)?;
    reports::remove_at(executor.project, copy, &job.root, &procedure.reports)
        .map_err(RunError::from)?;
    let failure = match run_procedure(executor, commands, procedure, CommandProgress::new, log) {
        Ok(end) if end.has_succeeded() => None,
        Ok(ProcedureEnd { exit, .. }) | Err(RunError::StepFailed { exit, .. }) => Some(exit),
        Err(error) => return Err(error.into()),
    };
    if let Some(exit) = failure {
        let cause = log.cause().unwrap_or_default().into();
        return Err(NarrowingError::ListingFailed { exit, cause }.into());
    }

    let wanted = wanted(executor, record);
    let mut listing = listing::read(executor.project, copy, commands, &procedure.reports, &wanted)?;
    listing.passed_over.extend(unseen);
    listing.passed_over.sort();
    listing.passed_over.dedup();
    Ok(listing)
}

fn wanted<'a>(executor: &'a Executor, record: &'a JobRecord) -> Wanted<'a> {
    let targets = record.targets.keys().map(|path| (path.as_str(), lines_in_scope(executor, path)));
    Wanted {
        targets: targets.collect(),
        equivalents: Equivalents::new(executor.project, executor.selection),
        skips_equivalents: executor.options.is_by_line(),
        noise: NoiseRules::new(&executor.project.config.noise, executor.options.scope),
        tree: &executor.project.tree,
    }
}

/// Takes the sample over all jobs together, then this shard's part of each job, and adds the
/// rechecks. In a retry, the outcomes that stand are kept. A job with no mutant left is finished.
pub fn choose(executor: &Executor, jobs: &mut [EngineJob]) {
    if let Some(size) = executor.options.max_mutants {
        let mut files = Vec::new();
        for listing in jobs.iter_mut().filter_map(|job| job.record.listing.as_mut()) {
            for file in &mut listing.files {
                let lines = lines_in_scope(executor, &file.path);
                files.push((file, lines));
            }
        }
        sample::take(files, size.get());
    }
    for job in jobs.iter_mut() {
        let Some(listing) = &mut job.record.listing else { continue };
        shards::divide_mutants(listing, executor.options.shard, job.engine_index);
    }
    if let Some(plan) = executor.options.rechecks {
        let records = jobs.iter_mut().map(|job| &mut job.record);
        let listings = records.filter_map(|job| Some((job.engine.as_str(), job.listing.as_mut()?)));
        plan.choose_in(executor.project, listings.collect());
    }
    for job in jobs {
        let Some(listing) = &mut job.record.listing else { continue };
        if let Some(retry) = executor.options.retry {
            job.retry_notes =
                retry.keep_outcomes(&job.engine.job_name(), job.engine.plugin, listing);
            for note in &job.retry_notes {
                terminal::eprint_message(&RunProgress::Retrying(note.clone()));
            }
        }
        if listing.count(MutantChoice::Chosen) == 0 {
            log::debug!("{} is not started, because no mutant of it is chosen", job.record.engine);
            job.finish(JobOutcome::NothingToMutate);
        }
    }
}

/// Asks the plugin how to try the chosen mutants, and removes old reports from where those go.
pub fn prepare_trial(
    executor: &Executor,
    commands: &EngineCommands,
    narrower: Narrower,
    listing: &MutantListing,
    listing_places: &[String],
) -> Result<Procedure, RunError> {
    let job = &commands.name;
    let mut choices = Vec::new();
    for file in &listing.files {
        let is_chosen = |mutant: &&ListedMutant| mutant.choice == MutantChoice::Chosen;
        let (chosen, others): (Vec<_>, Vec<_>) = file.mutants.iter().partition(is_chosen);
        let names = |mutants: Vec<&ListedMutant>| {
            mutants.into_iter().map(|mutant| mutant.name.clone()).collect()
        };
        let path = paths::relative(&job.root, &file.path).unwrap_or(&file.path).into();
        choices.push(FileChoice { path, chosen: names(chosen), others: names(others) });
    }
    let mut procedure = narrower
        .plan_trial(&commands.request, choices, &executor.project.tree)
        .map_err(|crash| plugin_crashed(job, crash))?
        .map_err(|cause| RunError::Refused { job: job.clone(), cause })?;

    // A configured command may move its reports to where the `[[engine]]` says.
    procedure.reports.extend(commands.configured_reports.iter().cloned());

    executor.copy.restore()?;
    // An engine may go on from what its listing wrote.
    let places = procedure.reports.iter().filter(|place| !listing_places.contains(place));
    reports::remove_at(executor.project, &executor.copy.root, &job.root, places)?;
    Ok(procedure)
}

fn lines_in_scope(executor: &Executor, path: &str) -> Option<LineSet> {
    let Executor { project, selection, options, .. } = executor;
    if options.is_by_line() && selection.change_to(path).is_none() {
        // The file is a target only because of the record.
        return Some(LineSet::default());
    }
    selection.lines_in_scope(project, options.scope?, path)
}
