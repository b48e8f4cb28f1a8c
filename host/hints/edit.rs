//! Works out which tokens a mutant changes. Engines differ in how much code they quote around a
//! change, from one operator to a whole line, and the edit is the same for all of them.

use super::site::{MAX_TEXT_LENGTH, Site};
use crate::source::fragment::{Language, Span, TokenList};

/// A mutant as a change to the tokens of one statement.
pub struct Edit<'a> {
    /// The statement before the mutation.
    pub code: TokenList<'a>,
    /// The tokens of `code` that the engine gave as the original.
    pub original: Span,
    pub replacement: TokenList<'a>,
    pub change: TokenChange<'a>,
    /// Whether the original reaches from the start of its statement to the end of its block. It
    /// then gives the block's value.
    pub is_block_value: bool,
}

/// The difference between the original and the replacement.
pub enum TokenChange<'a> {
    /// The token at this index became this word.
    Swap(usize, &'a str),
    /// The token at this index is a negation that was removed, or a negation was put before it.
    Negation(usize),
    Removal(Span),
    /// `old` is in the statement, and `new` is in the replacement.
    Replacement {
        old: Span,
        new: Span,
    },
}

impl<'a> Edit<'a> {
    /// Returns `None` if no token changes, the original has none, or the replacement is too long.
    pub fn new(site: &'a Site, replacement: &'a str, language: Language) -> Option<Self> {
        if replacement.len() > MAX_TEXT_LENGTH {
            return None;
        }
        let replacement = TokenList::new(replacement, language);
        let mut code = TokenList::new(&site.text, language);
        let original = match mutated_tokens(&code, site) {
            Some(span) => span,
            None => {
                code = TokenList::new(&site.text[site.mutated.clone()], language);
                code.all()
            }
        };
        if original.is_empty() {
            return None;
        }
        let change = change_of_one_token(&code, &original, &replacement)
            .or_else(|| larger_change(&code, &original, &replacement))?;
        let is_block_value =
            site.ends_block && matches!(code.text_before(original.start), "" | "{");
        Some(Self { code, original, replacement, change, is_block_value })
    }

    /// The tokens of the statement that are changed.
    pub fn changed_tokens(&self) -> Span {
        match &self.change {
            TokenChange::Swap(index, _) | TokenChange::Negation(index) => *index..index + 1,
            TokenChange::Removal(old) | TokenChange::Replacement { old, .. } => old.clone(),
        }
    }
}

/// Returns `None` if the mutated text is part of a token, such as an expression in a template
/// string.
fn mutated_tokens(code: &TokenList, site: &Site) -> Option<Span> {
    let first_token_from = |offset| code.tokens.partition_point(|token| token.offset < offset);
    let span = first_token_from(site.mutated.start)..first_token_from(site.mutated.end);
    let tokens = &code.tokens[span.clone()];
    let (first, last) = (tokens.first()?, tokens.last()?);
    let starts_at_token = site.text[site.mutated.start..first.offset].trim().is_empty();
    let ends_at_token = last.offset + last.text.len() <= site.mutated.end;
    (starts_at_token && ends_at_token).then_some(span)
}

fn change_of_one_token<'a>(
    code: &TokenList,
    original: &Span,
    replacement: &TokenList<'a>,
) -> Option<TokenChange<'a>> {
    let old = significant_tokens(code, original.clone());
    let new = significant_tokens(replacement, replacement.all());
    let (prefix, suffix) = common_prefix_and_suffix(old.len(), new.len(), |in_old, in_new| {
        code.text(old[in_old]) == replacement.text(new[in_new])
    });
    match (&old[prefix..old.len() - suffix], &new[prefix..new.len() - suffix]) {
        (&[removed], &[]) if is_negation(code.text(removed)) => {
            Some(TokenChange::Negation(removed))
        }
        (&[], &[added]) if is_negation(replacement.text(added)) => {
            Some(TokenChange::Negation(*old.get(prefix)?))
        }
        (&[removed], &[added]) => {
            // `f()` that became `true` is not a change of name.
            let was_call = code.text(removed + 1) == "(";
            let is_call = replacement.text(added + 1) == "(";
            let is_swap = was_call == is_call || original.len() == 1;
            is_swap.then(|| TokenChange::Swap(removed, replacement.text(added)))
        }
        _ => None,
    }
}

/// An engine that prints the mutated node from its syntax tree adds and drops parentheses and
/// separators, so those are left out.
fn significant_tokens(code: &TokenList, span: Span) -> Vec<usize> {
    span.filter(|index| !matches!(code.text(*index), "(" | ")" | "," | ";")).collect()
}

fn is_negation(word: &str) -> bool {
    matches!(word, "!" | "not")
}

fn larger_change<'a>(
    code: &TokenList,
    original: &Span,
    replacement: &TokenList,
) -> Option<TokenChange<'a>> {
    // `a == true` that became `true` was replaced, and not shortened.
    let is_one_constant =
        replacement.len() == 1 && replacement.is_constant(&(0..1)) && replacement.text(0) != ";";
    let (prefix, suffix) = if is_one_constant {
        (0, 0)
    } else {
        common_prefix_and_suffix(original.len(), replacement.len(), |in_old, in_new| {
            code.text(original.start + in_old) == replacement.text(in_new)
        })
    };
    let old = original.start + prefix..original.end - suffix;
    let new = prefix..replacement.len() - suffix;

    let is_empty_statement = new.len() == 1 && matches!(replacement.text(prefix), ";" | "pass");
    if old.is_empty() && new.is_empty() {
        None
    } else if old.is_empty() {
        // Tokens were only inserted, so the whole original counts as changed.
        Some(TokenChange::Replacement { old: original.clone(), new: replacement.all() })
    } else if new.is_empty() || is_empty_statement {
        Some(TokenChange::Removal(align_with_list_item(code, &old, prefix).unwrap_or(old)))
    } else {
        Some(TokenChange::Replacement { old, new })
    }
}

/// Shifts a removal to the left until it is an item of a list with its comma. `f(x.a, x.b)` that
/// became `f(x.b)` lost `x.a,` and not `a, x.`.
fn align_with_list_item(code: &TokenList, removed: &Span, max_shift: usize) -> Option<Span> {
    for shift in 0..=max_shift {
        let shifted = removed.start - shift..removed.end - shift;
        let leaves_same_code = shift == 0 || code.text(shifted.start) == code.text(shifted.end);
        if !leaves_same_code {
            return None;
        }
        if code.text_before(shifted.end) == "," && code.is_balanced(&shifted) {
            return Some(shifted);
        }
    }
    None
}

/// How many items two lists share at their starts, and how many more at their ends. `is_same`
/// takes an index into each list.
fn common_prefix_and_suffix(
    old_length: usize,
    new_length: usize,
    is_same: impl Fn(usize, usize) -> bool,
) -> (usize, usize) {
    let shorter = old_length.min(new_length);
    let prefix = (0..shorter).take_while(|index| is_same(*index, *index)).count();
    let suffix = (1..=shorter - prefix)
        .take_while(|from_end| is_same(old_length - from_end, new_length - from_end))
        .count();
    (prefix, suffix)
}
