//! SARIF 2.1.0, with the further fields that GitHub's code scanning requires.

use super::annotation_range::MarkedRange;
use super::survivor_entry::SurvivorEntry;
use super::{escape, filters, order};
use crate::config;
use crate::model::Verdict;
use crate::schema::{Message, ResultDocument, StreamedArray, Survivor, write_json};
use askama::Template;
use serde::Serialize;
use serde_json::{Value, json};
use std::io::{self, Write};

/// GitHub refuses a run with more results.
const MAX_RESULTS: usize = 25_000;

const RULES: &str = include_str!("../../templates/sarif-rules.json");
/// The indices in [`RULES`].
const SURVIVED_RULE: usize = 0;
const UNCOVERED_RULE: usize = 1;

/// A survivor as one sentence. It is markdown, because GitHub quotes it in comments of its own.
#[derive(Template)]
#[template(path = "survivor.md")]
struct MarkdownSentence<'a> {
    entry: &'a SurvivorEntry<'a>,
}

#[derive(Serialize)]
struct Log<Results> {
    #[serde(rename = "$schema")]
    schema: &'static str,
    runs: [Run<Results>; 1],
    version: &'static str,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Run<Results> {
    automation_details: Value,
    column_kind: &'static str,
    invocations: Value,
    properties: Value,
    results: Results,
    tool: Value,
}

pub fn write(output: &mut dyn Write, result: &ResultDocument) -> io::Result<()> {
    let rules: Value = serde_json::from_str(RULES).expect("the rules are JSON");
    let mut survivors = order::ranked(&result.survivors);
    survivors.truncate(MAX_RESULTS);

    let is_determinate = result.verdict != Verdict::Indeterminate;
    let reason_level = if is_determinate { "note" } else { "error" };
    let reasons = result.reasons.iter().map(|reason| notification(reason, reason_level));
    let warnings = result.warnings.iter().map(|warning| notification(warning, "warning"));

    let run = Run {
        automation_details: json!({"id": format!("mutjury/{}/", result.lane)}),
        column_kind: "unicodeCodePoints",
        invocations: json!([{
            "executionSuccessful": is_determinate,
            "toolExecutionNotifications": Vec::from_iter(reasons.chain(warnings)),
        }]),
        properties: json!({
            "verdict": result.verdict,
            "score": result.score,
            "counts": result.counts,
        }),
        results: StreamedArray(|| survivors.iter().map(|survivor| finding(survivor, &rules))),
        tool: json!({"driver": {
            "name": "mutjury",
            "semanticVersion": env!("CARGO_PKG_VERSION"),
            "rules": rules,
        }}),
    };
    let schema = "https://json.schemastore.org/sarif-2.1.0.json";
    write_json(output, &Log { schema, runs: [run], version: "2.1.0" })
}

fn finding(survivor: &Survivor, rules: &Value) -> Value {
    let rule = if survivor.is_uncovered() { UNCOVERED_RULE } else { SURVIVED_RULE };
    let sentence = MarkdownSentence { entry: &SurvivorEntry::new(survivor, 0) }.to_string();
    // GitHub refuses the whole upload if one result has no location.
    let path = survivor.file.as_deref().unwrap_or(config::FILE_NAME);
    let range = MarkedRange::of(survivor);
    json!({
        "ruleId": rules[rule]["id"],
        "ruleIndex": rule,
        "level": if survivor.new == Some(false) { "note" } else { "warning" },
        "message": message(sentence.trim()),
        "locations": [{"physicalLocation": {
            "artifactLocation": {"uri": escape::url_path(path)},
            "region": {
                "startLine": range.line,
                "startColumn": range.column,
                "endLine": range.line,
                "endColumn": range.end_column,
            },
        }}],
        "partialFingerprints": {"primaryLocationLineHash": survivor.id},
    })
}

fn notification(diagnostic: &Message, level: &str) -> Value {
    json!({
        "descriptor": {"id": diagnostic.code},
        "level": level,
        "message": message(&diagnostic.message),
    })
}

/// Braces are doubled, because SARIF takes single ones for placeholders.
fn message(text: &str) -> Value {
    json!({"text": text.replace('{', "{{").replace('}', "}}")})
}
