//! Reads just enough of PHP's syntax to find functions, and to compare a file with its reprint by
//! PHP-Parser.

use mutjury_sdk::code::{self, Dialect, Token};

/// The tokens that PHP-Parser's printer may add, drop, reorder or spell differently.
const REFORMATTED_TOKENS: &str = "( ) [ ] { } ; , : \\ array list var public protected private \
    static final abstract readonly endif endfor endforeach endwhile endswitch int integer bool \
    boolean float double";

/// Splits a PHP file into tokens, from its first `<?`.
pub fn tokens(source: &str) -> Vec<Token<'_>> {
    let start = source.find("<?").unwrap_or(source.len());
    let tokens = code::tokens(&source[start..], Dialect::Php).into_iter();
    tokens.map(|token| Token { offset: start + token.offset, ..token }).collect()
}

/// Returns each named function as the offset of the line that declares it, and its name.
pub fn functions(source: &str) -> Vec<(usize, &str)> {
    let line_start = |offset: usize| source[..offset].rfind('\n').map_or(0, |end| end + 1);
    let tokens = tokens(source);
    let named = tokens
        .windows(3)
        .filter(|three| three[0].text == "function" && three[1].is_word() && three[2].text == "(");
    named.map(|three| (line_start(three[0].offset), three[1].text)).collect()
}

/// Returns the names, operators and numbers of the code, which PHP-Parser's printer preserves.
pub fn normalised_tokens(source: &str) -> Vec<String> {
    let (mut kept, mut number_end) = (Vec::new(), 0);
    for token in tokens(source) {
        if token.offset < number_end || token.is_string() {
            continue;
        }
        if let Some((length, value)) = leading_number(&source[token.offset..]) {
            number_end = token.offset + length;
            kept.push(value);
            continue;
        }
        match token.text.to_lowercase() {
            word if word == "elseif" => kept.extend(["else".into(), "if".into()]),
            word if REFORMATTED_TOKENS.split(' ').any(|reformatted| reformatted == word) => {}
            word => kept.push(word),
        }
    }
    kept
}

/// Returns the length and the value of the decimal number that starts the text. Values are compared
/// because `0.00001` is reprinted as `1.0E-5`.
fn leading_number(text: &str) -> Option<(usize, String)> {
    text.strip_prefix('.').unwrap_or(text).strip_prefix(|first: char| first.is_ascii_digit())?;
    let max_length = text
        .find(|character: char| !character.is_ascii_digit() && !"._eE+-".contains(character))
        .unwrap_or(text.len());
    let value = |length: usize| text[..length].replace('_', "").parse::<f64>().ok();
    (1..=max_length.min(40)).rev().find_map(|length| Some((length, value(length)?.to_string())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reprint_has_the_same_normalised_tokens_as_its_source() {
        let source =
            "<?php\n// a\nif ($a < 1_000): f(\"$b\", (0.00001),); else if (NULL) new C; endif;\n";
        let reprint = "<?php\nif ($a < 1000) { f(\"{$b}\", 1.0E-5); } elseif (null) { new C(); }";
        assert_eq!(normalised_tokens(source), normalised_tokens(reprint));
        for (old, new) in [("< 1_000", "<= 1_000"), ("1_000", "1_001"), ("f(", "g(")] {
            assert_ne!(
                normalised_tokens(&source.replace(old, new)),
                normalised_tokens(reprint),
                "{new}"
            );
        }
    }
}
