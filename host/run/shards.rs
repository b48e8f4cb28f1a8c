//! Divides the work among the shards of a CI matrix: mutants where an engine has listed them, and
//! otherwise files. The division depends only on the source, so every shard computes the same one.

use crate::files::WorkingTree;
use crate::schema::{EngineAssignment, MutantChoice, MutantListing, Shard};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// Divides the chosen mutants among the shards round-robin, since neighbouring mutants tend to take
/// the same time. The first mutant goes to the shard `first`, which differs between jobs so that
/// small jobs do not all go to one shard.
pub fn divide_mutants(listing: &mut MutantListing, shard: Shard, first: usize) {
    let mutants = listing.files.iter_mut().flat_map(|file| &mut file.mutants);
    let chosen = mutants.filter(|mutant| mutant.choice == MutantChoice::Chosen);
    for (mutant, turn) in chosen.zip(first..) {
        if turn % shard.count != shard.index {
            mutant.choice = MutantChoice::OtherShard;
        }
    }
}

/// For each assignment, the files that belong to this shard.
pub fn files_in_shard(
    tree: &WorkingTree,
    assignments: &[&EngineAssignment],
    shard: Shard,
) -> Vec<Vec<String>> {
    if shard.count == 1 {
        return assignments.iter().map(|assignment| assignment.files.clone()).collect();
    }
    // The extra line gives an empty file some weight.
    let weight = |path: &str| tree.read(path).map_or(0, |text| text.lines().count()) + 1;
    let shard_of = divide(assignments, shard.count, weight);

    let mut files_by_assignment = Vec::new();
    for assignment in assignments {
        let mut files = Vec::new();
        for path in &assignment.files {
            let (index, count, engine) = (shard_of[path.as_str()], shard.count, &assignment.name);
            if index == shard.index {
                log::debug!("{path} ({engine}) is in this shard, {index}/{count}");
                files.push(path.clone());
            } else {
                log::debug!("{path} ({engine}) is left to shard {index}/{count}");
            }
        }
        files_by_assignment.push(files);
    }
    files_by_assignment
}

/// Returns the index of each file's shard.
///
/// Each engine is balanced by itself. Its heaviest file goes first, to the shard that has the least
/// of that engine's work, or in a tie the least work of all. A file that several engines mutate is
/// in one shard for all of them.
fn divide<'a>(
    assignments: &[&'a EngineAssignment],
    count: usize,
    weight: impl Fn(&str) -> usize,
) -> HashMap<&'a str, usize> {
    let mut heaviest_first_by_engine: BTreeMap<&str, BTreeSet<_>> = BTreeMap::new();
    for assignment in assignments {
        let files = heaviest_first_by_engine.entry(&assignment.name).or_default();
        for path in &assignment.files {
            files.insert((Reverse(weight(path)), path.as_str()));
        }
    }

    let mut shard_of = HashMap::new();
    let mut total_loads = vec![0; count];
    for files in heaviest_first_by_engine.into_values() {
        let mut engine_loads = vec![0; count];
        for (Reverse(weight), path) in files {
            let index =
                *shard_of.entry(path).or_insert_with(|| lightest(&engine_loads, &total_loads));
            engine_loads[index] += weight;
            total_loads[index] += weight;
        }
    }
    shard_of
}

fn lightest(engine_loads: &[usize], total_loads: &[usize]) -> usize {
    let indices = 0..engine_loads.len();
    indices.min_by_key(|&index| (engine_loads[index], total_loads[index])).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Divides the files of these engines among two shards. A file weighs as much as its name is
    /// long.
    fn two_shards(engines: &[(&str, &[&str])]) -> [Vec<String>; 2] {
        let mut assignments = Vec::new();
        for (name, files) in engines {
            let files = files.iter().map(|path| path.to_string()).collect();
            assignments.push(EngineAssignment { name: name.to_string(), root: "".into(), files });
        }
        let mut shards = [Vec::new(), Vec::new()];
        let shard_of = divide(&Vec::from_iter(&assignments), 2, str::len);
        for (path, index) in BTreeMap::from_iter(shard_of) {
            shards[index].push(path.to_string());
        }
        shards
    }

    #[test]
    fn the_heaviest_file_goes_first_to_the_lightest_shard() {
        let shards = two_shards(&[("x", &["a", "bb", "ccc", "ddddd"])]);
        assert_eq!(shards, [["a", "ddddd"], ["bb", "ccc"]]);
    }

    #[test]
    fn the_order_of_engines_and_files_makes_no_difference() {
        let shards = two_shards(&[("x", &["a", "b", "c"]), ("y", &["d"])]);
        assert_eq!(shards, [["a", "c"], ["b", "d"]]);
        assert_eq!(two_shards(&[("y", &["d"]), ("x", &["c", "b", "a"])]), shards);
    }

    #[test]
    fn each_engine_is_spread_over_the_shards_however_heavy_another_is() {
        let shards = two_shards(&[("x", &["aaaaaaaa"]), ("y", &["b", "c"])]);
        assert_eq!(shards, [vec!["aaaaaaaa", "c"], vec!["b"]]);
    }

    #[test]
    fn a_file_of_two_engines_is_in_one_shard_and_counts_for_both() {
        let shards = two_shards(&[("x", &["aaa"]), ("y", &["aaa", "b", "c"])]);
        assert_eq!(shards, [vec!["aaa"], vec!["b", "c"]]);
    }
}
