//! What must be true in a test, in terms of the code's own expressions.

use super::consistency::is_length;
use super::quote::{quote, quote_condition};
use super::relation::Relation;
use crate::source::parsed::{Call, Code, Kind, is_one_of, words_of};

/// A condition of more parts is quoted as a whole, and not spelled out part by part.
const MAX_PARTS: usize = 4;
/// The first word of the name of a function that returns a boolean.
const PREDICATES: &str = "is has can test includes contains starts ends startswith endswith some
    every any all isinstance issubclass hasattr callable exists isdigit isinf isnan isfinite";

/// One thing that must be true in a test. Every string is a quote of the code.
#[derive(Clone, PartialEq)]
pub enum Fact {
    Related(String, Relation, String),
    /// An expression is true or false.
    Is {
        code: String,
        value: bool,
        /// Whether the expression may be other than a boolean, and so only truthy or falsy.
        is_coerced: bool,
    },
    Has(String, Property),
    /// The two sides are in the first relation in one test, and in the second in another.
    InTurn(String, [Relation; 2], String),
    /// Exactly one of two conditions is true.
    OnlyOne(String, String),
    /// The `try` block throws, with this type of error if the handler names one.
    TryFails(Option<String>),
    /// A loop has further items that matter.
    LaterItems,
    /// The option that a call declares is not given.
    OptionOmitted(String),
}

/// What is true of one value.
#[derive(Clone, PartialEq)]
pub enum Property {
    Missing,
    /// No argument is given for this parameter.
    Omitted,
    NotEmpty,
    /// The variable has a value before something is added to it.
    AlreadySet,
    In(String),
    NotIn(String),
    Matches(String),
    DoesNotMatch(String),
    MatchesNoOtherArm,
    JustAbove(String),
    JustBelow(String),
    /// The value is a positive multiple of this one.
    Multiple(String),
    NotMultiple(String),
    MoreDecimalsThan(String),
    SharesBitWith(String),
    EqualButNotIdentical(String),
    ShorterThan(String),
    /// The value has more than this call keeps of it.
    CutBy(String),
    Contains(String),
    Lacks(String),
    /// The text contains the first string more often than the second says.
    ContainsMoreThan(String, String),
    StartsWith(String),
    EndsWith(String),
    DoesNotStartWith(String),
    DoesNotEndWith(String),
    /// The text has this string only at its start in one test, and only at its end in another.
    AtEitherEnd(String),
    /// The text starts or ends with this string, or else with white space.
    Padded(Option<String>),
    LeadingSpace,
    TrailingSpace,
    UpperCaseLetter,
    LowerCaseLetter,
    /// A loop's variable has an effect for this item and for no other.
    MattersOnlyAs(String),
    /// The object has an attribute of this name, or lacks it.
    Attribute(String, bool),
    NotAscii,
    NotInEncoding,
    SeveralItems,
    Unsorted,
    /// The collection has an item that its filter rejects.
    RejectedItem,
    /// Some items of the collection pass a test, and others fail it.
    MixedItems,
    MatchesRegex(RegexCase),
}

/// How a text must match a regular expression. A string is a piece of that expression.
#[derive(Clone, PartialEq)]
pub enum RegexCase {
    Anyhow,
    TextBefore,
    TextAfter,
    Without(String),
    Repeated(String),
    Using(String),
}

impl Property {
    pub fn of(self, subject: Code) -> Fact {
        Fact::Has(quote(subject), self)
    }
}

/// The fact that two expressions are so related. A literal goes last, as people say it.
pub fn related(left: Code, relation: Relation, right: Code) -> Fact {
    let is_empty = (relation, right.text()) == (Relation::AtMost, "0") && is_length(left.text());
    let relation = if is_empty { Relation::Equal } else { relation };
    if left.is_literal() && !right.is_literal() {
        Fact::Related(quote(right), relation.mirrored(), quote(left))
    } else {
        Fact::Related(quote(left), relation, quote(right))
    }
}

/// Whether the code is an `and` (true) or an `or` (false). `None` for any other code.
pub fn is_conjunction(code: Code) -> Option<bool> {
    match code.operator().filter(|_| code.is(Kind::Binary))?.text() {
        "&&" | "and" => Some(true),
        "||" | "or" => Some(false),
        _ => None,
    }
}

/// Whether the code is certain to be a boolean.
pub fn is_boolean(code: Code) -> bool {
    let is_comparison = code.operator().is_some_and(|operator| {
        Relation::of(operator.text()).is_some()
            || is_one_of(operator.text(), "in instanceof")
            || operator.text() == "not in"
    });
    let is_predicate =
        |call: Call| words_of(call.name()).first().is_some_and(|it| is_one_of(it, PREDICATES));
    (code.is(Kind::Binary) && is_comparison)
        || code.negated().is_some()
        || Call::of(code).is_some_and(is_predicate)
}

/// What must be true for a condition to have this value.
pub fn for_condition(condition: Code, value: bool) -> Vec<Fact> {
    let mut facts = Vec::new();
    let mut open = vec![(condition.unwrapped(), value)];
    while let Some((code, value)) = open.pop() {
        if let Some(operand) = code.negated() {
            open.push((operand, !value));
        } else if is_conjunction(code) == Some(value) {
            open.extend(code.operands().into_iter().rev().map(|operand| (operand, value)));
        } else if !code.is_literal() {
            facts.push(for_one_part(code, value));
        }
        if facts.len() + open.len() > MAX_PARTS {
            return vec![for_one_part(condition.unwrapped(), value)];
        }
    }
    facts
}

fn for_one_part(code: Code, value: bool) -> Fact {
    if let Some((left, operator, right)) = code.binary() {
        if let Some(relation) = Relation::of(operator) {
            return related(left, if value { relation } else { relation.opposite() }, right);
        }
        if matches!(operator, "in" | "not in") {
            return match (value == (operator == "in"), left.is(Kind::Text)) {
                (true, true) => Property::Contains(quote(left)).of(right),
                (false, true) => Property::Lacks(quote(left)).of(right),
                (true, false) => Property::In(quote(right)).of(left),
                (false, false) => Property::NotIn(quote(right)).of(left),
            };
        }
    }
    if code.is(Kind::PatternTest)
        && let (Some(pattern), Some(subject)) = (code.field(&["pattern"]), code.field(&["value"]))
    {
        let property = if value { Property::Matches } else { Property::DoesNotMatch };
        return property(quote(pattern)).of(subject);
    }
    let is_coerced =
        code.source.coerces_conditions() && !is_boolean(code) && is_conjunction(code).is_none();
    Fact::Is { code: quote_condition(code), value, is_coerced }
}
