//! Files of which an engine was told to mutate only some lines. A changed line outside them is a gap.

use super::{Context, Scope};
use crate::finding::{Reason, Warning};

pub fn check(context: &Context, scope: &mut Scope, allows_unmeasured: bool) {
    let inputs = &context.evidence.inputs;
    // Several inputs may each have taken a part of one file.
    let is_mutated = |path: &str, line: u32| {
        context.accounts(path).iter().flat_map(|file| &file.origins).any(|&(input, _)| {
            let stretches = inputs[input].stretches(path);
            stretches.is_none_or(|stretches| stretches.iter().any(|&(first, last)| (first..=last).contains(&line)))
        })
    };
    let is_left_out = |path: &String| {
        let hunks = context.change(path).into_iter().flat_map(|change| change.hunks.iter().flatten());
        let mut lines = hunks.flat_map(|hunk| hunk.added.iter().zip(hunk.start..));
        !allows_unmeasured && lines.any(|(text, line)| text.contains(char::is_alphanumeric) && !is_mutated(path, line))
    };
    for input in inputs {
        let partial = input.partly_mutated.keys().filter(|path| scope.has(path)).cloned();
        let (left_out, others): (Vec<_>, Vec<_>) = partial.partition(is_left_out);
        if !left_out.is_empty() {
            scope.doubts.push(Reason::LinesLeftOut { input: input.label.clone(), paths: left_out });
        }
        if !others.is_empty() {
            scope.warnings.push(Warning::PartlyMutated { input: input.label.clone(), paths: others });
        }
    }
}
