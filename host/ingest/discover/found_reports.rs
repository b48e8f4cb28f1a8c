//! The reports that the search found, and which of them to keep when one run wrote several.

use crate::diagnostics::Reason;
use crate::ingest::step_findings::UnreadableInput;
use crate::model::paths;
use crate::plugin::ReportFiles;
use crate::schema::RunManifest;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;
use std::time::{Duration, SystemTime};
use tempfile::TempDir;

/// An engine writes all the forms of one report within this time.
const MAX_TIME_BETWEEN_FORMS: Duration = Duration::from_secs(5);

/// A report that a plugin recognised and that has not been parsed yet.
#[derive(Default)]
pub struct FoundReport {
    pub label: String,
    /// The plugin's index in `Project::plugins`.
    pub plugin: usize,
    pub files: ReportFiles,
    /// The plugin's name for the report's format.
    pub form: String,
    pub is_divisible: bool,
    /// The root of the `[[engine]]` entry that led to the report.
    pub configured_root: Option<String>,
    /// The label of the folder that contains the report's files.
    pub folder: String,
    /// The labels that a richer form of the same run would have.
    pub richer_at: Vec<String>,
    pub written: Option<SystemTime>,
    /// Keeps the copy of a pipe on the disk, because the pipe itself can be read only once.
    pub _pipe_copy: Option<Arc<TempDir>>,
}

/// Everything that the search for reports found.
#[derive(Default)]
pub struct Discovery {
    /// Sorted by label once the search is over.
    pub reports: Vec<FoundReport>,
    /// The manifests of collected runs, by the labels of their folders.
    pub manifests: BTreeMap<String, RunManifest>,
    pub unreadable: Vec<UnreadableInput>,
    /// The problems for the `reports` of an `[[engine]]` that do not exist, by the entry's index.
    pub missing_configured_reports: BTreeMap<usize, Vec<Reason>>,
    /// The labels of the folders that were searched and contain no report.
    pub folders_without_report: BTreeSet<String>,
}

impl Discovery {
    /// Sorts the reports, and settles what can be decided only once all of them are known.
    pub fn finish(&mut self) {
        let reports = &mut self.reports;
        reports.sort_by(|one, other| one.key().cmp(&other.key()));
        reports.dedup_by(|later, first| later.key() == first.key());

        // A glob such as `mutants.out/*` names files that are not reports by themselves.
        let report_folders: HashSet<_> = (reports.iter())
            .filter(|report| report.label == report.folder)
            .map(|report| report.label.as_str())
            .collect();
        self.unreadable.retain(|input| {
            !(input.is_unrecognised() && report_folders.contains(paths::parent(&input.label)))
        });
        for report in reports.iter() {
            for folder in paths::self_and_folders_above(&report.label) {
                self.folders_without_report.remove(folder);
            }
        }
        keep_one_form_of_each_run(reports);
    }
}

impl FoundReport {
    fn key(&self) -> (&str, usize) {
        (&self.label, self.plugin)
    }

    /// Whether `other` is the same report in another form, left over from an earlier run.
    fn outdates(&self, other: &Self) -> bool {
        let (Some(written), Some(other_written)) = (self.written, other.written) else {
            return false;
        };
        self.stem() == other.stem() && written > other_written + MAX_TIME_BETWEEN_FORMS
    }

    fn stem(&self) -> Option<&str> {
        self.label.rsplit_once('.').map(|(stem, _)| stem)
    }
}

/// Keeps the richer of two forms, unless it is left over from an earlier run.
fn keep_one_form_of_each_run(reports: &mut Vec<FoundReport>) {
    let by_key: BTreeMap<_, _> = reports.iter().map(|report| (report.key(), report)).collect();
    let mut dropped = BTreeSet::new();
    for poorer in reports.iter() {
        for label in &poorer.richer_at {
            let Some(richer) = by_key.get(&(label.as_str(), poorer.plugin)) else { continue };
            if poorer.outdates(richer) {
                log::debug!("{label} is dropped, because {} is from a later run", poorer.label);
                dropped.insert((richer.label.clone(), richer.plugin));
            } else {
                log::debug!("{} is dropped, because {label} is a richer form of it", poorer.label);
                dropped.insert((poorer.label.clone(), poorer.plugin));
            }
        }
    }
    reports.retain(|report| !dropped.contains(&(report.label.clone(), report.plugin)));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostics::InputError;

    /// The labels that are kept of an HTML report and the JSON report that is its richer form.
    fn kept_when_html_is_later_by(seconds: u64) -> Vec<String> {
        let report = |label: &str, seconds| FoundReport {
            label: label.into(),
            written: Some(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds)),
            ..FoundReport::default()
        };
        let html = FoundReport { richer_at: vec!["m.json".into()], ..report("m.html", seconds) };
        let reports = vec![report("m.json", 0), html, report("m.json", 0)];
        let mut found = Discovery { reports, ..Discovery::default() };
        found.finish();
        found.reports.into_iter().map(|report| report.label).collect()
    }

    #[test]
    fn the_richer_form_is_kept_once_unless_it_is_from_an_earlier_run() {
        assert_eq!(kept_when_html_is_later_by(5), ["m.json"]);
        assert_eq!(kept_when_html_is_later_by(6), ["m.html"]);
    }

    #[test]
    fn an_empty_file_is_no_problem_if_it_is_part_of_a_report() {
        let folder =
            FoundReport { label: "out".into(), folder: "out".into(), ..Default::default() };
        let unreadable = vec![
            UnreadableInput::new("out/missed.txt".into(), InputError::Empty),
            UnreadableInput::new("out/gone.txt".into(), InputError::Missing),
            UnreadableInput::new("other/missed.txt".into(), InputError::Empty),
        ];
        let mut found = Discovery { reports: vec![folder], unreadable, ..Discovery::default() };
        found.finish();
        let labels: Vec<_> = found.unreadable.iter().map(|input| &input.label).collect();
        assert_eq!(labels, ["out/gone.txt", "other/missed.txt"]);
    }
}
