//! The formats, and the only place that knows askama.

mod escape;
mod filters;
mod messages;
mod view;

use crate::finding::{Misuse, Warning};
use crate::result::{Document, Selection};
use crate::verdict::Verdict;
use anstyle::{AnsiColor, Style};
use askama::Template;
use clap::ValueEnum;
use serde::Serialize;
use view::View;

/// What every forge accepts as a body.
const MARKDOWN_BYTES: usize = 65_536;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    /// A pull-request comment
    Markdown,
    /// An issue body, with the commit range
    Issue,
}

#[derive(Template)]
#[template(path = "report.txt")]
struct Text<'a> {
    view: View<'a>,
    verdict_style: Style,
    bold: Style,
    dim: Style,
    reset: String,
}

#[derive(Template)]
#[template(path = "report.md")]
struct Markdown<'a> {
    view: View<'a>,
    is_issue: bool,
}

#[derive(Template)]
#[template(path = "selection.txt")]
struct SelectionText<'a> {
    selection: &'a Selection,
    with_paths: bool,
}

pub fn report(result: &Document, format: Format, limit: Option<usize>, colour: bool) -> String {
    match format {
        Format::Json => json(result),
        Format::Text => text(result, limit.unwrap_or(10), colour),
        Format::Markdown | Format::Issue => markdown(result, limit.unwrap_or(30), format == Format::Issue),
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

/// A parser's account of a bad configuration takes several lines.
pub fn error(misuse: &Misuse) -> String {
    labelled("error", &misuse.to_string().lines().map(escape::visible).collect::<Vec<_>>().join("\n"))
}

fn labelled(label: &str, message: &str) -> String {
    escape::without_ci_commands(&format!("{label}: {message}\n"))
}

fn text(result: &Document, limit: usize, colour: bool) -> String {
    let hue = match result.verdict {
        Verdict::Pass => AnsiColor::Green,
        Verdict::Fail => AnsiColor::Red,
        Verdict::Indeterminate => AnsiColor::Yellow,
        Verdict::NotApplicable => AnsiColor::Cyan,
    };
    let styles = [hue.on_default().bold(), Style::new().bold(), Style::new().dimmed()];
    let [verdict_style, bold, dim] = if colour { styles } else { Default::default() };
    finish(&Text {
        view: View::new(result, limit, limit.max(15)),
        verdict_style,
        bold,
        dim,
        reset: format!("{bold:#}"),
    })
}

/// The lists shrink until the whole fits.
fn markdown(result: &Document, limit: usize, is_issue: bool) -> String {
    let (mut limit, mut others) = (limit.min(result.survivors.len()), limit.clamp(30, 1000));
    loop {
        let body = finish(&Markdown { view: View::new(result, limit, others), is_issue });
        if body.len() <= MARKDOWN_BYTES || (limit, others) == (0, 0) {
            return body;
        }
        (limit, others) = (limit * 3 / 4, others * 3 / 4);
    }
}

fn finish(template: &impl Template) -> String {
    escape::without_ci_commands(template.to_string().trim()) + "\n"
}
