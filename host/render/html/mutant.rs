//! One mutant as the page shows it.

use crate::render::filters::shortened;
use crate::render::survivor_lists::is_old;
use crate::schema::{PageFile, PageMutant, ResultDocument, Survivor, SurvivorDiff};
use crate::source::parsed::is_name_character;
use std::collections::HashMap;

/// In a mutant's heading, the text before the change and the removed text are each cut to so many
/// characters. The added text is then visible without opening the mutant.
const MAX_PART_WIDTH: usize = 40;

pub struct MutantEntry<'a> {
    pub mutant: &'a PageMutant<'a>,
    pub survivor: Option<&'a Survivor<'a>>,
    /// Whether the mutant is a survivor that existed before the change.
    pub is_old: bool,
}

/// A diff as the text that both of its sides start and end with, and what each has in between.
#[derive(Debug, PartialEq)]
pub struct InlineDiff<'a> {
    pub head: &'a str,
    pub removed: &'a str,
    pub added: &'a str,
    pub tail: &'a str,
}

impl<'a> MutantEntry<'a> {
    /// `survivors` are those of the result, by their ids.
    pub fn all_of(
        file: &'a PageFile,
        result: &ResultDocument,
        survivors: &HashMap<&str, &'a Survivor>,
    ) -> Vec<Self> {
        let entry = |mutant: &'a PageMutant| {
            let survivor =
                survivors.get(mutant.id.as_str()).copied().filter(|_| mutant.status.is_survivor());
            Self { mutant, survivor, is_old: survivor.is_some_and(|it| is_old(result, it)) }
        };
        file.mutants.iter().map(entry).collect()
    }

    pub fn is_survivor(&self) -> bool {
        self.mutant.status.is_survivor()
    }

    /// The value by which the page filters new and old survivors. It is empty for other mutants.
    pub fn age(&self) -> &'static str {
        match self.survivor {
            Some(_) if self.is_old => "old",
            Some(_) => "new",
            None => "",
        }
    }

    pub fn mutator(&self) -> &'a str {
        self.mutant.mutator.as_deref().unwrap_or_default()
    }

    pub fn inline_diff(&self) -> Option<InlineDiff<'a>> {
        self.mutant.diff.as_ref().map(InlineDiff::of)
    }
}

impl<'a> InlineDiff<'a> {
    /// No name, number or operator is split.
    fn of(SurvivorDiff { before, after }: &'a SurvivorDiff) -> Self {
        let (old, new) = (tokens_of(before), tokens_of(after));
        let same_start = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
        let from_end = old[same_start..].iter().rev().zip(new[same_start..].iter().rev());
        let head: usize = old[..same_start].iter().map(|token| token.len()).sum();
        let tail: usize =
            from_end.take_while(|(old, new)| old == new).map(|(token, _)| token.len()).sum();
        Self {
            head: &before[..head],
            removed: &before[head..before.len() - tail],
            added: &after[head..after.len() - tail],
            tail: &before[before.len() - tail..],
        }
    }

    /// The last words of `head`.
    pub fn short_head(&self) -> String {
        let Some((offset, _)) = self.head.char_indices().nth_back(MAX_PART_WIDTH) else {
            return self.head.into();
        };
        format!("…{}", self.head[offset..].trim_start_matches(is_name_character))
    }

    pub fn short_removed(&self) -> String {
        shortened(self.removed, MAX_PART_WIDTH)
    }
}

/// Splits code into names, runs of operator signs, and single other characters.
fn tokens_of(code: &str) -> Vec<&str> {
    let is_sign = |character| "+-*/%<>=!&|^?".contains(character);
    let mut tokens = Vec::new();
    let mut rest = code;
    while let Some(first) = rest.chars().next() {
        let length = if is_name_character(first) {
            rest.find(|next| !is_name_character(next)).unwrap_or(rest.len())
        } else if is_sign(first) {
            rest.find(|next| !is_sign(next)).unwrap_or(rest.len())
        } else {
            first.len_utf8()
        };
        tokens.push(&rest[..length]);
        rest = &rest[length..];
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_is_marked_in_whole_names_and_operators() {
        for (before, after, expected) in [
            ("if (größe <= 10)", "if (größe < 10)", ["if (größe ", "<=", "<", " 10)"]),
            ("f(100)", "f(101)", ["f(", "100", "101", ")"]),
            ("a + a", "a", ["a", " + a", "", ""]),
            ("g();", "", ["", "g();", "", ""]),
        ] {
            let diff = SurvivorDiff { before: before.into(), after: after.into() };
            let InlineDiff { head, removed, added, tail } = InlineDiff::of(&diff);
            assert_eq!([head, removed, added, tail], expected);
        }
    }
}
