//! The checks of `mutjury plugin check`. They try one plugin on a sample report, and on copies of
//! the sample that are damaged or saved differently.

use crate::diagnostics::{Error, InputError, Reason};
use crate::files;
use crate::ingest::{self, Evidence, IngestOptions, Keyed};
use crate::model::{Counts, FileResults, Mutant, paths};
use crate::plugin::{Crash, Plugin};
use crate::project::Project;
use crate::render::filters;
use crate::schema::PluginEntry;
use askama::Template;
use std::path::Path;
use std::{fs, io};

/// The name and the text of some files that no engine wrote.
const UNRELATED_FILES: [(&str, &str); 5] = [
    ("notes.txt", "Buy milk.\n"),
    ("build.log", "compiled 3 files\n"),
    ("data.json", "{\"name\": \"x\", \"files\": [\"a\"]}\n"),
    ("data.xml", "<?xml version=\"1.0\"?>\n<list><item/></list>\n"),
    ("page.html", "<!doctype html>\n<p>Hello</p>\n"),
];

/// How many of the project's source files, and how many of its manifests, a plugin is asked about.
const MAX_FILES_ASKED_ABOUT: usize = 100;

/// One thing that a plugin must do. `templates/plugin-check.txt` describes each.
#[derive(Clone, Copy)]
pub enum PluginCheck {
    ReadsSample { mutants: u64 },
    ReadsSameTwice,
    PlacesMutants,
    ReadsWindowsText,
    NoticesTruncation,
    NoticesEmptiness,
    IgnoresUnrelatedFiles,
    AnswersQuestions,
}

pub enum CheckOutcome {
    Passed,
    /// The source that the sample is about is not in the working tree.
    Skipped,
    /// A damaged copy was read as a finished run. This is not a failure, because some formats give
    /// a plugin no way to tell.
    Unnoticed,
    Failed(CheckFailure),
}

pub enum CheckFailure {
    /// The plugin crashed or could not read its input.
    Problem(Reason),
    NoMutants,
    DifferentMutants,
    MisplacedMutant {
        path: String,
        line: u32,
    },
    ClaimsUnrelatedFile {
        input: String,
    },
}

struct SampleChecker<'a> {
    project: &'a Project,
    plugin: &'a Plugin,
    sample: &'a Path,
    /// What the plugin read from the unaltered sample.
    expected: Evidence,
}

/// Runs every check on one sample. `plugin` must be the project's only plugin.
pub fn check(
    project: &Project,
    plugin: &Plugin,
    sample: &Path,
) -> Result<Vec<(PluginCheck, CheckOutcome)>, Error> {
    let expected = read(project, sample, None)?;
    let mutants = counts(&expected).total();
    let reads_sample = PluginCheck::ReadsSample { mutants };
    if let Some(problem) = crash_or_bad_input(&expected) {
        return Ok(vec![(reads_sample, failed_with(problem))]);
    }
    if mutants == 0 {
        return Ok(vec![(reads_sample, CheckOutcome::Failed(CheckFailure::NoMutants))]);
    }

    let checker = SampleChecker { project, plugin, sample, expected };
    Ok(vec![
        (reads_sample, CheckOutcome::Passed),
        (PluginCheck::ReadsSameTwice, checker.check_same(&read(project, sample, None)?)),
        (PluginCheck::PlacesMutants, checker.check_positions()),
        (PluginCheck::ReadsWindowsText, checker.check_same(&checker.read_copy(as_windows_text)?)),
        (PluginCheck::NoticesTruncation, checker.check_damaged(&checker.read_copy(first_half)?)),
        (PluginCheck::NoticesEmptiness, checker.check_damaged(&checker.read_copy(|_| Vec::new())?)),
        (PluginCheck::IgnoresUnrelatedFiles, check_unrelated_files(project)?),
        (PluginCheck::AnswersQuestions, checker.check_questions()),
    ])
}

