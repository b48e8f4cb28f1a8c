//! Turns words into tokens, which know how tightly they bind and which bracket they pair with.

use super::words::{Language, is_literal, is_name, words};

/// How far a `<` is followed to see whether it opens type arguments.
const MAX_TYPE_TOKENS: usize = 24;

/// How tightly a token binds, from the loosest to the tightest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    /// A keyword or punctuation that no expression reaches across.
    Boundary,
    Assignment,
    /// The operator `??`.
    Coalescing,
    Or,
    And,
    /// Python's `not`. A `!` binds like an operand.
    Not,
    Comparison,
    Bitwise,
    Sum,
    Product,
    Power,
    /// Any part of an operand: a name, a literal, a dot, a prefix operator or a value's brackets.
    Operand,
}

pub struct FragmentToken<'a> {
    pub text: &'a str,
    pub follows_space: bool,
    pub precedence: Precedence,
    /// For a bracket, the index of the matching bracket.
    pub partner: Option<usize>,
}

impl Precedence {
    /// The precedence that a word has when it stands between two values.
    pub fn of(word: &str) -> Self {
        match word {
            "," | ";" | ":" | "?" | "=>" | "->" | ".." | "..=" => Self::Boundary,
            "(" | ")" | "[" | "]" | "{" | "}" => Self::Boundary,
            "if" | "elif" | "elseif" | "else" | "switch" | "catch" => Self::Boundary,
            "while" | "for" | "foreach" => Self::Boundary,
            "return" | "yield" | "throw" | "raise" | "assert" => Self::Boundary,
            "??" => Self::Coalescing,
            "||" | "or" => Self::Or,
            "&&" | "and" => Self::And,
            "not" => Self::Not,
            "<" | "<=" | ">" | ">=" | "==" | "!=" | "===" | "!==" | "<=>" => Self::Comparison,
            "is" | "is not" | "in" | "not in" | "instanceof" => Self::Comparison,
            "|" | "^" | "&" | "&^" | "<<" | ">>" | ">>>" => Self::Bitwise,
            "+" | "-" => Self::Sum,
            "*" | "/" | "//" | "%" => Self::Product,
            "**" => Self::Power,
            _ if word.ends_with('=') => Self::Assignment,
            _ => Self::Operand,
        }
    }

    pub fn is_operator(self) -> bool {
        !matches!(self, Self::Boundary | Self::Operand)
    }
}

pub fn tokenize(source: &str, language: Language) -> Vec<FragmentToken<'_>> {
    let mut tokens = Vec::new();
    for (offset, text) in words(source, language) {
        let follows_space = source[..offset].ends_with(char::is_whitespace);
        let precedence = Precedence::of(text);
        tokens.push(FragmentToken { text, follows_space, precedence, partner: None });
    }
    pair_brackets(&mut tokens);
    for index in 0..tokens.len() {
        correct_precedence(&mut tokens, index, language);
    }
    tokens
}

fn pair_brackets(tokens: &mut [FragmentToken]) {
    let mut unclosed = Vec::new();
    for index in 0..tokens.len() {
        if matches!(tokens[index].text, "(" | "[" | "{") {
            unclosed.push(index);
        } else if matches!(tokens[index].text, ")" | "]" | "}")
            && let Some(opener) = unclosed.pop()
        {
            tokens[opener].partner = Some(index);
            tokens[index].partner = Some(opener);
        }
    }
}

/// Corrects the precedence of a token whose meaning depends on its neighbours. The tokens before it
/// have been corrected already.
fn correct_precedence(tokens: &mut [FragmentToken], index: usize, language: Language) {
    let FragmentToken { text, precedence, follows_space, partner, .. } = tokens[index];
    let (previous, follows_value) = match tokens[..index].last() {
        Some(previous) => (previous.text, ends_value(previous)),
        None => ("", false),
    };
    let is_rust = language == Language::Rust;

    if matches!(text, "(" | "[" | "{")
        && let Some(closer) = partner
        && brackets_belong_to_value(tokens, index, closer)
    {
        tokens[index].precedence = Precedence::Operand;
        tokens[closer].precedence = Precedence::Operand;
    } else if text == "<" && !follows_space && (previous == "::" || is_name(previous)) {
        let length = type_arguments_length(&tokens[index..]).unwrap_or(0);
        for token in &mut tokens[index..index + length] {
            token.precedence = Precedence::Operand;
        }
    } else if is_rust
        && matches!(text, "|" | "||")
        && precedence != Precedence::Boundary
        && (!follows_value || previous == "move")
    {
        mark_closure_parameters(&mut tokens[index..]);
    } else if is_part_of_operand(&tokens[index], previous, follows_value, language) {
        tokens[index].precedence = Precedence::Operand;
    } else if precedence == Precedence::Operand
        && follows_value
        && is_keyword_or_type(previous, text)
    {
        tokens[index - 1].precedence = Precedence::Boundary;
    }
}

