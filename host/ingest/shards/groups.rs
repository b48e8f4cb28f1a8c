//! Groups reports into sweeps by the numbers in their names.
//!
//! Each `without_report` below has the names of the files and folders that gave no report, although
//! they may have been meant to. Each `declared` has the values of `--shards`.

use super::names::{NumberedName, numbered_names, package_name};
use crate::ingest::options::{self, Keyed};
use crate::ingest::parsed_report::ParsedReport;
use crate::model::paths;
use std::collections::{BTreeMap, BTreeSet};

/// The reports of one sweep.
pub struct ShardGroup<'a> {
    /// The name of the first shard that was found. The others' names are like it.
    pub name: NumberedName<'a>,
    engine: &'a str,
    /// The indices of each shard's reports, by the shard's number.
    pub shards: BTreeMap<u64, Vec<usize>>,
}

pub fn group<'a>(
    reports: &'a [ParsedReport],
    without_report: &[NumberedName],
    declared: &[Keyed<u64>],
) -> Vec<ShardGroup<'a>> {
    let mut names_by_report = Vec::new();
    for ParsedReport { summary, .. } in reports {
        let mut names = numbered_names(&summary.label);
        // A number is not a shard's if it is in the name of a package, or of a folder on the CI
        // machine that is above all inputs.
        names.retain(|name| {
            let is_package =
                summary.root.as_ref().is_some_and(|root| paths::contains(name.path, root));
            let is_machine_folder = name.path != summary.label
                && is_above_all_inputs(name, reports, without_report, declared);
            !is_package && !is_machine_folder
        });
        names_by_report.push(names);
    }
    let all_names: Vec<_> =
        names_by_report.iter().flatten().chain(without_report).copied().collect();

    let mut groups: Vec<ShardGroup> = Vec::new();
    for (index, (report, names)) in reports.iter().zip(&names_by_report).enumerate() {
        let Some(name) = shard_name(names, &all_names, declared) else { continue };
        let engine = report.summary.engine.as_str();
        let same_sweep =
            groups.iter_mut().find(|group| group.engine == engine && group.name.is_sibling(&name));
        match same_sweep {
            Some(group) => group.shards.entry(name.number).or_default().push(index),
            None => {
                let shards = BTreeMap::from([(name.number, vec![index])]);
                groups.push(ShardGroup { name, engine, shards });
            }
        }
    }
    join_across_folders(groups)
}

/// Whether the key of a `--shards` names this sweep, in full or by its package.
pub fn key_names_sweep(key: &str, sweep: &str) -> bool {
    key == sweep || key == package_name(sweep)
}

/// The `--shards` that applies to a sweep.
pub fn declared_for<'a>(sweep: &str, declared: &'a [Keyed<u64>]) -> Option<&'a Keyed<u64>> {
    options::applicable(declared, |key| key_names_sweep(key, sweep)).pop()
}

/// Whether the name is that of a folder outside the repository that contains every report, and
/// neither `--shards` nor a sibling folder suggests that it is a shard.
fn is_above_all_inputs(
    name: &NumberedName,
    reports: &[ParsedReport],
    without_report: &[NumberedName],
    declared: &[Keyed<u64>],
) -> bool {
    paths::is_absolute(name.path)
        && declared_for(name.sweep(), declared).is_none_or(|shards| shards.key.is_none())
        && reports.iter().all(|report| paths::contains(name.path, &report.summary.label))
        && !without_report.iter().any(|other| other.is_sibling(name) && other.number != name.number)
}

/// Picks which of the numbers in one report's path is its shard's. The numbers of like names must
/// start at 0 or 1, or at most at the expected count. A number that varies among those names is
/// preferred, and then the one nearest to the end of the path.
fn shard_name<'a>(
    names: &[NumberedName<'a>],
    all_names: &[NumberedName],
    declared: &[Keyed<u64>],
) -> Option<NumberedName<'a>> {
    let mut first_constant = None;
    for &name in names {
        let alike = all_names.iter().filter(|other| other.is_like(&name));
        let numbers: BTreeSet<_> = alike.map(|other| other.number).collect();
        let expected = declared_for(name.sweep(), declared).map(|shards| shards.value);
        let max_start = expected.or(name.total()).unwrap_or(1).max(1);
        if numbers.first().is_some_and(|&lowest| lowest <= max_start) {
            if numbers.len() > 1 {
                return Some(name);
            }
            first_constant.get_or_insert(name);
        }
    }
    first_constant
}

/// Shards that were downloaded into different folders are one sweep, unless a number comes twice.
fn join_across_folders(groups: Vec<ShardGroup>) -> Vec<ShardGroup> {
    let mut joined: Vec<ShardGroup> = Vec::new();
    for mut group in groups {
        let same_sweep = joined.iter_mut().find(|earlier| {
            earlier.engine == group.engine
                && earlier.name.is_like(&group.name)
                && group.shards.keys().all(|number| !earlier.shards.contains_key(number))
        });
        match same_sweep {
            Some(earlier) => earlier.shards.append(&mut group.shards),
            None => joined.push(group),
        }
    }
    joined
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reports(labels: &[&str]) -> Vec<ParsedReport> {
        labels.iter().map(|label| ParsedReport::listing(label, &[])).collect()
    }

    /// Each sweep as its name and its shards' numbers.
    fn sweeps(reports: &[ParsedReport]) -> Vec<String> {
        let groups = group(reports, &[], &[]);
        groups
            .iter()
            .map(|group| format!("{} {:?}", group.name.sweep(), group.shards.keys()))
            .collect()
    }

    #[test]
    fn the_number_that_varies_is_the_shard() {
        let reports = reports(&["part-0/try-1.json", "part-1/try-1.json"]);
        assert_eq!(sweeps(&reports), ["part [0, 1]"]);
    }

    #[test]
    fn numbers_that_start_above_one_are_shards_only_with_a_total() {
        assert!(sweeps(&reports(&["node-20.json", "node-22.json"])).is_empty());
        assert_eq!(sweeps(&reports(&["part-3-of-4.json"])), ["part [3]"]);
    }

    #[test]
    fn shards_in_different_folders_are_one_sweep_unless_a_number_repeats() {
        assert_eq!(sweeps(&reports(&["a/part-0", "b/part-1"])), ["part [0, 1]"]);
        assert_eq!(sweeps(&reports(&["a/part-0", "b/part-0"])), ["part [0]", "part [0]"]);
    }

    #[test]
    fn a_number_in_a_package_or_above_all_inputs_is_not_a_shard() {
        assert!(sweeps(&reports(&["/builds/0/a.json", "/builds/0/b.json"])).is_empty());

        let mut in_package = reports(&["sha1/report.json"]);
        assert_eq!(sweeps(&in_package), ["sha [1]"]);
        in_package[0].summary.root = Some("sha1".into());
        assert!(sweeps(&in_package).is_empty());
    }
}
