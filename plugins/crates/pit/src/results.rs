//! Reads the results that `Results.java` writes when mutjury has started PIT.
//!
//! After the header, each line has fields between tabs. `file` and a path say that PIT has the
//! classes of that target. `mutant` and a path are followed by the fields of a mutation.

use crate::mutation::BytecodeMutation;
use crate::source_file::{self, Purpose};
use crate::{killers, report};
use mutjury_sdk::{File, Result, Run, Seen, declare, emit, input};
use std::collections::BTreeMap;

pub const FILE: &str = "results.tsv";
pub const HEADER: &str = "mutjury's results from PIT, version 1";

pub fn is_results(file: &str) -> bool {
    input::head(file).lines().next() == Some(HEADER)
}

pub fn read(file: &str, is_listing: bool) -> Result<Run> {
    let mut files: BTreeMap<String, Vec<BytecodeMutation>> = BTreeMap::new();
    for (line, number) in input::lines(file)?.zip(1..).skip(1) {
        let line = line?;
        let damaged = || format!("line {number} is cut off or malformed; run mutjury again");
        match Vec::from_iter(line.split('\t')).as_slice() {
            ["file", path] => _ = files.entry(path.to_string()).or_default(),
            ["mutant", path, fields @ ..] => {
                let mutation = from_fields(fields).ok_or_else(damaged)?;
                let mutations = files.entry(path.to_string()).or_default();
                mutations.extend(Some(mutation).filter(|mutation| !mutation.is_inlined()));
            }
            _ => return Err(damaged()),
        }
    }

    let mut run = Run::default();
    let purpose = if is_listing { Purpose::Listing } else { Purpose::Results };
    declare(files.keys());
    for (path, mut mutations) in files {
        keep_best_results(&mut mutations);
        if !is_listing && mutations.iter().any(BytecodeMutation::lacks_test_run) {
            run.explain_pending(report::NO_TEST_RAN);
        }
        let mut file = source_file::convert(&path, &mut mutations, purpose);
        killers::add_files(&path, &mut file.mutants);
        // The host has the hashes of the source that it gave to PIT.
        emit([File { seen: Seen::Matches, ..file }]);
    }
    Ok(run)
}

fn from_fields(fields: &[&str]) -> Option<BytecodeMutation> {
    let [status, class, method, signature, line, mutator, index, description, tests @ ..] = fields
    else {
        return None;
    };
    let [tests_run, killer, covering_tests] = tests else { return None };
    let mut mutation = BytecodeMutation {
        status: status.to_string(),
        class: class.to_string(),
        method: method.to_string(),
        signature: signature.to_string(),
        line: Some(line.parse().ok()?),
        mutator: mutator.to_string(),
        indexes: vec![index.parse().ok()?],
        description: description.to_string(),
        tests_run: Some(tests_run.parse().ok()?),
        killer: killers::short_name(killer),
        ..BytecodeMutation::default()
    };
    let tests = covering_tests.split('|').filter(|test| !test.is_empty());
    mutation.covering_tests = tests.map(killers::short_name).collect();
    Some(mutation)
}

/// With `crossModule`, the tests of several modules each give a result for the same mutant.
fn keep_best_results(mutations: &mut Vec<BytecodeMutation>) {
    let rank = |mutation: &BytecodeMutation| match mutation.status.as_str() {
        "KILLED" => 0,
        "TIMED_OUT" => 1,
        "NO_COVERAGE" => 3,
        _ => 2,
    };
    mutations.sort_by(|left, right| {
        let identities = left.identity().cmp(&right.identity());
        identities.then(rank(left).cmp(&rank(right)))
    });
    mutations.dedup_by(|later, best| later.identity() == best.identity());
}
