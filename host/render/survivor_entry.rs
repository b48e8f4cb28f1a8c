//! One survivor as a list shows it, with its code cut down to short excerpts.

use super::filters;
use crate::schema::{Cause, Survivor};

/// The most characters in an excerpt of code.
const MAX_CODE_WIDTH: usize = 60;
const MAX_DESCRIPTION_WIDTH: usize = 120;
/// Longer code is cut down to its change and some context.
const MAX_UNCUT_WIDTH: usize = 40;
/// A cut leaves from one to two times so many characters on its side of the change.
const MIN_CONTEXT_WIDTH: usize = 12;

/// A survivor in a list. Each of its texts is on one line.
pub struct SurvivorEntry<'a> {
    pub survivor: &'a Survivor<'a>,
    pub change: ChangeExcerpt,
    /// How many other survivors of the same source line this entry stands for.
    pub more_on_line: usize,
    /// How many other survivors with the same cause this entry stands for.
    pub same_cause: usize,
}

/// What a mutant changes, cut down to fit in a list.
pub struct ChangeExcerpt {
    pub original: Option<String>,
    pub replacement: Option<String>,
    /// Words for the change, for when the original or the replacement is unknown.
    pub description: String,
}

/// A survivor as one sentence of plain text, for a format that gives its place separately.
#[derive(askama::Template)]
#[template(path = "survivor.txt")]
pub struct PlainSentence<'a> {
    pub entry: &'a SurvivorEntry<'a>,
}

/// A survivor's place and change, on one line.
#[derive(askama::Template)]
#[template(path = "survivor-line.txt")]
pub struct SurvivorLine<'a> {
    entry: SurvivorEntry<'a>,
}

/// How many characters an excerpt leaves out at the start and at the end.
#[derive(Clone, Copy, Default)]
struct Cuts {
    start: usize,
    end: usize,
}

impl<'a> SurvivorEntry<'a> {
    pub fn new(survivor: &'a Survivor<'a>, more_on_line: usize) -> Self {
        let description = survivor.description.as_deref().or(survivor.mutator.as_deref());
        let (original, replacement) =
            (survivor.original.as_deref(), survivor.replacement.as_deref());
        // The engine may quote nothing, or only an operator, which says little without its line.
        let is_bare =
            original.is_none_or(|code| !code.contains(char::is_alphabetic) || code.contains('\n'));
        let change = match survivor.diff.as_ref().filter(|_| is_bare) {
            Some(diff) => ChangeExcerpt::new(Some(&diff.before), Some(&diff.after), description),
            None => ChangeExcerpt::new(original, replacement, description),
        };
        Self { survivor, change, more_on_line, same_cause: 0 }
    }

    pub fn with_same_cause(self, same_cause: usize) -> Self {
        Self { same_cause, ..self }
    }

    /// How many survivors the entry stands for, including its own.
    pub fn survivors(&self) -> u64 {
        (1 + self.more_on_line + self.same_cause) as u64
    }

    /// The cause, if the entry stands for several survivors that have it.
    pub fn cause(&self) -> Option<&Cause> {
        self.survivor.cause.as_ref().filter(|_| self.same_cause > 0)
    }

    /// The code before and after the mutation. Without the source, it is what the engine quotes.
    pub fn diff(&self) -> Option<(&str, &str)> {
        match &self.survivor.diff {
            Some(diff) => Some((&diff.before, &diff.after)),
            None => self.change.original.as_deref().zip(self.change.replacement.as_deref()),
        }
    }
}

impl<'a> SurvivorLine<'a> {
    pub fn new(survivor: &'a Survivor<'a>) -> Self {
        Self { entry: SurvivorEntry::new(survivor, 0) }
    }
}

impl ChangeExcerpt {
    pub fn new(original: Option<&str>, replacement: Option<&str>, words: Option<&str>) -> Self {
        let description = on_one_line(words.or(replacement).unwrap_or_default());
        let (original, replacement) = (original.map(on_one_line), replacement.map(on_one_line));
        let cuts = match (&original, &replacement) {
            (Some(original), Some(replacement)) => cuts_around_change(original, replacement),
            _ => Cuts::default(),
        };
        Self {
            original: original.map(|code| excerpt(&code, cuts, MAX_CODE_WIDTH)),
            replacement: replacement.map(|code| excerpt(&code, cuts, MAX_CODE_WIDTH)),
            description: excerpt(&description, Cuts::default(), MAX_DESCRIPTION_WIDTH),
        }
    }
}

fn on_one_line(code: &str) -> Vec<char> {
    let lines: Vec<_> = code.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    lines.join(" ").chars().collect()
}

/// What can be cut from both versions of the code, because they share it.
fn cuts_around_change(old: &[char], new: &[char]) -> Cuts {
    if old.len().max(new.len()) <= MAX_UNCUT_WIDTH {
        return Cuts::default();
    }
    let prefix = shared_start(old.iter(), new.iter());
    let (old_rest, new_rest) = (&old[prefix.len()..], &new[prefix.len()..]);
    let reversed_suffix = shared_start(old_rest.iter().rev(), new_rest.iter().rev());
    Cuts { start: cut_length(&prefix), end: cut_length(&reversed_suffix) }
}

fn shared_start<'a, I: Iterator<Item = &'a char>>(old: I, new: I) -> Vec<char> {
    old.zip(new).take_while(|(old, new)| old == new).map(|(old, _)| *old).collect()
}

/// How many characters to cut from the start of text that leads up to the change. The cut falls
/// after a space if one is near.
fn cut_length(shared: &[char]) -> usize {
    let most = shared.len().saturating_sub(MIN_CONTEXT_WIDTH);
    let least = most.saturating_sub(MIN_CONTEXT_WIDTH);
    match (least..most).rfind(|index| shared[*index] == ' ') {
        Some(space) => space + 1,
        None => least,
    }
}

/// At most `width` characters of the code, with an ellipsis wherever something is left out.
fn excerpt(code: &[char], cuts: Cuts, width: usize) -> String {
    let end = (code.len() - cuts.end).min(cuts.start + width);
    let mut excerpt = String::new();
    if cuts.start > 0 {
        excerpt.push('…');
    }
    excerpt.extend(&code[cuts.start..end]);
    if end < code.len() {
        excerpt.push('…');
    }
    excerpt
}

#[cfg(test)]
mod tests {
    use super::*;

    fn excerpts(old: &str, new: &str) -> [String; 2] {
        let (old, new) = (on_one_line(old), on_one_line(new));
        let cuts = cuts_around_change(&old, &new);
        [old, new].map(|code| excerpt(&code, cuts, MAX_CODE_WIDTH))
    }

    #[test]
    fn short_code_is_shown_in_full_on_one_line() {
        assert_eq!(excerpts("{\n\n  save(a);\n}", "{}"), ["{ save(a); }", "{}"]);
    }

    #[test]
    fn long_code_is_cut_between_words_on_both_sides_of_its_change() {
        let old = "one two three four five six < seven eight nine ten eleven";
        assert_eq!(
            excerpts(old, &old.replace('<', ">=")),
            ["…four five six < seven eight…", "…four five six >= seven eight…"]
        );
    }

    #[test]
    fn a_long_change_is_cut_by_characters_and_not_by_bytes() {
        assert_eq!(excerpts(&"é".repeat(61), "0"), ["é".repeat(60) + "…", "0".into()]);
    }
}
