//! Reads the common report of `schemas/common.schema.json`. Unknown keys are refused: in what a script writes, they
//! are slips, and a `line` or an `unfinished` that is passed over could turn a verdict.

mod entry;

use entry::Entry;
use mutjury_sdk::{json::Stream, *};
use serde::Deserialize;

pub struct Common;
plugin!(Common);

const MARKER: &str = "mutjury_common";

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Unmutated {
    Passed,
    Failed,
    Skipped,
}

impl Plugin for Common {
    fn describe() -> Description {
        Description {
            keywords: vec![],
            report_files: strings(&["*.json"]),
            ..Description::new("common", env!("CARGO_PKG_VERSION"))
        }
    }

    fn find(files: &[String]) -> Vec<Report> {
        files.iter().filter(|file| is_report(file).unwrap_or(false)).map(|file| Report::new(file, "json")).collect()
    }

    fn parse(_form: &str) -> Result<Run> {
        let (mut stream, mut run, mut has_files) = (Stream::open(&input::only_file()?)?, Run::default(), false);
        stream.object()?;
        while let Some(key) = stream.next_key()? {
            match key.as_str() {
                MARKER if stream.value::<u32>()? == 1 => {}
                MARKER => return Err(format!("its {MARKER} is not 1, the only version known; upgrade mutjury")),
                "$schema" => stream.skip()?,
                "unfinished" => run.unfinished = stream.value()?,
                "baseline" => run.baseline = baseline(stream.value()?),
                "files" => has_files = read_files(&mut stream, &mut run).map(|()| true)?,
                _ => return Err(format!("it has the unknown key `{key}`; mutjury schema common lists the known")),
            }
        }
        stream.end()?;
        if has_files { Ok(run) } else { Err("it has no `files`; write a list, even an empty one".into()) }
    }
}

/// The marker may come last. Any other key tells another format at once, however large its file.
fn is_report(file: &str) -> Result<bool> {
    let mut stream = Stream::open(file)?;
    stream.object()?;
    while let Some(key) = stream.next_key()? {
        match key.as_str() {
            MARKER => return Ok(true),
            "files" => {
                stream.array()?;
                while stream.next_item()? {
                    // With sorted keys, a file that is cut off has lost its marker.
                    if stream.skip().is_err() {
                        let head = input::head(file);
                        return Ok(head.contains("\"mutants\"") && head.contains("\"status\""));
                    }
                }
            }
            "$schema" | "baseline" | "unfinished" => stream.skip()?,
            _ => break,
        }
    }
    Ok(input::head(file).contains(&format!("\"{MARKER}\":")))
}

fn read_files(stream: &mut Stream, run: &mut Run) -> Result<()> {
    stream.array()?;
    while stream.next_item()? {
        emit([stream.value::<Entry>()?.into_file(run)?]);
    }
    Ok(())
}

fn baseline(outcome: Option<Unmutated>) -> Baseline {
    match outcome {
        Some(Unmutated::Passed) => Baseline::Passed,
        Some(Unmutated::Failed) => Baseline::Failed,
        Some(Unmutated::Skipped) => Baseline::Skipped,
        None => Baseline::Unknown,
    }
}
