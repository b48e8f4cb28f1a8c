//! Checks that the facts of a hint can be true together, and drops those that say nothing new.

use super::facts::{Fact, Property};
use super::relation::Relation;
use crate::source::parsed::{boolean_in, is_name_character, is_null, number_in};

/// Two facts that cannot both be true, or one fact that cannot be true at all.
pub fn contradiction(facts: &[Fact]) -> Option<Vec<Fact>> {
    facts.iter().enumerate().find_map(|(index, fact)| {
        if excludes(fact, fact) {
            return Some(vec![fact.clone()]);
        }
        let other = facts[index + 1..].iter().find(|other| conflict(fact, other))?;
        Some(vec![fact.clone(), other.clone()])
    })
}

/// Where a fact asks for two tests, keeps only one of them if the known facts rule out the other.
pub fn drop_impossible_alternatives(case: &mut [Fact], known: &[Fact]) {
    for fact in case {
        let Fact::InTurn(left, relations, right) = fact else { continue };
        let mut possible =
            Vec::from(relations.map(|it| Fact::Related(left.clone(), it, right.clone())));
        possible.retain(|alternative| !known.iter().any(|other| conflict(alternative, other)));
        if let [only] = &possible[..] {
            *fact = only.clone();
        }
    }
}

/// Drops each fact that repeats an earlier one or follows from another.
pub fn without_repeats(facts: Vec<Fact>) -> Vec<Fact> {
    let mut kept: Vec<Fact> = Vec::new();
    for fact in facts {
        if !kept.iter().any(|earlier| implies(earlier, &fact)) {
            kept.retain(|earlier| !implies(&fact, earlier));
            kept.push(fact);
        }
    }
    kept
}

/// The index of a fact that tests a value which another fact has fixed, in a way that cannot be
/// worked out here. An example is `isinf(x)` where x equals 0.
pub fn undecided(facts: &[Fact]) -> Option<usize> {
    let is_fixed = |name: &str| {
        facts.iter().any(|fact| matches!(fact, Fact::Related(own, Relation::Equal, value) if own == name && is_literal(value)))
    };
    facts.iter().position(|fact| {
        let Fact::Is { code, .. } = fact else { return false };
        code.strip_suffix(')')
            .and_then(|call| call.split_once('('))
            .is_some_and(|(_, argument)| is_fixed(argument))
    })
}

/// Whether a piece of code has this name or expression in it as a whole.
pub fn mentions(code: &str, name: &str) -> bool {
    code.match_indices(name).any(|(offset, _)| {
        let before = &code[..offset];
        !before.ends_with(is_name_character)
            && !before.ends_with('.')
            && !code[offset + name.len()..].starts_with(is_name_character)
    })
}

fn implies(fact: &Fact, other: &Fact) -> bool {
    fact == other || opposite(other).is_some_and(|opposite| conflict(fact, &opposite))
}

fn opposite(fact: &Fact) -> Option<Fact> {
    Some(match fact.clone() {
        Fact::Related(left, relation, right) => Fact::Related(left, relation.opposite(), right),
        Fact::Is { code, value, is_coerced } => Fact::Is { code, value: !value, is_coerced },
        _ => return None,
    })
}

/// Whether two facts cannot both be true.
fn conflict(one: &Fact, other: &Fact) -> bool {
    excludes(one, other) || excludes(other, one)
}

/// Whether `fact` rules out `other`. This function has a rule for only one order of each pair of
/// kinds of fact, so [`conflict`] calls it in both orders.
fn excludes(fact: &Fact, other: &Fact) -> bool {
    // Quotes that were cut may be of different code.
    let is_same = |one: &str, other: &str| one == other && !one.contains('…');
    match (fact, other) {
        (
            Fact::Related(left, relation, right),
            Fact::Related(other_left, other_relation, other_right),
        ) => {
            if is_same(left, other_right) && is_same(right, other_left) {
                return relation.excludes(other_relation.mirrored());
            }
            if !is_same(left, other_left) {
                return false;
            }
            if let (Some(limit), Some(other_limit)) = (number_in(right), number_in(other_right)) {
                return !some_number_fits(
                    left,
                    [(*relation, limit), (*other_relation, other_limit)],
                );
            }
            if *relation == Relation::Equal && is_null(right) && number_in(other_right).is_some() {
                return *other_relation != Relation::Unequal;
            }
            if is_same(right, other_right) {
                return relation.excludes(*other_relation);
            }
            let are_texts = is_text(right)
                && is_text(other_right)
                && right[1..right.len() - 1] != other_right[1..other_right.len() - 1];
            (*relation, *other_relation) == (Relation::Equal, Relation::Equal) && are_texts
        }
        (Fact::Related(left, Relation::Equal, right), Fact::Is { code, value, .. }) => {
            is_same(left, code) && is_truthy(right) == Some(!value)
        }
        (Fact::Is { code, value, .. }, Fact::Is { code: other_code, value: other_value, .. }) => {
            is_same(code, other_code) && value != other_value
        }
        (
            Fact::Has(item, Property::In(list)),
            Fact::Has(other_item, Property::NotIn(other_list)),
        ) => is_same(item, other_item) && is_same(list, other_list),
        _ => false,
    }
}

/// If any number meets both limits, one of the limits or a number next to them does.
fn some_number_fits(subject: &str, limits: [(Relation, f64); 2]) -> bool {
    let is_length = is_length(subject);
    let [(_, one), (_, other)] = limits;
    let candidates =
        [one - 1.0, one, one + 1.0, (one + other) / 2.0, other - 1.0, other, other + 1.0, 0.0];
    candidates.iter().any(|number| {
        let meets = |(relation, limit): &(Relation, f64)| {
            number.partial_cmp(limit).is_some_and(|order| relation.includes(order))
        };
        limits.iter().all(meets) && (!is_length || (*number >= 0.0 && number.fract() == 0.0))
    })
}

/// Whether the code is the length of something.
pub fn is_length(code: &str) -> bool {
    let is_call = code.starts_with("len(") && code.find(')') == Some(code.len() - 1);
    is_call
        || (!code.contains(' ')
            && [".length", ".len()", ".size()"].iter().any(|end| code.ends_with(end)))
}

fn is_text(code: &str) -> bool {
    ['"', '\''].iter().any(|&quote| {
        code.len() > 1 && code.starts_with(quote) && code[1..].find(quote) == Some(code.len() - 2)
    })
}

fn is_literal(code: &str) -> bool {
    is_truthy(code).is_some()
}

/// Whether a literal is truthy. `None` for any other code.
pub fn is_truthy(code: &str) -> Option<bool> {
    if is_text(code) {
        return Some(code.len() > 2);
    }
    let of_number = || number_in(code).map(|number| number != 0.0);
    boolean_in(code).or_else(of_number).or(is_null(code).then_some(false))
}
