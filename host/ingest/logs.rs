//! Keeps the mutants of a log from counting twice.
//!
//! A log is a report that only counts some of its mutants, and a full report lists them all. The
//! counted mutants cannot be matched with another report's, so merging cannot remove the repeats.

use super::parsed_report::ParsedReport;
use super::step_findings::StepFindings;
use crate::diagnostics::Reason;
use crate::model::{CleanTestRun, Counts, paths};
use crate::plugin::{ParsedFile, ReportFiles};
use crate::project::Project;
use std::cell::LazyCell;
use std::collections::HashSet;
use std::path::Path;

/// Drops a log that is next to a full report, unless the log shows other survivors, more mutants or
/// failing tests.
pub fn drop_own_logs(project: &Project, reports: &mut Vec<ParsedReport>) {
    drop_logs_where(reports, "it is the log of", |log, full| {
        let places = &project.plugins[log.summary.plugin].about.places;
        is_next_to(&log.summary.label, &full.summary.label, places) && adds_nothing_to(log, full)
    });
}

/// Finds the report that a file is next to, if the report's plugin recognises that file too. The
/// file need not be an input.
pub fn report_next_to<'a>(
    project: &Project,
    file: &Path,
    reports: &'a [ParsedReport],
) -> Option<&'a ParsedReport> {
    let label = project.tree.label(file);
    let folder = project.tree.root.join(paths::parent(&label));
    let input = ReportFiles::new(&folder, [paths::file_name(&label).into()]).through_links();
    reports.iter().find(|report| {
        let plugin = &project.plugins[report.summary.plugin];
        plugin.is_trusted()
            && is_next_to(&label, &report.summary.label, &plugin.about.places)
            && plugin.find(input.clone()).is_ok_and(|found| !found.is_empty())
    })
}

/// Drops a log that has the same results as another report, wherever the two are.
pub fn drop_copies(reports: &mut Vec<ParsedReport>) {
    drop_logs_where(reports, "it has the same results as", is_copy_of);
}

/// Finds each remaining log that may count some of another report's mutants again.
pub fn find_overlaps(reports: &[ParsedReport]) -> StepFindings {
    let mut findings = StepFindings::default();
    for (index, log) in reports.iter().enumerate() {
        let keys =
            LazyCell::new(|| log.listed_mutants().map(|(key, _)| key).collect::<HashSet<_>>());
        let overlapping = reports_to_compare(reports, index).find(|other| {
            other.listed_mutants().any(|(key, _)| keys.contains(&key))
                || tally_may_repeat(log, other)
                || tally_may_repeat(other, log)
        });
        if let Some(other) = overlapping {
            let (input, other) = (log.summary.label.clone(), other.summary.label.clone());
            findings.add_input_problem(&log.summary.label, Reason::Overlap { input, other });
        }
    }
    findings
}

/// `relation` words for `--verbose` what `repeats` finds.
fn drop_logs_where(
    reports: &mut Vec<ParsedReport>,
    relation: &str,
    repeats: impl Fn(&ParsedReport, &ParsedReport) -> bool,
) {
    for index in (0..reports.len()).rev() {
        let kept = reports_to_compare(reports, index).find(|other| repeats(&reports[index], other));
        let Some(kept_label) = kept.map(|kept| kept.summary.label.clone()) else { continue };
        let dropped = reports.remove(index).summary;
        log::debug!("{} is dropped, because {relation} {kept_label}", dropped.label);
        // An exit code that was given for the log is the exit code of the run.
        for kept in reports.iter_mut().filter(|report| report.summary.label == kept_label) {
            kept.summary.note_exits(dropped.exit);
        }
    }
}

/// If the report at `index` is a log, returns the same plugin's full reports and earlier logs. So
/// two logs are compared only once.
fn reports_to_compare(
    reports: &[ParsedReport],
    index: usize,
) -> impl Iterator<Item = &ParsedReport> {
    let log = &reports[index];
    let others = if log.has_tally() { reports } else { &[] };
    others
        .iter()
        .enumerate()
        .filter(move |&(other_index, other)| other_index < index || !other.has_tally())
        .map(|(_, other)| other)
        .filter(|other| other.summary.plugin == log.summary.plugin)
}

/// Whether the log is in the report's folder, or in the folder from which the report is in one of
/// the engine's usual places, or has the report's name with an extension added.
fn is_next_to(log_label: &str, report_label: &str, places: &[String]) -> bool {
    let folder = paths::parent(log_label);
    paths::display(folder) == report_label
        || places.iter().any(|place| paths::join(folder, place) == report_label)
        || log_label.rsplit_once('.').is_some_and(|(stem, _)| stem == report_label)
}

fn adds_nothing_to(log: &ParsedReport, full: &ParsedReport) -> bool {
    let (in_log, in_full) = (&log.summary, &full.summary);
    let (log_total, full_total) = (in_log.counts.total(), in_full.counts.total());
    let total_fits =
        log_total == full_total || (log_total < full_total && in_log.unfinished.is_none());
    let adds_failing_tests = in_log.clean_test_run == CleanTestRun::Failed
        && in_full.clean_test_run != CleanTestRun::Failed;
    !full.has_tally()
        && total_fits
        && !adds_failing_tests
        && in_log.counts.survivors() <= in_full.counts.survivors()
        && survivor_keys(log).is_subset(&survivor_keys(full))
}

