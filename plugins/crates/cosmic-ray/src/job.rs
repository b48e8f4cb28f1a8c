//! Converts one job of a dump to a mutant. The job's diff is the only record of the source and of
//! the replacement.

use mutjury_sdk::diff::{self, RowKind};
use mutjury_sdk::json::LossyStr;
use mutjury_sdk::source::LineIndex;
use mutjury_sdk::{Mutant, Position, Status, path};
use serde::Deserialize;

const DIFF_HEADER: &str = "--- mutation diff ---";

/// The first half of a line of the dump, which says what was mutated.
#[derive(Deserialize)]
pub struct WorkItem {
    pub job_id: String,
    mutations: Vec<MutationSpec>,
}

/// In both positions, the line counts from 1 and the column from 0.
#[derive(Deserialize)]
struct MutationSpec {
    module_path: String,
    operator_name: String,
    start_pos: (usize, usize),
    end_pos: (usize, usize),
    definition_name: Option<String>,
}

/// The second half of a line of the dump, which is `null` if the job has not run.
#[derive(Deserialize)]
pub struct WorkResult<'a> {
    worker_outcome: String,
    test_outcome: Option<String>,
    #[serde(borrow)]
    output: Option<LossyStr<'a>>,
    #[serde(borrow)]
    diff: Option<LossyStr<'a>>,
    killer: Option<Killer>,
}

/// The test that killed a mutant. Only mutjury's distributor records it.
#[derive(Deserialize)]
struct Killer {
    test: String,
    file: Option<String>,
}

/// A job with its result. A job with several mutations counts as one mutant, at the first of them.
pub struct MutationJob {
    pub status: Status,
    /// Why a job that has a result is pending, and then what to do.
    pub pending_cause: Option<&'static str>,
    /// Whether a filter skipped the job and gave no reason, as `cr-filter-pragma` does.
    is_skipped_without_reason: bool,
    mutation: MutationSpec,
    diff: String,
    killer: Option<Killer>,
}

struct MutatedText {
    original: String,
    replacement: Option<String>,
}

impl MutationJob {
    /// Returns `None` if the item has no mutation.
    pub fn new(item: WorkItem, result: Option<WorkResult>) -> Option<Self> {
        let mutation = item.mutations.into_iter().next()?;
        let mut job = Self {
            status: Status::Pending,
            pending_cause: None,
            is_skipped_without_reason: false,
            mutation,
            diff: String::new(),
            killer: None,
        };
        let Some(result) = result else { return Some(job) };
        match result.status() {
            Ok(status) => job.status = status,
            Err(cause) => job.pending_cause = Some(cause),
        }
        job.is_skipped_without_reason =
            result.worker_outcome == "skipped" && result.output.is_none();
        let all_diffs = result.diff.as_deref().unwrap_or_default();
        let first_diff = all_diffs.split(DIFF_HEADER).nth(1).unwrap_or_default();
        job.diff = first_diff.replace('\u{feff}', "");
        job.killer = result.killer;
        Some(job)
    }

    /// Takes the job for the user's own exclusion if `cr-filter-pragma` would have skipped it. That
    /// filter looks at the last line of the mutated code. Without the source, nothing contradicts it.
    pub fn apply_pragma(&mut self, source: Option<&LineIndex>) {
        let (end_line, end_column) = self.mutation.end_pos;
        let last_line = if end_column == 0 { end_line.saturating_sub(1) } else { end_line };
        if self.is_skipped_without_reason
            && source.is_none_or(|source| source.line(last_line).is_some_and(has_pragma))
        {
            (self.status, self.pending_cause) = (Status::Ignored, None);
        }
    }

    pub fn path(&self) -> String {
        path::with_forward_slashes(&self.mutation.module_path)
    }

    pub fn line(&self) -> usize {
        self.mutation.start_pos.0
    }

    /// Whether the source still has the job's line, and all the lines that its diff shows.
    pub fn matches(&self, source: &LineIndex) -> bool {
        let rows = diff::rows(&self.diff);
        source.line(self.line()).is_some()
            && diff::old_rows(&rows)
                .all(|row| is_same_line(source.line(row.line).unwrap_or_default(), row.text))
    }

    pub fn to_mutant(&self) -> Mutant {
        let mut mutant = Mutant {
            start: Some(to_position(self.mutation.start_pos)),
            end: Some(to_position(self.mutation.end_pos)),
            mutator: Some(self.mutation.operator_name.clone()),
            symbol: self.mutation.definition_name.clone(),
            ..Mutant::new(self.status)
        };
        if let Some(text) = self.mutated_text() {
            mutant.original = Some(text.original);
            mutant.replacement = text.replacement;
        }
        if let Some(killer) = &self.killer {
            mutant.set_killer(&killer.test, killer.file.as_deref());
        }
        mutant
    }

