//! Keeps only the newest of the runs that an engine left under dated names. If the runs were merged,
//! a mutant that an old run killed would hide a new survivor.
//!
//! Names alone do not show whether two dated reports are two runs or two parts of one run, so their
//! contents count too.

use crate::diagnostics::{InputError, Warning};
use crate::ingest::dates::DatedPath;
use crate::ingest::discover::found_reports::FoundReport;
use crate::ingest::parsed_report::ParsedReport;
use crate::ingest::step_findings::{StepFindings, UnreadableInput};
use crate::model::paths;
use crate::project::Project;
use jiff::{SignedDuration, Timestamp};
use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};

/// The jobs of one run start within this time of each other, even across midnight.
const MAX_TIME_BETWEEN_JOBS: SignedDuration = SignedDuration::from_hours(12);

/// A report with a date in its label.
pub struct DatedReport<'a> {
    found: &'a FoundReport,
    path: DatedPath<'a>,
    /// `None` if the report could not be read.
    parsed: Option<&'a ParsedReport>,
    /// Whether the dated folder is in its engine's usual place, which belongs to one project.
    is_in_usual_place: bool,
}

/// Something that two reports can have in common.
#[derive(PartialEq, Eq, Hash)]
enum Feature<'a> {
    Mutant(u64),
    File(&'a str),
    /// The parts of the label before and after its date, without its extension.
    Label(&'a str, &'a str),
    LabelAndRoot(&'a str, &'a str, Option<&'a str>),
    LabelAndFile(&'a str, &'a str, &'a str),
    /// The label without any digits, which the shards of one sweep share, and the root.
    Sweep(String, Option<&'a str>),
}

/// A feature with the index of its report's plugin. Only the reports of one plugin are compared.
type PluginFeature<'a> = (usize, Feature<'a>);

/// For each plugin and feature, the newest report that is kept and has the feature.
#[derive(Default)]
struct KeptReports<'a>(HashMap<PluginFeature<'a>, &'a DatedReport<'a>>);

impl<'a> DatedReport<'a> {
    /// Returns `None` if the report's label has no date.
    pub fn new(
        project: &Project,
        found: &'a FoundReport,
        parsed: Option<&'a ParsedReport>,
    ) -> Option<Self> {
        let path = DatedPath::new(&found.label)?;
        let folder = path.before.strip_suffix('/').unwrap_or_default();
        let mut places = project.plugins[found.plugin].about.places.iter();
        let is_in_usual_place = places.any(|place| paths::folder_before(folder, place).is_some());
        Some(Self { found, path, parsed, is_in_usual_place })
    }

    fn features(&self) -> Vec<Feature<'a>> {
        let DatedPath { before, after, .. } = self.path;
        let after = after.strip_suffix(paths::extension(after)).unwrap_or(after);
        let mut features = vec![Feature::Label(before, after)];
        let Some(report) = self.parsed else { return features };
        let root = report.summary.root.as_deref();
        let without_digits = self.found.label.replace(|letter: char| letter.is_ascii_digit(), "");
        features.extend([
            Feature::LabelAndRoot(before, after, root),
            Feature::Sweep(without_digits, root),
        ]);
        for path in report.files.iter().filter_map(|file| file.path.as_deref()) {
            features.extend([Feature::File(path), Feature::LabelAndFile(before, after, path)]);
        }
        features.extend(report.listed_mutants().map(|(key, _)| Feature::Mutant(key)));
        features
    }

    fn is_long_before(&self, other: &Self) -> bool {
        self.path.date.duration_until(other.path.date) >= MAX_TIME_BETWEEN_JOBS
    }

    /// Whether a newer report that shares this feature is a later run of the same work.
    fn is_replaced_by(&self, newer: &Self, shared: &Feature) -> bool {
        match shared {
            Feature::Mutant(_) | Feature::LabelAndFile(..) => true,
            Feature::LabelAndRoot(..) => self.is_long_before(newer),
            // A report that is damaged, or whose source is gone, can be compared only by its label.
            Feature::Label(..) => {
                let has_root = self.parsed.is_some_and(|report| report.summary.root.is_some());
                !has_root && (self.is_in_usual_place || self.is_long_before(newer))
            }
            Feature::File(_) | Feature::Sweep(..) => false,
        }
    }

    /// Whether a newer report that shares this feature seems to be another part of the same work,
    /// and is too much later to be from the same run.
    fn is_of_other_run_than(&self, newer: &Self, shared: &Feature) -> bool {
        matches!(shared, Feature::File(_) | Feature::Sweep(..)) && self.is_long_before(newer)
    }
}

