//! The top level of either JSON form.

use crate::mutants::{Files, Source};
use mutjury_sdk::json::{self, Stream};
use mutjury_sdk::*;
use serde::{Deserialize, de::IgnoredAny};

/// The names of totals in the value of `run()`, and of each file's lists in the extended report.
const GROUPS: [(&str, Status); 6] = [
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

pub fn read(file: &str) -> Result<Run> {
    // A file that no test imports gets no mutants, so a clean exit must vouch for none.
    let mut run = Run { targets: Some(vec![]), ..Run::default() };
    let (mut stream, mut files) = (Stream::open(file)?, Files::default());
    let (mut total, mut subtotals, mut timed_out) = (None, Vec::new(), false);
    stream.object()?;
    while let Some(key) = stream.next_key()? {
        match key.as_str() {
            "mutations" => files.read_mutants(&mut stream)?,
            "sourceFiles" => {
                stream.array()?;
                while stream.next_item()? {
                    read_source_file(&mut stream, &mut files, &mut run)?;
                }
            }
            "totalMutations" => total = Some(stream.value()?),
            "metadata" => total = Some(stream.value::<Metadata>()?.total_mutations),
            "globalTimeoutHit" => timed_out = stream.value()?,
            "errors" => {
                let is_red = !stream.value::<Vec<IgnoredAny>>()?.is_empty();
                run.baseline = if is_red { Baseline::Failed } else { Baseline::Passed };
            }
            _ => match GROUPS.iter().find(|(name, _)| *name == key) {
                Some(group) => subtotals.push((group, stream.value()?)),
                None => stream.skip()?,
            },
        }
    }
    stream.end()?;

    let total = total.ok_or("it has no `totalMutations`; save the whole value of `run()`")?;
    json::check_total("totalMutations", total, files.count(|_| true))?;
    for ((name, status), stated) in subtotals {
        json::check_total(name, stated, files.count(|it| it == *status))?;
    }
    note_faults(&mut run, &files, timed_out);
    files.emit();
    Ok(run)
}

fn read_source_file(stream: &mut Stream, files: &mut Files, run: &mut Run) -> Result<()> {
    let (mut source, mut is_imported) = (None, false);
    stream.object()?;
    while let Some(key) = stream.next_key()? {
        match key.as_str() {
            "sourceFile" => source = Some(stream.value::<Source>()?.into_owned()),
            "coverage" => is_imported = !stream.value::<Vec<IgnoredAny>>()?.is_empty(),
            _ if GROUPS.iter().any(|(name, _)| *name == key) => files.read_mutants(stream)?,
            _ => stream.skip()?,
        }
    }
    if let Some(source) = source {
        run.project_root = source.root().or(run.project_root.take());
        // Mutasaurus looked for mutants only in the files that a test imports.
        if is_imported {
            files.entry(&source);
        }
    }
    Ok(())
}

fn note_faults(run: &mut Run, files: &Files, timed_out: bool) {
    let type_errors = files.count(|status| status == Status::Unviable);
    if timed_out || files.count(|status| status == Status::Pending) > 0 {
        run.unfinished = Some("it reached its `globalTimeout`".into());
    } else if type_errors > 0 && type_errors == files.count(|_| true) {
        run.unfinished = Some("all are type errors, as when `sourceFiles` leaves out an imported file".into());
    } else {
        let message = "every mutant is a type error, as when `sourceFiles` leaves out an imported file";
        run.warn_of("only-type-errors", message, &files.with_only(Status::Unviable));
    }
    if run.baseline == Baseline::Unknown {
        run.warn("baseline-unknown", "this form does not show failing tests; only the saved value of `run()` does");
    }
}
