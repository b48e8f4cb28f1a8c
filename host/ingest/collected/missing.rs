//! Finds the collected runs that are missing from the inputs. Each manifest describes the whole
//! run, so those that are present show which ones are not.

use super::Manifests;
use crate::diagnostics::Reason;
use crate::ingest::step_findings::StepFindings;
use crate::schema::Sweep;
use std::collections::{BTreeMap, BTreeSet, HashSet};

/// For each engine, the files that were assigned to it and that none of its jobs had as a target.
pub type UntriedFiles<'a> = BTreeMap<&'a String, BTreeSet<&'a String>>;

/// The engines that lack the same shards, and their untried files.
#[derive(Default)]
struct MissingWork {
    engines: Vec<String>,
    paths: BTreeSet<String>,
}

/// Each file must have been tried by each of its engines. That also exposes shards that selected
/// different files. Every wanted engine has an entry, even if all its files were tried.
pub fn untried_files(manifests: &Manifests, is_wanted: impl Fn(&str) -> bool) -> UntriedFiles<'_> {
    let mut tried = HashSet::new();
    for job in manifests.values().flat_map(|manifest| &manifest.jobs) {
        tried.extend(job.targets.keys().map(|path| (&job.engine, &job.root, path)));
    }
    let mut untried = UntriedFiles::new();
    for assignment in manifests.values().flat_map(|manifest| &manifest.engines) {
        let (engine, root) = (&assignment.name, &assignment.root);
        if is_wanted(engine) {
            let left =
                assignment.files.iter().filter(|path| !tried.contains(&(engine, root, *path)));
            untried.entry(engine).or_default().extend(left);
        }
    }
    untried
}

/// Counts each engine's shards, and gives a problem for the missing shards and untried files.
pub fn check(manifests: &Manifests, untried: UntriedFiles) -> StepFindings {
    let mut seen_and_expected = BTreeSet::new();
    let mut by_missing_shards: BTreeMap<Vec<String>, MissingWork> = BTreeMap::new();
    for (engine, files) in untried {
        let mut missing_shards = Vec::new();
        for (count, seen) in shards_by_count(manifests, engine) {
            log::debug!("the manifests for {engine} expect {count} shards, and {seen:?} are here");
            if count > 1 {
                seen_and_expected.insert((seen.len() as u64, count as u64));
            }
            let missing = (0..count).filter(|index| !seen.contains(index));
            missing_shards.extend(missing.map(|index| format!("{index}/{count}")));
        }
        if !missing_shards.is_empty() || !files.is_empty() {
            let work = by_missing_shards.entry(missing_shards).or_default();
            work.engines.push(engine.clone());
            work.paths.extend(files.into_iter().cloned());
        }
    }

    let mut findings = StepFindings::default();
    for (seen, expected) in seen_and_expected {
        findings.sweeps.push(Sweep { name: "run".into(), seen, expected });
    }
    for (shards, MissingWork { engines, paths }) in by_missing_shards {
        let paths = Vec::from_iter(paths);
        findings.problems.push(Reason::MissingRun { engines, shards, paths });
    }
    findings
}

/// The indices of the shards that were to start this engine, for each `N` of `--shard K/N`.
fn shards_by_count(manifests: &Manifests, engine: &str) -> BTreeMap<usize, BTreeSet<usize>> {
    let mut shards: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for manifest in manifests.values().filter(|manifest| manifest.includes_engine(engine)) {
        shards.entry(manifest.shard.count).or_default().insert(manifest.shard.index);
    }
    shards
}
