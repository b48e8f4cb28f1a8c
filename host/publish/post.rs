//! Keeps a lane's one comment, or its one issue, up to date with the lane's latest result.

use super::baseline;
use super::order::CommitOrder;
use crate::diagnostics::{PostError, Posted, SkipReason};
use crate::forge::{ForgeClient, Post, PostTarget, RETRY_PAUSES};
use crate::git::Repository;
use crate::model::Verdict;
use crate::render::markdown;
use crate::schema::{Message, ResultDocument};
use log::debug;
use std::time::{Duration, Instant};

/// A forge that was slow and gave no answer may still be creating the post. It is given as long
/// again to finish, up to this limit.
const MAX_EXTRA_WAIT: Duration = Duration::from_secs(10);

/// What a result calls for.
#[derive(Clone, Copy, Debug, PartialEq)]
enum PostAction {
    CreateOrEdit,
    /// The result is not worth a new post, but a post must not go on showing an earlier result.
    EditOnly,
    Close,
}

/// How an attempt to create a post ended.
enum Creation {
    Answered(Post),
    /// The forge gave no answer, but now lists these posts of the lane.
    Listed(Vec<Post>),
}

/// The first line of `body` is the lane's marker, by which the post is found again. `repository`
/// helps to tell which of two commits is the newer.
pub fn update(
    client: &ForgeClient,
    repository: Option<&Repository>,
    result: &ResultDocument,
    body: &str,
) -> Result<Posted, PostError> {
    let action = match action_for(&client.target, result) {
        Ok(action) => action,
        Err(reason) => return Ok(Posted::NotClosed { reason }),
    };
    let author = client.author()?;
    let mut posts = own_posts(client, &author, body)?;
    if posts.is_empty() && action == PostAction::CreateOrEdit {
        match create(client, &author, body)? {
            Creation::Answered(post) => return Ok(created(post, &author)),
            Creation::Listed(listed) => posts = listed,
        }
    }
    edit_all(client, repository, &posts, body, action)
}

/// Fails if the result is green but does not show that the lane's issue is fixed.
fn action_for(target: &PostTarget, result: &ResultDocument) -> Result<PostAction, SkipReason> {
    match target {
        PostTarget::Comment { .. } => {
            let has_unjudged_change = result.warnings.iter().any(Message::is_about_unjudged_change);
            if result.verdict == Verdict::NotApplicable && !has_unjudged_change {
                Ok(PostAction::EditOnly)
            } else {
                Ok(PostAction::CreateOrEdit)
            }
        }
        PostTarget::Issue { .. } => match baseline::next_commit(result) {
            Ok(_) => Ok(PostAction::Close),
            Err(SkipReason::NotGreen) => Ok(PostAction::CreateOrEdit),
            Err(reason) => Err(reason),
        },
    }
}

/// The posts of this lane. The author must match too, because anyone can paste a marker.
fn own_posts(client: &ForgeClient, author: &str, body: &str) -> Result<Vec<Post>, PostError> {
    let marker = body.lines().next().unwrap_or_default();
    let mut posts = client.posts()?;
    posts.retain(|post| {
        post.author.eq_ignore_ascii_case(author) && post.body.trim_start().starts_with(marker)
    });
    debug!("posts by the token's account that start with {marker}: {}", posts.len());
    Ok(posts)
}

/// A request that gets no answer may have created the post all the same. So the posts are listed
/// again before each further attempt, and before giving up.
fn create(client: &ForgeClient, author: &str, body: &str) -> Result<Creation, PostError> {
    let mut attempts = 0;
    loop {
        let start = client.clock().now();
        let no_answer = match client.create(body) {
            Ok(post) => return Ok(Creation::Answered(post)),
            Err(error @ PostError::NoAnswer { .. }) => error,
            Err(error) => return Err(error),
        };
        wait_after_no_answer(client, start, attempts);
        attempts += 1;

        let posts = own_posts(client, author, body)?;
        if !posts.is_empty() {
            return Ok(Creation::Listed(posts));
        }
        if attempts == RETRY_PAUSES.len() {
            return Err(no_answer);
        }
    }
}

/// `start` is when the request was sent, and `attempts` is how many were sent before it.
pub(super) fn wait_after_no_answer(client: &ForgeClient, start: Instant, attempts: usize) {
    let time_taken = client.clock().now() - start;
    client.clock().sleep(RETRY_PAUSES[attempts] + time_taken.min(MAX_EXTRA_WAIT));
}

/// A post by another account than the expected one would not be found again, so the user is told.
fn created(post: Post, expected_author: &str) -> Posted {
    if post.author.eq_ignore_ascii_case(expected_author) {
        Posted::Created { url: post.url }
    } else {
        Posted::CreatedByOtherAuthor { url: post.url, author: post.author }
    }
}

/// Two jobs that ran at once can each have created a post, and neither post may go on showing an
/// old result. Returns what happened to the last post.
fn edit_all(
    client: &ForgeClient,
    repository: Option<&Repository>,
    posts: &[Post],
    body: &str,
    action: PostAction,
) -> Result<Posted, PostError> {
    let order = CommitOrder { client, repository };
    let mut outcome = Posted::Nothing;
    for post in posts {
        let url = post.url.clone();
        if let Some(judged) = markdown::commit_named_in(body)
            && order.is_outdated(judged, markdown::commit_named_in(&post.body))?
        {
            outcome = Posted::KeptNewer { url };
        } else if action == PostAction::Close {
            client.close(post, body)?;
            outcome = Posted::Closed { url };
        } else if is_same_text(&post.body, body) {
            outcome = Posted::Unchanged { url };
        } else {
            client.edit(post, body)?;
            outcome = Posted::Edited { url };
        }
    }
    Ok(outcome)
}

