//! Has the plugins parse the reports, in parallel, and settles each report's root.

mod mutant_store;
mod older_runs;
mod partitions;
mod receiver;
mod resolve_paths;

use crate::diagnostics::{Error, InputError};
use crate::ingest::collected;
use crate::ingest::discover::found_reports::{Discovery, FoundReport};
use crate::ingest::options::{self, Keyed};
use crate::ingest::parsed_report::ParsedReport;
use crate::ingest::roots::RootClues;
use crate::ingest::roots::candidates::RootCandidates;
use crate::ingest::roots::path_mapping::PathMapping;
use crate::ingest::step_findings::{StepFindings, UnreadableCause, UnreadableInput};
use crate::model::{Strings, paths};
use crate::plugin::ParseError;
use crate::project::Project;
use crate::terminal::ProgressIndicator;
use mutant_store::MutantStore;
use older_runs::DatedReport;
use rayon::prelude::*;
use receiver::ReportReceiver;
use resolve_paths::RawReport;
use std::mem;
use std::sync::Arc;

/// What came of parsing all reports.
#[derive(Default)]
pub struct ParsedInputs {
    pub reports: Vec<ParsedReport>,
    /// The text of all mutants.
    pub strings: Strings,
    /// Every engine that a report names, even one that `--engine` leaves out.
    pub engines: Vec<String>,
    /// The labels of the reports that could not be read, or whose root is ambiguous.
    pub failed_labels: Vec<String>,
    /// The error for the first report whose root is ambiguous.
    pub usage_error: Option<Error>,
    pub findings: StepFindings,
}

enum ReportFailure {
    Unreadable(UnreadableCause),
    /// These roots fit the report equally well.
    AmbiguousRoot(Vec<String>),
}

/// Fails only if the reports together have too many mutants. The error names the first report.
pub fn parse_all(
    project: &Project,
    found: &Discovery,
    given_roots: &[Keyed<String>],
    progress: &ProgressIndicator,
) -> Result<ParsedInputs, UnreadableInput> {
    let store = Arc::<MutantStore>::default();
    let read = |report: &FoundReport| {
        let clues =
            RootClues::new(project, report, given_root(project, found, given_roots, report));
        let receiver = ReportReceiver::new(&store, &project.tree, clues, progress.item());
        ReportReader { project, report, receiver: Arc::new(receiver) }.read()
    };
    let outcomes: Vec<_> = found.reports.par_iter().with_max_len(1).map(read).collect();
    if let (Err(limit), Some(first)) = (store.check_limit(), found.reports.first()) {
        return Err(UnreadableInput::new(first.label.clone(), InputError::TooLarge(limit)));
    }

    let strings = mem::take(&mut *store.strings());
    let mut dated = Vec::new();
    for (report, outcome) in found.reports.iter().zip(&outcomes) {
        // The manifest of a collected run shows which commit the run is of.
        if collected::job_of(&found.manifests, &report.label).is_none() {
            dated.extend(DatedReport::new(project, report, outcome.as_ref().ok()));
        }
    }
    let (older, findings) = older_runs::find(dated, &found.reports, &found.folders_without_report);

    let mut parsed = ParsedInputs { strings, findings, ..ParsedInputs::default() };
    for (report, outcome) in found.reports.iter().zip(outcomes) {
        match outcome {
            _ if older.contains(&report.label) => {}
            Ok(report) => parsed.add_report(project, report),
            Err(failure) => parsed.add_failure(report.label.clone(), failure),
        }
    }
    Ok(parsed)
}

/// The root that the report's job ran in, or else that of `--root`, or else that of `[[engine]]`.
fn given_root<'a>(
    project: &Project,
    found: &'a Discovery,
    given_roots: &'a [Keyed<String>],
    report: &'a FoundReport,
) -> Option<&'a str> {
    if let Some(job) = collected::job_of(&found.manifests, &report.label) {
        return Some(&job.root);
    }
    let engine = project.plugins[report.plugin].name();
    let names_report = |key: &str| options::key_names_report(project, key, &report.label, engine);
    match options::applicable(given_roots, names_report).pop() {
        Some(root) => Some(&root.value),
        None => report.configured_root.as_deref(),
    }
}

impl ParsedInputs {
    fn add_report(&mut self, project: &Project, report: ParsedReport) {
        self.engines.extend(report.engines.iter().cloned());
        let summary = &report.summary;
        if report.files.is_empty() && !project.wants(&project.plugins[summary.plugin]) {
            log::debug!("{} is dropped, because it has no results for --engine", summary.label);
            return;
        }
        log::debug!("{} has {} mutants", summary.label, summary.counts.total());
        self.reports.push(report);
    }

