//! Walks a syntax tree once, and collects its outline.

use super::{Element, Marker, Outline, Token, TokenKind, hash};
use crate::model::LineRange;
use crate::source::doctests;
use crate::source::markers::{MarkerEffect, Markers};
use crate::source::parse::{CapturedNode, Detail, MAX_DEPTH, QueriedTree, TOO_DEEP};
use crate::source::roles::{Role, TestRole};
use crate::source::syntax_tree::Node;

struct Builder<'a> {
    tree: &'a QueriedTree,
    text: &'a str,
    markers: &'a Markers,
    detail: Detail,
    outline: Outline,
    is_too_deep: bool,
    /// Whether the next token is the first of a statement.
    starts_statement: bool,
    /// The index of the last token, if that is a comma which a closing bracket would make needless.
    last_comma: Option<usize>,
    /// How many tokens so far are neither inert nor only braces. A node without any is empty.
    active_tokens: usize,
    /// The lines of the markdown doc comment that is being read, and the line that would follow.
    doc_lines: Vec<&'a str>,
    next_doc_line: u32,
}

/// What a node takes over from the nodes around it.
#[derive(Clone, Copy, Default)]
struct Inherited {
    depth: u32,
    element: Option<usize>,
    indent: u16,
    is_in_string: bool,
    is_in_test_code: bool,
    is_inert: bool,
    is_visibility: bool,
    /// The remaining fields are about the node's parent alone.
    parent_is_formatting: bool,
    parent_is_verbatim: bool,
    parent_has_test_statements: bool,
}

pub fn build(
    tree: &QueriedTree,
    text: &str,
    markers: &Markers,
    detail: Detail,
) -> Result<Outline, &'static str> {
    let mut builder = Builder {
        tree,
        text,
        markers,
        detail,
        outline: Outline::default(),
        is_too_deep: false,
        starts_statement: false,
        last_comma: None,
        active_tokens: 0,
        doc_lines: Vec::new(),
        next_doc_line: 0,
    };
    builder.visit(tree.tree.root(), &[], Inherited::default());
    builder.end_doc_comment();
    if builder.is_too_deep { Err(TOO_DEEP) } else { Ok(builder.outline) }
}

impl Inherited {
    /// A prefix is inside the element of its declaration, but is a sibling of that node.
    fn for_prefix(self, outer: Self) -> Self {
        let Self { element, is_in_test_code, is_inert, .. } = self;
        let Self { depth, indent, .. } = outer;
        Self { depth, element, indent, is_in_test_code, is_inert, ..Self::default() }
    }
}

impl<'a> Builder<'a> {
    /// `prefixes` are the earlier siblings that belong to the node, with any comments among them.
    fn visit(&mut self, node: Node, prefixes: &[Node], outer: Inherited) {
        if self.has(node, Role::Comment) {
            self.visit_comment(node, outer);
            return;
        }
        if outer.depth >= MAX_DEPTH {
            self.is_too_deep |= !outer.is_inert;
            self.add_lines(self.text_of(node), node.first_line(), TokenKind::Text, outer);
            return;
        }
        let mut roles = self.captured(node).map_or(Vec::new(), |found| found.roles.clone());
        for prefix in prefixes {
            roles.extend(self.captured(*prefix).into_iter().flat_map(|found| &found.roles_of_next));
        }

        let is_root = outer.element.is_none();
        let has = |role| roles.contains(&role);
        let mut inner = Inherited {
            depth: outer.depth + 1,
            element: outer.element,
            indent: outer.indent + u16::from(has(Role::IndentedBlock)),
            is_in_string: outer.is_in_string || has(Role::String),
            is_in_test_code: outer.is_in_test_code || has(Role::TestCode),
            is_inert: outer.is_inert || has(Role::Inert),
            is_visibility: outer.is_visibility || has(Role::Visibility),
            parent_is_formatting: has(Role::Formatting),
            parent_is_verbatim: has(Role::Verbatim),
            parent_has_test_statements: self.detail == Detail::CodeAndTests
                && (is_root || has(Role::Test(TestRole::Body))),
        };
        self.starts_statement |= has(Role::Statement);
        let (is_attribute, is_string) = (has(Role::Attribute), has(Role::String));

        let is_test_statement = outer.parent_has_test_statements && node.is_named();
        let is_element = is_root || is_test_statement || !roles.is_empty() || !prefixes.is_empty();
        if is_element {
            let first = *prefixes.first().unwrap_or(&node);
            let index = self.start_element(node, roles, first.first_line(), outer);
            self.outline.elements[index].is_test_statement = is_test_statement;
            inner.element = Some(index);
        }
        let active_before = self.active_tokens;

        for prefix in prefixes {
            self.visit(*prefix, &[], inner.for_prefix(outer));
        }
        if is_attribute {
            self.add_marker_in(node, outer);
        }
        if is_string {
            // Without its quotes, an empty string would have no token at all.
            self.add_token("", node.first_line(), TokenKind::Text, inner);
        }
        if node.children().next().is_none() {
            self.visit_leaf(node, outer, inner);
        } else {
            self.visit_children(node, inner);
        }

        if is_element && let Some(index) = inner.element {
            self.end_element(index, self.active_tokens > active_before);
        }
    }

