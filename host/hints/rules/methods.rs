//! The rules for a method that was removed from a chain, or exchanged for its opposite. Each finds
//! the receiver for which that matters.

use super::arguments::value_of;
use crate::hints::advice::{Advice, Equivalence};
use crate::hints::decisions::{deciding, is_condition};
use crate::hints::facts::{self, Fact, Property};
use crate::hints::flow;
use crate::hints::quote::{quote, quote_text};
use crate::hints::relation::Relation;
use crate::source::parsed::{Call, Edit, words_of};

pub fn advice<'a>(edit: &Edit<'a>) -> Option<Advice<'a>> {
    let removed =
        Call::of(edit.code).filter(|call| call.receiver.is_some_and(|it| edit.keeps_only(it)));
    let swapped = || {
        edit.code.upwards().skip(1).take(2).filter_map(Call::of).find(|call| call.name == edit.code)
    };
    let call = removed.or_else(swapped)?;
    let name = words_of(call.name()).concat();
    let arguments = call.arguments();
    if matches!(name.as_str(), "split" | "rsplit")
        && removed.is_none()
        && arguments.len() < 2
        && !call.code.text().contains("maxsplit")
    {
        return Some(Equivalence::SplitWithoutLimit.into());
    }
    let fact = match (name.as_str(), &arguments[..]) {
        ("min" | "max", &[one, other]) => Some(facts::related(one, Relation::Unequal, other)),
        ("min" | "max", &[items]) => Some(Property::SeveralItems.of(items)),
        _ => fact_about_receiver(call, &name),
    };
    let value = match name.as_str() {
        "some" => Some(true),
        "every" => Some(false),
        _ => None,
    };
    let test = if value.is_some() || is_condition(call.code) {
        deciding(call.code, Vec::from_iter(fact), value)
    } else {
        flow::follow(call.code).given(fact)
    };
    Some(test.into())
}

/// `name` is the method's name in lower case, without underscores.
fn fact_about_receiver(call: Call, name: &str) -> Option<Fact> {
    let arguments = call.arguments();
    let first = arguments.first().map(|argument| quote(*argument));
    let property = match name {
        "lower" | "tolowercase" | "tolocalelowercase" | "tolower" => Property::UpperCaseLetter,
        "upper" | "touppercase" | "tolocaleuppercase" | "toupper" => Property::LowerCaseLetter,
        "startswith" | "endswith" | "removeprefix" | "removesuffix" => {
            Property::AtEitherEnd(first?)
        }
        "trim" | "strip" => Property::Padded(first),
        "trimstart" | "lstrip" => first.map_or(Property::LeadingSpace, Property::StartsWith),
        "trimend" | "rstrip" => first.map_or(Property::TrailingSpace, Property::EndsWith),
        "find" | "rfind" | "index" | "rindex" | "partition" | "rpartition" => {
            Property::ContainsMoreThan(first?, "1".into())
        }
        "split" | "rsplit" => {
            Property::ContainsMoreThan(first?, quote(value_of(*arguments.get(1)?)))
        }
        "ljust" | "rjust" | "padstart" | "padend" => Property::ShorterThan(first?),
        "some" | "every" => Property::MixedItems,
        "filter" => Property::RejectedItem,
        "sort" | "tosorted" => Property::Unsorted,
        "reverse" | "toreversed" => Property::SeveralItems,
        "slice" | "substring" | "substr" | "charat" if first.is_some() => {
            let from_name = call.name.bytes().start - call.code.bytes().start;
            Property::CutBy(quote_text(&call.code.text()[from_name..]))
        }
        _ => return None,
    };
    Some(property.of(call.receiver?))
}
