//! The top level of a report, whose keys come in any order.

use crate::config;
use crate::mutants::{self, Id};
use crate::patterns::{Patterns, Reach};
use mutjury_sdk::json::{Stream, Text};
use mutjury_sdk::*;
use rustc_hash::FxBuildHasher;
use serde::Deserialize;
use serde_json::Value;
use std::{collections::BTreeSet, hash::BuildHasher};

/// How many mutants are handed over at once: few enough to stay in the processor's cache.
const BATCH: usize = 256;

/// Whether the file has `files` that hold `mutants`, or starts as if it had and then breaks off.
pub fn is_report(file: &str) -> bool {
    let (mut has_version, mut has_files) = (false, false);
    let mut holds_mutants = || -> Result<bool> {
        let mut stream = Stream::open(file)?;
        stream.object()?;
        while let Some(key) = stream.next_key()? {
            has_version |= key == "schemaVersion";
            if key != "files" {
                stream.skip()?;
                continue;
            }
            if stream.object().is_err() {
                return Ok(false);
            }
            has_files = true;
            if stream.next_key()?.is_some() {
                return if stream.object().is_ok() { has_key(&mut stream, "mutants") } else { Ok(false) };
            }
        }
        Ok(has_version && has_files)
    };
    holds_mutants().unwrap_or_else(|_| has_version || has_files || has_barely_started(file))
}

fn has_barely_started(file: &str) -> bool {
    let head: String = input::head(file).split_whitespace().collect();
    !head.is_empty() && ["{\"files\":", "{\"schemaVersion\":"].iter().any(|start| start.starts_with(&head))
}

fn has_key(stream: &mut Stream, wanted: &str) -> Result<bool> {
    while let Some(key) = stream.next_key()? {
        if key == wanted {
            return Ok(true);
        }
        stream.skip()?;
    }
    Ok(false)
}

pub fn read(stream: &mut Stream) -> Result<Run> {
    let mut run = Run { tests: Some(vec![]), ..Run::default() };
    let (mut files, mut config) = (None, Value::Null);
    stream.object()?;
    while let Some(key) = stream.next_key()? {
        match key.as_str() {
            "files" => files = Some(read_files(stream)?),
            "schemaVersion" => check_version(&stream.value()?)?,
            "projectRoot" => run.project_root = stream.value::<Option<String>>()?.map(|root| path::slashed(&root)),
            "testFiles" => run.tests = Some(read_tests(stream)?),
            "config" => config = stream.value()?,
            _ => stream.skip()?,
        }
    }
    let files = files.ok_or("it has no `files`, so it is no Stryker report; switch on Stryker's `json` reporter")?;
    run.warn_of("unknown-status", "statuses that count as pending", &Vec::from_iter(files.unknown_statuses));

    // Stryker exits 1 both for a score under its own bar and when it breaks and leaves an older report in place.
    run.own_gate = config["thresholds"]["break"].as_f64().map(|bar| (1, bar));
    if let Some(targets) = config::strings_of(&config["mutate"]) {
        let patterns = Patterns::new(&targets);
        for path in files.paths {
            match patterns.reach(&path) {
                Reach::None if config["incremental"] == true => run.carried_over.push(path),
                Reach::Lines(lines) => run.partly_mutated.push((path, lines)),
                _ => {}
            }
        }
        // `run.mjs` also records the targets that the project's own list left out. A `--mutate` overrides it.
        let ours = Some(&config["mutjury_comment"]).filter(|ours| ours["mutate"] == config["mutate"]);
        run.targets = ours.and_then(|ours| config::strings_of(&ours["settled"])).or(Some(targets));
    }
    Ok(run)
}

fn check_version(version: &Value) -> Result<()> {
    match version.to_string().trim_matches('"').split('.').next() {
        Some("1" | "2") => Ok(()),
        _ => Err(format!("its schema version is {version}, and only 1 and 2 are known; upgrade mutjury")),
    }
}

struct Files {
    paths: Vec<String>,
    unknown_statuses: BTreeSet<String>,
}

fn read_files(stream: &mut Stream) -> Result<Files> {
    let (mut paths, mut batch, mut held) = (Vec::new(), Vec::new(), 0);
    let (mut reader, (own, shares)) = (mutants::Reader::default(), share());
    stream.object()?;
    while let Some(key) = stream.next_key()? {
        let path = path::slashed(&key);
        if FxBuildHasher.hash_one(&path) as u32 % shares != own {
            stream.skip()?;
            continue;
        }
        let Some(file) = reader.file(&path, stream)? else { continue };
        paths.push(path);
        held += 1 + file.mutants.len();
        batch.push(file);
        if held >= BATCH {
            emit(std::mem::take(&mut batch));
            held = 0;
        }
    }
    emit(batch);
    Ok(Files { paths, unknown_statuses: reader.unknown_statuses })
}

fn read_tests(stream: &mut Stream) -> Result<Vec<(String, String)>> {
    #[derive(Deserialize)]
    struct TestFile<'a> {
        #[serde(borrow, default)]
        tests: Vec<Test<'a>>,
    }
    #[derive(Deserialize)]
    struct Test<'a> {
        #[serde(borrow)]
        id: Id<'a>,
        #[serde(borrow)]
        name: Text<'a>,
    }

    let mut tests = Vec::new();
    if stream.object().is_err() {
        return stream.skip().map(|()| tests);
    }
    while stream.next_key()?.is_some() {
        tests
            .extend(stream.value::<TestFile>()?.tests.into_iter().map(|test| (test.id.key().into(), test.name.into())));
    }
    Ok(tests)
}
