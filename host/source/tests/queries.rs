//! Holds mutjury's way of running queries to tree-sitter's own.

use crate::source::languages::{GRAMMARS, Grammar, QueryPart};
use crate::source::parse::{self, Detail};
use std::collections::BTreeSet;
use std::sync::LazyLock;
use tree_sitter::{Parser, Query, QueryCursor, StreamingIterator};

const PARTS: [QueryPart; 2] = [QueryPart::Code, QueryPart::Tests];

/// tree-sitter's compiled form of each grammar's whole query.
static REFERENCE: LazyLock<Vec<Query>> = LazyLock::new(|| {
    let compile = |grammar: &Grammar| {
        let text = String::from_iter(PARTS.into_iter().flat_map(|part| grammar.query_texts(part)));
        Query::new(&grammar.language(), &text).unwrap()
    };
    GRAMMARS.iter().map(compile).collect()
});

/// tree-sitter rejects a pattern that can never match, and a regular expression that is not valid.
#[test]
fn tree_sitter_and_mutjury_both_accept_every_query() {
    for (grammar, reference) in GRAMMARS.iter().zip(&*REFERENCE) {
        let counts = PARTS.map(|part| grammar.query(part).rule_count());
        assert_eq!(counts[0] + counts[1], reference.pattern_count());
    }
}

/// The other tests call this for each of their samples.
#[track_caller]
pub fn assert_same_captures(path: &str, text: &str) {
    let text = format!("{text}\n");
    let grammar = Grammar::of(path).unwrap();
    let mut parser = Parser::new();
    parser.set_language(&grammar.language()).unwrap();
    let tree = parser.parse(&text, None).unwrap();
    if tree.root_node().has_error() {
        // The sample needs a workaround, so mutjury has another tree.
        return;
    }

    let reference =
        &REFERENCE[GRAMMARS.iter().position(|each| std::ptr::eq(each, grammar)).unwrap()];
    let mut expected = BTreeSet::new();
    let mut cursor = QueryCursor::new();
    let mut matches = cursor.matches(reference, tree.root_node(), text.as_bytes());
    while let Some(found) = matches.next() {
        for capture in found.captures() {
            let name = reference.capture_names()[capture.index as usize];
            expected.insert((capture.node.start_byte(), capture.node.end_byte(), name));
        }
    }

    let own_tree = parse::parse(grammar, &text, Detail::Code).unwrap().tree;
    let mut captured = BTreeSet::new();
    for part in PARTS {
        assert!(grammar.query(part).for_each_match(&own_tree, &text, |found| {
            let captures = found.captures.iter();
            captured.extend(
                captures.map(|(name, node)| (node.bytes().start, node.bytes().end, name.text)),
            );
        }));
    }
    let differences = Vec::from_iter(captured.symmetric_difference(&expected));
    assert!(differences.is_empty(), "{differences:?} in {path}:\n{text}");
}
