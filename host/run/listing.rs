//! Reads the mutants that an engine has listed, and finds those that are in scope.

use super::commands::{EngineCommands, plugin_crashed};
use super::reports;
use crate::diagnostics::{NarrowingError, RunError, SizeLimit};
use crate::files::WorkingTree;
use crate::model::{FileResults, LineSet, Status, Strings, paths};
use crate::noise::NoiseRules;
use crate::plugin::{ParseError, ParsedFile, ParsedRun, Partition, Receiver};
use crate::project::Project;
use crate::schema::{JobRecord, ListedFile, ListedMutant, MutantChoice, MutantListing};
use crate::select::{Acceptance, Equivalents};
use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The form with which a plugin is asked to parse a listing.
const FORM: &str = "listing";

/// Why a job has no listing.
pub enum ListingError {
    /// The engine can still be given whole files.
    CannotNarrow(NarrowingError),
    Stopped(RunError),
}

/// Which mutants of the targets are to be tried.
pub struct Wanted<'a> {
    /// Each target, with its lines in scope unless the whole file is in scope.
    pub targets: BTreeMap<&'a str, Option<LineSet>>,
    pub equivalents: Equivalents<'a>,
    pub skips_equivalents: bool,
    pub noise: NoiseRules<'a>,
    pub tree: &'a WorkingTree,
}

struct ListingReceiver {
    root: String,
    files: Mutex<Vec<ParsedFile>>,
    strings: Mutex<Strings>,
}

/// Reads the reports at these places of the copy. Every mutant that is wanted starts as chosen.
pub fn read(
    project: &Project,
    copy: &Path,
    commands: &EngineCommands,
    places: &[String],
    wanted: &Wanted,
) -> Result<MutantListing, ListingError> {
    let root = &commands.name.root;
    let receiver = Arc::new(ListingReceiver {
        root: root.clone(),
        files: Mutex::default(),
        strings: Mutex::default(),
    });
    let mut runs = Vec::new();
    for input in reports::inputs(copy, commands, places) {
        let whole = Partition { index: 0, count: 1 };
        match commands.plugin.parse(input, FORM, &project.tree, receiver.clone(), whole) {
            Ok(run) => runs.push(run),
            Err(ParseError::Rejected(cause)) => return Err(NarrowingError::Refused(cause).into()),
            Err(ParseError::Crashed(crash)) => {
                return Err(plugin_crashed(&commands.name, crash).into());
            }
        }
    }
    if runs.is_empty() {
        return Err(NarrowingError::NoListing.into());
    }

    let mut by_target: BTreeMap<&str, FileResults> = BTreeMap::new();
    for file in mem::take(&mut *locked(&receiver.files)) {
        // A mutant cannot be chosen if it has no file, or if the report only counts it.
        let Some(path) = &file.path else { return Err(NarrowingError::NoListing.into()) };
        if file.tally.total() > 0 {
            return Err(NarrowingError::NoListing.into());
        }
        if let Some(target) = wanted.target_named(copy, root, path, file.path_is_suffix) {
            let results = by_target.entry(target).or_default();
            (results.path, results.engine) = (Some(target.into()), file.engine);
            results.package = file.package;
            results.mutants.extend(file.mutants);
        }
    }

    let passed_over = passed_over(commands, &runs, wanted, &by_target)?;
    let mut files = Vec::new();
    for (path, results) in by_target {
        let mut partly_mutated = runs.iter().flat_map(|run| &run.partly_mutated);
        let ranges = partly_mutated.find(|(own, _)| paths::join(root, own) == path);
        files.push(ListedFile {
            path: path.into(),
            package: results.package.clone(),
            mutated_lines: ranges
                .map(|(_, ranges)| ranges.iter().map(|range| (range.first, range.last)).collect()),
            mutants: wanted.classify(path, results, &receiver.strings()),
        });
    }
    Ok(MutantListing { files, passed_over })
}

