//! Converts the types of the plugin interface to the host's own.

use super::wit;
use crate::model::{
    CleanTestRun, ExitMeaning, Mutability, Mutant, Position, SeenSource, Status, Strings,
    TEST_SEPARATOR,
};
use std::num::NonZeroU32;

pub fn mutant(mutant: &wit::Mutant, strings: &mut Strings) -> Mutant {
    let place = |position: Option<wit::Position>| {
        let line = position.and_then(|position| NonZeroU32::new(position.line));
        Position {
            line,
            column: line.and(position).and_then(|position| NonZeroU32::new(position.column?)),
        }
    };
    let mut intern = |text: &Option<String>| text.as_ref().map(|text| strings.intern(text));
    Mutant {
        id: intern(&mutant.id),
        status: status(mutant.status),
        start: place(mutant.start),
        end: place(mutant.end),
        mutator: intern(&mutant.mutator),
        original: intern(&mutant.original),
        replacement: intern(&mutant.replacement),
        description: intern(&mutant.description),
        symbol: intern(&mutant.symbol),
        killed_by: intern(&mutant.killed_by),
        covering_tests: intern(
            &(!mutant.covered_by.is_empty()).then(|| mutant.covered_by.join(TEST_SEPARATOR)),
        ),
        test_count: mutant.covered_by_count.max(mutant.covered_by.len() as u32),
    }
}

pub fn status(status: wit::Status) -> Status {
    match status {
        wit::Status::Killed => Status::Killed,
        wit::Status::Timeout => Status::Timeout,
        wit::Status::Survived => Status::Survived,
        wit::Status::NoCoverage => Status::NoCoverage,
        wit::Status::Unviable => Status::Unviable,
        wit::Status::Error => Status::Error,
        wit::Status::Ignored => Status::Ignored,
        wit::Status::Pending => Status::Pending,
    }
}

pub fn seen_source(seen: wit::Seen) -> SeenSource {
    match seen {
        wit::Seen::Unknown => SeenSource::Unknown,
        wit::Seen::Text(source) => SeenSource::of_text(&source),
        wit::Seen::Matches => SeenSource::Matches,
        wit::Seen::Differs => SeenSource::Differs,
    }
}

pub fn mutability(prospect: wit::Prospect) -> Mutability {
    match prospect {
        wit::Prospect::Mutable => Mutability::Mutable,
        wit::Prospect::NothingToMutate => Mutability::NothingToMutate,
        wit::Prospect::Excluded => Mutability::Excluded,
    }
}

pub fn exit_meaning(meaning: wit::ExitMeaning) -> ExitMeaning {
    match meaning {
        wit::ExitMeaning::Clean => ExitMeaning::Clean,
        wit::ExitMeaning::TestsRed => ExitMeaning::TestsRed,
        wit::ExitMeaning::Interrupted => ExitMeaning::Interrupted,
        wit::ExitMeaning::Broken => ExitMeaning::Broken,
    }
}

pub fn clean_test_run(baseline: wit::Baseline) -> CleanTestRun {
    match baseline {
        wit::Baseline::Unknown => CleanTestRun::Unknown,
        wit::Baseline::Passed => CleanTestRun::Passed,
        wit::Baseline::Failed => CleanTestRun::Failed,
        wit::Baseline::Skipped => CleanTestRun::Skipped,
    }
}
