//! Finds a mutation by comparing a block of lines with its mutated version.

use mutjury_sdk::{Mutant, Position};

/// Sets the mutant's original and replacement to the complete lines that differ.
///
/// `first_line` is the line of the source at which `old` starts. If that is known, the mutant also
/// gets a span, from the first character that differs to the end of the last changed line.
pub fn describe(mutant: &mut Mutant, old: &[&str], new: &[&str], first_line: Option<usize>) {
    let same_before = common_length(old.iter(), new.iter());
    let (old, new) = (&old[same_before..], &new[same_before..]);
    let same_after = common_length(old.iter().rev(), new.iter().rev());
    let (old, new) = (&old[..old.len() - same_after], &new[..new.len() - same_after]);
    mutant.original = Some(old.join("\n").trim().into());
    mutant.replacement = Some(new.join("\n").trim().into());

    let Some(first_line) = first_line else { return };
    let start_line = first_line.saturating_add(same_before);
    let characters_before = match (old.first(), new.first()) {
        (Some(old), Some(new)) => common_length(old.chars(), new.chars()),
        (Some(deleted), None) => deleted.chars().count() - deleted.trim_start().chars().count(),
        (None, _) => 0,
    };
    mutant.start = Some(Position::new(start_line, characters_before + 1));
    mutant.end = old.last().map(|last_line| {
        Position::new(start_line.saturating_add(old.len() - 1), last_line.chars().count() + 1)
    });
}

/// Counts the items that both iterators start with.
fn common_length<T: PartialEq>(
    left: impl Iterator<Item = T>,
    right: impl Iterator<Item = T>,
) -> usize {
    left.zip(right).take_while(|(left, right)| left == right).count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use mutjury_sdk::Status;

    #[test]
    fn a_mutant_has_its_complete_line_and_starts_at_the_difference() {
        let mut mutant = Mutant::new(Status::Survived);
        describe(&mut mutant, &["if a:", "  b = 1", "c"], &["if a:", "  b = 2", "c"], Some(10));
        assert_eq!(mutant.original.as_deref(), Some("b = 1"));
        assert_eq!(mutant.replacement.as_deref(), Some("b = 2"));
        let start = mutant.start.unwrap();
        assert_eq!((start.line, start.column), (11, Some(7)));
    }
}
