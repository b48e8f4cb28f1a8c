//! Groups reports into sweeps by the numbers in their names.
//!
//! Each `without_report` below has the names of the files and folders that gave no report, although
//! they may have been meant to. Each `declared` has the values of `--shards`.

use super::names::{NamePattern, NumberedName, numbered_names, package_name};
use crate::ingest::options::{self, Keyed};
use crate::ingest::parsed_report::ParsedReport;
use crate::model::paths;
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// The reports of one sweep.
pub struct ShardGroup<'a> {
    /// The name of the first shard that was found. The others' names have its pattern.
    pub name: NumberedName<'a>,
    engine: &'a str,
    /// The indices of each shard's reports, by the shard's number.
    pub shards: BTreeMap<u64, Vec<usize>>,
}

/// The groups of one engine and pattern that have been joined so far.
#[derive(Default)]
struct JoinedGroups {
    /// The indices in the list of all joined groups.
    indices: Vec<usize>,
    /// For each shard's number, how many of the first groups are known to have it.
    known_to_have: HashMap<u64, usize>,
}

pub fn group<'a>(
    reports: &'a [ParsedReport],
    without_report: &[NumberedName<'a>],
    declared: &[Keyed<u64>],
) -> Vec<ShardGroup<'a>> {
    let mut numbers_by_pattern: HashMap<_, BTreeSet<u64>> = HashMap::new();
    let mut numbers_without_report: HashMap<_, BTreeSet<u64>> = HashMap::new();
    for name in without_report {
        numbers_by_pattern.entry(name.pattern).or_default().insert(name.number);
        numbers_without_report.entry(name.siblings()).or_default().insert(name.number);
    }

    let labels = reports.iter().map(|report| report.summary.label.as_str());
    let above_all = labels.reduce(paths::common_folder).unwrap_or_default();
    let mut names_by_report = Vec::new();
    for ParsedReport { summary, .. } in reports {
        let mut names = Vec::new();
        for name in numbered_names(&summary.label) {
            // A number is not a shard's if it is in the name of a package, or of a folder on the CI
            // machine that is above all inputs.
            let is_package =
                summary.root.as_ref().is_some_and(|root| paths::contains(name.path, root));
            let siblings = numbers_without_report.get(&name.siblings());
            let is_machine_folder = name.path != summary.label
                && paths::contains(name.path, above_all)
                && is_machine_folder(&name, siblings, declared);
            if !is_package && !is_machine_folder {
                numbers_by_pattern.entry(name.pattern).or_default().insert(name.number);
                names.push(name);
            }
        }
        names_by_report.push(names);
    }

    let mut groups = Vec::new();
    let mut group_indices = HashMap::new();
    for (index, (report, names)) in reports.iter().zip(&names_by_report).enumerate() {
        let Some(name) = shard_name(names, &numbers_by_pattern, declared) else { continue };
        let engine = report.summary.engine.as_str();
        let group = *group_indices.entry((engine, name.siblings())).or_insert(groups.len());
        if group == groups.len() {
            groups.push(ShardGroup { name, engine, shards: BTreeMap::new() });
        }
        groups[group].shards.entry(name.number).or_default().push(index);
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

/// Whether a folder that contains every report is outside the repository, and neither `--shards`
/// nor the numbers of its siblings without a report suggest that it is a shard.
fn is_machine_folder(
    name: &NumberedName,
    siblings: Option<&BTreeSet<u64>>,
    declared: &[Keyed<u64>],
) -> bool {
    paths::is_absolute(name.path)
        && declared_for(name.sweep(), declared).is_none_or(|shards| shards.key.is_none())
        && siblings.into_iter().flatten().all(|number| *number == name.number)
}

/// Picks which of the numbers in one report's path is its shard's. The numbers of the names with one
/// pattern must start at 0 or 1, or at most at the expected count, unless it seems that the first
/// shards were lost. A number that varies among those names is preferred, and then the one nearest
/// to the end of the path.
fn shard_name<'a>(
    names: &[NumberedName<'a>],
    numbers_by_pattern: &HashMap<NamePattern<'a>, BTreeSet<u64>>,
    declared: &[Keyed<u64>],
) -> Option<NumberedName<'a>> {
    let mut first_constant = None;
    for &name in names {
        let numbers = &numbers_by_pattern[&name.pattern];
        let expected = declared_for(name.sweep(), declared).map(|shards| shards.value);
        let max_start = expected.or(name.total()).unwrap_or(1).max(1);
        let starts_low = numbers.first().is_some_and(|&lowest| lowest <= max_start);
        if starts_low || name.says_shard() || lacks_only_first_shards(numbers) {
            if numbers.len() > 1 {
                return Some(name);
            }
            first_constant.get_or_insert(name);
        }
    }
    first_constant
}

