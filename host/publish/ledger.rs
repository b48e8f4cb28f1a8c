//! Updates the ledger: a table of when each package last passed as a whole. The table is between
//! two markers in a markdown file of the user's.

use crate::diagnostics::LedgerError;
use crate::model::{ScopeMode, Verdict};
use crate::render::{escape, filters};
use crate::schema::ResultDocument;
use askama::Template;
use jiff::civil::Date;
use regex::bytes::Regex;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

const START_MARKER: &str = "<!-- mutjury:ledger -->";
const END_MARKER: &str = "<!-- /mutjury:ledger -->";

/// A marker, even a damaged one. The match includes a backtick before it, which shows that the text
/// only quotes the marker as code.
static MARKER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i-u)`?(<!-*\s*)/?\s*mutjury:\s*ledger(\s*-*>)?").expect("valid")
});

/// The file's new contents, and the table in it.
pub struct UpdatedLedger {
    pub file: Vec<u8>,
    pub table: String,
}

#[derive(Template)]
#[template(path = "ledger.md")]
struct LedgerTable<'a> {
    rows: Vec<LedgerRow<'a>>,
}

/// Each `package` is already escaped as a table cell.
enum LedgerRow<'a> {
    /// A line of the old table that the result does not change.
    Kept(&'a str),
    NeverGreen {
        package: String,
    },
    Green {
        package: String,
        day: Date,
        commit: Option<&'a str>,
    },
}

/// Records a result in the table, and adds the table at the end if the file has none. `file` is
/// bytes, because everything outside the markers is kept exactly.
pub fn update(
    file: &[u8],
    result: &ResultDocument,
    day: Date,
) -> Result<UpdatedLedger, LedgerError> {
    let line_ending = if file.windows(2).any(|pair| pair == b"\r\n") { "\r\n" } else { "\n" };
    let Some(inside) = between_markers(file)? else {
        return update(&with_markers_at_end(file, line_ending), result, day);
    };
    let old_table = str::from_utf8(&file[inside.clone()]).map_err(|_| LedgerError::NotUtf8)?;
    let mut rows = read_rows(old_table)?;
    record(&mut rows, result, day);
    let table = format!("{}\n", LedgerTable { rows: rows.into_values().collect() });

    // Without the blank lines, a markdown renderer may take a marker for part of the table.
    let new_inside = format!("\n\n{table}\n").replace('\n', line_ending);
    let file = [&file[..inside.start], new_inside.as_bytes(), &file[inside.end..]].concat();
    Ok(UpdatedLedger { file, table })
}

/// Returns `Ok(None)` if the file has no markers.
fn between_markers(file: &[u8]) -> Result<Option<Range<usize>>, LedgerError> {
    // A zero byte suggests UTF-16, in which the markers would not be found.
    if file.contains(&0) {
        return Err(LedgerError::NotUtf8);
    }
    let markers: Vec<_> =
        MARKER.find_iter(file).filter(|found| !found.as_bytes().starts_with(b"`")).collect();
    if markers.is_empty() {
        return Ok(None);
    }
    if let [start, end] = markers[..]
        && start.as_bytes() == START_MARKER.as_bytes()
        && end.as_bytes() == END_MARKER.as_bytes()
    {
        return Ok(Some(start.end()..end.start()));
    }
    Err(LedgerError::Markers)
}

fn with_markers_at_end(file: &[u8], line_ending: &str) -> Vec<u8> {
    let breaks_for_a_blank_line = match file.last() {
        None => 0,
        Some(b'\n') => 1,
        Some(_) => 2,
    };
    let separator = line_ending.repeat(breaks_for_a_blank_line);
    [file, format!("{separator}{START_MARKER}{END_MARKER}{line_ending}").as_bytes()].concat()
}

/// The rows of the old table, by package.
fn read_rows(table: &str) -> Result<BTreeMap<String, LedgerRow<'_>>, LedgerError> {
    let lines = table.split(['\n', '\r']);
    if lines.clone().any(|line| line.starts_with("<<<<<<<") || line.starts_with(">>>>>>>")) {
        return Err(LedgerError::Conflict);
    }
    let lines: Vec<_> = lines.map(str::trim).filter(|line| line.starts_with('|')).collect();
    let first_row =
        lines.iter().position(|line| is_header_separator(line)).map_or(0, |index| index + 1);
    let mut rows = BTreeMap::new();
    for line in &lines[first_row..] {
        rows.insert(first_cell(&line[1..]), LedgerRow::Kept(line));
    }
    Ok(rows)
}

/// Whether this is the line `|---|---|` between a table's header and its rows.
fn is_header_separator(line: &str) -> bool {
    line.chars().all(|character| "|-: ".contains(character))
}

fn record<'a>(rows: &mut BTreeMap<String, LedgerRow<'a>>, result: &'a ResultDocument, day: Date) {
    let is_complete = covers_whole_packages(result);
    for judged in &result.packages {
        let package = package_cell(&judged.name);
        let key = first_cell(&package);
        if is_complete && judged.verdict == Verdict::Pass {
            let commit = result.scope.head.as_deref();
            rows.insert(key, LedgerRow::Green { package, day, commit });
        } else {
            rows.entry(key).or_insert(LedgerRow::NeverGreen { package });
        }
    }
}

fn covers_whole_packages(result: &ResultDocument) -> bool {
    // An input that could not be read may be part of any package. A saved result records such an
    // input only in its reasons, whose codes are stable.
    let has_lost_input =
        result.reasons.iter().any(|reason| matches!(&*reason.code, "bad-input" | "plugin-failed"));
    result.scope.mode == ScopeMode::All && !has_lost_input
}

