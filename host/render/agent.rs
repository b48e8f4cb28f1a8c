//! For a program that writes tests next: one headline and one JSON block. It ranks nothing and gives no advice.

use crate::model::{Percent, Verdict};
use crate::render::{filters, finish};
use crate::schema::{ResultDocument, Survivor, to_json};
use askama::Template;
use serde::Serialize;
use std::borrow::Cow;

#[derive(Serialize, Template)]
#[template(path = "agent.txt")]
struct Summary<'a> {
    verdict: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    target: Option<&'a str>,
    package: Option<&'a str>,
    score: Option<Percent>,
    threshold: Option<Percent>,
    delta_to_threshold: Option<Percent>,
    minimum_kills_needed: Option<u64>,
    counts: Counts,
    survivors: Vec<Brief<'a>>,
}

#[derive(Serialize)]
struct Counts {
    killed: u64,
    survived: u64,
    no_coverage: u64,
    timeout: u64,
}

#[derive(Serialize)]
struct Brief<'a> {
    id: &'a str,
    mutator: Option<&'a str>,
    location: Option<String>,
    original: Option<&'a str>,
    replacement: Option<&'a str>,
    covering_tests: &'a [Cow<'a, str>],
    covering_tests_overflow: u32,
    /// Only these count for `--max-new`.
    #[serde(skip_serializing_if = "Option::is_none")]
    new: Option<bool>,
}

pub fn render(result: &ResultDocument) -> String {
    let (verdict, is_judged) = match result.verdict {
        Verdict::Pass => ("green", true),
        Verdict::Fail => ("red", true),
        Verdict::Indeterminate => ("indeterminate", false),
        Verdict::NotApplicable => ("not-applicable", false),
    };
    let reasons =
        result.reasons.iter().map(|reason| format!("{}: {}", reason.code, reason.message));
    let score = result.score.filter(|_| is_judged);
    let crate::model::Counts { killed, survived, no_coverage, timeout, .. } = result.counts;
    let summary = Summary {
        verdict,
        reason: (!is_judged).then(|| reasons.collect::<Vec<_>>().join("; ")),
        target: match (&result.files[..], &result.unmeasured[..]) {
            ([file], _) => Some(&file.path),
            ([], [path]) => Some(path),
            _ => None,
        },
        package: if let [package] = &result.packages[..] { Some(&package.name) } else { None },
        score,
        threshold: result.threshold,
        delta_to_threshold: score.zip(result.threshold).map(|(score, bar)| score.short_of(bar)),
        minimum_kills_needed: (result.verdict != Verdict::Indeterminate)
            .then_some(result.kills_needed),
        counts: Counts { killed, survived, no_coverage, timeout },
        survivors: result.survivors.iter().map(Brief::new).collect(),
    };
    format!("{}\n```json\n{}```\n", finish(&summary), to_json(&summary))
}

impl<'a> Brief<'a> {
    fn new(survivor: &'a Survivor) -> Self {
        Self {
            id: &survivor.id,
            mutator: survivor.mutator.as_deref().or(survivor.description.as_deref()),
            location: survivor.file.is_some().then(|| survivor.place()),
            original: survivor.original.as_deref(),
            replacement: survivor.replacement.as_deref(),
            covering_tests: &survivor.covering_tests,
            covering_tests_overflow: survivor.covering_tests_overflow,
            new: survivor.new,
        }
    }
}
