//! Finds the folder that a report's paths start from: by where the report lies, its paths, and the source it holds.

use super::{found::FoundReport, suffixes};
use crate::files::WorkingTree;
use crate::model::paths;
use crate::plugin::FilePatterns;
use crate::project::Project;
use std::collections::{BTreeMap, BTreeSet};
use std::{cell::LazyCell, sync::Arc};

/// So many of a report's paths, evenly spread, are enough to tell one folder from another.
const SAMPLE: usize = 200;

/// Maps a report's paths into the tree.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct PathMapping {
    folder: String,
    /// What the folder was called on the engine's machine, for absolute paths.
    was: String,
    /// The folder below it that the engine most likely ran in, which absolute paths do not say.
    package: Option<String>,
    /// The file of each path that is only a suffix.
    files: BTreeMap<String, String>,
}

/// What is known of a report before it is read.
#[derive(Clone)]
pub struct Context {
    label: String,
    /// From `--root` or `[[engine]]`.
    given: Option<String>,
    /// The folder from which the report lies in its engine's usual place.
    home: Option<String>,
    /// The roots of the engine's `[[engine]]` entries.
    configured: Vec<String>,
    patterns: Arc<FilePatterns>,
    /// The plugin says that every path it declares is only the end of the real one.
    has_suffixes: bool,
}

impl PathMapping {
    fn at(folder: &str) -> Self {
        Self { folder: folder.into(), ..Self::default() }
    }

    pub fn place(&self, path: &str) -> String {
        let path = paths::join("", path);
        let from_folder =
            || paths::join(&self.folder, paths::relative(&self.was, &path).unwrap_or(&path));
        self.files.get(&path).cloned().unwrap_or_else(from_folder)
    }

    /// The folder that the engine ran in.
    pub fn root(&self, ran_in: Option<&str>) -> String {
        let placed =
            ran_in.filter(|folder| paths::is_absolute(folder)).map(|folder| self.place(folder));
        let placed = placed.filter(|folder| !paths::is_absolute(folder));
        placed.unwrap_or_else(|| self.package.as_ref().unwrap_or(&self.folder).clone())
    }
}

impl Context {
    pub fn new(project: &Project, source: &FoundReport, given: Option<&str>) -> Self {
        let plugin = &project.plugins[source.plugin];
        let within = |place: &String| Some(source.label.rsplit_once(&format!("/{place}/"))?.0);
        let home = plugin
            .about
            .places
            .iter()
            .find_map(|it| paths::folder_before(&source.label, it).or_else(|| within(it)));
        Self {
            label: source.label.clone(),
            given: given.map(Into::into),
            home: home.filter(|home| !paths::is_absolute(home)).map(Into::into),
            configured: project
                .config
                .roots_of(plugin.name())
                .into_iter()
                .map(Into::into)
                .collect(),
            patterns: plugin.patterns.clone(),
            has_suffixes: plugin.about.paths_are_suffixes,
        }
    }

