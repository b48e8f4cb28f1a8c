//! Sends the contents of a report to the host during `parse`.

use crate::bindings::mutjury::plugin::host;
use crate::{File, Mutant, Position};

/// The part of a report that one call of `parse` must emit. The host parses a large
/// [divisible](crate::Report::divisible) report with several calls at once. The plugin must assign
/// each source file to exactly one of them, for example by a hash of its path.
#[derive(Clone, Copy)]
pub struct Partition {
    /// The number of this partition, from 0.
    pub index: u32,
    /// The number of partitions, which is 1 if the report is not divided.
    pub count: u32,
}

/// Returns the partition that the current call of `parse` is responsible for.
pub fn partition() -> Partition {
    let (index, count) = host::share();
    Partition { index, count }
}

/// Tells the host which source files the report is about, so that it can find the folder that their
/// paths start from. Call this before [`source::read`](crate::source::read).
pub fn declare<P: AsRef<str>>(paths: impl IntoIterator<Item = P>) {
    let paths: Vec<String> = paths.into_iter().map(|path| path.as_ref().into()).collect();
    host::declare(&paths);
}

/// Sends files and their mutants to the host. Impossible positions are dropped first, because the
/// host would treat them as a failure of the plugin.
pub fn emit(files: impl Into<Vec<File>>) {
    let mut files = files.into();
    for file in &mut files {
        for mutant in &mut file.mutants {
            drop_impossible_positions(mutant);
        }
    }
    host::emit(&files);
}

fn drop_impossible_positions(mutant: &mut Mutant) {
    mutant.start = mutant.start.and_then(without_zeros);
    mutant.end = match (mutant.start, mutant.end.and_then(without_zeros)) {
        (Some(start), Some(end)) if are_in_order(start, end) => Some(end),
        _ => None,
    };
}

/// Some engines write 0 for a line or a column that they do not know.
fn without_zeros(position: Position) -> Option<Position> {
    if position.line == 0 {
        return None;
    }
    Some(Position { line: position.line, column: position.column.filter(|column| *column > 0) })
}

fn are_in_order(start: Position, end: Position) -> bool {
    (start.line, start.column.unwrap_or(1)) <= (end.line, end.column.unwrap_or(u32::MAX))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Status;

    fn kept(start: (usize, usize), end: (usize, usize)) -> [Option<(u32, Option<u32>)>; 2] {
        let mut mutant = Mutant {
            start: Some(Position::new(start.0, start.1)),
            end: Some(Position::new(end.0, end.1)),
            ..Mutant::new(Status::Killed)
        };
        drop_impossible_positions(&mut mutant);
        [mutant.start, mutant.end].map(|position| position.map(|kept| (kept.line, kept.column)))
    }

    #[test]
    fn a_line_or_column_of_zero_is_unknown() {
        assert_eq!(kept((2, 0), (2, 0)), [Some((2, None)), Some((2, None))]);
        assert_eq!(kept((0, 1), (2, 1)), [None, None]);
    }

    #[test]
    fn an_end_before_the_start_is_dropped() {
        assert_eq!(kept((2, 5), (2, 4)), [Some((2, Some(5))), None]);
        assert_eq!(kept((2, 5), (2, 5)), [Some((2, Some(5))), Some((2, Some(5)))]);
    }
}
