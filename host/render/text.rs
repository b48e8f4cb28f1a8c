//! For a terminal or a log.

use crate::model::Verdict;
use crate::render::{entry::Entry, filters, finish, order, view::View};
use crate::schema::ResultDocument;
use anstyle::{AnsiColor, Style};
use askama::Template;

/// How many survivors are shown.
pub const DEFAULT_LIMIT: usize = 10;

#[derive(Template)]
#[template(path = "report.txt")]
struct Text<'a> {
    view: View<'a>,
    entries: Vec<Entry<'a>>,
    verdict_style: Style,
    bold: Style,
    dim: Style,
    reset: String,
}

pub fn render(result: &ResultDocument, limit: usize, colour: bool) -> String {
    let hue = match result.verdict {
        Verdict::Pass => AnsiColor::Green,
        Verdict::Fail => AnsiColor::Red,
        Verdict::Indeterminate => AnsiColor::Yellow,
        Verdict::NotApplicable => AnsiColor::Cyan,
    };
    let styles = [hue.on_default().bold(), Style::new().bold(), Style::new().dimmed()];
    let [verdict_style, bold, dim] = if colour { styles } else { Default::default() };
    let entries =
        order::varied(result, limit).into_iter().map(|survivor| Entry::new(survivor, 0)).collect();
    let view = View::new(result, limit.max(15));
    finish(&Text { view, entries, verdict_style, bold, dim, reset: format!("{bold:#}") })
}

impl Text<'_> {
    fn path_width(&self) -> usize {
        self.view
            .files
            .shown
            .iter()
            .map(|file| file.path.chars().count())
            .max()
            .unwrap_or(0)
            .min(80)
    }

    fn unshown(&self) -> u64 {
        self.view.result.counts.survivors() - self.entries.len() as u64
    }
}
