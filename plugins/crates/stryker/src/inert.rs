//! Recognises source that holds only types, re-exports, constants and comments.

use mutjury_sdk::code::{self, Dialect, Token};
use mutjury_sdk::script;

pub fn is_inert(path: &str, source: &str) -> bool {
    match path.rsplit_once('.') {
        Some((_, extension @ ("cs" | "scala"))) => only_declares(source, extension == "scala"),
        _ => script::is_inert(path, source),
    }
}

/// For C# and Scala, both of which also allow statements outside any function.
fn only_declares(source: &str, signs_mark_variance: bool) -> bool {
    let tokens = code::tokens(source, Dialect::Script);
    let computes = |token: &Token| {
        token.is_string()
            || matches!(token.text, "=" | "=>" | "return" | "if" | "while")
            || "+-/%!&|^".contains(token.text)
    };
    // A name that is declared has a type or a keyword before it, and one that is called has not.
    let is_call = |at: usize| match &tokens[..at] {
        [.., before, name] => name.starts_line || matches!(before.text, ";" | "{" | "}" | "." | "await" | "new"),
        _ => true,
    };
    let opens_body = |at: usize| match &tokens[at + 1..] {
        [next, rest @ ..] if next.text == "where" => {
            rest.iter().find(|it| matches!(it.text, ";" | "{")).is_some_and(|it| it.text == "{")
        }
        after => after.first().is_some_and(|next| next.text == "{"),
    };
    !tokens.iter().enumerate().any(|(at, token)| match token.text {
        "(" => is_call(at),
        ")" => opens_body(at),
        // The variance of a type parameter, as in `Map[K, +V]`.
        "+" | "-" if signs_mark_variance && matches!(tokens[..at].last(), Some(Token { text: "[" | ",", .. })) => false,
        _ => computes(token),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn csharp_is_inert_without_bodies() {
        assert!(is_inert("A.cs", "namespace N; public interface IA { int F(int x); }"));
        assert!(is_inert("A.cs", "interface IA { void F<T>(T x) where T : IB; }\nrecord R(int X);"));
        for source in [
            "class A { int F(int x) => x + 1; }",
            "class A { void F<T>(T x) where T : class { throw x; } }",
            "class A { public A(int x) : base(x) { throw x; } }",
            "class A(int x) : B(x, -x);",
            "Run(a > b);",
            "using System;\nawait Host.Run(a > b);",
        ] {
            assert!(!is_inert("A.cs", source), "{source}");
        }
    }

    #[test]
    fn scala_is_inert_without_statements() {
        assert!(is_inert("A.scala", "import a.*\ncase class A(x: Int)\ntrait B { def f(x: Int): Int }"));
        assert!(is_inert("A.scala", "trait Codec[-A, +B] { def run(a: A): B }"));
        for source in ["object A { run(a > b) }", "object A { run(a, -b) }", "object A { a + b }"] {
            assert!(!is_inert("A.scala", source), "{source}");
        }
    }
}
