//! Constructors for the records of the interface, so that a plugin sets only the fields it knows.

use crate::{
    Baseline, Description, ExitMeaning, File, Mutant, Position, Report, Run, Seen, Status, Warning,
};

/// A survivor can be covered by thousands of tests, and the user is shown only a few.
const MAX_COVERING_TESTS: usize = 10;
const MAX_LISTED_ITEMS: usize = 5;

/// Converts string literals to the owned strings that the records contain.
pub fn strings(items: &[&str]) -> Vec<String> {
    items.iter().map(|item| item.to_string()).collect()
}

/// Lists the first few items for a message, as in `a, b, c, d, e and 2 more`.
pub fn short_list(items: &[String]) -> String {
    if items.len() <= MAX_LISTED_ITEMS {
        return items.join(", ");
    }
    let (listed, others) = items.split_at(MAX_LISTED_ITEMS);
    format!("{} and {} more", listed.join(", "), others.len())
}

impl Description {
    /// Describes an engine that has no languages and no files. Its name is its only keyword.
    pub fn new(name: &str, version: &str) -> Self {
        Self {
            name: name.into(),
            version: version.into(),
            languages: vec![],
            configs: vec![],
            keywords: vec![name.into()],
            places: vec![],
            report_files: vec![],
            scratch_folders: vec![],
            paths_are_suffixes: false,
            extra: vec![],
        }
    }
}

impl Report {
    /// Creates a report at a path of the input. `form` is any string that `parse` understands.
    pub fn new(path: &str, form: &str) -> Self {
        Self {
            path: path.into(),
            form: form.into(),
            richer_at: vec![],
            is_divisible: false,
            extra: vec![],
        }
    }

    /// Promises that `parse` emits only the files of its [`partition`](crate::partition).
    pub fn divisible(self) -> Self {
        Self { is_divisible: true, ..self }
    }

    /// Tells the host to prefer a more detailed report of the same run, if it finds one at any of
    /// these paths. The paths start at the folder that contains this report.
    pub fn superseded_by(self, paths: &[&str]) -> Self {
        Self { richer_at: strings(paths), ..self }
    }
}

impl Status {
    /// Whether no test detected the mutant, either because all passed or because none ran it.
    pub fn is_survivor(self) -> bool {
        matches!(self, Self::Survived | Self::NoCoverage)
    }
}

impl Position {
    /// Creates a position from a line and a column, which both count from 1.
    pub fn new(line: usize, column: usize) -> Self {
        Self { line: line as u32, column: Some(column as u32) }
    }
}

impl Mutant {
    /// Creates a mutant of which only the status is known.
    pub fn new(status: Status) -> Self {
        Self {
            id: None,
            status,
            start: None,
            end: None,
            mutator: None,
            original: None,
            replacement: None,
            description: None,
            symbol: None,
            killed_by: None,
            covered_by: vec![],
            covered_by_count: 0,
            extra: vec![],
        }
    }

    /// Sets the start and the end to those of `text`, which follows `before` on the given line.
    pub fn set_span_in_line(&mut self, line: usize, before: &str, text: &str) {
        let column = before.chars().count() + 1;
        self.start = Some(Position::new(line, column));
        self.end = Some(Position::new(line, column + text.chars().count()));
    }

    /// In a listing, sets the name by which [`plan_trial`](crate::narrow::Narrower::plan_trial)
    /// will know the mutant.
    pub fn set_name(&mut self, name: impl Into<String>) {
        self.extra.push(("name".into(), name.into()));
    }

    /// Records the test that killed the mutant, and the path of its file from the report's root.
    /// Leave out whichever is in doubt, because the host relies on both when that test is edited.
    pub fn set_killer(&mut self, test: impl Into<String>, file: Option<&str>) {
        self.killed_by = Some(test.into());
        if let Some(file) = file {
            self.extra.push(("killer-file".into(), file.into()));
        }
    }

    /// Records how many tests cover the mutant, and the first few of them.
    pub fn set_covering_tests(
        &mut self,
        tests: impl IntoIterator<Item: Into<String>, IntoIter: ExactSizeIterator>,
    ) {
        let tests = tests.into_iter();
        self.covered_by_count = tests.len() as u32;
        // One string is much quicker to pass to the host than ten.
        let first: Vec<String> = tests.take(MAX_COVERING_TESTS).map(Into::into).collect();
        self.covered_by = if first.is_empty() { first } else { vec![first.join("\0")] };
    }

