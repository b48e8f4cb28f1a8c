//! Reads the JSON report, and finds each mutated operator in the source.

use crate::{line_directive, wrong_package};
use mutjury_sdk::json::{Head, Stream};
use mutjury_sdk::source::{self, LineIndex};
use mutjury_sdk::{
    ExitMeaning, File, Mutant, Position, Result, Run, Seen, Status, declare, emit, path, short_list,
};
use serde::Deserialize;

/// Each kind of mutation, with its replacements written as `original replacement`. An operator is
/// listed before any shorter operator that it starts with.
const REPLACEMENTS: &[(&str, &[&str])] = &[
    ("ARITHMETIC_BASE", &["+ -", "- +", "* /", "/ *", "% *"]),
    ("CONDITIONALS_BOUNDARY", &[">= >", "<= <", "> >=", "< <="]),
    ("CONDITIONALS_NEGATION", &["== !=", "!= ==", ">= <", "<= >", "> <=", "< >="]),
    ("INCREMENT_DECREMENT", &["++ --", "-- ++"]),
    // Gremlins really does replace `%=` with itself.
    ("INVERT_ASSIGNMENTS", &["+= -=", "-= +=", "*= /=", "/= *=", "%= %="]),
    ("INVERT_BITWISE", &["&^ &", "<< >>", ">> <<", "& |", "| &", "^ &"]),
    ("INVERT_BWASSIGN", &["&^= &=", "<<= >>=", ">>= <<=", "&= |=", "|= &=", "^= &="]),
    ("INVERT_LOGICAL", &["&& ||", "|| &&"]),
    ("INVERT_LOOPCTRL", &["break continue", "continue break"]),
    ("INVERT_NEGATIVES", &["- +"]),
    (
        "REMOVE_SELF_ASSIGNMENTS",
        &[
            "&^= =", "<<= =", ">>= =", "+= =", "-= =", "*= =", "/= =", "%= =", "&= =", "|= =",
            "^= =",
        ],
    ),
];

/// The statuses of the mutants that Gremlins did not try, each with its cause.
const PENDING_CAUSES: &[(&str, &str)] = &[
    ("RUNNABLE", "Gremlins only listed its mutants; run it without `--dry-run`"),
    (
        "SKIPPED",
        "Gremlins skipped the mutants that it took to be outside its `--diff`; \
         run it without `--diff`, or judge only the changed lines with `--scope lines`",
    ),
];

#[derive(Deserialize)]
pub struct GoFile {
    file_name: String,
    mutations: Vec<GoMutation>,
}

#[derive(Deserialize)]
pub struct GoMutation {
    #[serde(rename = "type")]
    kind: String,
    status: String,
    pub line: usize,
    /// The column counts bytes, not characters. It is 0 below most `//line` directives.
    pub column: usize,
}

pub fn is_report(file: &str) -> bool {
    let head = Head::read(file);
    path::file_name(file) == "gremlins.json"
        || head.has_key("go_module")
        || (head.has_key("file_name") && head.has_key("mutations"))
        || head.is_truncated_and_starts_like("{\"go_module\":")
}

/// Reads a report and emits its mutants.
pub fn read(file: &str) -> Result<Run> {
    let mut stream = Stream::open(file)?;
    let mut files: Option<Vec<GoFile>> = None;
    stream.begin_object()?;
    while let Some(key) = stream.next_key()? {
        match key.as_str() {
            "files" => files = Some(stream.items()?),
            _ => stream.skip()?,
        }
    }
    stream.expect_end()?;
    let files = files.ok_or(
        "the report has no `files`; pass the file that `gremlins unleash --output FILE` writes",
    )?;

    let mut run = Run::default();
    // With these codes, Gremlins finished and missed one of its own two thresholds.
    run.exits.extend([(10, ExitMeaning::Clean), (11, ExitMeaning::Clean)]);
    for (status, cause) in PENDING_CAUSES {
        if files.iter().flat_map(|file| &file.mutations).any(|each| each.status == *status) {
            run.explain_pending(*cause);
        }
    }
    let mut mistaken = Vec::new();
    convert_files(files, &mut run, |ConvertedFile { path, text, file, .. }| {
        let was_tested =
            |mutant: &Mutant| matches!(mutant.status, Status::Killed | Status::Survived);
        if file.mutants.iter().any(was_tested)
            && text.is_some_and(|text| wrong_package::is_mistaken(path, text))
        {
            mistaken.push(path.to_string());
        }
        emit([file]);
    });
    if !mistaken.is_empty() {
        mistaken.sort();
        let message = format!(
            "unless it ran with `--integration`, Gremlins tested the wrong package for {}, whose \
             package is not named after its folder; let `mutjury check` or `mutjury run` start \
             Gremlins, or pass that option",
            short_list(&mistaken)
        );
        run.warn("wrong-package", message);
    }
    Ok(run)
}

