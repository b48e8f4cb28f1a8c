//! Finds the reports whose roots are above a file, without looking at all the others.

use super::ReportSummary;
use crate::model::paths;
use std::collections::HashMap;

/// The indices of the reports that have each root.
#[derive(Default)]
pub struct ReportIndex(HashMap<String, ReportsOfRoot>);

#[derive(Default)]
struct ReportsOfRoot {
    all: Vec<usize>,
    /// The first report of each plugin and set of languages. A thousand shards have one entry here.
    distinct: Vec<usize>,
}

impl ReportIndex {
    pub fn new(reports: &[ReportSummary]) -> Self {
        let mut by_root: HashMap<String, ReportsOfRoot> = HashMap::new();
        for (index, report) in reports.iter().enumerate() {
            let Some(root) = &report.root else { continue };
            let ReportsOfRoot { all, distinct } = by_root.entry(root.clone()).or_default();
            all.push(index);
            let is_like = |other: &usize| {
                reports[*other].plugin == report.plugin
                    && reports[*other].extensions == report.extensions
            };
            if !distinct.iter().any(is_like) {
                distinct.push(index);
            }
        }
        Self(by_root)
    }

    /// The reports whose roots are above a file, from the nearest root outwards.
    pub fn above(&self, path: &str) -> impl Iterator<Item = usize> {
        self.roots_above(path).flat_map(|reports| &reports.all).copied()
    }

    /// Like [`Self::above`], with only one report for each root, plugin and set of languages.
    pub fn distinct_above(&self, path: &str) -> impl Iterator<Item = usize> {
        self.roots_above(path).flat_map(|reports| &reports.distinct).copied()
    }

    fn roots_above(&self, path: &str) -> impl Iterator<Item = &ReportsOfRoot> {
        paths::folders_above(path).filter_map(|folder| self.0.get(folder))
    }
}
