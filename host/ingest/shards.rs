//! Groups inputs into sweeps, and finds the shards that are missing.

use super::parse::ParsedReport;
use super::shard_names::{Numbered, readings};
use super::{Evidence, Keyed};
use crate::diagnostics::{Reason, Warning};
use crate::model::paths;
use crate::schema::Sweep;
use std::collections::{BTreeMap, BTreeSet, HashSet};

struct Group<'a> {
    first: Numbered<'a>,
    engine: &'a str,
    /// The reports of each shard, by index.
    shards: BTreeMap<u64, Vec<usize>>,
}

/// `fruitless` are the files and folders that gave no report, though they may have been meant to.
pub fn count(
    evidence: &mut Evidence,
    reports: &mut [ParsedReport],
    fruitless: &BTreeSet<String>,
    declared: &[Keyed<u64>],
) {
    let fruitless: Vec<_> = fruitless.iter().flat_map(|path| readings(path)).collect();
    let mut names = vec![None; reports.len()];
    for group in groups(reports, &fruitless, declared) {
        evidence.count_group(&group, reports, &fruitless, declared);
        group
            .shards
            .values()
            .flatten()
            .for_each(|&index| names[index] = Some(group.first.sweep().to_owned()));
    }
    reports.iter_mut().zip(names).for_each(|(report, name)| report.input.sweep = name);

    let found: Vec<_> = evidence.sweeps.iter().map(|sweep| sweep.name.clone()).collect();
    for Keyed { key, value: expected } in declared {
        let seen = match key {
            Some(key) if !found.iter().any(|name| is_called(name, key)) => 0,
            None if found.is_empty() => most_of_one_engine(reports),
            _ => continue,
        };
        evidence.add_sweep(
            Sweep { name: key.clone().unwrap_or_default(), seen, expected: *expected },
            &[],
            &[],
        );
    }
}

impl Evidence {
    fn count_group(
        &mut self,
        group: &Group,
        reports: &[ParsedReport],
        fruitless: &[Numbered],
        declared: &[Keyed<u64>],
    ) {
        let name = group.first.sweep();
        let without_report =
            fruitless.iter().filter(|it| it.is_sibling(&group.first)).map(|it| it.number);
        let known: BTreeSet<_> = group.shards.keys().copied().chain(without_report).collect();
        let first = u64::from(!known.contains(&0) && known.contains(&1));
        let by_numbers = known.last().map_or(0, |last| (last - first).saturating_add(1));
        let expected = match declared_for(name, declared) {
            // Naming the sweep also settles it where the numbers mean something else, as in `sha1` and `sha256`.
            Some(Keyed { key: Some(_), value }) => *value,
            for_all => {
                for_all.map(|it| it.value).or(group.first.total()).unwrap_or(0).max(by_numbers)
            }
        };

        let (mut contents, mut copies) = (HashSet::new(), Vec::new());
        for (number, members) in &group.shards {
            let content: Vec<_> =
                members.iter().filter_map(|&index| reports[index].content()).collect();
            copies.extend((!content.is_empty() && !contents.insert(content)).then_some(*number));
        }
        let numbers = first..first.saturating_add(expected);
        let missing: Vec<_> =
            numbers.filter(|number| !group.shards.contains_key(number)).take(1000).collect();
        let seen = (group.shards.len() - copies.len()) as u64;
        self.warnings.extend((first == 1).then(|| Warning::NoShardZero { sweep: name.into() }));
        self.add_sweep(Sweep { name: name.into(), seen, expected }, &missing, &copies);
    }

    fn add_sweep(&mut self, sweep: Sweep, missing: &[u64], copies: &[u64]) {
        let Sweep { name, seen, expected } = sweep.clone();
        if seen < expected {
            let [missing, copies] = [missing, copies].map(|numbers| numbers.to_vec());
            self.problems.push(Reason::MissingShard {
                sweep: name,
                seen,
                expected,
                missing,
                copies,
            });
        }
        self.sweeps.push(sweep);
    }
}

