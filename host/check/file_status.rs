//! Answers the question behind every false green: why has this file no mutants, and is that all
//! right? `docs/verdict.md` gives users the same rules in the same order.
//!
//! `file_facts.rs` collects the facts, and `status_findings.rs` turns the statuses into problems and warnings.

use crate::diagnostics::{Reason, ReportKind};
use crate::model::Mutability;
use askama::Template;
use std::collections::BTreeMap;

/// What is known about one file in scope and one engine.
#[derive(Clone, Copy, Debug)]
pub struct FileFacts {
    /// The engine has mutants for the file.
    pub has_mutants: bool,
    /// The file should be mutated by this engine, and not by another of the same language.
    pub is_responsible: bool,
    /// `None` if the plugin failed when it was asked.
    pub mutability: Option<Mutability>,
    /// `run` gave the file to the engine, which ended cleanly and did not pass over it.
    pub is_covered_by_run: bool,
    /// A report lists the file, with the source that the engine saw.
    pub is_listed: bool,
    /// A job of `run` that should have mutated the file failed or is missing.
    pub has_failed_job: bool,
    /// The file must have results, for example because it changed.
    pub is_required: bool,
    /// `run` found no engine to give the file to.
    pub has_no_runner: bool,
    /// `--unmeasured allow` was given.
    pub is_allowed: bool,
    pub clean_exit: CleanExit,
    /// The kind of report that should have listed the file.
    pub report: ReportKind,
}

/// Whether an engine's clean exit shows that the engine looked at a file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CleanExit {
    DoesNotCover,
    Covers(CoveringExit),
    /// The plugin failed when it was asked which files its run took in.
    PluginFailed,
}

/// The clean exit that covers a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct CoveringExit {
    /// The index of the report that the exit code belongs to.
    pub report: usize,
    /// The report records no targets, so the exit is taken to cover everything below its root.
    pub is_whole_root: bool,
}

/// Whether an engine has mutants for a file and, if it has none, why.
#[derive(Clone, Copy, Debug, PartialEq, Template)]
#[template(path = "messages/file-status.txt", escape = "none")]
pub enum FileStatus {
    Mutated,
    OtherEngine,
    PluginFailed,
    NothingToMutate,
    OnlyForOtherEngine,
    ExcludedByEngine,
    CoveredByRun,
    ListedWithoutMutants,
    JobFailed,
    NotRequired,
    NoRunner,
    Allowed,
    CoveredByExitCode(CoveringExit),
    Gap(ReportKind),
}

/// The statuses of the files in scope for one engine.
pub struct EngineStatuses<'a> {
    pub engine: &'a str,
    /// How to set the engine up for the first file that has no engine, if the plugin says.
    pub setup_hint: Option<&'a str>,
    /// Sorted by path.
    pub files: Vec<(&'a str, FileStatus)>,
    /// The cause of each [`FileStatus::PluginFailed`].
    pub plugin_failure: Option<Reason>,
}

/// The first rule that applies decides. A file is a gap unless something explains it.
pub fn file_status(facts: &FileFacts) -> FileStatus {
    if facts.has_mutants {
        return FileStatus::Mutated;
    }
    if !facts.is_responsible {
        return FileStatus::OtherEngine;
    }
    match facts.mutability {
        None => return FileStatus::PluginFailed,
        Some(Mutability::NothingToMutate) => return FileStatus::NothingToMutate,
        Some(Mutability::OnlyForOtherEngine) => return FileStatus::OnlyForOtherEngine,
        Some(Mutability::Excluded) => return FileStatus::ExcludedByEngine,
        Some(Mutability::Mutable) => {}
    }
    if facts.is_covered_by_run {
        return FileStatus::CoveredByRun;
    }
    if facts.is_listed {
        return FileStatus::ListedWithoutMutants;
    }
    if facts.has_failed_job {
        return FileStatus::JobFailed;
    }
    if !facts.is_required {
        return FileStatus::NotRequired;
    }
    if facts.has_no_runner {
        return FileStatus::NoRunner;
    }
    if facts.is_allowed {
        return FileStatus::Allowed;
    }
    match facts.clean_exit {
        CleanExit::Covers(exit) => FileStatus::CoveredByExitCode(exit),
        CleanExit::PluginFailed => FileStatus::PluginFailed,
        CleanExit::DoesNotCover => FileStatus::Gap(facts.report),
    }
}

impl FileFacts {
    /// A file that must have mutants and has none, with nothing to explain it.
    pub const UNEXPLAINED: Self = Self {
        has_mutants: false,
        is_responsible: true,
        mutability: Some(Mutability::Mutable),
        is_covered_by_run: false,
        is_listed: false,
        has_failed_job: false,
        is_required: true,
        has_no_runner: false,
        is_allowed: false,
        clean_exit: CleanExit::DoesNotCover,
        report: ReportKind::NoReport,
    };
}

