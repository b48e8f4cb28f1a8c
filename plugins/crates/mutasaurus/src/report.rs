//! Reads the top level of either JSON output.

use crate::mutants::{FilesByPath, SourceFile};
use mutjury_sdk::json::{self, Stream};
use mutjury_sdk::{Baseline, Result, Run, Status, short_list};
use serde::{Deserialize, de::IgnoredAny};

/// In the value of `run()`, these keys have totals. In each file of the extended report, they have
/// lists of mutants.
const STATUS_KEYS: [(&str, Status); 6] = [
    ("killedMutations", Status::Killed),
    ("timedOutMutations", Status::Timeout),
    ("survivedMutations", Status::Survived),
    ("typeErrorMutations", Status::Unviable),
    ("erroneousMutations", Status::Error),
    ("incompleteMutations", Status::Pending),
];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Metadata {
    total_mutations: u64,
}

/// Reads a report and emits its mutants.
pub fn read(file: &str) -> Result<Run> {
    // A file that no test imports gets no mutants, so a clean exit must cover no file.
    let mut run = Run { targets: Some(vec![]), ..Run::default() };
    let mut stream = Stream::open(file)?;
    let mut files = FilesByPath::default();
    let mut total = None;
    let mut subtotals = Vec::new();
    let mut timed_out = false;
    stream.begin_object()?;
    while let Some(key) = stream.next_key()? {
        match key.as_str() {
            "mutations" => files.read_mutants(&mut stream)?,
            "sourceFiles" => {
                stream.begin_array()?;
                while stream.next_item()? {
                    read_source_file(&mut stream, &mut files, &mut run)?;
                }
            }
            "totalMutations" => total = Some(stream.value()?),
            "metadata" => total = Some(stream.value::<Metadata>()?.total_mutations),
            "globalTimeoutHit" => timed_out = stream.value()?,
            "errors" => {
                let errors: Vec<IgnoredAny> = stream.value()?;
                run.baseline = if errors.is_empty() { Baseline::Passed } else { Baseline::Failed };
            }
            _ => match status_of_key(&key) {
                Some(status) => subtotals.push((key, status, stream.value()?)),
                None => stream.skip()?,
            },
        }
    }
    stream.expect_end()?;

    let total =
        total.ok_or("the report has no `totalMutations`; save the complete value of `run()`")?;
    json::check_total("totalMutations", total, files.count_all())?;
    for (key, status, stated) in subtotals {
        json::check_total(&key, stated, files.count(status))?;
    }
    record_problems(&mut run, &files, timed_out);
    files.emit();
    Ok(run)
}

fn status_of_key(key: &str) -> Option<Status> {
    STATUS_KEYS.iter().find(|(known, _)| *known == key).map(|(_, status)| *status)
}

/// Reads one item of the extended report's `sourceFiles`.
fn read_source_file(stream: &mut Stream, files: &mut FilesByPath, run: &mut Run) -> Result<()> {
    let mut source = None;
    let mut is_imported_by_test = false;
    stream.begin_object()?;
    while let Some(key) = stream.next_key()? {
        match key.as_str() {
            "sourceFile" => source = Some(stream.value::<SourceFile>()?.into_owned()),
            "coverage" => is_imported_by_test = !stream.value::<Vec<IgnoredAny>>()?.is_empty(),
            key if status_of_key(key).is_some() => files.read_mutants(stream)?,
            _ => stream.skip()?,
        }
    }
    let Some(source) = source else { return Ok(()) };
    if let Some(root) = source.project_root() {
        run.project_root = Some(root);
    }
    // Mutasaurus looks for mutants only in the files that a test imports.
    if is_imported_by_test {
        files.get_or_insert(&source);
    }
    Ok(())
}

fn record_problems(run: &mut Run, files: &FilesByPath, timed_out: bool) {
    let type_errors = files.count(Status::Unviable);
    let with_only_type_errors = files.names_with_only(Status::Unviable);
    if timed_out || files.count(Status::Pending) > 0 {
        run.unfinished = Some("Mutasaurus reached its `globalTimeout`".into());
    } else if type_errors > 0 && type_errors == files.count_all() {
        let reason =
            "all mutants are type errors; check that `sourceFiles` has every imported file";
        run.unfinished = Some(reason.into());
    } else if !with_only_type_errors.is_empty() {
        let message = format!(
            "every mutant is a type error in {}; check that `sourceFiles` has every imported file",
            short_list(&with_only_type_errors)
        );
        run.warn("only-type-errors", message);
    }
    if run.baseline == Baseline::Unknown {
        run.warn(
            "baseline-unknown",
            "this report does not show whether the tests pass without mutations; \
             pass the saved value of `run()`, which does",
        );
    }
}
