//! `--format`, `--out` and `--limit`: which formats a result is rendered in, and where each goes.

use super::{page, values};
use crate::diagnostics::Error;
use crate::files::{self, WorkingTree};
use crate::schema::{self, ResultDocument};
use crate::summary::{self, Analysis, IncludedSource, SurvivorList};
use crate::{render, terminal};
use clap::{Args, ValueEnum};
use serde::{Deserialize, Serialize};
use std::cell::LazyCell;
use std::io::{self, Write};
use std::path::PathBuf;

#[derive(Args, Clone, Serialize, Deserialize)]
pub struct OutputArgs {
    /// The format to print [default: text]
    #[arg(long, help_heading = "Output")]
    format: Option<Format>,
    /// Also write this format to a file (repeatable)
    #[arg(long, value_name = "FORMAT=PATH", value_parser = values::output_file, help_heading = "Output")]
    pub out: Vec<(Format, PathBuf)>,
    /// How many survivors to list; JSON always lists all [default: 10 in text and annotations, 30
    /// in markdown]
    #[arg(long, value_name = "N", help_heading = "Output")]
    limit: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum, Serialize, Deserialize)]
pub enum Format {
    /// A summary for a terminal or a CI log
    Text,
    /// The complete result, which other commands can read
    Json,
    /// A headline and JSON, for a coding agent that is to write the missing tests
    Agent,
    /// A pull-request comment
    Markdown,
    /// One page for a browser, with the change, the source and every mutant in scope
    Html,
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
    /// Every mutant in scope, as a report that mutjury can read again
    Common,
}

impl OutputArgs {
    pub fn format(&self) -> Format {
        self.format.unwrap_or(Format::Text)
    }

    /// Takes each option that was not given from `defaults`.
    pub fn or(self, defaults: Self) -> Self {
        Self {
            format: self.format.or(defaults.format),
            out: if self.out.is_empty() { defaults.out } else { self.out },
            limit: self.limit.or(defaults.limit),
        }
    }

    /// The files that this command writes, which must be taken neither for reports nor for changes.
    pub fn own_output(&self, tree: &WorkingTree) -> Vec<String> {
        self.out.iter().map(|(_, path)| tree.label(path)).collect()
    }

    /// Prints the result, and writes each `--out` file.
    pub fn write(&self, analysis: &Analysis) -> Result<(), Error> {
        let list = if self.needs_all_survivors() {
            SurvivorList::All
        } else {
            SurvivorList::EnoughToShow(self.text_limit())
        };
        let result = LazyCell::new(|| summary::result(analysis, list));
        terminal::print_with(|stdout| self.render(self.format(), analysis, &result, stdout, true))?;
        for (format, path) in &self.out {
            files::write_atomically_with(path, |file| {
                self.render(*format, analysis, &result, file, false)
            })?;
        }
        Ok(())
    }

    /// Whether some format needs all survivors in memory at once. For a large run, they take more
    /// memory than everything else.
    fn needs_all_survivors(&self) -> bool {
        let mut formats = self.out.iter().map(|(format, _)| *format).chain([self.format()]);
        !formats.all(|format| {
            matches!(format, Format::Text | Format::Json | Format::Stryker | Format::Common)
        })
    }

    fn text_limit(&self) -> usize {
        self.limit.unwrap_or(render::text::DEFAULT_LIMIT)
    }

    fn render<'a>(
        &self,
        format: Format,
        analysis: &Analysis,
        result: &LazyCell<ResultDocument<'a>, impl FnOnce() -> ResultDocument<'a>>,
        output: &mut dyn Write,
        is_stdout: bool,
    ) -> io::Result<()> {
        let mut write_text = |text: String| output.write_all(text.as_bytes());
        match format {
            Format::Text => {
                let has_colour = is_stdout && terminal::has_colour();
                write_text(render::text::render(result, self.text_limit(), has_colour))
            }
            Format::Markdown => write_text(render::markdown::comment(result, self.limit)),
            Format::Issue => write_text(render::markdown::issue(result, self.limit)),
            Format::Html => {
                let history = page::history(analysis.project.repository.as_ref().ok(), result);
                write_text(render::html::render(result, &summary::page(analysis), history.as_ref()))
            }
            Format::Github => write_text(render::github::render(result, self.limit)),
            Format::Json if self.needs_all_survivors() => schema::write_json(output, &**result),
            // A progress bar would be drawn over what is being printed.
            Format::Json => {
                schema::write_json(output, &summary::streamed_result(analysis, !is_stdout))
            }
            Format::Agent => render::agent::write(output, result),
            Format::Gitlab => render::gitlab::write(output, result),
            Format::Sarif => render::sarif::write(output, result),
            Format::Stryker => {
                let mutants = summary::common_report(analysis, IncludedSource::Current);
                render::stryker::write(output, result, &mutants)
            }
            Format::Common => {
                let mutants = summary::common_report(analysis, IncludedSource::SeenByEngine);
                schema::write_json(output, &mutants)
            }
        }
    }
}