impl<'a> KeptReports<'a> {
    /// The label of a newer report that shares one of this report's features in a way that `test`
    /// accepts.
    fn find_newer(
        &self,
        report: &DatedReport<'a>,
        features: &[PluginFeature<'a>],
        test: impl Fn(&DatedReport<'a>, &DatedReport<'a>, &Feature) -> bool,
    ) -> Option<&'a str> {
        for key @ (_, feature) in features {
            if let Some(newer) = self.0.get(key)
                && newer.path.date > report.path.date
                && test(report, newer, feature)
            {
                return Some(&newer.found.label);
            }
        }
        None
    }
}

/// Returns the labels of the reports that a newer one replaces. `all` are all the reports, and
/// `empty_folders` the labels of the searched folders that have none.
pub fn find(
    mut dated: Vec<DatedReport>,
    all: &[FoundReport],
    empty_folders: &BTreeSet<String>,
) -> (HashSet<String>, StepFindings) {
    let mut findings = StepFindings::default();
    for input in
        undated_among_dated(all, &dated).chain(newest_without_report(empty_folders, &dated))
    {
        findings.add_unreadable(input);
    }
    let mut older = HashSet::new();
    if dated.iter().all(|report| report.path.date == dated[0].path.date) {
        return (older, findings);
    }

    dated.sort_by_key(|report| Reverse(report.path.date));
    let mut kept = KeptReports::default();
    let mut replacements = BTreeSet::new();
    for report in &dated {
        let FoundReport { label, plugin, .. } = report.found;
        let features = Vec::from_iter(report.features().into_iter().map(|each| (*plugin, each)));
        if let Some(newer) = kept.find_newer(report, &features, DatedReport::is_replaced_by) {
            log::debug!("{label} is dropped, because {newer} is newer");
            older.insert(label.clone());
            replacements.insert(newer);
            continue;
        }
        if let Some(newer) = kept.find_newer(report, &features, DatedReport::is_of_other_run_than) {
            let error = InputError::EarlierRun { newer: newer.into() };
            findings.add_unreadable(UnreadableInput::new(label.clone(), error));
        }
        for feature in features {
            kept.0.entry(feature).or_insert(report);
        }
    }
    let warnings = replacements.into_iter().map(|label| Warning::OlderRuns { input: label.into() });
    findings.warnings.extend(warnings);
    (older, findings)
}

/// A report that is next to dated folders with the same report in them may be older or newer.
fn undated_among_dated(
    all: &[FoundReport],
    dated: &[DatedReport],
) -> impl Iterator<Item = UnreadableInput> {
    let mut without_date = HashSet::new();
    for DatedPath { before, after, .. } in dated.iter().map(|report| report.path) {
        without_date.extend(after.strip_prefix('/').map(|rest| format!("{before}{rest}")));
    }
    let undated = all.iter().filter(move |report| without_date.contains(&report.label));
    undated.map(|report| UnreadableInput::new(report.label.clone(), InputError::Undated))
}

/// A run that failed leaves its dated folder without a report. An older run must not stand in for it.
fn newest_without_report(
    empty_folders: &BTreeSet<String>,
    dated: &[DatedReport],
) -> impl Iterator<Item = UnreadableInput> {
    let mut newest: HashMap<String, Timestamp> = HashMap::new();
    for DatedPath { before, date, .. } in dated.iter().map(|report| report.path) {
        let known = newest.entry(before.into()).or_insert(date);
        *known = date.max(*known);
    }
    let is_newest = move |label: &&String| {
        DatedPath::new(label).is_some_and(|folder| {
            folder.after.is_empty()
                && newest.get(folder.before).is_some_and(|date| folder.date > *date)
        })
    };
    let folders = empty_folders.iter().filter(is_newest);
    folders.map(|label| UnreadableInput::new(label.clone(), InputError::NewestRunEmpty))
}
