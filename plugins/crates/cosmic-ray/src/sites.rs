//! Where cosmic-ray's own operators find something to mutate.

use mutjury_sdk::code::{self, Dialect};
use mutjury_sdk::python::{Function, Module, Statement};

const KEYWORDS: &[&str] = &["True", "False", "and", "or", "if", "while", "assert", "break", "continue", "is", "not"];

/// Errs towards yes.
pub fn may_hold_any(module: &Module) -> bool {
    module.statements.iter().any(|statement| {
        let may_be_site = |word: &&str| KEYWORDS.contains(word) || matches!(*word, "for" | "except" | "@" | "~");
        let words = words(&statement.code);
        words.iter().any(may_be_site) || computes(&words) || has_bitwise_or(&words) || interpolates(module, statement)
    })
}

/// Errs towards no.
pub fn surely_holds_one(module: &Module, function: &Function) -> bool {
    let inside = module.statements.iter().filter(|statement| function.lines.contains(&statement.lines.start));
    let statements: Vec<_> = inside.map(|statement| words(&statement.code)).collect();
    let is_site = |words: &Vec<&str>| {
        matches!(words[..], ["if" | "while" | "assert" | "for", ..])
            || words.iter().any(|word| matches!(*word, "True" | "False" | "and" | "or"))
            || computes(words)
    };
    // Its parser does not know `match`, and gives up on parts of what follows.
    statements.iter().any(is_site) && !statements.iter().any(|words| words.first() == Some(&"case"))
}

fn words(code: &str) -> Vec<&str> {
    // Python's `//` would start a comment, and each quote stands for a whole string.
    let parts = code.split_inclusive(['/', '"']);
    parts.flat_map(|part| code::tokens(part, Dialect::Script)).map(|token| token.text).collect()
}

/// Whether it has a number, a comparison or arithmetic.
fn computes(words: &[&str]) -> bool {
    let is_operand = |word: &str| {
        !matches!(word, "import" | "lambda" | "return" | "yield" | "in" | "for" | "except")
            && word.ends_with(|last: char| last.is_alphanumeric() || "_)]}\"".contains(last))
    };
    (0..words.len()).any(|at| match words[at..] {
        [number, ..] if number.starts_with(|first: char| first.is_ascii_digit()) => true,
        ["=" | "!", "=", ..] => true,
        ["=" | "(" | "[" | "," | ":" | "return", "-" | "+", ..] => true,
        [_, "*", "*", "=", ..] | [_, "/", "/", "=", ..] | [_, "<", "<", "=", ..] | [_, ">", ">", "=", ..] => false,
        [left, "<" | ">", ..] => is_operand(left),
        [left, "+" | "-" | "*" | "/" | "%" | "&" | "^", right, ..] => is_operand(left) && right != "=",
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
fn interpolates(module: &Module, statement: &Statement) -> bool {
    let has_site = |field: &str| {
        let words = words(field.split(['}', ':']).next().unwrap_or_default());
        computes(&words) || words.iter().any(|word| KEYWORDS.contains(word))
    };
    let code = statement.code.to_lowercase();
    (code.contains("f\"") || code.contains("fr\""))
        && module.lines[statement.lines.clone()].iter().any(|line| line.split('{').skip(1).any(has_site))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn calls_names_and_annotations_are_no_sites() {
        let source = "from a import *\nNAME = 'a + 1'\nclass A:\n  b: int | None = None\n  \
            def f(self, *c, d: A, **e) -> str:\n    self.b += g(*c)\n    return f'{d}: 1'\n";
        assert!(!may_hold_any(&Module::scan(source)));
        for code in ["A = 1", "A = True", "a = b // c", "a = b | c", "@a\nclass B: ...", "f'{a + b}'", "a = -b"] {
            assert!(may_hold_any(&Module::scan(code)), "{code}");
        }
    }
}
