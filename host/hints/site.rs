//! Finds a mutant in its source, and the statement around it. Nothing here reads more than a few short lines.

use super::code::ELLIPSIS;
use super::tokens::Rank;
use super::words::{Language, words};
use crate::model::Mutant;

/// A longer line is generated or minified, and is not read.
const LONGEST_LINE: usize = 400;
/// Of a mutant's own text, in bytes.
pub const LONGEST_TEXT: usize = 2000;
/// How far a statement is followed, up and down.
const LINES_AROUND: usize = 8;

#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub lines: &'a [&'a str],
    pub language: Language,
}

/// A statement, and the bytes of it that were mutated.
pub struct Site {
    pub text: String,
    pub mutated: std::ops::Range<usize>,
    /// The index of the statement's first line. None if the source is not at hand, or is another.
    pub line: Option<usize>,
    /// Whether a block ends with the mutated text.
    pub ends_block: bool,
}

impl Site {
    pub fn alone(original: &str) -> Self {
        let text = abridged(original);
        Self { mutated: 0..text.len(), text, line: None, ends_block: false }
    }

    /// For a mutant that has only a line. Where its text is known, that must stand there.
    pub fn line(source: Source, mutant: &Mutant, original: Option<&str>) -> Option<Self> {
        let line = source.line(mutant.start.line?.get() as usize - 1)?.trim();
        let stands = original
            .is_none_or(|text| text.lines().next().is_some_and(|head| line.contains(head.trim())));
        Self::find(source, mutant, line).filter(|_| stands)
    }

    pub fn find(source: Source, mutant: &Mutant, original: &str) -> Option<Self> {
        let first = mutant.start.line?.get() as usize - 1;
        let (line, head) =
            (source.line(first)?, original.split('\n').next().filter(|head| !head.is_empty())?);
        let column = mutant.start.column.map(|column| column.get() as usize - 1);
        let at_column = column.and_then(|column| Some(line.char_indices().nth(column)?.0));
        // Whole lines come with the column of their first difference, or with none.
        let is_certain = |at: &usize| {
            line.trim() == head.trim() || column.is_none() && line.rfind(head) == Some(*at)
        };
        let offset = at_column
            .filter(|at| line[*at..].starts_with(head))
            .or_else(|| line.find(head).filter(is_certain))?;

        let (last, tail) =
            original.split('\n').enumerate().last().map(|(count, tail)| (first + count, tail))?;
        let rest = if last == first {
            &line[offset + head.len()..]
        } else {
            source.line(last)?.strip_prefix(tail)?
        };
        let (top, bottom) = (source.top(first), source.bottom(last));
        let lead: String = source.lines[top..first]
            .iter()
            .flat_map(|line| [line, "\n"])
            .chain([&line[..offset]])
            .collect();
        let trail: String =
            source.lines[last + 1..=bottom].iter().flat_map(|line| ["\n", line]).collect();
        let mut following = [rest]
            .into_iter()
            .chain((last + 1..).map_while(|at| source.line(at)).take(LINES_AROUND));
        let next_word = following.find_map(|line| words(line, source.language).next());
        let original = abridged(original);
        Some(Self {
            mutated: lead.len()..lead.len() + original.len(),
            text: lead + &original + rest + &trail,
            line: Some(top),
            ends_block: next_word.is_some_and(|(_, word)| word == "}"),
        })
    }
}

/// Of a long block or list only the brackets matter.
pub fn abridged(text: &str) -> String {
    match (text.chars().next(), text.chars().next_back()) {
        _ if text.len() <= LONGEST_TEXT => text.into(),
        (Some(opener @ ('{' | '[')), Some(closer @ ('}' | ']'))) => {
            format!("{opener}{ELLIPSIS}{closer}")
        }
        _ => ELLIPSIS.into(),
    }
}

impl<'a> Source<'a> {
    pub fn line(&self, at: usize) -> Option<&'a str> {
        self.lines.get(at).copied().filter(|line| line.len() <= LONGEST_LINE)
    }

    /// The first line of the statement that holds this one.
    pub fn top(&self, line: usize) -> usize {
        let mut top = line;
        for above in (line.saturating_sub(LINES_AROUND)..line).rev() {
            let Some(link) = self.link(above) else { break };
            // A comma joins the arguments of a call, and not the members of a block.
            if (link != "," && top == above + 1) || self.leaves_bracket_open(above) {
                top = above;
            }
        }
        top
    }

    pub fn bottom(&self, line: usize) -> usize {
        (line..line + LINES_AROUND)
            .find(|at| self.link(*at).is_none())
            .unwrap_or(line + LINES_AROUND)
    }

    /// The word that carries a statement from this line to the next.
    fn link(&self, at: usize) -> Option<&'a str> {
        let (line, next) = (self.line(at)?.trim(), self.line(at + 1)?.trim());
        if line.ends_with([';', '{']) || line.ends_with("*/") {
            return None;
        }
        let is_operator = |word| Rank::of(word).is_operator();
        let (last, first) =
            (words(line, self.language).last()?.1, words(next, self.language).next()?.1);
        // Without a space after it, an operator is a prefix.
        let is_infix = (is_operator(first) || matches!(first, "?" | ":"))
            && next.split(' ').next() == Some(first);
        if matches!(first, ")" | "]" | "." | "?." | "&&" | "||") || (is_infix && first != "not") {
            return Some(first);
        }
        // A `>` is more often the end of a tag or a type.
        (matches!(last, "(" | "[" | "," | "." | "\\") || (is_operator(last) && last != ">"))
            .then_some(last)
    }

    fn leaves_bracket_open(&self, at: usize) -> bool {
        let depth =
            |(_, word)| i32::from(matches!(word, "(" | "[")) - i32::from(matches!(word, ")" | "]"));
        words(self.lines[at], self.language).map(depth).sum::<i32>() > 0
    }
}
