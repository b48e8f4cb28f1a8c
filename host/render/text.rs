//! The result as text for a terminal or a log.

use super::short_lists::ResultView;
use super::survivor_entry::SurvivorEntry;
use super::{filters, finish, order};
use crate::model::Verdict;
use crate::schema::ResultDocument;
use anstyle::{AnsiColor, Style};
use askama::Template;

/// How many survivors are shown without `--limit`.
pub const DEFAULT_LIMIT: usize = 10;
/// A lower `--limit` shortens only the list of survivors.
const MIN_OTHER_LIMIT: usize = 15;
/// The column of paths is padded to at most so many characters.
const MAX_PATH_WIDTH: usize = 80;

#[derive(Template)]
#[template(path = "report.txt")]
struct TextReport<'a> {
    view: ResultView<'a>,
    entries: Vec<SurvivorEntry<'a>>,
    /// The first of the earlier survivors that a retry has killed.
    killed: Vec<SurvivorEntry<'a>>,
    verdict_style: Style,
    bold: Style,
    dim: Style,
    /// The escape sequence that ends any style.
    reset: String,
}

/// `limit` is the most survivors that are shown.
pub fn render(result: &ResultDocument, limit: usize, has_colour: bool) -> String {
    let verdict_colour = match result.verdict {
        Verdict::Pass => AnsiColor::Green,
        Verdict::Fail => AnsiColor::Red,
        Verdict::Indeterminate => AnsiColor::Yellow,
        Verdict::NotApplicable => AnsiColor::Cyan,
    };
    let [verdict_style, bold, dim] = if has_colour {
        [verdict_colour.on_default().bold(), Style::new().bold(), Style::new().dimmed()]
    } else {
        [Style::new(); 3]
    };
    let survivors = order::varied(&result.survivors, limit);
    let killed = result.retry.iter().flat_map(|retry| &retry.killed).take(limit.max(DEFAULT_LIMIT));
    finish(&TextReport {
        view: ResultView::new(result, limit.max(MIN_OTHER_LIMIT)),
        entries: survivors.into_iter().map(|survivor| SurvivorEntry::new(survivor, 0)).collect(),
        killed: killed.map(|survivor| SurvivorEntry::new(survivor, 0)).collect(),
        verdict_style,
        bold,
        dim,
        reset: format!("{bold:#}"),
    })
}

impl TextReport<'_> {
    fn path_width(&self) -> usize {
        let widths = self.view.files.shown.iter().map(|file| file.path.chars().count());
        widths.max().unwrap_or(0).min(MAX_PATH_WIDTH)
    }

    /// How many survivors have no entry.
    fn unshown(&self) -> u64 {
        self.view.result.survivor_count() - self.entries.len() as u64
    }
}
