//! SARIF 2.1.0, with what GitHub's code scanning asks for beyond it.

use crate::config;
use crate::model::Verdict;
use crate::render::{
    entry::{Entry, Mark},
    escape, filters, order,
};
use crate::schema::{Message, ResultDocument, Survivor, to_json};
use askama::Template;
use serde_json::{Value, json};

/// GitHub refuses a run with more.
const MAX_RESULTS: usize = 25_000;
/// The rule for survivors, then that for uncovered mutants.
const RULES: &str = include_str!("../../templates/sarif-rules.json");

/// GitHub quotes a message in its own comments, as markdown.
#[derive(Template)]
#[template(path = "survivor.md")]
struct Sentence<'a> {
    entry: &'a Entry<'a>,
}

pub fn render(result: &ResultDocument) -> String {
    let rules: Value = serde_json::from_str(RULES).expect("the rules are JSON");
    let survivors = order::ranked(result).into_iter().take(MAX_RESULTS);
    let is_judged = result.verdict != Verdict::Indeterminate;
    let reasons = result
        .reasons
        .iter()
        .map(|reason| notification(reason, if is_judged { "note" } else { "error" }));
    let notifications =
        reasons.chain(result.warnings.iter().map(|warning| notification(warning, "warning")));
    to_json(&json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "mutjury", "semanticVersion": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "automationDetails": {"id": format!("mutjury/{}/", result.lane)},
            "columnKind": "unicodeCodePoints",
            "invocations": [{
                "executionSuccessful": is_judged,
                "toolExecutionNotifications": Vec::from_iter(notifications),
            }],
            "results": Vec::from_iter(survivors.map(|survivor| finding(survivor, &rules))),
            "properties": {"verdict": result.verdict, "score": result.score, "counts": result.counts},
        }],
    }))
}

fn finding(survivor: &Survivor, rules: &Value) -> Value {
    let (rule, mark) = (usize::from(survivor.is_uncovered()), Mark::of(survivor));
    json!({
        "ruleId": rules[rule]["id"],
        "ruleIndex": rule,
        "level": if survivor.new == Some(false) { "note" } else { "warning" },
        "message": message(Sentence { entry: &Entry::new(survivor, 0) }.to_string().trim()),
        "locations": [{"physicalLocation": {
            // GitHub refuses the whole upload for one result without a place.
            "artifactLocation": {"uri": escape::as_url(survivor.file.as_deref().unwrap_or(config::FILE_NAME))},
            "region": {
                "startLine": mark.line, "startColumn": mark.column, "endLine": mark.line, "endColumn": mark.end_column,
            },
        }}],
        "partialFingerprints": {"primaryLocationLineHash": survivor.id},
    })
}

fn notification(note: &Message, level: &str) -> Value {
    json!({"descriptor": {"id": note.code}, "level": level, "message": message(&note.message)})
}

/// Single braces would be placeholders.
fn message(text: &str) -> Value {
    json!({"text": text.replace('{', "{{").replace('}', "}}")})
}
