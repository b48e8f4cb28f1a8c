//! Builds and emits the interface's records, so that a plugin names only the fields that it knows.

use crate::*;

pub fn strings(items: &[&str]) -> Vec<String> {
    items.iter().map(|item| item.to_string()).collect()
}

/// Hands files to the host.
pub fn emit(files: impl Into<Vec<File>>) {
    let mut files = files.into();
    files.iter_mut().flat_map(|file| &mut file.mutants).for_each(Mutant::tidy);
    bindings::mutjury::plugin::host::emit(&files);
}

impl Description {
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

impl Language {
    pub fn new(extensions: &[&str], manifests: &[&str]) -> Self {
        let (extensions, manifests) = (strings(extensions), strings(manifests));
        Self { extensions, manifests, tests: vec![], tooling: vec![], extra: vec![] }
    }
}

impl Report {
    pub fn new(path: &str, form: &str) -> Self {
        Self { path: path.into(), form: form.into(), richer_at: vec![], is_divisible: false, extra: vec![] }
    }

    /// Marks a form whose `parse` emits only the files of its [`share`].
    pub fn divisible(self) -> Self {
        Self { is_divisible: true, ..self }
    }

    /// Marks a form that gives way to a report in any of these places.
    pub fn poorer_than(self, places: &[&str]) -> Self {
        Self { richer_at: strings(places), ..self }
    }
}

impl Status {
    pub fn is_survivor(self) -> bool {
        matches!(self, Self::Survived | Self::NoCoverage)
    }
}

impl Position {
    pub fn new(line: usize, column: usize) -> Self {
        Self { line: line as u32, column: Some(column as u32) }
    }
}

impl Mutant {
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

    /// Forgets the parts of its span that cannot be true. Some producers write 0 for what they do not know.
    fn tidy(&mut self) {
        let known = |at: Position| (at.line > 0).then_some(Position { column: at.column.filter(|it| *it > 0), ..at });
        self.start = self.start.and_then(known);
        let first = self.start.map(|start| (start.line, start.column.unwrap_or(1)));
        let is_after = |end: &Position| first.is_some_and(|first| first <= (end.line, end.column.unwrap_or(u32::MAX)));
        self.end = self.end.and_then(known).filter(is_after);
    }

    /// Sets its span to `text`, which follows `before` on one line.
    pub fn span_in_line(&mut self, line: usize, before: &str, text: &str) {
        let column = before.chars().count() + 1;
        self.start = Some(Position::new(line, column));
        self.end = Some(Position::new(line, column + text.chars().count()));
    }

    /// Records the tests that reach a survivor. There can be thousands, of which people see only a few.
    pub fn cover(&mut self, tests: impl IntoIterator<Item: Into<String>, IntoIter: ExactSizeIterator>) {
        let tests = tests.into_iter();
        self.covered_by_count = tests.len() as u32;
        self.covered_by = tests.take(10).map(Into::into).collect();
    }
}

impl File {
    pub fn new(path: &str) -> Self {
        Self { path: Some(path.into()), ..Self::unknown() }
    }

    /// For mutants that belong to no known file.
    pub fn unknown() -> Self {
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
    /// From a comparison with the source, if that was at hand.
    pub fn compared(matches: Option<bool>) -> Self {
        matches.map_or(Self::Unknown, |matches| if matches { Self::Matches } else { Self::Differs })
    }
}

impl Default for Run {
    fn default() -> Self {
        Self {
            unfinished: None,
            baseline: Baseline::Unknown,
            project_root: None,
            targets: None,
            carried_over: vec![],
            partly_mutated: vec![],
            exits: vec![(0, ExitMeaning::Clean), (130, ExitMeaning::Interrupted), (143, ExitMeaning::Interrupted)],
            own_gate: None,
            tests: None,
            warnings: vec![],
            extra: vec![],
        }
    }
}

impl Run {
    pub fn warn(&mut self, code: &str, message: impl Into<String>) {
        self.warnings.push(Warning { code: code.into(), message: message.into() });
    }

    /// Warns of some things, naming the first few, unless there are none.
    pub fn warn_of(&mut self, code: &str, message: &str, things: &[String]) {
        match things.split_at_checked(5) {
            _ if things.is_empty() => {}
            Some((named, rest @ [_, ..])) => {
                self.warn(code, format!("{message}: {} and {} more", named.join(", "), rest.len()))
            }
            _ => self.warn(code, format!("{message}: {}", things.join(", "))),
        }
    }
}
