//! Finds statements and the blocks around them, from the ends of lines and from indentation. Only a
//! few short lines are read, so the time does not grow with the file.

use super::tokens::Precedence;
use super::words::{Language, words};

/// A line of more bytes is generated or minified, and is not read.
const MAX_LINE_LENGTH: usize = 400;
/// How many lines a statement is followed, both upwards and downwards.
const MAX_CONTINUATION_LINES: usize = 8;
/// How many lines are searched for the start of a block.
const MAX_LINES_ABOVE: usize = 100;

/// The lines of a source file. A line is given by its index, which counts from 0.
#[derive(Clone, Copy)]
pub struct SourceLines<'a> {
    pub lines: &'a [&'a str],
    pub language: Language,
}

/// A statement, or the header of a block.
pub struct Statement {
    /// The index of the first line.
    pub line: usize,
    pub text: String,
}

impl<'a> SourceLines<'a> {
    /// Returns `None` for a line that does not exist or is too long to read.
    pub fn get(&self, line: usize) -> Option<&'a str> {
        self.lines.get(line).copied().filter(|text| text.len() <= MAX_LINE_LENGTH)
    }

    pub fn indent(&self, line: usize) -> usize {
        self.lines[line].len() - self.lines[line].trim_ascii_start().len()
    }

    /// The statement that a line is part of.
    pub fn statement(&self, line: usize) -> Statement {
        let first = self.statement_start(line);
        Statement { line: first, text: self.lines[first..=self.statement_end(line)].join("\n") }
    }

    /// The first line of the statement that a line is part of.
    pub fn statement_start(&self, line: usize) -> usize {
        let mut start = line;
        for above in (line.saturating_sub(MAX_CONTINUATION_LINES)..line).rev() {
            let Some(word) = self.continuing_word(above) else { break };
            // A comma joins the arguments of a call, but not the members of a block. So a line that
            // ends in one counts only if it or a line above it opens a bracket.
            if (word != "," && start == above + 1) || self.leaves_bracket_open(above) {
                start = above;
            }
        }
        start
    }

    /// The last line of the statement that a line is part of.
    pub fn statement_end(&self, line: usize) -> usize {
        let mut end = line;
        while end < line + MAX_CONTINUATION_LINES && self.continuing_word(end).is_some() {
            end += 1;
        }
        end
    }

    /// The header of the block that contains a statement.
    pub fn enclosing_header(&self, inner: &Statement) -> Option<Statement> {
        let mut indent = self.indent(inner.line);
        // A brace on a line of its own is indented as far as its header.
        if inner.text.trim() == "{" {
            indent += 1;
        }
        Some(self.statement(self.code_line_above(inner.line, indent)?))
    }

    /// The nearest line above that contains code and is indented less than `indent`.
    pub fn code_line_above(&self, line: usize, indent: usize) -> Option<usize> {
        if indent == 0 {
            return None;
        }
        for above in (0..line).rev().take(MAX_LINES_ABOVE) {
            let text = self.get(above)?;
            if self.indent(above) < indent && is_code(text) {
                return Some(above);
            }
        }
        None
    }

    /// The word that carries a statement from this line on to the next. Returns `None` if the
    /// statement ends with this line.
    fn continuing_word(&self, line: usize) -> Option<&'a str> {
        let text = self.get(line)?.trim();
        let next_text = self.get(line + 1)?.trim();
        if text.ends_with([';', '{']) || text.ends_with("*/") {
            return None;
        }
        let (_, last) = words(text, self.language).last()?;
        let (_, first) = words(next_text, self.language).next()?;
        if continues_previous_line(first, next_text) {
            Some(first)
        } else if continues_on_next_line(last) {
            Some(last)
        } else {
            None
        }
    }

    fn leaves_bracket_open(&self, line: usize) -> bool {
        let mut depth = 0;
        for (_, word) in words(self.lines[line], self.language) {
            match word {
                "(" | "[" => depth += 1,
                ")" | "]" => depth -= 1,
                _ => {}
            }
        }
        depth > 0
    }
}

/// False for a comment, and for a line that says nothing about the block that it is part of.
fn is_code(line: &str) -> bool {
    let text = line.trim_ascii();
    let is_comment =
        text.starts_with(['#', '*']) || text.starts_with("//") || text.starts_with("/*");
    !is_comment && !matches!(text, "" | "{" | "}" | "where")
}

fn continues_previous_line(first_word: &str, line: &str) -> bool {
    if matches!(first_word, ")" | "]" | "." | "?." | "&&" | "||") {
        return true;
    }
    let is_operator = Precedence::of(first_word).is_operator() || matches!(first_word, "?" | ":");
    // An operator without a space after it is a prefix, and so is `not`.
    is_operator && first_word != "not" && line.split(' ').next() == Some(first_word)
}

fn continues_on_next_line(last_word: &str) -> bool {
    // At the end of a line, a `>` more often closes a tag or a type.
    let is_operator = Precedence::of(last_word).is_operator() && last_word != ">";
    is_operator || matches!(last_word, "(" | "[" | "," | "." | "\\")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn statement(source: &str, line: usize) -> String {
        let lines: Vec<_> = source.lines().collect();
        SourceLines { lines: &lines, language: Language::Script }.statement(line).text
    }

    #[test]
    fn an_operator_at_either_end_of_a_line_continues_a_statement() {
        assert_eq!(statement("f();\nx = a +\n  b\n  * c;\ng();", 2), "x = a +\n  b\n  * c;");
    }

    #[test]
    fn a_comma_joins_arguments_but_not_the_members_above() {
        assert_eq!(statement("f(\n  a,\n  b\n);", 2), "f(\n  a,\n  b\n);");
        assert_eq!(statement("o = {\n  a: 1,\n  b: 2\n};", 2), "  b: 2");
    }
}
