//! `mutants.out`: the plan in `mutants.json`, and what became of it in `outcomes.json`.

use crate::mutation::{self, Mutation, Point};
use crate::{excerpt::Excerpts, name};
use mutjury_sdk::{json::Stream, *};
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;

const PLAN: &str = "mutants.json";
const OUTCOMES: &str = "outcomes.json";

#[derive(Deserialize)]
struct Planned {
    name: Option<String>,
    package: Option<String>,
    file: String,
    /// An object; before 23.12, a name.
    #[serde(default)]
    function: Value,
    span: Option<Span>,
    /// In place of the span before 23.12.
    line: Option<usize>,
    replacement: Option<String>,
    genre: Option<String>,
    diff: Option<String>,
}

#[derive(Deserialize)]
struct Span {
    start: Point,
    end: Point,
}

#[derive(Deserialize)]
struct Outcome {
    scenario: Scenario,
    summary: Option<String>,
    diff_path: Option<String>,
}

#[derive(Deserialize)]
enum Scenario {
    SourceTree,
    Baseline,
    Mutant(Box<Planned>),
}

/// Whether the file shows its folder to be cargo-mutants'. One that a kill left empty counts too.
pub fn is_marker(file: &str) -> bool {
    let sign = match path::name(file) {
        OUTCOMES => "\"scenario\"",
        PLAN => "\"genre\"",
        "lock.json" => return input::head(file).contains("cargo_mutants_version"),
        _ => return false,
    };
    let head = input::head(file);
    head.contains(sign) || head.contains("\"total_mutants\"") || matches!(head.trim(), "" | "[]")
}

/// Whether a path within the folder is one of the engine's own files.
pub fn owns(path: &str) -> bool {
    path.starts_with("log/")
        || path.starts_with("diff/")
        || matches!(path, PLAN | OUTCOMES | "debug.log" | "missed.txt")
}

#[derive(Default)]
struct Folder {
    mutations: Vec<Mutation>,
    excerpts: Excerpts,
    run: Run,
    /// From 26.0, whether the run recorded its end.
    has_ended: Option<bool>,
}

pub fn read() -> Result<Run> {
    let mut folder = Folder::default();
    let named = |file| move |cause| format!("{file}: {cause}");
    let plan = input::exists(PLAN).then(|| folder.read_plan().map_err(named(PLAN))).transpose()?;
    if input::exists(OUTCOMES) {
        folder.read_outcomes(folder.excerpts.is_empty()).map_err(named(OUTCOMES))?;
    }
    let unfinished = match (plan, folder.has_ended) {
        (None, None) => Some("without mutants.json nothing shows that the run ended, so keep all of mutants.out"),
        (plan, has_ended) => {
            let left = folder.add_unjudged(plan.unwrap_or_default());
            (left > 0 || has_ended == Some(false)).then_some("the run was cut short")
        }
    };
    folder.run.unfinished = unfinished.map(Into::into);
    folder.add_previously_caught();
    mutation::emit_all(folder.mutations, folder.excerpts);
    Ok(folder.run)
}

impl Folder {
    fn read_plan(&mut self) -> Result<Vec<Mutation>> {
        let (mut stream, mut plan) = (Stream::open(PLAN)?, Vec::new());
        stream.array()?;
        while stream.next_item()? {
            plan.push(self.convert(Status::Pending, stream.value()?));
        }
        stream.end().map(|()| plan)
    }