/// One file of a report.
pub struct ConvertedFile<'a> {
    pub path: &'a str,
    pub text: Option<&'a str>,
    /// What Gremlins says about each of `file.mutants`.
    pub mutations: &'a [GoMutation],
    pub file: File,
}

/// Passes on all mutants but those that a `//line` directive assigns to another file than their
/// own, and warns of those.
pub fn convert_files(
    mut files: Vec<GoFile>,
    run: &mut Run,
    mut receive: impl FnMut(ConvertedFile),
) {
    for file in &mut files {
        file.file_name = path::with_forward_slashes(&file.file_name);
    }
    let not_go = files.extract_if(.., |file| !file.file_name.ends_with(".go"));
    let mut untestable: Vec<_> = not_go.map(|file| file.file_name).collect();

    declare(files.iter().map(|file| &file.file_name));
    for GoFile { file_name, mut mutations } in files {
        let text = source::read(&file_name);
        let has_directive = text.as_deref().is_some_and(line_directive::is_in);
        if !has_directive && mutations.iter().any(|mutation| mutation.column == 0) {
            untestable.push(file_name.clone());
            mutations.retain(|mutation| mutation.column > 0);
            if mutations.is_empty() {
                continue;
            }
        }
        let source = text.as_deref().map(LineIndex::new);
        let file = convert_file(&file_name, &mutations, source.as_ref());
        let (path, text) = (&file_name, text.as_deref());
        receive(ConvertedFile { path, text, mutations: &mutations, file });
    }
    if !untestable.is_empty() {
        untestable.sort();
        let message = format!(
            "the mutants that `//line` directives assign to {} are left out, because Gremlins \
             cannot test them; to have that code judged, generate it without the directives",
            short_list(&untestable)
        );
        run.warn("line-directives", message);
    }
}

/// The report contains no source. The only sign of an edit is an operator that is not at its
/// reported position.
fn convert_file(path: &str, mutations: &[GoMutation], source: Option<&LineIndex>) -> File {
    let mut file = File::new(path);
    if source.is_some() {
        file.seen = Seen::Matches;
    }
    for mutation in mutations {
        let mut mutant = Mutant {
            start: Some(Position::new(mutation.line, mutation.column)),
            mutator: Some(mutation.kind.clone()),
            ..Mutant::new(parse_status(&mutation.status))
        };
        if let Some(source) = source
            && mutation.column > 0
            && let Some((_, pairs)) = REPLACEMENTS.iter().find(|(kind, _)| *kind == mutation.kind)
        {
            match find_operator(mutation, pairs, source) {
                Some((before, original, replacement)) => {
                    mutant.set_span_in_line(mutation.line, before, original);
                    mutant.original = Some(original.into());
                    mutant.replacement = Some(replacement.into());
                    // The first release took this replacement to be `*=`, and users store ids.
                    if replacement == "%=" {
                        mutant.extra.push(("id-replacement".into(), "*=".into()));
                    }
                }
                None => file.seen = Seen::Differs,
            }
        }
        file.mutants.push(mutant);
    }
    file
}

/// Returns the text of the line before the mutated operator, the operator, and its replacement.
fn find_operator<'a>(
    mutation: &GoMutation,
    pairs: &[&'a str],
    source: &LineIndex<'a>,
) -> Option<(&'a str, &'a str, &'a str)> {
    let line = source.line(mutation.line)?;
    let (before, rest) = line.split_at_checked(mutation.column.checked_sub(1)?)?;
    let (original, replacement) = pairs
        .iter()
        .filter_map(|pair| pair.split_once(' '))
        .find(|(original, _)| rest.starts_with(original))?;
    Some((before, original, replacement))
}

fn parse_status(name: &str) -> Status {
    match name {
        "KILLED" => Status::Killed,
        "TIMED OUT" => Status::Timeout,
        "LIVED" => Status::Survived,
        "NOT COVERED" => Status::NoCoverage,
        "NOT VIABLE" => Status::Unviable,
        _ => Status::Pending,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn convert_at(column: usize) -> File {
        let kind = "CONDITIONALS_BOUNDARY".into();
        let mutation = GoMutation { kind, status: "LIVED".into(), line: 1, column };
        convert_file("a.go", &[mutation], Some(&LineIndex::new("é >= 1")))
    }

    #[test]
    fn the_operator_is_found_by_its_column_in_bytes() {
        let file = convert_at(4);
        let mutant = &file.mutants[0];
        assert!(matches!(file.seen, Seen::Matches));
        assert_eq!(mutant.start.unwrap().column, Some(3));
        assert_eq!(mutant.original.as_deref(), Some(">="));
        assert_eq!(mutant.replacement.as_deref(), Some(">"));
    }

    #[test]
    fn a_missing_operator_shows_that_the_source_changed() {
        assert!(matches!(convert_at(1).seen, Seen::Differs));
    }
}
