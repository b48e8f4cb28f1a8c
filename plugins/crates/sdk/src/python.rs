//! Describes Python's files, and reads just enough of its syntax to find statements and functions.

use crate::{Language, Marker, strings};
use std::ops::Range;

pub mod environment;
pub mod layout;
pub mod project;
pub mod pytest;

/// Describes the source files, tests and manifests of a Python project.
pub fn language() -> Language {
    Language {
        tests: strings(&["test_*.py", "*_test.py", "tests.py", "conftest.py"]),
        tooling: strings(&["{setup,noxfile,manage,fabfile}.py"]),
        ..Language::new(
            &["py"],
            &[
                "pyproject.toml",
                "setup.cfg",
                "setup.py",
                "Pipfile",
                "tox.ini",
                "*{requirements,constraints}*.{txt,in}",
                "**/requirements/*.{txt,in}",
            ],
        )
    }
    .with_test_settings(&[project::PYTEST_FILES])
    // Deeper down, a module of this name is as likely to be the product's own.
    .with_top_test("test.py")
    // mutmut and cosmic-ray's filter read the same comment.
    .with_marker(Marker::Off, "# pragma:.*no mutate(:? +block)?")
}

/// The outline of a Python file.
pub struct Module<'a> {
    pub lines: Vec<&'a str>,
    pub statements: Vec<Statement>,
    /// The top-level functions and the methods of top-level classes, in source order.
    pub functions: Vec<Function<'a>>,
}

/// A logical line, which may span several lines of the file.
pub struct Statement {
    /// The statement's indices in [`Module::lines`].
    pub lines: Range<usize>,
    indent: usize,
    /// The statement's text without comments, and with a single `"` in place of each string.
    pub code: String,
}

/// A top-level function, or a method of a top-level class.
pub struct Function<'a> {
    pub class: Option<&'a str>,
    pub name: &'a str,
    /// The function's indices in [`Module::lines`], from the `def` to the end of the body.
    pub lines: Range<usize>,
}

impl<'a> Module<'a> {
    /// Finds the statements and functions of a file. Invalid syntax is not reported.
    pub fn scan(text: &'a str) -> Self {
        let lines: Vec<_> = text.lines().collect();
        let statements = statements(&lines);
        let mut functions = Vec::new();
        // The name of the current top-level class, and the indent of its members.
        let mut class = None;
        for (at, statement) in statements.iter().enumerate() {
            let line = lines[statement.lines.start].trim_start();
            if statement.indent == 0 {
                class = name_after("class", line)
                    .zip(statements.get(at + 1).map(|member| member.indent));
            }
            let Some(name) =
                name_after("def", line.strip_prefix("async ").unwrap_or(line).trim_start())
            else {
                continue;
            };
            if statement.indent == 0 || class.is_some_and(|(_, indent)| indent == statement.indent)
            {
                let body =
                    statements[at + 1..].iter().take_while(|inner| inner.indent > statement.indent);
                let lines = statement.lines.start..body.last().unwrap_or(statement).lines.end;
                functions.push(Function { class: class.map(|(name, _)| name), name, lines });
            }
        }
        Self { lines, statements, functions }
    }

    /// Returns the lines of code that are outside all functions.
    pub fn outer_lines(&self) -> impl Iterator<Item = &'a str> {
        let in_function = |line: usize| {
            let after = self.functions.partition_point(|function| function.lines.start <= line);
            after > 0 && self.functions[after - 1].lines.contains(&line)
        };
        let outer =
            self.statements.iter().filter(move |statement| !in_function(statement.lines.start));
        outer.flat_map(|statement| self.lines[statement.lines.clone()].iter().copied())
    }
}

/// Returns the name that a line declares, if the line starts with this keyword.
fn name_after<'a>(keyword: &str, line: &'a str) -> Option<&'a str> {
    line.strip_prefix(keyword)?
        .strip_prefix([' ', '\t'])?
        .trim_start()
        .split(['(', '[', ':', ' '])
        .next()
}

fn statements(lines: &[&str]) -> Vec<Statement> {
    let mut statements = Vec::new();
    let (mut start, mut code, mut depth) = (0, String::new(), 0_usize);
    // Inside a string, this is the quote or the triple quote that will close it.
    let mut string: Option<&str> = None;
    for (number, line) in lines.iter().enumerate() {
        let (mut rest, mut is_continued) = (*line, false);
        while let Some(character) = rest.chars().next() {
            let mut length = character.len_utf8();
            match (string, character) {
                (_, '\\') => match rest[1..].chars().next() {
                    Some(escaped) => length += escaped.len_utf8(),
                    None => is_continued = true,
                },
                (Some(quotes), _) if rest.starts_with(quotes) => {
                    (string, length) = (None, quotes.len())
                }
                (Some(_), _) => {}
                (None, '#') => break,
                (None, '"' | '\'') => {
                    string = ["\"\"\"", "'''", "\"", "'"]
                        .into_iter()
                        .find(|quotes| rest.starts_with(quotes));
                    length = string.map_or(1, str::len);
                    code.push('"');
                }
                (None, _) => {
                    depth = (depth + usize::from("([{".contains(character)))
                        .saturating_sub(")]}".contains(character).into());
                    code.push(character);
                }
            }
            rest = &rest[length..];
        }
        // A string in single quotes cannot continue on the next line. Closing it here keeps one
        // misread f-string from affecting the rest of the file.
        string = string.filter(|quotes| quotes.len() == 3 || is_continued);
        if string.is_none() && depth == 0 && !is_continued {
            let code = std::mem::take(&mut code);
            if !code.trim().is_empty() {
                let indent = lines[start].len() - lines[start].trim_start().len();
                statements.push(Statement { lines: start..number + 1, indent, code });
            }
            start = number + 1;
        }
    }
    statements
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_comments_and_brackets_neither_start_nor_end_a_function() {
        let source = "class A:\n  async def f(s):\n    x = '''\ndef no(): \\'''\n'''\n# c\n    \
            def g(): pass\n    return (\n1)\n\n  class B:\n    def no(s): pass\n\
            def h[T](): return 1 \\\n+ 2\n";
        let found: Vec<_> = Module::scan(source)
            .functions
            .iter()
            .map(|function| (function.class, function.name, function.lines.clone()))
            .collect();
        assert_eq!(found, [(Some("A"), "f", 1..9), (None, "h", 12..14)]);
    }
}