/// A sweep's artifacts are usually named after their package, with this in front.
pub fn package_name(sweep: &str) -> &str {
    sweep.strip_prefix("mutants-").unwrap_or(sweep)
}

fn is_called(sweep: &str, key: &str) -> bool {
    sweep == key || package_name(sweep) == key
}

fn declared_for<'a>(sweep: &str, declared: &'a [Keyed<u64>]) -> Option<&'a Keyed<u64>> {
    Keyed::fitting(declared, |key| is_called(sweep, key)).pop()
}

/// Reports without numbers can still be counted.
fn most_of_one_engine(reports: &[ParsedReport]) -> u64 {
    let (mut contents, mut by_engine) = (HashSet::new(), BTreeMap::new());
    for report in reports
        .iter()
        .filter(|report| report.content().is_none_or(|content| contents.insert(content)))
    {
        *by_engine.entry(report.input.plugin).or_default() += 1;
    }
    by_engine.into_values().max().unwrap_or(0)
}

fn groups<'a>(
    reports: &'a [ParsedReport],
    fruitless: &[Numbered],
    declared: &[Keyed<u64>],
) -> Vec<Group<'a>> {
    // A number is no shard's if it is in the name of a package, or of a folder of the CI machine above all inputs.
    let may_be_shard = |report: &ParsedReport, name: &Numbered| {
        let holds = |path: &str| paths::contains(name.path, path);
        let is_machines = paths::is_absolute(name.path)
            && name.path != report.input.label
            && declared_for(name.sweep(), declared).is_none_or(|it| it.key.is_none())
            && reports.iter().all(|report| holds(&report.input.label))
            && !fruitless.iter().any(|other| other.is_sibling(name) && other.number != name.number);
        !is_machines && !report.input.root.as_deref().is_some_and(holds)
    };
    let names_of = |report: &'a ParsedReport| {
        readings(&report.input.label).filter(|it| may_be_shard(report, it)).collect()
    };
    let all: Vec<Vec<_>> = reports.iter().map(names_of).collect();
    let numbers = |name: &Numbered| {
        let alike = all.iter().flatten().chain(fruitless).filter(|other| other.is_like(name));
        alike.map(|other| other.number).collect::<BTreeSet<_>>()
    };
    let is_shard = |name: &&Numbered| {
        let expected = declared_for(name.sweep(), declared).map(|it| it.value).or(name.total());
        numbers(name).first().is_some_and(|first| *first <= expected.unwrap_or(1).max(1))
    };

    let mut groups: Vec<Group> = Vec::new();
    for (index, (report, names)) in reports.iter().zip(&all).enumerate() {
        let engine = report.input.engine.as_str();
        let with_siblings = names.iter().filter(is_shard).find(|name| numbers(name).len() > 1);
        let Some(&name) = with_siblings.or(names.iter().find(is_shard)) else { continue };
        match groups
            .iter_mut()
            .find(|group| group.engine == engine && group.first.is_sibling(&name))
        {
            Some(group) => group.shards.entry(name.number).or_default().push(index),
            None => groups.push(Group {
                first: name,
                engine,
                shards: [(name.number, vec![index])].into(),
            }),
        }
    }
    across_folders(groups)
}

/// Shards that were downloaded into different folders are one sweep, unless a number comes twice.
fn across_folders(groups: Vec<Group>) -> Vec<Group> {
    let mut joined: Vec<Group> = Vec::new();
    for mut group in groups {
        let continues = |other: &&mut Group| {
            other.engine == group.engine
                && other.first.is_like(&group.first)
                && group.shards.keys().all(|number| !other.shards.contains_key(number))
        };
        match joined.iter_mut().find(continues) {
            Some(other) => other.shards.append(&mut group.shards),
            None => joined.push(group),
        }
    }
    joined
}
