//! The formats, and the only place that knows askama.

mod entry;
mod escape;
mod filters;
mod formats;
mod messages;
mod view;

pub use formats::explanation::explanation;
pub use formats::plugins::{conformance, plugins};

use crate::finding::{Misuse, Reason, Warning};
use crate::result::{Document, Selection, Trial};
use askama::Template;
use clap::ValueEnum;
use formats::{agent, github, gitlab, markdown, sarif, stryker, text};
use serde::Serialize;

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

pub fn report(trial: &Trial, result: &Document, format: Format, limit: Option<usize>, colour: bool) -> String {
    match format {
        Format::Text => text::render(result, limit.unwrap_or(10), colour),
        Format::Json => json(result),
        Format::Agent => agent::render(result),
        Format::Markdown | Format::Issue => markdown::render(result, limit.unwrap_or(30), format == Format::Issue),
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
    labelled("warning", &escape::visible(&warning.to_string()))
}

/// For a command that has no result to hold it.
pub fn reason(reason: &Reason) -> String {
    labelled(reason.code(), &escape::visible(&reason.to_string()))
}

/// A parser's account of a bad configuration takes several lines.
pub fn error(misuse: &Misuse) -> String {
    labelled("error", &misuse.to_string().lines().map(escape::visible).collect::<Vec<_>>().join("\n"))
}

fn labelled(label: &str, message: &str) -> String {
    escape::without_ci_commands(&format!("{label}: {message}\n"))
}

fn finish(template: &impl Template) -> String {
    escape::without_ci_commands(template.to_string().trim()) + "\n"
}