    /// Records the files of the tests that cover the mutant, by their paths from the report's root.
    pub fn set_test_files<'a>(&mut self, files: impl IntoIterator<Item = &'a str>) {
        let files = Vec::from_iter(std::collections::BTreeSet::from_iter(files));
        if !files.is_empty() {
            self.extra.push(("test-files".into(), files.join("\0")));
        }
    }
}

impl File {
    /// Creates a file without mutants. The path is as the engine reports it.
    pub fn new(path: &str) -> Self {
        Self { path: Some(path.into()), ..Self::without_path() }
    }

    /// Creates the record for a test file whose text the report contains.
    pub fn test(path: &str, text: String) -> Self {
        let extra = vec![("is-test".into(), "true".into())];
        Self { seen: Seen::Text(text), extra, ..Self::new(path) }
    }

    /// Creates the record for mutants that belong to no known file.
    pub fn without_path() -> Self {
        Self {
            path: None,
            path_is_suffix: false,
            engine: None,
            package: None,
            seen: Seen::Unknown,
            mutants: vec![],
            tally: vec![],
            extra: vec![],
        }
    }
}

impl Seen {
    /// Converts the result of comparing a report with the current source. Pass `None` if no
    /// comparison was possible.
    pub fn from_comparison(matches: Option<bool>) -> Self {
        match matches {
            Some(true) => Self::Matches,
            Some(false) => Self::Differs,
            None => Self::Unknown,
        }
    }
}

impl Default for Run {
    /// A finished run, for which exit code 0 is clean and the codes of SIGINT and SIGTERM mean that
    /// it was interrupted.
    fn default() -> Self {
        Self {
            unfinished: None,
            baseline: Baseline::Unknown,
            project_root: None,
            targets: None,
            carried_over: vec![],
            partly_mutated: vec![],
            exits: vec![
                (0, ExitMeaning::Clean),
                (130, ExitMeaning::Interrupted),
                (143, ExitMeaning::Interrupted),
            ],
            own_gate: None,
            tests: None,
            warnings: vec![],
            extra: vec![],
        }
    }
}

impl Run {
    /// Adds a warning. Programs read the code, so keep it stable. People read the message.
    pub fn warn(&mut self, code: &str, message: impl Into<String>) {
        self.warnings.push(Warning { code: code.into(), message: message.into() });
    }

    /// Records which of the [`tests`](Run::tests) a file has, by their keys. The host then knows
    /// the file of each killer, even if the report lists its tests after its mutants.
    pub fn add_test_file<'a>(&mut self, path: &'a str, keys: impl IntoIterator<Item = &'a str>) {
        let items = Vec::from_iter(std::iter::once(path).chain(keys));
        self.extra.push(("tests-in-file".into(), items.join("\0")));
    }

    /// Says why a finished run has pending mutants, and then what to do. The first cause is shown.
    pub fn explain_pending(&mut self, cause: impl Into<String>) {
        self.extra.push(("pending-cause".into(), cause.into()));
    }

    /// Records that the engine may have made no mutants in code that no test reaches. `cause` says
    /// which setting does that, and then what to do.
    pub fn mark_uncovered_as_omitted(&mut self, cause: impl Into<String>) {
        self.extra.push(("omits-uncovered".into(), cause.into()));
    }

    /// Records that the report repeats results in a format that is not their engine's own.
    pub fn mark_as_copy(&mut self) {
        self.extra.push(("is-copy".into(), "true".into()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_list_names_five_items_and_counts_the_others() {
        let items = strings(&["a", "b", "c", "d", "e", "f"]);
        assert_eq!(short_list(&items[..5]), "a, b, c, d, e");
        assert_eq!(short_list(&items), "a, b, c, d, e and 1 more");
    }

    #[test]
    fn all_covering_tests_are_counted_and_ten_are_kept() {
        let mut mutant = Mutant::new(Status::Survived);
        mutant.set_covering_tests(["test"; 12]);
        assert_eq!((mutant.covered_by_count, mutant.covered_by[0].split('\0').count()), (12, 10));
    }
}
