//! Finds the functions that cosmic-ray's built-in operators certainly mutate. A dump that has no job
//! for such a function is stale.

use mutjury_sdk::code::{self, Dialect};
use mutjury_sdk::python::{Function, Module};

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
