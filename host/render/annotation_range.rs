//! The range that marks a survivor in an editor or a diff.

use crate::schema::Survivor;

/// A range of at least one character. It stays on one line, because a forge shows a mark only if
/// all of it is within the diff.
pub struct MarkedRange {
    pub line: u32,
    pub column: u32,
    pub end_column: u32,
}

impl MarkedRange {
    pub fn of(survivor: &Survivor) -> Self {
        let line = survivor.line.unwrap_or(1);
        let column = survivor.column.unwrap_or(1);
        let end_column = match survivor.end_column {
            Some(end_column) if survivor.end_line == survivor.line => end_column,
            _ => {
                let original = survivor.original.as_deref().unwrap_or_default();
                let width = original.chars().take_while(|character| *character != '\n').count();
                column.saturating_add(width as u32)
            }
        };
        Self { line, column, end_column: end_column.max(column.saturating_add(1)) }
    }
}
