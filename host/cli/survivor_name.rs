//! How the user names survivors: by an id, by the start of one, or by `FILE:LINE`.

use crate::diagnostics::Error;
use crate::files::WorkingTree;
use crate::model::{MutantId, paths};
use crate::render::SurvivorLine;
use crate::schema::Survivor;
use std::fmt;
use std::path::Path;
use std::str::FromStr;

#[derive(Clone, Debug, PartialEq)]
pub enum SurvivorName {
    /// An id, or the start of one, in lower case.
    Id(String),
    Place {
        file: String,
        line: u32,
        column: Option<u32>,
    },
}

impl FromStr for SurvivorName {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        fn split_number(text: &str) -> Option<(&str, u32)> {
            let (rest, number) = text.rsplit_once(':')?;
            Some((rest, number.parse().ok()?))
        }
        if let Some((rest, last)) = split_number(text) {
            return Ok(match split_number(rest) {
                Some((file, line)) => Self::Place { file: file.into(), line, column: Some(last) },
                None => Self::Place { file: rest.into(), line: last, column: None },
            });
        }
        if (1..=MutantId::DIGITS).contains(&text.len())
            && text.bytes().all(|byte| byte.is_ascii_hexdigit())
        {
            return Ok(Self::Id(text.to_lowercase()));
        }
        Err(
            "expected the 12 hex digits that mutjury prints beside a survivor, their start, or FILE:LINE",
        )
    }
}

impl fmt::Display for SurvivorName {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Id(start) => write!(formatter, "{start}"),
            Self::Place { file, line, column: None } => write!(formatter, "{file}:{line}"),
            Self::Place { file, line, column: Some(column) } => {
                write!(formatter, "{file}:{line}:{column}")
            }
        }
    }
}

impl SurvivorName {
    pub fn is_start_of(&self, id: &str) -> bool {
        matches!(self, Self::Id(start) if id.starts_with(start))
    }

    /// The survivors that this name means. Only a place in one file may mean several.
    pub fn find<'a>(
        &self,
        tree: &WorkingTree,
        survivors: impl IntoIterator<Item = Survivor<'a>>,
    ) -> Result<Vec<Survivor<'static>>, Error> {
        let survivors = survivors.into_iter();
        let found: Vec<_> = match self {
            Self::Id(_) => survivors.filter(|survivor| self.is_start_of(&survivor.id)).collect(),
            Self::Place { file, line, column } => at_place(tree, survivors, file, *line, *column),
        };
        let is_other = |pair: &[Survivor]| match self {
            Self::Id(_) => pair[0].id != pair[1].id,
            Self::Place { .. } => pair[0].file != pair[1].file,
        };
        if found.windows(2).any(is_other) {
            return Err(ambiguous(self, &found));
        }
        Ok(found.into_iter().map(Survivor::into_owned).collect())
    }
}

/// The survivors that start at a place or, if none does, those that extend over its line.
fn at_place<'a>(
    tree: &WorkingTree,
    survivors: impl Iterator<Item = Survivor<'a>>,
    file: &str,
    line: u32,
    column: Option<u32>,
) -> Vec<Survivor<'a>> {
    // As for `--target`, the file is the end of a path only if it is not a whole one.
    let suffix = paths::normalise(&file.replace(std::path::MAIN_SEPARATOR, "/"));
    let whole_paths = [tree.relative(Path::new(file)), Some(suffix.clone())];
    let whole_path = whole_paths.into_iter().flatten().find(|path| tree.has_file(path));
    let is_the_file = |path: &str| match &whole_path {
        Some(whole_path) => path == whole_path,
        None => paths::folder_before(path, &suffix).is_some(),
    };
    let covers_line = |survivor: &Survivor| {
        survivor.file.as_deref().is_some_and(is_the_file)
            && survivor.line.is_some_and(|first| first <= line)
            && survivor.end_line.or(survivor.line).is_some_and(|last| line <= last)
    };
    let starts_there = |survivor: &Survivor| {
        survivor.line == Some(line) && (column.is_none() || survivor.column == column)
    };
    let mut found: Vec<_> = survivors.filter(covers_line).collect();
    if column.is_some() || found.iter().any(starts_there) {
        found.retain(starts_there);
    }
    found
}

pub fn unknown(name: &SurvivorName) -> Error {
    Error::UnknownSurvivor { name: name.to_string() }
}

pub fn ambiguous(name: &SurvivorName, found: &[Survivor]) -> Error {
    let line = |survivor: &Survivor| format!("{}  {}", survivor.id, SurvivorLine::new(survivor));
    Error::AmbiguousSurvivor { name: name.to_string(), matches: found.iter().map(line).collect() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_hex_digits_or_a_file_with_one_or_two_numbers() {
        let place =
            |file: &str, line, column| SurvivorName::Place { file: file.into(), line, column };
        assert_eq!("0E1".parse(), Ok(SurvivorName::Id("0e1".into())));
        assert_eq!("a:b.ts:3".parse(), Ok(place("a:b.ts", 3, None)));
        assert_eq!("C:/a.ts:3:14".parse(), Ok(place("C:/a.ts", 3, Some(14))));
        for text in ["", "0e1dabf9314dd", "a.ts", "a.ts:x"] {
            assert!(text.parse::<SurvivorName>().is_err(), "{text}");
        }
    }
}
