//! Recognises source files that contain only types, re-exports, constants and comments.

use mutjury_sdk::code::{self, Dialect, Token};
use mutjury_sdk::script;

pub fn has_nothing_to_mutate(path: &str, source: &str) -> bool {
    match path.rsplit_once('.') {
        Some((_, extension @ ("cs" | "scala"))) => {
            has_only_declarations(source, extension == "scala")
        }
        _ => script::has_nothing_to_mutate(path, source),
    }
}

/// Checks C# or Scala, which both allow statements outside any function.
fn has_only_declarations(source: &str, signs_mark_variance: bool) -> bool {
    let tokens = code::tokens(source, Dialect::Script);
    let computes = |token: &Token| {
        token.is_string()
            || matches!(token.text, "=" | "=>" | "return" | "if" | "while")
            || "+-/%!&|^".contains(token.text)
    };
    // A declared name has a type or a keyword before it, and a called name does not.
    let is_call = |at: usize| match &tokens[..at] {
        [.., before, name] => {
            name.starts_line || matches!(before.text, ";" | "{" | "}" | "." | "await" | "new")
        }
        _ => true,
    };
    let opens_body = |at: usize| match &tokens[at + 1..] {
        [next, rest @ ..] if next.text == "where" => rest
            .iter()
            .find(|token| matches!(token.text, ";" | "{"))
            .is_some_and(|token| token.text == "{"),
        after => after.first().is_some_and(|next| next.text == "{"),
    };
    !tokens.iter().enumerate().any(|(at, token)| match token.text {
        "(" => is_call(at),
        ")" => opens_body(at),
        // In Scala this sign is the variance of a type parameter, as in `Map[K, +V]`.
        "+" | "-"
            if signs_mark_variance
                && matches!(tokens[..at].last(), Some(Token { text: "[" | ",", .. })) =>
        {
            false
        }
        _ => computes(token),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn csharp_without_bodies_has_nothing_to_mutate() {
        assert!(has_nothing_to_mutate(
            "A.cs",
            "namespace N; public interface IA { int F(int x); }"
        ));
        assert!(has_nothing_to_mutate(
            "A.cs",
            "interface IA { void F<T>(T x) where T : IB; }\nrecord R(int X);"
        ));
        for source in [
            "class A { int F(int x) => x + 1; }",
            "class A { void F<T>(T x) where T : class { throw x; } }",
            "class A { public A(int x) : base(x) { throw x; } }",
            "class A(int x) : B(x, -x);",
            "Run(a > b);",
            "using System;\nawait Host.Run(a > b);",
        ] {
            assert!(!has_nothing_to_mutate("A.cs", source), "{source}");
        }
    }

    #[test]
    fn scala_without_statements_has_nothing_to_mutate() {
        assert!(has_nothing_to_mutate(
            "A.scala",
            "import a.*\ncase class A(x: Int)\ntrait B { def f(x: Int): Int }"
        ));
        assert!(has_nothing_to_mutate("A.scala", "trait Codec[-A, +B] { def run(a: A): B }"));
        for source in ["object A { run(a > b) }", "object A { run(a, -b) }", "object A { a + b }"] {
            assert!(!has_nothing_to_mutate("A.scala", source), "{source}");
        }
    }
}