/// Whether the numbers are consecutive and start at 2 or 3, which versions seldom do.
fn lacks_only_first_shards(numbers: &BTreeSet<u64>) -> bool {
    let (Some(&first), Some(&last)) = (numbers.first(), numbers.last()) else { return false };
    first <= 3 && first < last && last - first == numbers.len() as u64 - 1
}

/// Shards that were downloaded into different folders are one sweep, unless a number comes twice.
fn join_across_folders(groups: Vec<ShardGroup>) -> Vec<ShardGroup> {
    let mut joined: Vec<ShardGroup> = Vec::new();
    let mut by_pattern: HashMap<_, JoinedGroups> = HashMap::new();
    for group in groups {
        let alike = by_pattern.entry((group.engine, group.name.pattern)).or_default();
        match alike.first_without_numbers_of(&group, &joined) {
            Some(index) => joined[index].shards.extend(group.shards),
            None => {
                alike.indices.push(joined.len());
                joined.push(group);
            }
        }
    }
    joined
}

impl JoinedGroups {
    /// The index in `joined` of the first of these groups that has none of `group`'s numbers.
    fn first_without_numbers_of(
        &mut self,
        group: &ShardGroup,
        joined: &[ShardGroup],
    ) -> Option<usize> {
        let has = |index: &usize, number| joined[*index].shards.contains_key(number);
        let mut start = 0;
        for number in group.shards.keys() {
            let known = self.known_to_have.entry(*number).or_default();
            *known += self.indices[*known..].iter().take_while(|index| has(index, number)).count();
            start = start.max(*known);
        }
        let mut rest = self.indices[start..].iter().copied();
        rest.find(|index| !group.shards.keys().any(|number| has(index, number)))
    }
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
    fn numbers_that_start_above_one_are_shards_only_if_something_else_says_so() {
        assert_eq!(sweeps(&reports(&["web-shard-7"])), ["web-shard [7]"]);
        assert_eq!(sweeps(&reports(&["crc-2", "crc-3"])), ["crc [2, 3]"]);
        assert!(sweeps(&reports(&["crc-2", "crc-4", "shard-90210"])).is_empty());
        assert!(sweeps(&reports(&["node-20.json", "node-22.json"])).is_empty());
        assert_eq!(sweeps(&reports(&["part-3-of-4.json"])), ["part [3]"]);
    }

    #[test]
    fn shards_in_different_folders_are_one_sweep_unless_a_number_repeats() {
        assert_eq!(sweeps(&reports(&["a/part-0", "b/part-1"])), ["part [0, 1]"]);
        assert_eq!(sweeps(&reports(&["a/part-0", "b/part-0"])), ["part [0]", "part [0]"]);
        let labels = ["a/part-0", "b/part-0", "c/part-1", "d/part-1", "d/part-2", "e/part-2"];
        assert_eq!(sweeps(&reports(&labels)), ["part [0, 1, 2]"; 2]);
    }

    #[test]
    fn names_that_differ_in_another_number_are_different_sweeps() {
        let reports = reports(&["p2-part-0", "p3-part-0", "p2-part-1"]);
        assert_eq!(sweeps(&reports), ["p2-part [0, 1]", "p3-part [0]"]);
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
