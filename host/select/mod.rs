//! Which production files a change answers for. `select` prints this, and `report` judges by it.

mod request;
mod targets;
mod triggers;

pub use request::Request;

use crate::ci;
use crate::disguise::Disguise;
use crate::finding::{BaseFault, BaselineFault, DiffFault, Misuse, Warning, Why};
use crate::git::{self, Change, Repository};
use crate::progress::{Stage, Task};
use crate::project::{self, Project};
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::{BTreeMap, HashSet};

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Selected,
    Full,
    Skip,
}

pub struct Selection {
    pub mode: Mode,
    pub why: Why,
    pub base: Option<String>,
    pub head: Option<String>,
    pub since_baseline: bool,
    pub paths: Vec<String>,
    /// Every file that was added or changed, by its head path. None if there is no diff.
    pub changes: Option<BTreeMap<String, Change>>,
    /// The packages whose tests changed.
    pub retested: HashSet<String>,
    /// The file that the changes were read from.
    pub diff_file: Option<String>,
    /// The change that was asked about cannot be seen, and judging everything would answer another question.
    pub is_blind: bool,
    pub warnings: Vec<Warning>,
}

/// `own_output` are files that this very run writes, which are no change.
pub fn select(project: &Project, request: &Request, own_output: &[String]) -> Result<Selection, Misuse> {
    let (_stage, pull_request) = (Stage::new(Task::Diffing, 0), ci::pull_request());
    let found = match (request, &pull_request) {
        (Request::Targets(given), _) => return Ok(of_targets(project, targets::resolve(project, given)?)),
        (Request::Baseline { lane, commit }, _) => return Ok(since_baseline(project, lane, commit, own_output)),
        (Request::Diff { file, text }, _) => read_diff(project, file, text).map(|changes| (None, changes)),
        (Request::Base(revision), _) => since(project, revision, |repository| {
            let base = repository.base_from(revision)?;
            // A build can judge a repository other than its own.
            let is_own =
                |it: &&ci::PullRequest| it.built.as_ref().is_some_and(|built| repository.commit(built).is_some());
            pull_request.as_ref().filter(is_own).map_or(Ok(()), |it| repository.check_holds(it)).map(|()| base)
        }),
        (Request::Unsaid, Some(it)) => since(project, it.target.as_deref().unwrap_or_default(), |repository| {
            let base = repository.base_of(it);
            repository.check_holds(it).and(base)
        }),
        (Request::Unsaid, None) | (Request::Nothing, _) => Err(Why::NoDiffAsked),
    };
    Ok(match found {
        Ok((base, changes)) => {
            let diff_file = if let Request::Diff { file, .. } = request { Some(file.clone()) } else { None };
            let empty = diff_file.clone().filter(|_| changes.is_empty()).map(|file| Warning::EmptyDiff { file });
            let mut selection = of_changes(project, without_output(project, changes, own_output), true);
            selection.warnings.extend(empty);
            Selection { base, diff_file, ..selection }
        }
        Err(why) => Selection {
            is_blind: !matches!(request, Request::Unsaid | Request::Nothing)
                || matches!(why, Why::NoBase { fault: BaseFault::HeadAbsent(_), .. }),
            ..Selection::new(project, Mode::Full, why, all_production(project))
        },
    })
}

impl Selection {
    /// The changes, unless they are only files that the user named.
    pub fn diff(&self) -> Option<&BTreeMap<String, Change>> {
        self.changes.as_ref().filter(|_| !matches!(self.why, Why::Targets { .. }))
    }

    /// This is a pull request, but what it changed could not be found out.
    pub fn has_lost_base(&self) -> bool {
        matches!(self.why, Why::NoBase { .. }) && !self.is_blind
    }

    fn new(project: &Project, mode: Mode, why: Why, paths: Vec<String>) -> Self {
        let head = project.repository.as_ref().ok().and_then(|repository| repository.commit("HEAD"));
        let warnings = project.unused_globs().map(|glob| Warning::UnusedGlob { glob }).collect();
        Self {
            mode,
            why,
            base: None,
            head,
            since_baseline: false,
            paths,
            changes: None,
            retested: HashSet::new(),
            diff_file: None,
            is_blind: false,
            warnings,
        }
    }
}

fn since(
    project: &Project,
    name: &str,
    find_base: impl FnOnce(&Repository) -> Result<String, BaseFault>,
) -> Result<(Option<String>, Vec<Change>), Why> {
    let read = || {
        let repository = project.repository.as_ref().map_err(Clone::clone)?;
        let base = find_base(repository)?;
        let changes = repository.changes(&base, |path| project.tree.has(path) && project.is_production(path));
        Ok((Some(base), changes.map_err(BaseFault::GitFailed)?))
    };
    read().map_err(|fault| Why::NoBase { base: name.into(), fault })
}

