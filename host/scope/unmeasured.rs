//! Production files in scope that an engine has no mutants for. Each is a gap unless something explains it.

use super::{Mode, Scope, Setting, absent};
use crate::evidence::{File, Input, Seen};
use crate::finding::{Cover, Reason, Warning};
use crate::paths;
use crate::plugin::{Crash, Plugin, wit::Prospect};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet, HashSet};

/// Returns the files that plainly hold nothing to mutate.
pub fn check(setting: &Setting, scope: &mut Scope, allows_unmeasured: bool) -> HashSet<String> {
    let changed = setting.production.iter().filter(|path| setting.change(path).is_some());
    scope.unmeasured = changed.filter(|path| setting.is_unmeasured(path)).map(|path| path.to_string()).collect();

    let (mut inert, mut unchanged, mut needs_input) = (HashSet::new(), BTreeSet::new(), setting.mode == Mode::All);
    let (mut lively, mut unreported) = (HashSet::new(), HashSet::new());
    let has_files = |plugin: &Plugin| setting.production.iter().any(|path| plugin.kinds.is_source(path));
    let wanted =
        setting.project.plugins.iter().enumerate().filter(|(_, it)| setting.project.wants(it) && has_files(it));
    let mut plugins: Vec<_> = wanted.map(|(index, it)| (index, it, setting.project.set_up_folders(it))).collect();
    plugins.sort_by_key(|(.., set_up)| set_up.is_empty());
    for (index, plugin, set_up) in plugins {
        let lacking = setting.production.par_iter().filter(|path| setting.is_lacking(index, &set_up, path));
        let lacking: Vec<_> = lacking.map(|path| path.to_string()).collect();
        let mut unexplained = || {
            let mut mutable = Vec::new();
            for (path, prospect) in lacking.iter().zip(plugin.assess(&lacking, &setting.project.tree)?) {
                lively.extend((prospect == Prospect::Mutable).then(|| path.clone()));
                let is_excused = prospect != Prospect::Mutable || setting.is_vouched(plugin.name(), path);
                if is_excused {
                    scope.excused.push((path.clone(), plugin.name().into()));
                }
                match prospect {
                    Prospect::NothingToMutate if setting.is_unmeasured(path) => _ = inert.insert(path.clone()),
                    _ if is_excused || setting.was_visited(index, path) || setting.is_doubted(path) => {}
                    _ => mutable.push(path.clone()),
                }
            }
            needs_input |= !mutable.is_empty();
            let (mut owed, others): (Vec<_>, Vec<_>) = mutable.into_iter().partition(|it| setting.is_owed(it, scope));
            unchanged
                .extend(others.into_iter().filter(|path| setting.is_unmeasured(path) && !setting.is_under_tally(path)));
            setting.note_no_runner(plugin, &mut owed, scope);
            owed.retain(|_| !allows_unmeasured);
            let clean = setting.evidence.inputs.iter().filter(|input| input.plugin == index && input.exited_cleanly());
            clean
                .filter(|input| !input.has_manifest)
                .try_fold(owed, |owed, input| unvouched(plugin, input, owed, scope))
        };
        match if lacking.is_empty() { Ok(Vec::new()) } else { unexplained() } {
            Ok(gaps) => {
                let mut by_cover: BTreeMap<_, Vec<_>> = BTreeMap::new();
                for path in gaps {
                    let cover = setting.cover(index, &path);
                    // With no report, two engines may miss one file. The likelier is named.
                    if cover != Cover::Nothing || unreported.insert(path.clone()) {
                        by_cover.entry(cover).or_default().push(path);
                    }
                }
                let gap = |(cover, paths)| Reason::Gap { engine: plugin.name().into(), paths, cover };
                scope.doubts.extend(by_cover.into_iter().map(gap));
            }
            Err(crash) => scope.doubts.push(crash.over(lacking[0].clone())),
        }
    }
    let has_inputs = !setting.evidence.inputs.is_empty();
    if has_inputs && !unchanged.is_empty() {
        scope.warnings.push(Warning::UnchangedUnmeasured { paths: unchanged.into_iter().collect() });
    }
    let absent = absent::reports(setting, scope, needs_input);
    scope.doubts.splice(0..0, absent);
    // One engine's having nothing to mutate does not excuse another.
    &inert - &lively
}

/// A clean exit vouches for the files that the engine was told to mutate: it found no mutants in them.
fn unvouched(plugin: &Plugin, input: &Input, owed: Vec<String>, scope: &mut Scope) -> Result<Vec<String>, Crash> {
    let within = |path: &String| Some(paths::below(input.root.as_ref()?, path)?.to_owned());
    let (inside, relative): (Vec<_>, Vec<_>) =
        owed.iter().filter_map(|path| Some((path.clone(), within(path)?))).unzip();
    let vouched: HashSet<_> = match &input.targets {
        _ if inside.is_empty() => HashSet::new(),
        Some(targets) => {
            inside.into_iter().zip(plugin.targeted(targets, &relative)?).filter(|it| it.1).map(|it| it.0).collect()
        }
        None => {
            scope.warnings.push(Warning::VouchedRoot { input: input.label.clone(), paths: inside.clone() });
            inside.into_iter().collect()
        }
    };
    let (vouched, left): (Vec<_>, _) = owed.into_iter().partition(|path| vouched.contains(path));
    scope.excused.extend(vouched.into_iter().map(|path| (path, plugin.name().into())));
    Ok(left)
}

impl Setting<'_> {
    /// Each engine's account of a file.
    pub fn accounts(&self, path: &str) -> &[File] {
        let files = &self.evidence.files;
        let from = &files[files.partition_point(|file| file.path.as_deref() < Some(path))..];
        &from[..from.iter().take_while(|file| file.path.as_deref() == Some(path)).count()]
    }

    fn is_unmeasured(&self, path: &str) -> bool {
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
    fn is_lacking(&self, plugin: usize, set_up: &HashSet<&str>, path: &str) -> bool {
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
    fn was_visited(&self, plugin: usize, path: &str) -> bool {
        let has_input = self.inputs_over(path).any(|input| input.plugin == plugin);
        let is_seen = |file: &File| file.origins.iter().any(|(_, seen)| *seen != Seen::Unknown);
        if has_input { self.accounts_by(plugin, path).any(is_seen) } else { self.accounts(path).iter().any(is_seen) }
    }

    /// Whether the lack of mutants for this file needs an explanation.
    fn is_owed(&self, path: &str, scope: &Scope) -> bool {
        let may_have_changed = scope.is_widened || self.selection.has_lost_base();
        let has_changed_test = || self.selection.retested.contains(self.project.package_of(path));
        self.change(path).is_some()
            || self.is_owed_by_run(path)
            || (self.project.config.scope.production.is_some() && !self.is_under_tally(path))
            || (may_have_changed && !self.evidence.inputs.iter().any(|input| input.speaks_for(path)))
            || (scope.is_widened && self.inputs_over(path).next().is_none() && has_changed_test())
    }

    fn cover(&self, plugin: usize, path: &str) -> Cover {
        let own = self.inputs_over(path).filter(|input| input.plugin == plugin);
        let cover = |input: &Input| match input.has_unplaced {
            true => Cover::Log,
            false if input.exited_cleanly() => Cover::CleanRun,
            false => Cover::Report,
        };
        own.map(cover).max().unwrap_or(Cover::Nothing)
    }

    /// A log names only the files that have survivors.
    fn is_under_tally(&self, path: &str) -> bool {
        self.inputs_over(path).any(|input| input.has_unplaced && input.is_complete())
    }
}
