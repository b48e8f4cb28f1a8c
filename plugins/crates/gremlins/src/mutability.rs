//! Recognises Go files in which Gremlins finds nothing to mutate.

use mutjury_sdk::code::{self, Dialect};

/// Gremlins mutates only operators, `break` and `continue`. A file without functions and without
/// operators has none of those.
pub fn has_nothing_to_mutate(source: &str) -> bool {
    let tokens = code::tokens(source, Dialect::Script);
    let has_function = tokens.iter().any(|token| token.text == "func" && token.starts_line);
    let mut is_in_value = false;
    let has_operator = tokens.windows(2).any(|pair| {
        let (before, text) = (&pair[0], pair[1].text);
        is_in_value = text == "=" || (is_in_value && !matches!(text, "type" | "var" | "const"));
        // A `*` after a name is a multiplication in a value, and a pointer type elsewhere.
        let ends_operand = before.is_word() || matches!(before.text, ")" | "]");
        match text {
            "*" => {
                before.text.starts_with(|first: char| first.is_ascii_digit())
                    || (is_in_value && ends_operand)
            }
            _ => {
                "+-/%<>&|^!".contains(text) || (before.text == "=" && matches!(text, "=" | "func"))
            }
        }
    });
    !has_function && !has_operator
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pointer_type_is_not_a_multiplication() {
        assert!(has_nothing_to_mutate("package a\nconst B = 1\ntype C struct { d *E }"));
        assert!(!has_nothing_to_mutate("package a\nconst B = c * d"));
        assert!(!has_nothing_to_mutate("package a\nfunc f() {}"));
    }
}
