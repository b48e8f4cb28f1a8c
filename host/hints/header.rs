//! Reads the code that opens a block, such as an `if`, an `else` or a closure.

use super::facts::{self, Fact};
use crate::source::fragment::{Language, Precedence, Span, TokenList};

/// A block that runs only in some cases.
pub enum Branch {
    /// The block runs when these facts are true.
    When(Vec<Fact>),
    /// The block is an `else` whose `if` is on a line further up.
    Else,
}

/// The branch that a header opens, if it opens one.
pub fn branch(header: &TokenList) -> Option<Branch> {
    if let Some((condition, rest)) = last_condition(header) {
        // The header is like `if (a) { f(); } else {`.
        if header.text_before(rest.end - 1) == "else" {
            return Some(Branch::When(facts::for_condition(header, &condition, false)));
        }
        let is_finished = header.contains_any(rest, &["else", ";", "}"]);
        if is_finished {
            return None;
        }
        return Some(Branch::When(facts::for_condition(header, &condition, true)));
    }

    let opens_block = matches!(header.last_text(), "{" | ":");
    if !opens_block || header.contains_any(header.all(), &["if"]) {
        return None;
    }
    match first_keyword(header) {
        "else" => Some(Branch::Else),
        "catch" | "except" => Some(Branch::When(vec![Fact::Throws])),
        _ => None,
    }
}

/// The condition of the last `if` or `while` in a header, and the tokens after that condition.
pub fn last_condition(header: &TokenList) -> Option<(Span, Span)> {
    let keyword = header
        .all()
        .rfind(|index| matches!(header.text(*index), "if" | "elif" | "elseif" | "while"))?;
    let start = keyword + 1;
    let end = if let Some(closer) = header.partner(start)
        && header.text(closer) == ")"
        && header.precedence(closer) == Precedence::Boundary
    {
        closer + 1
    } else {
        // A condition without parentheses of its own is complete only if the block follows.
        let end = header.extend_right(start, Precedence::Assignment);
        if !matches!(header.text(end), "{" | ":") {
            return None;
        }
        end
    };
    let condition = header.without_parentheses(&(start..end));
    header.is_expression(&condition).then_some((condition, end..header.len()))
}

/// The first word, not counting a brace that closes the block before.
pub fn first_keyword<'a>(header: &TokenList<'a>) -> &'a str {
    if header.text(0) == "}" { header.text(1) } else { header.text(0) }
}

pub fn count_closures(header: &TokenList, span: Span) -> usize {
    span.filter(|index| marks_closure(header, *index)).count()
}

fn marks_closure(header: &TokenList, index: usize) -> bool {
    let is_boundary = header.precedence(index) == Precedence::Boundary;
    match (header.language, header.text(index)) {
        (Language::Rust, word) => matches!(word, "|" | "||") && is_boundary,
        (Language::Python, word) => word == "lambda",
        (_, "->") => is_boundary,
        (_, word) => matches!(word, "=>" | "function" | "func"),
    }
}
