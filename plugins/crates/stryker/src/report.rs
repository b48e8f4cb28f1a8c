//! Reads the top level of a JSON report, whose keys may come in any order.

use crate::engine::Engine;
use crate::mutants::FileReader;
use crate::patterns::{self, MutatePatterns, Selection};
use crate::{config, test_files};
use mutjury_sdk::json::Stream;
use mutjury_sdk::{Partition, Result, Run, emit, glob, input, partition, path};
use rustc_hash::FxBuildHasher;
use serde_json::Value;
use std::collections::BTreeSet;
use std::hash::BuildHasher;

/// Files are emitted in batches of about this many records, which stay in the processor's cache.
const BATCH_SIZE: usize = 256;

/// Whether a file has `files` that contain `mutants`, or starts like such a report and is damaged.
pub fn is_report(file: &str) -> bool {
    let mut found = FoundKeys::default();
    match has_report_structure(file, &mut found) {
        Ok(is_report) => is_report,
        Err(_) => found.schema_version || found.files || ends_within_first_key(file),
    }
}

/// The keys of a report that have been read so far.
#[derive(Default)]
struct FoundKeys {
    schema_version: bool,
    files: bool,
}

/// Reads only as far as the first file's `mutants`.
fn has_report_structure(file: &str, found: &mut FoundKeys) -> Result<bool> {
    let mut stream = Stream::open(file)?;
    stream.begin_object()?;
    while let Some(key) = stream.next_key()? {
        found.schema_version |= key == "schemaVersion";
        if key != "files" {
            stream.skip()?;
            continue;
        }
        if stream.begin_object().is_err() {
            return Ok(false);
        }
        found.files = true;
        if stream.next_key()?.is_some() {
            return Ok(stream.begin_object().is_ok() && skip_to_key(&mut stream, "mutants")?);
        }
    }
    Ok(found.schema_version && found.files)
}

fn ends_within_first_key(file: &str) -> bool {
    let head: String = input::head(file).split_whitespace().collect();
    let report_starts = ["{\"files\":", "{\"schemaVersion\":"];
    !head.is_empty() && report_starts.iter().any(|start| start.starts_with(&head))
}

/// Returns whether the current object has this key.
pub fn skip_to_key(stream: &mut Stream, wanted_key: &str) -> Result<bool> {
    while let Some(key) = stream.next_key()? {
        if key == wanted_key {
            return Ok(true);
        }
        stream.skip()?;
    }
    Ok(false)
}

/// Reads the report that is next in the stream, and emits its mutants.
pub fn read(stream: &mut Stream, mut reader: FileReader) -> Result<Run> {
    let mut run = Run { tests: Some(vec![]), ..Run::default() };
    let mut files = None;
    let mut config = Value::Null;
    let mut framework = Value::Null;
    stream.begin_object()?;
    while let Some(key) = stream.next_key()? {
        match key.as_str() {
            "files" => files = Some(emit_files(stream, &mut reader)?),
            "schemaVersion" => check_version(&stream.value()?)?,
            "projectRoot" => {
                let root: Option<String> = stream.value()?;
                run.project_root = root.as_deref().map(path::with_forward_slashes);
            }
            "testFiles" => test_files::read(stream, &mut run)?,
            "config" => config = stream.value()?,
            "framework" => framework = stream.value()?,
            _ => stream.skip()?,
        }
    }
    let ListedFiles { paths, engine } = files.ok_or(
        "the JSON has no `files`, so it is not a Stryker report; turn on Stryker's `json` reporter",
    )?;
    reader.finish(&mut run);

    if config["mutjury_comment"]["narrowed"] == true {
        let reason = "mutjury exported this report from a run of only the changed lines";
        run.unfinished = Some(reason.into());
    }
    if framework["name"] == "mutjury" || engine == Engine::Infection {
        run.mark_as_copy();
    } else if engine == Engine::StrykerNet {
        // Stryker.NET exits with 2 when the score is below a threshold that it does not report.
        run.own_gate = Some((2, 100.0));
        // It lists each file that it looked at, so its clean exit covers no other.
        run.targets = Some(vec![]);
    } else {
        // Stryker exits with 1 when the score is below its own threshold. It also does so when it
        // fails and leaves an older report in place.
        run.own_gate = config["thresholds"]["break"].as_f64().map(|threshold| (1, threshold));
        record_targets(&mut run, &config, paths);
    }
    Ok(run)
}

