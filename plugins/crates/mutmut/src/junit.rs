//! What mutmut 2's `mutmut junitxml` prints.

use crate::change;
use mutjury_sdk::{source::Lines, *};
use serde::Deserialize;
use std::collections::BTreeMap;

#[derive(Deserialize)]
struct Suites {
    #[serde(default)]
    testsuite: Vec<Suite>,
}

#[derive(Deserialize)]
struct Suite {
    #[serde(rename = "@tests")]
    total: Option<usize>,
    #[serde(default)]
    testcase: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    #[serde(rename = "@file")]
    file: String,
    #[serde(rename = "@line")]
    line: usize,
    #[serde(alias = "error", alias = "skipped")]
    failure: Option<Remark>,
    #[serde(rename = "system-out", default)]
    source_line: String,
}

#[derive(Deserialize)]
struct Remark {
    #[serde(rename = "@message", default)]
    status: String,
    #[serde(rename = "$text", default)]
    diff: String,
}

pub fn is_report(file: &str) -> bool {
    !file.ends_with(".py") && {
        let head = input::head(file).replace('\'', "\"");
        head.trim_start().starts_with('<') && head.contains("<testsuite") && head.contains("name=\"mutmut\"")
    }
}

pub fn read(xml: &str) -> Result<Run> {
    let malformed = |cause: String| format!("the XML is cut off or malformed ({cause}); run `mutmut junitxml` again");
    let suites: Suites = quick_xml::de::from_str(xml).map_err(|error| malformed(error.to_string()))?;
    let mut files: BTreeMap<String, Vec<Case>> = BTreeMap::new();
    for suite in suites.testsuite {
        if suite.total.is_some_and(|total| total != suite.testcase.len()) {
            return Err(malformed("its cases do not add up to its total".into()));
        }
        for case in suite.testcase {
            files.entry(path::slashed(&case.file)).or_default().push(case);
        }
    }
    declare(&Vec::from_iter(files.keys().cloned()));
    for (path, cases) in files {
        let text = source::read(&path);
        let fits = text.as_deref().map(Lines::new).map(|source| cases.iter().all(|case| case.fits(&source)));
        emit([File {
            seen: Seen::compared(fits),
            mutants: cases.iter().map(Case::mutant).collect(),
            ..File::new(&path)
        }]);
    }

    let mut run = Run::default();
    // Its exit code is a set of bits, of which only the lowest means a failure of the run itself.
    run.exits.extend((2..16).step_by(2).map(|code| (code, ExitMeaning::Clean)));
    let advice = "mutmut 2 writes untested mutants as killed unless `junitxml` is given `--untested-policy error`";
    run.warn("untested-look-killed", advice);
    Ok(run)
}

impl Case {
    fn rows(&self) -> Vec<diff::Row<'_>> {
        self.failure.as_ref().map_or(vec![], |remark| diff::rows(&remark.diff))
    }

    fn fits(&self, source: &Lines) -> bool {
        let same = |line, text: &str| {
            source.line(line).unwrap_or_default().trim() == text.trim_start_matches('\u{feff}').trim()
        };
        let rows = self.rows();
        same(self.line, &self.source_line) && diff::old_side(&rows).all(|row| same(row.line, row.text))
    }

    fn mutant(&self) -> Mutant {
        let status = match self.failure.as_ref().map(|remark| remark.status.as_str()) {
            None | Some("ok_killed" | "ok_suspicious") => Status::Killed,
            Some("bad_survived") => Status::Survived,
            Some("bad_timeout") => Status::Timeout,
            Some("skipped") => Status::Ignored,
            Some(_) => Status::Pending,
        };
        let mut mutant =
            Mutant { start: Some(Position { line: self.line as u32, column: None }), ..Mutant::new(status) };
        let rows = self.rows();
        if let Some(first) = rows.first() {
            let [old, new] = diff::texts(&rows);
            change::describe(&mut mutant, &old, &new, Some(first.line));
        }
        mutant
    }
}