fn ends_value(token: &FragmentToken) -> bool {
    token.precedence == Precedence::Operand
        && !matches!(token.text, "(" | "[" | "{" | "!" | "&" | "*" | "-")
}

/// Whether a word that is elsewhere an operator or a keyword is only part of an operand here.
fn is_part_of_operand(
    token: &FragmentToken,
    previous: &str,
    follows_value: bool,
    language: Language,
) -> bool {
    match token.text {
        "?" => language == Language::Rust,
        // Without a space it accesses a member, as in `p->x`.
        "->" => !token.follows_space,
        // These are prefixes unless they follow a value.
        "+" | "-" | "*" | "**" | "&" | "&&" | "<" => !follows_value,
        // A member may have the name of a keyword, as in `promise.catch`.
        word => is_name(word) && matches!(previous, "." | "?." | "::"),
    }
}

/// The first of two words in a row is a keyword or a type, as in `let x`, `int x` or `case 1`,
/// unless one of them is a keyword that belongs to an expression.
fn is_keyword_or_type(word: &str, next: &str) -> bool {
    let is_in_expression =
        matches!(word, "as" | "await" | "new" | "typeof" | "mut") || next == "as";
    is_name(word) && (is_name(next) || is_literal(next)) && !is_in_expression
}

/// Makes boundaries of the bars around a Rust closure's parameters. `tokens` starts at the first.
fn mark_closure_parameters(tokens: &mut [FragmentToken]) {
    tokens[0].precedence = Precedence::Boundary;
    if tokens[0].text == "|"
        && let Some(closing_bar) = tokens[1..].iter_mut().find(|token| token.text == "|")
    {
        closing_bar.precedence = Precedence::Boundary;
    }
}

/// False for the braces of a block, and for the parentheses of `if`, `while` and the like.
fn brackets_belong_to_value(tokens: &[FragmentToken], opener: usize, closer: usize) -> bool {
    let previous = tokens[..opener].last();
    if tokens[opener].text == "{" {
        return previous.is_some_and(|token| {
            matches!(token.text, "(" | "[" | "," | ":" | "?" | "return")
                || token.precedence.is_operator()
        });
    }
    if !previous.is_some_and(is_control_keyword) {
        return true;
    }
    // In `if (a + b) > c:` the expression goes on after the parentheses.
    tokens.get(closer + 1).is_some_and(|next| next.text == "." || next.precedence.is_operator())
}

fn is_control_keyword(token: &FragmentToken) -> bool {
    token.precedence == Precedence::Boundary
        && matches!(token.text, "if" | "elseif" | "while" | "for" | "foreach" | "switch" | "catch")
}

/// How many tokens there are in type arguments such as `<T, Vec<U>>`. Returns `None` if the `<`
/// that starts `tokens` is a comparison.
fn type_arguments_length(tokens: &[FragmentToken]) -> Option<usize> {
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate().take(MAX_TYPE_TOKENS) {
        match token.text {
            "<" => depth += 1,
            ">" | ">>" | ">>>" => depth -= token.text.len() as i32,
            "," | "." | "::" | "[" | "]" | "&" | "|" | "'" | "?" => {}
            word if is_name(word) && token.precedence == Precedence::Operand => {}
            _ => return None,
        }
        if depth <= 0 {
            // `f(a<b, c>d)` has two comparisons.
            let is_operand_next = tokens.get(index + 1).is_some_and(|next| {
                !next.follows_space && (is_name(next.text) || is_literal(next.text))
            });
            return if is_operand_next { None } else { Some(index + 1) };
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn operators(source: &str, language: Language) -> Vec<&str> {
        let tokens = tokenize(source, language).into_iter();
        tokens.filter(|token| token.precedence.is_operator()).map(|token| token.text).collect()
    }

    #[test]
    fn the_brackets_of_type_arguments_are_not_comparisons() {
        assert_eq!(operators("size<Item>(x) <= 3", Language::Script), ["<="]);
        assert_eq!(operators("f(a<b, c>d)", Language::Script), ["<", ">"]);
    }

    #[test]
    fn prefixes_and_the_bars_of_a_closure_are_not_operators() {
        assert_eq!(operators("any(|x| *x > -1 || &a == b)", Language::Rust), [">", "||", "=="]);
    }
}
