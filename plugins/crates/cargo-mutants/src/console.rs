//! Parses the lines that cargo-mutants prints. In a CI log they may have colours, timestamps and
//! job names, and be mixed with annotations.

use crate::mutant::RustMutant;
use crate::name;
use mutjury_sdk::Status;

/// The labels that start the line of a mutant.
pub const LABELS: [(&str, Status); 6] = [
    ("MISSED ", Status::Survived),
    ("TIMEOUT ", Status::Timeout),
    ("caught ", Status::Killed),
    ("unviable ", Status::Unviable),
    ("FAILED ", Status::Error),
    ("ok ", Status::Pending),
];

/// The words of a summary line. `succeeded` counts the mutants that `--check` only compiled.
/// Only versions before 24.3 print `failed`.
pub const SUMMARY_WORDS: [(&str, Status); 6] = [
    ("missed", Status::Survived),
    ("timeout", Status::Timeout),
    ("caught", Status::Killed),
    ("unviable", Status::Unviable),
    ("succeeded", Status::Pending),
    ("failed", Status::Error),
];

/// The messages with which cargo-mutants stops when a filter leaves no mutants.
const NO_MUTANTS_MESSAGES: [&str; 3] = [
    "INFO No mutants to filter",
    "INFO Diff file is empty",
    "INFO Diff changes no Rust source files",
];

/// Numbers of mutants, indexed by `Status as usize`.
pub type StatusCounts = [u32; 8];

/// A line of the log that says something about the run.
pub enum LogLine {
    /// A run starts, with this many mutants to test.
    Found(u32),
    /// The result of the tests on the unmutated code.
    Baseline { passed: bool },
    /// The result of one mutant.
    Mutant(Box<RustMutant>),
    /// A run ends.
    Summary { total: u32, counts: StatusCounts },
}

/// Parses the lines of cargo-mutants in a text, and ignores all other lines.
pub fn parse_lines(text: &str) -> impl Iterator<Item = LogLine> {
    text.split(['\n', '\r']).filter_map(|line| parse_line(&without_formatting(line)))
}

fn parse_line(line: &str) -> Option<LogLine> {
    if !line.contains("mutant") && !line.contains("baseline") && !line.contains(".rs") {
        return None;
    }
    if let Some(baseline) = parse_baseline(line) {
        return Some(baseline);
    }
    if let Some(mutant) = parse_mutant(line) {
        return Some(LogLine::Mutant(Box::new(mutant)));
    }
    parse_old_result(line).or_else(|| parse_totals(line))
}

/// Parses a line such as `<name> ... NOT CAUGHT in 0.3s build`, which versions of 2023 and earlier
/// print. Nothing marks where a prefix from CI ends, so the path is taken to have no spaces.
fn parse_old_result(line: &str) -> Option<LogLine> {
    let (name, result) = line.rsplit_once(" ... ")?;
    let label = format!("{} ", without_timing(result).replace("NOT CAUGHT", "MISSED"));
    let (_, status) = LABELS.into_iter().find(|(known, _)| *known == label)?;
    if name.ends_with("Unmutated baseline") {
        return Some(LogLine::Baseline { passed: label == "ok " });
    }
    let mut mutant = name::parse(name, status)?;
    mutant.file = mutant.file.rsplit(' ').next()?.into();
    Some(LogLine::Mutant(Box::new(mutant)))
}

/// Removes colours and trailing white space, and turns other white space into spaces.
pub fn without_formatting(line: &str) -> String {
    let mut line = line.replace(char::is_whitespace, " ");
    if line.contains(char::is_control) {
        line = strip_ansi_escapes::strip_str(line);
    }
    line.trim_end().into()
}

/// Parses a line such as `ok       Unmutated baseline in 2s build`.
fn parse_baseline(line: &str) -> Option<LogLine> {
    let (before, _) = line.split_once(" Unmutated baseline")?;
    match before.split_whitespace().next_back()? {
        "ok" => Some(LogLine::Baseline { passed: true }),
        "FAILED" | "TIMEOUT" => Some(LogLine::Baseline { passed: false }),
        _ => None,
    }
}

