//! The lines that cargo-mutants prints, as CI keeps them: with colours, timestamps, job names and annotations.

use crate::{mutation::Mutation, name};
use mutjury_sdk::Status;

pub const LABELS: [(&str, Status); 6] = [
    ("MISSED ", Status::Survived),
    ("TIMEOUT ", Status::Timeout),
    ("caught ", Status::Killed),
    ("unviable ", Status::Unviable),
    ("FAILED ", Status::Error),
    ("ok ", Status::Pending),
];

/// The words of a summary line. `succeeded` are the mutants that `--check` only compiled.
pub const TERMS: [(&str, Status); 5] = [
    ("missed", Status::Survived),
    ("timeout", Status::Timeout),
    ("caught", Status::Killed),
    ("unviable", Status::Unviable),
    ("succeeded", Status::Pending),
];

/// Indexed by status.
pub type Counts = [u32; 8];

pub enum Line {
    Found(u32),
    Baseline { passed: bool },
    Mutant(Box<Mutation>),
    Summary { total: u32, counts: Counts },
}

pub fn lines(text: &str) -> impl Iterator<Item = Line> {
    text.split(['\n', '\r'])
        .map(plain)
        .filter(|line| line.contains("mutant") || line.contains("baseline") || line.contains(".rs"))
        .filter_map(|line| {
            baseline(&line).or_else(|| Some(Line::Mutant(labelled(&line)?.into()))).or_else(|| totals(&line))
        })
}

/// `ok       Unmutated baseline in 2s build`.
fn baseline(line: &str) -> Option<Line> {
    let label = line.split_once(" Unmutated baseline")?.0.split_whitespace().next_back()?;
    matches!(label, "ok" | "FAILED" | "TIMEOUT").then_some(Line::Baseline { passed: label == "ok" })
}

pub fn plain(line: &str) -> String {
    let line = line.replace(char::is_whitespace, " ");
    if line.contains(char::is_control) { strip_ansi_escapes::strip_str(line) } else { line }.trim_end().into()
}

/// `MISSED   <name> in 1s build + 2s test`, after whatever CI put in front.
pub fn labelled(line: &str) -> Option<Mutation> {
    let starts_word = |at: usize| at == 0 || line[..at].ends_with(' ');
    let first =
        |(label, status): (&str, Status)| Some((line.find(label).filter(|&at| starts_word(at))?, label.len(), status));
    let (at, length, status) = LABELS.into_iter().filter_map(first).min_by_key(|&(at, ..)| at)?;
    let name = line[at + length..].trim_start();
    let timed = name.rsplit_once(" in ").filter(|(_, time)| time.starts_with(|letter: char| letter.is_ascii_digit()));
    name::parse(timed.map_or(name, |(name, _)| name), status).filter(|_| !line[..at].contains(".rs"))
}

/// `Found 16 mutants to test`, `16 mutants tested in 20s: 2 missed, 14 caught` or `3 mutants: 3 caught, 0 missed`.
fn totals(line: &str) -> Option<Line> {
    let nothing = ["INFO No mutants to filter", "INFO Diff file is empty", "INFO Diff changes no Rust source files"];
    if nothing.iter().any(|ending| line.ends_with(ending)) {
        return Some(Line::Found(0));
    }
    let (before, after) = line.rsplit_once(" mutant")?;
    let mut words = before.rsplit(' ');
    let total = words.next()?.parse().ok()?;
    let after = after.strip_prefix('s').unwrap_or(after);
    if after == " to test" && words.next() == Some("Found") {
        return Some(Line::Found(total));
    }
    let (_, terms) = after.split_once(": ").filter(|(verb, _)| verb.is_empty() || verb.starts_with(" tested"))?;
    let mut counts = Counts::default();
    for term in terms.split(", ") {
        let (count, word) = term.split_once(' ')?;
        let (_, status) = TERMS.into_iter().find(|(known, _)| word.starts_with(known))?;
        counts[status as usize] = count.parse().ok()?;
    }
    Some(Line::Summary { total, counts })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_ci_adds_to_a_line_is_dropped() {
        let line = "job\tstep\t2026-12-20T07:00:06.3Z \x1b[31mMISSED  \x1b[0m a.rs:9:2: delete ! in f in 1m 5s build + 0s test";
        let Some(Line::Mutant(mutation)) = lines(line).next() else { panic!("no mutant") };
        assert_eq!((mutation.file.as_str(), mutation.description.as_deref()), ("a.rs", Some("delete ! in f")));
    }

    #[test]
    fn colour_within_a_word_neither_hides_a_line_nor_makes_one() {
        assert_eq!(lines("MISSED a.\x1b[01;31mrs\x1b[m:9:2: delete ! in f").count(), 1);
        assert_eq!(lines("\x1b[1mutant caught a:9:2: delete ! in f").count(), 0);
    }

    #[test]
    fn a_mutant_may_speak_of_the_baseline() {
        let line = "MISSED a.rs:9:2: replace match guard s == \"the Unmutated baseline\" with true in f";
        assert!(matches!(lines(line).next(), Some(Line::Mutant(_))));
    }

    #[test]
    fn annotations_and_test_output_are_no_results() {
        let log =
            "::warning file=a.rs,line=9:: replace f with ()\ntest a.rs ... ok \ncargo_mutants: 2 mutants survived";
        assert_eq!(lines(log).count(), 0);
    }

    #[test]
    fn both_kinds_of_summary_are_read() {
        for line in ["3 mutants tested in 1m 5s: 1 missed, 2 timeouts", "3 mutants: 0 caught, 1 missed, 2 timeout"] {
            let Some(Line::Summary { total: 3, counts }) = totals(line) else { panic!("{line}") };
            assert_eq!((counts[Status::Survived as usize], counts[Status::Timeout as usize]), (1, 2));
        }
    }
}
