//! PIT says what it changed only in words. Where a line has just one operator that they fit, that is the one.

use mutjury_sdk::code::{self, Dialect};
use mutjury_sdk::{Mutant, source::Lines};
use std::collections::BTreeMap;

/// The end of a description, with every operator that it applies to and what that becomes.
const SWAPS: &[(&str, &str)] = &[
    ("changed conditional boundary", "< <= <= < > >= >= >"),
    ("negated conditional", "== != != == < >= <= > > <= >= <"),
    ("addition with subtraction", "+ - += -="),
    ("subtraction with addition", "- + -= +="),
    ("multiplication with division", "* / *= /="),
    ("division with multiplication", "/ * /= *="),
    ("modulus with multiplication", "% * %= *="),
];

pub fn locate(mutants: &mut [Mutant], source: &Lines) {
    let mut alike: BTreeMap<_, Vec<&mut Mutant>> = BTreeMap::new();
    for mutant in mutants {
        let describes = |(words, _): &&(&str, &str)| mutant.description.as_ref().is_some_and(|it| it.ends_with(words));
        if let (Some(start), Some((_, swaps))) = (mutant.start, SWAPS.iter().find(describes)) {
            alike.entry((start.line as usize, *swaps)).or_default().push(mutant);
        }
    }
    for ((line, swaps), mut mutants) in alike {
        let found = source.line(line).and_then(|text| only_operator(text, swaps));
        if let ([mutant], Some((before, original, replacement))) = (&mut mutants[..], found) {
            mutant.span_in_line(line, before, original);
            (mutant.original, mutant.replacement) = (Some(original.into()), Some(replacement.into()));
        }
    }
}

/// What stands before the operator, the operator, and what it becomes. Only one between spaces counts, which keeps out
/// generics and signs.
fn only_operator<'a>(line: &'a str, swaps: &'a str) -> Option<(&'a str, &'a str, &'a str)> {
    let swaps: Vec<_> = swaps.split(' ').collect();
    let tokens = code::tokens(line, Dialect::Jvm);
    let mut found = tokens.iter().filter_map(|token| {
        let (before, rest) = line.split_at(token.offset);
        let word = rest.split(' ').next().filter(|_| before.ends_with(' '))?;
        let swap = swaps.chunks(2).find(|swap| swap[0] == word)?;
        Some((before, swap[0], swap[1]))
    });
    found.next().filter(|_| found.next().is_none())
}
