//! Reads a `mutations.xml`. The report contains neither the source nor any totals.

use crate::mutation::BytecodeMutation;
use crate::source_file::{self, Purpose};
use crate::xml;
use mutjury_sdk::{Result, Run, declare, emit, input, path, short_list};
use quick_xml::{Reader, events::Event};
use std::collections::{BTreeMap, BTreeSet};

pub const NO_TEST_RAN: &str = "PIT ran no test for some covered mutants; turn its history off, and \
                               check that its test plugin can run the covering tests";

/// What must be known of the whole report before any file can be converted.
#[derive(Default)]
struct Overview {
    /// The number of mutations of each source file, by the end of its path.
    counts: BTreeMap<String, usize>,
    /// The files with the inline functions from which Kotlin copied classes.
    inlined_from: BTreeSet<String>,
    used_history: bool,
    has_not_started: bool,
    lacks_test_runs: bool,
}

/// Recognises a report by its root element. A file that is cut off before that element is
/// recognised by its name.
pub fn is_report(file: &str) -> bool {
    let head = input::head(file);
    let mut reader = Reader::from_str(&head);
    loop {
        match reader.read_event() {
            Ok(Event::Start(root) | Event::Empty(root)) => {
                return head.trim_start().starts_with('<') && root.name().as_ref() == "mutations";
            }
            Ok(Event::Eof) | Err(_) => return path::file_name(file) == "mutations.xml",
            Ok(_) => {}
        }
    }
}

/// Reads a report and emits its mutants. PIT writes a file's classes in any order, so a first pass
/// counts them. The second keeps only the files that are not complete yet in memory.
pub fn read(file: &str) -> Result<Run> {
    let mut overview = Overview::default();
    xml::for_each_mutation(file, |mutation| overview.add(mutation))?;
    declare(overview.counts.keys());

    let purpose =
        if overview.used_history { Purpose::ResultsWithHistory } else { Purpose::Results };
    let mut incomplete: BTreeMap<String, Vec<BytecodeMutation>> = BTreeMap::new();
    xml::for_each_mutation(file, |mutation| {
        if mutation.is_inlined() {
            return;
        }
        let path = mutation.path_suffix();
        let mutations = incomplete.entry(path.clone()).or_default();
        mutations.push(mutation);
        if overview.counts.get(&path) == Some(&mutations.len()) {
            emit([source_file::convert(&path, mutations, purpose)]);
            incomplete.remove(&path);
        }
    })?;
    if !incomplete.is_empty() {
        return Err("the file changed while it was read; wait for PIT to finish".into());
    }
    Ok(overview.into_run())
}

impl Overview {
    fn add(&mut self, mutation: BytecodeMutation) {
        self.used_history |= mutation.is_kill_from_history();
        self.has_not_started |= mutation.status == "NOT_STARTED";
        self.lacks_test_runs |= mutation.lacks_test_run();
        if mutation.is_inlined() {
            self.inlined_from.insert(mutation.source_file);
        } else {
            *self.counts.entry(mutation.path_suffix()).or_default() += 1;
        }
    }

    fn into_run(self) -> Run {
        let mut run = Run::default();
        if self.has_not_started {
            run.explain_pending(
                "PIT listed mutants that it did not start; run it without `dryRun`",
            );
        }
        if self.used_history {
            run.warn(
                "history",
                "some results come from no test of this run, so PIT probably took them from its \
                 history, which misses changes to other classes; to try every mutant, turn history \
                 off",
            );
        } else if self.lacks_test_runs {
            run.explain_pending(NO_TEST_RAN);
        }
        if !self.inlined_from.is_empty() {
            let message = format!(
                "mutants of the classes that Kotlin copied from inline functions in {} are left \
                 out; see PIT's own report for them",
                short_list(&Vec::from_iter(self.inlined_from))
            );
            run.warn("inlined", message);
        }
        run
    }
}