/// Records what the run was told to mutate, from the configuration that the report contains.
fn record_targets(run: &mut Run, config: &Value, paths: Vec<String>) {
    let Some(mutate_list) = config::string_list(&config["mutate"]) else { return };
    let root = run.project_root.as_deref();
    let mutate_list: Vec<_> =
        mutate_list.iter().map(|pattern| relative_pattern(pattern, root)).collect();
    let patterns = MutatePatterns::new(&mutate_list);
    let is_incremental = config["incremental"] == true;
    if is_incremental || patterns.has_line_ranges() {
        // The report does not list a file whose line ranges had no mutant.
        let unlisted = patterns.paths_with_line_ranges().map(String::from);
        for path in BTreeSet::from_iter(paths.into_iter().chain(unlisted)) {
            match patterns.selection(&path) {
                Selection::Nothing if is_incremental => run.carried_over.push(path),
                Selection::Lines(lines) => run.partly_mutated.push((path, lines)),
                _ => {}
            }
        }
    }
    // In `settled`, `run.mjs` also lists the targets that the project's own list excluded. That is
    // out of date if a `--mutate` option replaced the list that `run.mjs` made.
    let wrapper_record = &config["mutjury_comment"];
    let settled = config::string_list(&wrapper_record["settled"])
        .filter(|_| wrapper_record["mutate"] == config["mutate"]);
    let mut targets = settled.unwrap_or(mutate_list);
    for pattern in config::string_list(&config["ignorePatterns"]).unwrap_or_default() {
        targets.push(format!("{}{pattern}", patterns::IGNORE_PREFIX));
    }
    run.targets = Some(targets);
}

/// Removes the folder that the engine ran in from the start of an absolute pattern. `run.mjs`
/// escapes that folder.
fn relative_pattern(pattern: &str, root: Option<&str>) -> String {
    let Some(root) = root else { return pattern.into() };
    let (sign, glob) = pattern.strip_prefix('!').map_or(("", pattern), |glob| ("!", glob));
    let glob = path::with_forward_slashes(glob);
    let root = format!("{}/", root.trim_end_matches('/'));
    let escaped_root = glob::escape(&root, "[]*?()").replace('{', "?");
    match glob.strip_prefix(&root).or_else(|| glob.strip_prefix(&escaped_root)) {
        Some(relative) => format!("{sign}{relative}"),
        None => pattern.into(),
    }
}

fn check_version(version: &Value) -> Result<()> {
    match version.to_string().trim_matches('"').split('.').next() {
        Some("1" | "2") => Ok(()),
        _ => Err(format!(
            "the report's schema version is {version}, and only 1 and 2 are known; upgrade mutjury"
        )),
    }
}

/// Whether this call of `parse` is the one that emits a file.
pub fn is_in_partition(path: &str, partition: Partition) -> bool {
    FxBuildHasher.hash_one(path) as u32 % partition.count == partition.index
}

/// What is left of a report's `files` after they were emitted.
struct ListedFiles {
    /// The paths of the files that this call emitted.
    paths: Vec<String>,
    /// The engine for the first file of the report, which is the same in every partition.
    engine: Engine,
}

/// Reads the report's `files`, and emits those that are in this call's partition.
fn emit_files(stream: &mut Stream, reader: &mut FileReader) -> Result<ListedFiles> {
    let partition = partition();
    let mut paths = Vec::new();
    let mut engine = None;
    let mut batch = Vec::new();
    let mut records_in_batch = 0;
    stream.begin_object()?;
    while let Some(key) = stream.next_key()? {
        let path = path::with_forward_slashes(&key);
        engine.get_or_insert_with(|| Engine::of_file(&path));
        if !is_in_partition(&path, partition) {
            stream.skip()?;
            continue;
        }
        let Some(file) = reader.read(&path, stream)? else { continue };
        paths.push(path);
        records_in_batch += 1 + file.mutants.len();
        batch.push(file);
        if records_in_batch >= BATCH_SIZE {
            emit(std::mem::take(&mut batch));
            records_in_batch = 0;
        }
    }
    emit(batch);
    Ok(ListedFiles { paths, engine: engine.unwrap_or(Engine::Other) })
}

#[cfg(test)]
mod tests {
    use super::*;
    use mutjury_sdk::strings;
    use serde_json::json;

    fn recorded(config: Value) -> Run {
        let mut run = Run::default();
        record_targets(&mut run, &config, strings(&["a.js", "b.js"]));
        run
    }

    #[test]
    fn an_incremental_run_carries_over_the_files_outside_its_list() {
        let run = recorded(json!({"mutate": ["a.js:1-2"], "incremental": true}));
        assert_eq!(run.partly_mutated, [("a.js".into(), vec![(1, 2)])]);
        assert_eq!(run.carried_over, ["b.js"]);
    }

    #[test]
    fn the_wrappers_targets_count_only_if_its_list_was_used() {
        let wrapper = json!({"mutate": ["a.js"], "settled": ["a.js", "c.js"]});
        let used = recorded(json!({"mutate": ["a.js"], "mutjury_comment": wrapper}));
        assert_eq!(used.targets.unwrap(), ["a.js", "c.js"]);
        let replaced = recorded(json!({"mutate": ["b.js"], "mutjury_comment": wrapper}));
        assert_eq!(replaced.targets.unwrap(), ["b.js"]);
    }

    #[test]
    fn the_folder_of_the_run_is_removed_from_a_pattern() {
        assert_eq!(relative_pattern("!/ci/app/src/**", Some("/ci/app/")), "!src/**");
        assert_eq!(relative_pattern("/[(]a[)]/b.js:1-2", Some("/(a)")), "b.js:1-2");
        assert_eq!(relative_pattern("/ci/apple/**", Some("/ci/app")), "/ci/apple/**");
    }
}
