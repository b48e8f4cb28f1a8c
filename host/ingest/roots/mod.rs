//! Finds a report's root, from where the report is, which of its paths exist, and which files
//! contain the source that the engine saw.
//!
//! Each `ran_in` below is the folder that the engine ran in on its own machine, if the report
//! records it.

pub mod candidates;
pub mod path_mapping;
pub mod path_suffixes;

use crate::files::WorkingTree;
use crate::ingest::discover::found_reports::FoundReport;
use crate::model::paths;
use crate::plugin::FilePatterns;
use crate::project::Project;
use candidates::{CONFIGURED, ENCLOSING, GIVEN, NAMED, RootCandidates, RootFit, USUAL_PLACE};
use path_mapping::PathMapping;
use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

/// This many of a report's paths, evenly spread, are enough to tell one folder from another.
const SAMPLE_SIZE: usize = 200;

/// What is known about a report's root before the report is parsed.
pub struct RootClues {
    label: String,
    /// The root that `--root`, `[[engine]]` or the manifest of a collected run gives.
    given: Option<String>,
    /// The folder from which the report is in its engine's usual place.
    usual_root: Option<String>,
    /// The roots of the engine's `[[engine]]` entries.
    configured: Vec<String>,
    patterns: Arc<FilePatterns>,
    /// Whether each path that the plugin declares is only the end of the real path.
    paths_are_suffixes: bool,
}

impl RootClues {
    pub fn new(project: &Project, report: &FoundReport, given: Option<&str>) -> Self {
        let plugin = &project.plugins[report.plugin];
        let usual_root =
            plugin.about.places.iter().find_map(|place| folder_before_place(&report.label, place));
        let configured = project.config.roots_of(plugin.name());
        Self {
            label: report.label.clone(),
            given: given.map(String::from),
            usual_root: usual_root.filter(|root| !paths::is_absolute(root)).map(String::from),
            configured: configured.into_iter().map(String::from).collect(),
            patterns: plugin.patterns.clone(),
            paths_are_suffixes: plugin.about.paths_are_suffixes,
        }
    }

    /// The mappings under which enough of a report's paths exist.
    pub fn candidates(
        &self,
        tree: &WorkingTree,
        report_paths: &[String],
        ran_in: Option<&str>,
    ) -> RootCandidates {
        if self.paths_are_suffixes {
            return self.candidates_for_suffixes(tree, report_paths);
        }
        let sample = sample(report_paths);
        // Most reports are settled by the folders near them. Searching the whole tree for each
        // report would take long in a repository whose many packages have files of the same names.
        let mut mappings = self.near_mappings(tree, &sample);
        let near = self.with_enough_files(tree, &mappings, &sample, ran_in);

        // The folder in which a report was written wins before any source is compared. Otherwise a
        // report that is stale there could pass for the report of a similar package.
        for (_, mapping) in near.iter().filter(|(existing, _)| 2 * existing > sample.len()) {
            let root = mapping.root(ran_in);
            if self.usual_root.as_ref() == Some(&root) {
                return RootCandidates::only(mapping.clone(), USUAL_PLACE);
            }
            if self.is_report_in(&root) && is_named(&root, ran_in) {
                return RootCandidates::only(mapping.clone(), NAMED);
            }
        }
        if let Some(given) = &self.given {
            let likeliest = near.into_iter().next().map(|(_, mapping)| mapping);
            return RootCandidates::only(
                likeliest.unwrap_or_else(|| PathMapping::at(given)),
                GIVEN,
            );
        }

        mappings.extend(mappings_anywhere(tree, &sample));
        let counted = self.with_enough_files(tree, &mappings, &sample, ran_in);
        let mappings = counted.into_iter().map(|(_, mapping)| mapping).collect();
        let basis = "no other folder has even half as many of the report's files";
        RootCandidates { mappings, basis }
    }

    /// Keeps the candidates that fit best. `matching_counts` says for each candidate how many files
    /// contain the source that the engine saw.
    pub fn best(
        &self,
        tree: &WorkingTree,
        candidates: RootCandidates,
        matching_counts: &[Option<usize>],
        report_paths: &[String],
        ran_in: Option<&str>,
    ) -> RootCandidates {
        if self.paths_are_suffixes {
            return candidates;
        }
        let sample = sample(report_paths);
        let mut ranked = Vec::new();
        for (mapping, &matching_files) in candidates.mappings.into_iter().zip(matching_counts) {
            let root = mapping.root(ran_in);
            let fit = RootFit {
                matching_files,
                existing_files: mapping.count_existing(tree, &sample),
                length_cut_off: Reverse(mapping.remote_folder.len()),
                is_configured: self.configured.contains(&root),
                is_named_by_report: is_named(&root, ran_in),
                enclosing_length: self.is_report_in(&root).then_some(root.len()),
            };
            log::debug!(
                "{} could have the root {}: {} of {} sampled files exist, and {} match its source",
                paths::display(&self.label),
                paths::display(&root),
                fit.existing_files,
                sample.len(),
                matching_files.map_or("an unknown number".into(), |count| count.to_string()),
            );
            ranked.push((fit, mapping));
        }
        RootCandidates::best_of(ranked)
    }