fn is_copy_of(log: &ParsedReport, other: &ParsedReport) -> bool {
    if log.summary.counts != other.summary.counts {
        return false;
    }
    let survivors = survivor_keys(log);
    if survivors != survivor_keys(other) {
        return false;
    }
    // Without a survivor or a file to go by, equal counts could as well be those of another shard
    // or another package.
    !survivors.is_empty()
        || (!log.summary.has_mutants_without_file && counts_by_file(log) == counts_by_file(other))
}

/// Whether the mutants that `report` only counts may be among those of `other`.
fn tally_may_repeat(report: &ParsedReport, other: &ParsedReport) -> bool {
    let is_in_both = |file: &ParsedFile| {
        file.path.is_some() && other.files.iter().any(|other_file| other_file.path == file.path)
    };
    let may_be_part_of_other = report.summary.has_mutants_without_file
        && !other.has_tally()
        && other.summary.counts.total() > 0
        && (report.summary.root.is_none() || report.summary.root == other.summary.root)
        && (report.summary.sweep.is_none() || other.summary.sweep.is_none())
        && report.files.iter().all(|file| file.path.is_none() || is_in_both(file));
    may_be_part_of_other
        || report.files.iter().any(|file| file.tally.total() > 0 && is_in_both(file))
}

fn counts_by_file(report: &ParsedReport) -> HashSet<(&Option<String>, Counts)> {
    let all = report.files.iter().map(|file| (&file.path, file.counts()));
    all.filter(|(_, counts)| counts.total() > 0).collect()
}

fn survivor_keys(report: &ParsedReport) -> HashSet<u64> {
    let survivors = report.listed_mutants().filter(|(_, mutant)| mutant.status.is_survivor());
    survivors.map(|(key, _)| key).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::ExitMeaning;
    use crate::model::Status::{Killed, Survived};

    fn full_report() -> ParsedReport {
        ParsedReport::listing("out", &[(1, Killed), (2, Killed), (3, Survived)])
    }

    fn log(label: &str, survivor_lines: &[u32], killed: u64) -> ParsedReport {
        let survivors: Vec<_> = survivor_lines.iter().map(|&line| (line, Survived)).collect();
        ParsedReport::listing(label, &survivors).with_unlisted_kills(killed)
    }

    fn labels_without_copies(mut reports: Vec<ParsedReport>) -> Vec<String> {
        drop_copies(&mut reports);
        reports.into_iter().map(|report| report.summary.label).collect()
    }

    #[test]
    fn a_log_is_next_to_a_report_that_it_is_in_or_beside_or_named_after() {
        let places = ["mutants.out".to_owned()];
        assert!(is_next_to("out/run.log", "out", &places));
        assert!(is_next_to("crc/run.log", "crc/mutants.out", &places));
        assert!(is_next_to("shard-0.log", "shard-0", &places));
        assert!(!is_next_to("shard-0.log", "shard-1", &places));
    }

    #[test]
    fn a_log_adds_something_if_it_has_another_survivor_or_more_mutants() {
        assert!(adds_nothing_to(&log("log", &[3], 2), &full_report()));
        assert!(adds_nothing_to(&log("log", &[3], 1), &full_report()));
        assert!(!adds_nothing_to(&log("log", &[2], 2), &full_report()));
        assert!(!adds_nothing_to(&log("log", &[3], 3), &full_report()));
    }

    #[test]
    fn a_log_adds_something_if_it_shows_failing_tests_or_a_run_that_was_cut_short() {
        let mut red = log("log", &[3], 2);
        red.summary.clean_test_run = CleanTestRun::Failed;
        assert!(!adds_nothing_to(&red, &full_report()));

        let mut cut_short = log("log", &[3], 1);
        cut_short.summary.unfinished = Some("no summary line".into());
        assert!(!adds_nothing_to(&cut_short, &full_report()));
    }

    #[test]
    fn equal_counts_make_a_copy_only_with_equal_survivors() {
        assert_eq!(labels_without_copies(vec![log("a", &[3], 2), log("b", &[3], 2)]), ["a"]);
        assert_eq!(labels_without_copies(vec![log("a", &[3], 2), log("b", &[4], 2)]), ["a", "b"]);
        assert_eq!(labels_without_copies(vec![log("a", &[], 2), log("b", &[], 2)]), ["a", "b"]);
    }

    #[test]
    fn a_dropped_log_leaves_its_exit_code_to_the_report_that_is_kept() {
        let mut reports = vec![log("log", &[3], 2), full_report()];
        reports[0].summary.exit = Some((130, ExitMeaning::Interrupted));
        drop_copies(&mut reports);
        let left: Vec<_> =
            reports.iter().map(|kept| (&*kept.summary.label, kept.summary.exit)).collect();
        assert_eq!(left, [("out", Some((130, ExitMeaning::Interrupted)))]);
    }

    #[test]
    fn a_log_overlaps_a_full_report_of_its_files_unless_both_are_shards() {
        let mut reports = [log("log", &[9], 5), full_report()];
        assert_eq!(find_overlaps(&reports).inputs_with_problems, ["log"]);
        for report in &mut reports {
            report.summary.sweep = Some("shard".into());
        }
        assert!(find_overlaps(&reports).problems.is_empty());
    }
}
