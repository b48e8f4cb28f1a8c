use super::{Exit, give_up, output, report};
use crate::cli::Run;
use crate::finding::{Misuse, Progress, Reason};
use crate::manifest::Shard;
use crate::project::Project;
use crate::run::{self, Order, Scratch};
use crate::{evidence, render, select};
use std::fs;

pub fn run(mut project: Project, options: &Run) -> Result<Exit, Misuse> {
    let judging = &options.judging;
    let engine = project.only_engine.clone();
    if options.collect.is_some() {
        // Each piece knows the whole run, so that any of them can show that another is missing.
        project.only_engine = None;
    }
    let project = &project;

    // What can be refused is refused before the engines have run for an hour.
    let (request, own_output) = (judging.change.request(), judging.own_output(&project.tree));
    let selection = select::select(project, &request, &own_output)?;
    if !project.configured_engines().any(|(.., plugin)| plugin.kinds.is_open_ended()) {
        project.check_rules(&[])?;
    }
    let unwritten = |error| output::unwritten(options.collect.as_deref().unwrap_or("".as_ref()), &error);
    options.collect.iter().try_for_each(fs::create_dir_all).map_err(unwritten)?;

    let order = Order {
        request: request.pinned(&selection),
        scope: judging.mode(),
        lane: judging.change.lane.name(),
        engine,
        shard: options.shard.unwrap_or(Shard::WHOLE),
        timeout: options.timeout,
        collect: options.collect.as_deref(),
    };
    let scratch = Scratch::claim(&project.tree)?;
    let tell = |progress: Progress| output::remark(&render::step(&progress));
    let (manifest, tails) = run::run(project, &selection, order, &scratch, &tell);
    let piece = [scratch.piece()];
    output::save(&piece[0].join(crate::manifest::FILE_NAME), render::json(&manifest).as_bytes())?;

    let request = evidence::Request { inputs: &piece, labels_from: Some(&piece[0]), ..Default::default() };
    let evidence = evidence::gather(project, &request)?;
    tails.into_iter().filter(|(folder, _)| evidence.run.failed.contains(folder)).for_each(|(_, tail)| tell(tail));
    let Some(folder) = &options.collect else { return report::judge(project, judging, &selection, evidence) };

    let folder = folder.join(manifest.name());
    run::deliver(&piece[0], &folder).map_err(unwritten)?;
    selection.warnings.iter().chain(&manifest.warning()).for_each(output::warn);
    output::print(&render::step(&Progress::Collected { folder: folder.display().to_string() }))?;
    let blind = selection.is_blind.then_some(Reason::NoChange(selection.why));
    let own = evidence.doubts.iter().filter(|doubt| !matches!(doubt, Reason::MissingPiece { .. }));
    Ok(project.crashes.iter().chain(&blind).chain(own).map(give_up).fold(Exit::Success, |_, exit| exit))
}
