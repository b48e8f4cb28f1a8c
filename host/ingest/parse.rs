//! Parses one report and places its files in the tree.

use super::found::FoundReport;
use super::locate::{self, PathMapping};
use super::receiver::{Collected, Collector, Files};
use super::{ReportSummary, partitions, store::Store, suffixes};
use crate::diagnostics::{Error, InputError, Reason, SandboxViolation, Warning};
use crate::files::WorkingTree;
use crate::model::paths;
use crate::model::{Counts, ExitMeaning, FileResults, LineRange, Mutant};
use crate::plugin::{LanguagePatterns, Plugin, convert, wit};
use crate::project::Project;
use crate::terminal::ProgressItem;
use std::collections::BTreeSet;
use std::{hash::BuildHasher, sync::Arc};
use xxhash_rust::xxh3::Xxh3Builder;

pub struct ParsedReport {
    pub input: ReportSummary,
    /// `origins` holds no index yet, and `package` only what the plugin gave: the rest depends on the other reports.
    pub files: Vec<FileResults>,
    /// All that it names, also those that `--engine` leaves out.
    pub engines: BTreeSet<String>,
    pub warnings: Vec<Warning>,
    exits: Vec<(i32, ExitMeaning)>,
}

pub enum Failure {
    Doubt(Box<Reason>),
    Error(Error),
}

/// A report with its paths as the engine wrote them.
struct Parsed {
    run: wit::Run,
    files: Files,
    declared: Vec<String>,
    /// Where the plugin's requests for source were answered from, if it made any.
    borrowed_from: Option<Option<PathMapping>>,
}

pub fn read(
    project: &Project,
    source: &FoundReport,
    root: Option<&str>,
    store: &Arc<Store>,
    progress: ProgressItem,
) -> Result<ParsedReport, Failure> {
    let (plugin, context) =
        (&project.plugins[source.plugin], locate::Context::new(project, source, root));
    let collector = Arc::new(Collector {
        store: store.clone(),
        tree: project.tree.clone(),
        engine: plugin.name().into(),
        context: context.clone(),
        progress,
        collected: Default::default(),
    });
    let parse = |placement| parse(project, source, &collector, placement).map_err(Failure::Doubt);
    let parse_again = |earlier: Parsed, placement: &PathMapping| {
        if !earlier.is_from_other_than(placement) {
            return Ok(earlier);
        }
        store.release(earlier.files.into_iter().map(|(file, _)| file.mutants.len()).sum());
        parse(Some(placement.clone()))
    };
    let mut parsed = parse(None)?;
    let (tree, ran_in) = (&project.tree, parsed.run.project_root.clone());

    let paths = parsed.paths();
    let mut candidates = context.candidates(tree, &paths, ran_in.as_deref());
    if candidates.len() > 1 {
        let mut matching = Vec::new();
        for candidate in &candidates {
            // A plugin that compares the source itself has to be asked about each place.
            parsed = parse_again(parsed, candidate)?;
            matching.push(parsed.matching(tree, candidate));
        }
        candidates = context.best(tree, candidates, &matching, &paths, ran_in.as_deref());
    }
    if candidates.len() > 1 {
        let roots = candidates.iter().map(|candidate| candidate.root(ran_in.as_deref())).collect();
        return Err(Failure::Error(Error::AmbiguousRoot { input: source.label.clone(), roots }));
    }
    let placement = match candidates.pop() {
        None if parsed.suffixes().any(|suffix| tree.files_ending_in(suffix).next().is_some()) => {
            Some(context.for_suffixes())
        }
        None if paths.is_empty() && parsed.suffixes().next().is_none() => {
            context.without_files(project, source, ran_in.as_deref())
        }
        found => found,
    };
    if let Some(placement) = &placement {
        parsed = parse_again(parsed, placement)?;
    }
    let report = parsed.place(project, source, placement, store);
    let climbs = |path: &&String| {
        !plugin.is_trusted() && paths::escapes_root(path) && !paths::is_absolute(path)
    };
    match report.files.iter().filter_map(|file| file.path.as_ref()).find(climbs) {
        Some(path) => {
            let crash =
                plugin.crash(SandboxViolation::Invalid { what: "path", value: path.clone() });
            Err(Failure::Doubt(crash.into_reason(source.label.clone()).into()))
        }
        None => Ok(report),
    }
}

