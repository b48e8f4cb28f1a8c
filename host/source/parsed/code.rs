//! One node of a parsed file, and the ways from it to other nodes.

use super::{Kind, ParsedSource};
use crate::source::parse::CapturedNode;
use crate::source::syntax_tree::Node;
use std::ops::Range;

/// The words that the languages have for a missing value.
const NULL_WORDS: [&str; 4] = ["None", "null", "nil", "undefined"];
/// Beyond this, a float cannot tell neighbouring integers apart.
const MAX_EXACT_NUMBER: f64 = 1e15;

/// A statement, an expression or a token.
#[derive(Clone, Copy)]
pub struct Code<'a> {
    pub source: &'a ParsedSource,
    node: Node<'a>,
}

impl PartialEq for Code<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.node.index == other.node.index
    }
}

impl<'a> Code<'a> {
    pub(super) fn new(source: &'a ParsedSource, node: Node<'a>) -> Self {
        Self { source, node }
    }

    pub fn kind(self) -> Kind {
        if !self.node.is_named() {
            return Kind::Token;
        }
        // The id of a syntax error is beyond those of the grammar.
        match self.source.grammar.kinds().get(self.node.kind() as usize) {
            None => Kind::Other,
            Some(Kind::Group) if self.children().nth(1).is_some() => {
                if self.field(&["name"]).is_some() { Kind::NamedValue } else { Kind::List }
            }
            // The languages of the C family have one keyword for both kinds of loop.
            Some(Kind::ForEach) if self.field(&["condition"]).is_some() => Kind::While,
            Some(kind) => *kind,
        }
    }

    pub fn is(self, kind: Kind) -> bool {
        self.kind() == kind
    }