    /// The places in which enough of these paths exist.
    pub fn candidates(
        &self,
        tree: &WorkingTree,
        paths: &[String],
        ran_in: Option<&str>,
    ) -> Vec<PathMapping> {
        let packages = LazyCell::new(|| self.packages(tree));
        if self.has_suffixes {
            return self.of_suffixes(tree, paths, &packages);
        }
        let sample = sample(paths);
        let with_package = |mut placement: PathMapping| {
            if ran_in.is_none() && !placement.was.is_empty() {
                let files: Vec<_> = sample
                    .iter()
                    .map(|path| placement.place(path))
                    .filter(|it| tree.has_file(it))
                    .collect();
                let package = self.package_over(paths::common_parent(&files), &packages);
                placement.package = package
                    .filter(|package| paths::contains(&placement.folder, package))
                    .map(Into::into);
            }
            placement
        };
        let known = [&self.given, &self.home].into_iter().flatten().map(String::as_str);
        let above = paths::ancestors(&self.label)
            .map(|(folder, _)| folder)
            .filter(|folder| !paths::is_absolute(folder));
        let mut placements: BTreeSet<_> = known.chain(above).map(PathMapping::at).collect();
        placements.extend(sample.iter().flat_map(|path| placements_of(tree, path)));

        let is_given = |placement: &PathMapping| {
            self.given.as_ref().is_none_or(|given| *given == placement.root(ran_in))
        };
        let mut fitting: Vec<_> = placements
            .into_iter()
            .map(with_package)
            .filter(is_given)
            .map(|it| (existing(tree, &it, &sample), it))
            .collect();
        let most = fitting.iter().map(|(count, _)| *count).max().unwrap_or(0);
        fitting.retain(|(count, _)| *count > 0 && 2 * count >= most);
        fitting.sort_by_key(|(count, _)| usize::MAX - count);

        // A report that has gone stale where it was written must not pass for that of a lookalike package.
        let is_home = |(count, it): &&(usize, PathMapping)| {
            let root = it.root(ran_in);
            2 * count > sample.len()
                && (self.home.as_ref() == Some(&root)
                    || (self.lies_in(&root) && is_named(&root, ran_in)))
        };
        match (fitting.iter().find(is_home), &self.given) {
            (Some((_, home)), _) => vec![home.clone()],
            (None, Some(given)) => {
                vec![fitting.into_iter().next().map_or(PathMapping::at(given), |(_, best)| best)]
            }
            (None, None) => fitting.into_iter().map(|(_, placement)| placement).collect(),
        }
    }

    /// The candidates that fit best, given for each how many files hold the source that the engine saw.
    pub fn best(
        &self,
        tree: &WorkingTree,
        candidates: Vec<PathMapping>,
        matching: &[Option<usize>],
        paths: &[String],
        ran_in: Option<&str>,
    ) -> Vec<PathMapping> {
        if self.has_suffixes {
            return candidates;
        }
        let sample = sample(paths);
        let rank = |(placement, &matching): (PathMapping, _)| {
            let root = placement.root(ran_in);
            let hints = (
                self.configured.contains(&root),
                is_named(&root, ran_in),
                self.lies_in(&root).then_some(root.len()),
            );
            // Of absolute paths, the less that had to be cut off, the more of them was found.
            (
                (
                    matching,
                    existing(tree, &placement, &sample),
                    usize::MAX - placement.was.len(),
                    hints,
                ),
                placement,
            )
        };
        let ranked: Vec<_> = candidates.into_iter().zip(matching).map(rank).collect();
        let top = ranked.iter().map(|(rank, _)| *rank).max();
        // A report that is stale everywhere is stale, wherever it belongs.
        let wanted =
            if top.is_some_and(|(matching, ..)| matching == Some(0)) { 1 } else { usize::MAX };
        ranked
            .into_iter()
            .filter(|(rank, _)| Some(*rank) == top)
            .map(|(_, placement)| placement)
            .take(wanted)
            .collect()
    }

    /// For a report that names no file, the package that it lies in or names, or else the engine's only one.
    pub fn without_files(
        &self,
        project: &Project,
        source: &FoundReport,
        ran_in: Option<&str>,
    ) -> Option<PathMapping> {
        let folders = project.classify().engine_folders(&project.plugins[source.plugin]);
        let longest = |test: &dyn Fn(&str) -> bool| {
            folders.iter().copied().filter(|it| test(it)).max_by_key(|it| it.len())
        };
        let is_outermost =
            |folder: &str| folders.iter().all(|other| paths::contains(folder, other));
        let only_configured = self.configured.first().filter(|_| self.configured.len() == 1);
        let root =
            (self.given.as_deref().or(self.home.as_deref().filter(|home| folders.contains(home))))
                .or_else(|| longest(&|folder| is_named(folder, ran_in)))
                .or(only_configured.map(String::as_str))
                .or_else(|| longest(&|folder| self.lies_in(folder)))
                .or_else(|| longest(&is_outermost));
        root.map(PathMapping::at)
    }

