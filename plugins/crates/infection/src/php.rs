//! Just enough of PHP's syntax to find functions, and to compare a file with its reprint.

use mutjury_sdk::code::{self, Dialect, Token};

/// What the printer adds, drops, reorders or spells in its own way.
const RESTYLED: &str = "( ) [ ] { } ; , : \\ array list var public protected private static final abstract \
    readonly endif endfor endforeach endwhile endswitch int integer bool boolean float double";

pub fn tokens(source: &str) -> Vec<Token<'_>> {
    let start = source.find("<?").unwrap_or(source.len());
    let tokens = code::tokens(&source[start..], Dialect::Php).into_iter();
    tokens.map(|token| Token { offset: start + token.offset, ..token }).collect()
}

/// The name of each named function, with the offset of the line that declares it.
pub fn functions(source: &str) -> Vec<(usize, &str)> {
    let line_start = |offset: usize| source[..offset].rfind('\n').map_or(0, |end| end + 1);
    let tokens = tokens(source);
    let named = tokens.windows(3).filter(|it| it[0].text == "function" && it[1].is_word() && it[2].text == "(");
    named.map(|it| (line_start(it[0].offset), it[1].text)).collect()
}

/// Infection mutates only within functions, and finds nothing in a constructor that only keeps its arguments.
pub fn is_inert(source: &str) -> bool {
    let tokens = tokens(source);
    let words: Vec<_> = tokens.iter().map(|token| token.text).collect();
    (0..words.len()).all(|at| match words[at..] {
        ["fn", ..] | ["{" | "}" | ";", "get" | "set", "{" | "=>" | "(", ..] => false,
        ["function", ..] if at > 0 && words[at - 1] == "use" => true,
        ["function", name, ..] => match (at..words.len()).find(|&end| matches!(words[end], "{" | ";")) {
            Some(open) if words[open] == "{" => {
                let body = &words[open..code::past_group(&tokens, open)];
                body.len() == 2 || (name == "__construct" && only_assigns(body))
            }
            _ => true,
        },
        _ => true,
    })
}

fn only_assigns(body: &[&str]) -> bool {
    body.split(|word| matches!(*word, "{" | ";" | "}")).all(|statement| match statement {
        ["$this", "->", _, "=", value] => value.starts_with('$'),
        other => other.is_empty(),
    })
}

/// The names, operators and numbers of the code, which PHP-Parser's printer leaves as they are.
pub fn gist(source: &str) -> Vec<String> {
    let (mut gist, mut read_to) = (Vec::new(), 0);
    for token in tokens(source) {
        if token.offset < read_to || token.is_string() {
            continue;
        }
        if let Some((length, value)) = number(&source[token.offset..]) {
            read_to = token.offset + length;
            gist.push(value);
            continue;
        }
        match token.text.to_lowercase() {
            word if word == "elseif" => gist.extend(["else".into(), "if".into()]),
            word if RESTYLED.split(' ').any(|restyled| restyled == word) => {}
            word => gist.push(word),
        }
    }
    gist
}

/// The length and the value of the decimal number that starts the text: `0.00001` is reprinted as `1.0E-5`.
fn number(text: &str) -> Option<(usize, String)> {
    text.strip_prefix('.').unwrap_or(text).strip_prefix(|first: char| first.is_ascii_digit())?;
    let reach = text.find(|letter: char| !letter.is_ascii_digit() && !"._eE+-".contains(letter)).unwrap_or(text.len());
    let value = |length: usize| text[..length].replace('_', "").parse::<f64>().ok();
    (1..=reach.min(40)).rev().find_map(|length| Some((length, value(length)?.to_string())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_functions_with_behaviour_are_mutated() {
        for source in [
            "<?php use function a\\b; interface A { const B = 1 + 1; function c(int $d = 1): int; } # function() { 1; }",
            "<?php enum A: int { case B = 1; } return ['a' => true];",
            "<?php class A { function __construct(private B $b, $c) { $this->c = $c; } }",
        ] {
            assert!(is_inert(source), "{source}");
        }
        for source in [
            "<p>it's</p><?php function a() { return 1; } ?> it's",
            "<?php return ['a' => fn ($b) => $b];",
            "<?php class A { function __construct() { $this->b = 1; } }",
            "<?php class A { public int $b { get => $this->c + 1; } }",
        ] {
            assert!(!is_inert(source), "{source}");
        }
    }

    #[test]
    fn a_reprint_has_the_gist_of_its_source() {
        let source = "<?php\n// a\nif ($a < 1_000): f(\"$b\", (0.00001),); else if (NULL) new C; endif;\n";
        let reprint = "<?php\nif ($a < 1000) { f(\"{$b}\", 1.0E-5); } elseif (null) { new C(); }";
        assert_eq!(gist(source), gist(reprint));
        for (old, new) in [("< 1_000", "<= 1_000"), ("1_000", "1_001"), ("f(", "g(")] {
            assert_ne!(gist(&source.replace(old, new)), gist(reprint), "{new}");
        }
    }
}