/// The text up to the first unescaped `|`, without its backticks or a formatter's padding.
fn first_cell(cells: &str) -> String {
    let mut pipes = cells.match_indices('|').map(|(index, _)| index);
    let end = pipes.find(|&index| !cells[..index].ends_with('\\')).unwrap_or(cells.len());
    cells[..end].trim_matches([' ', '\t', '`']).into()
}

/// A package's name as a table cell. The name is changed so that it cannot be taken for a marker.
fn package_cell(name: &str) -> String {
    escape::cell(&name.replace("<!--", "<! --"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Counts;
    use crate::publish::result_of_full_run;
    use crate::schema::{Message, PackageScore};

    const DAY: Date = Date::constant(2026, 1, 31);
    const HEADER: &str = "| package | last green | commit |\n|---|---|---|\n";
    const GREEN_WEB: &str = "| `web` | 2026-01-31 | `0123456789` |\n";

    fn result(packages: &[(&str, Verdict)]) -> ResultDocument<'static> {
        let mut result = result_of_full_run(Verdict::Pass);
        for &(name, verdict) in packages {
            let (name, counts) = (name.into(), Counts::default());
            result.packages.push(PackageScore { name, verdict, counts, score: None, new: None });
        }
        result
    }

    fn ledger(rows: &str) -> String {
        format!("{START_MARKER}\n\n{HEADER}{rows}\n{END_MARKER}\n")
    }

    fn updated(file: &str, result: &ResultDocument) -> String {
        String::from_utf8(update(file.as_bytes(), result, DAY).unwrap().file).unwrap()
    }

    fn error(file: &[u8]) -> Option<LedgerError> {
        update(file, &result(&[]), DAY).err()
    }

    #[test]
    fn a_file_without_markers_gets_the_table_after_a_blank_line() {
        let result = result(&[("web", Verdict::Pass)]);
        assert_eq!(updated("", &result), ledger(GREEN_WEB));
        for text in ["Notes", "Notes\n"] {
            assert_eq!(updated(text, &result), format!("Notes\n\n{}", ledger(GREEN_WEB)));
        }
    }

    #[test]
    fn only_a_pass_replaces_a_row_and_a_new_package_starts_as_never_green() {
        let kept = "| `api`  | 2025-01-01 | `aaaaaaa` |\n";
        let old = ledger(&format!("|  `web`  | 2025-01-01 | `aaaaaaa` |\n{kept}"));
        let result =
            result(&[("web", Verdict::Pass), ("api", Verdict::Fail), ("cli", Verdict::Fail)]);
        let expected = ledger(&format!("{kept}| `cli` | never | |\n{GREEN_WEB}"));
        assert_eq!(updated(&old, &result), expected);
    }

    #[test]
    fn a_pass_of_changed_files_or_with_a_lost_input_is_not_recorded() {
        let never = ledger("| `web` | never | |\n");
        let mut of_a_change = result(&[("web", Verdict::Pass)]);
        of_a_change.scope.mode = ScopeMode::Files;
        assert_eq!(updated("", &of_a_change), never);

        for code in ["bad-input", "plugin-failed"] {
            let mut partial = result(&[("web", Verdict::Pass)]);
            partial.reasons.push(Message { code: code.into(), message: "".into(), paths: vec![] });
            assert_eq!(updated("", &partial), never);
        }
    }

    #[test]
    fn the_bytes_outside_the_markers_and_the_line_endings_are_kept() {
        let file =
            |rows| [b"\xff\r\n", ledger(rows).replace('\n', "\r\n").as_bytes(), b"end"].concat();
        let new = update(&file(""), &result(&[("web", Verdict::Pass)]), DAY).unwrap();
        assert_eq!(new.file, file(GREEN_WEB));
        assert_eq!(new.table, format!("{HEADER}{GREEN_WEB}"));
    }

    #[test]
    fn a_name_with_a_pipe_or_a_marker_keeps_its_one_row() {
        let result =
            result(&[("a|b", Verdict::Pass), ("a|c", Verdict::Fail), (END_MARKER, Verdict::Pass)]);
        let first = updated("", &result);
        assert_eq!(first.matches("\n| `").count(), 3);
        assert_eq!(updated(&first, &result), first);
    }

    #[test]
    fn a_marker_that_is_quoted_as_code_is_not_a_marker() {
        let prose = format!("The table follows `{START_MARKER}`.\n");
        let result = result(&[("web", Verdict::Pass)]);
        assert_eq!(updated(&prose, &result), format!("{prose}\n{}", ledger(GREEN_WEB)));
    }

    #[test]
    fn missing_repeated_swapped_or_damaged_markers_are_refused() {
        let files = [
            START_MARKER.to_owned(),
            ledger("").repeat(2),
            format!("{END_MARKER}{START_MARKER}"),
            format!("<!--mutjury:ledger-->{END_MARKER}"),
        ];
        for file in files {
            assert!(matches!(error(file.as_bytes()), Some(LedgerError::Markers)), "{file}");
        }
    }

    #[test]
    fn a_merge_conflict_and_utf16_are_refused() {
        assert!(matches!(error(ledger("<<<<<<< HEAD\n").as_bytes()), Some(LedgerError::Conflict)));
        assert!(matches!(error(b"\xff\xfeN\0o\0"), Some(LedgerError::NotUtf8)));
    }
}
