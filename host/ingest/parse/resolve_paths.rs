//! Turns what a plugin parsed into a [`ParsedReport`], with paths from the repository root.

use super::mutant_store::MutantStore;
use super::receiver::Received;
use crate::diagnostics::Warning;
use crate::ingest::ReportSummary;
use crate::ingest::discover::found_reports::FoundReport;
use crate::ingest::parsed_report::ParsedReport;
use crate::ingest::roots::path_mapping::PathMapping;
use crate::ingest::roots::path_suffixes;
use crate::model::{Counts, ExitMeaning, SeenSource, StringId, Strings, TEST_SEPARATOR, paths};
use crate::plugin::{Crash, LanguagePatterns, ParsedFile, ParsedRun, Plugin};
use crate::project::Project;
use foldhash::HashMap;
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::mem;

/// A report with its paths as the engine wrote them.
pub struct RawReport {
    pub run: ParsedRun,
    pub received: Received,
}

/// Without a mapping, the paths stay as they are. Fails if the plugin gave a path that it may not.
pub fn place(
    project: &Project,
    report: &FoundReport,
    RawReport { run, received }: RawReport,
    mapping: Option<&PathMapping>,
    store: &MutantStore,
) -> Result<ParsedReport, Crash> {
    let plugin = &project.plugins[report.plugin];
    let mapped = |path: &str| mapping.map_or_else(|| path.into(), |mapping| mapping.apply(path));
    let in_tree = |path: &str| {
        let path = mapped(path);
        real_path_behind_link(project, &path).unwrap_or(path)
    };
    let mut files = received.files;
    let mut engines = BTreeSet::new();
    for same_engine in files.chunk_by(|one, next| one.engine == next.engine) {
        engines.insert(same_engine[0].engine.clone());
    }
    files.retain(|file| {
        let is_wanted = project.wants(plugin) || project.only_engine.as_ref() == Some(&file.engine);
        is_wanted && (file.path.is_some() || file.counts().total() > 0)
    });
    files.par_iter_mut().for_each(|file| {
        let Some(path) = &mut file.path else { return };
        if file.path_is_suffix
            && let Some(nearest) = path_suffixes::nearest(&project.tree, path, &report.label)
        {
            *path = nearest.into();
        } else {
            *path = mapped(path);
            file.linked_path =
                real_path_behind_link(project, path).map(|real| mem::replace(path, real));
        }
    });
    for path in files.iter().filter_map(|file| file.path.as_ref()) {
        plugin.check_reported_path(path)?;
    }
    if let Some(names) = &run.test_names {
        add_killer_files(&mut files, &run.tests_by_file, &mut store.strings());
        name_tests(&mut files, names, &mut store.strings());
    }
    locate_test_files(&mut files, &mut store.strings(), |path| {
        Some(in_tree(path)).filter(|path| project.tree.has_file(path))
    });

    let counts = files.par_iter().map(ParsedFile::counts).sum();
    let exits = exit_meanings(&run, counts);
    let mut warnings = Vec::new();
    for warning in run.warnings {
        let input = report.label.clone();
        warnings.push(Warning::FromPlugin { input, code: warning.code, message: warning.message });
    }
    if mapping.is_none() && files.iter().any(|file| file.path.is_some()) {
        warnings.push(Warning::NoSources { input: report.label.clone() });
    }

    let partly_mutated = run.partly_mutated.into_iter();
    let summary = ReportSummary {
        label: paths::display(&report.label).into(),
        plugin: report.plugin,
        engine: plugin.name().into(),
        extensions: extensions(project, plugin, &files),
        root: mapping.map(|mapping| mapping.root(run.ran_in.as_deref())),
        sweep: None,
        counts,
        has_mutants_without_file: files.iter().any(|file| file.path.is_none()),
        unfinished: run.unfinished,
        pending_cause: run.pending_cause,
        omits_uncovered: run.omits_uncovered,
        is_copy: run.is_copy,
        outdated_tests: outdated_tests(project, plugin, received.tests, mapping),
        clean_test_run: run.clean_test_run,
        exit: None,
        targets: run.targets,
        has_manifest: false,
        is_narrowed: run.is_narrowed,
        is_stopped: false,
        carried_over: run.carried_over.iter().map(|path| in_tree(path)).collect(),
        partly_mutated: partly_mutated.map(|(path, lines)| (in_tree(&path), lines)).collect(),
    };
    Ok(ParsedReport { summary, files, engines, warnings, exits })
}

/// An engine may reach a file through a link to a folder, and git knows the file by its real path.
/// If the configuration leaves that path out, the file is judged by the path through the link.
fn real_path_behind_link(project: &Project, path: &str) -> Option<String> {
    if project.tree.has_file(path) {
        return None;
    }
    let real = project.tree.resolve_links(path)?;
    (project.tree.has_file(&real) && !project.config.scope.leaves_out(&real)).then_some(real)
}

