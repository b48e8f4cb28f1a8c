//! Groups inputs into sweeps by the numbers in their names, and finds the shards that are missing.

use super::report::Report;
use super::{Evidence, Keyed, merge};
use crate::finding::{Reason, Warning};
use crate::paths;
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet, HashSet};

/// Reports whose names differ only in a trailing number.
#[derive(Clone, Serialize, JsonSchema)]
pub struct Sweep {
    pub name: String,
    /// How many of its shards were read.
    pub seen: u64,
    /// How many there should be, by `--shards` or by their numbers.
    pub expected: u64,
}

/// A name with a number, such as `artifacts/mutants-crc-2` or `shard-2-of-4`.
#[derive(Clone, Copy)]
struct Numbered<'a> {
    parent: &'a str,
    stem: &'a str,
    number: u64,
    of: Option<u64>,
}

struct Group<'a> {
    first: Numbered<'a>,
    engine: &'a str,
    /// The reports of each shard, by index.
    shards: BTreeMap<u64, Vec<usize>>,
}

/// `unread` are inputs that could not be read, and `barren` folders that hold none.
pub fn count(
    evidence: &mut Evidence,
    reports: &mut [Report],
    unread: &[&str],
    barren: &BTreeSet<String>,
    wanted: &[Keyed<u64>],
) {
    let wanted_of =
        |name: &str| super::pick(wanted, |key| key == name || Some(key) == name.strip_prefix("mutants-")).copied();
    let mut names = vec![None; reports.len()];
    for group in groups(reports, &wanted_of) {
        let name = group.first.sweep();
        let alike = |path| numbered(path).filter(|it| it.is_like(&group.first)).map(|it| it.number).collect::<Vec<_>>();
        let unread: BTreeSet<_> = unread.iter().copied().flat_map(alike).collect();
        let known: BTreeSet<_> =
            barren.iter().flat_map(|it| alike(it)).chain(unread.clone()).chain(group.shards.keys().copied()).collect();
        let first = u64::from(!known.contains(&0) && known.contains(&1));
        let counted = known.last().map_or(0, |last| (last - first).saturating_add(1));
        let expected = wanted_of(name).or(group.first.of).unwrap_or(0).max(counted);

        let mut contents = HashSet::new();
        let is_copy = |members: &[usize], contents: &mut HashSet<_>| {
            let content: Vec<_> = members.iter().filter_map(|&index| merge::content(&reports[index])).collect();
            !content.is_empty() && !contents.insert(content)
        };
        let copies: Vec<_> =
            group.shards.iter().filter(|(_, it)| is_copy(it, &mut contents)).map(|(number, _)| *number).collect();
        let is_missing = |number: &u64| !group.shards.contains_key(number) && !unread.contains(number);
        let shown = |number: u64| number.to_string();
        let missing: Vec<_> = (first..first.saturating_add(expected)).filter(is_missing).take(100).map(shown).collect();

        evidence.warnings.extend((first == 1).then(|| Warning::NoShardZero { sweep: name.into() }));
        let seen = (group.shards.len() - copies.len()) as u64;
        evidence.add_sweep(
            Sweep { name: name.into(), seen, expected },
            missing,
            copies.into_iter().map(shown).collect(),
        );
        group.shards.values().flatten().for_each(|&index| names[index] = Some(name.to_owned()));
    }
    reports.iter_mut().zip(names).for_each(|(report, name)| report.input.sweep = name);

    let has_sweeps = !evidence.sweeps.is_empty();
    for Keyed { key, value: expected } in wanted {
        let is_it = |sweep: &Sweep| [Some(&*sweep.name), sweep.name.strip_prefix("mutants-")].contains(&key.as_deref());
        let seen = match key {
            Some(_) if !evidence.sweeps.iter().any(is_it) => 0,
            // Reports without numbers can still be counted.
            None if !has_sweeps => {
                let mut contents = HashSet::new();
                reports.iter().filter(|report| merge::content(report).is_none_or(|it| contents.insert(it))).count()
                    as u64
            }
            _ => continue,
        };
        evidence.add_sweep(Sweep { name: key.clone().unwrap_or_default(), seen, expected: *expected }, vec![], vec![]);
    }
}