    /// The grammar's own name for the kind of node.
    pub fn grammar_kind(self) -> &'a str {
        self.source.language.node_kind_for_id(self.node.kind()).unwrap_or_default()
    }

    pub fn text(self) -> &'a str {
        self.node.text(&self.source.text)
    }

    pub fn bytes(self) -> Range<usize> {
        self.node.bytes()
    }

    pub fn line(self) -> u32 {
        self.node.first_line()
    }

    pub fn contains(self, other: Self) -> bool {
        self.bytes().start <= other.bytes().start && other.bytes().end <= self.bytes().end
    }

    pub fn parent(self) -> Option<Self> {
        Some(Self { node: self.node.parent()?, ..self })
    }

    /// This code, and then the code around it up to the whole file.
    pub fn upwards(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |code| code.parent())
    }

    /// This code and all code inside it, in the order in which they start.
    pub fn subtree(self) -> impl Iterator<Item = Self> {
        self.node.subtree().map(move |node| Self { node, ..self })
    }

    /// The children of the same parent that come before this one, from the nearest.
    pub fn earlier_siblings(self) -> impl Iterator<Item = Self> {
        self.backwards_from(self.node.previous_sibling())
    }

    /// The last of [`Self::children`], found without walking over the others.
    pub fn last_child(self) -> Option<Self> {
        self.backwards_from(self.node.last_child()).next()
    }

    fn backwards_from(self, last: Option<Node<'a>>) -> impl Iterator<Item = Self> {
        let nodes = std::iter::successors(last, |node| node.previous_sibling());
        let named = nodes.filter(|node| node.is_named()).map(move |node| Self { node, ..self });
        named.filter(|code| !code.is_comment())
    }

    /// The children and the tokens between them, without comments.
    pub fn parts(self) -> impl Iterator<Item = Self> {
        let parts = self.node.children().map(move |node| Self { node, ..self });
        parts.filter(|part| !part.is_comment())
    }

    /// The children that are neither tokens nor comments.
    pub fn children(self) -> impl Iterator<Item = Self> {
        self.parts().filter(|part| part.node.is_named())
    }

    /// The first child that is in one of these fields of the grammar.
    pub fn field(self, names: &[&str]) -> Option<Self> {
        self.parts().find(|part| part.is_in_field(names))
    }

    pub fn is_in_field(self, names: &[&str]) -> bool {
        let name = self.node.field().and_then(|id| self.source.language.field_name_for_id(id));
        name.is_some_and(|name| names.contains(&name))
    }

    /// The code inside any parentheses.
    pub fn unwrapped(self) -> Self {
        let mut code = self;
        while code.is(Kind::Group)
            && let Some(inner) = code.children().next()
        {
            code = inner;
        }
        code
    }

    /// The code together with any parentheses around it.
    pub fn wrapped(self) -> Self {
        self.upwards().skip(1).take_while(|outer| outer.is(Kind::Group)).last().unwrap_or(self)
    }

    /// The nearest code around this one that is more than parentheses.
    pub fn outer(self) -> Option<Self> {
        self.wrapped().parent()
    }

    /// The first operator of an operation.
    pub fn operator(self) -> Option<Self> {
        self.field(&["operator", "operators"])
            .or_else(|| self.parts().find(|it| it.is(Kind::Token)))
    }

    /// The operands of an operation, without their parentheses.
    pub fn operands(self) -> Vec<Self> {
        let operands = self.children().filter(|child| !child.is_in_field(&["operator"]));
        operands.map(Self::unwrapped).collect()
    }

    /// The left operand, the operator and the right operand of an operation that has just those.
    pub fn binary(self) -> Option<(Self, &'a str, Self)> {
        match self.operands()[..] {
            [left, right] if self.is(Kind::Binary) => Some((left, self.operator()?.text(), right)),
            _ => None,
        }
    }

    /// Like [`Self::binary`], for the operation that has this code as an operand. In a chain such as
    /// `a < b < c`, it is the first step with this code.
    pub fn operation_with_neighbour(self) -> Option<(Self, &'a str, Self)> {
        let parts = Vec::from_iter(self.outer().filter(|outer| outer.is(Kind::Binary))?.parts());
        let mut steps = parts
            .windows(3)
            .step_by(2)
            .map(|it| (it[0].unwrapped(), it[1].text(), it[2].unwrapped()));
        steps.find(|(left, _, right)| [*left, *right].contains(&self))
    }

    /// The operand of a `!` or a `not`.
    pub fn negated(self) -> Option<Self> {
        let is_negation = self.is(Kind::Unary) && matches!(self.operator()?.text(), "!" | "not");
        if is_negation { self.operands().pop() } else { None }
    }

    /// The value of a number with or without a sign.
    pub fn number(self) -> Option<f64> {
        if !matches!(self.kind(), Kind::Number | Kind::Unary) {
            return None;
        }
        number_in(self.text())
    }

    /// Whether the code is a number, a string without interpolation, a boolean or a missing value.
    pub fn is_literal(self) -> bool {
        let is_plain_text =
            self.is(Kind::Text) && !self.subtree().any(|inner| inner.is(Kind::Interpolation));
        is_plain_text
            || self.is(Kind::Number)
            || self.number().is_some()
            || is_null(self.text())
            || boolean_in(self.text()).is_some()
    }

    /// The code on one line, without its comments.
    pub fn on_one_line(self) -> String {
        on_one_line(&self.source.without_comments(&self.bytes()))
    }

    /// What the language's query says about the node.
    pub(super) fn captured(self) -> Option<&'a CapturedNode> {
        self.source.queried.captured.get(&self.node.index)
    }

    pub(super) fn is_comment(self) -> bool {
        self.source.grammar.kinds().get(self.node.kind() as usize) == Some(&Kind::Comment)
    }
}

/// Joins lines with a space, except where a formatter would put none.
pub fn on_one_line(text: &str) -> String {
    let mut joined = String::new();
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        if line.starts_with([')', ']']) && joined.ends_with(',') {
            joined.pop();
        }
        let is_tight = joined.ends_with(['(', '[']) || line.starts_with([')', ']', '.']);
        if !joined.is_empty() && !is_tight {
            joined.push(' ');
        }
        joined.push_str(line);
    }
    joined
}

pub fn is_null(word: &str) -> bool {
    NULL_WORDS.contains(&word)
}

pub fn boolean_in(word: &str) -> Option<bool> {
    match word {
        "true" | "True" => Some(true),
        "false" | "False" => Some(false),
        _ => None,
    }
}

/// Reads a decimal number, which may have a sign and separators.
pub fn number_in(word: &str) -> Option<f64> {
    let is_digits =
        word.trim_start_matches(['-', '+', '.']).starts_with(|it: char| it.is_ascii_digit());
    if is_digits {
        word.replace('_', "").parse().ok().filter(|number: &f64| number.abs() < MAX_EXACT_NUMBER)
    } else {
        None
    }
}
