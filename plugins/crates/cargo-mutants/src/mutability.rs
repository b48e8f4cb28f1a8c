//! Recognises Rust files in which cargo-mutants finds nothing to mutate.

use mutjury_sdk::code::{self, Dialect, Token};

/// Whether the source has no function that the engine would replace, and no computed constant.
pub fn has_nothing_to_mutate(source: &str) -> bool {
    let tokens = code::tokens(source, Dialect::Rust);
    let words: Vec<_> = tokens.iter().map(|token| token.text).collect();
    let (mut at, mut methods_end) = (0, 0);
    while at < tokens.len() {
        at = match words[at..] {
            ["#", "!", "[", ..]
                if is_skip_attribute(&words[at + 2..code::index_after_group(&tokens, at + 2)]) =>
            {
                return is_outside_braces(&tokens[..at]);
            }
            ["#", "[", ..] => match code::index_after_group(&tokens, at + 1) {
                end if is_skip_attribute(&words[at + 1..end]) => index_after_item(&tokens, end),
                end => end,
            },
            ["impl", "Default", "for", ..] | ["macro_rules", "!", ..] => {
                index_after_item(&tokens, at)
            }
            ["impl" | "trait", ..] => {
                methods_end = methods_end.max(index_after_item(&tokens, at));
                at + 1
            }
            ["fn", name, ..] if name != "(" => match index_after_item(&tokens, at) {
                end if (name == "new" && at < methods_end)
                    || matches!(words[..end], [.., ";"] | [.., "{", "}"]) =>
                {
                    end
                }
                _ => return false,
            },
            ["const" | "static", _, ":", ..] if has_computed_value(&words[at..]) => return false,
            _ => at + 1,
        };
    }
    true
}

/// An inner attribute outside all braces applies to the complete file.
fn is_outside_braces(before: &[Token]) -> bool {
    before.iter().map(Token::depth_change).sum::<i32>() == 0
}

/// Whether cargo-mutants skips an item with this attribute, as it does for tests.
fn is_skip_attribute(attribute: &[&str]) -> bool {
    matches!(attribute, ["[", "cfg", "(", "test", ")", "]"] | [.., "test", "]"])
        || attribute.windows(4).any(|words| words == ["mutants", ":", ":", "skip"])
}

/// Returns the index after the `;` or the block that ends an item. If the enclosing block ends
/// first, returns the index of its closing bracket.
fn index_after_item(tokens: &[Token], mut at: usize) -> usize {
    while let Some(token) = tokens.get(at).filter(|token| token.depth_change() >= 0) {
        at = if token.depth_change() > 0 { code::index_after_group(tokens, at) } else { at + 1 };
        if matches!(token.text, ";" | "{") {
            break;
        }
    }
    at
}

fn has_computed_value(item: &[&str]) -> bool {
    let value: Vec<_> =
        item.iter().skip_while(|word| **word != "=").take_while(|word| **word != ";").collect();
    let is_operand = |word: &str| {
        word.ends_with(|character: char| character.is_alphanumeric() || character == ')')
    };
    value.windows(2).any(|pair| is_operand(pair[0]) && "+-*/%^&|<>".contains(pair[1]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn declarations_and_skipped_code_have_nothing_to_mutate() {
        for source in [
            "//! fn f() { 1 }\nmod a;\npub use a::{b, c};\npub const LOW: i32 = -1;\n\
             type F = fn(u8) -> u8;",
            "#[derive(Debug)]\nstruct A<'a>(&'a str);\n\
             trait T { fn f(&self) -> [u8; 2]; fn g() {} }",
            "impl A { pub fn new() -> Self { A } }\n\
             impl Default for A { fn default() -> Self { A } }",
            "#[cfg(test)]\nmod tests { fn helper() -> u8 { 1 } }\n\
             #[cfg_attr(test, mutants::skip)]\nfn f() { g() }",
            "#![mutants::skip]\nfn f() { g() }",
        ] {
            assert!(has_nothing_to_mutate(source), "{source}");
        }
    }

    #[test]
    fn a_function_body_or_a_computed_constant_is_mutable() {
        for source in [
            "fn f() -> u8 { 1 }",
            "impl A {}\nfn new() -> u8 { 1 }",
            "const HOUR: u32 = 60 * 60;",
            "#[cfg(test)]\nuse a::b;\nimpl A { fn f(&self) { if a { } } }",
            "struct A { #[cfg(test)] a: u8 }\nconst fn f() -> u8 { 1 }",
            "#[cfg(not(test))]\nfn f() { g() }",
        ] {
            assert!(!has_nothing_to_mutate(source), "{source}");
        }
    }
}
