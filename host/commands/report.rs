use super::{Exit, output};
use crate::cli::{Judging, Report, Unmeasured};
use crate::config::Gate;
use crate::finding::{Misuse, Warning};
use crate::project::Project;
use crate::result::{self, Trial};
use crate::verdict::Verdict;
use crate::{evidence, render, scope, select, verdict};

pub fn run(project: &Project, report: &Report) -> Result<Exit, Misuse> {
    let options = &report.judging;
    let &Judging { threshold, file_threshold, max_survivors, max_new, limit, .. } = options;
    let flags = Gate { threshold, file_threshold, max_survivors, max_new, ..Gate::default() };
    let gates = project.config.gates(flags, options.compare.is_some());
    let own_output: Vec<_> = options.out.iter().map(|(_, path)| project.tree.label(path)).collect();
    let request = evidence::Request {
        inputs: &report.inputs,
        roots: &report.root,
        exits: &report.engine_exit,
        shards: &report.shards,
        own_output: &own_output,
    };

    let selection = select::select(project, &options.change.request(), &own_output)?;
    let mut evidence = evidence::gather(project, &request)?;
    let misuse = evidence.misuse.take();
    let mut scope =
        scope::scope(project, &selection, &evidence, options.scope.mode(), options.unmeasured == Unmeasured::Allow);
    if let Some(misuse) = misuse.filter(|_| !scope.is_empty) {
        return Err(misuse);
    }
    match &options.compare {
        Some(earlier) => result::compare(project, &selection, &evidence.strings, &mut scope, earlier),
        None => scope.warnings.extend(project.config.limits_new().then_some(Warning::UnusedMaxNew)),
    }
    let judgement = verdict::judge(&scope, &evidence, &gates);
    let trial = Trial { project, selection: &selection, evidence: &evidence, scope: &scope, gates: &gates };
    let document = trial.document(judgement, options.change.lane.name());

    output::print(&render::report(&trial, &document, options.format, limit, output::has_colour()))?;
    for (format, path) in &options.out {
        output::save(path, render::report(&trial, &document, *format, limit, false).as_bytes())?;
    }
    Ok(match document.verdict {
        Verdict::Indeterminate => Exit::Indeterminate,
        Verdict::Fail if !options.advisory => Exit::Fail,
        _ => Exit::Success,
    })
}
