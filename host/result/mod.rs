//! Puts the judgement into the one document that every format is made from.

mod document;
mod hints;

pub use document::*;
pub use hints::Hint;

use crate::config::Gate;
use crate::evidence::{self, Evidence};
use crate::finding::{Reason, Warning};
use crate::scope::{self, Judged};
use crate::tree::Tree;
use crate::verdict::Judgement;
use crate::{paths, select};

const TESTS_NAMED: usize = 3;

/// All that went into a verdict.
pub struct Trial<'a> {
    pub tree: &'a Tree,
    pub selection: &'a select::Selection,
    pub evidence: &'a Evidence,
    pub scope: &'a scope::Scope<'a>,
    pub gates: &'a [Gate],
}

impl<'a> Trial<'a> {
    pub fn document(&self, judgement: Judgement, lane: &str) -> Document<'a> {
        let bars: Vec<_> = self.gates.iter().flat_map(|gate| [gate.threshold, gate.file_threshold]).flatten().collect();
        let Judgement { verdict, counts, kills_needed, .. } = judgement;
        let by_path = scope::counts_by_path(self.scope.files.iter().filter(|judged| judged.counts.total() > 0));
        let mut survivors: Vec<_> = self.scope.files.iter().flat_map(|judged| self.survivors(judged)).collect();
        survivors.sort_by_key(|survivor| (survivor.file, survivor.line, survivor.column));
        let package = |it: crate::verdict::Package| Package {
            name: it.name,
            verdict: it.verdict,
            score: it.counts.score(&bars),
            counts: it.counts,
        };

        Document {
            schema_version: 1,
            verdict,
            lane: lane.into(),
            reasons: judgement.reasons.iter().map(Message::from).collect(),
            warnings: judgement.warnings.iter().map(Message::from).collect(),
            scope: Scope {
                mode: self.scope.mode,
                reason: self.scope.why.to_string(),
                base: self.selection.base.clone(),
                head: self.selection.head.clone(),
                since_baseline: false,
            },
            // A log lists a file's survivors and not its kills, which would make any score 0.
            score: counts.score(&bars).filter(|_| self.scope.files.iter().all(|judged| judged.uncertain.valid() == 0)),
            threshold: self.gates.first().and_then(|gate| gate.threshold),
            detected: counts.detected(),
            valid: counts.valid(),
            kills_needed,
            fixed: None,
            counts,
            files: by_path
                .into_iter()
                .map(|(path, counts)| File { path, score: counts.score(&bars), counts })
                .collect(),
            packages: judgement.packages.into_iter().map(package).collect(),
            unmeasured: self.scope.unmeasured.clone(),
            survivors,
            inputs: self.evidence.inputs.iter().map(Input::from).collect(),
            sweeps: self.evidence.sweeps.clone(),
        }
    }

    fn survivors(&self, judged: &Judged<'a>) -> Vec<Survivor<'a>> {
        if judged.counts.survivors() == 0 {
            return Vec::new();
        }
        let (file, strings) = (judged.file, &self.evidence.strings);
        let mutants = file.mutants.iter().zip(evidence::ids(file, strings, self.tree));
        let source = file.path.as_ref().and_then(|path| self.tree.read(path)).unwrap_or_default();
        let lines: Vec<_> = source.lines().collect();
        let describe = |(mutant, id): (&evidence::Mutant, evidence::Id)| {
            let covering_tests: Vec<_> = mutant.tests(strings).take(TESTS_NAMED).collect();
            Survivor {
                id: id.to_string(),
                engine: &file.engine,
                file: file.path.as_deref(),
                line: mutant.start.line.map(Into::into),
                column: mutant.start.column.map(Into::into),
                status: mutant.status,
                mutator: strings.get(mutant.mutator),
                symbol: strings.get(mutant.symbol),
                original: strings.get(mutant.original),
                replacement: strings.get(mutant.replacement),
                description: strings.get(mutant.description),
                hint: Hint::new(mutant, strings, file.path.as_deref(), &lines).to_string(),
                covering_tests_overflow: mutant.test_count.saturating_sub(covering_tests.len() as u32),
                covering_tests,
                new: None,
            }
        };
        mutants.filter(|(mutant, _)| mutant.status.is_survivor() && judged.includes(mutant)).map(describe).collect()
    }
}

impl From<&Reason> for Message {
    fn from(reason: &Reason) -> Self {
        Self { code: reason.code().into(), message: reason.to_string(), paths: reason.paths().into() }
    }
}

impl From<&Warning> for Message {
    fn from(warning: &Warning) -> Self {
        Self { code: warning.code().into(), message: warning.to_string(), paths: Vec::new() }
    }
}

impl<'a> From<&'a evidence::Input> for Input<'a> {
    fn from(input: &'a evidence::Input) -> Self {
        let root = input.root.as_deref().map(paths::shown);
        Self { path: &input.label, engine: &input.engine, root, complete: input.is_complete() }
    }
}

impl From<select::Selection> for Selection {
    fn from(select::Selection { mode, why, base, head, paths, .. }: select::Selection) -> Self {
        Self { mode, reason: why.to_string(), base, head, paths }
    }
}
