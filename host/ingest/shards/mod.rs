//! Counts the shards of each sweep, and finds those that are missing.

mod groups;
pub mod names;

use crate::diagnostics::{Reason, Warning};
use crate::ingest::Keyed;
use crate::ingest::parsed_report::ParsedReport;
use crate::ingest::step_findings::StepFindings;
use crate::schema::Sweep;
use groups::ShardGroup;
use names::{NumberedName, numbered_names};
use std::collections::{BTreeMap, BTreeSet, HashSet};

/// A problem lists at most this many missing numbers, since a name can contain any number at all.
const MAX_LISTED_MISSING: usize = 1000;

/// Counts the shards, and records in each report which sweep it belongs to.
///
/// `without_report` has the labels of the files and folders that gave no report, although they may
/// have been meant to. `declared` has the values of `--shards`, and `run_sweeps` the sweeps that
/// the collected runs have already shown.
pub fn count(
    reports: &mut [ParsedReport],
    without_report: &BTreeSet<String>,
    declared: &[Keyed<u64>],
    run_sweeps: &[Sweep],
) -> StepFindings {
    let without_report: Vec<_> =
        without_report.iter().flat_map(|label| numbered_names(label)).collect();
    let mut findings = StepFindings::default();
    let mut sweep_names = vec![None; reports.len()];
    for group in groups::group(reports, &without_report, declared) {
        let sweep = group.name.sweep();
        for (number, indices) in &group.shards {
            for &index in indices {
                log::debug!(
                    "{} is shard {number} of the sweep {sweep}",
                    reports[index].summary.label
                );
                sweep_names[index] = Some(sweep.to_owned());
            }
        }
        findings.append(count_group(&group, reports, &without_report, declared));
    }
    for (report, name) in reports.iter_mut().zip(sweep_names) {
        report.summary.sweep = name;
    }

    let found: Vec<_> = run_sweeps.iter().chain(&findings.sweeps).collect();
    findings.append(count_unmatched_declarations(reports, declared, &found));
    findings
}

fn count_group(
    group: &ShardGroup,
    reports: &[ParsedReport],
    without_report: &[NumberedName],
    declared: &[Keyed<u64>],
) -> StepFindings {
    let name = group.name.sweep();
    let mut numbers: BTreeSet<_> = group.shards.keys().copied().collect();
    for sibling in without_report.iter().filter(|other| other.siblings() == group.name.siblings()) {
        log::debug!("{} is named like a shard of {name}, and has no report", sibling.path);
        numbers.insert(sibling.number);
    }
    let starts_at_one = !numbers.contains(&0) && numbers.contains(&1);
    let first = u64::from(starts_at_one);
    let count_by_numbers = numbers.last().map_or(0, |last| (last - first).saturating_add(1));
    let expected = expected_count(&group.name, count_by_numbers, declared);

    let missing = (first..first.saturating_add(expected))
        .filter(|number| !group.shards.contains_key(number))
        .take(MAX_LISTED_MISSING)
        .collect();
    let copies = copied_shards(group, reports);
    let seen = (group.shards.len() - copies.len()) as u64;
    let mut findings = check_sweep(Sweep { name: name.into(), seen, expected }, missing, copies);
    if starts_at_one {
        findings.warnings.push(Warning::NoShardZero { sweep: name.into() });
    }
    findings
}

fn expected_count(name: &NumberedName, count_by_numbers: u64, declared: &[Keyed<u64>]) -> u64 {
    let sweep = name.sweep();
    let (expected, basis) = match (groups::declared_for(sweep, declared), name.total()) {
        // A `--shards` that names the sweep overrules the numbers. They may mean something else,
        // as they do in `sha1` and `sha256`.
        (Some(Keyed { key: Some(_), value }), _) => (*value, "--shards says for it by name"),
        (Some(Keyed { value, .. }), _) if *value >= count_by_numbers => (*value, "--shards says"),
        (None, Some(total)) if total >= count_by_numbers => (total, "its names say"),
        _ => (count_by_numbers, "its highest number shows"),
    };
    log::debug!("the sweep {sweep} should have {expected} shards, as {basis}");
    expected
}

/// The numbers of the shards that list the same mutants and statuses as an earlier shard.
fn copied_shards(group: &ShardGroup, reports: &[ParsedReport]) -> Vec<u64> {
    let mut contents = HashSet::new();
    let mut copies = Vec::new();
    for (number, indices) in &group.shards {
        let content: Vec<_> =
            indices.iter().filter_map(|&index| reports[index].content_hash()).collect();
        if !content.is_empty() && !contents.insert(content) {
            copies.push(*number);
        }
    }
    copies
}

/// Checks each `--shards` that applies to none of the sweeps that were found.
fn count_unmatched_declarations(
    reports: &[ParsedReport],
    declared: &[Keyed<u64>],
    found: &[&Sweep],
) -> StepFindings {
    let mut findings = StepFindings::default();
    for &Keyed { ref key, value: expected } in declared {
        let is_matched = match key {
            Some(key) => found.iter().any(|sweep| groups::key_names_sweep(key, &sweep.name)),
            None => !found.is_empty(),
        };
        if is_matched {
            continue;
        }
        let seen = if key.is_some() { 0 } else { most_reports_of_one_plugin(reports) };
        log::debug!("no sweep fits a --shards of {expected}, so {seen} reports count towards it");
        let sweep = Sweep { name: key.clone().unwrap_or_default(), seen, expected };
        findings.append(check_sweep(sweep, Vec::new(), Vec::new()));
    }
    findings
}

