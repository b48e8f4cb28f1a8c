//! Mutant ids. An id is a hash of content and not of line numbers, so it stays the same when lines
//! move. Users store ids, so what goes into the hash must never change.

use super::{FileResults, Mutant, Strings};
use std::collections::{HashMap, HashSet};
use std::fmt;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// How many identical mutants one function is assumed to have at most, where that must be guessed.
const MAX_DUPLICATES: u64 = 1000;

/// A mutant's id, written as 12 hex digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MutantId(u64);

impl MutantId {
    pub const DIGITS: usize = 12;

    pub fn parse(text: &str) -> Option<Self> {
        if text.len() != Self::DIGITS || !text.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return None;
        }
        u64::from_str_radix(text, 16).ok().map(Self)
    }

    /// Mutants with the same content are told apart by how many duplicates come before them.
    fn hash(content: &str, earlier_duplicates: u64) -> Self {
        Self(xxh3_64_with_seed(content.as_bytes(), earlier_duplicates) >> 16)
    }
}

impl fmt::Display for MutantId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:012x}", self.0)
    }
}

/// Computes the ids of one file's mutants.
#[derive(Clone, Copy)]
pub struct IdBuilder<'a> {
    file: &'a FileResults,
    path: Option<&'a str>,
    strings: &'a Strings,
    lines: &'a [&'a str],
}

impl<'a> IdBuilder<'a> {
    /// `lines` are the file's lines in the working tree.
    pub fn new(file: &'a FileResults, strings: &'a Strings, lines: &'a [&'a str]) -> Self {
        Self { file, path: file.path_for_ids(), strings, lines }
    }

    /// Computes the ids that the mutants had under another path, before the file was renamed.
    pub fn at(self, path: Option<&'a str>) -> Self {
        if path == self.file.path.as_deref() { self } else { Self { path, ..self } }
    }

    /// The id of each mutant of the file, in order.
    pub fn ids(&self) -> Vec<MutantId> {
        let mut duplicates: HashMap<u64, u64> = HashMap::new();
        let mut ids = Vec::with_capacity(self.file.mutants.len());
        for mutant in &self.file.mutants {
            let content = self.content(mutant, self.strings.get(mutant.symbol));
            let earlier_duplicates = duplicates.entry(xxh3_64(content.as_bytes())).or_default();
            let computed = MutantId::hash(&content, *earlier_duplicates);
            *earlier_duplicates += 1;
            ids.push(self.exported_id(mutant).unwrap_or(computed));
        }
        ids
    }

    /// Like [`Self::ids`], but no mutant on a new line gets one of the `reserved` ids. Identical
    /// mutants are told apart by their order, so a new line would take the id of one below it.
    ///
    /// If the ids `may_be_recent`, one is reserved only where an identical mutant is on an old
    /// line.
    pub fn ids_reserving(
        &self,
        reserved: &HashSet<MutantId>,
        may_be_recent: bool,
        is_new: impl Fn(&Mutant) -> bool,
    ) -> Vec<MutantId> {
        let mutants = &self.file.mutants;
        let mut ids = self.ids();
        let mut duplicates: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, mutant) in mutants.iter().enumerate() {
            let content = self.content(mutant, self.strings.get(mutant.symbol));
            duplicates.entry(content).or_default().push(index);
        }
        for (content, indices) in duplicates {
            let (new, old): (Vec<usize>, Vec<usize>) =
                indices.iter().partition(|&&index| is_new(&mutants[index]));
            if new.is_empty()
                || (may_be_recent && old.is_empty())
                || !indices.iter().any(|&index| reserved.contains(&ids[index]))
            {
                continue;
            }
            let mut in_order = (0..).map(|earlier| MutantId::hash(&content, earlier));
            for (index, id) in old.into_iter().zip(&mut in_order) {
                ids[index] = id;
            }
            for (index, id) in new.into_iter().zip(in_order.filter(|id| !reserved.contains(id))) {
                ids[index] = id;
            }
        }
        ids
    }

    /// Whether `mutant` would have `id` if it were in the function `symbol`, with any number of
    /// duplicates before it. `replacement` is the replacement of the mutant that has the id.
    /// Comparing that first avoids most of the hashing.
    pub fn could_have_id(
        &self,
        mutant: &Mutant,
        symbol: Option<&str>,
        replacement: Option<&str>,
        id: MutantId,
    ) -> bool {
        let own_replacement = self.strings.get(mutant.replacement);
        if own_replacement.map(without_spaces) != replacement.map(without_spaces) {
            return false;
        }
        let content = self.content(mutant, symbol);
        (0..MAX_DUPLICATES).any(|earlier| MutantId::hash(&content, earlier) == id)
    }

    /// The id that the mutant's report gave it, which is valid only for the report's own path.
    fn exported_id(&self, mutant: &Mutant) -> Option<MutantId> {
        if self.path != self.file.path_for_ids() {
            return None;
        }
        MutantId::parse(self.strings.get(mutant.id)?)
    }

    /// The text that is hashed.
    fn content(&self, mutant: &Mutant, symbol: Option<&str>) -> String {
        let text = |id| self.strings.get(id).unwrap_or_default();
        let line = mutant.start.line.and_then(|line| self.lines.get(line.get() as usize - 1));

        // The column tells two identical mutants on one line apart, even in a log that lists only
        // one of them. It is counted from the indentation, so that indenting changes no id.
        let mut offset = 0;
        if let (Some(line), Some(column)) = (line, mutant.start.column) {
            let indent = line.chars().take_while(|character| character.is_whitespace()).count();
            offset = (column.get() as usize).saturating_sub(indent);
        }

        let [mutator, replacement] = mutant.change();
        let [mutator, replacement] = [mutator, mutant.id_replacement.or(replacement)].map(text);
        let parts = [
            self.file.engine.as_str(),
            self.path.unwrap_or_default(),
            symbol.unwrap_or_default(),
            text(mutant.original).lines().next().unwrap_or_default().trim(),
            line.map_or("", |line| line.trim()),
            &offset.to_string(),
            mutator,
            &replacement.split_whitespace().collect::<Vec<_>>().join(" "),
        ];
        parts.join("\0")
    }
}

