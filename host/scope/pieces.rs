//! What the manifests of a `run` add to the question why a file has no mutants.

use super::{Context, Scope};
use crate::evidence::Standing;
use crate::finding::Reason;
use crate::plugin::Plugin;
use std::collections::HashSet;

impl Context<'_> {
    /// Whether the run gave the file to this engine. None if it gave it to no engine of its language.
    pub fn was_given(&self, plugin: &Plugin, path: &str) -> Option<bool> {
        let knows = |engine: &&str| self.project.plugin_named(engine).is_some_and(|it| it.kinds.is_source(path));
        let engines = self.evidence.run.standings(path).map(|(engine, _)| engine).filter(knows);
        engines.map(|engine| engine == plugin.name()).reduce(|one, other| one || other)
    }

    /// A script answers in place of an engine only if its report shows that it knows the file's language.
    pub fn is_vouched(&self, engine: &str, path: &str) -> bool {
        let standings = || self.evidence.run.standings(path);
        let stands_in =
            |other| standings().all(|it| it.0 != engine) && self.inputs_over(path).any(|it| it.engine == other);
        standings().any(|(given, standing)| standing == Standing::Vouched && (given == engine || stands_in(given)))
    }

    /// The failure of a job already says why.
    pub fn is_doubted(&self, path: &str) -> bool {
        self.evidence.run.standings(path).any(|(_, standing)| standing == Standing::Doubted)
    }

    /// A run answers for each file that it gave out, and for all if it is judged as more than it was.
    pub fn is_owed_by_run(&self, path: &str) -> bool {
        let run = &self.evidence.run;
        let is_partial = !self.selection.is_blind && run.pieces.values().any(|piece| !piece.is_full);
        is_partial || run.standings(path).next().is_some()
    }

    /// Takes those that the run had no engine for out of the files that lack mutants.
    pub fn note_no_runner(&self, plugin: &Plugin, owed: &mut Vec<String>, scope: &mut Scope) {
        let without: HashSet<_> = self.evidence.run.pieces.values().flat_map(|piece| &piece.without_engine).collect();
        let is_said = |path: &String| {
            scope
                .doubts
                .iter()
                .any(|it| matches!(it, Reason::NoRunner { paths, .. } if paths.binary_search(path).is_ok()))
        };
        // Another engine's report may stand beside the pieces.
        let is_unrun = |path: &mut String| without.contains(path) && self.inputs_over(path).all(|it| it.has_manifest);
        let paths: Vec<_> = owed.extract_if(.., is_unrun).filter(|path| !is_said(path)).collect();
        let engine = plugin.can_be_detected().then(|| plugin.name().into());
        scope.doubts.extend((!paths.is_empty()).then_some(Reason::NoRunner { paths, engine }));
    }
}
