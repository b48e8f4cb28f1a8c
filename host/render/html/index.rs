//! What the script needs to list, search and filter the files without opening any.
//! `templates/page/data.js` has the same types.

use super::mutant::MutantEntry;
use crate::model::Status;
use crate::schema::{PageFile, ResultDocument};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet, HashMap};

pub struct PageIndex<'a> {
    /// In the order of the page's files.
    pub files: Vec<IndexedFile<'a>>,
    /// The values that the filters offer.
    pub engines: BTreeSet<&'a str>,
    pub mutators: BTreeSet<&'a str>,
    pub has_old_survivors: bool,
}

#[derive(Serialize)]
pub struct IndexedFile<'a> {
    name: &'a str,
    package: &'a str,
    /// The numbers of detected and of valid mutants. `None` if the file has no certain score.
    score: Option<(u64, u64)>,
    groups: Vec<MutantGroup<'a>>,
    /// The ids of the survivors, with spaces between them.
    survivors: String,
}

/// The mutants of a file that no filter tells apart.
#[derive(Serialize)]
struct MutantGroup<'a> {
    status: Status,
    age: &'a str,
    engine: &'a str,
    mutator: &'a str,
    count: u64,
}

impl<'a> PageIndex<'a> {
    pub fn new(result: &ResultDocument, files: &'a [(&'a PageFile, Vec<MutantEntry>)]) -> Self {
        let scored = result.files.iter().filter(|file| file.score.is_some());
        let scores: HashMap<&str, _> = scored.map(|file| (&*file.path, file.counts)).collect();
        let indexed = |(file, mutants): &'a (&'a PageFile, Vec<MutantEntry>)| {
            let survivors = mutants.iter().filter(|entry| entry.is_survivor());
            IndexedFile {
                name: &file.name,
                package: &file.package,
                score: scores
                    .get(file.name.as_str())
                    .map(|counts| (counts.detected(), counts.valid())),
                groups: groups(file, mutants),
                survivors: Vec::from_iter(survivors.map(|entry| entry.mutant.id.as_str()))
                    .join(" "),
            }
        };
        let files = Vec::from_iter(files.iter().map(indexed));
        let groups = || files.iter().flat_map(|file| &file.groups);
        Self {
            engines: groups().map(|group| group.engine).collect(),
            mutators: groups().map(|group| group.mutator).filter(|name| !name.is_empty()).collect(),
            has_old_survivors: groups().any(|group| group.age == "old"),
            files,
        }
    }
}

fn groups<'a>(file: &'a PageFile, mutants: &'a [MutantEntry]) -> Vec<MutantGroup<'a>> {
    let mut counts: BTreeMap<_, u64> = BTreeMap::new();
    for entry in mutants {
        let key = (entry.mutant.status, entry.age(), &*entry.mutant.engine, entry.mutator());
        *counts.entry(key).or_default() += 1;
    }
    for (engine, counted) in &file.counted_only {
        for (status, count) in counted.by_status().filter(|(_, count)| *count > 0) {
            *counts.entry((status, "", engine, "")).or_default() += count;
        }
    }
    let group = |((status, age, engine, mutator), count)| MutantGroup {
        status,
        age,
        engine,
        mutator,
        count,
    };
    counts.into_iter().map(group).collect()
}
