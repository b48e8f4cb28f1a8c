//! mutmut 3's `mutants` folder: for each source `a.py`, a mutated copy `a.py` and the verdicts in `a.py.meta`.

use crate::comparison::{self, Comparison};
use mutjury_sdk::python::Module;
use mutjury_sdk::{json::Stream, *};
use std::collections::{BTreeMap, BTreeSet};

pub const STATS: &str = "mutmut-stats.json";
pub const VERDICTS: &str = "exit_code_by_key";

pub fn read() -> Result<Run> {
    let paths: Vec<String> =
        input::files().iter().filter_map(|file| file.strip_suffix(".meta")).map(Into::into).collect();
    if paths.is_empty() {
        return Err("it holds no .py.meta files; keep the whole `mutants` folder".into());
    }
    let tests = if input::exists(STATS) {
        covering_tests().map_err(|cause| format!("{STATS}: {cause}"))?
    } else {
        BTreeMap::new()
    };
    check_no_verdicts_are_lost(&paths)?;
    declare(&paths);
    let has_sources = paths.iter().any(|path| source::read(path).is_some());

    let mut leftovers = Vec::new();
    for path in paths {
        let source = source::read(&path);
        let is_gone = has_sources && source.is_none();
        match if is_gone { Entry::Leftover } else { read_file(&path, source.as_deref(), &tests)? } {
            Entry::File(file) => emit([file]),
            Entry::Leftover => leftovers.push(path),
            Entry::Unread => {}
        }
    }
    let mut run = Run::default();
    run.warn_of("leftovers", "results left from an earlier run are ignored for", &leftovers);
    Ok(run)
}

/// Tests and files that were left out are copied too, without mutants and without verdicts.
fn check_no_verdicts_are_lost(judged: &[String]) -> Result<()> {
    let judged: BTreeSet<_> = judged.iter().collect();
    for copy in input::files().iter().filter(|file| file.ends_with(".py") && !judged.contains(file)) {
        if Module::scan(&input::text(copy)?)
            .functions
            .iter()
            .any(|function| comparison::mutated_name(function).is_some())
        {
            return Err(format!("{copy} holds mutants, but {copy}.meta is missing; keep the whole folder"));
        }
    }
    Ok(())
}

enum Entry {
    File(File),
    /// Verdicts of mutants that the copy no longer holds, or of a source that is gone.
    Leftover,
    Unread,
}

fn read_file(path: &str, source: Option<&str>, tests: &BTreeMap<String, Vec<String>>) -> Result<Entry> {
    let meta = format!("{path}.meta");
    let verdicts = verdicts(&meta).map_err(|cause| format!("{meta}: {cause}"))?;
    let copy = input::text(path).map_err(|_| format!("the mutated copy {path} is missing; keep the whole folder"))?;
    // A file whose syntax mutmut cannot read is copied as it is, with no verdicts, like one that has no mutants.
    let was_read = copy.contains("_mutmut_");
    let (copy, source) = (Module::scan(&copy), source.map(Module::scan));
    let comparison = Comparison::new(&copy, source.as_ref());

    let mut mutants = Vec::new();
    for (key, &exit_code) in &verdicts {
        let Some((function, number)) = key.rsplit_once("__mutmut_") else { continue };
        let mangled = function.rsplit('.').next().unwrap_or(function);
        let Some(mut mutant) = comparison.mutant(mangled, number, status(exit_code)) else { continue };
        if let Some(tests) = tests.get(function).filter(|_| mutant.status.is_survivor()) {
            mutant.cover(tests);
        }
        mutants.push(mutant);
    }
    // A copy that is cut off, or verdicts that are, would otherwise lose mutants without a word.
    let names =
        copy.functions.iter().filter_map(|function| Some((function.name, function.name.rsplit_once("__mutmut_")?.1)));
    let copied: BTreeSet<_> = names.filter(|(_, number)| number.parse::<u32>().is_ok()).collect();
    let seen = Seen::compared(comparison.source_matches());
    match (copied.len(), mutants.len()) {
        (0, _) if matches!(seen, Seen::Differs) || (verdicts.is_empty() && was_read) => {
            Ok(Entry::File(File { seen, ..File::new(path) }))
        }
        (0, _) => Ok(if verdicts.is_empty() { Entry::Unread } else { Entry::Leftover }),
        (copied, found) if found == copied && found == verdicts.len() => {
            Ok(Entry::File(File { mutants, seen, ..File::new(path) }))
        }
        (copied, _) => Err(format!(
            "{meta} has {} verdicts but its copy has {copied} mutants; delete the folder and run mutmut again",
            verdicts.len()
        )),
    }
}

fn status(exit_code: Option<i64>) -> Status {
    match exit_code {
        None => Status::Pending,
        Some(0) => Status::Survived,
        Some(1 | 3) => Status::Killed,
        Some(5 | 33) => Status::NoCoverage,
        Some(-24 | 24 | 36 | 152 | 255) => Status::Timeout,
        Some(34) => Status::Ignored,
        Some(37) => Status::Unviable,
        Some(_) => Status::Error,
    }
}

fn verdicts(meta: &str) -> Result<BTreeMap<String, Option<i64>>> {
    member(meta, VERDICTS)?.ok_or_else(|| format!("it has no `{VERDICTS}`; run mutmut again"))
}

fn covering_tests() -> Result<BTreeMap<String, Vec<String>>> {
    let mut tests: BTreeMap<String, Vec<String>> = member(STATS, "tests_by_mangled_function_name")?.unwrap_or_default();
    tests.values_mut().for_each(|tests| tests.sort());
    Ok(tests)
}

/// One object of a file. It is read entry by entry, so that it may be larger than one value may.
fn member<T: serde::de::DeserializeOwned>(file: &str, wanted: &str) -> Result<Option<BTreeMap<String, T>>> {
    let (mut stream, mut found) = (Stream::open(file)?, None::<BTreeMap<_, _>>);
    stream.object()?;
    while let Some(key) = stream.next_key()? {
        if key != wanted {
            stream.skip()?;
            continue;
        }
        stream.object()?;
        let entries = found.insert(BTreeMap::new());
        while let Some(name) = stream.next_key()? {
            entries.insert(name, stream.value()?);
        }
    }
    stream.end().map(|()| found)
}
