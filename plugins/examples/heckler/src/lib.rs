//! Reads what the Plan Heckler prints: a script that sabotages a workflow plan, in rounds, of which the last counts.
//! Its mutants have a name and a killing test, and no file or line. `sample.txt` shows the text.

use mutjury_sdk::*;

struct Heckler;
plugin!(Heckler);

enum Line<'a> {
    Baseline(Baseline),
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
            let start = String::from_utf8_lossy(start.as_deref().unwrap_or_default());
            start.split_inclusive('\n').any(|line| matches!(classify(line), Line::Baseline(_) | Line::Round))
        };
        files.iter().filter(is_report).map(|file| Report::new(file, "text")).collect()
    }

    fn parse(_form: &str) -> Result<Run> {
        let text = input::text(&input::only_file()?)?;
        let (mut baseline, mut last) = (Baseline::Unknown, None::<Round>);
        for line in text.split_inclusive('\n') {
            match (classify(line), last.as_mut().filter(|round| round.score.is_none())) {
                // A later baseline starts the script anew, and what came before it is not this run's.
                (Line::Baseline(outcome), _) => (baseline, last) = (outcome, None),
                (Line::Round, _) => last = Some(Round::default()),
                (Line::Row(mutant), Some(open)) => open.mutants.push(*mutant),
                (Line::Score(score), Some(open)) => open.score = Some(score),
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

/// `line` keeps its line feed.
fn classify(line: &str) -> Line<'_> {
    let text = line.trim();
    // Prose may start as a heading does. Without a line feed, it is a heading that was cut off.
    let is_heading = text.ends_with("):") || !line.ends_with('\n');
    let (name, rest) = text.split_once(char::is_whitespace).map_or((text, ""), |(name, rest)| (name, rest.trim()));
    let row = |status| Mutant { description: Some(name.into()), ..Mutant::new(status) };
    if text.starts_with("baseline: unmutated plan passes every assertion") {
        Line::Baseline(Baseline::Passed)
    } else if text.starts_with("baseline is red") {
        Line::Baseline(Baseline::Failed)
    } else if text.starts_with("heckling with SPEC") && is_heading {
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
