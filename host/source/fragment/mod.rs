//! Finds the function around a line, from that line and the few above it.
//!
//! A comparison does this for up to millions of mutants, and stored results depend on its answers.
//! So one tokenizer serves all languages here, and it builds no syntax tree. The code need not be
//! complete or valid, and every answer is a guess.

mod function;
mod lines;
mod token_list;
mod tokens;
mod words;

pub use function::function_at;

/// Cuts code at its first control character or after `max_characters`, and marks the cut.
pub fn shortened_to(code: &str, max_characters: usize) -> String {
    for (count, (offset, character)) in code.char_indices().enumerate() {
        if count == max_characters || character.is_control() {
            return code[..offset].trim_end().to_owned() + "…";
        }
    }
    code.into()
}
