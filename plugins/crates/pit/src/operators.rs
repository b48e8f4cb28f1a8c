//! Finds the operator that a mutant changed. PIT describes the change only in words, so the
//! operator is known only if the line has exactly one that fits those words.

use mutjury_sdk::Mutant;
use mutjury_sdk::code::{self, Dialect};
use mutjury_sdk::source::LineIndex;
use std::collections::BTreeMap;

/// The end of each description, with its replacements written as `original replacement`.
const REPLACEMENTS: &[(&str, &[&str])] = &[
    ("changed conditional boundary", &["< <=", "<= <", "> >=", ">= >"]),
    ("negated conditional", &["== !=", "!= ==", "< >=", "<= >", "> <=", ">= <"]),
    ("addition with subtraction", &["+ -", "+= -="]),
    ("subtraction with addition", &["- +", "-= +="]),
    ("multiplication with division", &["* /", "*= /="]),
    ("division with multiplication", &["/ *", "/= *="]),
    ("modulus with multiplication", &["% *", "%= *="]),
];

/// Sets the columns, the original and the replacement of each mutant whose operator is certain.
pub fn locate(mutants: &mut [Mutant], source: &LineIndex) {
    let mut by_line_and_kind: BTreeMap<_, Vec<&mut Mutant>> = BTreeMap::new();
    for mutant in mutants {
        if let Some(start) = mutant.start
            && let Some(description) = &mutant.description
            && let Some((_, pairs)) =
                REPLACEMENTS.iter().find(|(end, _)| description.ends_with(end))
        {
            by_line_and_kind.entry((start.line as usize, *pairs)).or_default().push(mutant);
        }
    }
    for ((line, pairs), mut mutants) in by_line_and_kind {
        if let [mutant] = mutants.as_mut_slice()
            && let Some(text) = source.line(line)
            && let Some((before, original, replacement)) = only_operator(text, pairs)
        {
            mutant.set_span_in_line(line, before, original);
            mutant.original = Some(original.into());
            mutant.replacement = Some(replacement.into());
        }
    }
}

/// If the line has exactly one of these operators, returns the text before it, the operator and its
/// replacement. An operator must be between spaces, which rules out generics and signs.
fn only_operator<'a>(line: &'a str, pairs: &[&'a str]) -> Option<(&'a str, &'a str, &'a str)> {
    let mut found = Vec::new();
    for token in code::tokens(line, Dialect::Jvm) {
        let (before, rest) = line.split_at(token.offset);
        if !before.ends_with(' ') {
            continue;
        }
        let word = rest.split(' ').next().unwrap_or_default();
        for (original, replacement) in pairs.iter().filter_map(|pair| pair.split_once(' ')) {
            if original == word {
                found.push((before, original, replacement));
            }
        }
    }
    if found.len() == 1 { found.pop() } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_operator_is_found_only_if_it_is_the_one_candidate() {
        let pairs = ["< <=", "> >="];
        let found = only_operator("List<A> b = c(d < 1); // e > f", &pairs);
        assert_eq!(found, Some(("List<A> b = c(d ", "<", "<=")));
        assert_eq!(only_operator("a < 1 && b > 2", &pairs), None);
    }
}
