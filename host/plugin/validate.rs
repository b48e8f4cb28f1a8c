//! Checks a plugin's answers before the host builds on them. wasmtime has checked only their types.

use super::{PluginDescription, ReportFiles, Trust, extras, wit};
use crate::diagnostics::SandboxViolation;
use crate::model::paths;

const MAX_NAME_BYTES: usize = 60;
const MAX_PATH_BYTES: usize = 4096;
const MAX_MESSAGE_BYTES: usize = 1000;
const MAX_WARNINGS: usize = 100;
const MAX_MARKERS: usize = 100;
/// The largest line, column or count of mutants.
const MAX_NUMBER: u32 = 50_000_000;
/// About how many bytes the host needs for one record, not counting its text.
const ROW_BYTES: usize = 64;
/// The host writes a file for a plugin only if the file's name starts with this prefix. So a plugin
/// cannot replace a configuration file that some program loads automatically.
pub const OWN_FILE_PREFIX: &str = "mutjury.";

pub fn description(about: &wit::Description) -> Result<(), SandboxViolation> {
    check_name("name", &about.name)?;
    let is_version = (1..=MAX_NAME_BYTES).contains(&about.version.len())
        && about.version.bytes().all(|byte| byte.is_ascii_graphic());
    require(is_version, "version", &about.version)?;
    // The host reads these places without the user naming them, even if git ignores them.
    for place in &about.places {
        require(stays_below(place) && !paths::is_hidden(place), "place", place)?;
    }
    for extension in about.languages.iter().flat_map(|language| &language.extensions) {
        require(!extension.is_empty() && !extension.contains(['.', '/']), "extension", extension)?;
    }
    Ok(())
}

pub fn markers(about: &PluginDescription) -> Result<(), SandboxViolation> {
    let markers: Vec<_> =
        about.languages.iter().flat_map(|language| language.markers.patterns()).collect();
    require(markers.len() <= MAX_MARKERS, "number of markers", markers.len())?;
    for (_, pattern) in markers {
        let regex = regex::Regex::new(pattern);
        require(regex.is_ok_and(|regex| !regex.is_match("")), "marker", pattern)?;
    }
    Ok(())
}

pub fn reports(reports: &[wit::Report], input: &ReportFiles) -> Result<(), SandboxViolation> {
    if let Some(report) = reports.iter().find(|report| !input.has_file_or_folder(&report.path)) {
        return Err(SandboxViolation::ForbiddenFile(shortened(&report.path)));
    }
    if reports.len() > 2 * input.files().len() + 1 {
        return Err(SandboxViolation::TooMuchOutput);
    }
    Ok(())
}

/// Returns about how many bytes the host needs to keep the paths.
pub fn declared_paths(paths: &[String]) -> Result<usize, SandboxViolation> {
    let mut bytes = 0;
    for path in paths {
        check_path(path)?;
        bytes += ROW_BYTES + path.len();
    }
    Ok(bytes)
}

/// Returns about how many bytes the host needs to keep the file and its mutants.
pub fn file(file: &wit::File) -> Result<usize, SandboxViolation> {
    if let Some(path) = &file.path {
        check_path(path)?;
    }
    if let Some(engine) = &file.engine {
        check_name("engine", engine)?;
    }
    let tally: u64 = file.tally.iter().map(|(_, count)| u64::from(*count)).sum();
    require(tally <= MAX_NUMBER.into(), "tally", tally)?;

    let mut bytes = ROW_BYTES + length(&file.path) + length(&file.package);
    bytes += extras::test_text(file).map_or(0, str::len);
    for mutant in &file.mutants {
        check_span(mutant)?;
        bytes += bytes_of(mutant);
    }
    Ok(bytes)
}

pub fn run(run: &wit::Run) -> Result<(), SandboxViolation> {
    if run.warnings.len() > MAX_WARNINGS {
        return Err(SandboxViolation::TooMuchOutput);
    }
    for warning in &run.warnings {
        check_name("warning code", &warning.code)?;
    }
    Ok(())
}

pub fn plan(plan: &wit::Plan) -> Result<(), SandboxViolation> {
    for (path, _) in &plan.files {
        require(path.starts_with(OWN_FILE_PREFIX) && stays_below(path), "file name", path)?;
    }
    for place in &plan.reports {
        require(stays_below(place), "place", place)?;
    }
    Ok(())
}