impl FileStatus {
    /// Whether this status itself makes the verdict indeterminate. A failed job does so too, but
    /// through the job's own problem.
    pub fn is_problem(self) -> bool {
        matches!(self, Self::PluginFailed | Self::NoRunner | Self::Gap(_))
    }

    /// Whether the engine would mutate the file, and no run shows that the engine was given it.
    pub fn awaits_report(self) -> bool {
        matches!(self, Self::NotRequired | Self::NoRunner | Self::Allowed | Self::Gap(_))
    }

    /// Whether the engine has mutants for the file or might make some.
    pub fn may_be_mutable(self) -> bool {
        use FileStatus::*;
        !matches!(self, OtherEngine | NothingToMutate | OnlyForOtherEngine | ExcludedByEngine)
    }
}

impl<'a> EngineStatuses<'a> {
    /// The files whose status passes a test.
    pub fn paths_with(&self, test: impl Fn(FileStatus) -> bool) -> impl Iterator<Item = &'a str> {
        self.files.iter().filter(move |(_, status)| test(*status)).map(|(path, _)| *path)
    }
}

/// Tells `--verbose` each file's status. The engines that are not responsible for a file are left
/// out, unless that would leave the file without a line.
pub fn log<'a>(engines: impl Iterator<Item = &'a EngineStatuses<'a>>) {
    if !log::log_enabled!(log::Level::Debug) {
        return;
    }
    let mut by_path: BTreeMap<&str, Vec<(&str, FileStatus)>> = BTreeMap::new();
    for engine in engines {
        for &(path, status) in &engine.files {
            by_path.entry(path).or_default().push((engine.engine, status));
        }
    }
    for (path, mut statuses) in by_path {
        if statuses.iter().any(|(_, status)| *status != FileStatus::OtherEngine) {
            statuses.retain(|(_, status)| *status != FileStatus::OtherEngine);
        }
        for (engine, status) in statuses {
            log::debug!("{path} ({engine}): {status}");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    const EXIT: CoveringExit = CoveringExit { report: 0, is_whole_root: false };

    /// Sets the fact that one rule looks for.
    type SetFact = fn(&mut FileFacts);

    /// Each rule with the status that it gives, from the rule that is tried last to the first.
    const RULES: [(SetFact, FileStatus); 14] = [
        (|facts| facts.clean_exit = CleanExit::PluginFailed, FileStatus::PluginFailed),
        (|facts| facts.clean_exit = CleanExit::Covers(EXIT), FileStatus::CoveredByExitCode(EXIT)),
        (|facts| facts.is_allowed = true, FileStatus::Allowed),
        (|facts| facts.has_no_runner = true, FileStatus::NoRunner),
        (|facts| facts.is_required = false, FileStatus::NotRequired),
        (|facts| facts.has_failed_job = true, FileStatus::JobFailed),
        (|facts| facts.is_listed = true, FileStatus::ListedWithoutMutants),
        (|facts| facts.is_covered_by_run = true, FileStatus::CoveredByRun),
        (|facts| facts.mutability = Some(Mutability::Excluded), FileStatus::ExcludedByEngine),
        (
            |facts| facts.mutability = Some(Mutability::OnlyForOtherEngine),
            FileStatus::OnlyForOtherEngine,
        ),
        (|facts| facts.mutability = Some(Mutability::NothingToMutate), FileStatus::NothingToMutate),
        (|facts| facts.mutability = None, FileStatus::PluginFailed),
        (|facts| facts.is_responsible = false, FileStatus::OtherEngine),
        (|facts| facts.has_mutants = true, FileStatus::Mutated),
    ];

    #[test]
    fn a_file_that_nothing_explains_is_a_gap_in_its_kind_of_report() {
        let facts = FileFacts { report: ReportKind::Log, ..FileFacts::UNEXPLAINED };
        assert_eq!(file_status(&facts), FileStatus::Gap(ReportKind::Log));
    }

    #[test]
    fn each_fact_alone_gives_its_status() {
        for (set_fact, status) in RULES {
            let mut facts = FileFacts::UNEXPLAINED;
            set_fact(&mut facts);
            assert_eq!(file_status(&facts), status);
        }
    }

    #[test]
    fn each_rule_wins_over_all_later_rules() {
        let mut facts = FileFacts::UNEXPLAINED;
        for (set_fact, status) in RULES {
            set_fact(&mut facts);
            assert_eq!(file_status(&facts), status);
        }
    }

    #[test]
    fn every_status_has_words() {
        use ReportKind::*;
        let mut statuses = Vec::from(RULES.map(|(_, status)| status));
        statuses.push(FileStatus::CoveredByExitCode(CoveringExit { is_whole_root: true, ..EXIT }));
        statuses.extend([NoReport, Report, ReportWithCleanExit, Log].map(FileStatus::Gap));
        let lines: BTreeSet<_> = statuses.iter().map(|status| format!("{status}\n")).collect();
        insta::assert_snapshot!(String::from_iter(lines));
    }
}
