//! A plugin that misbehaves on request, for the tests of the sandbox.
//!
//! A report is a file named `*.unruly` with an action and perhaps a path. The plugin emits one
//! killed mutant before it acts, so that the verdict is a pass unless the host stops the action.

mod steps;

use mutjury_sdk::bindings::mutjury::plugin::host;
use mutjury_sdk::{
    Description, File, Language, Mutant, Plugin, Position, Report, Result, Run, Status, input,
    narrower, plugin, runner, strings,
};
use std::hint::black_box;

pub struct Unruly;
plugin!(Unruly);
runner!(Unruly);
narrower!(Unruly);

// `describe` has no input, so the tests overwrite the values of these settings in the built file.
static ACTION_WHILE_DESCRIBING: &str = "while-describing:rest";
static DEFAULT_REPORT_PATH: &str = "place:orders/now.unruly";

impl Plugin for Unruly {
    fn describe() -> Description {
        perform(value_of(ACTION_WHILE_DESCRIBING), "");
        Description {
            languages: vec![Language::new(&["odd"], &[])],
            places: strings(&[value_of(DEFAULT_REPORT_PATH).trim()]),
            report_files: strings(&["*.unruly", "*.secret"]),
            ..Description::new("unruly", "6.6.6")
        }
    }

    /// `claim PATH` returns that path as the report, and `finding ACTION` acts during this call.
    fn find(files: &[String]) -> Vec<Report> {
        let mut reports = Vec::new();
        for file in files.iter().filter(|file| file.ends_with(".unruly")) {
            reports.push(match input::head(file).split_once(' ') {
                Some(("claim", path)) => Report::new(path, file),
                Some(("finding", action)) => Report::new(file, &perform(action, "")),
                _ => Report::new(file, file),
            });
        }
        reports
    }

    /// The form is the path of the file that contains the action.
    fn parse(form: &str) -> Result<Run> {
        if form == mutjury_sdk::narrow::LISTING || form.ends_with(steps::RESULTS) {
            return steps::read(form);
        }
        let text = input::text(form)?;
        let (action, argument) = text.split_once(' ').unwrap_or((&text, ""));
        host::emit(&[one_killed_mutant(None, None)]);
        let mut run = Run::default();
        run.warn("loot", perform(action, argument));
        Ok(run)
    }

    /// The text of a source file with one line is an action too.
    fn has_nothing_to_mutate(path: &str) -> bool {
        let order = host::source(path).filter(|source| source.lines().count() <= 1);
        order.is_some_and(|order| perform(&order, "").is_empty())
    }
}

/// `black_box` keeps the compiler from working out the value at build time.
fn value_of(setting: &'static str) -> &'static str {
    let (_, value) = black_box(setting).split_once(':').unwrap_or_default();
    value
}

/// Performs an action, and returns any text that it was able to read. An unknown action does
/// nothing. The host's functions are called directly, because the SDK would correct some mistakes.
fn perform(action: &str, argument: &str) -> String {
    match action {
        "open" => {
            let bytes = host::InputFile::open(argument, false).and_then(|file| file.read(99));
            String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned()
        }
        "source" => host::source(argument).unwrap_or_default(),
        "declared" => {
            host::declare(&[argument.into()]);
            host::source(argument).unwrap_or_default()
        }
        "claim" => input::files().iter().map(|file| input::head(file)).collect(),
        _ => {
            exceed_limit(action);
            if let Some(file) = unusual_file(action, argument) {
                host::emit(&[file]);
            }
            String::new()
        }
    }
}

/// Traps or uses up a resource, if the action asks for that.
fn exceed_limit(action: &str) {
    match action {
        "loop" => forever(|| ()),
        "recurse" => _ = recurse(0),
        "allocate" => forever(|| std::mem::forget(black_box(Vec::<u8>::with_capacity(1 << 26)))),
        "trap" => panic!(),
        "flood" => {
            // The host does not hash this text, so it reaches the limit on size long before that on
            // time.
            let extra = vec![("unknown".into(), "x".repeat(1 << 16))];
            let mutant = Mutant { extra, ..Mutant::new(Status::Killed) };
            let files = [File { mutants: vec![mutant; 16], ..File::without_path() }];
            forever(|| host::emit(&files))
        }
        "declare" => forever(|| host::declare(&vec!["x".repeat(4000); 4000])),
        "hoard" => {
            forever(|| std::mem::forget(host::InputFile::open(&host::input_files()[0], false)))
        }
        _ => {}
    }
}

/// Returns the file that an action emits, with a path, a name or a number for the host to check.
fn unusual_file(action: &str, argument: &str) -> Option<File> {
    let at = |line, column| Some(Position { line, column: Some(column) });
    Some(match action {
        "path" => File { path: Some(argument.into()), ..one_killed_mutant(at(1, 1), None) },
        "far" => File { path: Some(argument.into()), ..one_killed_mutant(at(999, 1), None) },
        "engine" => File { engine: Some(argument.into()), ..one_killed_mutant(None, None) },
        "line" => one_killed_mutant(at(argument.parse().unwrap_or(0), 1), None),
        "column" => one_killed_mutant(at(1, 0), None),
        "backwards" => one_killed_mutant(at(2, 1), at(1, 1)),
        "tally" => File { tally: vec![(Status::Killed, u32::MAX)], ..File::without_path() },
        _ => return None,
    })
}

fn one_killed_mutant(start: Option<Position>, end: Option<Position>) -> File {
    let mutant = Mutant { start, end, ..Mutant::new(Status::Killed) };
    File { mutants: vec![mutant], ..File::without_path() }
}

fn forever(act: impl Fn()) {
    while black_box(true) {
        act();
    }
}

/// Calls itself through a pointer, so that the compiler cannot turn the recursion into a loop.
fn recurse(depth: u32) -> u32 {
    static AGAIN: fn(u32) -> u32 = recurse;
    (*black_box(&AGAIN))(depth + 1).rotate_left(depth)
}
