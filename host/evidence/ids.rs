//! Ids made of content and not of line numbers, so that they outlive moved lines.

use super::{File, Mutant, Strings};
use crate::model::Id;
use std::collections::HashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// How many equal mutants one function is taken to hold at most, where that has to be guessed.
const MOST_EQUALS: u64 = 1000;

/// Gives ids to the mutants of one file. People store these, so what goes into one must never change.
#[derive(Clone, Copy)]
pub struct Namer<'a> {
    file: &'a File,
    path: Option<&'a str>,
    strings: &'a Strings,
    lines: &'a [&'a str],
}

impl<'a> Namer<'a> {
    /// `lines` are the file's in the working tree.
    pub fn new(file: &'a File, strings: &'a Strings, lines: &'a [&'a str]) -> Self {
        Self { file, path: file.path.as_deref(), strings, lines }
    }

    /// For the ids that they had before the file was renamed.
    pub fn at(self, path: Option<&'a str>) -> Self {
        Self { path, ..self }
    }

    pub fn ids(&self) -> Vec<Id> {
        let mut equals: HashMap<u64, u64> = HashMap::new();
        let id = |mutant: &Mutant| {
            let content = self.content(mutant, self.strings.get(mutant.symbol));
            let earlier = equals.entry(xxh3_64(content.as_bytes())).and_modify(|count| *count += 1).or_default();
            let given = self.strings.get(mutant.id).filter(|_| self.path == self.file.path.as_deref());
            given.and_then(Id::parse).unwrap_or(hash(&content, *earlier))
        };
        self.file.mutants.iter().map(id).collect()
    }

    /// Whether a mutant would have this id in a function of that name, with any number of its equals before it.
    /// `replacement` is that of the mutant with the id, and spares most of the work.
    pub fn could_be(&self, mutant: &Mutant, symbol: Option<&str>, replacement: Option<&str>, id: Id) -> bool {
        let squeezed = |text: Option<&str>| text.map(|text| text.split_whitespace().collect::<String>());
        if squeezed(self.strings.get(mutant.replacement)) != squeezed(replacement) {
            return false;
        }
        let content = self.content(mutant, symbol);
        (0..MOST_EQUALS).any(|earlier| hash(&content, earlier) == id)
    }

    fn content(&self, mutant: &Mutant, symbol: Option<&str>) -> String {
        let text = |text| self.strings.get(text).unwrap_or_default();
        let line = mutant.start.line.and_then(|line| self.lines.get(line.get() as usize - 1));
        // Where it stands in its line tells it from a twin there, even in a log that lists only one of the two.
        let indent = |line: &&str| line.chars().take_while(|letter| letter.is_whitespace()).count();
        let offset =
            line.zip(mutant.start.column).map(|(line, column)| (column.get() as usize).saturating_sub(indent(line)));
        let [mutator, change] = mutant.change().map(text);
        let content = [
            self.file.engine.as_str(),
            self.path.unwrap_or_default(),
            symbol.unwrap_or_default(),
            text(mutant.original).lines().next().unwrap_or_default().trim(),
            line.map_or("", |line| line.trim()),
            &offset.unwrap_or_default().to_string(),
            mutator,
            &change.split_whitespace().collect::<Vec<_>>().join(" "),
        ];
        content.join("\0")
    }
}

fn hash(content: &str, earlier_equals: u64) -> Id {
    Id(xxh3_64_with_seed(content.as_bytes(), earlier_equals) >> 16)
}
