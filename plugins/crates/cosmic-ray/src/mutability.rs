//! Decides whether cosmic-ray's built-in operators find anything to mutate in Python code.

use mutjury_sdk::code::{self, Dialect};
use mutjury_sdk::python::{Function, Module, Statement};

const MUTATED_KEYWORDS: &[&str] =
    &["True", "False", "and", "or", "if", "while", "assert", "break", "continue", "is", "not"];

/// Whether cosmic-ray may make a mutant of this file. Returns true when unsure.
pub fn may_have_mutants(module: &Module) -> bool {
    module.statements.iter().any(|statement| {
        let may_be_mutated = |word: &&str| {
            MUTATED_KEYWORDS.contains(word) || matches!(*word, "for" | "except" | "@" | "~")
        };
        let words = words(&statement.code);
        words.iter().any(may_be_mutated)
            || computes(&words)
            || has_bitwise_or(&words)
            || has_mutable_f_string(module, statement)
    })
}

/// Whether cosmic-ray certainly makes a mutant of this function. Returns false when unsure.
pub fn certainly_has_mutants(module: &Module, function: &Function) -> bool {
    let inside = module
        .statements
        .iter()
        .filter(|statement| function.lines.contains(&statement.lines.start));
    let statements: Vec<_> = inside.map(|statement| words(&statement.code)).collect();
    let is_mutated = |words: &Vec<&str>| {
        matches!(words[..], ["if" | "while" | "assert" | "for", ..])
            || words.iter().any(|word| matches!(*word, "True" | "False" | "and" | "or"))
            || computes(words)
    };
    // cosmic-ray's parser does not know `match`, and skips parts of the code that follows one.
    statements.iter().any(is_mutated)
        && !statements.iter().any(|words| words.first() == Some(&"case"))
}

fn words(code: &str) -> Vec<&str> {
    // The tokenizer would take Python's `//` for a comment, and a `"` for the start of a string,
    // although here it replaces a complete string. Splitting after both prevents that.
    let parts = code.split_inclusive(['/', '"']);
    parts.flat_map(|part| code::tokens(part, Dialect::Script)).map(|token| token.text).collect()
}

/// Whether a statement has a number, a comparison or arithmetic.
fn computes(words: &[&str]) -> bool {
    let is_operand = |word: &str| {
        !matches!(word, "import" | "lambda" | "return" | "yield" | "in" | "for" | "except")
            && word.ends_with(|last: char| last.is_alphanumeric() || "_)]}\"".contains(last))
    };
    (0..words.len()).any(|at| match words[at..] {
        [number, ..] if number.starts_with(|first: char| first.is_ascii_digit()) => true,
        ["=" | "!", "=", ..] => true,
        ["=" | "(" | "[" | "," | ":" | "return", "-" | "+", ..] => true,
        [_, "*", "*", "=", ..]
        | [_, "/", "/", "=", ..]
        | [_, "<", "<", "=", ..]
        | [_, ">", ">", "=", ..] => false,
        [left, "<" | ">", ..] => is_operand(left),
        [left, "+" | "-" | "*" | "/" | "%" | "&" | "^", right, ..] => {
            is_operand(left) && right != "="
        }
        _ => false,
    })
}

/// A `|` in the annotation of a variable is a union of types, and does not count.
fn has_bitwise_or(words: &[&str]) -> bool {
    let value = match words {
        [name, ":", ..] if !matches!(*name, "else" | "try" | "finally") => {
            words.split(|word| *word == "=").nth(1).unwrap_or_default()
        }
        _ => words,
    };
    value.contains(&"|")
}

/// The expressions in an f-string are mutated like any other.
fn has_mutable_f_string(module: &Module, statement: &Statement) -> bool {
    let is_mutated = |field: &str| {
        let words = words(field.split(['}', ':']).next().unwrap_or_default());
        computes(&words) || words.iter().any(|word| MUTATED_KEYWORDS.contains(word))
    };
    let code = statement.code.to_lowercase();
    (code.contains("f\"") || code.contains("fr\""))
        && module.lines[statement.lines.clone()]
            .iter()
            .any(|line| line.split('{').skip(1).any(is_mutated))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn calls_names_and_annotations_are_not_mutated() {
        let source = "from a import *\nNAME = 'a + 1'\nclass A:\n  b: int | None = None\n  \
            def f(self, *c, d: A, **e) -> str:\n    self.b += g(*c)\n    return f'{d}: 1'\n";
        assert!(!may_have_mutants(&Module::scan(source)));
        for code in [
            "A = 1",
            "A = True",
            "a = b // c",
            "a = b | c",
            "@a\nclass B: ...",
            "f'{a + b}'",
            "a = -b",
        ] {
            assert!(may_have_mutants(&Module::scan(code)), "{code}");
        }
    }
}
