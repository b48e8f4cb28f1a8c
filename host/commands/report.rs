use super::{Exit, output};
use crate::cli::{Judging, Report, Unmeasured};
use crate::config::Gate;
use crate::evidence::Evidence;
use crate::finding::{Misuse, Warning};
use crate::project::Project;
use crate::result::{self, Trial};
use crate::select::{Request, Selection};
use crate::verdict::Verdict;
use crate::{evidence, render, scope, select, verdict};

pub fn run(project: &Project, report: &Report) -> Result<Exit, Misuse> {
    let own_output = report.judging.own_output(&project.tree);
    let request = evidence::Request {
        inputs: &report.inputs,
        roots: &report.root,
        exits: &report.engine_exit,
        shards: &report.shards,
        own_output: &own_output,
        labels_from: None,
    };
    let evidence = evidence::gather(project, &request)?;
    let change = match (report.judging.change.request(), evidence.run.first()) {
        (Request::Unsaid, Some(manifest)) => manifest.selection.clone(),
        (given, _) => given,
    };
    judge(project, &report.judging, &select::select(project, &change, &own_output)?, evidence)
}

/// What the options leave unsaid is as the run had it, if the evidence is a run's.
pub fn judge(
    project: &Project,
    options: &Judging,
    selection: &Selection,
    mut evidence: Evidence,
) -> Result<Exit, Misuse> {
    let &Judging { threshold, file_threshold, max_survivors, max_new, limit, .. } = options;
    let flags = Gate { threshold, file_threshold, max_survivors, max_new, ..Gate::default() };
    let gates = project.config.gates(flags, options.compare.is_some());
    let misuse = evidence.misuse.take();
    let (run, lane) = (evidence.run.first(), &options.change.lane);
    let mode = run.filter(|_| options.scope.is_none()).map_or(options.mode(), |run| run.scope);
    let lane = evidence.run.lane().filter(|_| lane.given.is_none()).unwrap_or(lane.name());

    let mut scope = scope::scope(project, selection, &evidence, mode, options.unmeasured == Unmeasured::Allow);
    if let Some(misuse) = misuse.filter(|_| !scope.is_empty) {
        return Err(misuse);
    }
    match &options.compare {
        Some(earlier) => result::compare(project, selection, &evidence.strings, &mut scope, earlier),
        None => scope.warnings.extend(project.config.limits_new().then_some(Warning::UnusedMaxNew)),
    }
    let judgement = verdict::judge(&scope, &evidence, &gates);
    let trial = Trial { project, selection, evidence: &evidence, scope: &scope, gates: &gates };
    let formats = options.out.iter().map(|(format, _)| *format).chain([options.format]);
    let document = trial.document(judgement, lane, render::survivors_shown(formats, limit));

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
