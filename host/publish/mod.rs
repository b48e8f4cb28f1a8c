//! Keeps one comment or one issue of a lane in step with its latest result.

pub mod ledger;

use crate::diagnostics::{PostError, Posted};
use crate::forge::{ForgeClient, Post, PostTarget};
use crate::model::Verdict;
use crate::schema::ResultDocument;
use std::thread;
use std::time::{Duration, Instant};

/// How much longer a forge that was slow to answer is given to finish.
const AFTERWORK: Duration = Duration::from_secs(10);

/// What a result calls for.
#[derive(Clone, Copy, PartialEq)]
enum Action {
    Show,
    /// Only so that an earlier result does not stand.
    Correct,
    Close,
}

/// The first line of `body` is the lane's marker.
pub fn publish(
    board: &ForgeClient,
    result: &ResultDocument,
    body: &str,
) -> Result<Posted, PostError> {
    let wish = match (&board.topic, result.verdict) {
        (PostTarget::Comment { .. }, Verdict::NotApplicable) => Action::Correct,
        (PostTarget::Comment { .. }, _) | (_, Verdict::Fail | Verdict::Indeterminate) => {
            Action::Show
        }
        (_, Verdict::NotApplicable) if !result.scope.since_baseline => return Ok(Posted::Nothing),
        _ => Action::Close,
    };
    let (marker, author) = (body.lines().next().unwrap_or_default(), board.author()?);
    let (mut pauses, mut last_try) = (crate::forge::PAUSES.into_iter(), None);
    loop {
        let mut ours = board.posts()?;
        ours.retain(|post| {
            post.author.eq_ignore_ascii_case(&author) && post.body.trim_start().starts_with(marker)
        });
        if !ours.is_empty() || wish != Action::Show {
            // Two jobs at once can each have made one, and neither may go on showing an old result.
            return ours
                .iter()
                .try_fold(Posted::Nothing, |_, post| revise(board, post, body, wish));
        }
        last_try.map_or(Ok(()), Err)?;
        let start = Instant::now();
        match board.create(body) {
            // It may be there all the same, so the list is read again before anything else.
            Err(error @ PostError::NoAnswer { .. }) => {
                thread::sleep(pauses.next().unwrap_or_default() + start.elapsed().min(AFTERWORK));
                last_try = (pauses.len() == 0).then_some(error);
            }
            Ok(post) if !post.author.eq_ignore_ascii_case(&author) => {
                return Ok(Posted::CreatedByOtherAuthor { url: post.url, author: post.author });
            }
            outcome => return outcome.map(|post| Posted::Created { url: post.url }),
        }
    }
}

fn revise(board: &ForgeClient, post: &Post, body: &str, wish: Action) -> Result<Posted, PostError> {
    // Forges change line ends, and drop white space from the end.
    let is_same =
        post.body.trim().lines().map(str::trim_end).eq(body.trim().lines().map(str::trim_end));
    let url = post.url.clone();
    match wish {
        Action::Close => board.edit(post, body, true).map(|()| Posted::Closed { url }),
        _ if is_same => Ok(Posted::Unchanged { url }),
        _ => board.edit(post, body, false).map(|()| Posted::Edited { url }),
    }
}
