//! Each package's own verdict: that of its mutants, and of the doubts that fall on it.

use super::{Court, Verdict};
use crate::finding::Reason;
use crate::model::Counts;
use crate::paths;
use crate::scope::{self, Judged};
use std::collections::{BTreeMap, BTreeSet, HashMap};

pub struct Package {
    pub name: String,
    pub verdict: Verdict,
    pub counts: Counts,
    /// Some of its mutants may lie in scope or outside it.
    pub is_uncertain: bool,
    pub new: Option<u64>,
}

pub fn judge(court: &Court, files: &[&Judged], doubts: &[Reason]) -> Vec<Package> {
    let mut members: BTreeMap<&str, Vec<&Judged>> = BTreeMap::new();
    let mut by_folder: HashMap<&str, BTreeSet<&str>> = HashMap::new();
    for &judged in files {
        members.entry(&judged.file.package).or_default().push(judged);
        let folders = judged.file.path.iter().flat_map(|path| paths::splits(path));
        folders.for_each(|(folder, _)| _ = by_folder.entry(folder).or_default().insert(&judged.file.package));
    }
    let judge = |(name, files): (&str, Vec<&Judged>)| {
        let origins = court.origins(files.iter().copied());
        let inputs = || origins.iter();
        // A file without mutants belongs with its nearest neighbours that have some, within one input's root.
        let owns = |path: &String| {
            let nearest = paths::splits(path).find_map(|(folder, _)| Some((folder, by_folder.get(folder)?)));
            nearest.is_some_and(|(folder, packages)| {
                let in_root = inputs().any(|it| paths::holds(it.root.as_deref().unwrap_or_default(), folder));
                in_root && packages.contains(name)
            })
        };
        let falls_on_it = |doubt: &&Reason| match doubt {
            Reason::NoChange(_) | Reason::BadResult { .. } | Reason::OtherSelection { .. } => true,
            Reason::MissingShard { sweep, .. } => inputs().any(|it| it.sweep.as_deref().unwrap_or_default() == sweep),
            _ => doubt.paths().iter().any(owns) || inputs().any(|input| doubt.input() == Some(&input.label)),
        };
        let judgement = court.judge(&files, doubts.iter().filter(falls_on_it).cloned().collect());
        Package {
            name: name.into(),
            verdict: judgement.verdict,
            counts: judgement.counts,
            is_uncertain: files.iter().any(|judged| judged.uncertain.valid() > 0),
            new: scope::total(files, |history| history.new),
        }
    };
    // Files that are only listed as having nothing to mutate make no package.
    members.retain(|_, files| files.iter().any(|judged| judged.file.is_measured(court.inputs)));
    members.into_iter().map(judge).collect()
}
