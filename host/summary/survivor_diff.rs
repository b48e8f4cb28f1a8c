//! Shows a mutant as its source line before and after the mutation.

use crate::model::{Mutant, Strings};
use crate::schema::SurvivorDiff;
use crate::source::parsed::{Edit, MutatedText, ParsedSource, SourceText, on_one_line};

/// The most characters of one side of a diff.
const MAX_WIDTH: usize = 100;
/// If a line must be cut, at least so many characters stay before the change.
const MIN_CONTEXT_WIDTH: usize = 30;

/// `described` is the edit that the description means, for a mutant that quotes no code. Without
/// that, returns `None` unless the file has the mutant's original at its position.
pub fn in_source(
    mutant: &Mutant,
    described: Option<&Edit>,
    strings: &Strings,
    text: &SourceText,
    parsed: Option<&ParsedSource>,
) -> Option<SurvivorDiff> {
    let mutated = text.mutated(mutant, strings).or(described.map(Edit::as_text))?;
    Some(diff(mutated, text, parsed))
}

/// Shows only the code that the engine quotes, for a mutant that is not found in its source.
pub fn of_quoted_code(mutant: &Mutant, strings: &Strings) -> Option<SurvivorDiff> {
    let (original, replacement) =
        strings.get(mutant.original).zip(strings.get(mutant.replacement))?;
    let mutated = MutatedText { bytes: 0..original.len(), replacement };
    Some(diff(mutated, &SourceText::new(original), None))
}

fn diff(mutated: MutatedText, text: &SourceText, parsed: Option<&ParsedSource>) -> SurvivorDiff {
    let MutatedText { bytes, replacement } = mutated;
    let lines = text.whole_lines(&bytes);
    let code_in = |bytes| match parsed {
        Some(parsed) => parsed.without_comments(&bytes),
        None => text.text[bytes].to_owned(),
    };
    let (head, tail) = (code_in(lines.start..bytes.start), code_in(bytes.end..lines.end));
    // A replacement may repeat the comments of the original, and then has line breaks too.
    let comments = parsed
        .iter()
        .filter(|_| replacement.contains('\n'))
        .flat_map(|parsed| parsed.comments_in(&bytes));
    let replacement = comments
        .filter(|it| it.len() > 2)
        .fold(replacement.to_owned(), |rest, comment| rest.replacen(comment, "", 1));

    let versions = [code_in(bytes), replacement].map(|code| [&*head, &code, &tail].concat());
    let [mut before, mut after] = versions.each_ref().map(|code| on_one_line(code));
    if before == after {
        [before, after] = versions.map(|code| code.trim().replace('\n', "\\n"));
    }
    let shared = before.chars().zip(after.chars()).take_while(|(old, new)| old == new).count();
    let is_change_visible = shared + MIN_CONTEXT_WIDTH < MAX_WIDTH
        || before.chars().count().max(after.chars().count()) <= MAX_WIDTH;
    let skipped = if is_change_visible { 0 } else { shared - MIN_CONTEXT_WIDTH };
    SurvivorDiff { before: cut(&before, skipped), after: cut(&after, skipped) }
}

/// Leaves out the first characters and those beyond the width, and marks each cut.
fn cut(line: &str, skipped: usize) -> String {
    let mut rest = line.chars().skip(skipped);
    let shown = String::from_iter(rest.by_ref().take(MAX_WIDTH));
    let mark = |is_cut: bool| if is_cut { "…" } else { "" };
    [mark(skipped > 0), &shown, mark(rest.next().is_some())].concat()
}
