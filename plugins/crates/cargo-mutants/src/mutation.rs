//! A mutant as any form of the output gives it, and its comparison with the source.

use crate::{excerpt::Excerpts, name};
use mutjury_sdk::code::{self, Dialect};
use mutjury_sdk::{source::Lines, *};
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Deserialize, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Point {
    pub line: usize,
    pub column: usize,
}

pub struct Mutation {
    pub status: Status,
    pub file: String,
    pub package: Option<String>,
    pub start: Point,
    pub end: Option<Point>,
    pub genre: Option<String>,
    /// The operator that was replaced or deleted, where the description names it.
    pub operator: Option<String>,
    pub replacement: Option<String>,
    pub description: Option<String>,
    pub function: Option<String>,
    /// Named by an earlier run, whose source may have been another.
    pub is_inherited: bool,
}

impl Mutation {
    pub fn new(status: Status, file: &str, start: Point) -> Self {
        Self {
            status,
            file: path::slashed(file),
            package: None,
            start,
            end: None,
            genre: None,
            operator: None,
            replacement: None,
            description: None,
            function: None,
            is_inherited: false,
        }
    }

    /// cargo-mutants gives a byte-order mark a column.
    fn discount_byte_order_mark(&mut self) {
        for point in [Some(&mut self.start), self.end.as_mut()].into_iter().flatten().filter(|point| point.line == 1) {
            point.column = point.column.saturating_sub(1);
        }
    }

    /// The source from where the mutant starts, unless what stands there cannot be what was mutated.
    fn locate<'a>(&self, source: &Lines<'a>) -> Option<&'a str> {
        let rest = &source.text[source.offset(self.start.line, self.start.column.max(1))?..];
        let fits = match (&self.operator, self.genre.as_deref()) {
            _ if self.start.column == 0 => true,
            (Some(operator), _) => rest.starts_with(operator.as_str()),
            (_, Some("BinaryOperator" | "UnaryOperator")) => rest.get(..1).is_some_and(name::is_operator),
            _ => rest.starts_with(|letter: char| !letter.is_whitespace()),
        };
        (fits && self.end.is_none_or(|end| source.offset(end.line, end.column).is_some())).then_some(rest)
    }

    /// The mutated text. A log gives no end, which for most genres the source can tell.
    fn cut<'a>(&self, source: &Lines<'a>) -> Option<(&'a str, Position)> {
        let rest = self.locate(source).filter(|_| self.start.column > 0)?;
        let start = source.text.len() - rest.len();
        let length = match (self.end, &self.operator, self.genre.as_deref()) {
            (Some(end), ..) => source.offset(end.line, end.column)?.checked_sub(start)?,
            (_, Some(operator), _) => operator.len(),
            (.., Some("BinaryOperator")) => rest.find(|letter: char| !name::is_operator(&letter.to_string()))?,
            (.., Some("FnValue")) => length_before(rest, "}")?,
            (.., Some("MatchArmGuard")) => length_before(rest, "=>")?,
            _ => return None,
        };
        Some((&rest[..length], source.position(start + length)))
    }

    fn into_mutant(self, source: Option<&Lines>) -> Mutant {
        let position = |point: Point| Position::new(point.line, point.column);
        let (original, end) = source.and_then(|source| self.cut(source)).unzip();
        Mutant {
            start: Some(position(self.start)),
            end: end.or(self.end.map(position)),
            mutator: self.genre,
            original: original.map(Into::into).or(self.operator),
            replacement: self.replacement,
            description: self.description,
            symbol: self.function,
            ..Mutant::new(self.status)
        }
    }
}

/// The length of the code before the first `stop` outside brackets.
fn length_before(code: &str, stop: &str) -> Option<usize> {
    let (mut depth, mut length) = (0, 0);
    for token in code::tokens(code, Dialect::Rust) {
        if depth == 0 && token.text == stop {
            return Some(length);
        }
        depth += token.nesting();
        length = token.offset + token.text.len();
    }
    None
}

/// Jobs often print the survivors again at their end.
pub fn without_repeats(mut mutations: Vec<Mutation>) -> Vec<Mutation> {
    let mut seen = BTreeSet::new();
    mutations.retain(|it| seen.insert((it.file.clone(), it.start, it.description.clone(), it.status as u8)));
    mutations
}

pub fn emit_all(mutations: Vec<Mutation>, mut excerpts: Excerpts) {
    let mut files: BTreeMap<String, Vec<Mutation>> = BTreeMap::new();
    for mutation in mutations {
        files.entry(mutation.file.clone()).or_default().push(mutation);
    }
    declare(&Vec::from_iter(files.keys().cloned()));
    for (path, mut mutations) in files {
        let excerpt = excerpts.remove(&path).unwrap_or_default();
        let text = source::read(&path);
        let source = text.as_deref().map(Lines::new);
        mutations.retain(|it| !it.is_inherited || source.as_ref().is_none_or(|source| it.locate(source).is_some()));
        if mutations.is_empty() {
            continue;
        }
        let all_fit = |mutations: &[Mutation], source| mutations.iter().all(|it| it.locate(source).is_some());
        // Without a diff, only a first line that does not fit as it stands betrays a byte-order mark.
        let is_shifted = || excerpt.is_empty() && source.as_ref().is_some_and(|it| !all_fit(&mutations, it));
        if excerpt.has_byte_order_mark() || is_shifted() {
            mutations.iter_mut().for_each(Mutation::discount_byte_order_mark);
        }
        let fits = source.as_ref().map(|source| excerpt.fits(source) && all_fit(&mutations, source));
        let source = source.as_ref().filter(|_| fits == Some(true));
        emit([File {
            package: mutations.iter().find_map(|mutation| mutation.package.clone()),
            seen: Seen::compared(fits),
            mutants: mutations.into_iter().map(|mutation| mutation.into_mutant(source)).collect(),
            ..File::new(&path)
        }]);
    }
}
