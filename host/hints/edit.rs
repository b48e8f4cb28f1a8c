//! What a mutation changes, whatever the extent at which the engine gave it.

use super::code::{Code, Span};
use super::site::{LONGEST_TEXT, Site};
use super::words::Language;

pub struct Edit<'a> {
    /// The statement as it was.
    pub code: Code<'a>,
    pub original: Span,
    pub replacement: Code<'a>,
    pub change: Change<'a>,
    /// Whether the original is all that is left of its block, whose value it then is.
    pub is_result: bool,
}

pub enum Change<'a> {
    /// One token became another.
    Swap(usize, &'a str),
    /// A negation came or went at this token.
    Negation(usize),
    Removal(Span),
    /// With the tokens of the replacement that stand in.
    Replacement(Span, Span),
}

impl<'a> Edit<'a> {
    pub fn new(site: &'a Site, replacement: &'a str, language: Language) -> Option<Self> {
        let replacement =
            Code::new(Some(replacement).filter(|text| text.len() <= LONGEST_TEXT)?, language);
        let mut code = Code::new(&site.text, language);
        let original = mutated_tokens(&code, site).unwrap_or_else(|| {
            code = Code::new(&site.text[site.mutated.clone()], language);
            code.all()
        });
        if original.is_empty() {
            return None;
        }
        let change = small_change(&code, &original, &replacement)
            .or_else(|| change(&code, &original, &replacement))?;
        let is_result = site.ends_block && matches!(code.before(original.start), "" | "{");
        Some(Self { code, original, replacement, change, is_result })
    }

    /// The tokens that are no longer as they were.
    pub fn old(&self) -> Span {
        match &self.change {
            Change::Swap(at, _) | Change::Negation(at) => *at..at + 1,
            Change::Removal(old) | Change::Replacement(old, _) => old.clone(),
        }
    }
}

/// None if the mutated text is part of a token, such as an expression in a template string.
fn mutated_tokens(code: &Code, site: &Site) -> Option<Span> {
    let index = |offset| code.tokens.partition_point(|token| token.offset < offset);
    let span = index(site.mutated.start)..index(site.mutated.end);
    let last = code.tokens[span.clone()].last()?;
    let lead = &site.text[site.mutated.start..code.tokens[span.start].offset];
    (lead.trim().is_empty() && last.offset + last.text.len() <= site.mutated.end).then_some(span)
}

/// An engine that prints the mutated node anew adds and drops brackets and commas, so these are passed over.
fn small_change<'a>(code: &Code, original: &Span, replacement: &Code<'a>) -> Option<Change<'a>> {
    let telling = |code: &Code, span: Span| -> Vec<_> {
        span.filter(|at| !matches!(code.text(*at), "(" | ")" | "," | ";")).collect()
    };
    let (old, new) = (telling(code, original.clone()), telling(replacement, replacement.all()));
    let (head, tail) =
        shared(old.len(), new.len(), |a, b| code.text(old[a]) == replacement.text(new[b]));
    let negates = |word| matches!(word, "!" | "not");
    match (&old[head..old.len() - tail], &new[head..new.len() - tail]) {
        (&[at], &[]) if negates(code.text(at)) => Some(Change::Negation(at)),
        (&[], &[added]) if negates(replacement.text(added)) => {
            old.get(head).copied().map(Change::Negation)
        }
        // `f()` that became `true` is not a change of name.
        (&[at], &[new])
            if (code.text(at + 1) == "(") == (replacement.text(new + 1) == "(")
                || original.len() == 1 =>
        {
            Some(Change::Swap(at, replacement.text(new)))
        }
        _ => None,
    }
}

fn change<'a>(code: &Code, original: &Span, replacement: &Code) -> Option<Change<'a>> {
    let length = replacement.tokens.len();
    let is_same = |old, new| code.text(original.start + old) == replacement.text(new);
    // `a == true` that became `true` was replaced, and not shortened.
    let is_constant = length == 1 && replacement.is_constant(&(0..1)) && replacement.text(0) != ";";
    let (head, tail) = if is_constant { (0, 0) } else { shared(original.len(), length, is_same) };
    let (old, new) = (original.start + head..original.end - tail, head..length - tail);
    if old.is_empty() {
        return (!new.is_empty()).then(|| Change::Replacement(original.clone(), replacement.all()));
    }
    if new.is_empty() || (new.len() == 1 && matches!(replacement.text(head), ";" | "pass")) {
        return Some(Change::Removal(whole_item(code, &old, head).unwrap_or(old)));
    }
    Some(Change::Replacement(old, new))
}

/// `f(x.a, x.b)` that became `f(x.b)` lost `x.a,` and not `a, x.`.
fn whole_item(code: &Code, old: &Span, room: usize) -> Option<Span> {
    let shifts = (0..=room)
        .take_while(|by| *by == 0 || code.text(old.start - by) == code.text(old.end - by));
    shifts
        .map(|by| old.start - by..old.end - by)
        .find(|span| code.before(span.end) == "," && code.is_balanced(span))
}

/// How many items two lists share at their starts, and how many more at their ends.
fn shared(old: usize, new: usize, is_same: impl Fn(usize, usize) -> bool) -> (usize, usize) {
    let head = (0..old.min(new)).take_while(|at| is_same(*at, *at)).count();
    (head, (1..=old.min(new) - head).take_while(|back| is_same(old - back, new - back)).count())
}
