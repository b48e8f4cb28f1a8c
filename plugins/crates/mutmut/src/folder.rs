//! Reads the `mutants` folder of mutmut 3. For each source file `a.py`, the folder has a mutated
//! copy `a.py`, and the results of its mutants in `a.py.meta`.

use crate::config::Settings;
use crate::killers::Killers;
use crate::mutated_copy::{self, MutatedCopy, VERSION_SEPARATOR};
use mutjury_sdk::json::Stream;
use mutjury_sdk::python::Module;
use mutjury_sdk::{
    File, Mutant, Result, Run, Seen, Status, declare, emit, input, short_list, source,
};
use serde::de::DeserializeOwned;
use std::collections::{BTreeMap, BTreeSet};

/// The file that says which tests cover each function.
pub const STATS_FILE: &str = "mutmut-stats.json";
/// The key under which a `.meta` file has its results.
pub const RESULTS_KEY: &str = "exit_code_by_key";
/// What mutmut calls "skipped". This is no exclusion, because excluded code has no mutants at all.
const EXIT_SKIPPED: i64 = 34;

/// The exit code of each mutant's tests, or `None` if they have not run. The keys are mutants'
/// names, such as `shop.fee.x_fee__mutmut_7`.
type ExitCodes = BTreeMap<String, Option<i64>>;
/// The tests that cover each function. The keys are names such as `shop.fee.x_fee`.
type TestsByFunction = BTreeMap<String, Vec<String>>;

/// What the folder says about the tests.
struct Tests {
    by_function: TestsByFunction,
    killers: Killers,
}

/// Reads the folder that is the current input, and emits its mutants. Only a listing needs their
/// names.
pub fn read(with_names: bool) -> Result<Run> {
    let files = input::files();
    let paths: Vec<&str> = files.iter().filter_map(|file| file.strip_suffix(".meta")).collect();
    if paths.is_empty() {
        return Err("the folder has no .py.meta files; keep the complete `mutants` folder".into());
    }
    let by_function = read_covering_tests().map_err(|cause| format!("{STATS_FILE}: {cause}"))?;
    let tests = Tests { by_function, killers: Killers::read() };
    check_for_missing_results(&files, &paths)?;
    declare(&paths);
    let has_any_source = paths.iter().any(|path| source::read(path).is_some());

    // mutmut copies its settings into the folder, and the project's own may have changed since.
    let settings = Settings::read_with(|name| input::text(name).ok())
        .or_else(|| Settings::read(""))
        .unwrap_or_default();

    let mut run = Run::default();
    let mut leftovers = Vec::new();
    let mut plain_copies = Vec::new();
    let mut has_skipped_mutant = false;
    for path in paths {
        let meta_path = format!("{path}.meta");
        let results = read_exit_codes(&meta_path).map_err(|cause| format!("{meta_path}: {cause}"));
        let source = source::read(path);
        if has_any_source && source.is_none() {
            // The source file was deleted or renamed after an earlier run, or git ignores it.
            if results.is_ok_and(|results| results.values().any(Option::is_some)) {
                leftovers.push(path.into());
            }
            continue;
        }
        let results = results?;
        has_skipped_mutant |= results.values().any(|code| *code == Some(EXIT_SKIPPED));
        match read_file(path, &results, source.as_deref(), &tests, with_names)? {
            FileOutcome::Current(file) => emit([file]),
            FileOutcome::PlainCopy(_) if settings.excludes(path) => leftovers.push(path.into()),
            FileOutcome::PlainCopy(file) => {
                plain_copies.push(path.into());
                emit([file]);
            }
            FileOutcome::NotParsed => {}
        }
    }

    if !plain_copies.is_empty() {
        run.explain_pending(format!(
            "mutmut's copy of {} has no mutants, so none was tested; make sure that `also_copy` \
             does not include source files, delete the `mutants` folder and run mutmut again",
            short_list(&plain_copies)
        ));
    } else if has_skipped_mutant {
        run.explain_pending(
            "mutmut marked mutants as skipped; delete the `mutants` folder and run mutmut again",
        );
    }
    if settings.mutates_only_covered_lines() {
        run.mark_uncovered_as_omitted(
            "with `mutate_only_covered_lines`, mutmut makes no mutants in code that no test runs; \
             add a test that runs the code, or remove that setting",
        );
    }
    if !leftovers.is_empty() {
        let message = format!(
            "the results for {} are ignored, because mutmut no longer mutates those files or git \
             ignores them; delete the `mutants` folder before you run mutmut, and list generated \
             files under `do_not_mutate`",
            short_list(&leftovers)
        );
        run.warn("leftovers", message);
    }
    Ok(run)
}

/// Fails if a copy has mutants and no `.meta` file. A copy with neither is normal, because mutmut
/// also copies tests and excluded files.
fn check_for_missing_results(files: &[String], paths_with_results: &[&str]) -> Result<()> {
    let paths_with_results: BTreeSet<&str> = paths_with_results.iter().copied().collect();
    for path in files {
        if !path.ends_with(".py") || paths_with_results.contains(path.as_str()) {
            continue;
        }
        let text = input::text(path)?;
        if mutated_copy::mutated_functions(&Module::scan(&text)).next().is_some() {
            return Err(format!(
                "{path} contains mutants, but {path}.meta is missing; keep the complete folder"
            ));
        }
    }
    Ok(())
}

