//! Reads the output of mutmut 2's `mutmut junitxml`, in which each mutant is a test case.

use crate::change;
use mutjury_sdk::source::{self, LineIndex};
use mutjury_sdk::{
    ExitMeaning, File, Mutant, Position, Result, Run, Seen, Status, declare, diff, emit, input,
    path,
};
use serde::Deserialize;
use std::collections::BTreeMap;

#[derive(Deserialize)]
struct TestSuites {
    #[serde(default)]
    testsuite: Vec<TestSuite>,
}

#[derive(Deserialize)]
struct TestSuite {
    #[serde(rename = "@tests")]
    total: Option<usize>,
    #[serde(default)]
    testcase: Vec<TestCase>,
}

#[derive(Deserialize)]
struct TestCase {
    #[serde(rename = "@file")]
    file: String,
    #[serde(rename = "@line")]
    line: usize,
    /// A killed mutant has no such element.
    #[serde(alias = "error", alias = "skipped")]
    failure: Option<Failure>,
    #[serde(rename = "system-out", default)]
    source_line: String,
}

#[derive(Deserialize)]
struct Failure {
    #[serde(rename = "@message", default)]
    status: String,
    #[serde(rename = "$text", default)]
    diff: String,
}

pub fn is_report(file: &str) -> bool {
    if file.ends_with(".py") {
        return false;
    }
    let head = input::head(file).replace('\'', "\"");
    head.trim_start().starts_with('<')
        && head.contains("<testsuite")
        && head.contains("name=\"mutmut\"")
}

/// Reads a report and emits its mutants.
pub fn read(file: &str) -> Result<Run> {
    let files = parse_cases_by_path(&input::text(file)?).map_err(|cause| {
        format!("the XML is cut off or malformed ({cause}); run `mutmut junitxml` again")
    })?;
    declare(files.keys());
    for (path, cases) in files {
        let matches = source::read(&path).map(|text| {
            let source = LineIndex::new(&text);
            cases.iter().all(|case| case.matches(&source))
        });
        emit([File {
            seen: Seen::from_comparison(matches),
            mutants: cases.iter().map(TestCase::to_mutant).collect(),
            ..File::new(&path)
        }]);
    }

    let mut run = Run::default();
    // The exit code is a set of four bits. Only the lowest means that the run itself failed.
    run.exits.extend((2..16).step_by(2).map(|code| (code, ExitMeaning::Clean)));
    run.warn(
        "untested-look-killed",
        "by default, mutmut 2 reports untested mutants as killed; \
         make sure that `junitxml` is given `--untested-policy error`",
    );
    Ok(run)
}

fn parse_cases_by_path(xml: &str) -> Result<BTreeMap<String, Vec<TestCase>>> {
    let suites: TestSuites = quick_xml::de::from_str(xml).map_err(|error| error.to_string())?;
    let mut files: BTreeMap<String, Vec<TestCase>> = BTreeMap::new();
    for suite in suites.testsuite {
        if suite.total.is_some_and(|total| total != suite.testcase.len()) {
            return Err("the test cases do not add up to the total".into());
        }
        for case in suite.testcase {
            files.entry(path::with_forward_slashes(&case.file)).or_default().push(case);
        }
    }
    Ok(files)
}

impl TestCase {
    fn diff_rows(&self) -> Vec<diff::Row<'_>> {
        match &self.failure {
            Some(failure) => diff::rows(&failure.diff),
            None => Vec::new(),
        }
    }

    /// Whether the source still has all the lines that the test case quotes.
    fn matches(&self, source: &LineIndex) -> bool {
        has_line(source, self.line, &self.source_line)
            && diff::old_rows(&self.diff_rows()).all(|row| has_line(source, row.line, row.text))
    }

    fn to_mutant(&self) -> Mutant {
        let status = match self.failure.as_ref().map(|failure| failure.status.as_str()) {
            None | Some("ok_killed" | "ok_suspicious") => Status::Killed,
            Some("bad_survived") => Status::Survived,
            Some("bad_timeout") => Status::Timeout,
            Some("skipped") => Status::Ignored,
            Some(_) => Status::Pending,
        };
        let mut mutant = Mutant::new(status);
        mutant.start = Some(Position { line: self.line as u32, column: None });
        let rows = self.diff_rows();
        if let Some(first) = rows.first() {
            let (old, new) = (diff::old_lines(&rows), diff::new_lines(&rows));
            change::describe(&mut mutant, &old, &new, Some(first.line));
        }
        mutant
    }
}

fn has_line(source: &LineIndex, number: usize, text: &str) -> bool {
    source.line(number).unwrap_or_default().trim() == text.trim_start_matches('\u{feff}').trim()
}
