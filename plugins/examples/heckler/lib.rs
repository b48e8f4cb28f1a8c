//! Reads what the Plan Heckler prints: a script that sabotages a workflow plan, in rounds, of which the last counts.
//! Its mutants have a name and a killing test, and no file or line. `sample.txt` shows the text.

use mutjury_sdk::*;

pub struct Heckler;
plugin!(Heckler);

const HEADING: &str = "heckling with SPEC";
const LINE_ENDS: [char; 2] = ['\n', '\r'];

enum Line<'a> {
    Baseline(Baseline),
    /// The very words of a red baseline, which no prose is.
    Red,
    Round,
    Row(Box<Mutant>),
    Score(&'a str),
    Prose,
}

#[derive(Default)]
struct Round<'a> {
    mutants: Vec<Mutant>,
    /// `KILLED/ALL`. The round is over once it has one.
    score: Option<&'a str>,
}

impl Plugin for Heckler {
    fn describe() -> Description {
        Description {
            places: strings(&["heckler.txt", "heckler.log"]),
            report_files: strings(&["*.{txt,log,out}"]),
            ..Description::new("heckler", env!("CARGO_PKG_VERSION"))
        }
    }

    fn find(files: &[String]) -> Vec<Report> {
        let is_report = |file: &&String| {
            let start = input::chunks(file).and_then(|mut chunks| chunks.next().transpose()).unwrap_or_default();
            let start = input::lossy(start.as_deref().unwrap_or_default());
            start
                .split_inclusive(LINE_ENDS)
                .any(|line| matches!(classify(line), Line::Baseline(_) | Line::Red | Line::Round))
        };
        files.iter().filter(is_report).map(|file| Report::new(file, "text")).collect()
    }

    fn parse(_form: &str) -> Result<Run> {
        let text = input::text(&input::only_file()?)?;
        let (mut baseline, mut last, mut after_stray_row) = (Baseline::Unknown, None::<Round>, false);
        for line in text.split_inclusive(LINE_ENDS).filter(|line| !line.trim().is_empty()) {
            let follows_stray_row = std::mem::take(&mut after_stray_row);
            let has_begun = last.is_some();
            match (classify(line), last.as_mut().filter(|round| round.score.is_none())) {
                (Line::Red, _) => baseline = Baseline::Failed,
                // Anywhere else, a line that only starts like the baseline's is prose.
                (Line::Baseline(outcome), _) if !has_begun && baseline != Baseline::Passed => baseline = outcome,
                (Line::Round, _) => last = Some(Round::default()),
                (Line::Row(mutant), Some(open)) => open.mutants.push(*mutant),
                (Line::Score(score), Some(open)) => open.score = Some(score),
                // Rows with a score are a round, even under a heading that is not understood.
                (Line::Row(_), None) => after_stray_row = true,
                (Line::Score(score), None) if has_begun && follows_stray_row => {
                    last = Some(Round { mutants: Vec::new(), score: Some(score) })
                }
                _ => {}
            }
        }
        let unfinished = match &last {
            _ if baseline == Baseline::Unknown => Some("the baseline line is missing".into()),
            None => Some("it has no round".into()),
            Some(round) => round.fault(),
        };
        emit([File { mutants: last.unwrap_or_default().mutants, ..File::unknown() }]);
        Ok(Run { baseline, unfinished, ..Run::default() })
    }
}

impl Round<'_> {
    fn fault(&self) -> Option<String> {
        let killed = self.mutants.iter().filter(|mutant| mutant.status == Status::Killed).count();
        let rows = format!("{killed}/{}", self.mutants.len());
        match self.score {
            None => Some("the last round has no score line".into()),
            Some(score) => (score != rows).then(|| format!("the last round scores {score}, and its rows give {rows}")),
        }
    }
}

/// `line` keeps its end.
fn classify(line: &str) -> Line<'_> {
    let text = line.trim();
    // Prose may start as a heading does. Without a line end, it is a heading that was cut off.
    let is_cut_off = !line.ends_with(LINE_ENDS) && !text.ends_with(['.', '!', '?']);
    let is_heading = (text.starts_with(HEADING) && (text.ends_with(':') || is_cut_off))
        || (is_cut_off && !text.is_empty() && HEADING.starts_with(text));
    let (name, rest) = text.split_once(char::is_whitespace).map_or((text, ""), |(name, rest)| (name, rest.trim()));
    let row = |status| Mutant { description: Some(name.into()), ..Mutant::new(status) };
    if text.starts_with("baseline: unmutated plan passes every assertion") {
        Line::Baseline(Baseline::Passed)
    } else if text == "baseline is red" {
        Line::Red
    } else if text.starts_with("baseline is red") {
        Line::Baseline(Baseline::Failed)
    } else if is_heading {
        Line::Round
    } else if let Some((score, _)) = text.strip_prefix("score:").and_then(|rest| rest.split_once("mutants killed")) {
        Line::Score(score.trim())
    } else if let Some(test) = rest.strip_prefix("KILLED by") {
        Line::Row(Mutant { killed_by: Some(test.trim().trim_matches('"').into()), ..row(Status::Killed) }.into())
    } else if rest.split_whitespace().next() == Some("SURVIVED") {
        Line::Row(row(Status::Survived).into())
    } else {
        Line::Prose
    }
}
