//! Reads the text of a query. A mistake in it is a mistake in mutjury, and so panics.

use super::{CaptureName, NodePattern, Predicate, QueryRule, Shape, TextTest};
use crate::source::lazy_regex::LazyRegex;
use crate::source::roles::Capture;
use tree_sitter::Language;

struct QueryReader<'a> {
    language: &'a Language,
    /// The text that has not been read yet.
    rest: &'static str,
    /// The predicates and the name of the rule that is being read.
    predicates: Vec<Predicate>,
    name_template: Option<String>,
}

pub fn read(language: &Language, text: &'static str) -> Vec<QueryRule> {
    let mut reader =
        QueryReader { language, rest: text, predicates: Vec::new(), name_template: None };
    let mut rules = Vec::new();
    while !reader.upcoming().is_empty() {
        let pattern = reader.pattern();
        let predicates = std::mem::take(&mut reader.predicates);
        rules.push(QueryRule { pattern, predicates, name_template: reader.name_template.take() });
    }
    rules
}

impl QueryReader<'_> {
    fn pattern(&mut self) -> NodePattern {
        let shape = if self.take("[") {
            let mut alternatives = Vec::new();
            while !self.take("]") {
                alternatives.push(self.pattern());
            }
            Shape::OneOf(alternatives)
        } else if self.take("(") {
            if self.upcoming().starts_with(['(', '[']) { self.group() } else { self.named_node() }
        } else if self.take("_") {
            Shape::AnyNode
        } else {
            let text = self.string();
            let kind = Some(self.kind(&text, false));
            Shape::Node { kind, children: vec![], ends_anchored: false, absent_fields: vec![] }
        };

        let mut captures = Vec::new();
        while self.take("@") {
            let text = self.word();
            let meaning = Capture::named(text);
            assert!(meaning.is_some() || text == "name" || text.starts_with('_'), "@{text}");
            captures.push(CaptureName { text, meaning });
        }
        NodePattern { shape, field: None, is_anchored: false, captures }
    }

    /// One pattern and its predicates, after the opening parenthesis.
    fn group(&mut self) -> Shape {
        let pattern = self.pattern();
        while self.take("(#") {
            self.predicate();
        }
        self.expect(")");
        Shape::OneOf(vec![pattern])
    }

    /// A node and its children, after the opening parenthesis.
    fn named_node(&mut self) -> Shape {
        let name = self.word();
        let kind = if name == "_" { None } else { Some(self.kind(name, true)) };
        let (mut children, mut absent_fields) = (Vec::new(), Vec::new());
        loop {
            let is_anchored = self.take(".");
            if self.take(")") {
                return Shape::Node { kind, children, ends_anchored: is_anchored, absent_fields };
            }
            if self.take("!") {
                absent_fields.push(self.field());
                continue;
            }
            let mut field = None;
            if self.upcoming().starts_with(char::is_alphabetic) {
                field = Some(self.field());
                self.expect(":");
            }
            children.push(NodePattern { field, is_anchored, ..self.pattern() });
        }
    }

    /// A predicate, after its opening parenthesis and its `#`.
    fn predicate(&mut self) {
        let operator = self.word();
        self.take("@");
        let subject = self.word();
        let mut values = Vec::new();
        while !self.take(")") {
            values.push(self.string());
        }
        let test = match (operator.trim_start_matches("not-"), subject) {
            ("eq?" | "any-of?", _) => TextTest::IsOneOf(values),
            ("match?", _) => TextTest::Matches(LazyRegex::from_string(values.remove(0))),
            ("set!", "name") => {
                self.name_template = values.pop();
                return;
            }
            _ => panic!("#{operator} {subject} is not supported"),
        };
        let is_negated = operator.starts_with("not-");
        self.predicates.push(Predicate { capture: subject, is_negated, test });
    }

    fn kind(&self, name: &str, is_named: bool) -> u16 {
        let kind = self.language.id_for_node_kind(name, is_named);
        assert!(kind != 0, "the grammar has no node {name}");
        kind
    }

    fn field(&mut self) -> u16 {
        let name = self.word();
        let field = self.language.field_id_for_name(name);
        field.unwrap_or_else(|| panic!("the grammar has no field {name}")).into()
    }

    fn word(&mut self) -> &'static str {
        let is_in_word = |letter: char| letter.is_alphanumeric() || "_-.?!".contains(letter);
        let text = self.upcoming();
        let word;
        (word, self.rest) =
            text.split_at(text.find(|letter| !is_in_word(letter)).unwrap_or(text.len()));
        word
    }

    fn string(&mut self) -> String {
        self.expect("\"");
        let mut value = String::new();
        let mut characters = self.rest.chars();
        while let Some(character) = characters.next().filter(|character| *character != '"') {
            match character {
                '\\' => value
                    .extend(characters.next().map(|next| if next == 'n' { '\n' } else { next })),
                _ => value.push(character),
            }
        }
        self.rest = characters.as_str();
        value
    }

    fn expect(&mut self, sign: &str) {
        assert!(self.take(sign), "{sign} is missing before {:.40}", self.rest);
    }

    /// Reads a sign if it comes next, and returns whether it did.
    fn take(&mut self, sign: &str) -> bool {
        let Some(rest) = self.upcoming().strip_prefix(sign) else { return false };
        self.rest = rest;
        true
    }

    /// Skips white space and comments, and returns the text after them.
    fn upcoming(&mut self) -> &'static str {
        self.rest = self.rest.trim_start();
        while self.rest.starts_with(';') {
            self.rest = self.rest.split_once('\n').map_or("", |(_, rest)| rest).trim_start();
        }
        self.rest
    }
}
