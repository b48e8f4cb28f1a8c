//! GitLab's Code Quality report.

use crate::config;
use crate::model::Verdict;
use crate::render::{
    entry::{Entry, Sentence},
    order,
};
use crate::schema::{Message, ResultDocument, Survivor, to_json};
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

pub fn render(result: &ResultDocument) -> String {
    // Without these, GitLab would announce the survivors of a lost report as resolved, and nothing else.
    let problems =
        result.reasons.iter().filter(|_| result.verdict == Verdict::Indeterminate).map(doubt);
    to_json(&problems.chain(order::ranked(result).into_iter().map(survivor)).collect::<Vec<_>>())
}

fn survivor(survivor: &Survivor) -> Value {
    json!({
        "description": Sentence { entry: &Entry::new(survivor, 0) }.to_string().trim(),
        "check_name": if survivor.is_uncovered() { "mutjury/no-coverage" } else { "mutjury/survived" },
        "fingerprint": survivor.id,
        "severity": if survivor.is_new() { "major" } else { "minor" },
        "location": location(survivor.file.as_deref(), survivor.line),
    })
}

fn doubt(reason: &Message) -> Value {
    json!({
        "description": crate::terminal::escape::visible(&reason.message),
        "check_name": format!("mutjury/{}", reason.code),
        "fingerprint": format!("{:016x}", xxh3_64(reason.message.as_bytes())),
        "severity": "blocker",
        "location": location(reason.paths.first().map(String::as_str), None),
    })
}

/// GitLab wants a place for every finding.
fn location(path: Option<&str>, line: Option<u32>) -> Value {
    json!({"path": path.unwrap_or(config::FILE_NAME), "lines": {"begin": line.unwrap_or(1)}})
}