fn without_spaces(text: &str) -> String {
    text.split_whitespace().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Position, Status};

    /// The ids of mutants that replace `+` with `-` at these positions.
    fn ids(source: &str, positions: &[(u32, u32)]) -> Vec<MutantId> {
        let mut strings = Strings::default();
        let mut file = FileResults { path: Some("a.rs".into()), ..FileResults::default() };
        for &(line, column) in positions {
            file.mutants.push(Mutant {
                start: Position::at(line, column),
                original: Some(strings.intern("+")),
                replacement: Some(strings.intern("-")),
                ..Mutant::on_line(line, Status::Survived)
            });
        }
        IdBuilder::new(&file, &strings, &Vec::from_iter(source.lines())).ids()
    }

    #[test]
    fn moving_or_indenting_a_line_keeps_its_ids() {
        assert_eq!(ids("a + b", &[(1, 3)]), ids("\n\n    a + b", &[(3, 7)]));
    }

    #[test]
    fn editing_a_line_changes_its_ids() {
        assert_ne!(ids("a + b", &[(1, 3)]), ids("a + c", &[(1, 3)]));
    }

    #[test]
    fn mutants_on_identical_lines_get_different_ids() {
        let both = ids("a + b\na + b", &[(1, 3), (2, 3)]);
        assert_ne!(both[0], both[1]);
    }

    #[test]
    fn the_second_mutant_of_a_line_keeps_its_id_when_it_is_listed_alone() {
        assert_eq!(ids("a + b + c", &[(1, 3), (1, 7)])[1], ids("a + b + c", &[(1, 7)])[0]);
    }

    #[test]
    fn only_twelve_hex_digits_are_an_id() {
        assert_eq!(MutantId::parse("00A1dabf9314").unwrap().to_string(), "00a1dabf9314");
        for text in ["0e1dabf9314", "0e1dabf9314dd", "+e1dabf9314d", "0e1dabf9314g"] {
            assert_eq!(MutantId::parse(text), None, "{text}");
        }
    }
}
