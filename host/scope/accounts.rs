//! Which engine answers for a file, and what its inputs say of it.

use super::{Context, Scope};
use crate::evidence::{File, Input, Seen};
use crate::finding::Cover;
use crate::paths;
use std::collections::HashSet;

impl Context<'_> {
    /// Each engine's account of a file.
    pub fn accounts(&self, path: &str) -> &[File] {
        let files = &self.evidence.files;
        let from = &files[files.partition_point(|file| file.path.as_deref() < Some(path))..];
        &from[..from.iter().take_while(|file| file.path.as_deref() == Some(path)).count()]
    }

    pub fn is_unmeasured(&self, path: &str) -> bool {
        self.accounts(path).iter().all(|file| !file.is_measured(&self.evidence.inputs))
    }

    fn accounts_by(&self, plugin: usize, path: &str) -> impl Iterator<Item = &File> {
        let is_its = move |file: &&File| {
            file.engine == self.project.plugins[plugin].name()
                || file.origins.iter().any(|&(input, _)| self.evidence.inputs[input].plugin == plugin)
        };
        self.accounts(path).iter().filter(is_its)
    }

    /// The inputs of a file's language whose root holds it.
    pub fn inputs_over(&self, path: &str) -> impl Iterator<Item = &Input> {
        let is_over = move |input: &&Input| input.root.as_ref().is_some_and(|root| paths::holds(root, path));
        self.evidence.inputs.iter().filter(move |input| input.speaks_for(path) && is_over(input))
    }

    /// Whether this engine answers for the file and has no mutants for it. The engines with the nearest root answer;
    /// with none, those that are set up for it and the first that knows the language.
    pub fn is_lacking(&self, plugin: usize, set_up: &HashSet<&str>, path: &str) -> bool {
        let plugins = &self.project.plugins;
        if !plugins[plugin].kinds.is_source(path)
            || self.accounts_by(plugin, path).any(|file| file.is_measured(&self.evidence.inputs))
        {
            return false;
        }
        if let Some(was_given) = self.was_given(&plugins[plugin], path) {
            return was_given;
        }
        let engines_own = || self.inputs_over(path).filter(|input| plugins[input.plugin].kinds.is_source(path));
        let rooted = || engines_own().map(|input| (input.root.as_ref().map(String::len), input.plugin));
        match rooted().map(|(depth, _)| depth).max() {
            Some(nearest) => rooted().any(|found| found == (nearest, plugin)),
            None => {
                let first = plugins.iter().position(|it| self.project.wants(it) && it.kinds.is_source(path));
                (first == Some(plugin) || paths::splits(path).any(|(folder, _)| set_up.contains(folder)))
                    && self.is_unmeasured(path)
            }
        }
    }

    /// Some engines list a file in which they found nothing, with its source. If that is stale, it shows as such.
    pub fn was_visited(&self, plugin: usize, path: &str) -> bool {
        let has_input = self.inputs_over(path).any(|input| input.plugin == plugin);
        let is_seen = |file: &File| file.origins.iter().any(|(_, seen)| *seen != Seen::Unknown);
        if has_input { self.accounts_by(plugin, path).any(is_seen) } else { self.accounts(path).iter().any(is_seen) }
    }

    /// Whether the lack of mutants for this file needs an explanation.
    pub fn is_owed(&self, path: &str, scope: &Scope) -> bool {
        let may_have_changed = scope.is_widened || self.selection.has_lost_base();
        let has_changed_test = || self.selection.retested.contains(self.project.package_of(path));
        self.change(path).is_some()
            || self.is_owed_by_run(path)
            || (self.project.config.scope.production.is_some() && !self.is_under_tally(path))
            || (may_have_changed && !self.evidence.inputs.iter().any(|input| input.speaks_for(path)))
            || (scope.is_widened && self.inputs_over(path).next().is_none() && has_changed_test())
    }

    pub fn cover(&self, plugin: usize, path: &str) -> Cover {
        let own = self.inputs_over(path).filter(|input| input.plugin == plugin);
        let cover = |input: &Input| match input.has_unplaced {
            true => Cover::Log,
            false if input.exited_cleanly() => Cover::CleanRun,
            false => Cover::Report,
        };
        own.map(cover).max().unwrap_or(Cover::Nothing)
    }

    /// A log names only the files that have survivors.
    pub fn is_under_tally(&self, path: &str) -> bool {
        self.inputs_over(path).any(|input| input.has_unplaced && input.is_complete())
    }
}
