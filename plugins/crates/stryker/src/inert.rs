//! Recognises source that holds only types, re-exports, constants and comments.

use mutjury_sdk::code::{self, Dialect};
use mutjury_sdk::script;

pub fn is_inert(path: &str, source: &str) -> bool {
    match path.rsplit_once('.') {
        Some((_, "cs" | "scala")) => has_no_bodies(source),
        _ => script::is_inert(path, source),
    }
}

fn has_no_bodies(source: &str) -> bool {
    let tokens = code::tokens(source, Dialect::Script);
    let opens_body = tokens.windows(2).any(|pair| (pair[0].text, pair[1].text) == (")", "{"));
    !opens_body && !tokens.iter().any(|token| token.is_string() || matches!(token.text, "=" | "=>" | "return"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn csharp_is_inert_without_bodies() {
        assert!(is_inert("A.cs", "namespace N; public interface IA { int F(int x); }"));
        assert!(!is_inert("A.cs", "class A { int F(int x) => x + 1; }"));
    }
}
