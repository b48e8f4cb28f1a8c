//! Reads what `gremlins unleash --output FILE` writes for Go.

use mutjury_sdk::code::{self, Dialect};
use mutjury_sdk::{json::Stream, source::Lines, *};
use serde::Deserialize;

pub struct Gremlins;
plugin!(Gremlins);

/// Each kind of mutation, with every operator that it applies to and what that becomes.
const SWAPS: &[(&str, &str)] = &[
    ("ARITHMETIC_BASE", "+ - - + * / / * % *"),
    ("CONDITIONALS_BOUNDARY", ">= > <= < > >= < <="),
    ("CONDITIONALS_NEGATION", "== != != == >= < <= > > <= < >="),
    ("INCREMENT_DECREMENT", "++ -- -- ++"),
    ("INVERT_ASSIGNMENTS", "+= -= -= += *= /= /= *= %= *="),
    ("INVERT_BITWISE", "&^ & << >> >> << & | | & ^ &"),
    ("INVERT_BWASSIGN", "&^= &= <<= >>= >>= <<= &= |= |= &= ^= &="),
    ("INVERT_LOGICAL", "&& || || &&"),
    ("INVERT_LOOPCTRL", "break continue continue break"),
    ("INVERT_NEGATIVES", "- +"),
    ("REMOVE_SELF_ASSIGNMENTS", "&^= = <<= = >>= = += = -= = *= = /= = %= = &= = |= = ^= ="),
];

#[derive(Deserialize)]
struct Entry {
    file_name: String,
    mutations: Vec<Mutation>,
}

#[derive(Deserialize)]
struct Mutation {
    #[serde(rename = "type")]
    kind: String,
    status: String,
    line: usize,
    /// In bytes.
    column: usize,
}

impl Plugin for Gremlins {
    fn describe() -> Description {
        Description {
            languages: vec![Language { tests: strings(&["*_test.go"]), ..Language::new(&["go"], &["go.mod"]) }],
            configs: strings(&[".gremlins.{yaml,yml}"]),
            places: strings(&["gremlins.json"]),
            report_files: strings(&["*.json"]),
            ..Description::new("gremlins", env!("CARGO_PKG_VERSION"))
        }
    }

    fn find(files: &[String]) -> Vec<Report> {
        let is_report = |file: &&String| {
            let head = json::Head::of(file);
            path::name(file) == "gremlins.json"
                || head.has("go_module")
                || (head.has("file_name") && head.has("mutations"))
        };
        files.iter().filter(is_report).map(|file| Report::new(file, "json")).collect()
    }

    fn parse(_form: &str) -> Result<Run> {
        let (mut stream, mut entries) = (Stream::open(&input::only_file()?)?, None::<Vec<Entry>>);
        stream.object()?;
        while let Some(key) = stream.next_key()? {
            if key == "files" { entries = Some(stream.items()?) } else { stream.skip()? }
        }
        stream.end()?;
        let entries = entries.ok_or("it has no `files`; pass what `gremlins unleash --output FILE` writes")?;
        let paths: Vec<_> = entries.iter().map(|entry| path::slashed(&entry.file_name)).collect();
        declare(&paths);
        for (path, entry) in paths.iter().zip(entries) {
            emit([file(path, &entry.mutations)]);
        }
        let mut run = Run::default();
        // It missed one of its own two thresholds.
        run.exits.extend([(10, ExitMeaning::Clean), (11, ExitMeaning::Clean)]);
        Ok(run)
    }

    /// Gremlins mutates operators and loop controls, and nothing else.
    fn is_inert(_path: &str, source: &str) -> bool {
        let tokens = code::tokens(source, Dialect::Script);
        let has_function = tokens.iter().any(|token| token.text == "func" && token.starts_line);
        let mut is_in_value = false;
        let has_operator = tokens.windows(2).any(|pair| {
            let (before, text) = (&pair[0], pair[1].text);
            is_in_value = text == "=" || (is_in_value && !matches!(text, "type" | "var" | "const"));
            // After a name, a star is a product in a value, and a pointer type elsewhere.
            let ends_operand = before.is_word() || matches!(before.text, ")" | "]");
            match text {
                "*" => before.text.starts_with(|it: char| it.is_ascii_digit()) || (is_in_value && ends_operand),
                _ => "+-/%<>&|^!".contains(text) || (before.text == "=" && matches!(text, "=" | "func")),
            }
        });
        !has_function && !has_operator
    }
}

/// The report keeps no source. An operator that is not where it is said to be is the only sign of an edit.
fn file(path: &str, mutations: &[Mutation]) -> File {
    let text = source::read(path);
    let source = text.as_deref().map(Lines::new);
    let mut fits = true;
    let mut convert = |mutation: &Mutation| {
        let mut mutant = Mutant {
            start: Some(Position::new(mutation.line, mutation.column)),
            mutator: Some(mutation.kind.clone()),
            ..Mutant::new(status(&mutation.status))
        };
        if let (Some(source), Some((_, swaps))) = (&source, SWAPS.iter().find(|(kind, _)| *kind == mutation.kind)) {
            fits &= locate(&mut mutant, mutation, swaps, source).is_some();
        }
        mutant
    };
    let mutants = mutations.iter().map(&mut convert).collect();
    File { mutants, seen: Seen::compared(source.map(|_| fits)), ..File::new(path) }
}

fn locate(mutant: &mut Mutant, mutation: &Mutation, swaps: &str, source: &Lines) -> Option<()> {
    let (before, rest) = source.line(mutation.line)?.split_at_checked(mutation.column.checked_sub(1)?)?;
    let swaps: Vec<_> = swaps.split(' ').collect();
    let swap = swaps.chunks(2).find(|swap| rest.starts_with(swap[0]))?;
    mutant.span_in_line(mutation.line, before, swap[0]);
    (mutant.original, mutant.replacement) = (Some(swap[0].into()), Some(swap[1].into()));
    Some(())
}

fn status(name: &str) -> Status {
    match name {
        "KILLED" => Status::Killed,
        "TIMED OUT" => Status::Timeout,
        "LIVED" => Status::Survived,
        "NOT COVERED" => Status::NoCoverage,
        "NOT VIABLE" => Status::Unviable,
        "SKIPPED" => Status::Ignored,
        _ => Status::Pending,
    }
}
