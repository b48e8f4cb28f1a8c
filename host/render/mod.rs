//! The formats, and the only place that knows askama.

mod entry;
mod escape;
mod filters;
mod formats;
mod messages;
mod order;
mod view;

pub use formats::explanation::explanation;
pub use formats::ledger;
pub use formats::markdown::{issue_title, render as markdown};
pub use formats::plugins::{conformance, plugins};

use crate::finding::{Reason, Warning};
use crate::result::{Document, Selection, Trial};
use askama::Template;
use clap::ValueEnum;
use formats::{agent, github, gitlab, sarif, stryker, text};
use serde::Serialize;
use std::fmt::Display;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    /// For a program that writes tests next
    Agent,
    /// A pull-request comment
    Markdown,
    /// An issue body, with the commit range
    Issue,
    /// Annotations for GitHub Actions
    Github,
    /// GitLab's Code Quality report
    Gitlab,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// The mutation-testing report schema, for Stryker's viewer and dashboard
    Stryker,
    /// Every mutant in scope, as an input for mutjury
    Common,
}

#[derive(Template)]
#[template(path = "selection.txt")]
struct SelectionText<'a> {
    selection: &'a Selection,
    with_paths: bool,
}

/// None if one of these formats needs every survivor.
pub fn survivors_shown(mut formats: impl Iterator<Item = Format>, limit: Option<usize>) -> Option<usize> {
    formats.all(|format| format == Format::Text).then(|| limit.unwrap_or(text::USUAL_LIMIT))
}

pub fn report(trial: &Trial, result: &Document, format: Format, limit: Option<usize>, colour: bool) -> String {
    match format {
        Format::Text => text::render(result, limit.unwrap_or(text::USUAL_LIMIT), colour),
        Format::Json => json(result),
        Format::Agent => agent::render(result),
        Format::Markdown | Format::Issue => markdown(result, limit, format == Format::Issue),
        Format::Github => github::render(result, limit),
        Format::Gitlab => gitlab::render(result),
        Format::Sarif => sarif::render(result),
        Format::Stryker => stryker::render(result, &trial.common(result, false)),
        Format::Common => json(&trial.common(result, true)),
    }
}

pub fn json(value: &impl Serialize) -> String {
    escape::inert_json(&serde_json::to_string_pretty(value).expect("results have only strings for keys")) + "\n"
}

pub fn selection(selection: &Selection, with_paths: bool) -> String {
    finish(&SelectionText { selection, with_paths })
}

pub fn warning(warning: &Warning) -> String {
    labelled("warning", warning)
}

/// For a command that has no result to hold it.
pub fn reason(reason: &Reason) -> String {
    labelled(reason.code(), reason)
}

/// What a command did.
pub fn step(step: &impl Display) -> String {
    lines(&step.to_string())
}

/// Other people's text, made safe for a terminal or a log.
pub fn lines(text: &str) -> String {
    escape::without_ci_commands(&text.lines().map(|line| escape::visible(line) + "\n").collect::<String>())
}

/// A parser's account of a bad configuration takes several lines.
pub fn error(error: &impl Display) -> String {
    lines(&format!("error: {error}"))
}

fn labelled(label: &str, message: &impl Display) -> String {
    escape::without_ci_commands(&format!("{label}: {}\n", escape::visible(&message.to_string())))
}

fn finish(template: &impl Template) -> String {
    escape::without_ci_commands(template.to_string().trim()) + "\n"
}
