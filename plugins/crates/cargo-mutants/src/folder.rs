//! Reads the `mutants.out` folder. `mutants.json` lists the planned mutants, and `outcomes.json`
//! has the results of those that were tested.

use crate::baseline::{self, TestRuns, TestedPackages};
use crate::excerpt::ExcerptsByPath;
use crate::killer::KillerSearch;
use crate::mutant::{self, LineColumn, RustMutant};
use crate::{name, narrow};
use mutjury_sdk::json::{Head, Stream};
use mutjury_sdk::{Baseline, Result, Run, Status, input, path};
use serde::Deserialize;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

const PLAN: &str = "mutants.json";
const OUTCOMES: &str = "outcomes.json";

const NEXTEST_NO_TESTS: i64 = 4;
const NEXTEST_TEST_FAILED: i64 = 100;

/// A mutant as both JSON files describe it.
#[derive(Deserialize)]
struct MutantRecord {
    name: Option<String>,
    package: Option<String>,
    file: String,
    /// An object that describes the function. Before version 23.12, this is only its name.
    #[serde(default)]
    function: Value,
    span: Option<Span>,
    /// Versions before 23.12 write this in place of the span.
    line: Option<usize>,
    replacement: Option<String>,
    genre: Option<String>,
    diff: Option<String>,
}

#[derive(Deserialize)]
struct Span {
    start: LineColumn,
    end: LineColumn,
}

#[derive(Deserialize)]
struct ScenarioOutcome {
    scenario: Scenario,
    summary: Option<String>,
    diff_path: Option<String>,
    /// Before version 24.11, this path is absolute.
    #[serde(default)]
    log_path: Value,
    #[serde(default)]
    phase_results: Vec<PhaseResult>,
}

/// One command of Cargo, which built or tested the code.
#[derive(Deserialize, Default)]
#[serde(default)]
struct PhaseResult {
    argv: Vec<String>,
    process_status: Value,
}

/// The code that cargo-mutants tested. The first two variants are the unmutated code.
#[derive(Deserialize)]
enum Scenario {
    SourceTree,
    Baseline,
    Mutant(Box<MutantRecord>),
}

/// Whether a file shows that cargo-mutants wrote its folder. An empty plan or an empty list of
/// outcomes counts too, because a run that is killed can leave one.
pub fn identifies_output_folder(file: &str) -> bool {
    let typical_keys = match path::file_name(file) {
        OUTCOMES => &["\"scenario\""][..],
        // The plans of early versions have no genres.
        PLAN => &["\"genre\"", "\"return_type\""],
        "lock.json" => return input::head(file).contains("cargo_mutants_version"),
        _ => return false,
    };
    let head = input::head(file);
    typical_keys.iter().any(|key| head.contains(key))
        || head.contains("\"total_mutants\"")
        || matches!(head.trim(), "" | "[]")
}

/// Whether a file is `outcomes.json` under another name.
pub fn is_renamed_outcomes(file: &str) -> bool {
    let head = Head::read(file);
    path::file_name(file) != OUTCOMES
        && head.has_key("outcomes")
        && (head.has_key("total_mutants") || head.has_key("phase_results"))
}

/// Whether a file is part of one of these output folders, and so not a report of its own.
pub fn is_part_of_any(file: &str, output_folders: &BTreeSet<&str>) -> bool {
    path::ancestors(file).any(|(folder, relative_path)| {
        let is_engine_file = relative_path.starts_with("log/")
            || relative_path.starts_with("diff/")
            || matches!(relative_path, PLAN | OUTCOMES | "debug.log" | "missed.txt");
        is_engine_file && output_folders.contains(folder)
    })
}

/// Reads the folder that is the current input, and emits its mutants.
pub fn read() -> Result<Run> {
    read_with_outcomes(OUTCOMES)
}

/// Reads the current input, in which `outcomes.json` has this name, and emits its mutants.
pub fn read_with_outcomes(outcomes: &str) -> Result<Run> {
    let mut reader = FolderReader::default();
    let has_plan = input::exists(PLAN);
    let mut plan = Vec::new();
    if has_plan {
        plan = reader.read_plan(PLAN).map_err(|cause| format!("{PLAN}: {cause}"))?;
    }
    if input::exists(outcomes) {
        reader.read_outcomes(outcomes).map_err(|cause| format!("{outcomes}: {cause}"))?;
    }
    if reader.test_runs.has_unproven_detection() {
        baseline::mark_as_too_narrow(&mut reader.run);
    }

    let untested = untested_mutants(plan, &reader.mutants);
    if !has_plan && reader.has_ended.is_none() {
        let reason =
            "mutants.json is missing, so nothing shows that the run ended; keep all of mutants.out";
        reader.run.unfinished = Some(reason.into());
    } else if !untested.is_empty() || reader.has_ended == Some(false) {
        reader.run.unfinished = Some("the run was cut short".into());
    }
    reader.mutants.extend(untested);
    reader.add_previously_caught();
    let mut search = KillerSearch::default();
    mutant::emit_with_killers(reader.mutants, reader.excerpts, |mutant| search.killer_of(mutant));
    Ok(reader.run)
}

