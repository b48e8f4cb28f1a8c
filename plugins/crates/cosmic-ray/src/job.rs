//! One job, whose diff is all that is kept of the source and of the replacement.

use mutjury_sdk::diff::{Row, Side};
use mutjury_sdk::{json::Text, source::Lines, *};
use serde::Deserialize;

const DIFF_HEADER: &str = "--- mutation diff ---";

#[derive(Deserialize)]
pub struct Item {
    pub job_id: String,
    mutations: Vec<Mutation>,
}

#[derive(Deserialize)]
struct Mutation {
    module_path: String,
    operator_name: String,
    /// A line from 1 and a column from 0.
    start_pos: (usize, usize),
    end_pos: (usize, usize),
    definition_name: Option<String>,
}

#[derive(Deserialize)]
pub struct Outcome<'a> {
    worker_outcome: String,
    test_outcome: Option<String>,
    #[serde(borrow)]
    output: Option<Text<'a>>,
    #[serde(borrow)]
    diff: Option<Text<'a>>,
}

/// A job of several mutations is one mutant, which stands where the first does.
pub struct Job {
    pub status: Status,
    mutation: Mutation,
    diff: String,
}

impl Job {
    pub fn new(item: Item, outcome: Option<Outcome>) -> Option<Self> {
        let diffs = outcome.as_ref().and_then(|outcome| outcome.diff.as_ref()).map_or("", |diffs| &diffs.0);
        Some(Self {
            status: outcome.as_ref().map_or(Status::Pending, Outcome::status),
            mutation: item.mutations.into_iter().next()?,
            diff: diffs.split(DIFF_HEADER).nth(1).unwrap_or_default().replace('\u{feff}', ""),
        })
    }

    pub fn path(&self) -> String {
        path::slashed(&self.mutation.module_path)
    }

    pub fn line(&self) -> usize {
        self.mutation.start_pos.0
    }

    pub fn fits(&self, source: &Lines) -> bool {
        // Python reads source in the encoding that it declares, and the host does not.
        let ascii = |text: &str| text.replace(|letter: char| !letter.is_ascii(), "");
        let is_same =
            |line: &str, text: &str| line == text || (line.contains('\u{fffd}') && ascii(line) == ascii(text));
        let is_there = |row: &Row| is_same(source.line(row.line).unwrap_or_default(), row.text);
        source.line(self.line()).is_some() && diff::old_side(&diff::rows(&self.diff)).all(is_there)
    }

    pub fn mutant(&self) -> Mutant {
        let position = |(line, column): (usize, usize)| Some(Position::new(line, column.saturating_add(1)));
        let (original, replacement) = self.change().unzip();
        Mutant {
            start: position(self.mutation.start_pos),
            end: position(self.mutation.end_pos),
            mutator: Some(self.mutation.operator_name.clone()),
            symbol: self.mutation.definition_name.clone(),
            original,
            replacement: replacement.flatten(),
            ..Mutant::new(self.status)
        }
    }

    /// The mutated text, and the new side of the diff less what stands before and after that.
    fn change(&self) -> Option<(String, Option<String>)> {
        let rows = diff::rows(&self.diff);
        let first = rows.first()?.line;
        let [old, new] = diff::texts(&rows).map(|lines| String::from_iter(lines.iter().flat_map(|line| [*line, "\n"])));
        let lines = Lines::new(&old);
        let offset =
            |(line, column): (usize, usize)| lines.offset(line.checked_sub(first)? + 1, column.checked_add(1)?);
        let (start, end) = (offset(self.mutation.start_pos)?, offset(self.mutation.end_pos).unwrap_or(old.len()));
        // An operator may drop the blanks and comments before its text too.
        let replacement = match rows.iter().any(|row| row.side == Side::Added) {
            true => new.strip_prefix(old[..start].trim_end()).and_then(|rest| rest.strip_suffix(&old[end..])),
            false => Some(""),
        };
        Some((old.get(start..end)?.trim().into(), replacement.map(|text| text.trim().into())))
    }
}

impl Outcome<'_> {
    fn status(&self) -> Status {
        match (self.worker_outcome.as_str(), self.test_outcome.as_deref()) {
            ("skipped", _) => Status::Ignored,
            ("exception" | "abnormal" | "no-test", _) | (_, Some("incompetent")) => Status::Error,
            ("normal", Some("killed")) if self.output.as_ref().is_some_and(|it| it.0 == "timeout") => Status::Timeout,
            ("normal", Some("killed")) => Status::Killed,
            ("normal", Some("survived")) => Status::Survived,
            _ => Status::Pending,
        }
    }
}
