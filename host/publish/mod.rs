//! Keeps one comment or one issue of a lane in step with its latest result.

mod address;
mod board;
mod http;

pub use address::{Address, Given};
pub use board::{Board, Topic};

use crate::finding::{PostFault, Posted};
use crate::result::Document;
use crate::verdict::Verdict;
use std::thread;
use std::time::{Duration, Instant};

/// How much longer a forge that was slow to answer is given to finish.
const AFTERWORK: Duration = Duration::from_secs(10);

/// What a result calls for.
#[derive(Clone, Copy, PartialEq)]
enum Wish {
    Show,
    /// Only so that an earlier result does not stand.
    Correct,
    Close,
}

/// The first line of `body` is the lane's marker.
pub fn publish(board: &Board, result: &Document, body: &str) -> Result<Posted, PostFault> {
    let wish = match (&board.topic, result.verdict) {
        (Topic::Comment { .. }, Verdict::NotApplicable) => Wish::Correct,
        (Topic::Comment { .. }, _) | (_, Verdict::Fail | Verdict::Indeterminate) => Wish::Show,
        (_, Verdict::NotApplicable) if !result.scope.since_baseline => return Ok(Posted::Nothing),
        _ => Wish::Close,
    };
    let (marker, author) = (body.lines().next().unwrap_or_default(), board.author()?);
    let (mut pauses, mut last_try) = (http::PAUSES.into_iter(), None);
    loop {
        let mut ours = board.posts()?;
        ours.retain(|post| post.author.eq_ignore_ascii_case(&author) && post.body.trim_start().starts_with(marker));
        if !ours.is_empty() || wish != Wish::Show {
            // Two jobs at once can each have made one, and neither may go on showing an old result.
            return ours.iter().try_fold(Posted::Nothing, |_, post| revise(board, post, body, wish));
        }
        last_try.map_or(Ok(()), Err)?;
        let start = Instant::now();
        match board.create(body) {
            // It may be there all the same, so the list is read again before anything else.
            Err(fault @ PostFault::Unsure { .. }) => {
                thread::sleep(pauses.next().unwrap_or_default() + start.elapsed().min(AFTERWORK));
                last_try = (pauses.len() == 0).then_some(fault);
            }
            Ok(post) if !post.author.eq_ignore_ascii_case(&author) => {
                return Ok(Posted::AsAnother { url: post.url, author: post.author });
            }
            outcome => return outcome.map(|post| Posted::Created { url: post.url }),
        }
    }
}

fn revise(board: &Board, post: &board::Post, body: &str, wish: Wish) -> Result<Posted, PostFault> {
    // Forges change line ends, and drop white space from the end.
    let is_same = post.body.trim().lines().map(str::trim_end).eq(body.trim().lines().map(str::trim_end));
    let url = post.url.clone();
    match wish {
        Wish::Close => board.edit(post, body, true).map(|()| Posted::Closed { url }),
        _ if is_same => Ok(Posted::Unchanged { url }),
        _ => board.edit(post, body, false).map(|()| Posted::Edited { url }),
    }
}