    fn visit_children(&mut self, node: Node, inner: Inherited) {
        let mut prefixes = Vec::new();
        let (mut offset, mut line) = (node.bytes().start, node.first_line());
        for child in node.children() {
            self.add_text_between_nodes(offset..child.bytes().start, line, inner);
            (offset, line) = (child.bytes().end, child.last_line());

            let is_comment = self.has(child, Role::Comment);
            if self.is_prefix(child) || (is_comment && !prefixes.is_empty()) {
                prefixes.push(child);
            } else {
                self.visit(child, &prefixes, inner);
                prefixes.clear();
            }
        }
        for prefix in prefixes {
            self.visit(prefix, &[], inner);
        }
        self.add_text_between_nodes(offset..node.bytes().end, line, inner);
    }

    /// A directive or a marker on a line of its own is a prefix too, because it is about the code
    /// below it. The marker of a region is not.
    fn is_prefix(&self, node: Node) -> bool {
        if !self.has(node, Role::Comment) {
            return self.has(node, Role::Prefix);
        }
        let applies_to_next = match self.marker_in(node) {
            Some((effect, _)) => matches!(effect, MarkerEffect::Off | MarkerEffect::SkipItem),
            None => self.has(node, Role::Directive),
        };
        let before = self.text.get(..node.bytes().start).unwrap_or_default();
        applies_to_next && before.rsplit('\n').next().is_some_and(|start| start.trim().is_empty())
    }

    fn visit_leaf(&mut self, node: Node, outer: Inherited, inner: Inherited) {
        let text = self.text_of(node);
        let is_formatting =
            inner.parent_is_formatting || (outer.parent_is_formatting && !node.is_named());
        let kind = if is_formatting && !outer.parent_is_verbatim {
            TokenKind::Formatting
        } else if inner.is_in_string {
            TokenKind::Text
        } else if inner.is_visibility {
            TokenKind::Visibility
        } else {
            TokenKind::Code
        };

        // A quote may have letters in front, which say what kind of string follows.
        if kind == TokenKind::Formatting && inner.is_in_string {
            let letters = text.trim_end_matches(['"', '\'']);
            self.add_lines(letters, node.first_line(), TokenKind::Text, inner);
        }
        if matches!(text, ")" | "]" | "}" | ">")
            && kind != TokenKind::Text
            && let Some(comma) = self.last_comma
        {
            self.outline.tokens[comma].kind = TokenKind::Formatting;
        }
        // The comma in `[,]` follows no item, and is no trailing comma.
        let follows_item = self.outline.tokens.last().is_some_and(|last| last.text != hash("["));
        self.add_lines(text, node.first_line(), kind, inner);
        if text == "," && kind == TokenKind::Code && !outer.parent_is_verbatim && follows_item {
            self.last_comma = Some(self.outline.tokens.len() - 1);
        }
    }

    /// A grammar may hide a token, so that its text is in no child of its node.
    fn add_text_between_nodes(&mut self, range: std::ops::Range<usize>, line: u32, at: Inherited) {
        let kind = if at.is_in_string { TokenKind::Text } else { TokenKind::Code };
        self.add_lines(self.text.get(range).unwrap_or_default(), line, kind, at);
    }

    /// Each line of a long token is a token of its own, so that a change marks only its own line.
    fn add_lines(&mut self, text: &str, first_line: u32, kind: TokenKind, at: Inherited) {
        for (part, line) in text.split_inclusive('\n').zip(first_line..) {
            let part = if kind == TokenKind::Text { part } else { part.trim() };
            if !part.is_empty() {
                self.add_token(part, line, kind, at);
            }
        }
    }

