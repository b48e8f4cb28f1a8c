//! For a terminal or a log.

use crate::render::entry::Entry;
use crate::render::view::View;
use crate::render::{filters, finish, order};
use crate::result::Document;
use crate::verdict::Verdict;
use anstyle::{AnsiColor, Style};
use askama::Template;

/// How many survivors are shown.
pub const USUAL_LIMIT: usize = 10;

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

pub fn render(result: &Document, limit: usize, colour: bool) -> String {
    let hue = match result.verdict {
        Verdict::Pass => AnsiColor::Green,
        Verdict::Fail => AnsiColor::Red,
        Verdict::Indeterminate => AnsiColor::Yellow,
        Verdict::NotApplicable => AnsiColor::Cyan,
    };
    let styles = [hue.on_default().bold(), Style::new().bold(), Style::new().dimmed()];
    let [verdict_style, bold, dim] = if colour { styles } else { Default::default() };
    let entries = order::varied(result, limit).into_iter().map(|survivor| Entry::new(survivor, 0)).collect();
    let view = View::new(result, limit.max(15));
    finish(&Text { view, entries, verdict_style, bold, dim, reset: format!("{bold:#}") })
}

impl Text<'_> {
    fn path_width(&self) -> usize {
        self.view.files.shown.iter().map(|file| file.path.chars().count()).max().unwrap_or(0).min(80)
    }

    fn unshown(&self) -> u64 {
        self.view.result.counts.survivors() - self.entries.len() as u64
    }
}
