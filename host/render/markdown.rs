//! A pull-request comment or an issue body.

use crate::model::Verdict;
use crate::render::{entry::Entry, escape, filters, finish, order, view::View};
use crate::schema::{ResultDocument, Survivor};
use askama::Template;
use std::collections::HashMap;

/// What every forge accepts as a body.
const MAX_BYTES: usize = 65_536;
/// One file must not crowd out the others.
const MAX_PER_FILE: usize = 7;
/// How long a list is without `--limit`, and at most with it.
const DEFAULT_LIMIT: usize = 30;
const HIGHEST_LIMIT: usize = 1000;

#[derive(Template)]
#[template(path = "report.md")]
struct Markdown<'a> {
    view: View<'a>,
    /// The survivors that the change's author should look at, and the rest, which are folded.
    open: Section<'a>,
    folded: Section<'a>,
    is_issue: bool,
}

#[derive(Template)]
#[template(path = "issue-title.txt")]
struct Title<'a> {
    lane: &'a str,
}

#[derive(Default)]
struct Section<'a> {
    entries: Vec<Entry<'a>>,
    /// How many of its survivors no entry stands for.
    unshown: u64,
}

pub fn issue_title(lane: &str) -> String {
    Title { lane }.to_string()
}

pub fn comment(result: &ResultDocument, limit: Option<usize>) -> String {
    render(result, limit, false)
}

pub fn issue(result: &ResultDocument, limit: Option<usize>) -> String {
    render(result, limit, true)
}

/// The lists shrink until the whole fits.
fn render(result: &ResultDocument, limit: Option<usize>, is_issue: bool) -> String {
    let (lines, limit) = (order::by_line(result), limit.unwrap_or(DEFAULT_LIMIT));
    let (mut limit, mut others) =
        (limit.min(lines.len()).min(HIGHEST_LIMIT), limit.clamp(DEFAULT_LIMIT, HIGHEST_LIMIT));
    loop {
        let [open, folded] = sections(result, &lines, limit);
        let body = finish(&Markdown { view: View::new(result, others), open, folded, is_issue });
        if body.len() <= MAX_BYTES || (limit, others) == (0, 0) {
            return body;
        }
        (limit, others) = (limit * 3 / 4, others * 3 / 4);
    }
}

fn sections<'a>(
    result: &ResultDocument,
    lines: &[(&'a Survivor<'a>, usize)],
    limit: usize,
) -> [Section<'a>; 2] {
    let needs_work = result.verdict == Verdict::Fail && result.new.is_none_or(|new| new == 0);
    let is_open = |survivor: &Survivor| survivor.is_new() || needs_work;
    let [mut open, mut folded] = <[Section; 2]>::default();
    let mut per_file: HashMap<_, usize> = HashMap::new();
    for &(survivor, more) in lines {
        let has_room = open.entries.len() + folded.entries.len() < limit;
        let section = if is_open(survivor) { &mut open } else { &mut folded };
        let in_file = per_file.entry(&survivor.file).or_default();
        if has_room && (*in_file < MAX_PER_FILE || survivor.file.is_none()) {
            *in_file += 1;
            section.entries.push(Entry::new(survivor, more));
        } else {
            section.unshown += 1 + more as u64;
        }
    }
    let only_counted = result.counts.survivors().saturating_sub(result.survivors.len() as u64);
    if needs_work { &mut open } else { &mut folded }.unshown += only_counted;
    [open, folded]
}

impl Markdown<'_> {
    fn link(&self, survivor: &Survivor) -> Option<String> {
        let file =
            self.view.result.scope.source_url.clone()? + &escape::as_url(survivor.file.as_ref()?);
        Some(survivor.line.map_or(file.clone(), |line| format!("{file}#L{line}")))
    }

    /// The one reason is the missed threshold that the headline gives.
    fn headline_says_it_all(&self) -> bool {
        let result = self.view.result;
        let is_short = result.score.zip(result.threshold).is_some_and(|(score, bar)| score < bar);
        result.verdict == Verdict::Fail && result.reasons.len() == 1 && is_short
    }
}

impl Section<'_> {
    fn total(&self) -> u64 {
        self.unshown + self.entries.iter().map(Entry::survivors).sum::<u64>()
    }
}
