//! The history of the records as text.

use super::{filters, finish};
use crate::model::Percent;
use crate::schema::{HistoryDocument, HistoryEntry, HistoryFigures};
use askama::Template;
use jiff::Timestamp;

/// The column of packages is padded to at most so many characters.
const MAX_NAME_WIDTH: usize = 60;

#[derive(Template)]
#[template(path = "history.txt")]
struct HistoryText<'a> {
    history: &'a HistoryDocument,
    first: &'a HistoryEntry,
    latest: &'a HistoryEntry,
    now: Timestamp,
}

pub fn text(history: &HistoryDocument, now: Timestamp) -> String {
    let Some((first, latest)) = history.records.first().zip(history.records.last()) else {
        return String::new();
    };
    finish(&HistoryText { history, first, latest, now })
}

/// A score with its sign, or a dash if there is none.
pub(super) fn percent(score: &Option<Percent>) -> String {
    score.map_or("-".into(), |score| format!("{score}%"))
}

/// The day in UTC.
pub(super) fn day(time: &Timestamp) -> String {
    time.strftime("%Y-%m-%d").to_string()
}

impl HistoryText<'_> {
    fn days_since(&self, time: &Timestamp) -> i64 {
        (self.now.duration_since(*time).as_hours() / 24).max(0)
    }

    fn name_width(&self) -> usize {
        let widths = self.latest.packages.keys().map(|name| name.chars().count());
        widths.max().unwrap_or(0).clamp("package".len(), MAX_NAME_WIDTH)
    }

    /// A package's figures in the first record that is shown.
    fn at_first(&self, package: &str) -> Option<&HistoryFigures> {
        self.first.packages.get(package).filter(|_| self.history.records.len() > 1)
    }
}