/// The report's test files that differ from the working tree, with their paths in that tree.
fn outdated_tests(
    project: &Project,
    plugin: &Plugin,
    tests: Vec<(String, String)>,
    mapping: Option<&PathMapping>,
) -> Vec<(String, String)> {
    let Some(mapping) = mapping else { return Vec::new() };
    let outdated = |(path, text): (String, String)| {
        let path = mapping.apply(&path);
        if !plugin.patterns.is_source(&path) || paths::escapes_root(&path) {
            return None;
        }
        let is_current = SeenSource::of_text(&text).matches(|| project.tree.read(&path));
        (is_current != Some(true)).then_some((path, text))
    };
    tests.into_par_iter().filter_map(outdated).collect()
}

/// The exit code of the engine's own gate is a clean exit only if the score does miss that gate.
fn exit_meanings(run: &ParsedRun, counts: Counts) -> Vec<(i32, ExitMeaning)> {
    let mut exits = run.exits.clone();
    if let Some(threshold) = &run.engine_threshold
        && 100.0 * (counts.detected() as f64) < threshold.percent * counts.valid() as f64
    {
        exits.push((threshold.exit_code, ExitMeaning::Clean));
    }
    exits
}

/// The file extensions of the languages that a report is about. For a language-agnostic plugin,
/// those are the languages of the engines and the files that the report names.
fn extensions(project: &Project, plugin: &Plugin, files: &[ParsedFile]) -> BTreeSet<String> {
    if !plugin.patterns.is_language_agnostic() {
        let languages = plugin.patterns.languages.iter();
        return languages.flat_map(|language| language.extensions.clone()).collect();
    }
    let mut extensions = BTreeSet::new();
    for other in &project.plugins {
        for language in &other.patterns.languages {
            if files.iter().any(|file| file.engine == other.name() || is_in(language, file)) {
                extensions.extend(language.extensions.iter().cloned());
            }
        }
    }
    extensions
}

fn is_in(language: &LanguagePatterns, file: &ParsedFile) -> bool {
    file.path.as_ref().is_some_and(|path| language.has_extension(paths::extension(path)))
}

/// Finds the file of each killer by its key. A key that several files have gives no file.
fn add_killer_files(
    files: &mut [ParsedFile],
    tests_by_file: &[(String, Vec<String>)],
    strings: &mut Strings,
) {
    let mut file_by_key = HashMap::default();
    for (path, keys) in tests_by_file {
        let path = Some(strings.intern(path));
        for key in keys {
            let known = file_by_key.entry(strings.intern(key)).or_insert(path);
            if *known != path {
                *known = None;
            }
        }
    }
    for mutant in files.iter_mut().flat_map(|file| &mut file.mutants) {
        if let Some(file) = mutant.killed_by.and_then(|key| file_by_key.get(&key)) {
            mutant.killer_file = *file;
        }
    }
}

/// Replaces the keys of tests by their names, and drops the keys that have no name.
fn name_tests(files: &mut [ParsedFile], names: &[(String, String)], strings: &mut Strings) {
    let names: HashMap<_, _> = names.iter().map(|(key, name)| (key.as_str(), name)).collect();
    let mutants = files.iter_mut().flat_map(|file| &mut file.mutants);
    let lists = mutants.flat_map(|mutant| [&mut mutant.killed_by, &mut mutant.covering_tests]);
    translate_lists(lists, strings, |key| names.get(key).map(|name| name.to_string()));
}

/// Replaces the paths of test files by those that `locate` finds, and drops the others.
fn locate_test_files(
    files: &mut [ParsedFile],
    strings: &mut Strings,
    locate: impl Fn(&str) -> Option<String>,
) {
    let mutants = files.iter_mut().flat_map(|file| &mut file.mutants);
    let lists = mutants.flat_map(|mutant| [&mut mutant.test_files, &mut mutant.killer_file]);
    translate_lists(lists, strings, locate);
}

/// Many mutants have the same list, so each list is translated only once.
fn translate_lists<'a>(
    lists: impl Iterator<Item = &'a mut Option<StringId>>,
    strings: &mut Strings,
    translate: impl Fn(&str) -> Option<String>,
) {
    let mut translated = HashMap::default();
    for list in lists.filter(|list| list.is_some()) {
        *list = *translated.entry(*list).or_insert_with(|| {
            let items = strings.get(*list)?.split(TEST_SEPARATOR);
            let known: Vec<_> = items.filter_map(&translate).collect();
            if known.is_empty() { None } else { Some(strings.intern(&known.join(TEST_SEPARATOR))) }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Mutant, Status};

    #[test]
    fn keys_of_tests_become_names_and_unknown_keys_are_dropped() {
        let mut strings = Strings::default();
        let mutant = Mutant {
            killed_by: Some(strings.intern("9")),
            covering_tests: Some(strings.intern(&["2", "9", "1"].join(TEST_SEPARATOR))),
            ..Mutant::on_line(1, Status::Killed)
        };
        let mut files = [ParsedFile { mutants: vec![mutant], ..ParsedFile::default() }];
        let names = [("1".into(), "adds".into()), ("2".into(), "subtracts".into())];
        name_tests(&mut files, &names, &mut strings);

        let named = files[0].mutants[0];
        assert_eq!(named.killed_by, None);
        assert_eq!(Vec::from_iter(named.tests(&strings)), ["subtracts", "adds"]);
    }
}
