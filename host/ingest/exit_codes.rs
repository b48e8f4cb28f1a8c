//! Applies `--engine-exit`.

use super::logs;
use super::options::{self, Keyed};
use super::parsed_report::ParsedReport;
use super::step_findings::StepFindings;
use crate::diagnostics::{Reason, Warning};
use crate::project::Project;
use std::path::Path;

/// Records each exit code in the reports that it is about, and finds the codes that have no report.
pub fn apply(
    project: &Project,
    exits: &[Keyed<i32>],
    reports: &mut [ParsedReport],
) -> StepFindings {
    let exits = &with_unread_logs_resolved(project, exits, reports);
    for report in reports.iter_mut() {
        for exit in options::applicable(exits, |key| is_about(project, key, report)) {
            let meaning = report.meaning_of(exit.value);
            report.summary.note_exits([(exit.value, meaning)]);
        }
    }

    // An engine that fails often leaves no report for its code to belong to.
    let mut findings = StepFindings::default();
    for &Keyed { ref key, value: code } in exits {
        let has_report = match key {
            Some(key) => reports.iter().any(|report| is_about(project, key, report)),
            None => !reports.is_empty(),
        };
        let may_be_for_another_engine =
            project.only_engine.is_some() && key.is_some() && *key != project.only_engine;
        if has_report || may_be_for_another_engine {
            continue;
        }
        let input = key.clone().unwrap_or_default();
        if code == 0 {
            findings.warnings.push(Warning::UnusedExit { input });
        } else {
            findings.problems.push(Reason::ExitWithoutReport { input, code });
        }
    }
    findings
}

/// A key may name the console log of a run of which only the full report was read. The code is then
/// about that report.
fn with_unread_logs_resolved(
    project: &Project,
    exits: &[Keyed<i32>],
    reports: &[ParsedReport],
) -> Vec<Keyed<i32>> {
    let mut exits = exits.to_vec();
    for key in exits.iter_mut().filter_map(|exit| exit.key.as_mut()) {
        if !reports.iter().any(|report| is_about(project, key, report))
            && let Some(report) = logs::report_next_to(project, Path::new(key), reports)
        {
            *key = project.tree.root.join(&report.summary.label).display().to_string();
        }
    }
    exits
}

fn is_about(project: &Project, key: &str, report: &ParsedReport) -> bool {
    options::key_names_report(project, key, &report.summary.label, &report.summary.engine)
}