enum FileOutcome {
    Current(File),
    /// The results are for mutants that the copy does not contain, so they are all pending. mutmut
    /// overwrites the mutated copy of a file that is now excluded, or that `also_copy` includes.
    PlainCopy(File),
    /// mutmut could not parse the source file, so nothing is known about it.
    NotParsed,
}

fn read_file(
    path: &str,
    results: &ExitCodes,
    source: Option<&str>,
    tests: &Tests,
    with_names: bool,
) -> Result<FileOutcome> {
    let copy_text = input::text(path)
        .map_err(|_| format!("the mutated copy {path} is missing; keep the complete folder"))?;
    let copy_module = Module::scan(&copy_text);
    let source_module = source.map(Module::scan);
    let copy = MutatedCopy::new(&copy_module, source_module.as_ref());
    let file = File { seen: Seen::from_comparison(copy.matches_source()), ..File::new(path) };

    let mutants_in_copy = copy.count_mutants();
    if mutants_in_copy == 0 {
        // Neither a file without mutants nor one that mutmut cannot parse has results. The
        // difference is that mutmut copies the second without adding its own code.
        let was_parsed = copy_text.contains("_mutmut_");
        return Ok(if matches!(file.seen, Seen::Differs) {
            FileOutcome::Current(file)
        } else if !results.is_empty() {
            let mutants = results.keys().map(|name| untested_mutant(name, with_names)).collect();
            FileOutcome::PlainCopy(File { mutants, ..file })
        } else if was_parsed {
            FileOutcome::Current(file)
        } else {
            FileOutcome::NotParsed
        });
    }

    let mutants = convert_results(results, &copy, tests, with_names);
    // Without this check, a truncated copy or incomplete results would silently lose mutants.
    if mutants.len() != mutants_in_copy || mutants.len() != results.len() {
        return Err(format!(
            "the {} results in {path}.meta do not match the {mutants_in_copy} mutants in its copy; \
             delete the folder and run mutmut again",
            results.len()
        ));
    }
    Ok(FileOutcome::Current(File { mutants, ..file }))
}

/// Returns a mutant for each result whose mutant is in the copy.
fn convert_results(
    results: &ExitCodes,
    copy: &MutatedCopy,
    tests: &Tests,
    with_names: bool,
) -> Vec<Mutant> {
    let mut mutants = Vec::new();
    for (name, &exit_code) in results {
        let Some((function, number)) = name.rsplit_once(VERSION_SEPARATOR) else { continue };
        let mangled = function.rsplit('.').next().unwrap_or(function);
        let Some(mut mutant) = copy.mutant(mangled, number, status_of(exit_code)) else { continue };
        if mutant.status.is_survivor()
            && let Some(tests) = tests.by_function.get(function)
        {
            mutant.set_covering_tests(tests);
            // pytest names a test like `tests/test_fee.py::test_free`.
            mutant.set_test_files(tests.iter().filter_map(|test| Some(test.split_once("::")?.0)));
        }
        if mutant.status == Status::Killed
            && let Some(killer) = tests.killers.of(name)
        {
            mutant.set_killer(&killer.test, killer.file.as_deref());
        }
        if with_names {
            mutant.set_name(name);
        }
        mutants.push(mutant);
    }
    mutants
}

/// Returns a mutant of which only the name is known.
fn untested_mutant(name: &str, with_name: bool) -> Mutant {
    let mut mutant = Mutant { description: Some(name.into()), ..Mutant::new(Status::Pending) };
    if with_name {
        mutant.set_name(name);
    }
    mutant
}

fn status_of(exit_code: Option<i64>) -> Status {
    match exit_code {
        None | Some(EXIT_SKIPPED) => Status::Pending,
        Some(0) => Status::Survived,
        Some(1 | 3) => Status::Killed,
        Some(5 | 33) => Status::NoCoverage,
        Some(-24 | 24 | 36 | 152 | 255) => Status::Timeout,
        Some(37) => Status::Unviable,
        Some(_) => Status::Error,
    }
}

fn read_exit_codes(meta_path: &str) -> Result<ExitCodes> {
    read_object(meta_path, RESULTS_KEY)?
        .ok_or_else(|| format!("the file has no `{RESULTS_KEY}`; run mutmut again"))
}

fn read_covering_tests() -> Result<TestsByFunction> {
    if !input::exists(STATS_FILE) {
        return Ok(TestsByFunction::new());
    }
    let mut tests_by_function: TestsByFunction =
        read_object(STATS_FILE, "tests_by_mangled_function_name")?.unwrap_or_default();
    for tests in tests_by_function.values_mut() {
        tests.sort();
    }
    Ok(tests_by_function)
}

/// Reads the object under one top-level key of a JSON file. It is read member by member, so that
/// the size limit applies only to each member.
fn read_object<T: DeserializeOwned>(
    file: &str,
    wanted_key: &str,
) -> Result<Option<BTreeMap<String, T>>> {
    let mut stream = Stream::open(file)?;
    let mut object = None;
    stream.begin_object()?;
    while let Some(key) = stream.next_key()? {
        if key != wanted_key {
            stream.skip()?;
            continue;
        }
        let mut members = BTreeMap::new();
        stream.begin_object()?;
        while let Some(name) = stream.next_key()? {
            members.insert(name, stream.value()?);
        }
        object = Some(members);
    }
    stream.expect_end()?;
    Ok(object)
}
