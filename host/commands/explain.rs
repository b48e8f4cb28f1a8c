use super::{Exit, output};
use crate::cli::Explain;
use crate::finding::Misuse;
use crate::project::Project;
use crate::result::{Document, Survivor, Trial};
use crate::{evidence, render, scope, select, verdict};

pub fn run(project: &Project, options: &Explain) -> Result<Exit, Misuse> {
    let id = options.id.to_string();
    let show = |survivor: &Survivor| {
        let path = survivor.file.as_deref().filter(|path| project.tree.has(path));
        let source = path.and_then(|path| project.tree.read(path));
        output::print(&render::explanation(survivor, source.as_deref())).map(|()| Exit::Success)
    };

    let mut reports = Vec::new();
    for input in &options.inputs {
        let saved = input.is_file().then(|| Document::read(input).ok()).flatten();
        if let Some(survivor) = saved.iter().flat_map(|saved| &saved.survivors).find(|it| it.id == id) {
            return show(survivor);
        }
        reports.extend(saved.is_none().then(|| input.clone()));
    }
    if reports.is_empty() && !options.inputs.is_empty() {
        return Err(Misuse::UnknownSurvivor { id });
    }

    let selection = select::select(project, &select::Request::Nothing, &[])?;
    let request = evidence::Request { inputs: &reports, roots: &options.root, ..Default::default() };
    let mut evidence = evidence::gather(project, &request)?;
    evidence.misuse.take().map_or(Ok(()), Err)?;
    let scope = scope::scope(project, &selection, &evidence, None, true);
    let judgement = verdict::judge(&scope, &evidence, &[]);
    let doubts = if judgement.verdict == verdict::Verdict::Indeterminate { judgement.reasons.clone() } else { vec![] };
    let document = Trial { project, selection: &selection, evidence: &evidence, scope: &scope, gates: &[] }
        .document(judgement, "", None);
    doubts.iter().for_each(|doubt| output::remark(&render::reason(doubt)));
    match document.survivors.iter().find(|survivor| survivor.id == id) {
        Some(survivor) => show(survivor),
        // It may be in the report that could not be read.
        None if !doubts.is_empty() => Ok(Exit::Indeterminate),
        None => Err(Misuse::UnknownSurvivor { id }),
    }
}
