//! What is kept of a parsed file: its tokens, and the nodes that have a role.

mod builder;

use super::languages::Grammar;
use super::markers::{MarkerEffect, Markers};
use super::parse::{self, Detail};
use super::roles::{Role, TestRole};
use crate::model::{Construct, Context, LineRange};
use std::ops::Range;
use xxhash_rust::xxh3::xxh3_64;

/// A file before or after a change.
pub struct FileVersion<'a> {
    pub path: &'a str,
    /// `None` if the text is unknown.
    pub text: Option<String>,
    pub markers: &'a Markers,
}

/// The structure of a source file. The default is the outline of an empty file.
#[derive(Default)]
pub struct Outline {
    pub(super) tokens: Vec<Token>,
    /// In the order in which they start, so an element's descendants directly follow it.
    pub(super) elements: Vec<Element>,
    pub(super) markers: Vec<Marker>,
    /// The code of each doctest.
    pub(super) doctests: Vec<String>,
    /// What stands between the name of a class and the name of its method.
    pub(super) name_separator: &'static str,
}

/// A word, an operator, or one line of a string.
#[derive(Clone, Copy)]
pub struct Token {
    /// The [`hash`] of the text.
    pub text: u64,
    pub line: u32,
    pub kind: TokenKind,
    /// How many indented blocks are around the token.
    pub indent: u16,
    pub starts_statement: bool,
    pub is_test_code: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TokenKind {
    Code,
    /// A part of a string.
    Text,
    Visibility,
    Marker(MarkerEffect),
    /// A token that makes no difference to the code.
    Formatting,
}

/// A node that has a role, together with its prefixes.
pub struct Element {
    pub roles: Vec<Role>,
    pub name: Option<String>,
    /// The index of the nearest element around this one.
    pub parent: Option<usize>,
    /// The index after this element's last descendant.
    pub descendants_end: usize,
    pub tokens: Range<usize>,
    pub lines: LineRange,
    /// The line on which the node starts after its prefixes.
    pub own_line: u32,
    /// Whether the parent node is the file or the body of a group of tests.
    pub is_test_statement: bool,
}

/// A comment or an attribute that switches mutation off or on.
pub struct Marker {
    pub effect: MarkerEffect,
    pub line: u32,
    /// The index of the nearest element that the marker is in or is a prefix of.
    pub element: usize,
}

pub fn hash(text: &str) -> u64 {
    xxh3_64(text.as_bytes())
}

impl FileVersion<'_> {
    /// Returns `None` if the text is unknown or has no outline.
    pub fn outline(&self, detail: Detail) -> Option<Outline> {
        Outline::new(self.path, self.text.as_ref()?, self.markers, detail)
    }
}

impl Outline {
    /// Returns `None` if the language has no grammar, or if the text has a syntax error or exceeds
    /// a limit.
    pub fn new(path: &str, text: &str, markers: &Markers, detail: Detail) -> Option<Self> {
        let grammar = Grammar::of(path)?;
        // Some grammars reject a file whose last line has no line feed.
        let text = &format!("{text}\n");
        let tree = parse::parse(grammar, text, detail);
        match tree.and_then(|tree| builder::build(&tree, text, markers, detail)) {
            Ok(outline) => Some(Self { name_separator: grammar.name_separator, ..outline }),
            Err(cause) => {
                log::debug!("mutjury assumes the worst of the code in {path}, because {cause}");
                None
            }
        }
    }

    /// The line of the marker that starts the switched-off region around a line, if there is one.
    pub(super) fn switched_off_from(&self, line: u32) -> Option<u32> {
        let above = &self.markers[..self.markers.partition_point(|marker| marker.line < line)];
        let bounds_region = |marker: &&Marker| {
            matches!(marker.effect, MarkerEffect::On | MarkerEffect::OffFromHere)
        };
        let nearest = above.iter().rfind(bounds_region)?;
        (nearest.effect == MarkerEffect::OffFromHere).then_some(nearest.line)
    }

    /// The elements around an element, from the nearest to the whole file.
    pub(super) fn ancestors(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.elements[index].parent, |&above| self.elements[above].parent)
    }

    /// An element and then its ancestors.
    pub(super) fn upwards_from(&self, index: usize) -> impl Iterator<Item = &Element> {
        std::iter::once(index).chain(self.ancestors(index)).map(|each| &self.elements[each])
    }

    /// The indices of an element and of all elements inside it.
    pub(super) fn subtree(&self, index: usize) -> Range<usize> {
        index..self.elements[index].descendants_end
    }

    /// The indices of the elements that have a role.
    pub(super) fn with_role(&self, role: Role) -> impl Iterator<Item = usize> {
        (0..self.elements.len()).filter(move |&index| self.elements[index].has(role))
    }

    /// Whether an element or one around it has a role.
    pub(super) fn is_within(&self, index: usize, role: Role) -> bool {
        self.upwards_from(index).any(|element| element.has(role))
    }
}

impl Element {
    pub fn has(&self, role: Role) -> bool {
        self.roles.contains(&role)
    }

    pub fn constructs(&self) -> impl Iterator<Item = Construct> {
        self.roles.iter().filter_map(|role| match role {
            Role::Mutable(construct) => Some(*construct),
            _ => None,
        })
    }

    pub fn contexts(&self) -> impl Iterator<Item = Context> {
        self.roles.iter().filter_map(|role| match role {
            Role::Context(context) => Some(*context),
            _ => None,
        })
    }

    pub fn test_roles(&self) -> impl Iterator<Item = TestRole> {
        self.roles.iter().filter_map(|role| match role {
            Role::Test(role) => Some(*role),
            _ => None,
        })
    }
}

impl Token {
    /// Two tokens have the same key if they mean the same, wherever they stand.
    pub fn key(&self) -> (u64, bool, u16, bool) {
        (self.text, self.kind == TokenKind::Text, self.indent, self.starts_statement)
    }

    pub fn is_significant(&self) -> bool {
        self.kind != TokenKind::Formatting
    }
}
