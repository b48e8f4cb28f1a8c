//! Finds binary and assignment operators, which are all that Mutasaurus mutates.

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_operator_is_found_past_brackets_and_comments() {
        assert_eq!(find_next(") /* - */ // +\n >>= 1"), Some((16, ">>=")));
        assert_eq!(find_next("===-1"), Some((0, "===")));
    }
}
