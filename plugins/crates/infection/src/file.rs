//! Collects the mutants of one file, and compares the log's copy of that file with the source.
//!
//! A newer log contains the file exactly as it was. An older log contains a "reprint": the same
//! code, formatted again by PHP-Parser and so with different line numbers.

use crate::change::Change;
use crate::php;
use mutjury_sdk::json::LossyStr;
use mutjury_sdk::source::{self, LineIndex};
use mutjury_sdk::{File, Mutant, Position, Seen, Status, code, path};
use serde::Deserialize;

/// One item in one of the log's lists of mutants.
#[derive(Deserialize)]
pub struct LogEntry<'a> {
    #[serde(borrow)]
    mutator: PhpMutation<'a>,
    #[serde(borrow, default, rename = "processOutput")]
    test_output: LossyStr<'a>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PhpMutation<'a> {
    mutator_name: String,
    #[serde(borrow, default)]
    original_source_code: LossyStr<'a>,
    #[serde(borrow, default)]
    mutated_source_code: LossyStr<'a>,
    original_file_path: String,
    /// The line on which the mutated expression or statement starts in the real file, not in the
    /// reprint.
    original_start_line: u32,
}

impl LogEntry<'_> {
    pub fn path(&self) -> String {
        path::with_forward_slashes(&self.mutator.original_file_path)
    }

    /// Whether PHPUnit ran no test and reported no error. Infection takes that for an escape or a
    /// kill, depending on PHPUnit's exit code. `--dry-run` makes up the output of zero tests.
    pub fn ran_no_test(&self) -> bool {
        let last_line = self.test_output.trim_end().lines().next_back().unwrap_or_default();
        let is_empty_run =
            last_line.contains("No tests executed!") || last_line.contains("OK (0 tests,");
        is_empty_run && !self.test_output.contains("PHPUnit error")
    }
}

/// The mutants of one file, with the log's copy of that file.
#[derive(Default)]
pub struct PhpFile {
    logged_source: String,
    mutants: Vec<(Mutant, Option<Change>)>,
}

impl PhpFile {
    pub fn add(&mut self, entry: LogEntry, status: Status) {
        let mutation = entry.mutator;
        let change = Change::between(&mutation.original_source_code, &mutation.mutated_source_code);
        let mutant = Mutant {
            start: Some(Position { line: mutation.original_start_line, column: None }),
            mutator: Some(mutation.mutator_name),
            original: change.as_ref().map(|change| change.original.clone()),
            replacement: change.as_ref().map(|change| change.replacement.clone()),
            ..Mutant::new(status)
        };
        self.mutants.push((mutant, change));
        if self.logged_source.is_empty() {
            self.logged_source = mutation.original_source_code.into();
        }
    }

    /// Gives each mutant its function and, where possible, its columns.
    pub fn into_file(mut self, path: &str) -> File {
        // The log groups mutants by status. Identical mutants on one line get their ids from their
        // order, so that order must not change when one of them is killed.
        self.mutants.sort_by_key(|(_, change)| change.as_ref().map(|change| change.offset));
        let logged = LineIndex::new(&self.logged_source);
        let current_text = source::read(path);
        let current = current_text.as_deref().map(LineIndex::new);
        // A reprint never ends with a line feed.
        let is_exact_copy =
            logged.text.ends_with('\n') || current_text.as_deref() == Some(logged.text);
        let functions = php::functions(logged.text);

        let mut mutants = Vec::with_capacity(self.mutants.len());
        for (mut mutant, change) in self.mutants {
            if let Some(change) = change {
                let function = functions.iter().rfind(|(start, _)| *start <= change.offset);
                mutant.symbol = function.map(|(_, name)| name.to_string());
                if is_exact_copy {
                    set_span_from_offset(&mut mutant, &change, &logged);
                } else if let Some(current) = &current {
                    set_span_by_search(&mut mutant, &change, current);
                }
            }
            mutants.push(mutant);
        }

        let seen = if logged.text.is_empty() {
            Seen::Unknown
        } else if is_exact_copy {
            Seen::Text(self.logged_source)
        } else {
            let matches = current.map(|current| matches_reprint(&current, logged.text, &mutants));
            Seen::from_comparison(matches)
        };
        File { seen, mutants, ..File::new(path) }
    }
}

/// The mutant still starts on the line that Infection reported. It ends where its change ends,
/// which may be on a later line.
fn set_span_from_offset(mutant: &mut Mutant, change: &Change, source: &LineIndex) {
    let change_start = source.position(change.offset);
    if mutant.start.is_some_and(|reported| reported.line == change_start.line) {
        mutant.start = Some(change_start);
    }
    mutant.end = Some(source.position(change.offset + change.original.len()));
}

/// Gives the mutant columns if its line contains the original text exactly once.
fn set_span_by_search(mutant: &mut Mutant, change: &Change, source: &LineIndex) {
    if let Some(start) = mutant.start
        && let Some(line) = source.line(start.line as usize)
        && let Some((before, after)) = line.split_once(&change.original)
        && !after.contains(&change.original)
    {
        mutant.set_span_in_line(start.line as usize, before, &change.original);
    }
}

/// Whether the source has the same code as the reprint. Moved lines are noticed only if they leave
/// a mutant on a line without code.
fn matches_reprint(source: &LineIndex, reprint: &str, mutants: &[Mutant]) -> bool {
    let code_lines = code::lines_with_code(source, &php::tokens(source.text));
    let mut starts = mutants.iter().filter_map(|mutant| mutant.start);
    php::normalised_tokens(source.text) == php::normalised_tokens(reprint)
        && starts.all(|start| code_lines.contains(&start.line))
}
