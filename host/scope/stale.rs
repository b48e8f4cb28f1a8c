//! Finds the files in scope whose results are about other source than the working tree's.

use super::{Scope, Setting};
use crate::finding::{Reason, Warning};
use crate::{evidence::File, paths, tree::Tree};
use std::collections::BTreeSet;

#[derive(Clone, Default)]
struct Findings {
    stale: BTreeSet<String>,
    unchecked: BTreeSet<String>,
}

pub fn check(setting: &Setting, scope: &mut Scope) {
    let (tree, inputs) = (&setting.project.tree, &setting.evidence.inputs);
    let mut findings = vec![Findings::default(); inputs.len()];
    for file in scope.files.iter().map(|judged| judged.file) {
        let Some(path) = &file.path else { continue };
        for &(input, seen) in &file.origins {
            // With no diff, a report can be judged by itself, far from its sources.
            if inputs[input].root.is_none() && setting.selection.changes.is_none() {
                continue;
            }
            match seen.matches(|| tree.read(path)) {
                Some(true) => {}
                None if could_be_of(file, path, tree) => _ = findings[input].unchecked.insert(path.clone()),
                _ => _ = findings[input].stale.insert(path.clone()),
            }
        }
    }

    for (input, Findings { mut stale, unchecked }) in inputs.iter().zip(findings) {
        // A piece's manifest has shown these already.
        stale.retain(|path| !setting.evidence.run.elsewhere.iter().any(|it| it.paths().binary_search(path).is_ok()));
        // An engine can list old results beside the current source, which then matches although nothing ran on it.
        let carried = input.carried_over.iter().filter(|path| scope.has(path) && !stale.contains(*path));
        let (changed, unchanged) = carried.cloned().partition(|path| setting.change(path).is_some());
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
fn could_be_of(file: &File, path: &str, tree: &Tree) -> bool {
    let last = file.mutants.iter().filter_map(|mutant| mutant.start.line).max().map_or(0, |line| line.get() as usize);
    !paths::leaves_root(path)
        && tree.root.join(path).exists()
        && tree.read(path).is_none_or(|source| last <= source.split(['\n', '\r']).count())
}