/// Reads what `--list --json` printed, which has the format of the plan.
pub fn read_listing(file: &str) -> Result<Run> {
    let mut reader = FolderReader { keeps_names: true, ..FolderReader::default() };
    let mutants = reader.read_plan(file)?;
    if mutants.iter().any(|mutant| mutant.name.is_none()) {
        return Err("cargo-mutants names its mutants only from version 26.1; upgrade it".into());
    }
    mutant::emit_all(mutants, reader.excerpts);
    Ok(reader.run)
}

#[derive(Default)]
struct FolderReader {
    /// Only a listing needs the names, which would take much memory in a large report.
    keeps_names: bool,
    mutants: Vec<RustMutant>,
    excerpts: ExcerptsByPath,
    run: Run,
    test_runs: TestRuns,
    /// Whether `outcomes.json` has an end time. Versions before 26.0 do not write that key.
    has_ended: Option<bool>,
}

impl FolderReader {
    fn read_plan(&mut self, file: &str) -> Result<Vec<RustMutant>> {
        let mut stream = Stream::open(file)?;
        let mut plan = Vec::new();
        stream.begin_array()?;
        while stream.next_item()? {
            plan.push(self.convert(stream.value()?, Status::Pending));
        }
        stream.expect_end()?;
        Ok(plan)
    }

    fn read_outcomes(&mut self, file: &str) -> Result<()> {
        // Before version 26.2 the plan has no diffs, so they must be read from `diff/`.
        let needs_diff_files = self.excerpts.is_empty();
        let mut stream = Stream::open(file)?;
        let mut has_outcomes = false;
        let mut total = None;
        stream.begin_object()?;
        while let Some(key) = stream.next_key()? {
            match key.as_str() {
                "outcomes" => {
                    has_outcomes = true;
                    stream.begin_array()?;
                    while stream.next_item()? {
                        self.add_outcome(stream.value()?, needs_diff_files)?;
                    }
                }
                "total_mutants" => total = Some(stream.value::<usize>()?),
                "end_time" => self.has_ended = Some(!stream.value::<Value>()?.is_null()),
                _ => stream.skip()?,
            }
        }
        stream.expect_end()?;

        let listed = self.mutants.len();
        if !has_outcomes {
            return Err("the file has no `outcomes`; pass it as the engine wrote it".into());
        }
        if let Some(total) = total
            && total != listed
        {
            return Err(format!(
                "the file lists {listed} outcomes, but its total is {total}; \
                 pass it as the engine wrote it"
            ));
        }
        if listed > 0 && self.run.baseline == Baseline::Unknown {
            self.run.baseline = Baseline::Skipped;
        }
        Ok(())
    }

    fn add_outcome(&mut self, mut outcome: ScenarioOutcome, needs_diff_file: bool) -> Result<()> {
        let Some(summary) = outcome.summary else {
            return Err("the file is from a version before 1.0; upgrade cargo-mutants".into());
        };
        let last_phase = outcome.phase_results.pop().unwrap_or_default();
        let packages = TestedPackages::from_cargo_args(&last_phase.argv);
        let Scenario::Mutant(mut record) = outcome.scenario else {
            self.test_runs.add_baseline(packages);
            let passed = summary == "Success";
            self.run.baseline = if passed { Baseline::Passed } else { Baseline::Failed };
            return Ok(());
        };
        let status = match parse_status(&summary)? {
            Status::Killed => last_phase.status_of_caught_mutant(),
            other => other,
        };
        self.test_runs.add_mutant(status, record.package.as_deref(), packages);
        if needs_diff_file && let Some(diff_path) = outcome.diff_path {
            record.diff = input::text(&path::with_forward_slashes(&diff_path)).ok();
        }
        let mut mutant = self.convert(*record, status);
        if status == Status::Killed
            && let Some(log_path) = outcome.log_path.as_str()
        {
            let log_path = path::with_forward_slashes(log_path);
            mutant.log_path = Some(path::join("log", path::file_name(&log_path)));
        }
        self.mutants.push(mutant);
        Ok(())
    }

