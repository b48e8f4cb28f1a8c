//! Runs a query that is written in tree-sitter's query language.
//!
//! tree-sitter can do that itself, but first analyses the query against the grammar's whole parse
//! table. That takes several times as long as all the rest of a small `report`. So this module
//! matches the patterns directly, and the tests check that tree-sitter finds the same nodes.
//!
//! It supports fields, absent fields, alternatives, wildcards, anchors, `#set! name`, and `#eq?`,
//! `#any-of?` and `#match?` with their negations. A pattern has no quantifiers and one root node,
//! which is no wildcard.

mod matcher;
mod reader;

use super::lazy_regex::LazyRegex;
use super::roles::Capture;
use super::syntax_tree::{Node, SyntaxTree};
use foldhash::HashMap;
use matcher::Matcher;

pub struct Query {
    rules: Vec<QueryRule>,
    /// For each kind of node, the indices of the rules that can match a node of that kind.
    rules_by_kind: HashMap<u16, Vec<usize>>,
}

/// A pattern at the top of a query, with its predicates.
struct QueryRule {
    pattern: NodePattern,
    predicates: Vec<Predicate>,
    /// The value of `#set! name`.
    name_template: Option<String>,
}

struct NodePattern {
    shape: Shape,
    field: Option<u16>,
    /// Whether no named node may stand between this one and the one that the previous pattern
    /// matched, or before this one if there is no previous pattern.
    is_anchored: bool,
    captures: Vec<CaptureName>,
}

enum Shape {
    AnyNode,
    Node {
        /// `None` stands for any named node.
        kind: Option<u16>,
        children: Vec<NodePattern>,
        /// Whether no named node may follow the one that the last child pattern matched.
        ends_anchored: bool,
        absent_fields: Vec<u16>,
    },
    OneOf(Vec<NodePattern>),
}

pub struct CaptureName {
    pub text: &'static str,
    /// `None` for `@name`, and for a capture that serves only its own pattern.
    pub meaning: Option<Capture>,
}

/// A condition on the text of a captured node.
struct Predicate {
    capture: &'static str,
    is_negated: bool,
    test: TextTest,
}

enum TextTest {
    IsOneOf(Vec<String>),
    Matches(LazyRegex),
}

/// The nodes that one match of a pattern captured.
pub struct QueryMatch<'a> {
    pub captures: Vec<(&'a CaptureName, Node<'a>)>,
    pub name_template: Option<&'a str>,
}

impl Query {
    /// Panics if the text is not a valid query. All queries are built in, and tests read each.
    pub fn new(
        language: &tree_sitter::Language,
        texts: impl Iterator<Item = &'static str>,
    ) -> Self {
        let rules: Vec<_> = texts.flat_map(|text| reader::read(language, text)).collect();
        let mut rules_by_kind: HashMap<_, Vec<_>> = HashMap::default();
        for (index, rule) in rules.iter().enumerate() {
            for kind in rule.pattern.root_kinds() {
                let of_kind = rules_by_kind.entry(kind).or_default();
                if of_kind.last() != Some(&index) {
                    of_kind.push(index);
                }
            }
        }
        Self { rules, rules_by_kind }
    }

    #[cfg(test)]
    pub fn rule_count(&self) -> usize {
        self.rules.len()
    }

    /// Returns false if the search took too many steps, so that some matches were not reported.
    #[must_use]
    pub fn for_each_match<'a>(
        &'a self,
        tree: &'a SyntaxTree,
        source: &str,
        mut on_match: impl FnMut(QueryMatch<'a>),
    ) -> bool {
        let mut matcher = Matcher::new();
        for node in tree.nodes() {
            for &index in self.rules_by_kind.get(&node.kind()).into_iter().flatten() {
                let QueryRule { pattern, predicates, name_template } = &self.rules[index];
                for captures in matcher.matches(pattern, node) {
                    let found = QueryMatch { captures, name_template: name_template.as_deref() };
                    if predicates.iter().all(|predicate| predicate.holds_for(&found, source)) {
                        on_match(found);
                    }
                }
            }
        }
        !matcher.has_given_up()
    }
}

impl NodePattern {
    fn root_kinds(&self) -> Vec<u16> {
        match &self.shape {
            Shape::Node { kind: Some(kind), .. } => vec![*kind],
            Shape::OneOf(alternatives) => alternatives.iter().flat_map(Self::root_kinds).collect(),
            _ => panic!("a query's pattern must not start with a wildcard"),
        }
    }
}

impl Predicate {
    fn holds_for(&self, found: &QueryMatch, source: &str) -> bool {
        let mut nodes = found.captures.iter().filter(|(name, _)| name.text == self.capture);
        nodes.all(|(_, node)| self.test.accepts(node.text(source)) != self.is_negated)
    }
}

impl TextTest {
    fn accepts(&self, text: &str) -> bool {
        match self {
            Self::IsOneOf(values) => values.iter().any(|value| value == text),
            Self::Matches(pattern) => pattern.is_match(text),
        }
    }
}
