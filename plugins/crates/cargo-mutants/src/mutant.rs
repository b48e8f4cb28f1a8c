//! The mutant that all of cargo-mutants' outputs are parsed into, and its comparison with the
//! current source.

use crate::excerpt::{Excerpt, ExcerptsByPath};
use crate::name;
use mutjury_sdk::code::{self, Dialect};
use mutjury_sdk::source::{self, LineIndex};
use mutjury_sdk::{File, Mutant, Position, Seen, Status, declare, emit, path};
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};

/// A position as cargo-mutants counts it. Column 0 means that only the line is known.
#[derive(Deserialize, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct LineColumn {
    pub line: usize,
    pub column: usize,
}

/// What the output folder, a log or a list says about one mutant.
pub struct RustMutant {
    pub status: Status,
    /// In a listing, the engine's name for the mutant. If several crates compile the file under
    /// different names, each name is on a line of its own.
    pub name: Option<String>,
    /// The path as the engine gives it, which keeps the `..` of a `#[path]`.
    pub file: String,
    pub package: Option<String>,
    pub start: LineColumn,
    pub end: Option<LineColumn>,
    /// The engine's name for the kind of mutation, such as `BinaryOperator`.
    pub genre: Option<String>,
    /// The operator that was replaced or deleted, if the description names it.
    pub operator: Option<String>,
    pub replacement: Option<String>,
    pub description: Option<String>,
    pub function: Option<String>,
    /// Whether the result comes from an earlier run, which may have tested different source.
    pub is_from_earlier_run: bool,
    /// For a caught mutant, the path of its log in the output folder.
    pub log_path: Option<String>,
    pub killer: Option<Killer>,
}

/// The test that killed a mutant.
pub struct Killer {
    pub name: String,
    pub file: Option<String>,
}

impl RustMutant {
    pub fn new(status: Status, file: &str, start: LineColumn) -> Self {
        Self {
            status,
            name: None,
            file: path::with_forward_slashes(file),
            package: None,
            start,
            end: None,
            genre: None,
            operator: None,
            replacement: None,
            description: None,
            function: None,
            is_from_earlier_run: false,
            log_path: None,
            killer: None,
        }
    }

    /// A key that is equal for two lines of a log or a list that give one mutant the same result.
    pub fn line_key(&self) -> impl Ord + use<> {
        (self.file.clone(), self.start, self.description.clone(), self.status as u8)
    }

    /// A key that is equal for the same mutant in each crate that compiles its file.
    pub fn change_key(&self) -> impl Ord + use<> {
        let change = self.replacement.as_ref().or(self.description.as_ref());
        let function = self.function.as_ref().filter(|_| self.start.column == 0);
        let file = path::normalise(&self.file);
        (file, self.start, self.genre.clone(), change.cloned(), function.cloned())
    }

    /// cargo-mutants counts a byte-order mark as a column, and mutjury does not.
    fn subtract_byte_order_mark(&mut self) {
        for position in std::iter::once(&mut self.start).chain(&mut self.end) {
            if position.line == 1 {
                position.column = position.column.saturating_sub(1);
            }
        }
    }

    /// Returns the offset of the mutant in the source, or `None` if the code at its position cannot
    /// be what was mutated.
    fn start_offset(&self, source: &LineIndex) -> Option<usize> {
        let offset = source.offset(self.start.line, self.start.column.max(1))?;
        let code = &source.text[offset..];
        let start_matches = if self.start.column == 0 {
            true
        } else if let Some(operator) = &self.operator {
            code.starts_with(operator.as_str())
        } else if matches!(self.genre.as_deref(), Some("BinaryOperator" | "UnaryOperator")) {
            code.starts_with(name::is_operator_char)
        } else {
            code.starts_with(|first: char| !first.is_whitespace())
        };
        let end_exists = self.end.is_none_or(|end| source.offset(end.line, end.column).is_some());
        (start_matches && end_exists).then_some(offset)
    }

    fn matches(&self, source: &LineIndex) -> bool {
        self.start_offset(source).is_some()
    }

    /// Returns the text that was mutated and the position of its end. A log does not give the end,
    /// but for most genres it can be found in the source.
    fn original<'a>(&self, source: &LineIndex<'a>) -> Option<(&'a str, Position)> {
        if self.start.column == 0 {
            return None;
        }
        let start = self.start_offset(source)?;
        let code = &source.text[start..];
        let length = if let Some(end) = self.end {
            source.offset(end.line, end.column)?.checked_sub(start)?
        } else if let Some(operator) = &self.operator {
            operator.len()
        } else {
            match self.genre.as_deref()? {
                "BinaryOperator" => code.find(|character| !name::is_operator_char(character))?,
                "FnValue" => length_before(code, "}")?,
                "MatchArmGuard" => length_before(code, "=>")?,
                _ => return None,
            }
        };
        Some((&code[..length], source.position(start + length)))
    }

    fn into_mutant(self, source: Option<&LineIndex>) -> Mutant {
        let (original, end_in_source) = source.and_then(|source| self.original(source)).unzip();
        let reported_end = self.end.map(|end| Position::new(end.line, end.column));
        let mut mutant = Mutant {
            start: Some(Position::new(self.start.line, self.start.column)),
            end: end_in_source.or(reported_end),
            mutator: self.genre,
            original: original.map(Into::into).or(self.operator),
            replacement: self.replacement,
            description: self.description,
            symbol: self.function,
            ..Mutant::new(self.status)
        };
        if let Some(name) = self.name {
            mutant.set_name(name);
        }
        if let Some(Killer { name, file }) = self.killer {
            mutant.set_killer(name, file.as_deref());
        }
        mutant
    }
}

