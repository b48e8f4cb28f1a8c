//! Where `explain` and `accept` look for a survivor: in the last run, in saved results and in
//! reports.

use super::repeated_options::RepeatedOptions;
use super::survivor_name::{self, SurvivorName};
use super::{exit, values};
use crate::cache::{self, Cache};
use crate::diagnostics::Error;
use crate::ingest::{IngestOptions, Keyed};
use crate::model::{ScopeChoice, Verdict};
use crate::pipeline::{self, JudgeOptions};
use crate::project::{self, Project};
use crate::schema::{self, ChangeRequest, LastRun, Survivor};
use crate::summary;
use clap::Args;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct SurvivorSearch {
    /// The survivor's id, the start of that id, or FILE:LINE
    #[arg(value_name = "ID")]
    pub name: SurvivorName,
    /// A saved JSON result, or engines' reports [default: the last run, and then the reports that
    /// `report` would find]
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The folder that a report's paths start from (repeatable)
    #[arg(long, value_name = "[INPUT=]DIR", value_parser = values::keyed::<PathBuf>)]
    root: Vec<Keyed<PathBuf>>,
    /// Look only at the last run of this lane [default: every lane, from the latest run]
    #[arg(long, value_name = "NAME", value_parser = values::lane, conflicts_with = "inputs")]
    lane: Option<String>,
}

impl SurvivorSearch {
    /// The `--config` of the latest run that the search looks at, if that run had one.
    pub fn config_of_last_run(&self) -> Result<Option<PathBuf>, Error> {
        let last_run = self.last_runs(&project::find_root()?)?.into_iter().next();
        Ok(last_run.and_then(|run| RepeatedOptions::of(&run)?.config))
    }

    fn last_runs(&self, checkout: &Path) -> Result<Vec<LastRun>, Error> {
        let cache = if self.inputs.is_empty() { Cache::open_if_available(checkout)? } else { None };
        let runs = cache.iter().flat_map(|cache| cache::last_runs(cache, self.lane.as_deref()));
        Ok(runs.map(|(_, run)| run).collect())
    }

    /// Returns the survivors of the first source that has any with the name. The list is empty only
    /// if a report that might have one cannot be read, and that problem has then been printed.
    pub fn find(&self, project: &Project) -> Result<Vec<Survivor<'static>>, Error> {
        let mut results = Vec::new();
        // An older run of another lane may have a survivor that has since been killed.
        let mut killed = HashSet::new();
        for mut run in self.last_runs(&project.tree.root)? {
            run.survivors.retain(|survivor| !killed.contains(&survivor.id));
            let kills = run.outcomes().filter(|(_, outcome)| outcome.status.is_detected());
            killed.extend(kills.map(|(id, _)| id.clone()));
            results.push(run.survivors);
        }
        let mut reports = Vec::new();
        // Each input is a saved result or, if it cannot be read as one, an engine's report.
        for input in &self.inputs {
            match input.is_file().then(|| schema::read_result(input)) {
                Some(Ok(result)) => results.push(result.survivors),
                _ => reports.push(input.clone()),
            }
        }

        // After a run, it is no problem that the working tree has no reports.
        let needs_reports = !reports.is_empty() || results.is_empty();
        for survivors in results {
            let found = self.name.find(&project.tree, survivors)?;
            if !found.is_empty() {
                return Ok(found);
            }
        }
        if (reports.is_empty() && !self.inputs.is_empty()) || self.lane.is_some() {
            return Err(survivor_name::unknown(&self.name));
        }
        self.find_in_reports(project, &reports, needs_reports)
    }

    fn find_in_reports(
        &self,
        project: &Project,
        inputs: &[PathBuf],
        shows_problems: bool,
    ) -> Result<Vec<Survivor<'static>>, Error> {
        let reports = IngestOptions { inputs, roots: &self.root, ..Default::default() };
        let scope = Some(ScopeChoice::Auto);
        let (selection, evidence) =
            pipeline::read_reports(project, ChangeRequest::NoDiff, scope, &reports)?;
        let options = JudgeOptions {
            scope,
            skip_gates: true,
            allow_unmeasured: true,
            ..JudgeOptions::default()
        };
        let analysis = pipeline::analyse(project, &selection, &evidence, &options)?;
        let found = self.name.find(&project.tree, summary::all_survivors(&analysis, true))?;
        if analysis.judgement.verdict == Verdict::Indeterminate
            && (shows_problems || !found.is_empty())
        {
            exit::show_problems(&analysis.judgement.reasons);
        } else if found.is_empty() {
            return Err(survivor_name::unknown(&self.name));
        }
        Ok(found)
    }
}
