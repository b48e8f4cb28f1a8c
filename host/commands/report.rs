use super::{Exit, output};
use crate::cli::{Report, Unmeasured};
use crate::config::Gate;
use crate::finding::Misuse;
use crate::project::Project;
use crate::result::Trial;
use crate::verdict::Verdict;
use crate::{evidence, render, scope, select, verdict};

pub fn run(project: &Project, options: &Report) -> Result<Exit, Misuse> {
    let &Report { threshold, file_threshold, max_survivors, limit, .. } = options;
    let gates = project.config.gates(Gate { threshold, file_threshold, max_survivors, ..Gate::default() });
    let own_output: Vec<_> = options.out.iter().map(|(_, path)| project.tree.label(path)).collect();
    let request = evidence::Request {
        inputs: &options.inputs,
        roots: &options.root,
        exits: &options.engine_exit,
        shards: &options.shards,
        own_output: &own_output,
    };

    let selection = select::select(project, &options.change.request(), &own_output)?;
    let mut evidence = evidence::gather(project, &request)?;
    let misuse = evidence.misuse.take();
    let scope =
        scope::scope(project, &selection, &evidence, options.scope.mode(), options.unmeasured == Unmeasured::Allow);
    if let Some(misuse) = misuse.filter(|_| !scope.is_empty) {
        return Err(misuse);
    }
    let judgement = verdict::judge(&scope, &evidence, &gates);
    let trial = Trial { tree: &project.tree, selection: &selection, evidence: &evidence, scope: &scope, gates: &gates };
    let document = trial.document(judgement, &options.lane);

    output::print(&render::report(&document, options.format, limit, output::has_colour()))?;
    for (format, path) in &options.out {
        output::save(path, &render::report(&document, *format, limit, false))?;
    }
    Ok(match document.verdict {
        Verdict::Indeterminate => Exit::Indeterminate,
        Verdict::Fail if !options.advisory => Exit::Fail,
        _ => Exit::Success,
    })
}