impl SampleChecker<'_> {
    fn check_same(&self, evidence: &Evidence) -> CheckOutcome {
        if let Some(problem) = crash_or_bad_input(evidence) {
            failed_with(problem)
        } else if comparable_results(evidence) == comparable_results(&self.expected)
            && evidence.problems.len() == self.expected.problems.len()
        {
            CheckOutcome::Passed
        } else {
            CheckOutcome::Failed(CheckFailure::DifferentMutants)
        }
    }

    /// The plugin must notice the damage, unless no mutant was lost to it.
    fn check_damaged(&self, evidence: &Evidence) -> CheckOutcome {
        let is_noticed = !evidence.problems.is_empty() || counts(evidence).pending > 0;
        if let Some(problem) = crash(evidence) {
            failed_with(problem)
        } else if is_noticed || counts(evidence) == counts(&self.expected) {
            CheckOutcome::Passed
        } else {
            CheckOutcome::Unnoticed
        }
    }

    /// The line on which a mutant starts must contain the first line of the mutant's original code.
    fn check_positions(&self) -> CheckOutcome {
        let mut outcome = CheckOutcome::Skipped;
        for file in &self.expected.files {
            let Some(path) = &file.path else { continue };
            let Some(source) = self.project.tree.source_of(file) else { continue };
            let lines: Vec<_> = source.lines().collect();
            for mutant in &file.mutants {
                let Some(line) = mutant.start.line.map(u32::from) else { continue };
                let original = self.expected.strings.get(mutant.original).unwrap_or_default();
                let start = original.lines().next().unwrap_or_default().trim();
                if !lines.get(line as usize - 1).is_some_and(|text| text.contains(start)) {
                    let path = path.clone();
                    return CheckOutcome::Failed(CheckFailure::MisplacedMutant { path, line });
                }
                outcome = CheckOutcome::Passed;
            }
        }
        outcome
    }

    fn check_questions(&self) -> CheckOutcome {
        match self.ask_questions() {
            Ok(()) => CheckOutcome::Passed,
            Err(crash) => failed_with(crash.into_reason(self.project.tree.label(self.sample))),
        }
    }

    /// Calls the plugin's other functions. Any answer will do.
    fn ask_questions(&self) -> Result<(), Crash> {
        let (plugin, tree) = (self.plugin, &self.project.tree);
        let sources = tree.files().filter(|path| plugin.patterns.is_source(path));
        let sources: Vec<_> = sources.take(MAX_FILES_ASKED_ABOUT).map(String::from).collect();
        plugin.assess(&sources, tree)?;
        for targets in self.expected.reports.iter().filter_map(|report| report.targets.as_ref()) {
            plugin.targeted(targets, &sources)?;
        }
        let manifests = tree.files().filter(|path| plugin.patterns.is_manifest(path));
        for path in manifests.take(MAX_FILES_ASKED_ABOUT) {
            plugin.settings(path, &tree.read(path).unwrap_or_default())?;
        }
        Ok(())
    }

    /// Reads a copy of the sample in which each file has been through `alter`.
    fn read_copy(&self, alter: fn(Vec<u8>) -> Vec<u8>) -> Result<Evidence, Error> {
        let label = self.project.tree.label(self.sample);
        let name = match paths::file_name(&label) {
            "" => "sample",
            name => name,
        };
        let folder = tempfile::tempdir().map_err(temporary_file_error)?;
        let copy = folder.path().join(name);
        self.write_copy(&copy, alter).map_err(temporary_file_error)?;
        // The copy is outside the project, so its place says nothing about its root.
        let root = self.expected.reports.first().and_then(|report| report.root.as_deref());
        read(self.project, &copy, root)
    }

    fn write_copy(&self, copy: &Path, alter: fn(Vec<u8>) -> Vec<u8>) -> io::Result<()> {
        if self.sample.is_file() {
            return fs::write(copy, alter(fs::read(self.sample)?));
        }
        for file in files::list(self.sample, |_| false).files {
            if self.plugin.may_read(&file) {
                fs::create_dir_all(copy.join(paths::parent(&file)))?;
                fs::write(copy.join(&file), alter(fs::read(self.sample.join(&file))?))?;
            }
        }
        Ok(())
    }
}

/// Tries every unrelated file, and gives the first failure.
fn check_unrelated_files(project: &Project) -> Result<CheckOutcome, Error> {
    let mut failures = Vec::new();
    for (name, text) in UNRELATED_FILES {
        let folder = tempfile::tempdir().map_err(temporary_file_error)?;
        let file = folder.path().join(name);
        fs::write(&file, text).map_err(temporary_file_error)?;
        let evidence = read(project, &file, None)?;
        let is_unrecognised = matches!(
            evidence.problems[..],
            [Reason::BadInput { error: InputError::Unrecognised { .. }, .. }]
        );
        if let Some(problem) = crash(&evidence) {
            failures.push(CheckFailure::Problem(problem));
        } else if !is_unrecognised {
            failures.push(CheckFailure::ClaimsUnrelatedFile { input: name.into() });
        }
    }
    Ok(failures.into_iter().next().map_or(CheckOutcome::Passed, CheckOutcome::Failed))
}

