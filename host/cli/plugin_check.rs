//! `plugin check`: tries one plugin on a sample, and on damaged and resaved copies of it.

use crate::diagnostics::{Error, InputError, Reason};
use crate::files;
use crate::ingest::{Evidence, IngestOptions, Keyed};
use crate::model::{Counts, FileResults, Mutant, paths};
use crate::plugin::Plugin;
use crate::project::Project;
use crate::render::filters;
use crate::schema::PluginEntry;
use askama::Template;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// Files that no engine wrote.
const UNRELATED: [(&str, &str); 5] = [
    ("notes.txt", "Buy milk.\n"),
    ("build.log", "compiled 3 files\n"),
    ("data.json", "{\"name\": \"x\", \"files\": [\"a\"]}\n"),
    ("data.xml", "<?xml version=\"1.0\"?>\n<list><item/></list>\n"),
    ("page.html", "<!doctype html>\n<p>Hello</p>\n"),
];

#[derive(Clone, Copy)]
pub enum Check {
    Reads { mutants: u64 },
    Repeats,
    Positions,
    Resaved,
    CutOff,
    Emptied,
    Unrelated,
    Questions,
}

pub enum Outcome {
    Passed,
    /// The sample's source is not at hand.
    Skipped,
    /// A damaged copy reads as a finished run. Some formats leave a plugin no way to tell.
    Unnoticed,
    Failed(Failure),
}

pub enum Failure {
    Doubt(Reason),
    NoMutants,
    Differs,
    Misplaced { path: String, line: u32 },
    Claims { input: String },
}

struct Bench<'a> {
    project: &'a Project,
    plugin: &'a Plugin,
    sample: &'a Path,
    read: Evidence,
}

/// `project` has no other plugin.
pub fn check(
    project: &Project,
    plugin: &Plugin,
    sample: &Path,
) -> Result<Vec<(Check, Outcome)>, Error> {
    let read = gather(project, sample, None)?;
    let reads = Check::Reads { mutants: counts(&read).total() };
    let failure = refusal(&read)
        .map(Failure::Doubt)
        .or((counts(&read).total() == 0).then_some(Failure::NoMutants));
    if let Some(failure) = failure {
        return Ok(vec![(reads, Outcome::Failed(failure))]);
    }
    let bench = Bench { project, plugin, sample, read };
    let resave = |bytes: Vec<u8>| match String::from_utf8(bytes) {
        Ok(text) => format!(
            "\u{feff}{}",
            text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\n', "\r\n")
        )
        .into(),
        Err(binary) => binary.into_bytes(),
    };
    Ok(vec![
        (reads, Outcome::Passed),
        (Check::Repeats, bench.same_as(&gather(project, sample, None)?)),
        (Check::Positions, bench.positions()),
        (Check::Resaved, bench.same_as(&bench.copy(resave)?)),
        (Check::CutOff, bench.damaged(&bench.copy(|bytes| bytes[..bytes.len() / 2].into())?)),
        (Check::Emptied, bench.damaged(&bench.copy(|_| Vec::new())?)),
        (Check::Unrelated, bench.unrelated()?),
        (Check::Questions, bench.questions()),
    ])
}

