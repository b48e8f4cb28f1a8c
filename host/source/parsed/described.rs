//! Finds the code of a mutant that its engine describes in English and does not quote.
//!
//! Mutants with the same line and description are in the order in which their code runs. They are
//! matched with the places on the line that fit, if there are just as many places as mutants.

use super::{Call, Code, Edit, Function, Kind, ParsedSource, SourceText, is_one_of};
use crate::model::{Mutant, Strings};
use std::collections::HashMap;

/// The words for each operator, in lower case.
#[rustfmt::skip]
const OPERATORS: [(&str, &str); 11] = [
    ("addition", "+"), ("subtraction", "-"), ("multiplication", "*"), ("division", "/"),
    ("modulus", "%"), ("unsigned shift right", ">>>"), ("shift right", ">>"), ("shift left", "<<"),
    ("xor", "^"), ("and", "&"), ("or", "|"),
];

/// The mutants of one file that have a description and no code.
pub struct DescribedMutants<'a> {
    text: &'a SourceText<'a>,
    strings: &'a Strings,
    mutants: &'a [Mutant],
    /// The indices of the mutants that have each line and description.
    groups: HashMap<(u32, &'a str), Vec<usize>>,
}

impl<'a> DescribedMutants<'a> {
    pub fn new(mutants: &'a [Mutant], strings: &'a Strings, text: &'a SourceText<'a>) -> Self {
        let mut groups: HashMap<_, Vec<usize>> = HashMap::new();
        for (index, mutant) in mutants.iter().enumerate() {
            if let Some(key) = group_of(mutant, strings) {
                groups.entry(key).or_default().push(index);
            }
        }
        Self { text, strings, mutants, groups }
    }

    /// Returns `None` if the mutant with this index quotes its code, or if that code is in doubt.
    pub fn edit<'s>(&self, index: usize, source: &'s ParsedSource) -> Option<Edit<'s>> {
        let mutant = &self.mutants[index];
        let key @ (_, description) = group_of(mutant, self.strings)?;
        let group = &self.groups[&key];
        let on_line = source.code_starting_in(&self.text.line_of(mutant)?);
        let mut edits = Vec::from_iter(on_line.filter_map(|code| edit_at(code, description)));
        // An operation runs after its operands, and a closure is compiled apart from its function.
        edits.sort_by_key(|edit| (operation_of(edit.code).bytes().end, edit.code.text().len()));
        let function = Function::around(edits.first()?.code);
        let is_certain = edits.len() == group.len()
            && edits.iter().all(|edit| Function::around(edit.code) == function);
        is_certain.then(|| edits.swap_remove(group.partition_point(|other| *other < index)))
    }
}

fn group_of<'a>(mutant: &Mutant, strings: &'a Strings) -> Option<(u32, &'a str)> {
    if mutant.original.is_some() && mutant.replacement.is_some() {
        return None;
    }
    Some((mutant.start.line?.get(), strings.get(mutant.description)?))
}

fn operation_of(code: Code) -> Code {
    code.parent().filter(|_| code.is(Kind::Token)).unwrap_or(code)
}

/// Returns the edit that the description would mean if it were about this code.
fn edit_at<'a>(code: Code<'a>, description: &str) -> Option<Edit<'a>> {
    let lower_case = description.to_lowercase();
    let says = |wanted: &str| lower_case.split(' ').any(|word| word == wanted);
    let new = if description.ends_with("in inlined code") {
        return None;
    } else if says("removed") && says("call") {
        // The name is qualified, as in `java/util/List::clear`.
        let name = description.rsplit([':', '.', '/', ' ']).next()?;
        Call::of(code).filter(|call| call.name() == name).map(|_| String::new())?
    } else if says("removed") && says("negation") {
        let is_minus = code.is(Kind::Unary) && code.operator()?.text() == "-";
        code.last_child().filter(|_| is_minus && code.number().is_none())?.text().into()
    } else if says("boundary") {
        let operator = operator_in(code, "< <= > >=")?;
        operator.strip_suffix('=').map_or_else(|| format!("{operator}="), String::from)
    } else if says("negated") && (says("conditional") || says("condition")) {
        negation_of(code)?
    } else if says("return") {
        let (_, value) = description.split_once(" with ")?;
        let is_for_closure = description.contains("lambda");
        let function = Function::with_body(code).or_else(|| function_that_returns(code))?;
        let fits = function.name().is_none() == is_for_closure && !code.is(Kind::Block);
        let value = value.split(" for ").next().filter(|_| fits && !code.is(Kind::Group))?;
        // A call such as `Optional.empty` is named without its parentheses.
        let is_call =
            value.starts_with(char::is_uppercase) && value.contains('.') && !value.ends_with(')');
        if is_call { format!("{value}()") } else { value.into() }
    } else if says("increment") {
        let operator = operator_in(code, "++ -- += -=")?;
        let has_fixed_step = operator.ends_with(['+', '-'])
            || code.parent()?.last_child().is_some_and(|step| step.number().is_some());
        let [old, new] = if operator.starts_with('+') { ["+", "-"] } else { ["-", "+"] };
        has_fixed_step.then(|| operator.replace(old, new))?
    } else {
        other_operator(code, &lower_case)?
    };
    Some(Edit { code, new })
}

/// Returns the text of the code if it is the operator of an operation, and is one of these.
fn operator_in<'a>(code: Code<'a>, operators: &str) -> Option<&'a str> {
    let is_in_operation =
        matches!(code.parent()?.kind(), Kind::Binary | Kind::Assignment | Kind::Update);
    (is_in_operation && code.is(Kind::Token) && is_one_of(code.text(), operators))
        .then(|| code.text())
}

