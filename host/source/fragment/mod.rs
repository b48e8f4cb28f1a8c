//! Reads a few lines of source code: their tokens, their statements, and the function around them.
//!
//! Hints and comparisons work on what a report quotes, for up to millions of mutants. So one
//! tokenizer serves all languages here, and it builds no syntax tree. The code need not be complete
//! or valid, and every answer is a guess.

mod function;
mod lines;
mod token_list;
mod tokens;
mod words;

pub use function::{function_at, function_name};
pub use lines::{SourceLines, Statement};
pub use token_list::{Span, TokenList};
pub use tokens::Precedence;
pub use words::{Language, boolean, is_literal, is_name, is_string, number, words};

/// Marks the place where code was left out. The tokenizer reads it as a name.
pub const ELLIPSIS: &str = "…";

/// Cuts code at its first control character or after `max_characters`, and marks the cut.
pub fn shortened_to(code: &str, max_characters: usize) -> String {
    for (count, (offset, character)) in code.char_indices().enumerate() {
        if count == max_characters || character.is_control() {
            return code[..offset].trim_end().to_owned() + ELLIPSIS;
        }
    }
    code.into()
}
