//! The order in which people see survivors. `summary/survivors.rs` relies on it when it builds only
//! enough survivors for a short list.

use crate::schema::Survivor;
use std::collections::HashMap;

/// The survivors of one source line.
pub struct SurvivorsOfLine<'a> {
    pub first: &'a Survivor<'a>,
    /// How many more survivors the line has.
    pub more: usize,
}

/// New survivors come first and known ones last. Within each group, survivors on changed lines come
/// first, and the order is otherwise kept.
pub fn ranked<'a>(survivors: &'a [Survivor<'a>]) -> Vec<&'a Survivor<'a>> {
    let mut ranked: Vec<_> = survivors.iter().collect();
    ranked.sort_by_key(|survivor| {
        let group = match survivor.new {
            Some(true) => 0,
            None => 1,
            Some(false) => 2,
        };
        (group, survivor.changed != Some(true))
    });
    ranked
}

/// Groups the ranked survivors by source line. A survivor without a file or a line stands alone.
pub fn by_line<'a>(survivors: &'a [Survivor<'a>]) -> Vec<SurvivorsOfLine<'a>> {
    let mut lines: Vec<SurvivorsOfLine> = Vec::new();
    let mut index_of_line: HashMap<_, usize> = HashMap::new();
    for survivor in ranked(survivors) {
        if let Some(line) = survivor.file.as_deref().zip(survivor.line) {
            if let Some(&index) = index_of_line.get(&line) {
                lines[index].more += 1;
                continue;
            }
            index_of_line.insert(line, lines.len());
        }
        lines.push(SurvivorsOfLine { first: survivor, more: 0 });
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn survivor(id: &str, line: u32) -> Survivor<'static> {
        let survivor = json!({
            "id": id, "file": "a.rs", "line": line, "engine": "", "status": "survived",
            "hint": "", "covering_tests": [], "covering_tests_overflow": 0,
        });
        serde_json::from_value(survivor).unwrap()
    }

    fn ids<'a>(survivors: Vec<&'a Survivor>) -> Vec<&'a str> {
        survivors.into_iter().map(|survivor| survivor.id.as_str()).collect()
    }

    #[test]
    fn new_survivors_come_first_and_known_ones_last_even_on_a_changed_line() {
        let survivors = [
            Survivor { new: Some(false), changed: Some(true), ..survivor("known", 1) },
            survivor("unchanged", 2),
            Survivor { changed: Some(true), ..survivor("changed", 3) },
            Survivor { new: Some(true), ..survivor("new", 4) },
        ];
        assert_eq!(ids(ranked(&survivors)), ["new", "changed", "unchanged", "known"]);
    }

    #[test]
    fn a_line_is_shown_by_its_best_ranked_survivor_and_unknown_lines_are_not_grouped() {
        let survivors = [
            Survivor { line: None, ..survivor("a", 0) },
            Survivor { line: None, ..survivor("b", 0) },
            survivor("c", 1),
            Survivor { new: Some(true), ..survivor("d", 1) },
        ];
        let lines = by_line(&survivors);
        let lines: Vec<_> = lines.iter().map(|line| (line.first.id.as_str(), line.more)).collect();
        assert_eq!(lines, [("d", 1), ("a", 0), ("b", 0)]);
    }
}
