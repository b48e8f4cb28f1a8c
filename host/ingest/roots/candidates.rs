//! The roots that a report could have, and how they are ranked.

use super::path_mapping::PathMapping;
use std::cmp::Reverse;

// Values for `RootCandidates::basis` that more than one rule gives.
pub const GIVEN: &str = "--root, [[engine]] or a manifest says so";
pub const USUAL_PLACE: &str = "the report is in its engine's usual place there";
pub const NAMED: &str = "the report says that its engine ran in a folder of that name";
pub const CONFIGURED: &str = "an [[engine]] entry has that root";
pub const ENCLOSING: &str = "it is the nearest candidate that contains the report";

/// The mappings that may be right for a report, the likeliest first.
#[derive(Default)]
pub struct RootCandidates {
    pub mappings: Vec<PathMapping>,
    /// Why the mapping is right if there is only one, as a clause for `--verbose`.
    pub basis: &'static str,
}

/// How well a mapping fits a report. An earlier field outweighs all later ones.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct RootFit {
    /// How many files contain the source that the engine saw, if that can be told.
    pub matching_files: Option<usize>,
    pub existing_files: usize,
    /// The less that has to be cut off absolute paths, the more of them was found here.
    pub length_cut_off: Reverse<usize>,
    pub is_configured: bool,
    pub is_named_by_report: bool,
    /// The length of the root if it contains the report, so that the nearest such root wins.
    pub enclosing_length: Option<usize>,
}

impl RootCandidates {
    pub fn only(mapping: PathMapping, basis: &'static str) -> Self {
        Self { mappings: vec![mapping], basis }
    }

    /// Keeps the mappings that share the best fit.
    pub fn best_of(ranked: Vec<(RootFit, PathMapping)>) -> Self {
        let fits = || ranked.iter().map(|(fit, _)| *fit);
        let Some(best_fit) = fits().max() else { return Self::default() };
        let runner_up = fits().filter(|fit| *fit != best_fit).max();

        let best = ranked.into_iter().filter(|(fit, _)| *fit == best_fit);
        let mut mappings: Vec<_> = best.map(|(_, mapping)| mapping).collect();
        // A report that is stale under every mapping is stale wherever it belongs, so the user need
        // not be asked to choose.
        if mappings.len() > 1 && best_fit.matching_files == Some(0) {
            mappings.truncate(1);
            return Self { mappings, basis: "the report is equally stale in every candidate" };
        }
        let basis = runner_up.map(|other| best_fit.advantage_over(&other)).unwrap_or_default();
        Self { mappings, basis }
    }
}

impl RootFit {
    /// Words the first field in which this fit is better than a worse one.
    fn advantage_over(&self, worse: &Self) -> &'static str {
        if self.matching_files != worse.matching_files {
            "more files there than anywhere else match the source that the engine saw"
        } else if self.existing_files != worse.existing_files {
            "more of its files exist there than anywhere else"
        } else if self.length_cut_off != worse.length_cut_off {
            "the longest part of the report's absolute paths exists there"
        } else if self.is_configured != worse.is_configured {
            CONFIGURED
        } else if self.is_named_by_report != worse.is_named_by_report {
            NAMED
        } else {
            ENCLOSING
        }
    }
}
