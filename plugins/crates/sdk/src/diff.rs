//! The unified diff of one mutant, which for some engines is all that is kept of the source.

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Side {
    Both,
    Removed,
    Added,
}

pub struct Row<'a> {
    pub side: Side,
    /// Its number in the source; for an added line, that of the next source line.
    pub line: usize,
    pub text: &'a str,
}

pub fn rows(diff: &str) -> Vec<Row<'_>> {
    let mut rows = Vec::new();
    let mut next: Option<usize> = None;
    for row in diff.lines() {
        if let Some(range) = row.strip_prefix("@@ -") {
            next = range.split([',', ' ']).next().and_then(|number| number.parse().ok());
        } else if let Some(line) = next {
            let (side, text) = match row.split_at_checked(1) {
                Some(("-", text)) => (Side::Removed, text),
                Some(("+", text)) => (Side::Added, text),
                Some((" ", text)) => (Side::Both, text),
                _ if row.is_empty() => (Side::Both, row),
                _ => continue,
            };
            next = Some(line.saturating_add(usize::from(side != Side::Added)));
            rows.push(Row { side, line, text });
        }
    }
    rows
}

/// The rows that the source has.
pub fn old_side<'r, 'a>(rows: &'r [Row<'a>]) -> impl DoubleEndedIterator<Item = &'r Row<'a>> {
    rows.iter().filter(|row| row.side != Side::Added)
}

/// The text of the rows as the source has them, and as the mutant does.
pub fn texts<'a>(rows: &[Row<'a>]) -> [Vec<&'a str>; 2] {
    let without = |side| rows.iter().filter(|row| row.side != side).map(|row| row.text).collect();
    [without(Side::Added), without(Side::Removed)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_carry_the_sources_line_numbers() {
        let rows = rows("--- a\n+++ b\n@@ -4,3 +4,3 @@\n a\n-b\n+c\n d\n\\ No newline at end of file\n");
        let seen: Vec<_> = rows.iter().map(|row| (row.side, row.line, row.text)).collect();
        assert_eq!(seen, [(Side::Both, 4, "a"), (Side::Removed, 5, "b"), (Side::Added, 6, "c"), (Side::Both, 6, "d")]);
    }
}
