use super::{Exit, give_up, output};
use crate::cli::SetBaseline;
use crate::finding::{BaselineFault, BaselineStep, Misuse, Reason, Unfit, Warning, Why};
use crate::git::Repository;
use crate::model::DEFAULT_LANE;
use crate::result::Document;
use crate::scope;
use crate::verdict::Verdict;

pub fn show(repository: Option<&Repository>, lane: &str) -> Result<Exit, Misuse> {
    match repository.ok_or(BaselineFault::NoRepository).and_then(|repository| repository.baseline(lane, None)) {
        Ok(baseline) => {
            baseline.unasked.into_iter().for_each(|cause| output::warn(&Warning::LocalBaseline { cause }));
            output::print(&format!("{}\n", baseline.commit)).map(|()| Exit::Success)
        }
        Err(fault) => Ok(give_up(&Reason::NoChange(Why::NoBaseline { lane: lane.into(), fault }))),
    }
}

pub fn set(repository: Option<&Repository>, options: &SetBaseline) -> Result<Exit, Misuse> {
    let (lane, revision) = match options.result.as_deref().map(super::read_result) {
        None => (options.lane.name().into(), Ok(options.revision.clone().unwrap_or("HEAD".into()))),
        Some(Err(exit)) => return Ok(exit),
        Some(Ok(result)) => (result.lane.clone(), good_head(result)),
    };
    if let Some(file) = options.result.as_ref().filter(|_| options.lane.given.as_ref().is_some_and(|it| *it != lane)) {
        return Err(Misuse::OtherLane { input: file.display().to_string(), lane });
    }
    let step = match revision {
        Ok(revision) => {
            let found = repository.and_then(|repository| Some((repository, repository.commit(&revision)?)));
            let (repository, commit) = found.ok_or(Misuse::UnknownCommit { revision })?;
            move_to(repository, lane, commit, options.push)
        }
        Err(why) => Ok(BaselineStep::Left { lane, why }),
    };
    super::finish(step)
}

/// A pull request's result says nothing of the commits between the baseline and its base.
fn good_head(Document { verdict, scope, lane, .. }: Document) -> Result<String, Unfit> {
    match verdict {
        Verdict::Fail | Verdict::Indeterminate => Err(Unfit::NotGood),
        _ if scope.mode != scope::Mode::All && !scope.since_baseline => Err(Unfit::OfAChange),
        // A lane with a name of its own may well be one engine's.
        _ if scope.only_engine.is_some() && lane == DEFAULT_LANE => Err(Unfit::OfOneEngine),
        _ => scope.head.ok_or(Unfit::NoCommit),
    }
}

fn move_to(repository: &Repository, lane: String, commit: String, push: bool) -> Result<BaselineStep, BaselineStep> {
    let remote = push.then(|| repository.usual_remote().ok_or(BaselineStep::NoRemote)).transpose()?;
    if let Err(cause) = repository.set_baseline(&lane, &commit) {
        return Err(BaselineStep::Failed { lane, cause });
    }
    if let Some(remote) = &remote
        && let Err(cause) = repository.push_baseline(&lane, &commit, remote)
    {
        return Err(BaselineStep::NotPushed { lane, remote: remote.clone(), cause });
    }
    Ok(BaselineStep::Set { lane, commit, remote })
}
