//! What a plugin says is checked before the host builds on it. wasmtime has checked only its types.

use super::runner::Plan;
use super::{ReportFiles, wit};
use crate::diagnostics::SandboxViolation;
use crate::model::paths;

const LONGEST_NAME: usize = 60;
const LONGEST_PATH: usize = 4096;
const LONGEST_MESSAGE: usize = 1000;
const MAX_WARNINGS: usize = 100;
/// For a line, a column or a count of mutants.
const LARGEST_NUMBER: u32 = 50_000_000;
/// What the host keeps for a record, beside its text.
const ROW_BYTES: usize = 64;

pub fn description(about: &wit::Description) -> Result<(), SandboxViolation> {
    check_name("name", &about.name)?;
    let is_version =
        !about.version.is_empty() && about.version.bytes().all(|byte| byte.is_ascii_graphic());
    require(is_version && about.version.len() <= LONGEST_NAME, "version", &about.version)?;
    // Places are read without the user naming them, ignored by git or not.
    about.places.iter().try_for_each(|place| {
        require(is_below(place) && !paths::is_hidden(place), "place", place)
    })?;
    let mut extensions = about.languages.iter().flat_map(|language| &language.extensions);
    extensions
        .try_for_each(|it| require(!it.is_empty() && !it.contains(['.', '/']), "extension", it))
}

pub fn reports(
    reports: Vec<wit::Report>,
    input: &ReportFiles,
) -> Result<Vec<wit::Report>, SandboxViolation> {
    match reports.iter().find(|report| !input.holds(&report.path)) {
        Some(report) => Err(SandboxViolation::ForbiddenFile(shortened(&report.path))),
        None if reports.len() > 2 * input.len() + 1 => Err(SandboxViolation::TooMuchOutput),
        None => Ok(reports),
    }
}

/// Returns about how many bytes it takes to keep.
pub fn file(file: &wit::File) -> Result<usize, SandboxViolation> {
    file.path.iter().try_for_each(|path| check_path(path))?;
    file.engine.iter().try_for_each(|engine| check_name("engine", engine))?;
    let counted: u64 = file.tally.iter().map(|(_, count)| u64::from(*count)).sum();
    require(counted <= LARGEST_NUMBER.into(), "tally", counted)?;
    let own = ROW_BYTES + length(&file.path) + length(&file.package);
    file.mutants.iter().try_fold(own, |bytes, it| Ok(bytes + mutant(it)?))
}

/// Returns about how many bytes they take to keep.
pub fn declared(paths: &[String]) -> Result<usize, SandboxViolation> {
    paths
        .iter()
        .try_fold(0, |bytes, path| check_path(path).map(|()| bytes + ROW_BYTES + path.len()))
}

/// Words that are too long are cut: a plugin may be quoting its input.
pub fn outcome(
    outcome: Result<wit::Run, String>,
) -> Result<Result<wit::Run, String>, SandboxViolation> {
    let mut run = match outcome {
        Ok(run) => run,
        Err(cause) => return Ok(Err(shortened(&cause))),
    };
    if run.warnings.len() > MAX_WARNINGS {
        return Err(SandboxViolation::TooMuchOutput);
    }
    run.warnings.iter().try_for_each(|warning| check_name("warning code", &warning.code))?;
    let messages =
        run.warnings.iter_mut().map(|warning| &mut warning.message).chain(&mut run.unfinished);
    messages.for_each(|message| *message = shortened(message));
    Ok(Ok(run))
}

/// Its files cannot stand in for any that a program would read unasked.
pub fn plan(plan: Result<Plan, String>) -> Result<Result<Plan, String>, SandboxViolation> {
    for Plan { files, reports, .. } in plan.iter() {
        let is_own =
            |name: &str| name.starts_with("mutjury.") && is_below(name) && !name.contains('/');
        files.iter().try_for_each(|(name, _)| require(is_own(name), "file name", name))?;
        reports.iter().try_for_each(|place| require(is_below(place), "place", place))?;
    }
    Ok(plan.map_err(|cause| shortened(&cause)))
}

pub fn one_each<T>(paths: &[String], answers: Vec<T>) -> Result<Vec<T>, SandboxViolation> {
    require(answers.len() == paths.len(), "number of answers", answers.len()).map(|()| answers)
}

fn mutant(mutant: &wit::Mutant) -> Result<usize, SandboxViolation> {
    for position in [mutant.start, mutant.end].into_iter().flatten() {
        require((1..=LARGEST_NUMBER).contains(&position.line), "line", position.line)?;
        position
            .column
            .into_iter()
            .try_for_each(|it| require((1..=LARGEST_NUMBER).contains(&it), "column", it))?;
    }
    if let Some(end) = mutant.end {
        let last = (end.line, end.column.unwrap_or(u32::MAX));
        let is_after =
            mutant.start.is_some_and(|start| (start.line, start.column.unwrap_or(1)) <= last);
        require(is_after, "end of a span, on line", end.line)?;
    }
    let wit::Mutant {
        id,
        mutator,
        original,
        replacement,
        description,
        symbol,
        killed_by,
        covered_by,
        ..
    } = mutant;
    let texts: usize = [id, mutator, original, replacement, description, symbol, killed_by]
        .map(length)
        .iter()
        .sum();
    Ok(ROW_BYTES + texts + covered_by.iter().map(|test| test.len() + 1).sum::<usize>())
}

fn is_below(path: &str) -> bool {
    path.split('/').all(|name| !matches!(name, "" | "..")) && !path.contains(['\\', ':'])
}

fn check_path(path: &str) -> Result<(), SandboxViolation> {
    require(
        !paths::join("", path).is_empty() && path.len() <= LONGEST_PATH && !path.contains('\0'),
        "path",
        path,
    )
}

/// Names go into flags, configuration and ids.
fn check_name(what: &'static str, name: &str) -> Result<(), SandboxViolation> {
    let is_word = |word: &str| {
        !word.is_empty() && word.bytes().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit())
    };
    require(name.len() <= LONGEST_NAME && name.split(['-', '_', '.']).all(is_word), what, name)
}

fn require(holds: bool, what: &'static str, value: impl ToString) -> Result<(), SandboxViolation> {
    if holds {
        Ok(())
    } else {
        Err(SandboxViolation::Invalid { what, value: shortened(&value.to_string()) })
    }
}

fn length(text: &Option<String>) -> usize {
    text.as_ref().map_or(0, String::len)
}

pub fn shortened(text: &str) -> String {
    text[..text.floor_char_boundary(LONGEST_MESSAGE)].into()
}
