//! Checks whether the evidence is enough to judge the scope. Each problem that this stage finds
//! makes the verdict indeterminate.

mod change_warnings;
mod clean_exits;
mod file_facts;
mod file_status;
mod gate_changes;
mod language_agnostic;
mod line_ranges;
mod missing_reports;
mod outdated_tests;
mod stale;
mod status_findings;
mod uncovered_code;

pub use status_findings::ExemptFile;

use crate::diagnostics::{DiffError, Reason, SelectionReason, Warning};
use crate::ingest::{Evidence, RunMismatch};
use crate::model::{ScopeChoice, ScopeMode};
use crate::project::Project;
use crate::scope::Scope;
use crate::select::{Changes, Selection};
use std::collections::BTreeSet;

/// What the checks found.
pub struct CheckResult {
    pub problems: Vec<Reason>,
    pub warnings: Vec<Warning>,
    /// The changed production files that have no mutants, for whatever reason.
    pub unmeasured: Vec<String>,
    /// The files for which an engine has no mutants and needs none.
    pub exempt: Vec<ExemptFile>,
    /// Whether the change has nothing that could be mutated. The state of the reports is then
    /// irrelevant, and the verdict is not-applicable.
    pub has_nothing_to_judge: bool,
    /// Whether everything is judged only because the pull request's base was not found.
    pub judges_all_for_lost_base: bool,
    /// The scope's mode as the result gives it, which is `skip` for an automatic, empty scope.
    pub scope_mode: ScopeMode,
    pub scope_reason: SelectionReason,
}

/// What every check works from.
struct CheckInput<'a> {
    project: &'a Project,
    selection: &'a Selection,
    evidence: &'a Evidence,
    scope: &'a Scope<'a>,
    /// `--unmeasured allow`.
    allow_unmeasured: bool,
    /// Whether the kills of the edited tests were tried again.
    is_rechecked: bool,
}

/// What one check found.
#[derive(Default)]
struct Findings {
    problems: Vec<Reason>,
    warnings: Vec<Warning>,
}

pub fn check(
    project: &Project,
    selection: &Selection,
    evidence: &Evidence,
    scope: &Scope,
    allow_unmeasured: bool,
    is_rechecked: bool,
) -> CheckResult {
    let input = &CheckInput { project, selection, evidence, scope, allow_unmeasured, is_rechecked };

    let unusable_diff = unusable_diff(input);
    let changed_code = selection.changed_code(project);
    let statuses = file_facts::statuses_by_engine(input);
    let agnostic_statuses = language_agnostic::statuses_by_report(input);
    file_status::log(statuses.iter().chain(&agnostic_statuses));

    // An empty change can be believed only if the diff is sound, every plugin has said which files
    // are its engine's, and the collected runs are about this change.
    let is_change_known = unusable_diff.is_none()
        && project.plugin_failures.is_empty()
        && evidence.runs.mismatches.is_empty();
    let is_scope_complete =
        is_change_known && !language_agnostic::may_concern_change(input, &agnostic_statuses);
    let files = files_to_judge(scope);
    let has_nothing_to_judge = scope.mode != ScopeMode::All
        && is_scope_complete
        && status_findings::have_nothing_to_mutate(&files, &statuses, evidence);

    let mut findings = Findings::default();
    findings.problems.extend(missing_reports::check(input, &statuses, is_change_known));
    findings.problems.extend(project.plugin_failures.iter().cloned());
    findings.problems.extend(evidence.runs.mismatches.iter().map(RunMismatch::reason));
    findings.problems.extend(unusable_diff.map(Reason::DiffUnavailable));
    findings.problems.extend(language_agnostic::gaps(&agnostic_statuses, evidence));
    findings.warnings.extend(gate_changes::check(input));
    findings.warnings.extend(change_warnings::check(input, changed_code, &statuses));
    findings.add(stale::check(input));
    findings.problems.extend(outdated_tests::check(input));
    findings.add(line_ranges::check(input));
    findings.problems.extend(uncovered_code::check(input, &statuses));
    findings.add(status_findings::check(&statuses, selection, evidence));
    findings.warnings.extend(selection.warnings_unless_judged(|path| scope.has_results_for(path)));
    let is_base_lost =
        scope.mode == ScopeMode::All && matches!(selection.changes, Changes::BaseNotFound);
    // Only the flag `--scope all` allows a pass, because the change may have set `mode = "all"`.
    let is_all_configured = project.config.scope.mode == Some(ScopeChoice::All);
    if is_base_lost {
        findings.warnings.push(Warning::NoBase(selection.reason.clone()));
    }

    let (scope_mode, scope_reason) = describe_scope(input, files.len(), is_scope_complete);
    CheckResult {
        problems: findings.problems,
        warnings: findings.warnings,
        unmeasured: unmeasured_files(input),
        exempt: status_findings::exempt_files(&statuses),
        has_nothing_to_judge,
        judges_all_for_lost_base: is_base_lost && (!scope.is_requested || is_all_configured),
        scope_mode,
        scope_reason,
    }
}

