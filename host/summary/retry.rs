//! Builds the part of a result that says what a retry changed.

use super::Analysis;
use super::last_run::ids_of;
use crate::model::{Counts, Verdict};
use crate::run::FinishedRun;
use crate::schema::{LastRun, Message, MutantChoice, RetrySummary, Survivor};
use crate::select::Equivalents;
use std::collections::HashMap;

pub fn retry(analysis: &Analysis, run: &FinishedRun, earlier: &LastRun) -> RetrySummary {
    let listings = run.manifest.jobs.iter().filter_map(|job| job.listing.as_ref());
    let kept = listings.map(|listing| listing.count(MutantChoice::Kept) as u64).sum();
    let counts: Counts = analysis.evidence.reports.iter().map(|report| report.counts).sum();
    let mut summary = RetrySummary {
        tried: (counts.total() - counts.pending - counts.ignored).saturating_sub(kept),
        kept,
        killed: Vec::new(),
        gone: Vec::new(),
        notes: run.retry_notes.iter().map(Message::from).collect(),
    };
    if analysis.judgement.verdict == Verdict::Indeterminate {
        return summary;
    }

    let equivalents = Equivalents::new(analysis.project, analysis.selection);
    let mut statuses = HashMap::new();
    for scoped in &analysis.scope.files {
        let mutants =
            ids_of(analysis, &equivalents, scoped.file).into_iter().zip(&scoped.file.mutants);
        for (index, (id, mutant)) in mutants.enumerate() {
            if scoped.includes(mutant) || scoped.recheck_of(index).is_some() {
                statuses.insert(id, mutant.status);
            }
        }
    }
    for survivor in &earlier.survivors {
        match statuses.get(&survivor.id) {
            Some(status) if status.is_survivor() => {}
            Some(&status) if status.is_detected() => {
                summary.killed.push(Survivor { status, ..survivor.clone() });
            }
            _ => summary.gone.push(survivor.id.clone()),
        }
    }
    summary
}
