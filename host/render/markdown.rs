//! The body of a pull-request comment or of an issue.

use super::short_lists::{ResultView, ShortList};
use super::survivor_lists::SurvivorLists;
use super::{escape, filters, finish};
use crate::diagnostics::GATE_CHANGED;
use crate::model::Verdict;
use crate::schema::{CauseKind, Message, ResultDocument, Survivor};
use askama::Template;
use regex::Regex;
use std::sync::LazyLock;

/// The largest body that every forge accepts.
const MAX_BYTES: usize = 65_536;
/// One file gets only so many entries, so that it does not crowd out the others.
const MAX_PER_FILE: usize = 7;
/// How long a list is without `--limit`.
const DEFAULT_LIMIT: usize = 30;
/// A higher `--limit` has no further effect.
const MAX_LIMIT: usize = 1000;

/// The line of `report.md` that names the judged commit. No quoted text starts a line.
static COMMIT_LINE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^Commits?: `([0-9a-f]+\.\.)?(?<commit>[0-9a-f]{7,})`").expect("valid")
});

#[derive(Template)]
#[template(path = "report.md")]
struct MarkdownReport<'a> {
    /// The view's own lists do not have the `gate_warnings`.
    view: ResultView<'a>,
    gate_warnings: ShortList<&'a Message>,
    lists: SurvivorLists<'a>,
    kind: PostKind<'a>,
}

#[derive(Clone, Copy)]
enum PostKind<'a> {
    Comment,
    /// A comment on a commit that CI made from this last commit of the pull request.
    CommentOnBuild {
        pull_request_head: &'a str,
    },
    Issue,
}

#[derive(Template)]
#[template(path = "issue-title.txt")]
struct IssueTitle<'a> {
    lane: &'a str,
}

pub fn issue_title(lane: &str) -> String {
    IssueTitle { lane }.to_string()
}

/// `limit` is the most entries that the lists of survivors have.
pub fn comment(result: &ResultDocument, limit: Option<usize>) -> String {
    render(result, limit, PostKind::Comment)
}

/// Like [`comment`]. If CI judged another commit than the pull request's last one, such as the
/// forge's merge, the comment names both.
pub fn comment_on_commit(
    result: &ResultDocument,
    limit: Option<usize>,
    pull_request_head: Option<&str>,
) -> String {
    match (pull_request_head, &result.scope.head) {
        (Some(pull_request_head), Some(judged)) if !judged.starts_with(pull_request_head) => {
            render(result, limit, PostKind::CommentOnBuild { pull_request_head })
        }
        _ => comment(result, limit),
    }
}

/// Like [`comment`], and also names the commit that the change is measured from.
pub fn issue(result: &ResultDocument, limit: Option<usize>) -> String {
    render(result, limit, PostKind::Issue)
}

/// The commit that a comment or an issue is about. The comments of early releases name none.
pub fn commit_named_in(body: &str) -> Option<&str> {
    Some(COMMIT_LINE.captures(body)?.name("commit")?.as_str())
}

/// Shortens the lists until the body is small enough for a forge. The warnings about the gate are
/// shortened only when nothing else is left.
fn render(result: &ResultDocument, limit: Option<usize>, kind: PostKind) -> String {
    let about_change = result.warnings.iter().filter(|warning| warning.is_about_unjudged_change());
    let (about_gate, about_code): (Vec<_>, Vec<_>) =
        about_change.partition(|warning| warning.code == GATE_CHANGED);
    let limit = limit.unwrap_or(DEFAULT_LIMIT).min(MAX_LIMIT);
    let mut survivor_limit = limit.min(result.survivors.len());
    let mut other_limit = limit.max(DEFAULT_LIMIT);
    let mut gate_limit = about_gate.len().min(MAX_LIMIT);
    loop {
        let lists = SurvivorLists::new(result, survivor_limit, MAX_PER_FILE);
        let view = ResultView {
            change_warnings: ShortList::new(about_code.iter().copied(), other_limit),
            ..ResultView::new(result, other_limit)
        };
        let gate_warnings = ShortList::new(about_gate.iter().copied(), gate_limit);
        let body = finish(&MarkdownReport { view, gate_warnings, lists, kind });
        if body.len() <= MAX_BYTES {
            return body;
        }
        if survivor_limit > 0 || other_limit > 0 {
            survivor_limit = survivor_limit * 3 / 4;
            other_limit = other_limit * 3 / 4;
        } else if gate_limit > 0 {
            gate_limit = gate_limit * 3 / 4;
        } else {
            return body;
        }
    }
}

impl MarkdownReport<'_> {
    /// The address of the survivor's line on the forge.
    fn link(&self, survivor: &Survivor) -> Option<String> {
        let base = self.view.result.scope.source_url.as_ref()?;
        let path = escape::url_path(survivor.file.as_ref()?);
        match survivor.line {
            Some(line) => Some(format!("{base}{path}#L{line}")),
            None => Some(format!("{base}{path}")),
        }
    }

    /// If nothing tells which survivors are the author's, they matter only if the gate fails.
    fn folds_all(&self) -> bool {
        let result = self.view.result;
        result.verdict != Verdict::Fail && result.changed_lines.is_none() && result.new.is_none()
    }

    /// Whether the only reason is the missed threshold, which the score already gives.
    fn score_gives_only_reason(&self) -> bool {
        let result = self.view.result;
        let misses_threshold =
            result.score.zip(result.threshold).is_some_and(|(score, threshold)| score < threshold);
        result.verdict == Verdict::Fail && result.reasons.len() == 1 && misses_threshold
    }
}
