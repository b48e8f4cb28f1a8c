//! The body of a pull-request comment or of an issue.

use super::order::{self, SurvivorsOfLine};
use super::short_lists::{ResultView, ShortList};
use super::survivor_entry::SurvivorEntry;
use super::{escape, filters, finish};
use crate::diagnostics::GATE_CHANGED;
use crate::model::Verdict;
use crate::schema::{Message, ResultDocument, Survivor};
use askama::Template;
use regex::Regex;
use std::collections::HashMap;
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
    /// The survivors that the change's author should look at.
    open: SurvivorSection<'a>,
    /// The other survivors, which are hidden until the reader unfolds them.
    folded: SurvivorSection<'a>,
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

#[derive(Default)]
struct SurvivorSection<'a> {
    entries: Vec<SurvivorEntry<'a>>,
    /// How many of the section's survivors have no entry that stands for them.
    unshown: u64,
}

pub fn issue_title(lane: &str) -> String {
    IssueTitle { lane }.to_string()
}

/// `limit` is the most source lines whose survivors are listed.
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
    let lines = order::by_line(&result.survivors);
    let about_change = result.warnings.iter().filter(|warning| warning.is_about_unjudged_change());
    let (about_gate, about_code): (Vec<_>, Vec<_>) =
        about_change.partition(|warning| warning.code == GATE_CHANGED);
    let limit = limit.unwrap_or(DEFAULT_LIMIT).min(MAX_LIMIT);
    let mut survivor_limit = limit.min(lines.len());
    let mut other_limit = limit.max(DEFAULT_LIMIT);
    let mut gate_limit = about_gate.len().min(MAX_LIMIT);
    loop {
        let [open, folded] = sections(result, &lines, survivor_limit);
        let view = ResultView {
            change_warnings: ShortList::new(about_code.iter().copied(), other_limit),
            ..ResultView::new(result, other_limit)
        };
        let gate_warnings = ShortList::new(about_gate.iter().copied(), gate_limit);
        let body = finish(&MarkdownReport { view, gate_warnings, open, folded, kind });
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

/// The open section and the folded one, with at most `limit` entries between them.
fn sections<'a>(
    result: &ResultDocument,
    lines: &[SurvivorsOfLine<'a>],
    limit: usize,
) -> [SurvivorSection<'a>; 2] {
    // If the gate fails and no survivor is new, the author may have to kill any of them.
    let are_all_open = result.verdict == Verdict::Fail && result.new.unwrap_or(0) == 0;
    let mut open = SurvivorSection::default();
    let mut folded = SurvivorSection::default();
    let mut entries_by_file: HashMap<_, usize> = HashMap::new();
    for &SurvivorsOfLine { first, more } in lines {
        let has_room = open.entries.len() + folded.entries.len() < limit;
        let section = if are_all_open || first.is_new() { &mut open } else { &mut folded };
        let entries_of_file = entries_by_file.entry(&first.file).or_default();
        if has_room && (*entries_of_file < MAX_PER_FILE || first.file.is_none()) {
            *entries_of_file += 1;
            section.entries.push(SurvivorEntry::new(first, more));
        } else {
            section.unshown += 1 + more as u64;
        }
    }

    let only_tallied = result.survivor_count().saturating_sub(result.survivors.len() as u64);
    if are_all_open {
        open.unshown += only_tallied;
    } else {
        folded.unshown += only_tallied;
    }
    [open, folded]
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

    /// Whether the only reason is the missed threshold, which the headline already gives.
    fn headline_gives_only_reason(&self) -> bool {
        let result = self.view.result;
        let misses_threshold =
            result.score.zip(result.threshold).is_some_and(|(score, threshold)| score < threshold);
        result.verdict == Verdict::Fail && result.reasons.len() == 1 && misses_threshold
    }
}

impl SurvivorSection<'_> {
    fn total(&self) -> u64 {
        self.unshown + self.entries.iter().map(SurvivorEntry::survivors).sum::<u64>()
    }
}
