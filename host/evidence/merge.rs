//! Joins the reports. Across the inputs of one engine, a mutant counts once.

use super::report::Report;
use super::store::Place;
use super::{Evidence, File, Input, Mutant, Strings};
use crate::finding::{Reason, Warning};
use crate::paths;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{BuildHasher, Hash};
use xxhash_rust::xxh3::Xxh3Builder;

pub fn merge(evidence: &mut Evidence, reports: Vec<Report>) {
    let reports = without_retellings(reports);
    evidence.doubts.extend(overlaps(&reports));

    let mut versions: BTreeMap<_, Vec<File>> = BTreeMap::new();
    for (index, Report { input, files, .. }) in reports.into_iter().enumerate() {
        for mut file in files {
            file.origins.iter_mut().for_each(|(origin, _)| *origin = index);
            if file.package.is_empty() {
                file.package = package_of(&input);
            }
            // Mutants without a file cannot be told to be another input's.
            let apart = file.path.is_none().then_some(index);
            versions.entry((file.path.clone(), file.engine.clone(), apart)).or_default().push(file);
        }
        evidence.inputs.push(input);
    }

    let mut disputed = 0;
    for versions in versions.into_values() {
        evidence.files.extend(join(versions, &evidence.strings, &mut disputed));
    }
    evidence.warnings.extend((disputed > 0).then_some(Warning::Disagreement { mutants: disputed }));
}

/// Equal for reports that list the same mutants with the same fates. None for one that lists none.
pub fn content(report: &Report) -> Option<u64> {
    digest(report, |_| true)
}

fn digest(report: &Report, keep: impl Fn(&Mutant) -> bool) -> Option<u64> {
    let kept = listed(report).filter(|(_, mutant)| keep(mutant));
    kept.map(|(path, it)| hash((path, it.start, it.replacement, it.status))).reduce(u64::wrapping_add)
}

fn hash(value: impl Hash) -> u64 {
    Xxh3Builder::new().hash_one(value)
}

fn listed(report: &Report) -> impl Iterator<Item = (&Option<String>, &Mutant)> {
    report.files.iter().flat_map(|file| file.mutants.iter().map(|mutant| (&file.path, mutant)))
}

fn has_tally(report: &Report) -> bool {
    report.files.iter().any(|file| file.path.is_none() || file.tally.total() > 0)
}

/// Drops each report with a tally that only tells another's run again: its log, or a copy of it.
fn without_retellings(mut reports: Vec<Report>) -> Vec<Report> {
    for index in (0..reports.len()).rev() {
        let report = &reports[index];
        let survivors = |report: &Report| digest(report, |mutant| mutant.status.is_survivor());
        let is_retold = |(at, other): (usize, &Report)| {
            let (input, told) = (&report.input, &other.input);
            // Without a survivor to go by, equal counts are as likely to be those of another shard or crate.
            let is_beside = !has_tally(other) && paths::below(paths::parent(&input.label), &told.label).is_some();
            (at < index || !has_tally(other))
                && (input.plugin, input.counts) == (told.plugin, told.counts)
                && survivors(report) == survivors(other)
                && (input.counts.survivors() > 0 || (is_beside && input.sweep.is_none()))
        };
        if has_tally(report) && reports.iter().enumerate().any(is_retold) {
            reports.remove(index);
        }
    }
    reports
}

/// Counted mutants cannot be matched with another input's, so any that both hold would count twice.
fn overlaps(reports: &[Report]) -> Vec<Reason> {
    let overlap = |report: &Report, other: &Report| {
        let has_file = |file: &File| other.files.iter().any(|theirs| file.path.is_some() && theirs.path == file.path);
        let own: HashSet<_> = listed(report).map(|(path, it)| (path, it.start, it.replacement)).collect();
        let are_shards = report.input.sweep.is_some() && other.input.sweep.is_some();
        let is_same_project = report.input.root.is_none() || report.input.root == other.input.root;
        let may_be_part =
            report.input.has_unplaced && is_same_project && !has_tally(other) && other.input.counts.total() > 0;
        listed(other).any(|(path, it)| path.is_some() && own.contains(&(path, it.start, it.replacement)))
            || report.files.iter().any(|file| file.tally.total() > 0 && has_file(file))
            || (may_be_part && !are_shards && report.files.iter().all(|file| file.path.is_none() || has_file(file)))
    };
    let mut found = Vec::new();
    for (index, report) in reports.iter().enumerate().filter(|(_, report)| has_tally(report)) {
        let others = reports.iter().enumerate().filter(|&(at, other)| at < index || !has_tally(other));
        let mut others = others.map(|(_, other)| other).filter(|other| other.input.plugin == report.input.plugin);
        if let Some(other) = others.find(|other| overlap(report, other) || (has_tally(other) && overlap(other, report)))
        {
            found.push(Reason::Overlap { input: report.input.label.clone(), other: other.input.label.clone() });
        }
    }
    found
}

fn package_of(input: &Input) -> String {
    let sweep = input.sweep.as_deref().map(|name| name.strip_prefix("mutants-").unwrap_or(name));
    sweep.filter(|name| !name.is_empty()).unwrap_or(paths::shown(input.root.as_deref().unwrap_or_default())).into()
}

/// Joins several inputs' accounts of one file. Equal mutants within one input stay apart, and pair off in order.
fn join(mut versions: Vec<File>, strings: &Strings, disputed: &mut u64) -> Option<File> {
    let order = |it: &Mutant| (it.start, it.end, it.change().map(|text| strings.get(text)), strings.get(it.original));
    let sort = |mutants: &mut [Mutant]| mutants.sort_by(|one, other| order(one).cmp(&order(other)));
    versions.iter_mut().for_each(|version| sort(&mut version.mutants));
    let all_have_ends = versions.iter().flat_map(|version| &version.mutants).all(|mutant| mutant.end.line.is_some());
    let key = |it: &Mutant| (it.start, if all_have_ends { it.end } else { Place::default() }, it.change());

    let join_two = |mut joined: File, version: File| {
        let mut unpaired: HashMap<_, Vec<usize>> = HashMap::new();
        joined
            .mutants
            .iter()
            .enumerate()
            .rev()
            .for_each(|(at, mutant)| unpaired.entry(key(mutant)).or_default().push(at));
        for mutant in version.mutants {
            let Some(at) = unpaired.get_mut(&key(&mutant)).and_then(Vec::pop) else {
                joined.mutants.push(mutant);
                continue;
            };
            let (one, other) = (joined.mutants[at].status, mutant.status);
            *disputed += u64::from(one.min(other).is_detected() && one.max(other).is_survivor());
            if other < one {
                joined.mutants[at] = mutant;
            }
        }
        sort(&mut joined.mutants);
        joined.origins.extend(version.origins);
        joined.tally += version.tally;
        joined
    };
    versions.into_iter().reduce(join_two)
}