    fn add_token(&mut self, text: &str, line: u32, kind: TokenKind, at: Inherited) {
        let is_code = matches!(kind, TokenKind::Code | TokenKind::Text | TokenKind::Visibility);
        let is_brace = kind == TokenKind::Code && matches!(text, "{" | "}");
        if is_code && !is_brace && !at.is_inert {
            self.active_tokens += 1;
        }
        self.last_comma = None;
        self.outline.tokens.push(Token {
            text: hash(text),
            line,
            kind,
            // A comment may be indented in any way.
            indent: if is_code { at.indent } else { 0 },
            starts_statement: is_code && std::mem::take(&mut self.starts_statement),
            is_test_code: at.is_in_test_code,
        });
    }

    fn visit_comment(&mut self, node: Node, outer: Inherited) {
        let is_marker = self.add_marker_in(node, outer);
        if !is_marker && self.has(node, Role::Directive) {
            let inert = Inherited { is_inert: true, ..outer };
            self.add_lines(self.text_of(node), node.first_line(), TokenKind::Code, inert);
        }
        if self.detail == Detail::CodeAndTests {
            self.find_doctests(node);
        }
    }

    /// Returns whether the comment or the attribute is a marker.
    fn add_marker_in(&mut self, node: Node, outer: Inherited) -> bool {
        let Some((effect, text)) = self.marker_in(node) else { return false };
        let line = node.first_line();
        let text: String = text.split_whitespace().collect();
        self.add_token(&text, line, TokenKind::Marker(effect), outer);
        self.outline.markers.push(Marker { effect, line, element: outer.element.unwrap_or(0) });
        true
    }

    /// A string that serves as a comment is no comment to an engine.
    fn marker_in(&self, node: Node) -> Option<(MarkerEffect, &'a str)> {
        if self.has(node, Role::String) { None } else { self.markers.find(self.text_of(node)) }
    }

    fn find_doctests(&mut self, node: Node) {
        let text = self.text_of(node);
        if self.has(node, Role::PromptDoc) {
            self.outline.doctests.extend(doctests::after_prompts(text));
        } else if self.has(node, Role::MarkdownDoc) {
            if node.first_line() != self.next_doc_line {
                self.end_doc_comment();
            }
            self.next_doc_line = node.first_line();
            for line in text.split_inclusive('\n') {
                // In a block comment, each line may start with a star.
                let is_continued = self.next_doc_line > node.first_line();
                let after_star = line.trim_start().strip_prefix('*').filter(|_| is_continued);
                self.doc_lines.push(after_star.unwrap_or(line));
                self.next_doc_line += 1;
            }
        } else {
            for child in node.children() {
                self.find_doctests(child);
            }
        }
    }

    fn end_doc_comment(&mut self) {
        self.outline.doctests.extend(doctests::in_markdown(&self.doc_lines));
        self.doc_lines.clear();
    }

    fn start_element(&mut self, node: Node, roles: Vec<Role>, first: u32, at: Inherited) -> usize {
        let (index, next_token) = (self.outline.elements.len(), self.outline.tokens.len());
        self.outline.elements.push(Element {
            roles,
            name: self.captured(node).and_then(|found| found.name.clone()),
            parent: at.element,
            descendants_end: index + 1,
            tokens: next_token..next_token,
            lines: LineRange { first, last: node.last_line() },
            own_line: node.first_line(),
            is_test_statement: false,
        });
        index
    }

    fn end_element(&mut self, index: usize, has_active_tokens: bool) {
        let (next_element, next_token) = (self.outline.elements.len(), self.outline.tokens.len());
        let element = &mut self.outline.elements[index];
        element.descendants_end = next_element;
        element.tokens.end = next_token;
        if !has_active_tokens {
            element.roles.retain(|role| !matches!(role, Role::Mutable(_)));
        }
    }

    fn captured(&self, node: Node) -> Option<&'a CapturedNode> {
        self.tree.captured.get(&node.index)
    }

    fn has(&self, node: Node, role: Role) -> bool {
        self.captured(node).is_some_and(|found| found.roles.contains(&role))
    }

    fn text_of(&self, node: Node) -> &'a str {
        node.text(self.text)
    }
}
