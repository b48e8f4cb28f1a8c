//! Applies `--engine-exit`.

use super::parse::ParsedReport;
use super::{Evidence, Keyed};
use crate::diagnostics::{Reason, Warning};
use crate::project::Project;

pub fn apply(
    evidence: &mut Evidence,
    project: &Project,
    exits: &[Keyed<i32>],
    reports: &mut [ParsedReport],
) {
    let is_about = |key: &str, report: &ParsedReport| {
        super::names(project, key, &report.input.label, &report.input.engine)
    };
    for report in reports.iter_mut() {
        let codes =
            Keyed::fitting(exits, |key| is_about(key, report)).into_iter().map(|exit| exit.value);
        let meanings: Vec<_> = codes.map(|code| (code, report.meaning_of(code))).collect();
        report.input.note_exits(meanings);
    }

    // An engine that fails often leaves no report for its code to belong to.
    for Keyed { key, value: code } in exits {
        let is_used =
            reports.iter().any(|report| key.as_ref().is_none_or(|key| is_about(key, report)));
        let may_be_anothers =
            project.only_engine.is_some() && key.is_some() && *key != project.only_engine;
        let input = key.clone().unwrap_or_default();
        match *code {
            _ if is_used || may_be_anothers => {}
            0 => evidence.warnings.push(Warning::UnusedExit { input }),
            code => evidence.problems.push(Reason::ExitWithoutReport { input, code }),
        }
    }
}