/// The targets that the engine did not look at. A target that is missing from the listing is not
/// among them if the engine was told to mutate it and lists only the files that have mutants.
fn passed_over(
    commands: &EngineCommands,
    runs: &[ParsedRun],
    wanted: &Wanted,
    listed: &BTreeMap<&str, FileResults>,
) -> Result<Vec<String>, RunError> {
    let mut unlisted: Vec<_> = wanted.targets.keys().copied().collect();
    unlisted.retain(|path| !listed.contains_key(path));
    if commands.plan.lists_every_file {
        return Ok(unlisted.into_iter().map(String::from).collect());
    }
    let from_root = |path: &&str| paths::relative(&commands.name.root, path).unwrap_or(path).into();
    let relative: Vec<String> = unlisted.iter().map(from_root).collect();

    let mut passed_over: BTreeSet<_> = unlisted.iter().copied().collect();
    for run in runs {
        let answers = match &run.targets {
            Some(targets) => commands.plugin.targeted(targets, &relative),
            None => Ok(vec![true; relative.len()]),
        };
        let answers = answers.map_err(|crash| plugin_crashed(&commands.name, crash))?;
        for (path, _) in unlisted.iter().zip(answers).filter(|(_, is_targeted)| *is_targeted) {
            passed_over.remove(path);
        }
    }
    Ok(passed_over.into_iter().map(String::from).collect())
}

impl<'a> Wanted<'a> {
    /// Makes a new choice among the mutants of an earlier listing of the same source.
    pub fn choose_again(&self, job: &JobRecord, earlier: &MutantListing) -> MutantListing {
        let mut listing = earlier.clone();
        for file in &mut listing.files {
            let mut strings = Strings::default();
            let results = file.to_results(&job.engine, &mut strings);
            file.mutants = self.classify(&file.path, results, &strings);
        }
        listing
    }

    /// The target that a path of the listing means, if it means one.
    fn target_named(
        &self,
        copy: &Path,
        root: &str,
        path: &str,
        is_suffix: bool,
    ) -> Option<&'a str> {
        if is_suffix {
            let mut targets = self.targets.keys().copied();
            return targets.find(|target| paths::folder_before(target, path).is_some());
        }
        let path = match Path::new(path).strip_prefix(copy) {
            Ok(from_copy) => crate::files::slashed(from_copy),
            Err(_) => paths::join(root, path),
        };
        self.targets.get_key_value(path.as_str()).map(|(target, _)| *target)
    }

    fn classify(
        &self,
        path: &str,
        mut results: FileResults,
        strings: &Strings,
    ) -> Vec<ListedMutant> {
        results.sort_mutants(strings);
        let answers = self.equivalents.of_file(&results, strings, |_| self.skips_equivalents);
        let noise = self.noise.of_file(self.tree, &results, strings);

        let mut listed = Vec::new();
        for ((mutant, Acceptance { id, entries }), noise) in
            results.mutants.iter().zip(answers).zip(noise)
        {
            let choice = if mutant.status == Status::Ignored {
                MutantChoice::Excluded
            } else if !entries.is_empty() {
                MutantChoice::Accepted
            } else if noise.is_some() {
                MutantChoice::Noise
            } else if let Some(in_scope) = &self.targets[path]
                && mutant.lines().map_or(in_scope.is_empty(), |lines| !in_scope.touches(lines))
            {
                MutantChoice::OutOfScope
            } else {
                MutantChoice::Chosen
            };
            listed.push(ListedMutant::new(mutant, id, choice, strings));
        }
        listed
    }
}

impl Receiver for ListingReceiver {
    fn declare(&self, _paths: &[String]) {}

    fn locate(&self, path: &str) -> Option<String> {
        Some(paths::join(&self.root, path))
    }

    /// The sandbox already limits what one call may emit.
    fn admit(&self, _mutants: usize) -> Result<(), SizeLimit> {
        Ok(())
    }

    fn strings(&self) -> MutexGuard<'_, Strings> {
        locked(&self.strings)
    }

    fn receive(&self, file: ParsedFile) {
        if file.test_text.is_none() {
            locked(&self.files).push(file);
        }
    }

    fn on_progress(&self, _bytes_read: u64, _size: u64) {}
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl From<NarrowingError> for ListingError {
    fn from(error: NarrowingError) -> Self {
        Self::CannotNarrow(error)
    }
}

impl From<RunError> for ListingError {
    fn from(error: RunError) -> Self {
        Self::Stopped(error)
    }
}
