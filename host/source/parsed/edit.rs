//! Finds the smallest piece of code that a mutant changes. Engines differ in how much code they
//! quote around a change, from one operator to whole lines, and the edit is the same for all.

use super::{Call, Code, Function, Kind, MutatedText, ParsedSource, boolean_in, is_null};
use std::ops::Range;

/// Code of more bytes is not searched for the part of it that changed.
const MAX_SEARCHED_BYTES: usize = 20_000;
#[rustfmt::skip]
const OPERATOR_WORDS: [&str; 7] = ["and", "or", "in", "notin", "is", "isnot", "instanceof"];

/// A mutant as the replacement of one node.
pub struct Edit<'a> {
    pub code: Code<'a>,
    /// What takes the place of `code`. It is empty if that is removed.
    pub new: String,
}

/// Code without its white space, parentheses and separators. An engine that prints a mutant from
/// its own syntax tree adds and drops those.
struct BareText {
    text: String,
    /// For each byte of `text`, its offset in the code.
    offsets: Vec<usize>,
}

impl<'a> Edit<'a> {
    /// Returns `None` if the replacement is the same as the original.
    pub fn new(source: &'a ParsedSource, mutated: &MutatedText) -> Option<Self> {
        let MutatedText { bytes, replacement } = mutated;
        if let Some(body) = body_with_statements_at(source, bytes) {
            return Some(Self { code: body, new: replacement.to_string() });
        }
        let changed = changed_bytes(&source.text, mutated)?;
        let around = source.code_around(&changed);
        let code = enclosing_literal(around).unwrap_or(around);

        // The node and the engine's quote may each reach beyond the other, where nothing changed.
        let own = code.bytes();
        let both = own.start.min(bytes.start)..own.end.max(bytes.end);
        let text =
            [&source.text[both.start..bytes.start], replacement, &source.text[bytes.end..both.end]];
        let text = text.concat();
        let new = text.get(own.start - both.start..text.len().checked_sub(both.end - own.end)?)?;

        let mut edit = Self { code, new: new.trim().into() };
        while let Some(smaller) = edit.of_one_part() {
            edit = smaller;
        }
        while let Some(larger) = edit.of_negated_operation() {
            edit = larger;
        }
        if BareText::new(&edit.new).text.is_empty() && edit.new != "()" || edit.new == "pass" {
            edit.new.clear();
        }
        Some(edit)
    }

    pub fn is_removal(&self) -> bool {
        self.new.is_empty()
    }

    /// The edit as a change of text. If a call is removed, its whole statement is removed.
    pub fn as_text(&self) -> MutatedText<'_> {
        let statement = self.code.parent().filter(|it| self.is_removal() && it.is(Kind::Statement));
        MutatedText { bytes: statement.unwrap_or(self.code).bytes(), replacement: &self.new }
    }

    /// The text of some code around the edit, as the mutant has it.
    pub fn applied_to(&self, outer: Code) -> String {
        let (text, own, outer) = (&self.code.source.text, self.code.bytes(), outer.bytes());
        [&text[outer.start..own.start], &self.new, &text[own.end..outer.end]].concat()
    }

    /// Whether the edit puts a `!` or a `not` before its code.
    pub fn adds_negation(&self) -> bool {
        let (old, new) = (BareText::new(self.code.text()), BareText::new(&self.new));
        matches!(new.text.strip_suffix(&old.text), Some("!" | "not"))
    }

    /// The value that the edit gives its code as a condition, whatever the operands are.
    pub fn forced_value(&self) -> Option<bool> {
        let (old, new) = (BareText::new(self.code.text()), BareText::new(&self.new));
        match new.text.strip_prefix(&old.text) {
            Some("andFalse") => Some(false),
            Some("orTrue") => Some(true),
            _ => boolean_in(&self.new),
        }
    }

    /// Whether this part of the edit's code is all that is left of it.
    pub fn keeps_only(&self, part: Code) -> bool {
        BareText::new(part.text()).text == BareText::new(&self.new).text
    }

    /// The same edit as the replacement of one child or token, if the others stay as they are.
    fn of_one_part(&self) -> Option<Self> {
        if !self.can_be_narrowed() {
            return None;
        }
        let (old, new) = (BareText::new(self.code.text()), BareText::new(&self.new));
        let same_start = common_length(old.text.bytes(), new.text.bytes());
        let same_end = common_length(old.text.bytes().rev(), new.text.bytes().rev());

        let mut candidates = Vec::new();
        for part in self.code.parts() {
            let bare_offset =
                |offset| old.offsets.partition_point(|own| own + self.code.bytes().start < offset);
            let (start, end) = (bare_offset(part.bytes().start), bare_offset(part.bytes().end));
            let after = old.text.len() - end;
            let fits = start <= same_start && after <= same_end && start + after <= new.text.len();
            if fits
                && start < end
                && let Some(bare) = new.text.get(start..new.text.len() - after)
            {
                let is_operator = bare.chars().all(|it| "+-*/%<>=!&|^?.~".contains(it))
                    || OPERATOR_WORDS.contains(&bare);
                // Inserted text could be counted to either of its neighbours.
                let is_token = part.is(Kind::Token);
                let rank = (bare.is_empty(), is_token && is_operator, is_token == is_operator);
                candidates.push((
                    rank,
                    part,
                    new.with_punctuation(&self.new, start..start + bare.len()),
                ));
            }
        }
        let (_, code, new) = candidates.into_iter().max_by_key(|(rank, ..)| *rank)?;
        Some(Self { code, new: new.into() })
    }

    /// The same edit of the operation that starts with this code. Unlike `!`, a `not` that is put
    /// before `a < b` applies to all of it, and ends only at an `and`, an `or` or an `if`.
    fn of_negated_operation(&self) -> Option<Self> {
        if !self.new.starts_with("not ") || !self.adds_negation() {
            return None;
        }
        let code = self.code.parent()?;
        let is_operation = match code.kind() {
            Kind::Binary => !code.binary().is_some_and(|(_, word, _)| matches!(word, "and" | "or")),
            kind => matches!(kind, Kind::Call | Kind::Member | Kind::Index),
        };
        let has_same_start = code.bytes().start == self.code.bytes().start;
        (is_operation && has_same_start).then(|| Self { code, new: self.applied_to(code) })
    }

    /// False if the new code is about the node as a whole, although it may share text with a part.
    fn can_be_narrowed(&self) -> bool {
        let Self { code, new } = self;
        if code.text().len().max(new.len()) > MAX_SEARCHED_BYTES {
            return false;
        }
        if code.is(Kind::Group) {
            return true;
        }
        if BareText::new(new).text.is_empty() {
            return code.is(Kind::Arguments);
        }
        let keeps_receiver =
            Call::of(*code).and_then(|call| call.receiver).is_some_and(|it| self.keeps_only(it));
        !(is_atom(*code)
            || is_null(new)
            || matches!(new.as_str(), "{}" | "[]")
            || keeps_receiver
            || self.adds_negation()
            || self.forced_value().is_some())
    }
}

