//! The format for a program that writes tests next: one headline and one JSON block.

use super::{filters, finish};
use crate::diagnostics::REGRESSED;
use crate::model::{Counts, Percent, Verdict};
use crate::schema::{ResultDocument, Survivor, write_json};
use askama::Template;
use serde::{Serialize, Serializer};
use std::borrow::Cow;
use std::io::{self, Write};

/// The template gives the headline, and serde gives the JSON.
#[derive(Serialize, Template)]
#[template(path = "agent.txt")]
struct AgentSummary<'a> {
    verdict: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    target: Option<&'a str>,
    package: Option<&'a str>,
    score: Option<Percent>,
    threshold: Option<Percent>,
    delta_to_threshold: Option<Percent>,
    minimum_kills_needed: Option<u64>,
    counts: AgentCounts,
    #[serde(skip_serializing_if = "Option::is_none")]
    retry: Option<AgentRetry<'a>>,
    #[serde(serialize_with = "serialize_survivors")]
    survivors: &'a [Survivor<'a>],
}

#[derive(Serialize)]
struct AgentRetry<'a> {
    tried: u64,
    /// The ids of the earlier survivors that are now killed.
    killed: Vec<&'a str>,
    gone: &'a [String],
    notes: Vec<&'a str>,
}

#[derive(Serialize)]
struct AgentCounts {
    killed: u64,
    survived: u64,
    no_coverage: u64,
    timeout: u64,
}

#[derive(Serialize)]
struct AgentSurvivor<'a> {
    id: &'a str,
    mutator: Option<&'a str>,
    location: Option<String>,
    function: Option<&'a str>,
    original: Option<&'a str>,
    replacement: Option<&'a str>,
    hint: &'a str,
    test_files: &'a [Cow<'a, str>],
    covering_tests: &'a [Cow<'a, str>],
    covering_tests_overflow: u32,
    /// Only new survivors count for `--max-new`.
    #[serde(skip_serializing_if = "Option::is_none")]
    new: Option<bool>,
}

pub fn write(output: &mut dyn Write, result: &ResultDocument) -> io::Result<()> {
    let verdict = match result.verdict {
        Verdict::Pass => "green",
        Verdict::Fail => "red",
        Verdict::Indeterminate => "indeterminate",
        Verdict::NotApplicable => "not-applicable",
    };
    let (score, reason) = match result.verdict {
        // The score does not show why such a change fails.
        Verdict::Fail if result.reasons.iter().any(|reason| reason.code == REGRESSED) => {
            (result.score, Some(joined_reasons(result)))
        }
        Verdict::Pass | Verdict::Fail => (result.score, None),
        Verdict::Indeterminate | Verdict::NotApplicable => (None, Some(joined_reasons(result))),
    };
    let is_determinate = result.verdict != Verdict::Indeterminate;
    let Counts { killed, survived, no_coverage, timeout, .. } = result.counts;
    let summary = AgentSummary {
        verdict,
        reason,
        target: only_file(result),
        package: if let [package] = &result.packages[..] { Some(&package.name) } else { None },
        score,
        threshold: result.threshold,
        delta_to_threshold: score
            .zip(result.threshold)
            .map(|(score, threshold)| score.short_of(threshold)),
        minimum_kills_needed: is_determinate.then_some(result.kills_needed),
        counts: AgentCounts { killed, survived, no_coverage, timeout },
        retry: result.retry.as_ref().map(|retry| AgentRetry {
            tried: retry.tried,
            killed: retry.killed.iter().map(|survivor| survivor.id.as_str()).collect(),
            gone: &retry.gone,
            notes: retry.notes.iter().map(|note| note.message.as_str()).collect(),
        }),
        survivors: &result.survivors,
    };
    writeln!(output, "{}\n```json", finish(&summary))?;
    write_json(output, &summary)?;
    writeln!(output, "```")
}

fn serialize_survivors<S: Serializer>(
    survivors: &[Survivor],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(survivors.iter().map(AgentSurvivor::new))
}

fn joined_reasons(result: &ResultDocument) -> String {
    let reasons: Vec<_> = result
        .reasons
        .iter()
        .map(|reason| format!("{}: {}", reason.code, reason.message))
        .collect();
    reasons.join("; ")
}

/// The one file that has mutants or, if none has, the one file that is unmeasured.
fn only_file<'a>(result: &'a ResultDocument) -> Option<&'a str> {
    match (&result.files[..], &result.unmeasured[..]) {
        ([file], _) => Some(&file.path),
        ([], [path]) => Some(path),
        _ => None,
    }
}

impl<'a> AgentSurvivor<'a> {
    fn new(survivor: &'a Survivor) -> Self {
        Self {
            id: &survivor.id,
            mutator: survivor.mutator.as_deref().or(survivor.description.as_deref()),
            location: survivor.file.is_some().then(|| survivor.place()),
            function: survivor.function.as_deref(),
            original: survivor.original.as_deref(),
            replacement: survivor.replacement.as_deref(),
            hint: &survivor.hint,
            test_files: &survivor.test_files,
            covering_tests: &survivor.covering_tests,
            covering_tests_overflow: survivor.covering_tests_overflow,
            new: survivor.new,
        }
    }
}