impl Findings {
    fn add(&mut self, other: Self) {
        self.problems.extend(other.problems);
        self.warnings.extend(other.warnings);
    }
}

/// Why the scope cannot be worked out from the diff, if it cannot.
fn unusable_diff(input: &CheckInput) -> Option<SelectionReason> {
    let CheckInput { project, selection, scope, .. } = input;
    if selection.lacks_change_for(scope.mode) {
        return Some(selection.reason.clone());
    }

    // git's own diff always matches the working tree. A diff from a file may be of another commit,
    // which matters only if line numbers are used.
    if scope.mode.is_by_line()
        && let Some(file) = &selection.diff_file
    {
        for path in changed_production(input) {
            if let Some(change) = selection.change_to(path)
                && let Some(text) = project.tree.read(path)
                && !change.matches_new_text(&text)
            {
                let error = DiffError::DoesNotMatchTree { path: path.into() };
                return Some(SelectionReason::BadDiff { file: file.clone(), error });
            }
        }
    }
    None
}

/// The production files that the diff changed. Under the scope `change`, those in which no line
/// changed as code are among them, although they are not in scope.
fn changed_production<'a>(input: &CheckInput<'a>) -> impl Iterator<Item = &'a str> {
    let classify = input.project.classify();
    input.selection.changed_paths().filter(move |path| classify.is_production(path))
}

/// The production files in scope, and any other file in scope that has mutants.
fn files_to_judge<'a>(scope: &Scope<'a>) -> BTreeSet<&'a str> {
    let with_mutants = scope.files.iter().filter(|scoped| scoped.file.has_mutants());
    let paths = with_mutants.filter_map(|scoped| scoped.file.path.as_deref());
    paths.chain(scope.production.iter().copied()).collect()
}

fn unmeasured_files(input: &CheckInput) -> Vec<String> {
    let production = input.scope.production.iter();
    production
        .filter(|path| input.selection.change_to(path).is_some())
        .filter(|path| !input.evidence.has_mutants_for(path))
        .map(|path| path.to_string())
        .collect()
}

/// The mode and the reason that the result gives for the scope. They are the selection's, except
/// where `--scope` or the reports made the scope differ from it.
fn describe_scope(
    input: &CheckInput,
    files: usize,
    is_scope_complete: bool,
) -> (ScopeMode, SelectionReason) {
    let CheckInput { selection, scope, .. } = input;
    if scope.mode == ScopeMode::All && scope.is_requested {
        return (scope.mode, SelectionReason::AllRequested);
    }
    if scope.mode == ScopeMode::All || selection.diff().is_none() {
        return (scope.mode, selection.reason.clone());
    }
    if files == 0 && !is_scope_complete && !scope.unknown_language.is_empty() {
        let files = scope.unknown_language.len();
        return (scope.mode, SelectionReason::UnknownLanguage { files });
    }
    if files == 0 && changed_production(input).next().is_some() {
        return (scope.mode, SelectionReason::NoCodeChanged);
    }
    if files == 0 {
        let mode = if scope.is_requested { scope.mode } else { ScopeMode::Skip };
        return (mode, SelectionReason::NoProductionChanged);
    }
    let reason = match scope.mode {
        ScopeMode::Change => SelectionReason::ChangedCode { files },
        ScopeMode::Lines => SelectionReason::ChangedLines { files },
        _ => SelectionReason::Changed { files },
    };
    (scope.mode, reason)
}