/// Neither a changed test nor a lost baseline turns a nightly delta into a sweep of everything.
fn since_baseline(project: &Project, lane: &str, commit: &Option<String>, own_output: &[String]) -> Selection {
    let read = || {
        let repository = project.repository.as_ref().map_err(|_| BaselineFault::NoRepository);
        let baseline = repository.and_then(|repository| repository.baseline(lane, commit.clone()));
        let baseline = baseline.map_err(|fault| Why::NoBaseline { lane: lane.into(), fault })?;
        let (base, changes) = since(project, &baseline.commit, |_| Ok(baseline.commit.clone()))?;
        let mut selection = of_changes(project, without_output(project, changes, own_output), false);
        selection.warnings.extend(baseline.unasked.map(|cause| Warning::LocalBaseline { cause }));
        Ok(Selection { base, ..selection })
    };
    let blind = |why| Selection { is_blind: true, ..Selection::new(project, Mode::Skip, why, Vec::new()) };
    Selection { since_baseline: true, ..read().unwrap_or_else(blind) }
}

fn read_diff(project: &Project, file: &str, text: &Result<String, String>) -> Result<Vec<Change>, Why> {
    let read = || {
        let text = text.as_ref().map_err(|cause| DiffFault::Unreadable(cause.clone()))?;
        let changes = git::parse_patch(text).map_err(|fault| match fault {
            DiffFault::NotADiff => Disguise::of(text).map_or(fault, DiffFault::Disguised),
            _ => fault,
        })?;
        // A diff made in a subfolder, or the wrong way round, would select nothing and so pass.
        let gone: HashSet<_> = changes.iter().filter(|it| it.old != it.new).filter_map(|it| it.old.as_ref()).collect();
        let is_absent = |path: &&String| {
            project.is_known_source(path) && !gone.contains(path) && !project.tree.root.join(path).exists()
        };
        match changes.iter().filter_map(|change| change.new.as_ref()).find(is_absent) {
            Some(path) => Err(DiffFault::Disagrees { path: path.clone() }),
            None => Ok(changes),
        }
    };
    read().map_err(|fault| Why::BadDiff { file: file.into(), fault })
}

fn without_output(project: &Project, mut changes: Vec<Change>, own_output: &[String]) -> Vec<Change> {
    // Copies of source are known already. Any other report can only be mistaken for a test.
    let untracked = project.repository.iter().flat_map(|repository| &repository.status.untracked);
    let among_tests: Vec<_> = untracked.map(String::as_str).filter(|path| project.is_test(path)).collect();
    let reports = project::engine_output(&project.tree, &among_tests, project.plugins.iter());
    let is_output =
        |path: &String| project.copies.contains(path) || reports.contains(path) || own_output.contains(path);
    for change in &mut changes {
        change.new.take_if(|path| is_output(path));
        change.old.take_if(|path| is_output(path));
    }
    changes
}

fn all_production(project: &Project) -> Vec<String> {
    project.production().into_iter().map(Into::into).collect()
}

fn of_targets(project: &Project, paths: Vec<String>) -> Selection {
    let changes = Some(paths.iter().map(|path| (path.clone(), Change::added(path))).collect());
    Selection { changes, ..Selection::new(project, Mode::Selected, Why::Targets { files: paths.len() }, paths) }
}

fn of_changes(project: &Project, changes: Vec<Change>, may_widen: bool) -> Selection {
    let widened = may_widen.then(|| triggers::why_full(project, &changes)).flatten();
    let tests = changes.iter().flat_map(Change::paths).filter(|path| project.is_test(path));
    let retested = tests.map(|path| project.package_of(path).into()).collect();
    let mut by_path = BTreeMap::new();
    for change in changes {
        if let Some(path) = change.new.clone() {
            // In a series of patches a file can come twice, and the first one's line numbers no longer hold.
            by_path.entry(path).and_modify(|first: &mut Change| first.hunks = None).or_insert(change);
        }
    }
    let changed = |test: &dyn Fn(&str) -> bool| by_path.keys().filter(|path| test(path)).cloned().collect::<Vec<_>>();
    let selected = changed(&|path| project.is_production(path));
    let unknown = changed(&|path| {
        project.is_source(path) && !project.is_known_source(path) && project.lies_like_production(path)
    });
    let outside = changed(&|path| {
        project.is_known_source(path) && project.lies_like_production(path) && !project.is_packaged(path)
    });
    let selection = match widened {
        Some(why) => Selection::new(project, Mode::Full, why, all_production(project)),
        None if selected.is_empty() => Selection::new(project, Mode::Skip, Why::NoProductionChanged, selected),
        None => Selection::new(project, Mode::Selected, Why::Changed { files: selected.len() }, selected),
    };
    let mut selection = Selection { changes: Some(by_path), retested, ..selection };
    selection.warnings.extend((!unknown.is_empty()).then_some(Warning::UnknownLanguage { paths: unknown }));
    selection.warnings.extend((!outside.is_empty()).then_some(Warning::OutsidePackages { paths: outside }));
    selection
}