/// Parses a line such as `MISSED   <name> in 1s build + 2s test`, after any prefix that CI added.
pub fn parse_mutant(line: &str) -> Option<RustMutant> {
    let (offset, label, status) = LABELS
        .into_iter()
        .filter_map(|(label, status)| Some((find_label(line, label)?, label, status)))
        .min_by_key(|&(offset, ..)| offset)?;
    // After the name of a file, the word is part of a description or of a test's output.
    if line[..offset].contains(".rs") {
        return None;
    }
    let name = without_timing(line[offset + label.len()..].trim_start());
    name::parse(name, status)
}

/// Returns the offset of the label's first occurrence, provided that it starts a word.
fn find_label(line: &str, label: &str) -> Option<usize> {
    line.find(label).filter(|&offset| offset == 0 || line[..offset].ends_with(' '))
}

fn without_timing(text: &str) -> &str {
    match text.rsplit_once(" in ") {
        Some((name, timing)) if timing.starts_with(|first: char| first.is_ascii_digit()) => name,
        _ => text,
    }
}

/// Parses a line such as one of these:
///
/// - `Found 16 mutants to test`
/// - `16 mutants tested in 20s: 2 missed, 14 caught`
/// - `3 mutants: 3 caught, 0 missed`
fn parse_totals(line: &str) -> Option<LogLine> {
    if NO_MUTANTS_MESSAGES.iter().any(|message| line.ends_with(message)) {
        return Some(LogLine::Found(0));
    }
    let (before, after) = line.rsplit_once(" mutant")?;
    let after = after.strip_prefix('s').unwrap_or(after);
    let mut words_before = before.rsplit(' ');
    let total = words_before.next()?.parse().ok()?;
    if after == " to test" && words_before.next() == Some("Found") {
        return Some(LogLine::Found(total));
    }

    let (verb, subtotals) = after.split_once(": ")?;
    if !verb.is_empty() && !verb.starts_with(" tested") {
        return None;
    }
    let mut counts = StatusCounts::default();
    for subtotal in subtotals.split(", ") {
        let (count, word) = subtotal.split_once(' ')?;
        let (_, status) = SUMMARY_WORDS.into_iter().find(|(known, _)| word.starts_with(known))?;
        counts[status as usize] = count.parse().ok()?;
    }
    Some(LogLine::Summary { total, counts })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_ci_adds_to_a_line_is_dropped() {
        let line = "job\tstep\t2026-12-20T07:00:06.3Z \x1b[31mMISSED  \x1b[0m \
                    a.rs:9:2: delete ! in f in 1m 5s build + 0s test";
        let Some(LogLine::Mutant(mutant)) = parse_lines(line).next() else { panic!("no mutant") };
        assert_eq!(mutant.file, "a.rs");
        assert_eq!(mutant.description.as_deref(), Some("delete ! in f"));
    }

    #[test]
    fn colour_within_a_word_neither_hides_a_line_nor_makes_one() {
        assert_eq!(parse_lines("MISSED a.\x1b[01;31mrs\x1b[m:9:2: delete ! in f").count(), 1);
        assert_eq!(parse_lines("\x1b[1mutant caught a:9:2: delete ! in f").count(), 0);
    }

    #[test]
    fn a_mutant_may_mention_the_baseline() {
        let line =
            "MISSED a.rs:9:2: replace match guard s == \"the Unmutated baseline\" with true in f";
        assert!(matches!(parse_lines(line).next(), Some(LogLine::Mutant(_))));
    }

    #[test]
    fn annotations_and_test_output_are_ignored() {
        let log = "::warning file=a.rs,line=9:: replace f with ()\n\
                   test a.rs ... ok \n\
                   cargo_mutants: 2 mutants survived";
        assert_eq!(parse_lines(log).count(), 0);
    }

    #[test]
    fn both_kinds_of_summary_are_read() {
        for line in [
            "3 mutants tested in 1m 5s: 1 missed, 2 timeouts",
            "3 mutants: 0 caught, 1 missed, 2 timeout",
        ] {
            let Some(LogLine::Summary { total: 3, counts }) = parse_totals(line) else {
                panic!("{line}")
            };
            assert_eq!(counts[Status::Survived as usize], 1);
            assert_eq!(counts[Status::Timeout as usize], 2);
        }
    }
}
