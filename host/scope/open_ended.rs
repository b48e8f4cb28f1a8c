//! Reports of a plugin that has no language, such as the common report. They may be about changed files that no
//! selection lists, so a change to those is not simply one with nothing to judge.

use super::{Context, Scope};
use crate::finding::{Cover, Reason};
use crate::paths;
use std::collections::BTreeSet;

/// A report that holds files of some kind answers for the changed files of that kind below its root.
pub fn check(context: &Context, scope: &mut Scope, allows_unmeasured: bool) {
    let (project, evidence) = (context.project, context.evidence);
    let is_open_ended = |plugin: usize| project.plugins[plugin].kinds.is_open_ended();
    for (index, input) in evidence.inputs.iter().enumerate().filter(|(_, input)| is_open_ended(input.plugin)) {
        let own = evidence.files.iter().filter(|file| file.origins.iter().any(|(origin, _)| *origin == index));
        let kinds: BTreeSet<_> = own.filter_map(|file| file.path.as_deref()).map(paths::extension).collect();
        let is_gap = |path: &&&str| {
            let is_its = kinds.contains(paths::extension(path)) && project.is_source(path);
            let is_open = !context.is_vouched(&input.engine, path) && !context.is_doubted(path);
            is_its && is_open && input.root.as_ref().is_none_or(|root| paths::holds(root, path)) && !scope.has(path)
        };
        let paths: Vec<_> = context.unclaimed.iter().filter(is_gap).map(|path| path.to_string()).collect();
        let is_known = scope.doubts.iter().any(|doubt| doubt.paths() == paths);
        if !paths.is_empty() && !allows_unmeasured && !is_known {
            scope.doubts.push(Reason::Gap { engine: input.engine.clone(), paths, cover: Cover::Nothing });
        }
    }
}

/// Whether such a report, which is doubtful, absent or without files, may be about the change.
pub fn may_be_judged(context: &Context, scope: &Scope) -> bool {
    let is_configured = |(_, engine, plugin)| context.owes(engine, plugin) && plugin.kinds.is_open_ended();
    let is_unclaimed = |path: &&str| context.unclaimed.contains(path);
    let is_open_ended = |engine| context.project.plugin_named(engine).is_some_and(|it| it.kinds.is_open_ended());
    let was_given = |path: &String| context.evidence.run.standings(path).any(|(engine, _)| is_open_ended(engine));
    context.selection.changes.iter().flat_map(|changes| changes.keys()).any(was_given)
        || (context.evidence.has_open_doubt && !context.unclaimed.is_empty())
        || context.project.configured_engines().any(is_configured)
        || scope.files.iter().any(|judged| judged.file.path.is_none() && judged.paths.iter().any(is_unclaimed))
}