impl Bench<'_> {
    fn same_as(&self, other: &Evidence) -> Outcome {
        let is_same = listing(other) == listing(&self.read)
            && other.problems.len() == self.read.problems.len();
        refusal(other).map(Failure::Doubt).or((!is_same).then_some(Failure::Differs)).into()
    }

    fn damaged(&self, other: &Evidence) -> Outcome {
        let is_noticed = !other.problems.is_empty()
            || counts(other).pending > 0
            || counts(other) == counts(&self.read);
        match crash(other) {
            Some(crash) => Outcome::Failed(Failure::Doubt(crash)),
            None if is_noticed => Outcome::Passed,
            None => Outcome::Unnoticed,
        }
    }

    fn positions(&self) -> Outcome {
        let mut outcome = Outcome::Skipped;
        for file in &self.read.files {
            let Some((path, source)) = file.path.clone().zip(self.project.tree.source_of(file))
            else {
                continue;
            };
            let lines: Vec<_> = source.lines().collect();
            for mutant in &file.mutants {
                let Some(line) = mutant.start.line.map(u32::from) else { continue };
                let start =
                    self.read.strings.get(mutant.original).and_then(|code| code.lines().next());
                if !lines
                    .get(line as usize - 1)
                    .is_some_and(|text| text.contains(start.unwrap_or_default().trim()))
                {
                    return Outcome::Failed(Failure::Misplaced { path, line });
                }
                outcome = Outcome::Passed;
            }
        }
        outcome
    }

    fn unrelated(&self) -> Result<Outcome, Error> {
        let claim = |(name, text): (&str, &str)| {
            let read = in_scratch(
                |folder| fs::write(folder.join(name), text).map(|()| folder.join(name)),
                |file| gather(self.project, file, None),
            )?;
            let is_unknown = matches!(
                read.problems[..],
                [Reason::BadInput { error: InputError::Unrecognised { .. }, .. }]
            );
            Ok(crash(&read)
                .map(Failure::Doubt)
                .or((!is_unknown).then(|| Failure::Claims { input: name.into() })))
        };
        let claims = UNRELATED.into_iter().map(claim).collect::<Result<Vec<_>, Error>>()?;
        Ok(claims.into_iter().flatten().next().into())
    }

    fn questions(&self) -> Outcome {
        let (plugin, tree) = (self.plugin, &self.project.tree);
        let paths: Vec<_> = tree
            .files()
            .filter(|path| plugin.patterns.is_source(path))
            .take(100)
            .map(Into::into)
            .collect();
        let ask = || {
            plugin.mutability(&paths, tree)?;
            for targets in self.read.reports.iter().filter_map(|input| input.targets.as_ref()) {
                plugin.targeted(targets, &paths)?;
            }
            let mut manifests =
                tree.files().filter(|path| plugin.patterns.is_manifest(path)).take(100);
            manifests.try_for_each(|path| {
                plugin.settings(path, &tree.read(path).unwrap_or_default()).map(drop)
            })
        };
        ask().err().map(|crash| Failure::Doubt(crash.into_reason(tree.label(self.sample)))).into()
    }

    /// Reads a copy of the sample in which each file has been through `alter`.
    fn copy(&self, alter: impl Fn(Vec<u8>) -> Vec<u8>) -> Result<Evidence, Error> {
        let label = self.project.tree.label(self.sample);
        let lay = |folder: &Path| {
            let copy = folder.join(
                Some(paths::file_name(&label)).filter(|name| !name.is_empty()).unwrap_or("sample"),
            );
            let mut files = files::list(self.sample, |_| false).files;
            files.retain(|file| self.plugin.may_read(file));
            let pairs = files.iter().map(|file| (self.sample.join(file), copy.join(file)));
            for (from, to) in
                pairs.chain(self.sample.is_file().then(|| (self.sample.into(), copy.clone())))
            {
                fs::create_dir_all(to.parent().unwrap_or(folder))?;
                fs::write(to, alter(fs::read(from)?))?;
            }
            Ok(copy)
        };
        let root = self.read.reports.first().and_then(|input| input.root.as_deref());
        in_scratch(lay, |copy| gather(self.project, copy, root))
    }
}

impl From<Option<Failure>> for Outcome {
    fn from(failure: Option<Failure>) -> Self {
        failure.map_or(Self::Passed, Self::Failed)
    }
}

fn in_scratch(
    lay: impl FnOnce(&Path) -> io::Result<PathBuf>,
    read: impl FnOnce(&Path) -> Result<Evidence, Error>,
) -> Result<Evidence, Error> {
    let error = |error: io::Error| Error::Output {
        path: files::slashed(&std::env::temp_dir()),
        cause: error.to_string(),
    };
    let scratch = tempfile::tempdir().map_err(error)?;
    read(&lay(scratch.path()).map_err(error)?)
}

fn gather(project: &Project, input: &Path, root: Option<&str>) -> Result<Evidence, Error> {
    let roots =
        Vec::from_iter(root.map(|root| Keyed { key: None, value: project.tree.root.join(root) }));
    let request = IngestOptions { inputs: &[input.into()], roots: &roots, ..Default::default() };
    let mut evidence = crate::ingest::ingest(project, &request)?;
    evidence.usage_error.take().map_or(Ok(evidence), Err)
}

fn crash(evidence: &Evidence) -> Option<Reason> {
    evidence.problems.iter().find(|doubt| matches!(doubt, Reason::PluginFailed { .. })).cloned()
}

fn refusal(evidence: &Evidence) -> Option<Reason> {
    crash(evidence).or_else(|| {
        evidence.problems.iter().find(|doubt| matches!(doubt, Reason::BadInput { .. })).cloned()
    })
}

fn counts(evidence: &Evidence) -> Counts {
    evidence.files.iter().map(FileResults::counts).sum()
}

/// All that two readings of one report must agree on.
fn listing(evidence: &Evidence) -> Vec<impl PartialEq> {
    let mutant = |it: &Mutant| {
        let texts =
            [it.mutator, it.original, it.replacement, it.description, it.symbol, it.killed_by];
        (it.status, it.start, it.end, texts.map(|text| evidence.strings.get(text)))
    };
    evidence
        .files
        .iter()
        .map(|file| (&file.path, file.tally, Vec::from_iter(file.mutants.iter().map(mutant))))
        .collect()
}

#[derive(Template)]
#[template(path = "conformance.txt")]
struct Conformance<'a> {
    plugin: &'a PluginEntry<'a>,
    sample: &'a str,
    checks: &'a [(Check, Outcome)],
}

pub fn render(plugin: &PluginEntry, sample: &str, checks: &[(Check, Outcome)]) -> String {
    crate::render::finish(&Conformance { plugin, sample, checks })
}
