//! The mutants of one file. Newer logs hold its source as it was, and older ones a reprint with other lines.

use crate::{change::Change, php};
use mutjury_sdk::{json::Text, source::Lines, *};
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Entry<'a> {
    #[serde(borrow)]
    mutator: Mutation<'a>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Mutation<'a> {
    mutator_name: String,
    #[serde(borrow, default)]
    original_source_code: Text<'a>,
    #[serde(borrow, default)]
    mutated_source_code: Text<'a>,
    original_file_path: String,
    /// In the file itself, where the mutated expression or statement starts.
    original_start_line: u32,
}

#[derive(Default)]
pub struct Mutated {
    source: String,
    mutants: Vec<(Mutant, Option<Change>)>,
}

impl Entry<'_> {
    pub fn path(&self) -> String {
        path::slashed(&self.mutator.original_file_path)
    }
}

impl Mutated {
    pub fn add(&mut self, Entry { mutator: mutation }: Entry, status: Status) {
        let change = Change::between(&mutation.original_source_code.0, &mutation.mutated_source_code.0);
        let mutant = Mutant {
            start: Some(Position { line: mutation.original_start_line, column: None }),
            mutator: Some(mutation.mutator_name),
            original: change.as_ref().map(|change| change.original.clone()),
            replacement: change.as_ref().map(|change| change.replacement.clone()),
            ..Mutant::new(status)
        };
        self.mutants.push((mutant, change));
        if self.source.is_empty() {
            self.source = mutation.original_source_code.into();
        }
    }

    pub fn into_file(mut self, path: &str) -> File {
        // The lists are by status, and twins on one line must keep their order when one is killed.
        self.mutants.sort_by_key(|(_, change)| change.as_ref().map(|change| change.offset));
        let (logged, text) = (Lines::new(&self.source), source::read(path));
        let now = text.as_deref().map(Lines::new);
        // A reprint has no last line end.
        let is_verbatim = self.source.ends_with('\n') || text.as_ref() == Some(&self.source);
        let functions = php::functions(&self.source);
        let complete = |(mut mutant, change): (Mutant, Option<Change>)| {
            if let Some(change) = change {
                let holder = functions.iter().rfind(|(start, _)| *start <= change.offset);
                mutant.symbol = holder.map(|(_, name)| name.to_string());
                match &now {
                    _ if is_verbatim => span(&mut mutant, &change, &logged),
                    Some(now) => _ = seek(&mut mutant, &change, now),
                    None => {}
                }
            }
            mutant
        };
        let mutants: Vec<_> = self.mutants.into_iter().map(complete).collect();
        let seen = match now {
            _ if self.source.is_empty() => Seen::Unknown,
            _ if is_verbatim => Seen::Text(self.source),
            now => Seen::compared(now.map(|now| fits_reprint(&now, &self.source, &mutants))),
        };
        File { seen, mutants, ..File::new(path) }
    }
}

/// The mutant keeps Infection's line, and reaches to the end of its change, which may lie further down.
fn span(mutant: &mut Mutant, change: &Change, source: &Lines) {
    let start = source.position(change.offset);
    mutant.start = mutant.start.map(|stated| if stated.line == start.line { start } else { stated });
    mutant.end = Some(source.position(change.offset + change.original.len()));
}

/// Gives the mutant a column if its line holds its text just once.
fn seek(mutant: &mut Mutant, change: &Change, source: &Lines) -> Option<()> {
    let number = mutant.start?.line as usize;
    let (before, after) = source.line(number)?.split_once(&change.original)?;
    (!after.contains(&change.original)).then(|| mutant.span_in_line(number, before, &change.original))
}

/// The code must be the same. That lines have moved shows only where a mutant now stands on none.
fn fits_reprint(source: &Lines, reprint: &str, mutants: &[Mutant]) -> bool {
    let code = code::lines_with_code(source, &php::tokens(source.text));
    php::gist(source.text) == php::gist(reprint)
        && mutants.iter().filter_map(|mutant| mutant.start).all(|start| code.contains(&start.line))
}
