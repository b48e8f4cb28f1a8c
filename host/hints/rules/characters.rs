//! The rules for a string that serves as a set of characters, as in `c in "xX"` or `s.strip("/")`.

use crate::hints::advice::{Advice, Equivalence};
use crate::hints::decisions::deciding;
use crate::hints::facts::{Fact, Property};
use crate::hints::flow;
use crate::hints::quote::quote;
use crate::hints::relation::Relation;
use crate::source::parsed::{Call, Code, Kind, is_null};

/// `new` is empty if the string was removed.
pub fn advice<'a>(text: Code<'a>, new: &str) -> Option<Advice<'a>> {
    let old = characters_of(text.text()).filter(|_| text.is(Kind::Text) && text.is_literal())?;
    let outer = text.outer()?;
    let stripping = Call::with_argument(text)
        .map(|(call, _)| call)
        .filter(|call| call.name().ends_with("strip"));
    // Without its argument, `strip` takes all white space.
    let is_dropped = stripping.is_some() && (new.is_empty() || is_null(new));
    let new = if is_dropped { vec![" ", "\\t", "\\n", "\\r"] } else { characters_of(new)? };
    let lost = old.iter().find(|character| !new.contains(character));
    let differing = lost.or_else(|| new.iter().find(|character| !old.contains(character)));
    let differing = differing.map(|character| format!("\"{character}\""));

    let test = match (stripping, outer.binary()) {
        (Some(call), _) => {
            let Some(character) = differing else {
                return Some(Equivalence::SameCharacters.into());
            };
            let property =
                if call.name() == "lstrip" { Property::StartsWith } else { Property::EndsWith };
            flow::follow(call.code).given([property(character).of(call.receiver?)])
        }
        (_, Some((subject, operator @ ("in" | "not in"), right))) if right == text => {
            // A longer string could be found in one version and not in the other.
            let is_one_character =
                subject.is(Kind::Index) && !subject.children().any(|it| it.is(Kind::Range));
            let Some(character) = differing else {
                return is_one_character.then(|| Equivalence::SameCharacters.into());
            };
            let fact = Fact::Related(quote(subject), Relation::Equal, character);
            deciding(outer, vec![fact], Some(lost.is_some() == (operator == "in")))
        }
        _ if outer.is(Kind::ForEach) && text.is_in_field(&["right"]) => {
            let fact =
                Fact::Has(quote(outer.field(&["left"])?), Property::MattersOnlyAs(differing?));
            flow::follow(outer).given([fact])
        }
        _ => return None,
    };
    Some(test.into())
}

/// The characters of a string literal, each as it is written. `None` for any other code.
fn characters_of(literal: &str) -> Option<Vec<&str>> {
    let mut rest = literal.strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])?;
    let mut characters = Vec::new();
    while let Some(first) = rest.chars().next() {
        let count = if first == '\\' { 2 } else { 1 };
        let character;
        (character, rest) = rest.split_at(rest.chars().take(count).map(char::len_utf8).sum());
        characters.push(character);
    }
    // A longer escape, such as `\x00`, would be taken for several characters.
    let is_long_escape =
        |character: &&str| matches!(*character, "\\x" | "\\u" | "\\U" | "\\N" | "\\X");
    (!characters.iter().any(is_long_escape)).then_some(characters)
}
