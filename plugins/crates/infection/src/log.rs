//! The top level of a log: totals, and a list for each status. Each entry holds its whole file twice.

use crate::file::{Entry, Mutated};
use mutjury_sdk::json::{self, Head, Stream};
use mutjury_sdk::*;
use std::collections::BTreeMap;

/// Each list, with its total in `stats`.
const LISTS: [(&str, &str, Status); 8] = [
    ("killed", "killedCount", Status::Killed),
    ("killedByStaticAnalysis", "killedByStaticAnalysisCount", Status::Killed),
    ("timeouted", "timeOutCount", Status::Timeout),
    ("escaped", "escapedCount", Status::Survived),
    ("uncovered", "notCoveredCount", Status::NoCoverage),
    ("syntaxErrors", "syntaxErrorCount", Status::Unviable),
    ("errored", "errorCount", Status::Error),
    ("ignored", "ignoredCount", Status::Ignored),
];

type Stats = BTreeMap<String, f64>;

/// Infection's summary has the same totals and no lists. go-mutesting has both, for Go.
pub fn is_report(file: &str) -> bool {
    let lists_php = || -> Result<bool> {
        let (mut stream, mut has_list) = (Stream::open(file)?, false);
        stream.object()?;
        while let Some(key) = stream.next_key()? {
            if LISTS.iter().all(|(list, ..)| *list != key) || stream.array().is_err() {
                stream.skip()?;
            } else if stream.next_item()? {
                return Ok(!stream.value::<Entry>()?.path().ends_with(".go"));
            } else {
                has_list = true;
            }
        }
        Ok(has_list)
    };
    let head = Head::of(file);
    let is_alike = head.has("totalMutantsCount") || head.has("originalSourceCode") || head.has("mutatedSourceCode");
    (is_alike && lists_php().unwrap_or(true)) || head.breaks_off_near("{\"stats\":{\"totalMutantsCount\":")
}

pub fn read(file: &str) -> Result<Run> {
    let (mut stream, mut stats) = (Stream::open(file)?, None::<Stats>);
    let (mut files, mut listed) = (BTreeMap::<String, Mutated>::new(), BTreeMap::new());
    stream.object()?;
    while let Some(key) = stream.next_key()? {
        match LISTS.iter().find(|(list, ..)| *list == key) {
            Some(&(_, total, status)) => {
                stream.array()?;
                while stream.next_item()? {
                    let entry: Entry = stream.value()?;
                    files.entry(entry.path()).or_default().add(entry, status);
                    *listed.entry(total).or_default() += 1;
                }
            }
            None if key == "stats" => stats = Some(stream.value()?),
            None => stream.skip()?,
        }
    }
    stream.end()?;
    let stats = stats.ok_or("it has no `stats`; pass the file as the engine wrote it")?;
    let unlisted = unlisted(&stats, &listed)?;

    declare(&Vec::from_iter(files.keys().cloned()));
    files.into_iter().for_each(|(path, mutated)| emit([mutated.into_file(&path)]));
    emit([File { tally: unlisted, ..File::unknown() }]);
    Ok(run(&stats))
}

/// Skipped mutants are never listed, nor uncovered ones in some runs. Any other difference is damage.
fn unlisted(stats: &Stats, listed: &BTreeMap<&str, u64>) -> Result<Vec<(Status, u32)>> {
    let mut unlisted = vec![(Status::Ignored, count(stats, "skippedCount"))];
    for (_, total, status) in LISTS {
        match listed.get(total).copied().unwrap_or(0) {
            0 if status == Status::NoCoverage => unlisted.push((status, count(stats, total))),
            listed => json::check_total(total, count(stats, total).into(), listed)?,
        }
    }
    let all = listed.values().copied().chain(unlisted.iter().map(|(_, count)| u64::from(*count))).sum();
    json::check_total("totalMutantsCount", count(stats, "totalMutantsCount").into(), all).map(|()| unlisted)
}

fn run(stats: &Stats) -> Run {
    let mut run = Run::default();
    if count(stats, "notCoveredCount") == 0 {
        // An untested file may then lack mutants for that very reason, so a clean exit must vouch for none.
        run.targets = Some(vec![]);
        run.warn("uncovered-unknown", "no mutant is uncovered; without `--with-uncovered`, untested code has none");
    }
    if let skipped @ 1.. = count(stats, "skippedCount") {
        run.warn("skipped", format!("{skipped} skipped for slow tests count as ignored; raise Infection's `timeout`"));
    }
    run
}

fn count(stats: &Stats, key: &str) -> u32 {
    stats.get(key).map_or(0, |count| *count as u32)
}
