//! Joins the reports. Across the inputs of one engine, a mutant counts once.

use super::report::Report;
use super::store::Place;
use super::{Evidence, File, Input, Mutant, Strings, shards};
use crate::finding::Warning;
use crate::paths;
use std::collections::{BTreeMap, HashMap};

pub fn merge(evidence: &mut Evidence, reports: Vec<Report>) {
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

fn package_of(input: &Input) -> String {
    let sweep = input.sweep.as_deref().map(shards::package_name);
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
