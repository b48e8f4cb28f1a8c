//! Finds the reports, has plugins parse them, and merges their mutants into the [`Evidence`], with
//! paths from the repository root. It also notes what is wrong with the reports.

mod collected;
mod copies;
mod dates;
mod discover;
mod equivalents;
mod evidence;
mod exit_codes;
mod logs;
mod merge;
mod noise;
mod options;
mod parse;
mod parsed_report;
mod report_index;
mod report_summary;
mod roots;
mod shards;
mod step_findings;

pub use collected::jobs::JobCoverage;
pub use collected::{CollectedRuns, RunMismatch};
pub use equivalents::accept as accept_equivalents;
pub use evidence::Evidence;
pub use noise::ignore as ignore_noise;
pub use options::{IngestOptions, Keyed};
pub use report_summary::ReportSummary;

use crate::diagnostics::{Activity, Error, Warning};
use crate::model::CleanTestRun;
use crate::project::Project;
use crate::terminal::ProgressIndicator;
use discover::found_reports::{Discovery, FoundReport};
use options::STANDARD_INPUT;
use parsed_report::ParsedReport;
use report_index::ReportIndex;
use step_findings::{StepFindings, UnreadableInput};

/// Reads the reports that the options, the configuration or the engines' usual places lead to.
/// Problems and warnings are listed in the order of the steps that find them.
pub fn ingest(project: &Project, options: &IngestOptions) -> Result<Evidence, Error> {
    let given_roots = options::resolve_roots(project, options.roots)?;
    let found = discover::discover(project, options);

    let progress = ProgressIndicator::new(Activity::Reading, found.reports.len());
    let parsed = match parse::parse_all(project, &found, &given_roots, &progress) {
        Ok(parsed) => parsed,
        Err(too_many_mutants) => return Ok(without_reports(found, too_many_mutants)),
    };
    let (mut reports, mut strings) = (parsed.reports, parsed.strings);
    let mut without_report = found.folders_without_report;
    without_report.extend(parsed.failed_labels);
    let mut findings = StepFindings::of_unreadable(found.unreadable);
    findings.append(parsed.findings);

    findings.append(exit_codes::apply(project, options.exits, &mut reports));
    logs::drop_own_logs(project, &mut reports);
    findings.append(copies::drop_repeated_files(&mut reports));

    // A manifest shows whether a collected run is complete. Other reports have only their names.
    let mut job_reports = collected::take_job_reports(&found.manifests, &mut reports);
    let unreadable = &findings.unreadable_inputs;
    let (runs, run_findings) =
        collected::join(project, found.manifests, &mut job_reports, &mut strings, unreadable);
    findings.append(run_findings);
    findings.append(shards::count(&mut reports, &without_report, options.shards, &findings.sweeps));
    reports.append(&mut job_reports);
    reports.sort_by(|one, other| one.summary.label.cmp(&other.summary.label));

    findings.append(check_engine_runs(&reports));
    logs::drop_copies(&mut reports);
    findings.append(logs::find_overlaps(&reports));

    let mut merged = merge::merge(reports, &strings);
    findings.append(std::mem::take(&mut merged.findings));

    // A language-agnostic report names its own engine. If such a report may be missing, a rule's
    // unknown engine is an error only if there turns out to be something to judge.
    let rule_error = project.check_rules(&parsed.engines).err();
    let may_lack_report =
        !findings.unreadable_inputs.is_empty() || project.expects_language_agnostic_report();
    if let Some(error) = &rule_error
        && !may_lack_report
    {
        return Err(error.clone());
    }

    Ok(Evidence {
        report_index: ReportIndex::new(&merged.reports),
        reports: merged.reports,
        files: merged.files,
        strings,
        runs,
        has_unreadable_input: !findings.unreadable_inputs.is_empty(),
        has_language_agnostic_problem: findings
            .inputs_with_problems
            .iter()
            .any(|label| may_be_about_any_file(project, &found.reports, label)),
        sweeps: findings.sweeps,
        problems: findings.problems,
        warnings: findings.warnings,
        missing_configured_reports: found.missing_configured_reports,
        usage_error: parsed.usage_error.or(rule_error),
    })
}

/// The evidence when the reports have too many mutants. Which report met the limit is a matter of
/// chance, so none is kept.
fn without_reports(mut found: Discovery, too_many_mutants: UnreadableInput) -> Evidence {
    found.unreadable.push(too_many_mutants);
    Evidence {
        runs: CollectedRuns::new(found.manifests),
        problems: found.unreadable.into_iter().map(UnreadableInput::into_reason).collect(),
        has_unreadable_input: true,
        has_language_agnostic_problem: true,
        missing_configured_reports: found.missing_configured_reports,
        ..Evidence::default()
    }
}

/// Gathers what each report says went wrong in the run that wrote it.
fn check_engine_runs(reports: &[ParsedReport]) -> StepFindings {
    let mut findings = StepFindings::default();
    let mut skipped_tests = Vec::new();
    for ParsedReport { summary, warnings, .. } in reports {
        if let Some(problem) = summary.problem() {
            findings.add_input_problem(&summary.label, problem);
        }
        findings.warnings.extend_from_slice(warnings);
        if summary.clean_test_run == CleanTestRun::Skipped {
            skipped_tests.push(summary.label.clone());
        }
    }
    if !skipped_tests.is_empty() {
        findings.warnings.push(Warning::BaselineSkipped { inputs: skipped_tests });
    }
    findings
}

/// Whether an input is a language-agnostic report. Standard input always counts as one, because a
/// script that fails before it writes leaves its pipe empty, and no plugin recognises that.
fn may_be_about_any_file(project: &Project, reports: &[FoundReport], label: &str) -> bool {
    label == STANDARD_INPUT
        || reports.iter().any(|report| {
            report.label == label && project.plugins[report.plugin].patterns.is_language_agnostic()
        })
}