    /// Converts a record to a mutant, and adds its diff to the excerpt of its file.
    fn convert(&mut self, record: MutantRecord, status: Status) -> RustMutant {
        let start = match &record.span {
            Some(span) => span.start,
            None => LineColumn { line: record.line.unwrap_or_default(), column: 0 },
        };
        let mut mutant = RustMutant::new(status, &record.file, start);
        if let Some(diff) = &record.diff {
            self.excerpts.entry(path::normalise(&mutant.file)).or_default().add_diff(diff);
        }
        if let Some(description) = record.description() {
            name::apply_description(&mut mutant, &description);
        }
        let function = record.function["function_name"].as_str().or(record.function.as_str());
        RustMutant {
            name: record.name.filter(|_| self.keeps_names),
            package: record.package,
            end: record.span.map(|span| span.end),
            genre: record.genre,
            replacement: record.replacement,
            function: function.map(Into::into),
            ..mutant
        }
    }

    /// With `--iterate`, cargo-mutants does not test the mutants that an earlier run caught. The
    /// score would be far too low without them. If mutjury wrote the list, they were never tested.
    fn add_previously_caught(&mut self) {
        let names = input::text("previously_caught.txt").unwrap_or_default();
        let is_narrowed = names.starts_with(narrow::NOT_CHOSEN);
        let status = if is_narrowed { Status::Pending } else { Status::Killed };
        for mutant in names.lines().filter_map(|name| name::parse(name, status)) {
            self.mutants.push(RustMutant { is_from_earlier_run: true, ..mutant });
        }
        if !is_narrowed && !names.trim().is_empty() {
            self.run.warn(
                "previously-caught",
                "mutants that an earlier run caught or could not build count as killed; \
                 run without `--iterate` to test them again",
            );
        }
    }
}

impl MutantRecord {
    fn description(&self) -> Option<String> {
        if let Some(name) = &self.name
            && let Some(named) = name::parse(name, Status::Pending)
        {
            return named.description;
        }
        // Before version 26.1 a mutant has no name, but the header of its diff describes it.
        let header = self.diff.as_ref()?.lines().nth(1)?;
        header.get("+++ ".len()..).map(Into::into)
    }
}

impl PhaseResult {
    /// cargo-mutants takes every failure of the test command for a catch. nextest's exit code shows
    /// whether a test failed.
    fn status_of_caught_mutant(&self) -> Status {
        if self.argv.get(1).is_none_or(|subcommand| subcommand != "nextest") {
            return Status::Killed;
        }
        match self.process_status["Failure"].as_i64() {
            None | Some(NEXTEST_TEST_FAILED) => Status::Killed,
            Some(NEXTEST_NO_TESTS) => Status::NoCoverage,
            Some(_) => Status::Error,
        }
    }
}

fn parse_status(summary: &str) -> Result<Status> {
    match summary {
        "CaughtMutant" => Ok(Status::Killed),
        "MissedMutant" => Ok(Status::Survived),
        "Timeout" => Ok(Status::Timeout),
        "Unviable" => Ok(Status::Unviable),
        "Failure" => Ok(Status::Error),
        // With `--check`, a mutant is compiled and never tested.
        "Success" => Ok(Status::Pending),
        _ => Err(format!("the outcome `{summary}` is unknown; upgrade mutjury")),
    }
}

/// Returns the planned mutants that have no outcome. Identical mutants need one outcome each.
fn untested_mutants(plan: Vec<RustMutant>, tested: &[RustMutant]) -> Vec<RustMutant> {
    let key = |mutant: &RustMutant| {
        (mutant.file.clone(), mutant.start, mutant.end, mutant.replacement.clone())
    };
    let mut unmatched_outcomes: BTreeMap<_, usize> = BTreeMap::new();
    for mutant in tested {
        *unmatched_outcomes.entry(key(mutant)).or_default() += 1;
    }
    let mut untested = Vec::new();
    for mutant in plan {
        match unmatched_outcomes.get_mut(&key(&mutant)) {
            Some(count) if *count > 0 => *count -= 1,
            _ => untested.push(mutant),
        }
    }
    untested
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_outcome_does_not_count_for_two_identical_mutants() {
        let at = |line| RustMutant::new(Status::Pending, "a.rs", LineColumn { line, column: 1 });
        let untested = untested_mutants(vec![at(1), at(1), at(2), at(3)], &[at(1), at(3)]);
        let lines: Vec<_> = untested.iter().map(|mutant| mutant.start.line).collect();
        assert_eq!(lines, [1, 2]);
    }
}