    /// For a report that names no file, picks one of the folders in which its engine could run.
    pub fn for_report_without_files(
        &self,
        engine_folders: &BTreeSet<&str>,
        ran_in: Option<&str>,
    ) -> RootCandidates {
        let longest = |fits: &dyn Fn(&str) -> bool| {
            let fitting = engine_folders.iter().copied().filter(|folder| fits(folder));
            fitting.max_by_key(|folder| folder.len())
        };
        let is_outermost =
            |folder: &str| engine_folders.iter().all(|other| paths::contains(folder, other));
        let (root, basis) = if let Some(given) = &self.given {
            (given.as_str(), GIVEN)
        } else if let Some(usual_root) = self.usual_root.as_deref()
            && engine_folders.contains(usual_root)
        {
            (usual_root, USUAL_PLACE)
        } else if let Some(named) = longest(&|folder| is_named(folder, ran_in)) {
            (named, NAMED)
        } else if let [only] = self.configured.as_slice() {
            (only.as_str(), CONFIGURED)
        } else if let Some(enclosing) = longest(&|folder| self.is_report_in(folder)) {
            (enclosing, ENCLOSING)
        } else if let Some(outermost) = longest(&is_outermost) {
            (outermost, "it contains every folder in which the engine could run")
        } else {
            return RootCandidates::default();
        };
        RootCandidates::only(PathMapping::at(root), basis)
    }

    /// For a report whose paths are suffixes that are each looked up by themselves.
    pub fn for_separate_suffixes(&self) -> RootCandidates {
        let (root, basis) = match (&self.given, &self.usual_root) {
            (Some(given), _) => (given.as_str(), GIVEN),
            (None, Some(usual_root)) => (usual_root.as_str(), USUAL_PLACE),
            (None, None) => ("", "each of its files is looked up by the end of its path"),
        };
        RootCandidates::only(PathMapping::at(root), basis)
    }

    /// The mappings to the known roots and the folders above the report, and every other mapping
    /// under which one of the paths exists and whose root could be one of those folders.
    fn near_mappings(&self, tree: &WorkingTree, sample: &[String]) -> BTreeSet<PathMapping> {
        let known = [&self.given, &self.usual_root].into_iter().flatten().map(String::as_str);
        let above_report =
            paths::folders_above(&self.label).filter(|folder| !paths::is_absolute(folder));
        let mut folders: BTreeSet<_> = known.chain(above_report).collect();
        let mut mappings: BTreeSet<_> = folders.iter().copied().map(PathMapping::at).collect();

        // A mapping's root may be below the folder that the mapping starts at.
        folders.extend(self.given.iter().flat_map(|given| paths::folders_above(given)));
        folders.insert(&self.label);
        for folder in folders {
            mappings.extend(sample.iter().flat_map(|path| PathMapping::all_at(tree, path, folder)));
        }
        mappings
    }

    /// The mappings under which at least half as many paths exist as under the best one, each with
    /// that number, from the highest to the lowest. A given root rules out all other roots.
    fn with_enough_files(
        &self,
        tree: &WorkingTree,
        mappings: &BTreeSet<PathMapping>,
        sample: &[String],
        ran_in: Option<&str>,
    ) -> Vec<(usize, PathMapping)> {
        let packages = OnceCell::new();
        let mut counted = Vec::new();
        for mut mapping in mappings.iter().cloned() {
            if ran_in.is_none() && !mapping.remote_folder.is_empty() {
                let mapped = sample.iter().map(|path| mapping.apply(path));
                let files: Vec<_> = mapped.filter(|path| tree.has_file(path)).collect();
                mapping.package = self
                    .package_over(tree, paths::common_parent(&files), &packages)
                    .filter(|package| paths::contains(&mapping.folder, package))
                    .map(String::from);
            }
            if self.given.as_ref().is_none_or(|given| *given == mapping.root(ran_in)) {
                counted.push((mapping.count_existing(tree, sample), mapping));
            }
        }
        let most = counted.iter().map(|(existing, _)| *existing).max().unwrap_or(0);
        counted.retain(|(existing, _)| *existing > 0 && 2 * existing >= most);
        counted.sort_by_key(|(existing, _)| Reverse(*existing));
        counted
    }

