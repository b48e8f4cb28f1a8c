//! Reads the top level of a log, which has the totals in `stats` and a list of mutants for each
//! status. Each mutant contains its complete file twice, so they are read one at a time.

use crate::file::{LogEntry, PhpFile};
use mutjury_sdk::json::{self, Head, Stream};
use mutjury_sdk::{File, Result, Run, Status, declare, emit};
use std::collections::BTreeMap;

/// The key of each list, the key of its total in `stats`, and the status of its mutants.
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

/// Whether a file is Infection's log, even a damaged one.
pub fn is_report(file: &str) -> bool {
    let head = Head::read(file);
    let has_typical_key = ["totalMutantsCount", "originalSourceCode", "mutatedSourceCode"]
        .iter()
        .any(|key| head.has_key(key));
    (has_typical_key && has_php_lists(file).unwrap_or(true))
        || head.is_truncated_and_starts_like("{\"stats\":{\"totalMutantsCount\":")
}

/// Rules out two formats with the same keys. Infection's summary has the totals and no lists.
/// go-mutesting's report has both, but its files are Go.
fn has_php_lists(file: &str) -> Result<bool> {
    let mut stream = Stream::open(file)?;
    let mut has_list = false;
    stream.begin_object()?;
    while let Some(key) = stream.next_key()? {
        let is_list_key = LISTS.iter().any(|(list_key, ..)| *list_key == key);
        if !is_list_key || stream.begin_array().is_err() {
            stream.skip()?;
            continue;
        }
        if stream.next_item()? {
            let first: LogEntry = stream.value()?;
            return Ok(!first.path().ends_with(".go"));
        }
        has_list = true;
    }
    Ok(has_list)
}

/// Reads a log and emits its mutants.
pub fn read(file: &str) -> Result<Run> {
    let mut stream = Stream::open(file)?;
    let mut stats: Option<Stats> = None;
    let mut files: BTreeMap<String, PhpFile> = BTreeMap::new();
    let mut listed: BTreeMap<&str, u64> = BTreeMap::new();
    let mut has_empty_test_run = false;
    stream.begin_object()?;
    while let Some(key) = stream.next_key()? {
        if let Some(&(_, total_key, status)) = LISTS.iter().find(|(list, ..)| *list == key) {
            stream.begin_array()?;
            while stream.next_item()? {
                let entry: LogEntry = stream.value()?;
                let is_untried =
                    matches!(status, Status::Killed | Status::Survived) && entry.ran_no_test();
                has_empty_test_run |= is_untried;
                let status = if is_untried { Status::Pending } else { status };
                files.entry(entry.path()).or_default().add(entry, status);
                *listed.entry(total_key).or_default() += 1;
            }
        } else if key == "stats" {
            stats = Some(stream.value()?);
        } else {
            stream.skip()?;
        }
    }
    stream.expect_end()?;
    let stats = stats.ok_or("the log has no `stats`; pass the file as the engine wrote it")?;
    let tally = unlisted_mutants(&stats, &listed)?;

    declare(files.keys());
    for (path, file) in files {
        emit([file.into_file(&path)]);
    }
    emit([File { tally, ..File::without_path() }]);
    Ok(describe_run(&stats, has_empty_test_run))
}

/// Counts the mutants that are only in the totals. Infection never lists skipped mutants, and some
/// runs do not list uncovered ones. Any other difference means that the log is damaged.
///
/// `listed` has the length of each list, by the key of its total.
fn unlisted_mutants(stats: &Stats, listed: &BTreeMap<&str, u64>) -> Result<Vec<(Status, u32)>> {
    let mut unlisted = vec![(Status::Pending, total(stats, "skippedCount"))];
    for (_, total_key, status) in LISTS {
        let stated = total(stats, total_key);
        let length = listed.get(total_key).copied().unwrap_or(0);
        if status == Status::NoCoverage && length == 0 {
            unlisted.push((status, stated));
        } else {
            json::check_total(total_key, stated.into(), length)?;
        }
    }
    let all_listed: u64 = listed.values().sum();
    let all_unlisted: u64 = unlisted.iter().map(|(_, count)| u64::from(*count)).sum();
    let stated = total(stats, "totalMutantsCount");
    json::check_total("totalMutantsCount", stated.into(), all_listed + all_unlisted)?;
    Ok(unlisted)
}

fn describe_run(stats: &Stats, has_empty_test_run: bool) -> Run {
    let mut run = Run::default();
    // The log does not record `--with-uncovered`, and only an uncovered mutant proves that flag.
    if total(stats, "notCoveredCount") == 0 {
        run.mark_uncovered_as_omitted(
            "Infection leaves such code out by default; \
             add a test, or run it with `--with-uncovered` and without a filter",
        );
        run.warn(
            "uncovered-unknown",
            "the log has no uncovered mutants, so untested code may be missing from the score; \
             run Infection with `--with-uncovered`",
        );
    }
    if total(stats, "skippedCount") > 0 {
        run.explain_pending(
            "Infection skipped the mutants whose tests are too slow, and does not say where they \
             are; raise Infection's `timeout`",
        );
    }
    if has_empty_test_run {
        run.explain_pending(
            "no test ran for some mutants; run Infection without `--dry-run`, and check that its \
             options for PHPUnit select the covering tests",
        );
    }
    run
}

fn total(stats: &Stats, key: &str) -> u32 {
    stats.get(key).map_or(0, |count| *count as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_skipped_and_uncovered_mutants_may_be_unlisted() {
        let stats = Stats::from([
            ("totalMutantsCount".into(), 6.0),
            ("escapedCount".into(), 1.0),
            ("skippedCount".into(), 2.0),
            ("notCoveredCount".into(), 3.0),
        ]);
        let unlisted = unlisted_mutants(&stats, &BTreeMap::from([("escapedCount", 1)]));
        assert_eq!(unlisted, Ok(vec![(Status::Pending, 2), (Status::NoCoverage, 3)]));
        assert!(unlisted_mutants(&stats, &BTreeMap::new()).unwrap_err().contains("escapedCount"));
    }
}
