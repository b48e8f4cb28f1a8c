//! The rules for a change to a regular expression. Each finds a text that only one version matches.

use crate::hints::advice::MissingTest;
use crate::hints::decisions::{deciding, is_condition};
use crate::hints::facts::{Fact, Property, RegexCase, is_boolean};
use crate::hints::flow;
use crate::hints::quote::{quote, quote_text};
use crate::source::parsed::{Call, Code, is_one_of};

/// `place` is the expression itself, or a use of the variable that holds it.
pub fn test<'a>(place: Code<'a>, old: &str, new: &str) -> Option<MissingTest<'a>> {
    let (call, subject) = match (Call::with_receiver(place), Call::with_argument(place)) {
        (Some(call), _) => (call, call.arguments().last().copied()),
        (None, Some((call, 0))) if call.receiver.is_some_and(|it| it.text() == "re") => {
            let index = if is_one_of(call.name(), "sub subn") { 2 } else { 1 };
            (call, Some(*call.arguments().get(index).filter(|_| call.name() != "compile")?))
        }
        (None, Some((call, 0))) => (call, Some(call.receiver?)),
        _ => return None,
    };
    let case = case_for(old, new);
    let is_match = !matches!(case, RegexCase::TextBefore | RegexCase::TextAfter);
    let fact = Fact::Has(subject.map(quote).unwrap_or_default(), Property::MatchesRegex(case));
    if is_boolean(call.code) || is_condition(call.code) {
        return Some(deciding(call.code, vec![fact], Some(is_match)));
    }
    Some(flow::follow(call.code).given([fact]))
}

/// The fact for an expression of which it is not known what it is matched against.
pub fn fact_without_subject(old: &str, new: &str) -> Fact {
    Fact::Has(String::new(), Property::MatchesRegex(case_for(old, new)))
}

fn case_for(old: &str, new: &str) -> RegexCase {
    let (old, new) = (pieces_of(old), pieces_of(new));
    let Some(index) = (0..old.len()).find(|index| new.get(*index) != Some(&old[*index])) else {
        return RegexCase::Anyhow;
    };
    let is_removed = new.len() + 1 == old.len() && old[index + 1..] == new[index..];
    match old[index] {
        "^" if is_removed => RegexCase::TextBefore,
        "$" if is_removed => RegexCase::TextAfter,
        quantifier if is_removed && quantifier.starts_with(['*', '+', '?', '{']) && index > 0 => {
            let repeated = quote_text(&old[start_of_group(&old, index - 1)..index].concat());
            if quantifier.starts_with(['*', '?']) || quantifier.starts_with("{0") {
                RegexCase::Without(repeated)
            } else {
                RegexCase::Repeated(repeated)
            }
        }
        class if old.len() == new.len() && class.starts_with(['[', '\\']) => {
            // If a class is not negated as a whole, one of its members has changed.
            let [members, new_members] =
                [class, new[index]].map(|it| pieces_of(it.strip_prefix('[').unwrap_or(it)));
            let changed = members.iter().zip(&new_members).find(|(old, new)| old != new);
            let member =
                changed.filter(|_| members.len() == new_members.len() && !class.starts_with("[^"));
            RegexCase::Using(quote_text(member.map_or(class, |(member, _)| member)))
        }
        _ => RegexCase::Anyhow,
    }
}

/// Splits an expression into escapes, classes, quantifiers, openings of groups and single characters.
fn pieces_of(expression: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut rest = expression;
    while let Some(first) = rest.chars().next() {
        let length_of = |count: usize| rest.chars().take(count).map(char::len_utf8).sum();
        let mut length = match first {
            '\\' => length_of(2),
            '[' => end_of_class(rest),
            '{' => rest.find('}').map_or(1, |end| end + 1),
            '(' if rest.starts_with("(?") => length_of(3),
            _ => first.len_utf8(),
        };
        let is_lazy = matches!(first, '*' | '+' | '?' | '{') && rest[length..].starts_with('?');
        length += usize::from(is_lazy);
        pieces.push(&rest[..length]);
        rest = &rest[length..];
    }
    pieces
}

fn end_of_class(text: &str) -> usize {
    let mut is_escaped = false;
    let end = text.find(|character| {
        let is_end = character == ']' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        is_end
    });
    end.map_or(text.len(), |end| end + 1)
}

/// The piece that opens the group which this piece closes, or else the piece itself.
fn start_of_group(pieces: &[&str], last: usize) -> usize {
    let mut depth = 0;
    let is_start = |index: &usize| {
        depth += i32::from(pieces[*index] == ")") - i32::from(pieces[*index].starts_with('('));
        depth <= 0
    };
    (0..=last).rev().find(is_start).unwrap_or(last)
}
