//! Gives each word its part in an expression: how tightly it binds, and which bracket it pairs with.

use super::words::{Language, is_literal, is_name, words};

const LONGEST_TYPE: usize = 24;

/// From the loosest to the tightest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Rank {
    /// No expression reaches across it.
    Stop,
    Assign,
    Fallback,
    Or,
    And,
    Not,
    Compare,
    Bits,
    Sum,
    Product,
    Power,
    Operand,
}

pub struct Token<'a> {
    pub text: &'a str,
    pub offset: usize,
    pub follows_space: bool,
    pub rank: Rank,
    /// The index of the other bracket.
    pub partner: Option<usize>,
}

impl Rank {
    /// Of a word that stands between two values.
    pub fn of(word: &str) -> Self {
        match word {
            "," | ";" | ":" | "?" | "=>" | "->" | ".." | "..=" | "(" | ")" | "[" | "]" | "{"
            | "}" => Self::Stop,
            "if" | "elif" | "elseif" | "else" | "while" | "for" | "foreach" | "switch"
            | "catch" => Self::Stop,
            "return" | "yield" | "throw" | "raise" | "assert" => Self::Stop,
            "??" => Self::Fallback,
            "||" | "or" => Self::Or,
            "&&" | "and" => Self::And,
            "not" => Self::Not,
            "<" | "<=" | ">" | ">=" | "==" | "!=" | "===" | "!==" | "<=>" => Self::Compare,
            "is" | "is not" | "in" | "not in" | "instanceof" => Self::Compare,
            "|" | "^" | "&" | "&^" | "<<" | ">>" | ">>>" => Self::Bits,
            "+" | "-" => Self::Sum,
            "*" | "/" | "//" | "%" => Self::Product,
            "**" => Self::Power,
            _ if word.ends_with('=') => Self::Assign,
            _ => Self::Operand,
        }
    }

    pub fn is_operator(self) -> bool {
        !matches!(self, Self::Stop | Self::Operand)
    }
}

pub fn tokens(source: &str, language: Language) -> Vec<Token<'_>> {
    let token = |(offset, text)| {
        let follows_space = source[..offset].ends_with(char::is_whitespace);
        Token { text, offset, follows_space, rank: Rank::of(text), partner: None }
    };
    let mut tokens: Vec<_> = words(source, language).map(token).collect();
    pair_brackets(&mut tokens);
    for at in 0..tokens.len() {
        rank_in_context(&mut tokens, at, language);
    }
    tokens
}

fn pair_brackets(tokens: &mut [Token]) {
    let mut unclosed = Vec::new();
    for at in 0..tokens.len() {
        if matches!(tokens[at].text, "(" | "[" | "{") {
            unclosed.push(at);
        } else if matches!(tokens[at].text, ")" | "]" | "}")
            && let Some(opener) = unclosed.pop()
        {
            (tokens[opener].partner, tokens[at].partner) = (Some(at), Some(opener));
        }
    }
}

fn rank_in_context(tokens: &mut [Token], at: usize, language: Language) {
    let Token { text, rank, follows_space, partner, .. } = tokens[at];
    let (previous, previous_rank) =
        at.checked_sub(1).map_or(("", Rank::Stop), |it| (tokens[it].text, tokens[it].rank));
    let follows_value = previous_rank == Rank::Operand
        && !matches!(previous, "(" | "[" | "{" | "!" | "&" | "*" | "-");

    match (text, partner) {
        ("(" | "[" | "{", Some(closer)) if holds_value(tokens, at, closer) => {
            (tokens[at].rank, tokens[closer].rank) = (Rank::Operand, Rank::Operand);
        }
        ("<", _) if !follows_space && (previous == "::" || is_name(previous)) => {
            let length = type_arguments_length(&tokens[at..]).unwrap_or(0);
            tokens[at..at + length].iter_mut().for_each(|token| token.rank = Rank::Operand);
        }
        // The parameters of a closure.
        ("|" | "||", _)
            if language == Language::Rust
                && rank != Rank::Stop
                && (!follows_value || previous == "move") =>
        {
            let length = tokens[at + 1..]
                .iter()
                .position(|it| text == "|" && it.text == "|")
                .map_or(0, |it| it + 1);
            (tokens[at].rank, tokens[at + length].rank) = (Rank::Stop, Rank::Stop);
        }
        ("?", _) if language == Language::Rust => tokens[at].rank = Rank::Operand,
        ("->", _) if !follows_space => tokens[at].rank = Rank::Operand,
        ("+" | "-" | "*" | "**" | "&" | "&&" | "<", _) if !follows_value => {
            tokens[at].rank = Rank::Operand
        }
        _ if is_name(text) && matches!(previous, "." | "?." | "::") => {
            tokens[at].rank = Rank::Operand
        }
        // The first of two words in a row is a keyword or a type, as in `let x`, `int x` or `case 1`.
        _ if rank == Rank::Operand
            && (is_name(text) || is_literal(text))
            && is_name(previous)
            && follows_value =>
        {
            let binds = |word| matches!(word, "as" | "await" | "new" | "typeof" | "mut");
            if !binds(previous) && text != "as" {
                tokens[at - 1].rank = Rank::Stop;
            }
        }
        _ => {}
    }
}

/// Not so for a block, or for the brackets that belong to `if` and its kin.
fn holds_value(tokens: &[Token], opener: usize, closer: usize) -> bool {
    let previous = tokens[..opener].last();
    if tokens[opener].text == "{" {
        let leads_value = |it: &Token| matches!(it.text, "(" | "[" | "," | ":" | "?" | "return");
        return previous.is_some_and(|it| leads_value(it) || it.rank.is_operator());
    }
    let is_control = |it: &Token| {
        it.rank == Rank::Stop
            && matches!(it.text, "if" | "elseif" | "while" | "for" | "foreach" | "switch" | "catch")
    };
    let goes_on = |it: &Token| it.text == "." || it.rank.is_operator();
    !previous.is_some_and(is_control) || tokens.get(closer + 1).is_some_and(goes_on)
}

/// How many tokens there are in `<T, Vec<U>>`. None if the `<` compares.
fn type_arguments_length(tokens: &[Token]) -> Option<usize> {
    let mut depth = 0;
    for (at, token) in tokens.iter().enumerate().take(LONGEST_TYPE) {
        depth += match token.text {
            "<" => 1,
            ">" | ">>" | ">>>" => -(token.text.len() as i32),
            "," | "." | "::" | "[" | "]" | "&" | "|" | "'" | "?" => 0,
            word if is_name(word) && token.rank == Rank::Operand => 0,
            _ => return None,
        };
        if depth <= 0 {
            let is_operand =
                |next: &Token| !next.follows_space && (is_name(next.text) || is_literal(next.text));
            return (!tokens.get(at + 1).is_some_and(is_operand)).then_some(at + 1);
        }
    }
    None
}
