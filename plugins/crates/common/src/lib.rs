//! Reads the common report, which `schemas/common.schema.json` describes.
//!
//! Unknown keys are refused. In a file that a script writes they are usually typing errors, and
//! ignoring a misspelt `line` or `unfinished` could change the verdict.

mod entry;

use entry::FileEntry;
use mutjury_sdk::json::Stream;
use mutjury_sdk::{
    Baseline, Description, Plugin, Report, Result, Run, emit, input, plugin, strings,
};
use serde::Deserialize;

pub struct Common;
plugin!(Common);

/// The key that identifies the format. Its value is the version.
const VERSION_KEY: &str = "mutjury_common";

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum BaselineName {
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
        let reports = files.iter().filter(|file| is_report(file).unwrap_or(false));
        reports.map(|file| Report::new(file, "json")).collect()
    }

    fn parse(_form: &str) -> Result<Run> {
        let mut stream = Stream::open(&input::only_file()?)?;
        let mut run = Run::default();
        let mut has_files = false;
        stream.begin_object()?;
        while let Some(key) = stream.next_key()? {
            match key.as_str() {
                VERSION_KEY => check_version(stream.value()?)?,
                "$schema" => stream.skip()?,
                "unfinished" => run.unfinished = stream.value()?,
                "baseline" => run.baseline = convert_baseline(stream.value()?),
                "narrowed" => {
                    if stream.value::<Option<bool>>()? == Some(true) {
                        run.extra.push(("narrowed".into(), "true".into()));
                    }
                }
                "sampled" => {
                    if stream.value::<Option<bool>>()? == Some(true) {
                        run.warn("sampled", "the run tried only a sample of the mutants in scope");
                    }
                }
                "files" => {
                    read_files(&mut stream, &mut run)?;
                    has_files = true;
                }
                _ => {
                    return Err(format!(
                        "the report has the unknown key `{key}`; \
                         use only the keys that `mutjury schema common` lists"
                    ));
                }
            }
        }
        stream.expect_end()?;
        if !has_files {
            return Err("the report has no `files`; add that list, even if it is empty".into());
        }
        Ok(run)
    }
}

/// The version key may come last, so the file may have to be read to its end. A key of another
/// format ends that search at once, however large the file is.
fn is_report(file: &str) -> Result<bool> {
    let mut stream = Stream::open(file)?;
    stream.begin_object()?;
    while let Some(key) = stream.next_key()? {
        match key.as_str() {
            VERSION_KEY => return Ok(true),
            "files" => {
                stream.begin_array()?;
                while stream.next_item()? {
                    // If the keys are sorted, a file that is cut off has lost its version key.
                    if stream.skip().is_err() {
                        let head = input::head(file);
                        return Ok(head.contains("\"mutants\"") && head.contains("\"status\""));
                    }
                }
            }
            "$schema" | "baseline" | "narrowed" | "sampled" | "unfinished" => stream.skip()?,
            _ => break,
        }
    }
    Ok(input::head(file).contains(&format!("\"{VERSION_KEY}\":")))
}

fn check_version(version: u32) -> Result<()> {
    if version == 1 {
        return Ok(());
    }
    Err(format!(
        "the report's `{VERSION_KEY}` is {version}, and only version 1 is known; upgrade mutjury"
    ))
}

fn read_files(stream: &mut Stream, run: &mut Run) -> Result<()> {
    stream.begin_array()?;
    while stream.next_item()? {
        let entry: FileEntry = stream.value()?;
        emit([entry.into_file(run)?]);
    }
    Ok(())
}

fn convert_baseline(name: Option<BaselineName>) -> Baseline {
    match name {
        Some(BaselineName::Passed) => Baseline::Passed,
        Some(BaselineName::Failed) => Baseline::Failed,
        Some(BaselineName::Skipped) => Baseline::Skipped,
        None => Baseline::Unknown,
    }
}