fn parse(
    project: &Project,
    source: &FoundReport,
    collector: &Arc<Collector>,
    placement: Option<PathMapping>,
) -> Result<Parsed, Box<Reason>> {
    collector.collected().placement = placement;
    let plugin = &project.plugins[source.plugin];
    let parse = |share| {
        plugin.parse(source.input.clone(), &source.form, &project.tree, collector.clone(), share)
    };
    let outcome = partitions::parse(source, parse);
    let Collected { files, declared, placement, has_lent } = collector.take();
    let run = outcome.map_err(|crash| crash.into_reason(source.label.clone()))?;
    let run = run.map_err(|cause| Reason::BadInput {
        input: source.label.clone(),
        error: InputError::Rejected(cause),
    })?;
    Ok(Parsed { run, files, declared, borrowed_from: has_lent.then_some(placement) })
}

impl Parsed {
    /// Those that start at one root.
    fn paths(&self) -> Vec<String> {
        let whole = self
            .files
            .iter()
            .filter(|(_, is_suffix)| !is_suffix)
            .filter_map(|(file, _)| file.path.clone());
        if self.declared.is_empty() { whole.collect() } else { self.declared.clone() }
    }

    fn suffixes(&self) -> impl Iterator<Item = &str> {
        self.files
            .iter()
            .filter(|(_, is_suffix)| *is_suffix)
            .filter_map(|(file, _)| file.path.as_deref())
    }

    fn is_from_other_than(&self, placement: &PathMapping) -> bool {
        self.borrowed_from.as_ref().is_some_and(|from| from.as_ref() != Some(placement))
    }

    /// How many of its files are in this place as the engine saw them. None if it cannot tell for any.
    fn matching(&self, tree: &WorkingTree, placement: &PathMapping) -> Option<usize> {
        let compare = |(file, _): &(FileResults, bool)| {
            let path = placement.place(file.path.as_ref()?);
            file.origins.first()?.source.matches(|| tree.read(&path)).map(usize::from)
        };
        self.files.iter().filter_map(compare).reduce(|sum, matches| sum + matches)
    }

