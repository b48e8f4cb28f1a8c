//! Finds every way in which a pattern matches a node.

use super::{CaptureName, NodePattern, Shape};
use crate::source::syntax_tree::{Children, Node};

/// A pattern with two children takes quadratic time on a node that has very many. Ordinary code of
/// the largest size that is parsed takes a few million steps.
const MAX_STEPS: u32 = 30_000_000;

type Captures<'a> = Vec<(&'a CaptureName, Node<'a>)>;

pub struct Matcher {
    steps: u32,
}

impl Matcher {
    pub fn new() -> Self {
        Self { steps: 0 }
    }

    pub fn has_given_up(&self) -> bool {
        self.steps >= MAX_STEPS
    }

    /// Returns the captures of each match.
    pub fn matches<'a>(&mut self, pattern: &'a NodePattern, node: Node<'a>) -> Vec<Captures<'a>> {
        if pattern.field.is_some() && pattern.field != node.field() {
            return Vec::new();
        }
        let mut found = match &pattern.shape {
            Shape::AnyNode => vec![Vec::new()],
            Shape::OneOf(alternatives) => {
                alternatives.iter().flat_map(|each| self.matches(each, node)).collect()
            }
            Shape::Node { kind, children, ends_anchored, absent_fields } => {
                let has_kind = kind.map_or(node.is_named(), |kind| kind == node.kind());
                let has_field =
                    |field: &u16| node.children().any(|each| each.field() == Some(*field));
                if !has_kind || absent_fields.iter().any(has_field) {
                    return Vec::new();
                }
                self.match_in_order(children, node.children(), *ends_anchored)
            }
        };
        for captures in &mut found {
            captures.extend(pattern.captures.iter().map(|name| (name, node)));
        }
        found
    }

    /// Each pattern must match a later node than the pattern before it.
    fn match_in_order<'a>(
        &mut self,
        patterns: &'a [NodePattern],
        mut nodes: Children<'a>,
        ends_anchored: bool,
    ) -> Vec<Captures<'a>> {
        let Some((pattern, later_patterns)) = patterns.split_first() else {
            let is_match = !ends_anchored || !nodes.any(Node::is_named);
            return if is_match { vec![Vec::new()] } else { Vec::new() };
        };
        let mut found = Vec::new();
        while !self.has_given_up()
            && let Some(node) = nodes.next()
        {
            self.steps += 1;
            for own in self.matches(pattern, node) {
                for later in self.match_in_order(later_patterns, nodes.clone(), ends_anchored) {
                    // A match takes memory, so it counts for more than a step.
                    self.steps += 10;
                    found.push([own.as_slice(), &later].concat());
                }
            }
            if pattern.is_anchored && node.is_named() {
                break;
            }
        }
        found
    }
}
