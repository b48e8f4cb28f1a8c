//! Builds the common report, which has every mutant in scope in a form that mutjury can read again.

use super::Analysis;
use crate::ingest::Evidence;
use crate::model::{
    CleanTestRun, Counts, FileResults, IdBuilder, Mutant, MutantId, Status, Strings, Verdict,
};
use crate::schema::{COMMON_VERSION, CommonFile, CommonMutant, CommonReport, LazyList};
use crate::scope::ScopedFile;
use std::collections::BTreeMap;

/// Which source text goes into the report.
#[derive(Clone, Copy, PartialEq)]
pub enum IncludedSource {
    /// Every file's text in the working tree, for a viewer to show.
    Current,
    /// Only text that the engine is known to have seen, so that a stale report stays stale.
    SeenByEngine,
}

pub fn common_report<'a>(analysis: &'a Analysis, included: IncludedSource) -> CommonReport<'a> {
    let Analysis { project, evidence, scope, checks, judgement, .. } = analysis;
    let is_judged =
        |scoped: &&ScopedFile| !checks.has_nothing_to_judge && !scoped.is_only_rechecked();
    let judged = Vec::from_iter(scope.files.iter().filter(is_judged));
    let files = LazyList::new(judged.len() + checks.exempt.len(), move |index| {
        if let Some(scoped) = judged.get(index) {
            return common_file(analysis, scoped, included);
        }
        // Source without mutants says that the engine found nothing to mutate.
        let exempt = &checks.exempt[index - judged.len()];
        CommonFile {
            path: Some(&exempt.path),
            engine: Some(&exempt.engine),
            source: project.tree.read(&exempt.path),
            ..CommonFile::default()
        }
    });

    let mut unfinished = None;
    if judgement.verdict == Verdict::Indeterminate {
        let reasons: Vec<_> = judgement.reasons.iter().map(ToString::to_string).collect();
        unfinished = Some(reasons.join("; "));
    }
    let skips_clean_test_run =
        evidence.reports.iter().any(|report| report.clean_test_run == CleanTestRun::Skipped);
    CommonReport {
        mutjury_common: COMMON_VERSION,
        unfinished,
        baseline: skips_clean_test_run.then_some("skipped"),
        narrowed: evidence.is_narrowed_to_lines().then_some(true),
        sampled: evidence.is_sampled().then_some(true),
        files,
    }
}

fn common_file<'a>(
    analysis: &'a Analysis,
    scoped: &ScopedFile<'a>,
    included: IncludedSource,
) -> CommonFile<'a> {
    let (file, evidence) = (scoped.file, analysis.evidence);
    let source = analysis.project.tree.source_of(file);
    let source_lines: Vec<_> = source.as_deref().unwrap_or_default().lines().collect();
    let ids = IdBuilder::new(file, &evidence.strings, &source_lines).ids();
    let mutants = file.mutants.iter().zip(ids).filter(|(mutant, _)| scoped.includes(mutant));
    let includes_source = included == IncludedSource::Current
        || file
            .origins
            .iter()
            .all(|origin| origin.source.matches(|| source.as_ref()) == Some(true));

    let changed_lines = scoped.lines.as_ref().map(|lines| lines.ranges().to_vec());
    // If only changed lines are in scope, the mutants without a line are not listed either.
    let unlisted = if changed_lines.is_some() { scoped.uncertain } else { file.tally };
    let mut lines = None;
    if file.has_mutants()
        && let Some(ranges) = changed_lines.or_else(|| evidence.mutated_lines(file))
    {
        lines = Some(ranges.iter().map(|range| (range.first, range.last)).collect());
    }

    CommonFile {
        path: file.path.as_deref(),
        engine: Some(&file.engine),
        package: Some(&file.package),
        source: if includes_source { source } else { None },
        lines,
        carried_over: is_carried_over(evidence, file).then_some(true),
        mutants: mutants.map(|(mutant, id)| common_mutant(mutant, id, &evidence.strings)).collect(),
        tally: tally(unlisted),
    }
}

fn is_carried_over(evidence: &Evidence, file: &FileResults) -> bool {
    let Some(path) = &file.path else { return false };
    evidence.reports_of(file).any(|report| report.carried_over.contains(path))
}

/// The counts that are not 0, or `None` if all are.
fn tally(counts: Counts) -> Option<BTreeMap<Status, u64>> {
    if counts == Counts::default() {
        return None;
    }
    Some(counts.by_status().filter(|(_, count)| *count > 0).collect())
}

fn common_mutant<'a>(mutant: &Mutant, id: MutantId, strings: &'a Strings) -> CommonMutant<'a> {
    let tests: Vec<_> = mutant.tests(strings).collect();
    CommonMutant {
        id: Some(id.to_string()),
        status: mutant.status,
        line: mutant.start.line.map(Into::into),
        column: mutant.start.column.map(Into::into),
        end_line: mutant.end.line.map(Into::into),
        end_column: mutant.end.column.map(Into::into),
        mutator: strings.get(mutant.mutator),
        symbol: strings.get(mutant.symbol),
        original: strings.get(mutant.original),
        replacement: strings.get(mutant.replacement),
        description: strings.get(mutant.description),
        killed_by: strings.get(mutant.killed_by),
        killer_file: strings.get(mutant.killer_file),
        covering_tests_overflow: Some(mutant.test_count.saturating_sub(tests.len() as u32)),
        covering_tests: Some(tests),
        test_files: mutant.test_files.map(|_| mutant.test_paths(strings).collect()),
    }
}