/// Forges change line endings, and drop white space from the end.
pub(super) fn is_same_text(one: &str, other: &str) -> bool {
    one.trim().lines().map(str::trim_end).eq(other.trim().lines().map(str::trim_end))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::forge::ForgeKind;
    use crate::forge::mock::{MockForge, Reply, reply};
    use crate::model::ScopeMode;
    use crate::publish::result_of_full_run;
    use serde_json::{Value, json};

    const BODY: &str = "<!-- lane -->\nnew result\n";
    const COMMENT: PostTarget = PostTarget::Comment { pull_request: 7 };

    fn comment(id: u64, author: &str, body: &str) -> Value {
        json!({"id": id, "user": {"login": author}, "body": body})
    }

    fn no_comments() -> Reply {
        reply(200, json!([]))
    }

    fn server_error() -> Reply {
        reply(502, json!({}))
    }

    fn comment_on_a_fail(forge: &MockForge) -> Result<Posted, PostError> {
        update(
            &forge.client(ForgeKind::Github, COMMENT),
            None,
            &result_of_full_run(Verdict::Fail),
            BODY,
        )
    }

    fn methods(forge: &MockForge) -> Vec<String> {
        forge.requests().iter().map(|request| request.split(' ').next().unwrap().into()).collect()
    }

    #[test]
    fn a_comment_is_created_for_every_verdict_but_not_applicable() {
        let action = |verdict| action_for(&COMMENT, &result_of_full_run(verdict)).unwrap();
        assert_eq!(action(Verdict::NotApplicable), PostAction::EditOnly);
        for verdict in [Verdict::Pass, Verdict::Fail, Verdict::Indeterminate] {
            assert_eq!(action(verdict), PostAction::CreateOrEdit);
        }
    }

    #[test]
    fn an_issue_is_closed_only_by_a_result_that_could_move_the_baseline() {
        let action = |verdict, since_baseline| {
            let mut result = result_of_full_run(verdict);
            result.scope.mode = ScopeMode::Files;
            result.scope.since_baseline = since_baseline;
            action_for(&PostTarget::Issue { title: "t".into() }, &result)
        };
        for green in [Verdict::Pass, Verdict::NotApplicable] {
            assert_eq!(action(green, true), Ok(PostAction::Close));
            assert_eq!(action(green, false), Err(SkipReason::JudgesAChange));
        }
        for bad in [Verdict::Fail, Verdict::Indeterminate] {
            assert_eq!(action(bad, false), Ok(PostAction::CreateOrEdit));
        }
    }

    #[test]
    fn only_the_lanes_own_posts_that_differ_are_edited() {
        let comments = json!([
            comment(1, "someone", "<!-- lane -->\nold"),
            comment(2, "bot", "<!-- other lane -->\nold"),
            comment(3, "bot", "<!-- lane --> \r\nnew result"),
            comment(4, "BOT", "<!-- lane -->\nold"),
        ]);
        let forge = MockForge::start([reply(200, comments), reply(200, comment(4, "bot", BODY))]);
        assert!(matches!(comment_on_a_fail(&forge), Ok(Posted::Edited { .. })));
        assert_eq!(forge.requests()[1..], ["PATCH /repos/acme/shop/issues/comments/4"]);
    }

    #[test]
    fn a_post_that_was_created_without_an_answer_is_not_created_again() {
        let listed = reply(200, json!([comment(1, "bot", BODY)]));
        let forge = MockForge::start([no_comments(), server_error(), listed]);
        assert!(matches!(comment_on_a_fail(&forge), Ok(Posted::Unchanged { .. })));
        assert_eq!(methods(&forge), ["GET", "POST", "GET"]);
    }

    #[test]
    fn a_post_is_created_again_once_the_list_shows_that_it_is_missing() {
        let created = reply(201, comment(1, "bot", BODY));
        let forge = MockForge::start([no_comments(), server_error(), no_comments(), created]);
        assert!(matches!(comment_on_a_fail(&forge), Ok(Posted::Created { .. })));
        assert_eq!(methods(&forge), ["GET", "POST", "GET", "POST"]);
        assert_eq!(forge.seconds_slept(), [1]);
    }

    #[test]
    fn creating_is_given_up_after_three_attempts_and_a_last_look_at_the_list() {
        let mut replies = vec![no_comments()];
        for _ in 0..4 {
            replies.extend([server_error(), no_comments()]);
        }
        let forge = MockForge::start(replies);
        assert!(matches!(comment_on_a_fail(&forge), Err(PostError::NoAnswer { .. })));
        assert_eq!(methods(&forge), ["GET", "POST", "GET", "POST", "GET", "POST", "GET"]);
        assert_eq!(forge.seconds_slept(), [1, 2, 4]);
    }

    #[test]
    fn a_slow_forge_is_given_as_long_again_but_at_most_ten_seconds() {
        let forge = MockForge::start([
            no_comments(),
            server_error().after_seconds(3),
            no_comments(),
            server_error().after_seconds(30),
            reply(200, json!([comment(1, "bot", BODY)])),
        ]);
        assert!(matches!(comment_on_a_fail(&forge), Ok(Posted::Unchanged { .. })));
        assert_eq!(forge.seconds_slept(), [1 + 3, 2 + 10]);
    }
}
