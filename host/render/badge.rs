//! The latest score as an SVG badge.

use super::history::percent;
use super::{filters, finish};
use crate::model::Percent;
use crate::schema::{HistoryDocument, HistoryEntry};
use askama::Template;

/// The colour of each score from this one upwards. White text is legible on all of them.
const COLOURS: [(Percent, &str); 3] = [
    (Percent::whole(80), "#2e7d32"),
    (Percent::whole(60), "#9a6700"),
    (Percent::whole(0), "#c62828"),
];
const COLOUR_WITHOUT_SCORE: &str = "#6e7781";

#[derive(Template)]
#[template(path = "badge.svg")]
struct Badge<'a> {
    history: &'a HistoryDocument,
    latest: &'a HistoryEntry,
    score: String,
    colour: &'static str,
}

pub fn render(history: &HistoryDocument) -> String {
    let Some(latest) = history.records.last() else { return String::new() };
    let score = latest.figures.score;
    let reached = COLOURS.iter().find(|(lowest, _)| score.is_some_and(|score| score >= *lowest));
    let colour = reached.map_or(COLOUR_WITHOUT_SCORE, |(_, colour)| colour);
    finish(&Badge { history, latest, score: percent(&score), colour })
}
