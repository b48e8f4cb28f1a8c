//! Puts the judgement into the one document that every format is made from.

mod common;
mod survivors;

pub use common::{IncludedSource, common_report};
pub use survivors::SurvivorList;

use crate::check::CheckResult;
use crate::compare::{Comparison, History};
use crate::forge;
use crate::ingest::{Evidence, ReportSummary};
use crate::model::{Counts, Gate, Percent, paths};
use crate::plugin::Plugin;
use crate::project::Project;
use crate::schema::{
    FileScore, Message, PackageScore, PluginEntry, RESULT_VERSION, ResultDocument, ResultInput,
    ResultScope, SelectionDocument,
};
use crate::scope::{Scope, ScopedFile};
use crate::select::Selection;
use crate::verdict::{Judgement, PackageVerdict};
use std::collections::HashSet;

/// What every stage returned.
pub struct Analysis<'a> {
    pub project: &'a Project,
    pub selection: &'a Selection,
    pub evidence: &'a Evidence,
    pub scope: Scope<'a>,
    pub checks: CheckResult,
    pub comparison: Comparison,
    pub gates: Vec<Gate>,
    pub judgement: Judgement,
    pub lane: &'a str,
}

pub fn result<'a>(analysis: &'a Analysis, survivors: SurvivorList) -> ResultDocument<'a> {
    let judgement = &analysis.judgement;
    let bars: Vec<_> = analysis
        .gates
        .iter()
        .flat_map(|gate| [gate.threshold, gate.file_threshold])
        .flatten()
        .collect();
    let &Judgement { verdict, counts, kills_needed, .. } = judgement;
    let package = |it: &PackageVerdict| PackageScore {
        name: it.name.clone(),
        verdict: it.verdict,
        score: it.counts.score(&bars).filter(|_| !it.is_uncertain),
        counts: it.counts,
        new: it.new,
    };
    let total = |figure: fn(&History) -> u64| {
        Some(analysis.comparison.histories.as_ref()?.iter().map(figure).sum())
    };

    ResultDocument {
        schema_version: RESULT_VERSION,
        verdict,
        lane: analysis.lane.into(),
        reasons: judgement.reasons.iter().map(Message::from).collect(),
        warnings: judgement.warnings.iter().map(Message::from).collect(),
        scope: ResultScope {
            mode: analysis.checks.scope_mode,
            reason: analysis.checks.scope_reason.to_string(),
            base: analysis.selection.base.clone(),
            head: analysis.selection.head.clone(),
            since_baseline: analysis.selection.since_baseline,
            only_engine: analysis
                .project
                .only_engine
                .clone()
                .filter(|_| analysis.project.has_other_engines()),
            source_url: source_url(analysis),
        },
        // A log lists a file's survivors and not its kills, which would make any score 0.
        score: counts
            .score(&bars)
            .filter(|_| analysis.scope.files.iter().all(|judged| judged.uncertain.valid() == 0)),
        threshold: analysis.gates.first().and_then(|gate| gate.threshold),
        detected: counts.detected(),
        valid: counts.valid(),
        kills_needed,
        new: total(|history| history.new),
        fixed: total(|history| history.fixed),
        counts,
        files: file_scores(analysis, &bars),
        packages: judgement.packages.iter().map(package).collect(),
        unmeasured: analysis.checks.unmeasured.clone(),
        survivors: survivors::survivors(analysis, survivors),
        inputs: analysis.evidence.reports.iter().map(input).collect(),
        sweeps: analysis.evidence.sweeps.clone(),
    }
}

fn file_scores<'a>(analysis: &'a Analysis, bars: &[Percent]) -> Vec<FileScore<'a>> {
    let file = |accounts: &'a [ScopedFile]| {
        let measured = || accounts.iter().filter(|judged| judged.counts.total() > 0);
        let counts = measured().map(|judged| judged.counts).sum::<Counts>();
        let mut inputs = measured()
            .flat_map(|it| &it.file.origins)
            .map(|origin| &analysis.evidence.reports[origin.report]);
        let is_certain = measured().all(|it| it.uncertain.valid() == 0)
            && !inputs.any(|it| it.has_mutants_without_file);
        Some(FileScore {
            path: measured().next()?.file.path.as_deref()?.into(),
            engines: measured().map(|judged| judged.file.engine.as_str().into()).collect(),
            score: counts.score(bars).filter(|_| is_certain),
            counts,
        })
    };
    analysis
        .scope
        .files
        .chunk_by(|one, next| one.file.path == next.file.path)
        .filter_map(file)
        .collect()
}

/// None if a link would lead to other lines than those that were judged.
fn source_url(analysis: &Analysis) -> Option<String> {
    let (repository, head) =
        (analysis.project.repository.as_ref().ok()?, analysis.selection.head.as_ref()?);
    let url = forge::source_url(repository, head)?;
    let uncommitted: HashSet<_> =
        repository.changes(head, |_| false).ok()?.into_iter().map(|it| it.new).collect();
    let mut linked = analysis
        .scope
        .files
        .iter()
        .filter(|it| it.counts.survivors() > 0 && it.file.path.is_some());
    let is_at_head = |path: &String| analysis.project.tree.has_file(path);
    linked
        .all(|it| {
            it.file.path.as_ref().is_some_and(is_at_head) && !uncommitted.contains(&it.file.path)
        })
        .then_some(url)
}

fn input(input: &ReportSummary) -> ResultInput<'_> {
    ResultInput {
        path: input.label.as_str().into(),
        engine: input.engine.as_str().into(),
        root: input.root.as_deref().map(|root| paths::display(root).into()),
        complete: input.is_complete(),
    }
}

pub fn plugin_entry(Plugin { about, origin, .. }: &Plugin) -> PluginEntry<'_> {
    PluginEntry {
        name: &about.name,
        version: &about.version,
        path: origin.as_ref().map(|origin| &*origin.path),
        sha256: origin.as_ref().map(|origin| &*origin.sha256),
        extensions: about.languages.iter().flat_map(|language| &language.extensions).collect(),
        settings_files: about
            .languages
            .iter()
            .flat_map(|it| &it.manifests)
            .chain(&about.configs)
            .collect(),
        report_files: &about.report_files,
        places: &about.places,
    }
}

pub fn selection(
    Selection { mode, reason, base, head, paths, .. }: Selection,
) -> SelectionDocument {
    SelectionDocument { mode, reason: reason.to_string(), base, head, paths }
}
