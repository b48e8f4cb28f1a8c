//! Recognises Java and Kotlin files that contain only types, constants and fields.

use mutjury_sdk::code::{self, Dialect, Token};

pub fn java_has_nothing_to_mutate(source: &str) -> bool {
    let tokens = code::tokens(source, Dialect::Jvm);
    let words: Vec<_> = tokens.iter().map(|token| token.text).collect();
    // The two flags describe the declaration that the scan is in.
    let (mut at, mut is_type, mut is_static) = (0, false, false);
    // An interface's fields are static without saying so.
    let has_instances = words.iter().any(|word| matches!(*word, "class" | "enum" | "record"));
    while at < words.len() {
        let mut next = at + 1;
        match words[at..] {
            [".", "class", ..] => next += 1,
            ["class" | "interface" | "enum" | "module", ..]
                if tokens.get(next).is_some_and(Token::is_word) =>
            {
                is_type = true
            }
            ["record", _, "(" | "<", ..] if tokens[next].is_word() => is_type = true,
            ["@", _, "(", ..] => next = code::index_after_group(&tokens, at + 2),
            ["static", ..] => is_static = true,
            ["{", ..] if !is_type => {
                (next, is_static) = (code::index_after_group(&tokens, at), false);
                if !only_assigns(&tokens[at..next]) {
                    return false;
                }
            }
            ["{" | "}" | ";", ..] => (is_type, is_static) = (false, false),
            // PIT does not mutate static initialisers.
            ["=", ..]
                if has_instances
                    && !is_static
                    && computes(tokens[next..].iter().take_while(|token| token.text != ";")) =>
            {
                return false;
            }
            ["->", ..] => return false,
            _ => {}
        }
        at = next;
    }
    true
}

pub fn kotlin_has_nothing_to_mutate(source: &str) -> bool {
    let tokens = code::tokens(source, Dialect::Jvm);
    // `keyword` is the last keyword that started a declaration outside all parentheses.
    let (mut keyword, mut depth) = ("", 0);
    // A `const` is skipped, because the compiler computes its value.
    let mut const_end = 0;
    for (at, token) in tokens.iter().enumerate() {
        match token.text {
            _ if at < const_end => {}
            "const" => {
                const_end = at
                    + 1
                    + tokens[at + 1..]
                        .iter()
                        .take_while(|next| !next.starts_line && !matches!(next.text, ";" | "}"))
                        .count()
            }
            // This finds the arguments of a superclass or of an enum entry.
            "(" if keyword != "fun"
                && call_arguments(&tokens, at).is_some_and(|group| computes(group.iter())) =>
            {
                return false;
            }
            "(" | ")" => depth += token.depth_change(),
            "class" if at > 0 && tokens[at - 1].text == ":" => {}
            "class" | "interface" | "object" | "fun" | "val" | "var" | "get" | "set" | "init"
            | "constructor" | "by"
                if depth == 0 =>
            {
                keyword = token.text
            }
            "{" if depth == 0 && matches!(keyword, "class" | "interface" | "object") => {
                keyword = ""
            }
            "{" | "if" | "+" | "/" | "%" => return false,
            "=" if depth == 0 && matches!(keyword, "fun" | "get" | "set") => return false,
            "=" if computes(assigned_value(&tokens[at + 1..])) => return false,
            _ => {}
        }
    }
    true
}

/// Returns the tokens after an opening parenthesis, up to and including the closing one, if they
/// are the arguments of a call. Parameters have types, and so contain a `:`.
fn call_arguments<'t, 's>(tokens: &'t [Token<'s>], open: usize) -> Option<&'t [Token<'s>]> {
    let group = tokens.get(open + 1..code::index_after_group(tokens, open))?;
    let is_call = tokens[..open].last().is_some_and(Token::is_word)
        && !matches!(&tokens[..open], [.., before_name, _] if before_name.text == "@");
    Some(group).filter(|group| is_call && group.iter().all(|token| token.text != ":"))
}

