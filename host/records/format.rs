//! Writes a record as a git tree, and reads it back. A fault in what is read is an error and never
//! a panic, because anyone who may push can write a record.

use super::name::RecordName;
use crate::diagnostics::RecordError;
use crate::git::{Repository, trees};
use crate::model::limits::MAX_RECORD_BYTES;
use crate::model::{Counts, MutantId, paths};
use crate::schema::{RECORD_VERSION, Record, RecordHeader, RecordTotals, RecordedFile};
use rayon::prelude::*;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_128;

const HEADER_FILE: &str = "record.json";
const FILES_FOLDER: &str = "files";

/// Returns the id of the record's tree.
pub fn write(repository: &Repository, record: &Record) -> Result<String, String> {
    let mut files: trees::TreeFiles =
        record.files.par_iter().map(|file| (place_of(file), to_bytes(file))).collect();
    files.insert(HEADER_FILE.into(), to_bytes(&record.header));
    trees::write(repository, &files)
}

/// `object` is the id of the record's tree.
pub fn read(
    repository: &Repository,
    name: &RecordName,
    object: &str,
) -> Result<Record, RecordError> {
    let header = read_header(repository, name, object)?;
    let stored =
        trees::read(repository, object, MAX_RECORD_BYTES).map_err(|cause| name.damaged(cause))?;
    let of_sources = stored.par_iter().filter(|(path, _)| paths::contains(FILES_FOLDER, path));
    let parse = |(path, bytes): (&String, &Vec<u8>)| {
        parse_file(path, bytes).map_err(|cause| name.damaged(format!("{path}: {cause}")))
    };
    let mut files: Vec<_> = of_sources.map(parse).collect::<Result<_, _>>()?;
    if files.iter().map(RecordedFile::counts).sum::<Counts>() != header.project.counts {
        return Err(name.damaged("its files do not have the mutants that its header counts"));
    }
    files.sort_by(|one, other| one.key().cmp(&other.key()));
    Ok(Record { header, files })
}

pub fn read_header(
    repository: &Repository,
    name: &RecordName,
    object: &str,
) -> Result<RecordHeader, RecordError> {
    let bytes = trees::read_file(repository, object, HEADER_FILE)
        .map_err(|_| name.damaged(format!("it has no {HEADER_FILE}")))?;
    let damaged =
        |cause: &dyn ToString| name.damaged(format!("{HEADER_FILE}: {}", cause.to_string()));
    let json: serde_json::Value =
        serde_json::from_slice(&bytes).map_err(|error| damaged(&error))?;
    if json["mutjury_record"].as_u64().is_some_and(|version| version > RECORD_VERSION.into()) {
        return Err(RecordError::TooNew { tree: name.tree.clone() });
    }
    let header: RecordHeader = serde_json::from_value(json).map_err(|error| damaged(&error))?;
    // Larger counts could overflow when they are added up.
    let is_too_large =
        |totals: &RecordTotals| totals.counts.by_status().any(|(_, count)| count > u32::MAX.into());
    if header.packages.values().chain([&header.project]).any(is_too_large) {
        return Err(damaged(&"a count is too large"));
    }
    Ok(header)
}

fn parse_file(path: &str, bytes: &[u8]) -> Result<RecordedFile, String> {
    let file: RecordedFile = serde_json::from_slice(bytes).map_err(|error| error.to_string())?;
    if place_of(&file) != path || paths::escapes_root(&file.path) {
        return Err("the file has the wrong path".into());
    }
    if file.mutants.iter().any(|mutant| MutantId::parse(&mutant.id).is_none()) {
        return Err("a mutant has an invalid id".into());
    }
    Ok(file)
}

/// Two levels of folders keep each git tree small, so that a change to one file adds little.
fn place_of(file: &RecordedFile) -> String {
    let hash = format!("{:032x}", xxh3_128(format!("{}\0{}", file.engine, file.path).as_bytes()));
    format!("{FILES_FOLDER}/{}/{}/{}.json", &hash[..1], &hash[1..2], &hash[2..])
}

fn to_bytes(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("every key is a string")
}
