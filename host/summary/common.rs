//! The common report: every mutant in scope, in a form that mutjury reads again. The comments on these types are the
//! descriptions in `schemas/common.schema.json`.

use super::Analysis;
use crate::check::ExemptFile;
use crate::model::{CleanTestRun, Counts, IdBuilder, MutantId, Origin, Verdict};
use crate::schema::{COMMON_VERSION, CommonFile, CommonMutant, CommonReport};
use crate::scope::ScopedFile;

/// Which source text goes into the report.
#[derive(Clone, Copy, PartialEq)]
pub enum IncludedSource {
    /// Every file's text in the working tree, for a viewer to show.
    Current,
    /// Only text that the engine is known to have seen, so that a stale report stays stale.
    SeenByEngine,
}

pub fn common_report<'a>(analysis: &'a Analysis, source: IncludedSource) -> CommonReport<'a> {
    let (document, vouches) = (&analysis.judgement, source == IncludedSource::SeenByEngine);
    let causes =
        || document.reasons.iter().map(|reason| reason.to_string()).collect::<Vec<_>>().join("; ");
    let is_skipped =
        analysis.evidence.reports.iter().any(|input| input.clean_test_run == CleanTestRun::Skipped);
    let without_mutants =
        analysis.checks.exempt.iter().map(|ExemptFile { path, engine }| CommonFile {
            path: Some(path),
            engine: Some(engine),
            source: analysis.project.tree.read(path),
            ..CommonFile::default()
        });
    let judged = analysis.scope.files.iter().filter(|_| !analysis.checks.has_nothing_to_judge);
    CommonReport {
        mutjury_common: COMMON_VERSION,
        unfinished: (document.verdict == Verdict::Indeterminate).then(causes),
        baseline: is_skipped.then_some("skipped"),
        files: judged.map(|it| common_file(analysis, it, vouches)).chain(without_mutants).collect(),
    }
}

fn common_file<'a>(
    analysis: &'a Analysis,
    judged: &ScopedFile<'a>,
    vouches: bool,
) -> CommonFile<'a> {
    let (file, strings) = (judged.file, &analysis.evidence.strings);
    let source = analysis.project.tree.source_of(file);
    let ids =
        IdBuilder::new(file, strings, &Vec::from_iter(source.iter().flat_map(|text| text.lines())))
            .ids();
    let was_seen = |origin: &Origin| origin.source.matches(|| source.clone()) == Some(true);
    let is_kept = !vouches || file.origins.iter().all(was_seen);

    let inputs = || analysis.evidence.reports_of(file);
    let path = file.path.as_deref();
    let mutated_lines =
        inputs().map(|input| input.mutated_lines(path?).map(Vec::from)).collect::<Option<Vec<_>>>();
    let is_carried_over =
        inputs().any(|input| input.carried_over.iter().any(|other| Some(&**other) == path));

    let listed = file.mutants.iter().zip(ids).filter(|(mutant, _)| judged.includes(mutant));
    let changed_lines = judged.line_ranges();
    let counted = if changed_lines.is_some() { judged.uncertain } else { file.tally };
    CommonFile {
        path,
        engine: Some(&file.engine),
        package: Some(&file.package),
        source: source.filter(|_| is_kept),
        lines: changed_lines
            .or(mutated_lines.map(|all| all.concat()))
            .filter(|_| file.counts().total() > 0)
            .map(|ranges| ranges.iter().map(|range| (range.first, range.last)).collect()),
        carried_over: is_carried_over.then_some(true),
        mutants: listed.map(|(mutant, id)| common_mutant(analysis, mutant, id)).collect(),
        tally: (counted != Counts::default())
            .then(|| counted.by_status().filter(|it| it.1 > 0).collect()),
    }
}

fn common_mutant<'a>(
    analysis: &'a Analysis,
    mutant: &crate::model::Mutant,
    id: MutantId,
) -> CommonMutant<'a> {
    let strings = &analysis.evidence.strings;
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
        covering_tests_overflow: Some(mutant.test_count.saturating_sub(tests.len() as u32)),
        covering_tests: Some(tests),
    }
}