/// Gives text a byte-order mark and CRLF line ends. Anything that is not UTF-8 stays as it is.
fn as_windows_text(bytes: Vec<u8>) -> Vec<u8> {
    let Ok(text) = str::from_utf8(&bytes) else { return bytes };
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\n', "\r\n");
    format!("\u{feff}{text}").into_bytes()
}

fn first_half(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.truncate(bytes.len() / 2);
    bytes
}

fn temporary_file_error(error: io::Error) -> Error {
    Error::Output { path: files::slashed(&std::env::temp_dir()), cause: error.to_string() }
}

/// Reads one input as `mutjury report` would, with `root` as its `--root`.
fn read(project: &Project, input: &Path, root: Option<&str>) -> Result<Evidence, Error> {
    let mut roots = Vec::new();
    if let Some(root) = root {
        roots.push(Keyed { key: None, value: project.tree.root.join(root) });
    }
    let options = IngestOptions { inputs: &[input.into()], roots: &roots, ..Default::default() };
    let evidence = ingest::ingest(project, &options)?;
    match evidence.usage_error {
        Some(error) => Err(error),
        None => Ok(evidence),
    }
}

fn failed_with(problem: Reason) -> CheckOutcome {
    CheckOutcome::Failed(CheckFailure::Problem(problem))
}

fn crash(evidence: &Evidence) -> Option<Reason> {
    evidence.problems.iter().find(|problem| matches!(problem, Reason::PluginFailed { .. })).cloned()
}

fn crash_or_bad_input(evidence: &Evidence) -> Option<Reason> {
    let mut problems = evidence.problems.iter();
    let bad_input = problems.find(|problem| matches!(problem, Reason::BadInput { .. }));
    crash(evidence).or(bad_input.cloned())
}

fn counts(evidence: &Evidence) -> Counts {
    evidence.files.iter().map(FileResults::counts).sum()
}

/// Everything that two readings of one report must agree on.
fn comparable_results(evidence: &Evidence) -> Vec<impl PartialEq> {
    let mut results = Vec::new();
    for file in &evidence.files {
        let mutants: Vec<_> =
            file.mutants.iter().map(|mutant| comparable_mutant(evidence, mutant)).collect();
        results.push((&file.path, file.tally, mutants));
    }
    results
}

/// A mutant with its texts in place of their ids, which can differ between two readings.
fn comparable_mutant(evidence: &Evidence, mutant: &Mutant) -> impl PartialEq {
    let Mutant { mutator, original, replacement, description, symbol, killed_by, .. } = *mutant;
    let ids = [mutator, original, replacement, description, symbol, killed_by];
    (mutant.status, mutant.start, mutant.end, ids.map(|id| evidence.strings.get(id)))
}

#[derive(Template)]
#[template(path = "plugin-check.txt")]
struct PluginCheckText<'a> {
    plugin: &'a PluginEntry<'a>,
    sample: &'a str,
    checks: &'a [(PluginCheck, CheckOutcome)],
}

pub fn render(
    plugin: &PluginEntry,
    sample: &str,
    checks: &[(PluginCheck, CheckOutcome)],
) -> String {
    crate::render::finish(&PluginCheckText { plugin, sample, checks })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_text_has_one_byte_order_mark_and_one_carriage_return_to_a_line() {
        let expected = "\u{feff}a\r\nb\r\n".as_bytes();
        assert_eq!(as_windows_text("a\nb\r\n".into()), expected);
        assert_eq!(as_windows_text(expected.into()), expected);
    }

    #[test]
    fn a_binary_file_is_not_converted_to_windows_text() {
        assert_eq!(as_windows_text(vec![0xff, b'\n']), [0xff, b'\n']);
    }

    #[test]
    fn every_outcome_has_words() {
        use {CheckFailure::*, CheckOutcome::*, PluginCheck::*};
        let checks = [
            (ReadsSample { mutants: 0 }, Failed(NoMutants)),
            (ReadsSameTwice, Passed),
            (PlacesMutants, Skipped),
            (PlacesMutants, Failed(MisplacedMutant { path: "price.rb".into(), line: 9 })),
            (ReadsWindowsText, Failed(DifferentMutants)),
            (NoticesTruncation, Unnoticed),
            (NoticesEmptiness, Passed),
            (IgnoresUnrelatedFiles, Failed(ClaimsUnrelatedFile { input: "notes.txt".into() })),
            (AnswersQuestions, Passed),
        ];
        let plugin = PluginEntry { name: "csv", version: "1.0.0", ..PluginEntry::default() };
        insta::assert_snapshot!(render(&plugin, "sample.csv", &checks));
    }
}
