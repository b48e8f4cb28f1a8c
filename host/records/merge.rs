//! Joins two records of the same tree, which two jobs have made.

use crate::model::Status;
use crate::schema::{Record, RecordedFile};
use std::collections::HashMap;

/// For each engine, the record with the later whole run says which mutants there are. Each mutant
/// gets the outcome that was found last.
pub fn merge(one: Record, other: Record) -> Record {
    let [older, newer] =
        if one.header.recorded <= other.header.recorded { [one, other] } else { [other, one] };
    let takes_older =
        |engine: &str| older.header.engines.get(engine) > newer.header.engines.get(engine);

    let mut files = Vec::new();
    for (record, rest, is_older) in [(&older, &newer, true), (&newer, &older, false)] {
        for file in record.files.iter().filter(|file| takes_older(&file.engine) == is_older) {
            files.push(match rest.files.binary_search_by_key(&file.key(), RecordedFile::key) {
                Ok(index) => merge_file(file, &rest.files[index]),
                Err(_) => file.clone(),
            });
        }
    }
    let mut engines = newer.header.engines.clone();
    engines.extend(older.header.engines.clone().into_iter().filter(|(name, _)| takes_older(name)));
    let has_all_engines = older.header.has_all_engines || newer.header.has_all_engines;
    Record::new(newer.header.recorded.clone(), engines, has_all_engines, files)
}

fn merge_file(preferred: &RecordedFile, other: &RecordedFile) -> RecordedFile {
    if preferred.needs_listing && !other.needs_listing {
        return merge_file(other, preferred);
    }
    let by_id: HashMap<_, _> = other.mutants.iter().map(|mutant| (&mutant.id, mutant)).collect();
    let mut file = preferred.clone();
    for mutant in &mut file.mutants {
        if let Some(same) = by_id.get(&mutant.id)
            && same.tried > mutant.tried
            && mutant.status != Status::Ignored
        {
            mutant.copy_outcome(same);
        }
    }
    file
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::RunStamp;
    use Status::{Killed, Survived};
    use jiff::Timestamp;
    use serde_json::json;

    fn run(second: i64) -> RunStamp {
        RunStamp { time: Timestamp::from_second(second).unwrap(), commit: "c".into() }
    }

    /// A record of one file. Each mutant is an id, a status and the time at which it was tried.
    fn record(engine: &str, whole_run: i64, mutants: &[(&str, Status, i64)]) -> Record {
        let last = mutants.iter().map(|(.., time)| *time).max().unwrap();
        let mutants = mutants
            .iter()
            .map(|(id, status, time)| json!({"id": id, "status": status, "tried": run(*time)}));
        let file = json!({
            "path": "a", "engine": engine, "package": "", "needs_listing": false,
            "mutants": Vec::from_iter(mutants),
        });
        let engines = [(engine.into(), Some(run(whole_run)))].into();
        Record::new(run(last), engines, false, vec![serde_json::from_value(file).unwrap()])
    }

    /// Also checks that the order of the records makes no difference.
    fn merged(one: Record, other: Record) -> Vec<(String, Status)> {
        let [first, second] =
            [merge(one.clone(), other.clone()), merge(other, one)].map(|record| {
                let mutants = record.files.into_iter().flat_map(|file| file.mutants);
                Vec::from_iter(mutants.map(|mutant| (mutant.id, mutant.status)))
            });
        assert_eq!(first, second);
        first
    }

    #[test]
    fn the_later_whole_run_decides_which_mutants_there_are_and_the_later_outcome_wins() {
        let whole = record("e", 5, &[("a", Killed, 5), ("b", Killed, 5)]);
        let narrowed = record("e", 1, &[("a", Survived, 1), ("b", Survived, 9), ("c", Killed, 1)]);
        assert_eq!(merged(whole, narrowed), [("a".into(), Killed), ("b".into(), Survived)]);
    }

    #[test]
    fn the_records_of_two_engines_add_up() {
        let [one, other] =
            [record("e", 1, &[("a", Killed, 1)]), record("f", 2, &[("b", Killed, 2)])];
        assert_eq!(merged(one, other), [("a".into(), Killed), ("b".into(), Killed)]);
    }
}
