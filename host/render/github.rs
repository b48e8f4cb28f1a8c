//! Annotations for GitHub Actions: one for the verdict, and a warning for each of the first source
//! lines that have survivors.

use super::annotation_range::MarkedRange;
use super::short_lists::ResultView;
use super::survivor_entry::{PlainSentence, SurvivorEntry};
use super::{filters, order};
use crate::model::Verdict;
use crate::schema::ResultDocument;
use crate::terminal::escape;
use askama::Template;
use std::fmt::Display;

/// GitHub shows only so many annotations of one level for a step.
const MAX_WARNINGS: usize = 10;
/// GitHub cuts a message at 4,096 UTF-16 units, and a character takes up to two of them.
const MAX_MESSAGE_LENGTH: usize = 2000;
/// The limit on the lists in the verdict's annotation.
const LIST_LIMIT: usize = 3;

#[derive(Template)]
#[template(path = "github.txt", block = "title")]
struct VerdictTitle<'a> {
    result: &'a ResultDocument<'a>,
}

#[derive(Template)]
#[template(path = "github.txt", block = "summary")]
struct VerdictMessage<'a> {
    view: ResultView<'a>,
    /// How many survivors have no annotation.
    unshown: u64,
}

#[derive(Template)]
#[template(path = "github.txt", block = "survivor_title")]
struct SurvivorTitle<'a> {
    entry: &'a SurvivorEntry<'a>,
}

/// `limit` can only lower the number of warnings.
pub fn render(result: &ResultDocument, limit: Option<usize>) -> String {
    let entries: Vec<_> = order::by_line(&result.survivors)
        .iter()
        .take(limit.unwrap_or(MAX_WARNINGS).min(MAX_WARNINGS))
        .map(|line| SurvivorEntry::new(line.first, line.more))
        .collect();
    let shown: u64 = entries.iter().map(SurvivorEntry::survivors).sum();

    let mut output = verdict_annotation(result, result.survivor_count() - shown);
    output.extend(entries.iter().map(survivor_annotation));
    output
}

fn verdict_annotation(result: &ResultDocument, unshown: u64) -> String {
    let level = match result.verdict {
        Verdict::Fail | Verdict::Indeterminate => "error",
        Verdict::Pass | Verdict::NotApplicable => "notice",
    };
    let message = VerdictMessage { view: ResultView::new(result, LIST_LIMIT), unshown };
    annotation(level, "", VerdictTitle { result }, message)
}

fn survivor_annotation(entry: &SurvivorEntry) -> String {
    let mut place = String::new();
    if let Some(file) = &entry.survivor.file {
        let file = escape_property(file);
        let MarkedRange { line, column, end_column } = MarkedRange::of(entry.survivor);
        place =
            format!("file={file},line={line},endLine={line},col={column},endColumn={end_column},");
    }
    annotation("warning", &place, SurvivorTitle { entry }, PlainSentence { entry })
}

/// The workflow command for one annotation. `place` is empty, or is properties that end in a comma.
fn annotation(level: &str, place: &str, title: impl Display, message: impl Display) -> String {
    let title = escape_property(title.to_string().trim());
    let message = filters::shortened(message.to_string().trim(), MAX_MESSAGE_LENGTH);
    format!("::{level} {place}title={title}::{}\n", escape_message(&message))
}

fn escape_message(text: &str) -> String {
    escape::without_ci_commands(text).replace('%', "%25").replace('\n', "%0A")
}

fn escape_property(text: &str) -> String {
    escape_message(&escape::visible(text)).replace(':', "%3A").replace(',', "%2C")
}
