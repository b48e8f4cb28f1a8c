//! The rules of the verdict, on made-up counts.

use super::*;
use crate::diagnostics::{ReportKind, SelectionReason};
use crate::model::{FileResults, Globs, Origin, Percent, ScopeMode, SeenSource};

/// The inputs of one verdict. Each file's package is its first folder.
#[derive(Default)]
struct Case {
    /// A path, or `""` for mutants without a file, with its counts.
    files: Vec<(&'static str, Counts)>,
    /// With any changed files, the scope is widened.
    changed: Vec<&'static str>,
    problems: Vec<Reason>,
    histories: Option<Vec<History>>,
    has_nothing_to_judge: bool,
}

impl Case {
    fn of(files: &[(&'static str, Counts)]) -> Self {
        Self { files: files.into(), ..Self::default() }
    }

    fn judge(self, gates: &[Gate]) -> Judgement {
        let counts = self.files.iter().map(|(_, counts)| *counts).sum();
        let report = ReportSummary { root: Some(String::new()), counts, ..Default::default() };
        let mut evidence = Evidence { reports: vec![report], ..Evidence::default() };
        for &(path, tally) in &self.files {
            evidence.files.push(FileResults {
                path: (!path.is_empty()).then(|| path.into()),
                linked_path: None,
                engine: "stryker".into(),
                package: path.split('/').next().unwrap().into(),
                origins: vec![Origin { report: 0, source: SeenSource::Matches }],
                mutants: Vec::new(),
                tally,
            });
        }

        let mode = ScopeMode::All;
        let mut files = Vec::new();
        for file in &evidence.files {
            files.extend(match file.path.as_deref() {
                Some(path) => {
                    Some(ScopedFile::with_path(file, path, self.changed.contains(&path), None))
                }
                None => ScopedFile::without_path(file, Vec::new(), mode, false),
            });
        }
        let scope = Scope {
            mode,
            is_requested: false,
            is_widened: !self.changed.is_empty(),
            production: Vec::new(),
            unknown_language: Vec::new(),
            files,
        };
        let checks = CheckResult {
            problems: self.problems,
            warnings: Vec::new(),
            unmeasured: Vec::new(),
            exempt: Vec::new(),
            has_nothing_to_judge: self.has_nothing_to_judge,
            judges_all_for_lost_base: false,
            scope_mode: mode,
            scope_reason: SelectionReason::AllRequested,
        };
        let comparison = Comparison { histories: self.histories, ..Comparison::default() };
        judge(&evidence, &scope, &checks, &comparison, &Rechecks::default(), gates)
    }
}

fn counts(killed: u64, survived: u64) -> Counts {
    Counts { killed, survived, ..Counts::default() }
}

fn threshold(percent: u64) -> Gate {
    Gate { threshold: Some(Percent::whole(percent)), ..Gate::default() }
}

fn rule_for(folder: &str, gate: Gate) -> Gate {
    Gate { paths: Some(Globs::try_from(vec![folder.to_owned()]).unwrap()), ..gate }
}

fn gap(path: &str) -> Reason {
    Reason::Gap { engine: "stryker".into(), paths: vec![path.into()], report: ReportKind::Report }
}

#[track_caller]
fn assert_verdict(judgement: &Judgement, verdict: Verdict, codes: &[&str]) {
    let actual: Vec<_> = judgement.reasons.iter().map(Reason::code).collect();
    assert_eq!((judgement.verdict, &actual[..]), (verdict, codes));
}

#[test]
fn a_score_that_equals_the_threshold_passes() {
    assert_verdict(&Case::of(&[("a", counts(8, 2))]).judge(&[threshold(80)]), Verdict::Pass, &[]);
}

#[test]
fn a_score_below_the_threshold_fails_and_gives_the_kills_needed() {
    let judgement = Case::of(&[("a", counts(5, 5))]).judge(&[threshold(80)]);
    assert_verdict(&judgement, Verdict::Fail, &["below-threshold"]);
    assert_eq!(judgement.kills_needed, 3);
}

#[test]
fn a_problem_makes_a_pass_and_a_fail_indeterminate() {
    for file_counts in [counts(9, 0), counts(0, 9)] {
        let case = Case { problems: vec![gap("b")], ..Case::of(&[("a", file_counts)]) };
        assert_verdict(&case.judge(&[threshold(80)]), Verdict::Indeterminate, &["gap"]);
    }
}

#[test]
fn a_change_with_nothing_to_judge_is_not_applicable_whatever_the_reports_say() {
    let case = Case { has_nothing_to_judge: true, problems: vec![gap("b")], ..Case::default() };
    assert_verdict(&case.judge(&[threshold(80)]), Verdict::NotApplicable, &["nothing-changed"]);
}

#[test]
fn a_pending_mutant_makes_the_verdict_indeterminate() {
    let case = Case::of(&[("a", Counts { pending: 1, ..counts(9, 0) })]);
    assert_verdict(&case.judge(&[threshold(80)]), Verdict::Indeterminate, &["incomplete"]);
}

#[test]
fn a_few_unviable_mutants_are_not_applicable_and_ten_are_a_broken_build() {
    let judge = |unviable| Case::of(&[("a", Counts { unviable, ..counts(0, 0) })]).judge(&[]);
    assert_verdict(&judge(9), Verdict::NotApplicable, &["no-mutants"]);
    assert_verdict(&judge(10), Verdict::Indeterminate, &["mostly-broken"]);
}

#[test]
fn more_errors_than_valid_mutants_are_a_broken_run() {
    let judge = |error| Case::of(&[("a", Counts { error, ..counts(3, 0) })]).judge(&[]);
    assert_verdict(&judge(3), Verdict::Pass, &[]);
    assert_verdict(&judge(4), Verdict::Indeterminate, &["mostly-broken"]);
}

#[test]
fn old_kills_do_not_carry_the_changed_files_of_a_widened_scope() {
    let files = [("new", counts(0, 2)), ("old", counts(98, 0))];
    assert_verdict(&Case::of(&files).judge(&[threshold(80)]), Verdict::Pass, &[]);
    let widened = Case { changed: vec!["new"], ..Case::of(&files) };
    assert_verdict(&widened.judge(&[threshold(80)]), Verdict::Fail, &["below-threshold"]);
}

#[test]
fn sound_old_files_do_not_hide_broken_changed_files() {
    let files = [("new", Counts { error: 2, ..counts(0, 0) }), ("old", counts(98, 0))];
    let widened = Case { changed: vec!["new"], ..Case::of(&files) };
    assert_verdict(&widened.judge(&[threshold(80)]), Verdict::Indeterminate, &["mostly-broken"]);
}

#[test]
fn a_rule_applies_only_to_its_paths_and_its_engine() {
    let judge = |rule| Case::of(&[("api/a", counts(9, 0)), ("web/b", counts(0, 1))]).judge(&[rule]);
    assert_verdict(&judge(rule_for("api", threshold(100))), Verdict::Pass, &[]);
    assert_verdict(&judge(rule_for("web", threshold(1))), Verdict::Fail, &["below-threshold"]);
    assert_verdict(
        &judge(Gate { engine: Some("pit".into()), ..threshold(100) }),
        Verdict::Pass,
        &[],
    );
}

#[test]
fn the_file_threshold_needs_the_kills_of_all_files_below_it() {
    let gate = Gate { file_threshold: Some(Percent::whole(50)), ..Gate::default() };
    let case = Case::of(&[("a", counts(0, 2)), ("b", counts(90, 0)), ("c", counts(0, 4))]);
    let judgement = case.judge(&[gate]);
    assert_verdict(&judgement, Verdict::Fail, &["below-file-threshold"]);
    assert_eq!(judgement.kills_needed, 3);
}

#[test]
fn as_many_survivors_as_are_allowed_pass() {
    let judge = |allowed| {
        Case::of(&[("a", counts(0, 3))])
            .judge(&[Gate { max_survivors: Some(allowed), ..Gate::default() }])
    };
    assert_verdict(&judge(3), Verdict::Pass, &[]);
    assert_verdict(&judge(2), Verdict::Fail, &["too-many-survivors"]);
}

#[test]
fn max_new_counts_new_survivors_and_needs_the_age_of_all() {
    let judge = |new, known| {
        let histories = Some(vec![History { new, known, ..History::default() }]);
        let case = Case { histories, ..Case::of(&[("a", counts(0, 3))]) };
        case.judge(&[Gate { max_new: Some(1), ..Gate::default() }])
    };
    assert_verdict(&judge(1, 2), Verdict::Pass, &[]);
    assert_verdict(&judge(2, 1), Verdict::Fail, &["too-many-new"]);
    assert_verdict(&judge(0, 2), Verdict::Indeterminate, &["cannot-attribute"]);
}

#[test]
fn mutants_without_a_file_count_for_the_whole_scope_but_not_for_a_rule() {
    let judge = |gate| Case::of(&[("", counts(9, 0)), ("web/a", counts(0, 1))]).judge(&[gate]);
    assert_verdict(&judge(threshold(80)), Verdict::Pass, &[]);
    let rule = rule_for("web", threshold(80));
    assert_verdict(&judge(rule), Verdict::Indeterminate, &["cannot-attribute"]);
}

#[test]
fn only_a_pass_that_needs_its_timeouts_has_a_warning() {
    let warnings = |killed| {
        let case = Case::of(&[("a", Counts { timeout: 2, ..counts(killed, 0) })]);
        let judgement = case.judge(&[threshold(80)]);
        Vec::from_iter(judgement.warnings.iter().map(|warning| warning.code().to_owned()))
    };
    assert_eq!(warnings(7), ["depends-on-timeouts"]);
    assert!(warnings(8).is_empty());
}

#[test]
fn a_gap_makes_only_its_own_package_indeterminate() {
    let files = [("api/a", counts(1, 0)), ("cli/b", counts(0, 1)), ("web/c", counts(1, 0))];
    let case = Case { problems: vec![gap("web/d")], ..Case::of(&files) };
    let packages = case.judge(&[threshold(80)]).packages;
    let verdicts: Vec<_> = packages.iter().map(|package| package.verdict).collect();
    assert_eq!(verdicts, [Verdict::Pass, Verdict::Fail, Verdict::Indeterminate]);
}
