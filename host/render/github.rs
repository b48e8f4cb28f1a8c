//! Annotations for GitHub Actions: one for the verdict, and a warning for each of the first source lines.

use crate::model::Verdict;
use crate::render::{
    entry::{Entry, Mark, Sentence},
    filters, order,
    view::View,
};
use crate::schema::ResultDocument;
use askama::Template;
use std::fmt::Display;

/// GitHub shows so many of one level for a step.
const MAX_WARNINGS: usize = 10;
/// It cuts a message at 4,096 UTF-16 units, of which a character takes up to two.
const LONGEST_MESSAGE: usize = 2000;

#[derive(Template)]
#[template(path = "github.txt", block = "title")]
struct Title<'a> {
    result: &'a ResultDocument<'a>,
}

#[derive(Template)]
#[template(path = "github.txt", block = "summary")]
struct Summary<'a> {
    view: View<'a>,
    unshown: u64,
}

#[derive(Template)]
#[template(path = "github.txt", block = "survivor_title")]
struct SurvivorTitle<'a> {
    entry: &'a Entry<'a>,
}

pub fn render(result: &ResultDocument, limit: Option<usize>) -> String {
    let lines =
        order::by_line(result).into_iter().take(limit.unwrap_or(MAX_WARNINGS).min(MAX_WARNINGS));
    let entries: Vec<_> = lines.map(|(survivor, more)| Entry::new(survivor, more)).collect();
    let unshown = result.counts.survivors() - entries.iter().map(Entry::survivors).sum::<u64>();
    let level = if matches!(result.verdict, Verdict::Fail | Verdict::Indeterminate) {
        "error"
    } else {
        "notice"
    };
    let verdict =
        command(level, "", Title { result }, Summary { view: View::new(result, 3), unshown });

    let warning = |entry: &Entry| {
        let Mark { line, column, end_column } = Mark::of(entry.survivor);
        let place = entry.survivor.file.as_ref().map_or(String::new(), |file| {
            format!(
                "file={},line={line},endLine={line},col={column},endColumn={end_column},",
                property(file)
            )
        });
        command("warning", &place, SurvivorTitle { entry }, Sentence { entry })
    };
    [verdict].into_iter().chain(entries.iter().map(warning)).collect()
}

fn command(level: &str, place: &str, title: impl Display, message: impl Display) -> String {
    let message = filters::shortened(message.to_string().trim(), LONGEST_MESSAGE);
    format!("::{level} {place}title={}::{}\n", property(title.to_string().trim()), data(&message))
}

fn data(text: &str) -> String {
    crate::terminal::escape::without_ci_commands(text).replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(&crate::terminal::escape::visible(text)).replace(':', "%3A").replace(',', "%2C")
}
