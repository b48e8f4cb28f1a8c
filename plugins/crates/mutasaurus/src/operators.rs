//! Finds binary and assignment operators, which are all that Mutasaurus mutates.

use mutjury_sdk::code::{self, Dialect, Token};

// Across both lists, an operator comes before any shorter operator that it starts with.
const COMPOUND_ASSIGNMENTS: &str = ">>>= <<= >>= **= ||= &&= ??= += -= *= /= %= |= ^= &=";
const OTHER_OPERATORS: &str = "=== !== == != <= >= ** + - * / % < > = in";

/// Finds the operator after an operand, past any closing parentheses and comments. Returns its
/// distance in bytes, and the operator.
pub fn find_next(after_operand: &str) -> Option<(usize, &'static str)> {
    let mut rest = after_operand;
    loop {
        rest = rest
            .trim_start_matches(|character: char| character.is_whitespace() || character == ')');
        rest = match rest.get(..2) {
            Some("//") => rest.split_once('\n')?.1,
            Some("/*") => rest.split_once("*/")?.1,
            _ => break,
        };
    }
    let operator = COMPOUND_ASSIGNMENTS
        .split(' ')
        .chain(OTHER_OPERATORS.split(' '))
        .find(|operator| rest.starts_with(operator))?;
    Some((after_operand.len() - rest.len(), operator))
}

/// Returns the kind of syntax node that has this operator, which serves as the mutator's name.
pub fn mutator_name(operator: &str) -> &'static str {
    let assigns =
        operator == "=" || COMPOUND_ASSIGNMENTS.split(' ').any(|assignment| assignment == operator);
    if assigns { "AssignmentExpression" } else { "BinaryExpression" }
}

/// Whether the source may contain an operator. Returns true when unsure, so default values, fields
/// and JSX count as operators too.
pub fn may_contain_any(source: &str) -> bool {
    let tokens = code::tokens(source, Dialect::Script);
    let (mut is_declaring, mut open_generics) = (false, 0);
    for (at, token) in tokens.iter().enumerate() {
        let before = at.checked_sub(1).map_or("", |before| tokens[before].text);
        let after = tokens.get(at + 1);
        is_declaring &= !token.starts_line;
        match token.text {
            "const" | "let" | "var" | "type"
                if before != "." && after.is_some_and(|next| next.text != "=") =>
            {
                is_declaring = true
            }
            ";" => is_declaring = false,
            "=" if std::mem::take(&mut is_declaring) => {}
            "<" if !is_between_spaces(source, token) => open_generics += 1,
            ">" if open_generics > 0 => open_generics -= 1,
            "*" if matches!(before, "import" | "export" | "type" | "function" | "yield") => {}
            "-" if matches!(before, "=" | "(" | "[" | "," | ":" | "return") => {}
            "=" | "<" | ">" | "+" | "-" | "*" | "/" | "%" => return true,
            text if text.starts_with('`') && interpolates_operator(text) => return true,
            _ => {}
        }
    }
    open_generics > 0
}

fn is_between_spaces(source: &str, token: &Token) -> bool {
    source[..token.offset].ends_with(' ')
        && source[token.offset + 1..].starts_with(char::is_whitespace)
}

fn interpolates_operator(template: &str) -> bool {
    template.split("${").skip(1).any(|rest| match rest.split_once('}') {
        Some((code, _)) => code.contains(['=', '<', '>', '+', '-', '*', '/', '%', '{']),
        None => true,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_operator_is_found_past_brackets_and_comments() {
        assert_eq!(find_next(") /* - */ // +\n >>= 1"), Some((16, ">>=")));
        assert_eq!(find_next("===-1"), Some((0, "===")));
    }

    #[test]
    fn declarations_generics_and_calls_contain_no_operator() {
        let source = "import * as a from './a-b.ts';\n\
            export const f = async (x: Map<A, B[]>): Promise<void> => {\n  \
            const { y } = await a.g(`${x} + 1`, -1);\n  return y && x;\n};";
        assert!(!may_contain_any(source));
        for code in [
            "a = 1",
            "const a = b + 1",
            "let a\na = 1",
            "f(a<b)",
            "f(a > b)",
            "`${a * 2}`",
            "a.type = 1",
        ] {
            assert!(may_contain_any(code), "{code}");
        }
    }
}