impl Evidence {
    fn add_sweep(&mut self, sweep: Sweep, missing: Vec<String>, copies: Vec<String>) {
        let Sweep { name, seen, expected } = sweep.clone();
        if seen < expected {
            self.doubts.push(Reason::MissingShard { sweep: name, seen, expected, missing, copies });
        }
        self.sweeps.push(sweep);
    }
}

fn groups<'a>(reports: &'a [Report], wanted_of: &dyn Fn(&str) -> Option<u64>) -> Vec<Group<'a>> {
    // A number in the name of a package is no shard's.
    let names_of = |report: &'a Report| {
        let is_package = |it: &Numbered| report.input.root.as_ref().is_some_and(|root| it.holds(root));
        numbered(&report.input.label).filter(|it| !is_package(it)).collect::<Vec<_>>()
    };
    let all: Vec<_> = reports.iter().map(names_of).collect();
    let mut groups: Vec<Group> = Vec::new();
    for (index, names) in all.iter().enumerate() {
        let engine = reports[index].input.engine.as_str();
        let numbers = |name: &Numbered| {
            let alike = all.iter().flatten().filter(|other| other.stem == name.stem);
            alike.map(|other| other.number).collect::<BTreeSet<_>>()
        };
        let is_shard = |name: &&Numbered| {
            let expected = wanted_of(name.sweep()).or(name.of);
            numbers(name).first().is_some_and(|first| *first <= expected.unwrap_or(1).max(1))
        };
        let has_siblings = |name: &&Numbered| numbers(name).len() > 1;
        let Some(&name) = names.iter().filter(is_shard).find(has_siblings).or(names.iter().find(is_shard)) else {
            continue;
        };
        match groups.iter_mut().find(|group| group.engine == engine && group.first.is_like(&name)) {
            Some(group) => group.shards.entry(name.number).or_default().push(index),
            None => groups.push(Group { first: name, engine, shards: [(name.number, vec![index])].into() }),
        }
    }

    // Shards that were downloaded into different folders are one sweep, unless a number comes twice.
    let mut joined: Vec<Group> = Vec::new();
    for mut group in groups {
        let continues = |other: &&mut Group| {
            (other.engine, other.first.stem) == (group.engine, group.first.stem)
                && group.shards.keys().all(|number| !other.shards.contains_key(number))
        };
        match joined.iter_mut().find(continues) {
            Some(other) => other.shards.append(&mut group.shards),
            None => joined.push(group),
        }
    }
    joined
}

/// The numbered names along a path, deepest first.
fn numbered(path: &str) -> impl Iterator<Item = Numbered<'_>> {
    let without_extension = path.strip_suffix(paths::extension(path)).and_then(|stem| stem.strip_suffix('.'));
    let last = without_extension.filter(|_| trailing_number(path).is_none()).unwrap_or(path);
    [last].into_iter().chain(paths::splits(path).map(|(folder, _)| folder)).filter_map(|path| {
        let (stem, number) = trailing_number(paths::name(path))?;
        let parent = paths::parent(path);
        Some(
            match stem
                .trim_end_matches(['-', '_'])
                .strip_suffix("of")
                .and_then(|it| trailing_number(it.trim_end_matches(['-', '_'])))
            {
                Some((stem, shard)) => Numbered { parent, stem, number: shard, of: Some(number) },
                None => Numbered { parent, stem, number, of: None },
            },
        )
    })
}

fn trailing_number(name: &str) -> Option<(&str, u64)> {
    let stem = name.trim_end_matches(|digit: char| digit.is_ascii_digit());
    Some((stem, name[stem.len()..].parse().ok()?))
}

impl<'a> Numbered<'a> {
    fn sweep(&self) -> &'a str {
        let stem = self.stem.trim_end_matches(['-', '_', '.', ' ']);
        if stem.is_empty() { paths::name(self.parent) } else { stem }
    }

    fn is_like(&self, other: &Self) -> bool {
        (self.parent, self.stem) == (other.parent, other.stem)
    }

    fn holds(&self, folder: &str) -> bool {
        numbered(folder).any(|other| other.is_like(self) && other.number == self.number)
    }
}
