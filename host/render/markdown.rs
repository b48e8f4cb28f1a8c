//! The body of a pull-request comment or of an issue.

use super::order::{self, SurvivorsOfLine};
use super::short_lists::ResultView;
use super::survivor_entry::SurvivorEntry;
use super::{escape, filters, finish};
use crate::model::Verdict;
use crate::schema::{ResultDocument, Survivor};
use askama::Template;
use std::collections::HashMap;

/// The largest body that every forge accepts.
const MAX_BYTES: usize = 65_536;
/// One file gets only so many entries, so that it does not crowd out the others.
const MAX_PER_FILE: usize = 7;
/// How long a list is without `--limit`.
const DEFAULT_LIMIT: usize = 30;
/// A higher `--limit` has no further effect.
const MAX_LIMIT: usize = 1000;

#[derive(Template)]
#[template(path = "report.md")]
struct MarkdownReport<'a> {
    view: ResultView<'a>,
    /// The survivors that the change's author should look at.
    open: SurvivorSection<'a>,
    /// The other survivors, which are hidden until the reader unfolds them.
    folded: SurvivorSection<'a>,
    is_issue: bool,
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
    render(result, limit, false)
}

/// Like [`comment`], and also names the commits that were judged.
pub fn issue(result: &ResultDocument, limit: Option<usize>) -> String {
    render(result, limit, true)
}

/// Shortens the lists until the body is small enough for a forge.
fn render(result: &ResultDocument, limit: Option<usize>, is_issue: bool) -> String {
    let lines = order::by_line(&result.survivors);
    let limit = limit.unwrap_or(DEFAULT_LIMIT).min(MAX_LIMIT);
    let mut survivor_limit = limit.min(lines.len());
    let mut other_limit = limit.max(DEFAULT_LIMIT);
    loop {
        let [open, folded] = sections(result, &lines, survivor_limit);
        let view = ResultView::new(result, other_limit);
        let body = finish(&MarkdownReport { view, open, folded, is_issue });
        if body.len() <= MAX_BYTES || (survivor_limit == 0 && other_limit == 0) {
            return body;
        }
        survivor_limit = survivor_limit * 3 / 4;
        other_limit = other_limit * 3 / 4;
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

    let only_tallied = result.counts.survivors().saturating_sub(result.survivors.len() as u64);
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
