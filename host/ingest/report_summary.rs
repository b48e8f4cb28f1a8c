//! What is known about one report as a whole, and about the run that wrote it.

use crate::diagnostics::Reason;
use crate::model::{CleanTestRun, Counts, ExitMeaning, LineRange, paths};
use std::collections::{BTreeMap, BTreeSet};

/// A report that has been read, without its mutants.
#[derive(Debug, Default)]
pub struct ReportSummary {
    /// The report's path, as messages and results name it.
    pub label: String,
    /// The index in `Project::plugins` of the plugin that read the report.
    pub plugin: usize,
    pub engine: String,
    /// The file extensions of the languages that the report is about.
    pub extensions: BTreeSet<String>,
    /// The folder that the engine ran in. `None` if the report's source files are not here.
    pub root: Option<String>,
    /// The name of the sweep, if the report is one of its shards.
    pub sweep: Option<String>,
    pub counts: Counts,
    pub has_mutants_without_file: bool,
    /// Why the run cannot be taken as finished, in the plugin's words.
    pub unfinished: Option<String>,
    /// Why a finished run has pending mutants, in the plugin's words.
    pub pending_cause: Option<String>,
    /// Why code that no test reaches may have no mutants, in the plugin's words.
    pub omits_uncovered: Option<String>,
    /// Whether the report repeats results in a format that is not their engine's own.
    pub is_copy: bool,
    /// The path and the text of each test file that is no longer as the report has it.
    pub outdated_tests: Vec<(String, String)>,
    pub clean_test_run: CleanTestRun,
    /// The engine's exit code and its meaning, if the code is known.
    pub exit: Option<(i32, ExitMeaning)>,
    /// What the engine was told to mutate, in the engine's own notation.
    pub targets: Option<Vec<String>>,
    /// Whether the manifest of a collected run decides which files the exit code covers.
    pub has_manifest: bool,
    /// Whether the engine was to try only chosen mutants. `counts` then has only those.
    pub is_narrowed: bool,
    /// Whether mutjury stopped the report's job. The job has the problem that says why.
    pub is_stopped: bool,
    /// The files whose results the engine copied from an earlier run.
    pub carried_over: BTreeSet<String>,
    /// The files of which only some lines were mutated, with those lines.
    pub partly_mutated: BTreeMap<String, Vec<LineRange>>,
}

impl ReportSummary {
    pub fn covers_language_of(&self, path: &str) -> bool {
        self.extensions.contains(paths::extension(path))
    }

    /// The lines that were mutated, if only some of the file's lines were.
    pub fn mutated_lines(&self, path: &str) -> Option<&[LineRange]> {
        self.partly_mutated.get(path).map(Vec::as_slice)
    }

    /// Whether the report was exported from a narrowed run, and so has no listing with it.
    pub fn is_narrowed_export(&self) -> bool {
        self.is_narrowed && !self.has_manifest
    }

    /// Whether nothing shows that the run went wrong.
    pub fn ended_well(&self) -> bool {
        !self.is_stopped && self.problem().is_none()
    }

    /// Whether the run ended well and tried every mutant.
    pub fn is_complete(&self) -> bool {
        self.ended_well() && self.counts.pending == 0
    }

    /// Whether the run ended well and its exit code is known to say so.
    pub fn exited_cleanly(&self) -> bool {
        self.ended_well() && self.exit.is_some()
    }

    /// The first thing that went wrong with the run. Any later failure follows from that one.
    pub fn problem(&self) -> Option<Reason> {
        if self.is_stopped {
            return None;
        }
        let input = || self.label.clone();
        let (code, meaning) = self.exit.unwrap_or((0, ExitMeaning::Clean));
        if self.clean_test_run == CleanTestRun::Failed || meaning == ExitMeaning::TestsRed {
            return Some(Reason::TestsRed { input: input() });
        }
        if meaning != ExitMeaning::Clean {
            let interrupted = meaning == ExitMeaning::Interrupted;
            return Some(Reason::EngineFailed { input: input(), code, interrupted });
        }
        if self.unfinished.is_some() {
            let cause = self.unfinished.clone();
            return Some(Reason::Incomplete { input: input(), counts: self.counts, cause });
        }
        None
    }

    /// Records exit codes. The last code wins, except that a clean one never replaces a failure.
    pub(super) fn note_exits(&mut self, exits: impl IntoIterator<Item = (i32, ExitMeaning)>) {
        for (code, meaning) in exits {
            let has_failed = self.exit.is_some_and(|(_, known)| known != ExitMeaning::Clean);
            if meaning != ExitMeaning::Clean || !has_failed {
                self.exit = Some((code, meaning));
            }
        }
    }
}
