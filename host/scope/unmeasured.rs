//! Production files in scope that an engine has no mutants for. Each is a gap unless something explains it.

use super::{Context, Mode, Scope, absent};
use crate::evidence::Input;
use crate::finding::{Cover, Reason, Warning};
use crate::paths;
use crate::plugin::{Crash, Plugin, wit::Prospect};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet, HashSet};

/// Returns the files that plainly hold nothing to mutate.
pub fn check(context: &Context, scope: &mut Scope, allows_unmeasured: bool) -> HashSet<String> {
    let changed = context.production.iter().filter(|path| context.change(path).is_some());
    scope.unmeasured = changed.filter(|path| context.is_unmeasured(path)).map(|path| path.to_string()).collect();

    let (mut inert, mut unchanged, mut needs_input) = (HashSet::new(), BTreeSet::new(), context.mode == Mode::All);
    let (mut lively, mut unreported) = (HashSet::new(), HashSet::new());
    let has_files = |plugin: &Plugin| context.production.iter().any(|path| plugin.kinds.is_source(path));
    let wanted =
        context.project.plugins.iter().enumerate().filter(|(_, it)| context.project.wants(it) && has_files(it));
    let mut plugins: Vec<_> = wanted.map(|(index, it)| (index, it, context.project.set_up_folders(it))).collect();
    plugins.sort_by_key(|(.., set_up)| set_up.is_empty());
    for (index, plugin, set_up) in plugins {
        let lacking = context.production.par_iter().filter(|path| context.is_lacking(index, &set_up, path));
        let lacking: Vec<_> = lacking.map(|path| path.to_string()).collect();
        let mut unexplained = || {
            let mut mutable = Vec::new();
            for (path, prospect) in lacking.iter().zip(plugin.assess(&lacking, &context.project.tree)?) {
                lively.extend((prospect == Prospect::Mutable).then(|| path.clone()));
                let is_excused = prospect != Prospect::Mutable || context.is_vouched(plugin.name(), path);
                if is_excused {
                    scope.excused.push((path.clone(), plugin.name().into()));
                }
                match prospect {
                    Prospect::NothingToMutate if context.is_unmeasured(path) => _ = inert.insert(path.clone()),
                    _ if is_excused || context.was_visited(index, path) || context.is_doubted(path) => {}
                    _ => mutable.push(path.clone()),
                }
            }
            needs_input |= !mutable.is_empty();
            let (mut owed, others): (Vec<_>, Vec<_>) = mutable.into_iter().partition(|it| context.is_owed(it, scope));
            unchanged
                .extend(others.into_iter().filter(|path| context.is_unmeasured(path) && !context.is_under_tally(path)));
            context.note_no_runner(plugin, &mut owed, scope);
            owed.retain(|_| !allows_unmeasured);
            let clean = context.evidence.inputs.iter().filter(|input| input.plugin == index && input.exited_cleanly());
            clean
                .filter(|input| !input.has_manifest)
                .try_fold(owed, |owed, input| unvouched(plugin, input, owed, scope))
        };
        match if lacking.is_empty() { Ok(Vec::new()) } else { unexplained() } {
            Ok(gaps) => {
                let mut by_cover: BTreeMap<_, Vec<_>> = BTreeMap::new();
                for path in gaps {
                    let cover = context.cover(index, &path);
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
    let has_inputs = !context.evidence.inputs.is_empty();
    if has_inputs && !unchanged.is_empty() {
        scope.warnings.push(Warning::UnchangedUnmeasured { paths: unchanged.into_iter().collect() });
    }
    let absent = absent::reports(context, scope, needs_input);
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