pub fn procedure(
    procedure: &wit::narrower::Procedure,
    trust: Trust,
) -> Result<(), SandboxViolation> {
    require(!procedure.steps.is_empty(), "number of steps", 0)?;
    for step in &procedure.steps {
        if !trust.may_choose_programs() {
            require(step.command.is_empty(), "command", step.command.join(" "))?;
            require(step.variables.is_empty(), "number of variables", step.variables.len())?;
        }
        if let Some(message) = step.success_messages.first() {
            require(trust.may_detect_and_conclude(), "success message", message)?;
        }
    }
    let outputs = procedure.steps.iter().flat_map(|step| {
        step.output.as_deref().into_iter().chain(extras::value_of(&step.extra, "creates"))
    });
    for path in procedure.files.iter().map(|(path, _)| path.as_str()).chain(outputs) {
        require(path.starts_with(OWN_FILE_PREFIX) && stays_below(path), "file name", path)?;
    }
    for place in &procedure.reports {
        require(stays_below(place), "place", place)?;
    }
    Ok(())
}

pub fn one_answer_each<T>(paths: &[String], answers: &[T]) -> Result<(), SandboxViolation> {
    require(answers.len() == paths.len(), "number of answers", answers.len())
}

/// Cuts a plugin's text to the length of a message. Text that is too long is not an error, because
/// the plugin may be quoting its input.
pub fn shortened(text: &str) -> String {
    text[..text.floor_char_boundary(MAX_MESSAGE_BYTES)].into()
}

fn check_span(mutant: &wit::Mutant) -> Result<(), SandboxViolation> {
    for position in [mutant.start, mutant.end].into_iter().flatten() {
        require((1..=MAX_NUMBER).contains(&position.line), "line", position.line)?;
        if let Some(column) = position.column {
            require((1..=MAX_NUMBER).contains(&column), "column", column)?;
        }
    }
    if let Some(end) = mutant.end {
        let latest_end = (end.line, end.column.unwrap_or(u32::MAX));
        let is_in_order =
            mutant.start.is_some_and(|start| (start.line, start.column.unwrap_or(1)) <= latest_end);
        require(is_in_order, "end of a span, on line", end.line)?;
    }
    Ok(())
}

fn bytes_of(mutant: &wit::Mutant) -> usize {
    let texts = [
        &mutant.id,
        &mutant.mutator,
        &mutant.original,
        &mutant.replacement,
        &mutant.description,
        &mutant.symbol,
        &mutant.killed_by,
    ];
    let text_bytes: usize = texts.into_iter().map(length).sum();
    let test_bytes: usize = mutant.covered_by.iter().map(|test| test.len() + 1).sum();
    let extra_bytes: usize = mutant.extra.iter().map(|(_, value)| value.len()).sum();
    ROW_BYTES + text_bytes + test_bytes + extra_bytes
}

fn length(text: &Option<String>) -> usize {
    text.as_ref().map_or(0, String::len)
}

/// Whether the path is relative and cannot leave its folder, on any platform.
fn stays_below(path: &str) -> bool {
    path.split('/').all(|name| !matches!(name, "" | "..")) && !path.contains(['\\', ':'])
}

fn check_path(path: &str) -> Result<(), SandboxViolation> {
    let is_valid =
        !paths::normalise(path).is_empty() && path.len() <= MAX_PATH_BYTES && !path.contains('\0');
    require(is_valid, "path", path)
}

/// Names are restricted because they go into flags, configuration and ids.
fn check_name(what: &'static str, name: &str) -> Result<(), SandboxViolation> {
    require(name.len() <= MAX_NAME_BYTES && name.split(['-', '_', '.']).all(is_word), what, name)
}

fn is_word(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
}

fn require(
    is_valid: bool,
    what: &'static str,
    value: impl ToString,
) -> Result<(), SandboxViolation> {
    if is_valid {
        return Ok(());
    }
    Err(SandboxViolation::Invalid { what, value: shortened(&value.to_string()) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_lower_case_words_joined_by_single_separators() {
        assert!(check_name("name", "cargo-mutants_2.x").is_ok());
        for name in ["", "Stryker", "a--b", "a b", "-a", &"a".repeat(61)] {
            assert!(check_name("name", name).is_err(), "{name}");
        }
    }

    #[test]
    fn a_place_may_not_leave_its_folder_on_any_platform() {
        assert!(stays_below("reports/mutation.json"));
        for place in ["", "/etc", "../a", "a/../../b", "a\\b", "C:a"] {
            assert!(!stays_below(place), "{place}");
        }
    }

    #[test]
    fn a_long_message_is_cut_between_characters() {
        assert_eq!(shortened(&"€".repeat(400)), "€".repeat(333));
    }
}
