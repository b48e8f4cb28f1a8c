//! `--format`, `--out` and `--limit`: which formats a result is rendered in, and where each goes.

use super::values;
use crate::diagnostics::Error;
use crate::files::{self, WorkingTree};
use crate::schema::{self, ResultDocument};
use crate::summary::{self, Analysis, IncludedSource, SurvivorList};
use crate::{render, terminal};
use clap::{Args, ValueEnum};
use std::path::PathBuf;

#[derive(Args)]
pub struct OutputArgs {
    /// The format to print
    #[arg(long, default_value = "text", help_heading = "Output")]
    pub format: Format,
    /// Also write this format to a file (repeatable)
    #[arg(long, value_name = "FORMAT=PATH", value_parser = values::output_file, help_heading = "Output")]
    out: Vec<(Format, PathBuf)>,
    /// How many survivors to list; JSON always lists all [default: 10 in text and annotations, 30
    /// in markdown]
    #[arg(long, value_name = "N", help_heading = "Output")]
    limit: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    /// A summary for a terminal or a CI log
    Text,
    /// The complete result, which other commands can read
    Json,
    /// A headline and JSON, for a coding agent that is to write the missing tests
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
    /// Every mutant in scope, as a report that mutjury can read again
    Common,
}

impl OutputArgs {
    /// The files that this command writes, which must be taken neither for reports nor for changes.
    pub fn own_output(&self, tree: &WorkingTree) -> Vec<String> {
        self.out.iter().map(|(_, path)| tree.label(path)).collect()
    }

    /// Prints the result, and writes each `--out` file.
    pub fn write(&self, analysis: &Analysis) -> Result<(), Error> {
        let result = summary::result(analysis, self.survivors_needed());
        terminal::print(&self.render(self.format, analysis, &result, terminal::has_colour()))?;
        for (format, path) in &self.out {
            files::write_atomically(
                path,
                self.render(*format, analysis, &result, false).as_bytes(),
            )?;
        }
        Ok(())
    }

    /// Text shows only a few survivors, and describing all of a large run's would take most of the
    /// command's time.
    fn survivors_needed(&self) -> SurvivorList {
        if self.format == Format::Text && self.out.iter().all(|(format, _)| *format == Format::Text)
        {
            SurvivorList::EnoughToShow(self.text_limit())
        } else {
            SurvivorList::All
        }
    }

    fn text_limit(&self) -> usize {
        self.limit.unwrap_or(render::text::DEFAULT_LIMIT)
    }

    fn render(
        &self,
        format: Format,
        analysis: &Analysis,
        result: &ResultDocument,
        colour: bool,
    ) -> String {
        match format {
            Format::Text => render::text::render(result, self.text_limit(), colour),
            Format::Json => schema::to_json(result),
            Format::Agent => render::agent::render(result),
            Format::Markdown => render::markdown::comment(result, self.limit),
            Format::Issue => render::markdown::issue(result, self.limit),
            Format::Github => render::github::render(result, self.limit),
            Format::Gitlab => render::gitlab::render(result),
            Format::Sarif => render::sarif::render(result),
            Format::Stryker => {
                let mutants = summary::common_report(analysis, IncludedSource::Current);
                render::stryker::render(result, &mutants)
            }
            Format::Common => {
                schema::to_json(&summary::common_report(analysis, IncludedSource::SeenByEngine))
            }
        }
    }
}