/// Returns the length of the code before the first `stop` token that is outside brackets.
fn length_before(code: &str, stop: &str) -> Option<usize> {
    let mut depth = 0;
    let mut length = 0;
    for token in code::tokens(code, Dialect::Rust) {
        if depth == 0 && token.text == stop {
            return Some(length);
        }
        depth += token.depth_change();
        length = token.offset + token.text.len();
    }
    None
}

/// Removes repeated mutants, because CI jobs often print the survivors again at their end.
pub fn without_duplicates(mut mutants: Vec<RustMutant>) -> Vec<RustMutant> {
    let mut seen = BTreeSet::new();
    mutants.retain(|mutant| seen.insert(mutant.line_key()));
    mutants
}

/// cargo-mutants lists a mutant once for each crate that compiles its file. The first one stays,
/// and is killed if the tests of any of the crates kill it.
fn merge_crates(mutants: Vec<RustMutant>) -> Vec<RustMutant> {
    let mut merged: Vec<RustMutant> = Vec::new();
    let mut indices = BTreeMap::new();
    for mutant in mutants {
        let index = *indices.entry(mutant.change_key()).or_insert(merged.len());
        let Some(first) = merged.get_mut(index) else {
            merged.push(mutant);
            continue;
        };
        // The statuses are declared from `Killed` to `Pending`.
        if (mutant.status as u8) < first.status as u8 {
            first.status = mutant.status;
        }
        if first.killer.is_none() {
            first.killer = mutant.killer;
        }
        if let (Some(names), Some(name)) = (&mut first.name, mutant.name)
            && !names.lines().any(|known| known == name)
        {
            names.extend(["\n", &name]);
        }
    }
    merged
}

/// Groups the mutants by file, compares each file with its current source, and emits it.
pub fn emit_all(mutants: Vec<RustMutant>, excerpts: ExcerptsByPath) {
    emit_with_killers(mutants, excerpts, |_| None);
}

/// Does what [`emit_all`] does. `find_killer` may read source, as the files are declared first.
pub fn emit_with_killers(
    mutants: Vec<RustMutant>,
    mut excerpts: ExcerptsByPath,
    mut find_killer: impl FnMut(&RustMutant) -> Option<Killer>,
) {
    let mut files: BTreeMap<String, Vec<RustMutant>> = BTreeMap::new();
    for mutant in mutants {
        files.entry(path::normalise(&mutant.file)).or_default().push(mutant);
    }
    declare(files.keys());
    for (path, mut mutants) in files {
        let text = source::read(&path);
        let source = text.as_deref().map(LineIndex::new);
        if let Some(source) = &source {
            // The code that an earlier run mutated may have changed since.
            mutants.retain(|mutant| !mutant.is_from_earlier_run || mutant.matches(source));
        }
        for mutant in &mut mutants {
            mutant.killer = find_killer(mutant);
        }
        if !mutants.is_empty() {
            let excerpt = excerpts.remove(&path).unwrap_or_default();
            emit([convert_file(&path, merge_crates(mutants), &excerpt, source.as_ref())]);
        }
    }
}

fn convert_file(
    path: &str,
    mut mutants: Vec<RustMutant>,
    excerpt: &Excerpt,
    source: Option<&LineIndex>,
) -> File {
    let has_byte_order_mark = if excerpt.is_empty() {
        // Without diffs, the only sign of the mark is that the positions do not match as they are.
        source.is_some_and(|source| !all_match(&mutants, source))
    } else {
        excerpt.has_byte_order_mark()
    };
    if has_byte_order_mark {
        for mutant in &mut mutants {
            mutant.subtract_byte_order_mark();
        }
    }

    let matches = source.map(|source| excerpt.matches(source) && all_match(&mutants, source));
    let unchanged_source = if matches == Some(true) { source } else { None };
    File {
        package: mutants.iter().find_map(|mutant| mutant.package.clone()),
        seen: Seen::from_comparison(matches),
        mutants: mutants.into_iter().map(|mutant| mutant.into_mutant(unchanged_source)).collect(),
        ..File::new(path)
    }
}

fn all_match(mutants: &[RustMutant], source: &LineIndex) -> bool {
    mutants.iter().all(|mutant| mutant.matches(source))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn convert(name: &str) -> File {
        let mutant = name::parse(name, Status::Survived).unwrap();
        let source = LineIndex::new("fn f() -> bool { g({ 1 }) <= 2 }\n");
        convert_file("a.rs", vec![mutant], &Excerpt::default(), Some(&source))
    }

    #[test]
    fn the_original_of_a_logged_mutant_is_found_in_the_source() {
        for (name, original) in [
            ("a.rs:1:18: replace f -> bool with true", "g({ 1 }) <= 2"),
            ("a.rs:1:27: replace f with >", "<="),
        ] {
            assert_eq!(convert(name).mutants[0].original.as_deref(), Some(original));
        }
    }

    #[test]
    fn a_missing_operator_shows_that_the_source_changed() {
        assert!(matches!(convert("a.rs:1:27: replace <= with > in f").seen, Seen::Matches));
        assert!(matches!(convert("a.rs:1:27: replace == with != in f").seen, Seen::Differs));
    }
}