    /// Before 26.2 the plan has no diffs, and they are read from `diff/`.
    fn read_outcomes(&mut self, wants_diffs: bool) -> Result<()> {
        let mut stream = Stream::open(OUTCOMES)?;
        let (mut has_outcomes, mut total) = (false, None);
        stream.object()?;
        while let Some(key) = stream.next_key()? {
            match key.as_str() {
                "outcomes" => {
                    has_outcomes = true;
                    stream.array()?;
                    while stream.next_item()? {
                        self.add(stream.value()?, wants_diffs)?;
                    }
                }
                "total_mutants" => total = Some(stream.value::<usize>()?),
                "end_time" => self.has_ended = Some(!stream.value::<Value>()?.is_null()),
                _ => stream.skip()?,
            }
        }
        stream.end()?;
        let listed = self.mutations.len();
        if !has_outcomes || total.is_some_and(|total| total != listed) {
            return Err(format!("its {listed} outcomes do not agree with its total; pass it as the engine wrote it"));
        }
        if listed > 0 && self.run.baseline == Baseline::Unknown {
            self.run.baseline = Baseline::Skipped;
        }
        Ok(())
    }

    fn add(&mut self, outcome: Outcome, wants_diffs: bool) -> Result<()> {
        let summary = outcome.summary.ok_or("it is from a version before 1.0; upgrade cargo-mutants")?;
        let Scenario::Mutant(mut planned) = outcome.scenario else {
            self.run.baseline = if summary == "Success" { Baseline::Passed } else { Baseline::Failed };
            return Ok(());
        };
        let status = match summary.as_str() {
            "CaughtMutant" => Status::Killed,
            "MissedMutant" => Status::Survived,
            "Timeout" => Status::Timeout,
            "Unviable" => Status::Unviable,
            "Failure" => Status::Error,
            // `--check` only compiles.
            "Success" => Status::Pending,
            _ => return Err(format!("the outcome `{summary}` is unknown; upgrade mutjury")),
        };
        if let Some(path) = outcome.diff_path.filter(|_| wants_diffs) {
            planned.diff = input::text(&path::slashed(&path)).ok();
        }
        let mutation = self.convert(status, *planned);
        self.mutations.push(mutation);
        Ok(())
    }

    fn convert(&mut self, status: Status, planned: Planned) -> Mutation {
        let whole_line = Point { line: planned.line.unwrap_or_default(), column: 0 };
        let start = planned.span.as_ref().map_or(whole_line, |span| span.start);
        let mut mutation = Mutation::new(status, &planned.file, start);
        if let Some(diff) = &planned.diff {
            self.excerpts.entry(mutation.file.clone()).or_default().add(diff);
        }
        // Before 26.1 a mutant has no name, but the header of its diff describes it.
        let named = planned.name.and_then(|name| name::parse(&name, status)?.description);
        if let Some(description) = named.as_deref().or_else(|| planned.diff.as_ref()?.lines().nth(1)?.get(4..)) {
            name::describe(&mut mutation, description);
        }
        Mutation {
            package: planned.package,
            end: planned.span.map(|span| span.end),
            genre: planned.genre,
            replacement: planned.replacement,
            function: planned.function["function_name"].as_str().or(planned.function.as_str()).map(Into::into),
            ..mutation
        }
    }

    /// Adds the planned mutants that have no outcome, and says how many they are.
    fn add_unjudged(&mut self, plan: Vec<Mutation>) -> usize {
        let key = |it: &Mutation| (it.file.clone(), it.start, it.end, it.replacement.clone());
        let mut judged: BTreeMap<_, i64> = BTreeMap::new();
        for mutation in &self.mutations {
            *judged.entry(key(mutation)).or_default() += 1;
        }
        let before = self.mutations.len();
        self.mutations.extend(plan.into_iter().filter(|planned| {
            let count = judged.entry(key(planned)).or_default();
            *count -= 1;
            *count < 0
        }));
        self.mutations.len() - before
    }

    /// `--iterate` does not run again what it caught before; a rate without those would be far too low.
    fn add_previously_caught(&mut self) {
        let names = input::text("previously_caught.txt").unwrap_or_default();
        let inherited = names.lines().filter_map(|name| name::parse(name, Status::Killed));
        self.mutations.extend(inherited.map(|mutation| Mutation { is_inherited: true, ..mutation }));
        if !names.trim().is_empty() {
            self.run
                .warn("previously-caught", "the mutants that an earlier run caught or could not build count as killed");
        }
    }
}