    /// For a report whose files are each found by themselves.
    pub fn for_suffixes(&self) -> PathMapping {
        PathMapping::at(self.given.as_ref().or(self.home.as_ref()).map_or("", String::as_str))
    }

    fn of_suffixes(
        &self,
        tree: &WorkingTree,
        paths: &[String],
        packages: &[&str],
    ) -> Vec<PathMapping> {
        // A module that only gathers other modules' reports has no source of its own.
        let is_own = |home: &str, file: &str| {
            paths::contains(home, file) && self.patterns.is_own_source(file)
        };
        let home = self
            .home
            .as_deref()
            .filter(|home| !home.is_empty() && tree.files().any(|it| is_own(home, it)));
        let within = self.given.as_deref().or(home);
        let files = suffixes::resolve(tree, paths, within.unwrap_or_default(), &self.label);
        if files.is_empty() && within.is_none() {
            // A file that is here and was not chosen is here more than once.
            let namesakes = paths.iter().flat_map(|path| tree.files_ending_in(path));
            let roots: BTreeSet<_> =
                namesakes.map(|file| self.package_over(file, packages).unwrap_or(file)).collect();
            return roots.into_iter().map(PathMapping::at).collect();
        }
        let root =
            within.or_else(|| self.package_over(paths::common_parent(files.values()), packages));
        vec![PathMapping { files, ..PathMapping::at(root.unwrap_or_default()) }]
    }

    /// The folders that hold a manifest of the engine's languages.
    fn packages<'a>(&self, tree: &'a WorkingTree) -> Vec<&'a str> {
        tree.files().filter(|path| self.patterns.is_manifest(path)).map(paths::parent).collect()
    }

    /// Where the engine ran if its files lie in this folder: as given, in its report's home, or in the nearest package.
    fn package_over<'a>(&'a self, folder: &str, packages: &[&'a str]) -> Option<&'a str> {
        let is_above = |package: &&str| paths::contains(package, folder);
        let nearest =
            || packages.iter().copied().filter(is_above).max_by_key(|package| package.len());
        self.given.as_deref().or(self.home.as_deref().filter(is_above)).or_else(nearest)
    }

    fn lies_in(&self, folder: &str) -> bool {
        paths::contains(folder, &self.label)
    }
}

/// Every placement that takes this path to a file of the tree.
fn placements_of(tree: &WorkingTree, path: &str) -> Vec<PathMapping> {
    if !paths::is_absolute(path) {
        return tree
            .files_ending_in(path)
            .filter_map(|file| paths::folder_before(file, path))
            .map(PathMapping::at)
            .collect();
    }
    let meet = |file| {
        // A container may have the repository's `app` at `/app`, and its root is no folder to cut off.
        let cuts = paths::ancestors(path).filter(|(was, _)| !was.is_empty());
        let (was, folder) =
            cuts.filter_map(|(was, rest)| Some((was, paths::folder_before(file, rest)?))).last()?;
        Some(PathMapping { was: was.into(), ..PathMapping::at(folder) })
    };
    tree.files_ending_in(paths::file_name(path)).filter_map(meet).collect()
}

fn existing(tree: &WorkingTree, placement: &PathMapping, sample: &[String]) -> usize {
    let exists = |path: String| {
        tree.has_file(&path) || (!paths::is_absolute(&path) && tree.root.join(path).is_file())
    };
    sample.iter().filter(|path| exists(placement.place(path))).count()
}

/// Whether the folder that the engine ran in, on its own machine, ends like this one.
fn is_named(folder: &str, ran_in: Option<&str>) -> bool {
    !folder.is_empty()
        && ran_in.is_some_and(|ran_in| {
            paths::folder_before(ran_in.trim_end_matches('/'), folder).is_some()
        })
}

fn sample(paths: &[String]) -> Vec<String> {
    paths
        .iter()
        .step_by(paths.len().div_ceil(SAMPLE).max(1))
        .map(|path| paths::join("", path))
        .collect()
}
