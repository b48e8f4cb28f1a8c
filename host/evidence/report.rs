//! Parses one report and places its files in the tree.

use super::collector::{Collected, Collector, Files};
use super::found::Source;
use super::roots::{self, Placement};
use super::{File, Input, Mutant, shares, store::Store, suffixes};
use crate::finding::{Breach, Fault, Misuse, Reason, Warning};
use crate::model::Counts;
use crate::paths;
use crate::plugin::{Language, Plugin, wit};
use crate::progress::Item;
use crate::project::Project;
use crate::tree::Tree;
use std::collections::BTreeSet;
use std::{hash::BuildHasher, sync::Arc};
use xxhash_rust::xxh3::Xxh3Builder;

pub struct Report {
    pub input: Input,
    /// `origins` holds no index yet, and `package` only what the plugin gave: the rest depends on the other reports.
    pub files: Vec<File>,
    /// All that it names, also those that `--engine` leaves out.
    pub engines: BTreeSet<String>,
    pub warnings: Vec<Warning>,
    exits: Vec<(i32, wit::ExitMeaning)>,
}

pub enum Failure {
    Doubt(Box<Reason>),
    Misuse(Misuse),
}

/// A report with its paths as the engine wrote them.
struct Parsed {
    run: wit::Run,
    files: Files,
    declared: Vec<String>,
    /// Where the plugin's requests for source were answered from, if it made any.
    borrowed_from: Option<Option<Placement>>,
}

pub fn read(
    project: &Project,
    source: &Source,
    root: Option<&str>,
    store: &Arc<Store>,
    progress: Item,
) -> Result<Report, Failure> {
    let (plugin, context) = (&project.plugins[source.plugin], roots::Context::new(project, source, root));
    let collector = Arc::new(Collector {
        store: store.clone(),
        tree: project.tree.clone(),
        engine: plugin.name().into(),
        context: context.clone(),
        progress,
        collected: Default::default(),
    });
    let parse = |placement| parse(project, source, &collector, placement).map_err(Failure::Doubt);
    let parse_again = |earlier: Parsed, placement: &Placement| {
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
        return Err(Failure::Misuse(Misuse::AmbiguousRoot { input: source.label.clone(), roots }));
    }
    let placement = match candidates.pop() {
        None if parsed.suffixes().any(|suffix| tree.ending_in(suffix).next().is_some()) => Some(context.for_suffixes()),
        None if paths.is_empty() && parsed.suffixes().next().is_none() => {
            context.without_files(project, source, ran_in.as_deref())
        }
        found => found,
    };
    if let Some(placement) = &placement {
        parsed = parse_again(parsed, placement)?;
    }
    let report = parsed.place(project, source, placement, store);
    let climbs = |path: &&String| !plugin.is_trusted() && paths::leaves_root(path) && !paths::is_absolute(path);
    match report.files.iter().filter_map(|file| file.path.as_ref()).find(climbs) {
        Some(path) => {
            let crash = plugin.crash(Breach::Invalid { what: "path", value: path.clone() });
            Err(Failure::Doubt(crash.over(source.label.clone()).into()))
        }
        None => Ok(report),
    }
}

fn parse(
    project: &Project,
    source: &Source,
    collector: &Arc<Collector>,
    placement: Option<Placement>,
) -> Result<Parsed, Box<Reason>> {
    collector.collected().placement = placement;
    let plugin = &project.plugins[source.plugin];
    let parse = |share| plugin.parse(source.input.clone(), &source.form, &project.tree, collector.clone(), share);
    let outcome = shares::parse(source, parse);
    let Collected { files, declared, placement, has_lent } = collector.take();
    let run = outcome.map_err(|crash| crash.over(source.label.clone()))?;
    let run = run.map_err(|cause| Reason::BadInput { input: source.label.clone(), fault: Fault::Rejected(cause) })?;
    Ok(Parsed { run, files, declared, borrowed_from: has_lent.then_some(placement) })
}

impl Parsed {
    /// Those that start at one root.
    fn paths(&self) -> Vec<String> {
        let whole = self.files.iter().filter(|(_, is_suffix)| !is_suffix).filter_map(|(file, _)| file.path.clone());
        if self.declared.is_empty() { whole.collect() } else { self.declared.clone() }
    }

    fn suffixes(&self) -> impl Iterator<Item = &str> {
        self.files.iter().filter(|(_, is_suffix)| *is_suffix).filter_map(|(file, _)| file.path.as_deref())
    }

    fn is_from_other_than(&self, placement: &Placement) -> bool {
        self.borrowed_from.as_ref().is_some_and(|from| from.as_ref() != Some(placement))
    }