    /// Cuts the original out of the old side of the diff. The replacement is the new side, without
    /// the text that surrounds the original.
    fn mutated_text(&self) -> Option<MutatedText> {
        let rows = diff::rows(&self.diff);
        let first_line = rows.first()?.line;
        let old = join_lines(&diff::old_lines(&rows));
        let new = join_lines(&diff::new_lines(&rows));
        let old_index = LineIndex::new(&old);
        let offset_in_old = |(line, column): (usize, usize)| {
            old_index.offset(line.checked_sub(first_line)? + 1, column.checked_add(1)?)
        };
        let start = offset_in_old(self.mutation.start_pos)?;
        let end = offset_in_old(self.mutation.end_pos).unwrap_or(old.len());

        let replacement = if rows.iter().any(|row| row.kind == RowKind::Added) {
            // An operator may also remove the white space and comments before the original.
            let before = old[..start].trim_end();
            new.strip_prefix(before).and_then(|rest| rest.strip_suffix(&old[end..]))
        } else {
            Some("")
        };
        Some(MutatedText {
            original: old.get(start..end)?.trim().into(),
            replacement: replacement.map(|text| text.trim().into()),
        })
    }
}

impl WorkResult<'_> {
    /// Returns the cause as an error if no test was run, and the user did not exclude the mutant.
    fn status(&self) -> Result<Status, &'static str> {
        let output = self.output.as_deref().unwrap_or_default();
        match (self.worker_outcome.as_str(), self.test_outcome.as_deref()) {
            // Only mutjury's distributor writes these three.
            ("listed", _) => Ok(Status::Pending),
            ("excluded", _) => Ok(Status::Ignored),
            ("unviable", _) => Ok(Status::Unviable),
            ("skipped", _) if output == "Filtered operator" => Ok(Status::Ignored),
            ("skipped", _) => {
                Err("a filter such as cr-filter-git or cr-filter-lines skipped mutants; \
                 run cosmic-ray without it, or judge only the lines that it keeps")
            }
            ("no-test", _) => Err(
                "cosmic-ray could not apply mutations, as when the source changes after `init`; \
                 start a new session",
            ),
            ("exception" | "abnormal", _) | (_, Some("incompetent")) => Ok(Status::Error),
            ("normal", Some("killed")) if output == "timeout" => Ok(Status::Timeout),
            ("normal", Some("killed")) if ran_no_test(output) => {
                Err("pytest found no test to run; correct cosmic-ray's `test-command`")
            }
            ("normal", Some("killed")) => Ok(Status::Killed),
            ("normal", Some("survived")) => Ok(Status::Survived),
            _ => Ok(Status::Pending),
        }
    }
}

/// pytest exits with an error if it finds no test or deselects all, and cosmic-ray takes that for a
/// kill.
fn ran_no_test(output: &str) -> bool {
    let summary = output.trim_end().lines().next_back().unwrap_or_default();
    let has_outcome = ["passed", "failed", "error"].iter().any(|word| summary.contains(word));
    summary.contains("no tests ran") || (summary.contains(" deselected") && !has_outcome)
}

fn has_pragma(line: &str) -> bool {
    let Some((_, comment)) = line.split_once('#') else { return false };
    comment.split_once("pragma:").is_some_and(|(_, pragma)| pragma.contains("no mutate"))
}

fn to_position((line, column): (usize, usize)) -> Position {
    Position::new(line, column.saturating_add(1))
}

fn join_lines(lines: &[&str]) -> String {
    lines.iter().flat_map(|line| [*line, "\n"]).collect()
}

/// Python decodes a file in the encoding that the file declares, and the host does not. In a line
/// that the host could not decode, only the ASCII characters are compared.
fn is_same_line(in_source: &str, in_diff: &str) -> bool {
    if in_source.contains('\u{fffd}') {
        in_source.chars().filter(char::is_ascii).eq(in_diff.chars().filter(char::is_ascii))
    } else {
        in_source == in_diff
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn job() -> MutationJob {
        let mutation = MutationSpec {
            module_path: "a.py".into(),
            operator_name: "core/ReplaceComparisonOperator_GtE_Gt".into(),
            start_pos: (3, 11),
            end_pos: (3, 13),
            definition_name: None,
        };
        let diff = "@@ -2,2 +2,2 @@\n def é():\n-  return a >= 1\n+  return a > 1\n".into();
        let item = WorkItem { job_id: String::new(), mutations: vec![mutation] };
        MutationJob { diff, ..MutationJob::new(item, None).unwrap() }
    }

    #[test]
    fn the_original_and_the_replacement_come_from_the_diff() {
        let mutant = job().to_mutant();
        assert_eq!(mutant.original.as_deref(), Some(">="));
        assert_eq!(mutant.replacement.as_deref(), Some(">"));
    }

    #[test]
    fn an_undecodable_character_matches_and_an_edit_does_not() {
        assert!(job().matches(&LineIndex::new("\ndef \u{fffd}():\n  return a >= 1\n")));
        assert!(!job().matches(&LineIndex::new("\ndef é():\n  return a >= 2\n")));
    }
}
