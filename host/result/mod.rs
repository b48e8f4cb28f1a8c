//! Puts the judgement into the one document that every format is made from.

pub mod common;
mod compare;
mod document;
mod hints;
mod saved;
mod survivors;

pub use compare::compare;
pub use document::*;
pub use hints::{Fact, Hint, Lack, Relation};

use crate::config::Gate;
use crate::evidence::{self, Evidence};
use crate::finding::{Reason, Warning};
use crate::model::{Counts, Percent};
use crate::project::Project;
use crate::scope::{self, Judged};
use crate::verdict::{self, Judgement};
use crate::{forge, paths, plugin, select};
use std::collections::HashSet;

/// All that went into a verdict.
pub struct Trial<'a> {
    pub project: &'a Project,
    pub selection: &'a select::Selection,
    pub evidence: &'a Evidence,
    pub scope: &'a scope::Scope<'a>,
    pub gates: &'a [Gate],
}

impl<'a> Trial<'a> {
    /// With a `shortlist`, it holds only enough survivors to pick so many from.
    pub fn document(&self, judgement: Judgement, lane: &str, shortlist: Option<usize>) -> Document<'a> {
        let bars: Vec<_> = self.gates.iter().flat_map(|gate| [gate.threshold, gate.file_threshold]).flatten().collect();
        let Judgement { verdict, counts, kills_needed, .. } = judgement;
        let package = |it: verdict::Package| Package {
            name: it.name,
            verdict: it.verdict,
            score: it.counts.score(&bars).filter(|_| !it.is_uncertain),
            counts: it.counts,
            new: it.new,
        };
        let total = |figure| scope::total(&self.scope.files, figure).filter(|_| self.scope.is_compared);

        Document {
            schema_version: SCHEMA_VERSION,
            verdict,
            lane: lane.into(),
            reasons: judgement.reasons.iter().map(Message::from).collect(),
            warnings: judgement.warnings.iter().map(Message::from).collect(),
            scope: Scope {
                mode: self.scope.mode,
                reason: self.scope.why.to_string(),
                base: self.selection.base.clone(),
                head: self.selection.head.clone(),
                since_baseline: self.selection.since_baseline,
                only_engine: self.project.only_engine.clone().filter(|_| self.project.has_other_engines()),
                source_url: self.source_url(),
            },
            // A log lists a file's survivors and not its kills, which would make any score 0.
            score: counts.score(&bars).filter(|_| self.scope.files.iter().all(|judged| judged.uncertain.valid() == 0)),
            threshold: self.gates.first().and_then(|gate| gate.threshold),
            detected: counts.detected(),
            valid: counts.valid(),
            kills_needed,
            new: total(|history| history.new),
            fixed: total(|history| history.fixed),
            counts,
            files: self.files(&bars),
            packages: judgement.packages.into_iter().map(package).collect(),
            unmeasured: self.scope.unmeasured.clone(),
            survivors: self.survivors(shortlist),
            inputs: self.evidence.inputs.iter().map(Input::from).collect(),
            sweeps: self.evidence.sweeps.clone(),
        }
    }

    fn files(&self, bars: &[Percent]) -> Vec<File<'a>> {
        let file = |accounts: &'a [Judged]| {
            let measured = || accounts.iter().filter(|judged| judged.counts.total() > 0);
            let counts = measured().map(|judged| judged.counts).sum::<Counts>();
            let mut inputs = measured().flat_map(|it| &it.file.origins).map(|(input, _)| &self.evidence.inputs[*input]);
            let is_certain = measured().all(|it| it.uncertain.valid() == 0) && !inputs.any(|it| it.has_unplaced);
            Some(File {
                path: measured().next()?.file.path.as_deref()?.into(),
                engines: measured().map(|judged| judged.file.engine.as_str().into()).collect(),
                score: counts.score(bars).filter(|_| is_certain),
                counts,
            })
        };
        self.scope.files.chunk_by(|one, next| one.file.path == next.file.path).filter_map(file).collect()
    }

    /// None if a link would lead to other lines than those that were judged.
    fn source_url(&self) -> Option<String> {
        let (repository, head) = (self.project.repository.as_ref().ok()?, self.selection.head.as_ref()?);
        let url = forge::source_url(repository, head)?;
        let uncommitted: HashSet<_> = repository.changes(head, |_| false).ok()?.into_iter().map(|it| it.new).collect();
        let mut linked = self.scope.files.iter().filter(|it| it.counts.survivors() > 0 && it.file.path.is_some());
        let is_at_head = |path: &String| self.project.tree.has(path);
        linked
            .all(|it| it.file.path.as_ref().is_some_and(is_at_head) && !uncommitted.contains(&it.file.path))
            .then_some(url)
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
        Self {
            path: input.label.as_str().into(),
            engine: input.engine.as_str().into(),
            root: input.root.as_deref().map(|root| paths::shown(root).into()),
            complete: input.is_complete(),
        }
    }
}

impl<'a> From<&'a plugin::Plugin> for Plugin<'a> {
    fn from(plugin::Plugin { about, origin, .. }: &'a plugin::Plugin) -> Self {
        Self {
            name: &about.name,
            version: &about.version,
            path: origin.as_ref().map(|origin| &*origin.path),
            sha256: origin.as_ref().map(|origin| &*origin.sha256),
            extensions: about.languages.iter().flat_map(|language| &language.extensions).collect(),
            settings_files: about.languages.iter().flat_map(|it| &it.manifests).chain(&about.configs).collect(),
            report_files: &about.report_files,
            places: &about.places,
        }
    }
}

impl From<select::Selection> for Selection {
    fn from(select::Selection { mode, why, base, head, paths, .. }: select::Selection) -> Self {
        Self { mode, reason: why.to_string(), base, head, paths }
    }
}