/// Reports without numbers can still be counted. A copy of another report does not count.
fn most_reports_of_one_plugin(reports: &[ParsedReport]) -> u64 {
    let mut contents = HashSet::new();
    let mut count_by_plugin = BTreeMap::new();
    for report in reports {
        let is_copy = report.content_hash().is_some_and(|content| !contents.insert(content));
        if !is_copy {
            *count_by_plugin.entry(report.summary.plugin).or_default() += 1;
        }
    }
    count_by_plugin.into_values().max().unwrap_or(0)
}

/// Returns the sweep, with a problem if it has too few shards.
fn check_sweep(sweep: Sweep, missing: Vec<u64>, copies: Vec<u64>) -> StepFindings {
    let mut findings = StepFindings::default();
    let Sweep { name, seen, expected } = sweep.clone();
    if seen < expected {
        findings.problems.push(Reason::MissingShard {
            sweep: name,
            seen,
            expected,
            missing,
            copies,
        });
    }
    findings.sweeps.push(sweep);
    findings
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Status;

    /// Reports that each list a mutant of their own.
    fn reports(labels: &[&str]) -> Vec<ParsedReport> {
        let report = |(label, line)| ParsedReport::listing(label, &[(line, Status::Killed)]);
        labels.iter().copied().zip(1..).map(report).collect()
    }

    fn shards(key: Option<&str>, value: u64) -> [Keyed<u64>; 1] {
        [Keyed { key: key.map(String::from), value }]
    }

    /// Each sweep as `NAME SEEN/EXPECTED`.
    fn counted(labels: &[&str], declared: &[Keyed<u64>]) -> Vec<String> {
        let sweeps = count(&mut reports(labels), &BTreeSet::new(), declared, &[]).sweeps;
        sweeps
            .iter()
            .map(|sweep| format!("{} {}/{}", sweep.name, sweep.seen, sweep.expected))
            .collect()
    }

    fn missing_and_copies(findings: &StepFindings) -> [&[u64]; 2] {
        match findings.problems.as_slice() {
            [Reason::MissingShard { missing, copies, .. }] => [missing, copies],
            other => panic!("expected one missing-shard problem, and got {other:?}"),
        }
    }

    #[test]
    fn a_skipped_number_and_a_folder_without_a_report_are_missing_shards() {
        let mut reports = reports(&["part-0", "part-2"]);
        let findings = count(&mut reports, &BTreeSet::from(["part-3".into()]), &[], &[]);
        assert_eq!(missing_and_copies(&findings), [&[1, 3][..], &[]]);
        assert_eq!(reports[1].summary.sweep.as_deref(), Some("part"));
    }

    #[test]
    fn a_copy_of_another_shard_does_not_count() {
        let mut reports =
            ["part-0", "part-1"].map(|label| ParsedReport::listing(label, &[(1, Status::Killed)]));
        let findings = count(&mut reports, &BTreeSet::new(), &[], &[]);
        assert_eq!(missing_and_copies(&findings), [&[][..], &[1]]);
    }

    #[test]
    fn a_sweep_may_start_at_one_with_a_warning() {
        let findings = count(&mut reports(&["part-1", "part-2"]), &BTreeSet::new(), &[], &[]);
        assert!(findings.problems.is_empty());
        assert!(matches!(findings.warnings[..], [Warning::NoShardZero { .. }]));
    }

    #[test]
    fn a_total_or_a_flag_for_all_sweeps_can_only_raise_the_expected_count() {
        assert_eq!(counted(&["part-0-of-3", "part-1-of-3"], &[]), ["part 2/3"]);
        assert_eq!(counted(&["part-0", "part-1"], &shards(None, 4)), ["part 2/4"]);
        assert_eq!(counted(&["part-0", "part-2"], &shards(None, 2)), ["part 2/3"]);
    }

    #[test]
    fn a_flag_that_names_the_sweep_overrules_its_numbers() {
        let labels = ["mutants-sha1", "mutants-sha256"];
        assert_eq!(counted(&labels, &[]), ["mutants-sha 2/256"]);
        assert_eq!(counted(&labels, &shards(Some("sha"), 2)), ["mutants-sha 2/2"]);
    }

    #[test]
    fn a_flag_that_fits_no_sweep_is_still_checked() {
        assert_eq!(counted(&["part-0"], &shards(Some("web"), 2)), ["part 1/1", "web 0/2"]);
        assert_eq!(counted(&["a.json", "b.json"], &shards(None, 3)), [" 2/3"]);
    }

    #[test]
    fn the_sweep_of_collected_runs_satisfies_a_flag_for_all_sweeps() {
        let run = Sweep { name: "run".into(), seen: 2, expected: 2 };
        assert!(count(&mut [], &BTreeSet::new(), &shards(None, 2), &[run]).problems.is_empty());
    }
}
