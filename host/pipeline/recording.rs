//! Finds the record that a command starts from, and stores the one that `--record` asks for.

use crate::diagnostics::{HistoryUpdate, NotRecorded, RecordError, Warning};
use crate::model::{ScopeMode, SelectionMode};
use crate::project::Project;
use crate::recheck::RecheckPlan;
use crate::records::{self, BaseRecord, RemoteAccess};
use crate::schema::RunStamp;
use crate::select::{self, Selection};
use crate::summary::{self, Analysis};
use crate::terminal;
use jiff::Timestamp;

pub struct RecordOptions<'a> {
    pub lane: &'a str,
    /// `None` for `--scope auto`.
    pub scope: Option<ScopeMode>,
    pub compare_base: bool,
    /// `--record`.
    pub stores: bool,
    pub access: RemoteAccess,
    /// The files that the command writes, which leave the checkout clean.
    pub own_output: &'a [String],
}

pub struct Recording {
    pub run: RunStamp,
    lane: String,
    scope: Option<ScopeMode>,
    /// `None` if the command has no use for a record.
    base: Option<Result<BaseRecord, RecordError>>,
    /// `None` without `--record`. An error is known before the engines run.
    may_store: Option<Result<(), NotRecorded>>,
}

impl Recording {
    pub fn start(project: &Project, selection: &Selection, options: RecordOptions) -> Self {
        let RecordOptions { lane, scope, compare_base, stores, access, own_output } = options;
        let is_whole =
            scope.map_or(selection.mode == SelectionMode::Full, |mode| mode == ScopeMode::All);
        let is_needed = compare_base || scope == Some(ScopeMode::Change) || (stores && !is_whole);
        let base = is_needed.then(|| {
            let base = selection.base.as_ref().ok_or(RecordError::NoBase)?;
            records::of_base(project, lane, base, access)
        });
        let may_store = stores.then(|| {
            let head = selection.head.as_ref().ok_or(NotRecorded::NoCommit)?;
            let paths = select::uncommitted(project, head, own_output);
            if !paths.is_empty() {
                return Err(NotRecorded::Uncommitted { paths });
            }
            match (base.as_ref().filter(|_| !is_whole), selection.base.clone()) {
                (Some(Err(error)), _) => Err(NotRecorded::NoEarlierRecord(error.clone())),
                (Some(Ok(record)), Some(base)) if base != record.commit => {
                    Err(NotRecorded::OnlyOlderRecord { base, commit: record.commit.clone() })
                }
                _ => Ok(()),
            }
        });
        let commit = selection.head.clone().unwrap_or_default();
        let run = RunStamp { time: Timestamp::now(), commit };
        Self { run, lane: lane.into(), scope, base, may_store }
    }

    pub fn base_record(&self) -> Option<&BaseRecord> {
        self.base.as_ref()?.as_ref().ok()
    }

    pub fn error(&self) -> Option<&RecordError> {
        self.base.as_ref()?.as_ref().err()
    }

    /// The warning that `--record` is going to store nothing, if that is already known.
    pub fn early_warning(&self) -> Option<Warning> {
        self.may_store.clone()?.err().map(Warning::NotRecorded)
    }

    /// What to try outside the scope. Only the scope `change` has a plan.
    pub fn plan<'a>(
        &'a self,
        project: &'a Project,
        selection: &Selection,
    ) -> Option<RecheckPlan<'a>> {
        let record = self.base_record().filter(|_| self.scope == Some(ScopeMode::Change))?;
        let mut plan = RecheckPlan::new(project, selection, record);
        if let Some(Ok(())) = self.may_store {
            plan.add_work_for_record(project, selection);
        }
        Some(plan)
    }

    /// For `--record`, stores the record of HEAD or adds a warning that says why not.
    pub fn finish(&self, analysis: &mut Analysis) {
        let Some(may_store) = self.may_store.clone() else { return };
        match may_store.and_then(|()| self.store(analysis)) {
            Ok(update) => terminal::eprint_message(&update),
            Err(why) => analysis.judgement.warnings.push(Warning::NotRecorded(why)),
        }
    }

    fn store(&self, analysis: &Analysis) -> Result<HistoryUpdate, NotRecorded> {
        let Analysis { project, evidence, .. } = analysis;
        let repository = project.repository.as_ref().map_err(|_| NotRecorded::NoCommit)?;
        let touched = evidence.runs.manifests.values().flat_map(|manifest| &manifest.touched);
        let paths =
            Vec::from_iter(touched.filter(|path| project.may_affect_outcomes(path)).cloned());
        if !paths.is_empty() {
            return Err(NotRecorded::Uncommitted { paths });
        }

        let record = summary::record(analysis, self.base_record(), &self.run)?;
        let totals = &record.header.project;
        let update = HistoryUpdate::Recorded {
            commit: self.run.commit.clone(),
            mutants: totals.counts.total(),
            carried_over: totals.carried_over,
        };
        records::save(repository, &self.lane, record)
            .map_err(|cause| NotRecorded::Failed { cause })?;
        Ok(update)
    }
}