/// Whether a block only assigns, as most constructors do, or is the list of an array's items.
fn only_assigns(block: &[Token]) -> bool {
    block.windows(2).all(|pair| match (pair[0].text, pair[1].text) {
        (_, "return" | "assert") | ("=", "=") => false,
        (before, "(") => {
            matches!(before, "super" | "this")
                || before.ends_with("Error")
                || before.ends_with("Exception")
        }
        (_, "." | "," | "=" | ";" | ")" | "{" | "}") => true,
        _ => pair[1].is_word() || pair[1].is_string(),
    })
}

/// Returns the tokens that follow a `=` in Kotlin, up to the next parameter or line.
fn assigned_value<'t, 's>(rest: &'t [Token<'s>]) -> impl Iterator<Item = &'t Token<'s>> {
    let mut depth = 0;
    let is_part_of_value = move |(at, token): &(usize, &Token)| {
        let ends = depth == 0
            && (matches!(token.text, "," | ";")
                || (token.starts_line && *at > 0 && !continues_expression(token)));
        depth += token.depth_change();
        !ends && depth >= 0
    };
    rest.iter().enumerate().take_while(is_part_of_value).map(|(_, token)| token)
}

fn continues_expression(token: &Token) -> bool {
    matches!(token.text, "." | "?" | "&" | "|")
}

/// Whether a value is more than literals, names and calls.
fn computes<'t, 's: 't>(value: impl Iterator<Item = &'t Token<'s>>) -> bool {
    let is_plain = |token: &&Token| token.is_word() || token.is_plain_string();
    let is_test = |token: &Token| matches!(token.text, "in" | "is" | "instanceof");
    let text: String = value
        .map(|token| if is_plain(&token) && !is_test(token) { "a" } else { token.text })
        .collect();
    text.trim_start_matches('-')
        .replace("<>", "")
        .contains(|character| !"a.,()[]{}".contains(character))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn java_without_behaviour_has_nothing_to_mutate() {
        for source in [
            "@Deprecated(since = \"2\") package a;",
            "import a.*; @A({B.class}) interface C<T extends D<?>> { int E = 1; \
             List<T> f(int x) throws G; }",
            "final class A { static final int HOUR = 60 * 60; static final int[] B = {1, 2}; \
             private A() {} }",
            "enum A { B(1), C(2); final int d; A(int d) { this.d = d; } }",
            "interface A { int HOUR = 60 * 60; }",
            "final class A { static final int B = 1; \
             private A() { throw new AssertionError(); } }",
            "record A(int b, @C(d = 1) String e) implements F {}",
            "class A extends Exception { List<B> b = new ArrayList<>(); int c = -1; \
             A(String m) { super(m); } }",
        ] {
            assert!(java_has_nothing_to_mutate(source), "{source}");
        }
        for source in [
            "interface A { default int f() { return b; } }",
            "class A { @B(C.class) void f(R record) { g(); } }",
            "class A { static final F f = x -> x; }",
            "class A { static A() {} boolean b = c > d; }",
            "record A(int b) { A { if (b < 0) throw new E(); } }",
            "class A { void f() { b++; } }",
            "enum A { B { int f() { return 1; } } }",
        ] {
            assert!(!java_has_nothing_to_mutate(source), "{source}");
        }
    }

    #[test]
    fn kotlin_without_behaviour_has_nothing_to_mutate() {
        for source in [
            "import a.*\ninterface A { fun f(b: Int = 1): List<*>?\n val c: (Int) -> Unit }",
            "data class A(val b: Int = -1, val c: String? = null) : D {\n \
             companion object { const val E = \"e\" } }",
            "enum class A(val b: Int) { C(1), D(2) }",
            "const val HOUR = 60 * 60 + 1\n@A(b = 1) class C : D(1, \"e\")",
        ] {
            assert!(kotlin_has_nothing_to_mutate(source), "{source}");
        }
        for source in [
            "class A\nfun f() { g() }",
            "fun f() = g()",
            "class A { init { f() } }",
            "val a = b > c",
            "val a get() = b",
            "class A(b: Int) : C(b * 2 - 1, b > 3)",
            "val a = b in 1..c",
            "val a = b\n  .compareTo(c) > 0",
            "const val A = 1\nval b = c * 2",
        ] {
            assert!(!kotlin_has_nothing_to_mutate(source), "{source}");
        }
    }
}