/// A condition is compiled to one jump for each part that is joined by `&&` or `||`.
fn negation_of(code: Code) -> Option<String> {
    let is_joined = |code: Code| code.binary().is_some_and(|(_, it, _)| is_one_of(it, "&& ||"));
    let without_negation = code.negated().unwrap_or(code);
    if code.is(Kind::Group) || code.is(Kind::Token) || is_joined(without_negation) {
        return None;
    }
    let is_comparison =
        |code: Code| code.binary().is_some_and(|(_, it, _)| is_one_of(it, "< <= > >= == !="));
    if is_comparison(without_negation) {
        return is_comparison(code).then(|| format!("!({})", code.text()));
    }
    let is_tested = code.is_in_field(&["condition"])
        || code.wrapped().is_in_field(&["condition"])
        || code.outer().is_some_and(is_joined);
    match code.negated() {
        Some(operand) => Some(operand.wrapped().text().into()),
        None if !is_tested => None,
        None if matches!(code.kind(), Kind::Name | Kind::Member | Kind::Call) => {
            Some(format!("!{}", code.text()))
        }
        None => Some(format!("!({})", code.text())),
    }
}

fn function_that_returns(value: Code) -> Option<Function> {
    let is_returned = !value.is(Kind::Token) && value.outer()?.is(Kind::Return);
    Function::around(value).filter(|_| is_returned)
}

/// For words such as "replaced integer addition with subtraction".
fn other_operator(code: Code, description: &str) -> Option<String> {
    let named = |words: &str| {
        let is_named = |name: &str| format!(" {words} ").contains(&format!(" {name} "));
        OPERATORS.into_iter().find(|(name, _)| is_named(name)).map(|(_, operator)| operator)
    };
    let (before, after) = description.split_once(" with ")?;
    let (old, new) = (named(before)?, named(after)?);
    let forms = if matches!(old, "+" | "-") { format!("{old}{old} ") } else { String::new() };
    let operator = operator_in(code, &format!("{forms}{old} {old}="))?;
    // A `+` that joins strings is no addition.
    (!is_joined_text(code.parent()?)).then(|| operator.replace(old, new))
}

fn is_joined_text(operation: Code) -> bool {
    let has_text = |sum: Code| sum.operands().iter().any(|operand| operand.is(Kind::Text));
    let mut sums = std::iter::successors(Some(operation), |sum| Some(sum.binary()?.0));
    sums.any(|sum| sum.operator().is_some_and(|it| it.text().starts_with('+')) && has_text(sum))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Status;
    use crate::source::parsed::MutatedText;

    /// The line as each of `count` mutants with this description has it.
    fn mutated_lines(line: &str, description: &str, count: usize) -> Vec<String> {
        let text = format!("class A {{ int f() {{\n{line}\n}} }}");
        let mut strings = Strings::default();
        let description = Some(strings.intern(description));
        let mutants = vec![Mutant { description, ..Mutant::on_line(2, Status::Survived) }; count];
        let (lines, parsed) = (SourceText::new(&text), ParsedSource::new("A.java", &text).unwrap());
        let described = DescribedMutants::new(&mutants, &strings, &lines);
        let mutated_line = |edit: Edit| {
            let MutatedText { bytes, replacement } = edit.as_text();
            let mutated = [&text[..bytes.start], replacement, &text[bytes.end..]].concat();
            mutated.lines().nth(1).unwrap().to_owned()
        };
        (0..count).filter_map(|index| described.edit(index, &parsed)).map(mutated_line).collect()
    }

    #[test]
    #[rustfmt::skip]
    fn mutants_are_matched_with_places_in_the_order_in_which_those_run() {
        let (negated, addition) = ("negated conditional", "Replaced long addition with subtraction");
        for (line, description, expected) in [
            ("if (!a && (b.c() || d > 0)) g();", negated, &["if (a && (b.c() || d > 0)) g();", "if (!a && (!b.c() || d > 0)) g();", "if (!a && (b.c() || !(d > 0))) g();"][..]),
            ("x = a instanceof B ? 1 : 2;", negated, &["x = !(a instanceof B) ? 1 : 2;"]),
            ("x += g(a + 1);", addition, &["x += g(a - 1);", "x -= g(a + 1);"]),
            ("g(\"a\" + b + (c + 1));", addition, &["g(\"a\" + b + (c - 1));"]),
            ("a[i++] += n;", "Changed increment from 1 to -1", &["a[i--] += n;"]),
            ("x = a >>> 2 | b >> 1;", "Replaced Unsigned Shift Right with Shift Left", &["x = a << 2 | b >> 1;"]),
            ("return a;", "replaced return value with Optional.empty for A::f", &["return Optional.empty();"]),
            ("x = a & b;", "Replaced bitwise AND with OR", &["x = a | b;"]),
            ("x = -a * -1;", "removed negation", &["x = a * -1;"]),
            ("return g(() -> a);", "replaced int return with 0 for A::f", &["return 0;"]),
            ("return g(() -> a);", "replaced int return with 0 for A::lambda$f", &["return g(() -> 0);"]),
        ] {
            assert_eq!(mutated_lines(line, description, expected.len()), expected);
        }
    }

    #[test]
    fn no_place_is_taken_if_the_numbers_differ_or_a_closure_has_one() {
        let boundary = "changed conditional boundary";
        assert!(mutated_lines("x = a < b && b < c;", boundary, 1).is_empty());
        assert!(mutated_lines("x = a < b;", boundary, 2).is_empty());
        assert!(mutated_lines("x = g(n -> n > 0) > 1;", boundary, 2).is_empty());
    }
}