    fn candidates_for_suffixes(&self, tree: &WorkingTree, suffixes: &[String]) -> RootCandidates {
        if let Some(given) = &self.given
            && suffixes.iter().all(|suffix| tree.has_file(&paths::join(given, suffix)))
        {
            return RootCandidates::only(PathMapping::at(given), GIVEN);
        }
        // A module that only gathers other modules' reports has no source of its own.
        let module = self.usual_root.as_deref();
        let module = module.filter(|module| !module.is_empty() && self.has_source(tree, module));
        let known_root = self.given.as_deref().or(module);
        let files =
            path_suffixes::resolve(tree, suffixes, known_root.unwrap_or_default(), &self.label);

        let packages = OnceCell::new();
        let (root, basis) = match known_root {
            Some(root) => (root, if self.given.is_some() { GIVEN } else { USUAL_PLACE }),
            None if files.is_empty() => {
                // A file that is here and was not chosen must be here more than once.
                let found = suffixes.iter().flat_map(|suffix| tree.files_ending_in(suffix));
                let roots: BTreeSet<_> = found
                    .map(|file| self.package_over(tree, file, &packages).unwrap_or(file))
                    .collect();
                let mappings = roots.into_iter().map(PathMapping::at).collect();
                return RootCandidates { mappings, basis: "no other package has such files" };
            }
            None => {
                let package =
                    self.package_over(tree, paths::common_parent(files.values()), &packages);
                (package.unwrap_or_default(), "it is the package around the report's files")
            }
        };
        RootCandidates::only(PathMapping { files_by_suffix: files, ..PathMapping::at(root) }, basis)
    }

    fn has_source(&self, tree: &WorkingTree, folder: &str) -> bool {
        tree.files_in(folder).any(|file| self.patterns.is_non_test_source(file))
    }

    /// Where the engine ran if its files are in this folder: in the given root, or else in the
    /// usual root, or else in the nearest package. `packages` keeps the folders that contain a
    /// manifest of one of the engine's languages, once they have been needed.
    fn package_over<'a>(
        &'a self,
        tree: &'a WorkingTree,
        folder: &str,
        packages: &OnceCell<HashSet<&'a str>>,
    ) -> Option<&'a str> {
        let usual_root = self.usual_root.as_deref().filter(|root| paths::contains(root, folder));
        if let Some(known) = self.given.as_deref().or(usual_root) {
            return Some(known);
        }
        let packages = packages.get_or_init(|| {
            tree.files().filter(|path| self.patterns.is_manifest(path)).map(paths::parent).collect()
        });
        paths::self_and_folders_above(folder).find_map(|folder| packages.get(folder).copied())
    }

    fn is_report_in(&self, folder: &str) -> bool {
        paths::contains(folder, &self.label)
    }
}

/// The mappings under which one of the paths exists, except for some under which too few do.
fn mappings_anywhere(tree: &WorkingTree, sample: &[String]) -> BTreeSet<PathMapping> {
    let (rare, common): (Vec<_>, Vec<_>) =
        sample.iter().partition(|path| tree.files_ending_in(path).nth(1).is_none());
    let mut mappings: BTreeSet<_> =
        rare.iter().flat_map(|path| PathMapping::all_for(tree, path)).collect();

    // If one folder has all the files, another needs half of them. A few paths such as
    // `src/index.ts`, which every package may have, cannot give it that many.
    let has_all =
        |mapping: &PathMapping| sample.iter().all(|path| tree.has_file(&mapping.apply(path)));
    if common.len() >= rare.len() || !mappings.iter().any(has_all) {
        mappings.extend(common.iter().flat_map(|path| PathMapping::all_for(tree, path)));
    }
    mappings
}

/// The folder that comes before an engine's usual place in a report's label. The report may be that
/// place, or be in it.
fn folder_before_place<'a>(label: &'a str, place: &str) -> Option<&'a str> {
    paths::folder_before(label, place).or_else(|| Some(label.rsplit_once(&format!("/{place}/"))?.0))
}

/// Whether the folder that the engine ran in, on its own machine, ends in this folder's path.
fn is_named(folder: &str, ran_in: Option<&str>) -> bool {
    let Some(ran_in) = ran_in else { return false };
    !folder.is_empty() && paths::folder_before(ran_in.trim_end_matches('/'), folder).is_some()
}

