//! Finds a mutation as the difference between two blocks of lines.

use mutjury_sdk::{Mutant, Position};

/// Sets the changed lines, whole, as original and replacement. The mutant starts at the first character that
/// differs. `first_line` is where `old` starts in the source, if that is known.
pub fn describe(mutant: &mut Mutant, old: &[&str], new: &[&str], first_line: Option<usize>) {
    let skipped = shared(old.iter(), new.iter());
    let (old, new) = (&old[skipped..], &new[skipped..]);
    let tail = shared(old.iter().rev(), new.iter().rev());
    let (old, new) = (&old[..old.len() - tail], &new[..new.len() - tail]);
    mutant.original = Some(old.join("\n").trim().into());
    mutant.replacement = Some(new.join("\n").trim().into());

    let Some(line) = first_line.map(|first| first.saturating_add(skipped)) else { return };
    let column = match (old.first(), new.first()) {
        (Some(old), Some(new)) => shared(old.chars(), new.chars()),
        (Some(old), None) => old.chars().take_while(|letter| letter.is_whitespace()).count(),
        _ => 0,
    };
    mutant.start = Some(Position::new(line, column + 1));
    mutant.end = old.last().map(|last| Position::new(line.saturating_add(old.len() - 1), last.chars().count() + 1));
}

fn shared<T: PartialEq>(left: impl Iterator<Item = T>, right: impl Iterator<Item = T>) -> usize {
    left.zip(right).take_while(|(left, right)| left == right).count()
}
