//! Compares two lists of tokens, and tells which lines of the new one differ.

use super::markers::MarkerEffect;
use super::outline::{Token, TokenKind};
use imara_diff::{Algorithm, Diff, InternedInput};
use std::collections::BTreeSet;
use std::hash::Hash;
use std::ops::Range;

/// A diff can take quadratic time, so a longer run of lines or tokens counts as replaced.
const MAX_COMPARED_ITEMS: usize = 10_000;

/// How the new tokens differ from the old ones. All lines are those of the new file.
#[derive(Default)]
pub struct TokenDiff {
    /// The lines that gained or lost a token.
    pub changed_lines: BTreeSet<u32>,
    /// For each place where whole lines were removed, the line of the code before it.
    pub removals: BTreeSet<u32>,
    /// The lines from which mutation is switched off, and was not before.
    pub switched_off: BTreeSet<u32>,
}

/// Lines are matched first, because a diff of tokens alone would piece an unchanged line together
/// from the similar lines around it. Comparing the tokens of the remaining lines then tells a real
/// change from a line that was only broken differently.
pub fn compare(old: &[Token], new: &[Token]) -> TokenDiff {
    let (old_lines, new_lines) = (line_starts(old), line_starts(new));
    let mut diff = TokenDiff::default();
    for (removed, added) in differences(line_keys(old, &old_lines), line_keys(new, &new_lines)) {
        let removed = &old[old_lines[removed.start]..old_lines[removed.end]];
        let added = new_lines[added.start]..new_lines[added.end];
        diff.compare_lines(removed, new, added);
    }
    diff
}

impl TokenDiff {
    /// `old` are the tokens of some whole lines, and `new[replacement]` those that replace them.
    fn compare_lines(&mut self, old: &[Token], new: &[Token], replacement: Range<usize>) {
        let new_keys = new[replacement.clone()].iter().map(Token::key);
        for (removed, added) in differences(old.iter().map(Token::key), new_keys) {
            let added = replacement.start + added.start..replacement.start + added.end;
            let line_before = new[..added.start].last().map_or(1, |token| token.line);
            for token in &new[added.clone()] {
                self.changed_lines.insert(token.line);
                if is_off_marker(token) {
                    self.switched_off.insert(token.line);
                }
            }
            if removed.is_empty() {
                continue;
            }

            // The rest of a line that lost tokens has changed too.
            let shares_line =
                |one: usize| old.get(one + 1).is_some_and(|b| b.line == old[one].line);
            let keeps_start = removed.start > 0 && shares_line(removed.start - 1);
            let keeps_end = shares_line(removed.end - 1);
            if keeps_start {
                self.changed_lines.insert(line_before);
            }
            if keeps_end && let Some(after) = new.get(added.end) {
                self.changed_lines.insert(after.line);
            }
            if added.is_empty() && !keeps_start && !keeps_end {
                self.removals.insert(line_before);
            }
            if old[removed].iter().any(|token| token.kind == TokenKind::Marker(MarkerEffect::On))
                && is_in_switched_off_region(&new[..added.end])
                && let Some(after) = new.get(added.end)
            {
                self.switched_off.insert(after.line);
            }
        }
    }
}

fn is_off_marker(token: &Token) -> bool {
    matches!(token.kind, TokenKind::Marker(effect) if effect != MarkerEffect::On)
}

/// Whether the code that follows these tokens is switched off.
fn is_in_switched_off_region(before: &[Token]) -> bool {
    for token in before.iter().rev() {
        match token.kind {
            TokenKind::Marker(MarkerEffect::OffFromHere) => return true,
            TokenKind::Marker(MarkerEffect::On) => return false,
            _ => {}
        }
    }
    false
}

/// The index of each line's first token, and then the number of tokens.
fn line_starts(tokens: &[Token]) -> Vec<usize> {
    let mut starts = vec![0];
    for line in tokens.chunk_by(|one, next| one.line == next.line) {
        starts.push(starts[starts.len() - 1] + line.len());
    }
    starts
}

fn line_keys(
    tokens: &[Token],
    starts: &[usize],
) -> impl Iterator<Item = impl Hash + Eq + Default + use<>> {
    starts.windows(2).map(|line| Vec::from_iter(tokens[line[0]..line[1]].iter().map(Token::key)))
}

/// Each run of old items that was removed, with the run of new items that replaced it.
pub fn differences<T: Hash + Eq + Default>(
    old: impl Iterator<Item = T>,
    new: impl Iterator<Item = T>,
) -> Vec<(Range<usize>, Range<usize>)> {
    let mut input = InternedInput::default();
    input.update_before(old);
    input.update_after(new);
    let (old, new) = (&input.before, &input.after);
    let same_start = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let from_end = old[same_start..].iter().rev().zip(new[same_start..].iter().rev());
    let same_end = from_end.take_while(|(old, new)| old == new).count();
    let (removed, added) = (same_start..old.len() - same_end, same_start..new.len() - same_end);
    if removed.len().min(added.len()) > MAX_COMPARED_ITEMS {
        return vec![(removed, added)];
    }

    let mut diff = Diff::compute(Algorithm::Histogram, &input);
    diff.postprocess_no_heuristic(&input);
    let indices = |range: Range<u32>| range.start as usize..range.end as usize;
    diff.hunks().map(|hunk| (indices(hunk.before), indices(hunk.after))).collect()
}
