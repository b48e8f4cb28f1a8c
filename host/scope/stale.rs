//! Finds the files in scope whose results are about other source than the working tree's.

use super::{Context, Scope};
use crate::evidence::{File, Seen};
use crate::finding::{Reason, Warning};
use crate::progress::{Stage, Task};
use crate::{limits::LARGEST_TEXT, paths, tree::Tree};
use rayon::prelude::*;
use std::cell::LazyCell;
use std::collections::BTreeSet;

#[derive(Clone, Default)]
struct Findings {
    stale: BTreeSet<String>,
    unchecked: BTreeSet<String>,
}

pub fn check<'a>(context: &Context, scope: &mut Scope<'a>) {
    let (tree, inputs) = (&context.project.tree, &context.evidence.inputs);
    let stage = Stage::new(Task::Checking, scope.files.len());
    let check_file = |file: &'a File| {
        let (_item, source) = (stage.item(), LazyCell::new(|| file.source(tree)));
        let compare = |&(input, seen): &(usize, Seen)| {
            // With no diff, a report can be judged by itself, far from its sources.
            let path =
                file.path.as_ref().filter(|_| inputs[input].root.is_some() || context.selection.changes.is_some())?;
            let matches = seen.matches(|| source.as_ref());
            (matches != Some(true)).then(|| (input, path, matches.is_none() && could_be_of(file, path, &source, tree)))
        };
        Vec::from_iter(file.origins.iter().filter_map(compare))
    };
    let mut findings = vec![Findings::default(); inputs.len()];
    for (input, path, may_match) in scope.files.par_iter().flat_map_iter(|it| check_file(it.file)).collect::<Vec<_>>() {
        if may_match { &mut findings[input].unchecked } else { &mut findings[input].stale }.insert(path.clone());
    }

    for (input, Findings { mut stale, unchecked }) in inputs.iter().zip(findings) {
        // A piece's manifest has shown these already.
        stale.retain(|path| !context.evidence.run.elsewhere.iter().any(|it| it.paths().binary_search(path).is_ok()));
        // An engine can list old results beside the current source, which then matches although nothing ran on it.
        let carried = input.carried_over.iter().filter(|path| scope.has(path) && !stale.contains(*path));
        let (changed, unchanged) = carried.cloned().partition(|path| context.change(path).is_some());
        let some = |paths: Vec<String>| (!paths.is_empty()).then(|| (input.label.clone(), paths));
        scope.doubts.extend(some(Vec::from_iter(stale)).map(|(input, paths)| Reason::Stale { input, paths }));
        scope.doubts.extend(some(changed).map(|(input, paths)| Reason::CarriedOver { input, paths }));
        scope.warnings.extend(some(unchanged).map(|(input, paths)| Warning::CarriedOver { input, paths }));
        scope
            .warnings
            .extend(some(Vec::from_iter(unchecked)).map(|(input, paths)| Warning::Unchecked { input, paths }));
    }
}

/// All that can be checked when the engine keeps no source: the file is here, and long enough.
fn could_be_of(file: &File, path: &str, source: &Option<String>, tree: &Tree) -> bool {
    let last = file.mutants.iter().filter_map(|mutant| mutant.start.line).max().map_or(0, |line| line.get() as usize);
    let is_here = || tree.root.join(path).metadata().is_ok_and(|it| it.len() <= LARGEST_TEXT);
    !paths::leaves_root(path) && source.as_ref().map_or_else(is_here, |it| last <= it.split(['\n', '\r']).count())
}