    fn add_failure(&mut self, label: String, failure: ReportFailure) {
        self.failed_labels.push(label.clone());
        match failure {
            ReportFailure::Unreadable(cause) => {
                self.findings.add_unreadable(UnreadableInput { label, cause });
            }
            ReportFailure::AmbiguousRoot(roots) => {
                self.usage_error.get_or_insert(Error::AmbiguousRoot { input: label, roots });
            }
        }
    }
}

/// Reads one report.
struct ReportReader<'a> {
    project: &'a Project,
    report: &'a FoundReport,
    receiver: Arc<ReportReceiver>,
}

impl ReportReader<'_> {
    fn read(&self) -> Result<ParsedReport, ReportFailure> {
        let (tree, clues) = (&self.project.tree, &self.receiver.clues);
        let mut raw = self.parse(None)?;
        let ran_in = raw.run.ran_in.clone();
        let ran_in = ran_in.as_deref();
        let paths = raw.received.rooted_paths();

        let mut candidates = clues.candidates(tree, &paths, ran_in);
        if candidates.mappings.len() > 1 {
            let mut matching_counts = Vec::new();
            for mapping in &candidates.mappings {
                // A plugin that compares the source itself has to be asked about each candidate.
                raw = self.parse_again_if_needed(raw, mapping)?;
                matching_counts.push(raw.received.count_matching(tree, mapping));
            }
            candidates = clues.best(tree, candidates, &matching_counts, &paths, ran_in);
        }
        if candidates.mappings.is_empty() {
            if raw.received.suffixes().any(|suffix| tree.files_ending_in(suffix).next().is_some()) {
                candidates = clues.for_separate_suffixes();
            } else if paths.is_empty() && raw.received.suffixes().next().is_none() {
                let plugin = &self.project.plugins[self.report.plugin];
                let engine_folders = self.project.classify().engine_folders(plugin);
                candidates = clues.for_report_without_files(&engine_folders, ran_in);
            }
        }

        let mapping = self.choose(candidates, ran_in)?;
        if let Some(mapping) = &mapping {
            raw = self.parse_again_if_needed(raw, mapping)?;
        }
        resolve_paths::place(self.project, self.report, raw, mapping.as_ref(), &self.receiver.store)
            .map_err(|crash| ReportFailure::Unreadable(UnreadableCause::Plugin(crash)))
    }

    /// Returns the only candidate, or `None` if the report's source files are not here.
    fn choose(
        &self,
        RootCandidates { mut mappings, basis }: RootCandidates,
        ran_in: Option<&str>,
    ) -> Result<Option<PathMapping>, ReportFailure> {
        let label = paths::display(&self.report.label);
        let roots: Vec<_> = mappings.iter().map(|mapping| mapping.root(ran_in)).collect();
        match roots.as_slice() {
            [] => log::debug!("{label} has no root, because no folder here fits it"),
            [root] => log::debug!("{label} has the root {}, because {basis}", paths::display(root)),
            _ => {
                let shown: Vec<_> = roots.iter().map(|root| paths::display(root)).collect();
                log::debug!("{label} fits these roots equally well: {}", shown.join(", "));
                return Err(ReportFailure::AmbiguousRoot(roots));
            }
        }
        Ok(mappings.pop())
    }

    /// `source_mapping` says where the plugin's requests for source are answered from.
    fn parse(&self, source_mapping: Option<&PathMapping>) -> Result<RawReport, ReportFailure> {
        let Self { project, report, receiver } = self;
        let plugin = &project.plugins[report.plugin];
        receiver.set_source_mapping(source_mapping);
        let outcome = partitions::parse(report, |partition| {
            let files = report.files.clone();
            plugin.parse(files, &report.form, &project.tree, receiver.clone(), partition)
        });
        let received = receiver.take();
        let cause = match outcome {
            Ok(run) => return Ok(RawReport { run, received }),
            Err(ParseError::Rejected(cause)) => UnreadableCause::Input(InputError::Rejected(cause)),
            Err(ParseError::Crashed(crash)) => UnreadableCause::Plugin(crash),
        };
        Err(ReportFailure::Unreadable(cause))
    }

    fn parse_again_if_needed(
        &self,
        earlier: RawReport,
        mapping: &PathMapping,
    ) -> Result<RawReport, ReportFailure> {
        if !earlier.received.could_differ_under(mapping) {
            return Ok(earlier);
        }
        let mutant_count = earlier.received.files.iter().map(|file| file.mutants.len()).sum();
        // The earlier mutants are freed first, so that two copies are never in memory at once.
        drop(earlier);
        self.receiver.store.release(mutant_count);
        self.parse(Some(mapping))
    }
}
