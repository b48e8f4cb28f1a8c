//! Reads the unified diff of one mutant. Some engines keep nothing else of the source.

/// Whether a row of a diff is in the original source, in the mutated source, or in both.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum RowKind {
    Context,
    Removed,
    Added,
}

/// One line of a hunk.
pub struct Row<'a> {
    pub kind: RowKind,
    /// The line number in the original source. An added row has the number of the next such line.
    pub line: usize,
    /// The text without the leading `+`, `-` or space.
    pub text: &'a str,
}

/// Returns the rows of all hunks, and ignores the other lines of the diff.
pub fn rows(diff: &str) -> Vec<Row<'_>> {
    let mut rows = Vec::new();
    let mut next_line: Option<usize> = None;
    for row in diff.lines() {
        if let Some(range) = row.strip_prefix("@@ -") {
            next_line = range.split([',', ' ']).next().and_then(|number| number.parse().ok());
            continue;
        }
        let Some(line) = next_line else { continue };
        let (kind, text) = match row.split_at_checked(1) {
            Some(("-", text)) => (RowKind::Removed, text),
            Some(("+", text)) => (RowKind::Added, text),
            Some((" ", text)) => (RowKind::Context, text),
            None if row.is_empty() => (RowKind::Context, row),
            _ => continue,
        };
        if kind != RowKind::Added {
            next_line = Some(line.saturating_add(1));
        }
        rows.push(Row { kind, line, text });
    }
    rows
}

/// Returns the rows that are in the original source.
pub fn old_rows<'r, 'a>(rows: &'r [Row<'a>]) -> impl DoubleEndedIterator<Item = &'r Row<'a>> {
    rows.iter().filter(|row| row.kind != RowKind::Added)
}

/// Returns the text of the rows that are in the original source.
pub fn old_lines<'a>(rows: &[Row<'a>]) -> Vec<&'a str> {
    old_rows(rows).map(|row| row.text).collect()
}

/// Returns the text of the rows that are in the mutated source.
pub fn new_lines<'a>(rows: &[Row<'a>]) -> Vec<&'a str> {
    rows.iter().filter(|row| row.kind != RowKind::Removed).map(|row| row.text).collect()
}

#[cfg(test)]
mod tests {
    use super::RowKind::{Added, Context, Removed};
    use super::*;

    const DIFF: &str =
        "--- a\n+++ b\n@@ -4,3 +4,3 @@\n a\n-b\n+c\n d\n\\ No newline at end of file\n";

    #[test]
    fn rows_have_the_line_numbers_of_the_original_source() {
        let found: Vec<_> = rows(DIFF).iter().map(|row| (row.kind, row.line, row.text)).collect();
        let expected = [(Context, 4, "a"), (Removed, 5, "b"), (Added, 6, "c"), (Context, 6, "d")];
        assert_eq!(found, expected);
    }

    #[test]
    fn context_is_in_both_the_old_and_the_new_lines() {
        assert_eq!(old_lines(&rows(DIFF)), ["a", "b", "d"]);
        assert_eq!(new_lines(&rows(DIFF)), ["a", "c", "d"]);
    }
}