fn sample(report_paths: &[String]) -> Vec<String> {
    let step = report_paths.len().div_ceil(SAMPLE_SIZE).max(1);
    report_paths.iter().step_by(step).map(|path| paths::normalise(path)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Globs;

    /// Two packages that have files with the same names.
    fn tree() -> WorkingTree {
        let files = ["api/src/a.ts", "api/src/b.ts", "web/src/a.ts", "web/src/b.ts", "web/c.ts"];
        WorkingTree::new("no-such-folder".into(), files.map(String::from))
    }

    fn clues(label: &str) -> RootClues {
        let no_globs = || Globs::at_any_depth(&[] as &[&str]).unwrap();
        let patterns = FilePatterns {
            test_settings: Default::default(),
            languages: Vec::new(),
            configs: no_globs(),
            report_files: no_globs(),
        };
        RootClues {
            label: label.into(),
            given: None,
            usual_root: None,
            configured: Vec::new(),
            patterns: Arc::new(patterns),
            paths_are_suffixes: false,
        }
    }

    fn roots(candidates: &RootCandidates) -> Vec<String> {
        candidates.mappings.iter().map(|mapping| mapping.root(None)).collect()
    }

    /// The roots for a report about both packages' files, if so many match in `api` and in `web`.
    fn best_roots(clues: &RootClues, matching_counts: [Option<usize>; 2]) -> Vec<String> {
        let paths = ["src/a.ts", "src/b.ts"].map(String::from);
        let candidates = clues.candidates(&tree(), &paths, None);
        if candidates.mappings.len() == 1 {
            return roots(&candidates);
        }
        roots(&clues.best(&tree(), candidates, &matching_counts, &paths, None))
    }

    #[test]
    fn matching_source_outweighs_where_the_report_is() {
        assert_eq!(best_roots(&clues("api/r.json"), [Some(1), Some(2)]), ["web"]);
        assert_eq!(best_roots(&clues("api/r.json"), [Some(2), Some(2)]), ["api"]);
    }

    #[test]
    fn a_report_in_its_usual_place_stays_there_even_if_it_is_stale() {
        let clues = RootClues { usual_root: Some("api".into()), ..clues("api/reports/r.json") };
        assert_eq!(best_roots(&clues, [Some(0), Some(2)]), ["api"]);
    }

    #[test]
    fn equal_candidates_are_all_kept_unless_the_report_is_stale_in_each() {
        assert_eq!(best_roots(&clues("r.json"), [None, None]), ["api", "web"]);
        assert_eq!(best_roots(&clues("r.json"), [Some(0), Some(0)]), ["api"]);
    }

    #[test]
    fn a_given_root_is_used_even_if_no_file_exists_there() {
        let clues = RootClues { given: Some("docs".into()), ..clues("r.json") };
        assert_eq!(best_roots(&clues, [None, None]), ["docs"]);
    }

    #[test]
    fn absolute_paths_are_mapped_to_a_given_root_and_to_the_usual_one() {
        let paths = ["/ci/web/src/a.ts".to_owned()];
        let given = RootClues { given: Some("web".into()), ..clues("r.json") };
        let usual = RootClues { usual_root: Some("web".into()), ..clues("web/reports/r.json") };
        for clues in [given, usual] {
            let mappings = clues.candidates(&tree(), &paths, None).mappings;
            let files = Vec::from_iter(mappings.iter().map(|mapping| mapping.apply(&paths[0])));
            assert_eq!(files, ["web/src/a.ts"]);
        }
    }

    #[test]
    fn a_folder_with_only_the_common_paths_is_a_candidate_if_they_are_half_of_those_that_exist() {
        let candidates = |paths: [&str; 3]| {
            roots(&clues("r.json").candidates(&tree(), &paths.map(String::from), None))
        };
        assert_eq!(candidates(["src/a.ts", "c.ts", "gone.ts"]), ["web", "api"]);
        assert_eq!(candidates(["src/a.ts", "src/b.ts", "c.ts"]), ["web", "api"]);
    }

    #[test]
    fn a_report_without_files_belongs_to_the_folder_that_it_names_or_is_in() {
        let folders = BTreeSet::from(["api", "web"]);
        let root = |label, ran_in| roots(&clues(label).for_report_without_files(&folders, ran_in));
        assert_eq!(root("api/r.json", Some("/ci/web/")), ["web"]);
        assert_eq!(root("api/r.json", None), ["api"]);
        assert!(root("r.json", None).is_empty());
    }
}
