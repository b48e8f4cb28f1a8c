//! The result as text for a terminal or a log.

use super::short_lists::ResultView;
use super::survivor_entry::SurvivorEntry;
use super::survivor_lists::SurvivorLists;
use super::{filters, finish};
use crate::model::Verdict;
use crate::schema::{CauseKind, ResultDocument};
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
    lists: SurvivorLists<'a>,
    /// The first of the earlier survivors that a retry has killed.
    killed: Vec<SurvivorEntry<'a>>,
    verdict_style: Style,
    bold: Style,
    dim: Style,
    removed: Style,
    added: Style,
    /// The escape sequence that ends any style.
    reset: String,
}

/// `limit` is the most entries that the lists of survivors have.
pub fn render(result: &ResultDocument, limit: usize, has_colour: bool) -> String {
    let verdict_colour = match result.verdict {
        Verdict::Pass => AnsiColor::Green,
        Verdict::Fail => AnsiColor::Red,
        Verdict::Indeterminate => AnsiColor::Yellow,
        Verdict::NotApplicable => AnsiColor::Cyan,
    };
    let [verdict_style, bold, dim, removed, added] = if has_colour {
        let [red, green] = [AnsiColor::Red, AnsiColor::Green].map(AnsiColor::on_default);
        [verdict_colour.on_default().bold(), Style::new().bold(), Style::new().dimmed(), red, green]
    } else {
        [Style::new(); 5]
    };
    let killed = result.retry.iter().flat_map(|retry| &retry.killed).take(limit.max(DEFAULT_LIMIT));
    finish(&TextReport {
        view: ResultView::new(result, limit.max(MIN_OTHER_LIMIT)),
        lists: SurvivorLists::new(result, limit, limit),
        killed: killed.map(|survivor| SurvivorEntry::new(survivor, 0)).collect(),
        verdict_style,
        bold,
        dim,
        removed,
        added,
        reset: format!("{bold:#}"),
    })
}

impl TextReport<'_> {
    fn path_width(&self) -> usize {
        let widths = self.view.files.shown.iter().map(|file| file.path.chars().count());
        widths.max().unwrap_or(0).min(MAX_PATH_WIDTH)
    }
}
