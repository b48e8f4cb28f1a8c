//! Joins the reports. Across the inputs of one engine, a mutant counts once.

use super::parse::ParsedReport;
use super::{Evidence, ReportSummary, shards};
use crate::diagnostics::Warning;
use crate::model::{FileResults, Mutant, Position, Strings, paths};
use foldhash::HashMap;
use rayon::prelude::*;
use std::mem;

pub fn merge(evidence: &mut Evidence, reports: Vec<ParsedReport>) {
    let mut files = Vec::new();
    for (index, mut report) in reports.into_iter().enumerate() {
        let package = package_of(&report.input);
        for file in &mut report.files {
            file.origins.iter_mut().for_each(|origin| origin.report = index);
            if file.package.is_empty() {
                file.package.clone_from(&package);
            }
        }
        // The list of a single large report is not copied.
        if files.is_empty() {
            files = report.files;
        } else {
            files.append(&mut report.files);
        }
        evidence.reports.push(report.input);
    }

    let strings = &evidence.strings;
    files.par_iter_mut().for_each(|file| sort(&mut file.mutants, strings));
    files.sort_by(|one, other| one.key().cmp(&other.key()));
    // Mutants without a file cannot be told to be another input's.
    let is_same =
        |one: &FileResults, other: &FileResults| one.path.is_some() && one.key() == other.key();
    let repeated = files.par_chunk_by_mut(is_same).filter(|versions| versions.len() > 1);
    let disputed = repeated.map(|versions| join(versions, strings)).sum();
    files.dedup_by(|later, first| is_same(first, later));
    evidence.files = files;
    evidence.warnings.extend((disputed > 0).then_some(Warning::Disagreement { mutants: disputed }));
}

fn package_of(input: &ReportSummary) -> String {
    let sweep = input.sweep.as_deref().map(shards::package_name);
    sweep
        .filter(|name| !name.is_empty())
        .unwrap_or(paths::display(input.root.as_deref().unwrap_or_default()))
        .into()
}

fn sort(mutants: &mut [Mutant], strings: &Strings) {
    let texts = |it: &Mutant| (it.change().map(|text| strings.get(text)), strings.get(it.original));
    mutants.sort_by(|one, other| {
        (one.start, one.end)
            .cmp(&(other.start, other.end))
            .then_with(|| texts(one).cmp(&texts(other)))
    });
}

/// Joins several inputs' accounts of one file into the first, and says on how many mutants they disagree. Equal
/// mutants within one input stay apart, and pair off in order.
fn join(versions: &mut [FileResults], strings: &Strings) -> u64 {
    let all_have_ends = versions
        .iter()
        .flat_map(|version| &version.mutants)
        .all(|mutant| mutant.end.line.is_some());
    let key = |it: &Mutant| {
        (it.start, if all_have_ends { it.end } else { Position::default() }, it.change())
    };
    let [joined, others @ ..] = versions else { return 0 };
    let mut disputed = 0;
    for version in others {
        let mut unpaired: HashMap<_, Vec<usize>> = HashMap::default();
        for (at, mutant) in joined.mutants.iter().enumerate().rev() {
            unpaired.entry(key(mutant)).or_default().push(at);
        }
        for mutant in mem::take(&mut version.mutants) {
            let Some(at) = unpaired.get_mut(&key(&mutant)).and_then(Vec::pop) else {
                joined.mutants.push(mutant);
                continue;
            };
            let (one, other) = (joined.mutants[at].status, mutant.status);
            disputed += u64::from(one.min(other).is_detected() && one.max(other).is_survivor());
            if other < one {
                joined.mutants[at] = mutant;
            }
        }
        sort(&mut joined.mutants, strings);
        joined.absorb(version);
    }
    disputed
}