    /// How many of its files are in this place as the engine saw them. None if it cannot tell for any.
    fn matching(&self, tree: &Tree, placement: &Placement) -> Option<usize> {
        let compare = |(file, _): &(File, bool)| {
            let path = placement.place(file.path.as_ref()?);
            file.origins.first()?.1.matches(|| tree.read(&path)).map(usize::from)
        };
        self.files.iter().filter_map(compare).reduce(|sum, matches| sum + matches)
    }

    fn place(self, project: &Project, source: &Source, placement: Option<Placement>, store: &Store) -> Report {
        let Self { run, files, .. } = self;
        let label = || source.label.clone();
        let place = |path: &str| placement.as_ref().map_or_else(|| path.into(), |placement| placement.place(path));

        let plugin = &project.plugins[source.plugin];
        let is_wanted = |file: &File| project.wants(plugin) || project.only_engine.as_ref() == Some(&file.engine);
        let mut engines = BTreeSet::new();
        engines.extend(files.iter().map(|(file, _)| file.engine.clone()));
        let in_tree = |(mut file, is_suffix): (File, bool)| {
            let by_suffix = |path: &str| is_suffix.then(|| suffixes::by_suffix(&project.tree, path, &source.label))?;
            file.path = file.path.map(|path| by_suffix(&path).unwrap_or_else(|| place(&path)));
            file
        };
        let is_kept = |(file, _): &(File, bool)| is_wanted(file) && (file.path.is_some() || file.counts().total() > 0);
        let mut placed: Vec<_> = files.into_iter().filter(is_kept).map(in_tree).collect();
        if let Some(names) = &run.tests {
            store.strings().name_tests(placed.iter_mut().flat_map(|file| &mut file.mutants), names);
        }

        let from_plugin = |it: wit::Warning| Warning::FromPlugin { input: label(), code: it.code, message: it.message };
        let mut warnings: Vec<_> = run.warnings.into_iter().map(from_plugin).collect();
        if placement.is_none() && placed.iter().any(|file| file.path.is_some()) {
            warnings.push(Warning::NoSources { input: label() });
        }
        let input = Input {
            label: paths::shown(&source.label).into(),
            plugin: source.plugin,
            engine: plugin.name().into(),
            extensions: extensions(project, plugin, &placed),
            root: placement.as_ref().map(|placement| placement.root(run.project_root.as_deref())),
            sweep: None,
            counts: placed.iter().map(File::counts).sum::<Counts>(),
            has_unplaced: placed.iter().any(|file| file.path.is_none()),
            unfinished: run.unfinished,
            baseline: run.baseline,
            exit: None,
            targets: run.targets,
            has_manifest: false,
            partly_mutated: run.partly_mutated.into_iter().map(|(path, lines)| (place(&path), lines)).collect(),
            carried_over: run.carried_over.iter().map(|path| place(path)).collect(),
        };
        let is_missed =
            |(_, bar): &(_, f64)| 100.0 * (input.counts.detected() as f64) < bar * input.counts.valid() as f64;
        let own_gate = run.own_gate.filter(is_missed).map(|(code, _)| (code, wit::ExitMeaning::Clean));
        Report { input, files: placed, engines, warnings, exits: run.exits.into_iter().chain(own_gate).collect() }
    }
}

/// A plugin without languages speaks for those of the engines and files that its report names.
fn extensions(project: &Project, plugin: &Plugin, files: &[File]) -> BTreeSet<String> {
    let is_named = |other: &Plugin, language: &Language| {
        let is_its = |path: &String| language.has_extension(paths::extension(path));
        files.iter().any(|file| file.engine == other.name() || file.path.as_ref().is_some_and(is_its))
    };
    let all = project.plugins.iter().flat_map(|other| other.kinds.languages.iter().filter(|it| is_named(other, it)));
    let languages: Vec<_> =
        if plugin.kinds.is_open_ended() { all.collect() } else { plugin.kinds.languages.iter().collect() };
    languages.into_iter().flat_map(|language| language.extensions.clone()).collect()
}

impl Report {
    /// Each mutant that has a file, with a key that is the same for it in any report.
    pub fn listed(&self) -> impl Iterator<Item = (u64, &Mutant)> {
        self.files.iter().filter(|file| file.path.is_some()).flat_map(|file| {
            file.mutants.iter().map(|it| (Xxh3Builder::new().hash_one((&file.path, it.start, it.replacement)), it))
        })
    }

    /// Equal for reports that list the same mutants with the same fates. None for one that lists none.
    pub fn content(&self) -> Option<u64> {
        self.listed().map(|(key, mutant)| Xxh3Builder::new().hash_one((key, mutant.status))).reduce(u64::wrapping_add)
    }

    pub fn has_tally(&self) -> bool {
        self.files.iter().any(|file| file.path.is_none() || file.tally.total() > 0)
    }

    pub fn meaning_of(&self, code: i32) -> wit::ExitMeaning {
        self.exits.iter().find(|(known, _)| *known == code).map_or(wit::ExitMeaning::Broken, |(_, meaning)| *meaning)
    }
}
