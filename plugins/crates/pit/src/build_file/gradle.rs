//! Picks statements from a Gradle script, and lines from a version catalog or `gradle.properties`.

use super::mentions_pit;
use mutjury_sdk::code::{self, Dialect, Token};
use std::collections::BTreeSet;

/// The names by which a script refers to the task that runs the tests, or to its settings.
const TEST_NAMES: &[&str] =
    &["test", "Test", "testing", "testOptions", "useJUnit", "useJUnitPlatform", "useTestNG"];
const DECLARATION_KEYWORDS: &[&str] = &["def", "val", "var", "ext"];

pub fn is_script(path: &str) -> bool {
    path.ends_with(".gradle") || path.ends_with(".gradle.kts")
}

pub fn pit_parts<'a>(path: &str, text: &'a str) -> Vec<&'a str> {
    if is_script(path) { statements(text, mentions_pit) } else { catalog_lines(text) }
}

pub fn test_parts(script: &str) -> Vec<&str> {
    statements(script, |token| TEST_NAMES.contains(&unquoted(token)))
}

/// Returns the XML files that the settings of the tests name, which are TestNG's suites.
pub fn test_lists(script: &str) -> Vec<String> {
    let tokens = test_parts(script).into_iter().flat_map(|part| code::tokens(part, Dialect::Jvm));
    let names = tokens.map(|token| unquoted(token.text));
    names.filter(|name| name.ends_with(".xml")).map(String::from).collect()
}

/// Returns each statement that has a wanted token on its first line, with its blocks. The variables
/// that those statements use follow them.
fn statements(script: &str, is_wanted: impl Fn(&str) -> bool) -> Vec<&str> {
    let tokens = code::tokens(script, Dialect::Jvm);
    let mut kept = Vec::new();
    let mut others = Vec::new();
    let mut rest = tokens.as_slice();
    while let Some(line) = rest.chunk_by(|_, next| !next.starts_line).next() {
        if line.iter().any(|token| is_wanted(token.text)) {
            let statement;
            (statement, rest) = rest.split_at(statement_length(rest));
            kept.push(text_of(script, statement));
        } else {
            others.push(line);
            rest = &rest[line.len()..];
        }
    }
    let is_separator = |character: char| !character.is_alphanumeric() && character != '_';
    let used: BTreeSet<_> = kept.iter().flat_map(|text| text.split(is_separator)).collect();
    for line in others {
        if declared_variable(line).is_some_and(|name| used.contains(name)) {
            kept.push(text_of(script, line));
        }
    }
    kept
}

/// A statement ends with its line, unless a bracket is open or the next line continues it.
fn statement_length(tokens: &[Token]) -> usize {
    let mut depth = 0;
    for (index, pair) in tokens.windows(2).enumerate() {
        depth += pair[0].depth_change();
        let is_continued = matches!(pair[0].text, "," | "=") || matches!(pair[1].text, "{" | ".");
        if pair[1].starts_line && depth <= 0 && !is_continued {
            return index + 1;
        }
    }
    tokens.len()
}

fn declared_variable<'a>(line: &[Token<'a>]) -> Option<&'a str> {
    let mut words = line.iter().filter(|token| token.is_word()).map(|token| token.text);
    if DECLARATION_KEYWORDS.contains(&words.next()?) { words.next() } else { None }
}

fn text_of<'a>(script: &'a str, tokens: &[Token]) -> &'a str {
    match (tokens.first(), tokens.last()) {
        (Some(first), Some(last)) => &script[first.offset..last.offset + last.text.len()],
        _ => "",
    }
}

/// Returns the lines and the tables that mention PIT, and the versions to which those refer.
fn catalog_lines(catalog: &str) -> Vec<&str> {
    let mut kept = Vec::new();
    let mut versions = Vec::new();
    let mut table = "";
    for line in catalog.lines().map(str::trim).filter(|line| !line.starts_with('#')) {
        if line.starts_with('[') {
            table = line;
        }
        if mentions_pit(line) || mentions_pit(table) {
            kept.push(line);
        } else if table.starts_with("[versions]") {
            versions.push(line);
        }
    }
    let strings: BTreeSet<_> = kept.iter().flat_map(|line| line.split(['"', '\''])).collect();
    for line in versions {
        if line.split_once('=').is_some_and(|(name, _)| strings.contains(unquoted(name.trim()))) {
            kept.push(line);
        }
    }
    kept
}

fn unquoted(text: &str) -> &str {
    text.trim_matches(['"', '\''])
}
