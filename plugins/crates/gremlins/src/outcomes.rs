//! Reads the launcher's report: Gremlins' listing, and then the outcomes so far.

use crate::launcher::Change;
use crate::left_out::is_left_out;
use crate::report::{self, ConvertedFile, GoFile};
use mutjury_sdk::json::Stream;
use mutjury_sdk::{Mutant, Result, Run, Status, emit, short_list};
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Deserialize)]
struct FirstLine {
    listing: Listing,
}

#[derive(Deserialize)]
struct Listing {
    files: Vec<GoFile>,
}

#[derive(Deserialize)]
struct Outcome {
    file: String,
    line: usize,
    column: usize,
    /// If this is empty, the outcome is that of every mutant of the operator.
    replacement: String,
    status: String,
    killer: Option<String>,
    killer_file: Option<String>,
}

/// The outcomes by file, line, column and replacement.
type Outcomes<'a> = BTreeMap<(&'a str, usize, usize, &'a str), &'a Outcome>;

/// Reads a report and emits its mutants.
pub fn read(file: &str, is_listing: bool) -> Result<Run> {
    let mut stream = Stream::open(file)?;
    let FirstLine { listing } = stream.value()?;
    let mut lines: Vec<Outcome> = Vec::new();
    while stream.next_document()? {
        lines.push(stream.value()?);
    }
    let mut outcomes = Outcomes::new();
    for each in &lines {
        outcomes.insert((&each.file, each.line, each.column, &each.replacement), each);
    }

    let mut run = Run::default();
    report::convert_files(listing.files, &mut run, |converted| {
        let ConvertedFile { path, text, mutations, mut file } = converted;
        let is_left_out = text.is_some_and(|text| is_left_out(path, text));
        for (mutant, mutation) in file.mutants.iter_mut().zip(mutations) {
            let replacement = mutant.replacement.clone().unwrap_or_default();
            let (line, column) = (mutation.line, mutation.column);
            let outcome = outcomes.get(&(path, line, column, &replacement));
            let outcome = outcome.or(outcomes.get(&(path, line, column, "")));
            // No test can kill a mutant that replaces an operator with itself.
            if is_left_out || mutant.original.as_ref() == Some(&replacement) {
                mutant.status = Status::Ignored;
            } else if let Some(outcome) = outcome {
                outcome.apply_to(mutant);
            } else {
                mutant.status = Status::Pending;
            }
            if is_listing {
                mutant.set_name(Change { line, column, replacement: &replacement }.name());
            }
        }
        emit([file]);
    });
    warn_of_unbuilt_files(&lines, &mut run);
    Ok(run)
}

impl Outcome {
    fn apply_to(&self, mutant: &mut Mutant) {
        mutant.status = match self.status.as_str() {
            "killed" => Status::Killed,
            "timeout" => Status::Timeout,
            "survived" => Status::Survived,
            "not-covered" | "not-built" => Status::NoCoverage,
            "unviable" => Status::Unviable,
            "error" => Status::Error,
            _ => Status::Pending,
        };
        if let Some(killer) = &self.killer {
            mutant.set_killer(killer, self.killer_file.as_deref());
        }
    }
}

fn warn_of_unbuilt_files(outcomes: &[Outcome], run: &mut Run) {
    let unbuilt = outcomes.iter().filter(|outcome| outcome.status == "not-built");
    let files: BTreeSet<_> = unbuilt.map(|outcome| outcome.file.clone()).collect();
    if !files.is_empty() {
        let message = format!(
            "build constraints keep {} out of the build, so no test reaches the mutants there; \
             set `tags` in .gremlins.yaml, or list a file for another system under \
             `exclude-files` there",
            short_list(&Vec::from_iter(files))
        );
        run.warn("not-built", message);
    }
}
