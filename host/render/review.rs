//! The comments of a review, each about the survivors of one line.

use super::survivor_entry::SurvivorEntry;
use super::survivor_lists::is_old;
use super::{filters, finish, order};
use crate::diagnostics::LeftOut;
use crate::model::MutantId;
use crate::schema::{ResultDocument, Survivor};
use askama::Template;

/// How many of a line's survivors its comment shows.
const MAX_SHOWN: usize = 3;
/// How many ids a marker has. A generated line can have thousands of survivors.
const MAX_MARKED: usize = 100;
/// A comment starts with `<!-- mutjury-review:LANE ID ID -->`. The markers are on pull requests, so
/// their form must not change.
const MARKER_START: &str = "<!-- mutjury-review:";
const MARKER_END: &str = "-->";
/// This word follows the ids in the marker once all of their survivors are gone.
const GONE: &str = "gone";

/// The hidden first line of a comment, by which a later run recognises it.
pub struct CommentMarker {
    pub lane: String,
    pub ids: Vec<MutantId>,
    /// Whether the comment already says that its survivors are gone.
    pub is_gone: bool,
}

#[derive(Template)]
#[template(path = "review/comment.md")]
struct LineComment<'a> {
    lane: &'a str,
    count: usize,
    entries: Vec<SurvivorEntry<'a>>,
}

#[derive(Template)]
#[template(path = "review/gone.md")]
struct GoneNote;

#[derive(Template)]
#[template(path = "review/body.md")]
struct ReviewBody<'a> {
    lane: &'a str,
    commit: &'a str,
    lines: usize,
    left_out: &'a LeftOut,
}

#[derive(Template)]
#[template(path = "review/dry-run.txt")]
struct DryRun<'a> {
    comments: &'a [(&'a str, u32, String)],
    left_out: &'a LeftOut,
}

impl CommentMarker {
    pub fn read(body: &str) -> Option<Self> {
        let line = body.trim_start().lines().next()?.trim_end();
        let mut words = line.strip_prefix(MARKER_START)?.strip_suffix(MARKER_END)?.split(' ');
        let lane = words.next()?.into();
        let is_gone = words.clone().any(|word| word == GONE);
        Some(Self { lane, ids: words.filter_map(MutantId::parse).collect(), is_gone })
    }

    fn line(&self) -> String {
        let mut words = vec![self.lane.clone()];
        words.extend(self.ids.iter().take(MAX_MARKED).map(MutantId::to_string));
        words.extend(self.is_gone.then(|| GONE.into()));
        format!("{MARKER_START}{} {MARKER_END}\n", words.join(" "))
    }
}

/// The survivors that the change is answerable for, with the most relevant first.
pub fn own_survivors<'a>(result: &'a ResultDocument) -> Vec<&'a Survivor<'a>> {
    let mut survivors = order::ranked(&result.survivors);
    survivors.retain(|survivor| !is_old(result, survivor));
    survivors
}

/// The comment on one line.
pub fn comment(lane: &str, survivors: &[&Survivor]) -> String {
    let ids = survivors.iter().filter_map(|survivor| MutantId::parse(&survivor.id)).collect();
    let marker = CommentMarker { lane: lane.into(), ids, is_gone: false };
    let shown = survivors.iter().take(MAX_SHOWN);
    let entries = shown.map(|survivor| SurvivorEntry::new(survivor, 0)).collect();
    marker.line() + &finish(&LineComment { lane, count: survivors.len(), entries })
}

/// A comment with a note that its survivors are gone. The rest stays, because replies refer to it.
pub fn comment_on_gone(marker: &CommentMarker, body: &str) -> String {
    let marker =
        CommentMarker { lane: marker.lane.clone(), ids: marker.ids.clone(), is_gone: true };
    let (_, text) = body.trim_start().split_once('\n').unwrap_or_default();
    format!("{}{}\n{text}", marker.line(), finish(&GoneNote))
}

/// The text above a review's comments. It names the commit, because it is never updated.
pub fn body(lane: &str, commit: &str, lines: usize, left_out: &LeftOut) -> String {
    finish(&ReviewBody { lane, commit, lines, left_out })
}

/// Each comment has a path, a line and a body.
pub fn dry_run(comments: &[(&str, u32, String)], left_out: &LeftOut) -> String {
    finish(&DryRun { comments, left_out })
}

#[cfg(test)]
mod tests {
    use super::*;

    const BODY: &str = "<!-- mutjury-review:web/unit 0e1dabf9314d 821c52fc3b2f --> \r\ntext";

    #[test]
    fn a_marker_gives_its_lane_and_ids_and_keeps_them_when_the_survivors_are_gone() {
        let marker = CommentMarker::read(BODY).unwrap();
        assert_eq!(
            (marker.lane.as_str(), marker.ids.len(), marker.is_gone),
            ("web/unit", 2, false)
        );
        let body = comment_on_gone(&marker, BODY);
        let gone = CommentMarker::read(&body).unwrap();
        assert!(gone.is_gone && gone.ids == marker.ids && body.ends_with("\n\ntext"));
    }

    #[test]
    fn a_quoted_marker_and_that_of_the_summary_comment_are_none() {
        for body in [&format!("> {BODY}"), &format!("See\n{BODY}"), "<!-- mutjury:default -->", ""]
        {
            assert!(CommentMarker::read(body).is_none(), "{body}");
        }
    }
}