    fn place(
        self,
        project: &Project,
        source: &FoundReport,
        placement: Option<PathMapping>,
        store: &Store,
    ) -> ParsedReport {
        let Self { run, files, .. } = self;
        let label = || source.label.clone();
        let place = |path: &str| {
            placement.as_ref().map_or_else(|| path.into(), |placement| placement.place(path))
        };

        let plugin = &project.plugins[source.plugin];
        let is_wanted = |file: &FileResults| {
            project.wants(plugin) || project.only_engine.as_ref() == Some(&file.engine)
        };
        let mut engines = BTreeSet::new();
        engines.extend(files.iter().map(|(file, _)| file.engine.clone()));
        let in_tree = |(mut file, is_suffix): (FileResults, bool)| {
            let by_suffix = |path: &str| {
                is_suffix.then(|| suffixes::by_suffix(&project.tree, path, &source.label))?
            };
            file.path = file.path.map(|path| by_suffix(&path).unwrap_or_else(|| place(&path)));
            file
        };
        let is_kept = |(file, _): &(FileResults, bool)| {
            is_wanted(file) && (file.path.is_some() || file.counts().total() > 0)
        };
        let mut placed: Vec<_> = files.into_iter().filter(is_kept).map(in_tree).collect();
        if let Some(names) = &run.tests {
            super::store::name_tests(
                &mut store.strings(),
                placed.iter_mut().flat_map(|file| &mut file.mutants),
                names,
            );
        }

        let from_plugin = |it: wit::Warning| Warning::FromPlugin {
            input: label(),
            code: it.code,
            message: it.message,
        };
        let mut warnings: Vec<_> = run.warnings.into_iter().map(from_plugin).collect();
        if placement.is_none() && placed.iter().any(|file| file.path.is_some()) {
            warnings.push(Warning::NoSources { input: label() });
        }
        let input = ReportSummary {
            label: paths::display(&source.label).into(),
            plugin: source.plugin,
            engine: plugin.name().into(),
            extensions: extensions(project, plugin, &placed),
            root: placement.as_ref().map(|placement| placement.root(run.project_root.as_deref())),
            sweep: None,
            counts: placed.iter().map(FileResults::counts).sum::<Counts>(),
            has_mutants_without_file: placed.iter().any(|file| file.path.is_none()),
            unfinished: run.unfinished,
            clean_test_run: convert::clean_test_run(run.baseline),
            exit: None,
            targets: run.targets,
            has_manifest: false,
            partly_mutated: run
                .partly_mutated
                .into_iter()
                .map(|(path, lines)| {
                    (
                        place(&path),
                        lines.into_iter().map(|(first, last)| LineRange { first, last }).collect(),
                    )
                })
                .collect(),
            carried_over: run.carried_over.iter().map(|path| place(path)).collect(),
        };
        let is_missed = |(_, bar): &(_, f64)| {
            100.0 * (input.counts.detected() as f64) < bar * input.counts.valid() as f64
        };
        let own_gate = run.own_gate.filter(is_missed).map(|(code, _)| (code, ExitMeaning::Clean));
        ParsedReport {
            input,
            files: placed,
            engines,
            warnings,
            exits: run
                .exits
                .into_iter()
                .map(|(code, meaning)| (code, convert::exit_meaning(meaning)))
                .chain(own_gate)
                .collect(),
        }
    }
}

/// A plugin without languages speaks for those of the engines and files that its report names.
fn extensions(project: &Project, plugin: &Plugin, files: &[FileResults]) -> BTreeSet<String> {
    let is_named = |other: &Plugin, language: &LanguagePatterns| {
        let is_its = |path: &String| language.has_extension(paths::extension(path));
        files
            .iter()
            .any(|file| file.engine == other.name() || file.path.as_ref().is_some_and(is_its))
    };
    let all = project
        .plugins
        .iter()
        .flat_map(|other| other.patterns.languages.iter().filter(|it| is_named(other, it)));
    let languages: Vec<_> = if plugin.patterns.is_language_agnostic() {
        all.collect()
    } else {
        plugin.patterns.languages.iter().collect()
    };
    languages.into_iter().flat_map(|language| language.extensions.clone()).collect()
}

impl ParsedReport {
    /// Each mutant that has a file, with a key that is the same for it in any report.
    pub fn listed(&self) -> impl Iterator<Item = (u64, &Mutant)> {
        self.files.iter().filter(|file| file.path.is_some()).flat_map(|file| {
            file.mutants
                .iter()
                .map(|it| (Xxh3Builder::new().hash_one((&file.path, it.start, it.replacement)), it))
        })
    }

    /// Equal for reports that list the same mutants with the same fates. None for one that lists none.
    pub fn content(&self) -> Option<u64> {
        self.listed()
            .map(|(key, mutant)| Xxh3Builder::new().hash_one((key, mutant.status)))
            .reduce(u64::wrapping_add)
    }

    pub fn has_tally(&self) -> bool {
        self.files.iter().any(|file| file.path.is_none() || file.tally.total() > 0)
    }

    pub fn meaning_of(&self, code: i32) -> ExitMeaning {
        self.exits
            .iter()
            .find(|(known, _)| *known == code)
            .map_or(ExitMeaning::Broken, |(_, meaning)| *meaning)
    }
}
