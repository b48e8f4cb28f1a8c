//! Recognises the branches of a cache, without which a function gives the same results.

use super::variables::changed_place;
use crate::source::parsed::{
    Assignment, Branching, Call, Code, Kind, is_null, is_one_of, statements_of, words_of,
};

/// Whether a branch only hands out what was stored earlier, so that the result is the same without it.
pub fn returns_cached_value(branch: Code) -> bool {
    let [only] = statements_of(branch)[..] else { return false };
    let Some(value) = only.children().next().filter(|_| only.is(Kind::Return)) else {
        return false;
    };
    let is_lookup = |code: Code| {
        matches!(code.kind(), Kind::Index | Kind::Member | Kind::Name)
            || Call::of(code).is_some_and(|it| it.name() == "get")
    };
    let earlier = branch.outer().and_then(|test| test.earlier_siblings().next());
    let assignment = earlier.and_then(|statement| statement.subtree().find_map(Assignment::of));
    let stored =
        assignment.filter(|it| it.target.text() == value.text()).map_or(value, |it| it.value);
    is_lookup(stored) && is_cache(stored)
}

/// Whether a branch computes a value that was not found, and ends by putting it into a cache.
pub fn fills_cache(branching: Branching) -> bool {
    let is_miss = branching.condition.negated().is_some()
        || branching
            .condition
            .binary()
            .is_some_and(|(_, it, right)| it == "not in" || is_null(right.text()));
    let stored_in = statements_of(branching.if_true).pop().and_then(changed_place);
    is_miss && stored_in.is_some_and(is_cache)
}

fn is_cache(code: Code) -> bool {
    let names = code.subtree().filter(|inner| inner.is(Kind::Name));
    names
        .flat_map(|name| words_of(name.text()))
        .any(|word| is_one_of(&word, "cache cached memo memoized"))
}
