//! Recognises Rust in which cargo-mutants finds nothing: no function that it would replace, no computed constant.

use mutjury_sdk::code::{self, Dialect, Token};

pub fn is_inert(source: &str) -> bool {
    let tokens = code::tokens(source, Dialect::Rust);
    let words: Vec<_> = tokens.iter().map(|token| token.text).collect();
    let (mut at, mut methods_end) = (0, 0);
    while at < tokens.len() {
        at = match words[at..] {
            ["#", "!", "[", ..] if skips(&words[at + 2..code::past_group(&tokens, at + 2)]) => {
                return is_outside_braces(&tokens[..at]);
            }
            ["#", "[", ..] => match code::past_group(&tokens, at + 1) {
                end if skips(&words[at + 1..end]) => past_item(&tokens, end),
                end => end,
            },
            ["impl", "Default", "for", ..] | ["macro_rules", "!", ..] => past_item(&tokens, at),
            ["impl" | "trait", ..] => {
                methods_end = methods_end.max(past_item(&tokens, at));
                at + 1
            }
            ["fn", name, ..] if name != "(" => match past_item(&tokens, at) {
                end if (name == "new" && at < methods_end) || matches!(words[..end], [.., ";"] | [.., "{", "}"]) => end,
                _ => return false,
            },
            ["const" | "static", _, ":", ..] if computes(&words[at..]) => return false,
            _ => at + 1,
        };
    }
    true
}

/// An inner attribute outside all braces applies to the whole file.
fn is_outside_braces(before: &[Token]) -> bool {
    before.iter().map(Token::nesting).sum::<i32>() == 0
}

fn skips(attribute: &[&str]) -> bool {
    matches!(attribute, ["[", "cfg", "(", "test", ")", "]"] | [.., "test", "]"])
        || attribute.windows(4).any(|words| words == ["mutants", ":", ":", "skip"])
}

/// The index past the `;` or the block that ends an item, or at the bracket that ends what holds it.
fn past_item(tokens: &[Token], mut at: usize) -> usize {
    while let Some(token) = tokens.get(at).filter(|token| token.nesting() >= 0) {
        at = if token.nesting() > 0 { code::past_group(tokens, at) } else { at + 1 };
        if matches!(token.text, ";" | "{") {
            break;
        }
    }
    at
}

fn computes(item: &[&str]) -> bool {
    let value: Vec<_> = item.iter().skip_while(|word| **word != "=").take_while(|word| **word != ";").collect();
    let is_operand = |word: &str| word.ends_with(|letter: char| letter.is_alphanumeric() || letter == ')');
    value.windows(2).any(|pair| is_operand(pair[0]) && "+-*/%^&|<>".contains(pair[1]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn declarations_and_what_the_engine_skips_are_inert() {
        for source in [
            "//! fn f() { 1 }\nmod a;\npub use a::{b, c};\npub const LOW: i32 = -1;\ntype F = fn(u8) -> u8;",
            "#[derive(Debug)]\nstruct A<'a>(&'a str);\ntrait T { fn f(&self) -> [u8; 2]; fn g() {} }",
            "impl A { pub fn new() -> Self { A } }\nimpl Default for A { fn default() -> Self { A } }",
            "#[cfg(test)]\nmod tests { fn helper() -> u8 { 1 } }\n#[cfg_attr(test, mutants::skip)]\nfn f() { g() }",
            "#![mutants::skip]\nfn f() { g() }",
        ] {
            assert!(is_inert(source), "{source}");
        }
    }

    #[test]
    fn a_body_or_a_computed_constant_is_not() {
        for source in [
            "fn f() -> u8 { 1 }",
            "impl A {}\nfn new() -> u8 { 1 }",
            "const HOUR: u32 = 60 * 60;",
            "#[cfg(test)]\nuse a::b;\nimpl A { fn f(&self) { if a { } } }",
            "struct A { #[cfg(test)] a: u8 }\nconst fn f() -> u8 { 1 }",
            "#[cfg(not(test))]\nfn f() { g() }",
        ] {
            assert!(!is_inert(source), "{source}");
        }
    }
}
