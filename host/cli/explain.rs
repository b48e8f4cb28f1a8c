//! `mutjury explain`: shows one survivor in full.

use super::{Exit, GlobalArgs, exit, values};
use crate::diagnostics::Error;
use crate::ingest::{IngestOptions, Keyed};
use crate::model::{MutantId, ScopeChoice, Verdict};
use crate::pipeline::{self, JudgeOptions};
use crate::project::Project;
use crate::schema::{self, ChangeRequest, Survivor};
use crate::{render, summary, terminal};
use clap::Args;
use std::path::PathBuf;

pub const EXAMPLES: &str = "Examples:
  mutjury explain 0e1dabf9314d                # from the reports in the engines' usual places
  mutjury explain 0e1dabf9314d result.json    # from a saved result";

#[derive(Args)]
pub struct ExplainArgs {
    /// The survivor's id, as `report` and `run` print it
    #[arg(value_parser = values::mutant_id)]
    id: MutantId,
    /// A saved JSON result, or engines' reports [default: the reports that `report` would find]
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The folder that a report's paths start from (repeatable)
    #[arg(long, value_name = "[INPUT=]DIR", value_parser = values::keyed::<PathBuf>)]
    root: Vec<Keyed<PathBuf>>,
}

pub fn execute(global: &GlobalArgs, args: &ExplainArgs) -> Result<Exit, Error> {
    let project = global.open_project()?;
    let id = args.id.to_string();

    // Each input is a saved result or, if it cannot be read as one, an engine's report.
    let mut reports = Vec::new();
    for input in &args.inputs {
        if input.is_file()
            && let Ok(result) = schema::read_result(input)
        {
            if let Some(survivor) = result.survivors.iter().find(|survivor| survivor.id == id) {
                return show(project, survivor);
            }
        } else {
            reports.push(input.clone());
        }
    }
    if reports.is_empty() && !args.inputs.is_empty() {
        return Err(Error::UnknownSurvivor { id });
    }
    let options = IngestOptions { inputs: &reports, roots: &args.root, ..Default::default() };
    explain_from_reports(project, id, &options)
}

fn explain_from_reports(
    project: &Project,
    id: String,
    reports: &IngestOptions,
) -> Result<Exit, Error> {
    let (selection, evidence) = pipeline::read_reports(project, ChangeRequest::NoDiff, reports)?;
    let options = JudgeOptions {
        scope: Some(ScopeChoice::Auto),
        skip_gates: true,
        allow_unmeasured: true,
        ..JudgeOptions::default()
    };
    let analysis = pipeline::analyse(project, &selection, &evidence, &options)?;
    let is_indeterminate = analysis.judgement.verdict == Verdict::Indeterminate;
    if is_indeterminate {
        exit::show_problems(&analysis.judgement.reasons);
    }

    let found = summary::all_survivors(&analysis, true).find(|survivor| survivor.id == id);
    match found {
        Some(survivor) => show(project, &survivor),
        // The survivor may be in a report that could not be read.
        None if is_indeterminate => Ok(Exit::Indeterminate),
        None => Err(Error::UnknownSurvivor { id }),
    }
}

fn show(project: &Project, survivor: &Survivor) -> Result<Exit, Error> {
    // A saved result may name any path, so only a file that git lists is read.
    let path = survivor.file.as_deref().filter(|path| project.tree.has_file(path));
    let source = path.and_then(|path| project.tree.read(path));
    terminal::print(&render::explanation::render(survivor, source.as_deref()))?;
    Ok(Exit::Success)
}
