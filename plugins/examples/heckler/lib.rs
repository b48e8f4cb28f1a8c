//! An example plugin. It reads the output of the Plan Heckler, a script that mutates a workflow
//! plan. `sample.txt` shows that output.
//!
//! The script works in rounds, and only the last round counts. A mutant has a name and perhaps the
//! test that killed it, but no file or line. Free text may appear anywhere in the output.

use mutjury_sdk::{
    Baseline, Description, File, Mutant, Plugin, Report, Result, Run, Status, emit, input, plugin,
    strings,
};

pub struct Heckler;
plugin!(Heckler);

const ROUND_HEADING: &str = "heckling with SPEC";
const BASELINE_PASSED: &str = "baseline: unmutated plan passes every assertion";
const BASELINE_FAILED: &str = "baseline is red";
const LINE_ENDINGS: [char; 2] = ['\n', '\r'];

impl Plugin for Heckler {
    fn describe() -> Description {
        Description {
            places: strings(&["heckler.txt", "heckler.log"]),
            report_files: strings(&["*.{txt,log,out}"]),
            ..Description::new("heckler", env!("CARGO_PKG_VERSION"))
        }
    }

    fn find(files: &[String]) -> Vec<Report> {
        files.iter().filter(|file| is_report(file)).map(|file| Report::new(file, "text")).collect()
    }

    fn parse(_form: &str) -> Result<Run> {
        let text = input::text(&input::only_file()?)?;
        let output = read_output(&text);
        let unfinished = output.reason_unfinished();
        let mutants = output.last_round.unwrap_or_default().mutants;
        emit([File { mutants, ..File::without_path() }]);
        Ok(Run { baseline: output.baseline, unfinished, ..Run::default() })
    }
}

/// Whether the first chunk of a file has a baseline or the heading of a round.
fn is_report(file: &str) -> bool {
    let Ok(mut chunks) = input::chunks(file) else { return false };
    let Some(Ok(first_chunk)) = chunks.next() else { return false };
    input::utf8_lossy(&first_chunk).split_inclusive(LINE_ENDINGS).any(|line| {
        matches!(classify(line), Line::Baseline(_) | Line::ExactFailedBaseline | Line::Heading)
    })
}

struct Output<'a> {
    baseline: Baseline,
    last_round: Option<Round<'a>>,
}

#[derive(Default)]
struct Round<'a> {
    mutants: Vec<Mutant>,
    /// The score has the form `KILLED/ALL`, and its line ends the round.
    score: Option<&'a str>,
}

fn read_output(text: &str) -> Output<'_> {
    let mut baseline = Baseline::Unknown;
    let mut last_round: Option<Round> = None;
    let mut follows_mutant = false;
    for line in text.split_inclusive(LINE_ENDINGS).filter(|line| !line.trim().is_empty()) {
        let line = classify(line);
        let is_mutant = matches!(line, Line::Mutant(_));
        match line {
            Line::ExactFailedBaseline => baseline = Baseline::Failed,
            Line::Baseline(outcome) => {
                // After a passed baseline or the first heading, such a line is only free text.
                if last_round.is_none() && baseline != Baseline::Passed {
                    baseline = outcome;
                }
            }
            Line::Heading => last_round = Some(Round::default()),
            Line::Mutant(mutant) => {
                if let Some(round) = &mut last_round
                    && round.score.is_none()
                {
                    round.mutants.push(*mutant);
                }
            }
            Line::Score(score) => match &mut last_round {
                Some(round) if round.score.is_none() => round.score = Some(score),
                // Mutants and a score after a finished round are a new round, whose heading was not
                // recognised. The round before it must not count as the last.
                Some(round) if follows_mutant => {
                    *round = Round { mutants: Vec::new(), score: Some(score) };
                }
                _ => {}
            },
            Line::FreeText => {}
        }
        follows_mutant = is_mutant;
    }
    Output { baseline, last_round }
}

impl Output<'_> {
    fn reason_unfinished(&self) -> Option<String> {
        if self.baseline == Baseline::Unknown {
            return Some("the baseline line is missing".into());
        }
        let Some(Round { mutants, score }) = &self.last_round else {
            return Some("the output has no round".into());
        };
        let Some(score) = score else {
            return Some("the last round has no score line".into());
        };
        let killed = mutants.iter().filter(|mutant| mutant.status == Status::Killed).count();
        let counted = format!("{killed}/{}", mutants.len());
        if *score != counted {
            return Some(format!("the last round scores {score}, and its rows give {counted}"));
        }
        None
    }
}

enum Line<'a> {
    /// A line that starts like a baseline's. Free text can start like that too.
    Baseline(Baseline),
    /// A line with exactly the words of a failed baseline, which is never free text.
    ExactFailedBaseline,
    Heading,
    Mutant(Box<Mutant>),
    Score(&'a str),
    FreeText,
}

/// Classifies a line, which must still have its line ending.
fn classify(line: &str) -> Line<'_> {
    let text = line.trim();
    if text.starts_with(BASELINE_PASSED) {
        Line::Baseline(Baseline::Passed)
    } else if text == BASELINE_FAILED {
        Line::ExactFailedBaseline
    } else if text.starts_with(BASELINE_FAILED) {
        Line::Baseline(Baseline::Failed)
    } else if is_heading(line) {
        Line::Heading
    } else if let Some(score) = parse_score(text) {
        Line::Score(score)
    } else if let Some(mutant) = parse_mutant(text) {
        Line::Mutant(Box::new(mutant))
    } else {
        Line::FreeText
    }
}

/// A heading ends with a colon, unless the output was cut off in the middle of it.
fn is_heading(line: &str) -> bool {
    let text = line.trim();
    let is_cut_off = !line.ends_with(LINE_ENDINGS) && !text.ends_with(['.', '!', '?']);
    if text.starts_with(ROUND_HEADING) {
        text.ends_with(':') || is_cut_off
    } else {
        is_cut_off && !text.is_empty() && ROUND_HEADING.starts_with(text)
    }
}

/// Parses a line such as `score: 1/3 mutants killed`.
fn parse_score(text: &str) -> Option<&str> {
    let (score, _) = text.strip_prefix("score:")?.split_once("mutants killed")?;
    Some(score.trim())
}

/// Parses a line such as `NAME KILLED by "TEST"` or `NAME SURVIVED - REASON`.
fn parse_mutant(text: &str) -> Option<Mutant> {
    let (name, result) = text.split_once(char::is_whitespace)?;
    let mut mutant = Mutant { description: Some(name.into()), ..Mutant::new(Status::Survived) };
    if let Some(test) = result.trim().strip_prefix("KILLED by") {
        mutant.status = Status::Killed;
        mutant.killed_by = Some(test.trim().trim_matches('"').into());
    } else if result.split_whitespace().next() != Some("SURVIVED") {
        return None;
    }
    Some(mutant)
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: &str = include_str!("sample.txt");

    #[test]
    fn only_the_last_round_counts() {
        let output = read_output(SAMPLE);
        assert_eq!(output.reason_unfinished(), None);
        assert_eq!(output.last_round.unwrap().score, Some("2/3"));
    }

    #[test]
    fn a_round_that_is_cut_off_or_not_recognised_leaves_the_run_unfinished() {
        for ending in ["heckl", "round 3\n  a SURVIVED\n  score: 0/1 mutants killed\n"] {
            let text = format!("{SAMPLE}{ending}");
            assert!(read_output(&text).reason_unfinished().is_some(), "{ending}");
        }
    }
}
