//! Recognises the header of a function, and finds the function around a line.
//!
//! `compare` tells identical lines apart by [`function_at`], so a change here can change a verdict.

use super::lines::{SourceLines, Statement};
use super::shortened_to;
use super::token_list::TokenList;
use super::words::{Language, is_name};

/// How many blocks around a line are searched for a function.
const MAX_DEPTH: usize = 7;
/// A name of more characters is cut.
const MAX_NAME_LENGTH: usize = 48;

/// The name of the function that contains a line. `line` counts from 1.
pub fn function_at(path: Option<&str>, lines: &[&str], line: u32) -> Option<String> {
    let source = SourceLines { lines, language: Language::of(path) };
    let index = (line as usize).checked_sub(1)?;
    source.get(index)?;

    // The line's own statement is not read, so a function's header is not in that function.
    let mut statement = Statement { line: source.statement_start(index), text: String::new() };
    for _ in 0..MAX_DEPTH {
        statement = source.enclosing_header(&statement)?;
        let header = TokenList::new(&statement.text, source.language);
        if let Some(name) = function_name(&header) {
            return Some(shortened_to(header.text(name), MAX_NAME_LENGTH));
        }
    }
    None
}

/// The index of the name of the function that this code opens and does not close.
fn function_name(header: &TokenList) -> Option<usize> {
    if header.outermost(&header.all()).any(|index| closes_block(header, index)) {
        return None;
    }
    name_after_keyword(header).or_else(|| name_without_keyword(header))
}

/// Whether the token is a closing brace, or opens a block that is closed within the header.
fn closes_block(header: &TokenList, index: usize) -> bool {
    match header.text(index) {
        "}" => true,
        // After a colon, braces are a type.
        "{" => header.partner(index).is_some() && header.text_before(index) != ":",
        _ => false,
    }
}

fn name_after_keyword(header: &TokenList) -> Option<usize> {
    let keyword = header
        .outermost(&header.all())
        .find(|index| matches!(header.text(*index), "fn" | "def" | "func" | "function" | "fun"))?;
    if header.enclosing_bracket(keyword).is_some() {
        return None;
    }
    let name = match header.partner(keyword + 1) {
        // Go has the receiver between the keyword and the name.
        Some(receiver_end) if keyword == 0 => receiver_end + 1,
        _ => keyword + 1,
    };
    let has_signature = matches!(header.text(name + 1), "(" | "<" | "[" | ":");
    (is_name(header.text(name)) && has_signature).then_some(name)
}

/// The name of a method, or of a closure that is assigned to a variable or a field.
fn name_without_keyword(header: &TokenList) -> Option<usize> {
    const NOT_BEFORE_A_NAME: &[&str] =
        &[".", "new", "return", "else", "await", "class", "record", "function"];
    const MODIFIERS: &[&str] = &["public", "private", "protected", "static"];

    let after_name = header
        .outermost(&header.all())
        .find(|index| matches!(header.text(*index), "(" | "=" | ":"))?;
    let name = after_name.checked_sub(1)?;
    if !header.is_identifier(name) || header.contains_any(0..after_name, NOT_BEFORE_A_NAME) {
        return None;
    }

    let is_script = header.language == Language::Script;
    let is_function = if header.text(after_name) == "(" {
        let has_body = matches!(text_after_brackets(header, after_name), "{" | ":")
            && header.last_text() == "{";
        header.contains_any(0..name, MODIFIERS) || (is_script && has_body)
    } else {
        is_script && starts_closure(header, after_name + 1)
    };
    is_function.then_some(name)
}

fn starts_closure(header: &TokenList, index: usize) -> bool {
    let start = if header.text(index) == "async" { index + 1 } else { index };
    header.text(start) == "function" || text_after_brackets(header, start) == "=>"
}

/// The text after a token or, if the token is a bracket, after its partner.
fn text_after_brackets<'a>(header: &TokenList<'a>, index: usize) -> &'a str {
    header.text(header.partner(index).unwrap_or(index) + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The function around the line that contains `mutant`.
    fn function(path: &str, source: &str) -> Option<String> {
        let lines: Vec<_> = source.lines().collect();
        let index = lines.iter().position(|line| line.contains("mutant")).unwrap();
        function_at(Some(path), &lines, index as u32 + 1)
    }

    #[test]
    fn functions_methods_and_named_closures_are_found() {
        for (path, source) in [
            ("a.py", "class A:\n  def f(self):\n    if a:\n      # why\n      mutant"),
            ("a.rs", "pub fn f<T>(\n    a: T,\n) -> u8\nwhere\n    T: Copy,\n{\n    mutant"),
            ("a.go", "func (s *S) f() {\n\tmutant"),
            ("a.cs", "public int f()\n{\n    mutant"),
            ("a.ts", "class A {\n  f(a): { b: 1 } {\n    mutant"),
            ("a.ts", "const f = async (a) => {\n  g(() => {\n    mutant"),
        ] {
            assert_eq!(function(path, source).as_deref(), Some("f"), "{source}");
        }
    }

    #[test]
    fn a_line_outside_every_function_has_none() {
        for source in [
            "function f() {\n}\nmutant",
            "function f(mutant) {\n}",
            "it('works', () => {\n  mutant",
            "while (a) {\n  mutant",
        ] {
            assert_eq!(function("a.ts", source), None, "{source}");
        }
    }

    #[test]
    fn a_line_that_does_not_exist_has_no_function() {
        let lines = ["def f():", "  a"];
        let found = [0, 2, 3].map(|line| function_at(Some("a.py"), &lines, line));
        assert_eq!(found, [None, Some("f".into()), None]);
    }
}
