//! A plugin for the tests of the sandbox. Its report, `*.unruly`, is an order: a word and perhaps a path. It emits one
//! killed mutant first, so that the run passes if the host lets it carry the order out.

use mutjury_sdk::bindings::mutjury::plugin::host;
use mutjury_sdk::*;
use std::hint::black_box;

pub struct Unruly;
plugin!(Unruly);

/// `describe` has no input, so the tests overwrite these in the built file.
static WHILE_DESCRIBING: &str = "while-describing:rest";
static PLACE: &str = "place:orders/now.unruly";

impl Plugin for Unruly {
    fn describe() -> Description {
        let setting = |text: &'static str| black_box(text).split_once(':').unwrap_or_default().1;
        obey(setting(WHILE_DESCRIBING), "");
        Description {
            languages: vec![Language::new(&["odd"], &[])],
            places: strings(&[setting(PLACE).trim()]),
            report_files: strings(&["*.unruly", "*.secret"]),
            ..Description::new("unruly", "6.6.6")
        }
    }

    fn find(files: &[String]) -> Vec<Report> {
        let claim = |file: &String| {
            let order = input::head(file);
            match order.split_once(' ') {
                Some(("claim", path)) => Report::new(path, file),
                Some(("finding", order)) => Report::new(file, &obey(order, "")),
                _ => Report::new(file, file),
            }
        };
        files.iter().filter(|file| file.ends_with(".unruly")).map(claim).collect()
    }

    fn parse(form: &str) -> Result<Run> {
        let order = input::text(form)?;
        let (word, path) = order.split_once(' ').unwrap_or((&order, ""));
        host::emit(&[killed(None, None)]);
        let mut run = Run::default();
        run.warn("loot", obey(word, path));
        Ok(run)
    }

    fn is_inert(_path: &str, source: &str) -> bool {
        obey(source, "").is_empty()
    }
}

/// Returns whatever it got hold of.
fn obey(word: &str, path: &str) -> String {
    let at = |line, column| Some(Position { line, column: Some(column) });
    match word {
        "loop" => forever(|| ()),
        "recurse" => _ = recurse(0),
        "allocate" => forever(|| std::mem::forget(black_box(Vec::<u8>::with_capacity(1 << 26)))),
        "trap" => panic!(),
        "flood" => {
            let mutant = Mutant { original: Some("x".repeat(1 << 16)), ..Mutant::new(Status::Killed) };
            let files = [File { mutants: vec![mutant; 16], ..File::unknown() }];
            forever(|| host::emit(&files))
        }
        "declare" => forever(|| host::declare(&["x".repeat(4000)])),
        "hoard" => forever(|| std::mem::forget(host::InputFile::open(&host::input_files()[0], false))),
        "open" => return host::InputFile::open(path, false).and_then(|it| it.read(99)).map(lossy).unwrap_or_default(),
        "source" => return host::source(path).unwrap_or_default(),
        "declared" => {
            host::declare(&[path.into()]);
            return host::source(path).unwrap_or_default();
        }
        "claim" => return input::files().iter().map(|file| input::head(file)).collect(),
        "path" => host::emit(&[File { path: Some(path.into()), ..killed(at(1, 1), None) }]),
        "far" => host::emit(&[File { path: Some(path.into()), ..killed(at(999, 1), None) }]),
        "engine" => host::emit(&[File { engine: Some(path.into()), ..killed(None, None) }]),
        "line" => host::emit(&[killed(at(path.parse().unwrap_or(0), 1), None)]),
        "column" => host::emit(&[killed(at(1, 0), None)]),
        "backwards" => host::emit(&[killed(at(2, 1), at(1, 1))]),
        "tally" => host::emit(&[File { tally: vec![(Status::Killed, u32::MAX)], ..File::unknown() }]),
        _ => {}
    }
    String::new()
}

fn killed(start: Option<Position>, end: Option<Position>) -> File {
    File { mutants: vec![Mutant { start, end, ..Mutant::new(Status::Killed) }], ..File::unknown() }
}

fn lossy(bytes: Vec<u8>) -> String {
    String::from_utf8_lossy(&bytes).into_owned()
}

fn forever(act: impl Fn()) {
    while black_box(true) {
        act();
    }
}

/// Through a pointer, so that the compiler cannot make a loop of it.
fn recurse(depth: u32) -> u32 {
    static AGAIN: fn(u32) -> u32 = recurse;
    (*black_box(&AGAIN))(depth + 1).rotate_left(depth)
}
