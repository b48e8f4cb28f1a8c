//! Ids made of content and not of line numbers, so that they outlive moved lines.

use super::{File, Mutant, Strings};
use crate::tree::Tree;
use std::collections::HashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// The id of each of a file's mutants. People store these, so what goes into one must never change.
pub fn ids(file: &File, strings: &Strings, tree: &Tree) -> Vec<Id> {
    let source = file.path.as_ref().and_then(|path| tree.read(path)).unwrap_or_default();
    let lines: Vec<_> = source.lines().collect();
    let mut equals: HashMap<u64, u64> = HashMap::new();
    let id = |mutant: &Mutant| {
        let text = |text| strings.get(text).unwrap_or_default();
        let line = mutant.start.line.and_then(|line| lines.get(line.get() as usize - 1));
        // Where it stands in its line tells it from a twin there, even in a log that lists only one of the two.
        let indent = |line: &&str| line.chars().take_while(|letter| letter.is_whitespace()).count();
        let offset =
            line.zip(mutant.start.column).map(|(line, column)| (column.get() as usize).saturating_sub(indent(line)));
        let [mutator, change] = mutant.change().map(text);
        let content = [
            file.engine.as_str(),
            file.path.as_deref().unwrap_or_default(),
            text(mutant.symbol),
            text(mutant.original).lines().next().unwrap_or_default().trim(),
            line.map_or("", |line| line.trim()),
            &offset.unwrap_or_default().to_string(),
            mutator,
            &change.split_whitespace().collect::<Vec<_>>().join(" "),
        ];
        let content = content.join("\0");
        let earlier = equals.entry(xxh3_64(content.as_bytes())).and_modify(|count| *count += 1).or_default();
        Id(xxh3_64_with_seed(content.as_bytes(), *earlier) >> 16)
    };
    file.mutants.iter().map(id).collect()
}

pub struct Id(u64);

impl std::fmt::Display for Id {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{:012x}", self.0)
    }
}