impl BareText {
    fn new(code: &str) -> Self {
        let mut bare = Self { text: String::new(), offsets: Vec::new() };
        for (offset, character) in code.char_indices() {
            if !character.is_whitespace() && !"(),;".contains(character) {
                bare.text.push(character);
                bare.offsets.extend(offset..offset + character.len_utf8());
            }
        }
        bare
    }

    /// The part of `code` that these bytes of the bare text came from, with its own parentheses.
    fn with_punctuation<'a>(&self, code: &'a str, bytes: Range<usize>) -> &'a str {
        if bytes.is_empty() {
            return "";
        }
        let end = self.offsets.get(bytes.end).copied().unwrap_or(code.len());
        let mut text = &code[self.offsets[bytes.start]..end];
        loop {
            text = text.trim_end_matches(|last: char| last.is_whitespace() || "(,;".contains(last));
            match text.strip_suffix(')') {
                Some(rest) if text.matches(')').count() > text.matches('(').count() => text = rest,
                _ => return text,
            }
        }
    }
}

/// The braced body of a function, if these bytes are exactly its statements.
fn body_with_statements_at<'a>(source: &'a ParsedSource, bytes: &Range<usize>) -> Option<Code<'a>> {
    let mut blocks = source.code_around(bytes).upwards().filter(|code| code.is(Kind::Block));
    let block = blocks.next().filter(|block| block.text().starts_with('{'))?;
    let (first, last) = (block.children().next()?, block.last_child()?);
    let is_whole = (first.bytes().start..last.bytes().end) == *bytes && !last.is(Kind::Return);
    (is_whole && Function::with_body(block).is_some()).then_some(block)
}

/// The bytes that differ, and one more character on each side as far as the quote reaches.
fn changed_bytes(text: &str, mutated: &MutatedText) -> Option<Range<usize>> {
    let (old, new) = (text.get(mutated.bytes.clone())?, mutated.replacement);
    if old == new {
        return None;
    }
    let start = old.floor_char_boundary(common_length(old.bytes(), new.bytes()));
    let same_end = common_length(old[start..].bytes().rev(), new[start..].bytes().rev());
    let end = old.ceil_char_boundary(old.len() - same_end);

    let is_visible = |character: char| !character.is_whitespace();
    let before = old[..start].rfind(is_visible).or_else(|| old.find(is_visible))?;
    let after = old[end..].find(is_visible).map_or(old.trim_end().len(), |offset| end + offset + 1);
    Some(mutated.bytes.start + before..mutated.bytes.start + old.ceil_char_boundary(after))
}

/// The string or the regular expression of which this code is a piece of text.
fn enclosing_literal(code: Code<'_>) -> Option<Code<'_>> {
    let is_piece = |piece: &Code| matches!(piece.kind(), Kind::Token | Kind::Other);
    let literal = code.upwards().find(|outer| !is_piece(outer))?;
    matches!(literal.kind(), Kind::Text | Kind::Regex).then_some(literal)
}

/// Whether the code has no part that a hint could speak of.
fn is_atom(code: Code) -> bool {
    match code.kind() {
        Kind::Text => {
            !code.children().any(|it| matches!(it.kind(), Kind::Interpolation | Kind::Text))
        }
        kind => matches!(kind, Kind::Token | Kind::Regex | Kind::Name | Kind::Number),
    }
}

fn common_length(one: impl Iterator<Item = u8>, other: impl Iterator<Item = u8>) -> usize {
    one.zip(other).take_while(|(one, other)| one == other).count()
}
