//! Finds the mutants of an earlier version of a file among its current mutants.
//!
//! Ids would be enough if there were no identical lines. Ids tell those apart by their order, so a
//! copy that is put above a line takes over that line's id. Lines are therefore first followed
//! through the diff, and by the name of the function that contains them.

mod identical;

use crate::model::{FileChange, FileResults, IdBuilder, Mutant, MutantId, Strings};
use crate::schema::{RecordedMutant, Survivor};
use crate::source;
use identical::IdenticalMutants;
use std::cell::OnceCell;
use std::collections::HashMap;

/// How many identical lines are told apart by the function around them. Any further lines are
/// told apart by their ids and the diff alone.
const MAX_IDENTICAL_LINES: usize = 20;

/// A mutant as an earlier result or a record lists it.
#[derive(Clone, Copy)]
pub struct EarlierMutant<'a> {
    pub id: &'a str,
    pub line: Option<u32>,
    pub symbol: Option<&'a str>,
    pub replacement: Option<&'a str>,
}

/// What was done to a file since its earlier version.
#[derive(Clone, Copy)]
pub enum Edits<'a> {
    Unknown,
    Unchanged,
    Changed(&'a FileChange),
}

/// A file as it is in the working tree.
pub struct CurrentFile<'a> {
    pub results: &'a FileResults,
    pub strings: &'a Strings,
    /// The path of the file's earlier version.
    pub old_path: Option<&'a str>,
    pub lines: &'a [&'a str],
    pub edits: Edits<'a>,
}

/// A mutant that could be a certain earlier one, because it makes the same change at the same
/// place in a line of the same text.
struct PossibleMatch {
    /// The mutant's index in its file.
    index: usize,
    has_same_id: bool,
    /// Whether the diff leads from the earlier mutant's line to this mutant's line.
    is_on_same_line: bool,
    /// Whether the diff shows that the mutant was on another line of the earlier one's function.
    /// The two then existed side by side, and are different mutants.
    is_sibling: bool,
    /// `None` if either function is unknown.
    is_in_same_function: Option<bool>,
}

/// The signs that a mutant is an earlier one, from the most reliable to the least.
const SIGNS: [fn(&PossibleMatch) -> bool; 4] = [
    |mutant| mutant.is_on_same_line && mutant.is_in_same_function != Some(false),
    // Functions were reordered, and the diff took the lines that they share to be unmoved.
    |mutant| mutant.is_in_same_function == Some(true) && !mutant.is_sibling,
    // The function was renamed.
    |mutant| mutant.is_on_same_line,
    |mutant| mutant.has_same_id && mutant.is_in_same_function.is_none() && !mutant.is_sibling,
];

impl<'a> From<&'a Survivor<'a>> for EarlierMutant<'a> {
    fn from(Survivor { id, line, symbol, replacement, .. }: &'a Survivor) -> Self {
        Self { id, line: *line, symbol: symbol.as_deref(), replacement: replacement.as_deref() }
    }
}

impl<'a> From<&'a RecordedMutant> for EarlierMutant<'a> {
    fn from(RecordedMutant { id, line, symbol, replacement, .. }: &'a RecordedMutant) -> Self {
        Self { id, line: *line, symbol: symbol.as_deref(), replacement: replacement.as_deref() }
    }
}

impl Edits<'_> {
    /// Whether a mutant's lines were added or changed, if that is known.
    pub fn touches(self, mutant: &Mutant) -> Option<bool> {
        match self {
            Self::Unknown => None,
            Self::Unchanged => Some(false),
            Self::Changed(change) if change.old.is_none() => Some(true),
            Self::Changed(change) => mutant.lines().map(|lines| change.touches(lines)),
        }
    }

    /// The number that a mutant's line had. Returns `None` if that is unknown or the line is new.
    fn old_line(self, mutant: &Mutant) -> Option<u32> {
        let line = line_of(mutant)?;
        match self {
            Self::Unknown => None,
            Self::Unchanged => Some(line),
            Self::Changed(change) => change.old_line(line),
        }
    }
}

impl<'a> CurrentFile<'a> {
    /// Gives the ids that the mutants would have had in the earlier version.
    pub fn ids(&self) -> IdBuilder<'a> {
        IdBuilder::new(self.results, self.strings, self.lines).at(self.old_path)
    }

    /// The text of the line of the mutant at this index, without the spaces around it.
    pub fn line_text(&self, index: usize) -> Option<&'a str> {
        line_text(self.lines, line_of(&self.results.mutants[index]))
    }
}

/// For each mutant of the file, the index of the earlier mutant that it is. An earlier mutant is
/// paired with one mutant at most.
pub fn pair(file: &CurrentFile, earlier: &[EarlierMutant]) -> Vec<Option<usize>> {
    let mutants = &file.results.mutants;
    let mut partners = vec![None; mutants.len()];
    if earlier.is_empty() {
        return partners;
    }
    let old_text = match file.edits {
        Edits::Changed(change) => change.old_text(&file.lines.join("\n")),
        Edits::Unknown | Edits::Unchanged => String::new(),
    };
    let index = MutantIndex::new(file, old_text.lines().collect());

    // This has the possible matches of each earlier mutant, until that mutant is paired.
    let mut by_earlier = Vec::from_iter(earlier.iter().map(|one| index.possible_matches(one)));
    for has_sign in SIGNS {
        for needs_same_id in [true, false] {
            for (earlier_index, matches) in by_earlier.iter_mut().enumerate() {
                // Among equal matches, a mutant that still survives is preferred.
                let best = matches
                    .iter()
                    .filter(|mutant| partners[mutant.index].is_none() && has_sign(mutant))
                    .filter(|mutant| mutant.has_same_id || !needs_same_id)
                    .min_by_key(|mutant| !mutants[mutant.index].status.is_survivor());
                if let Some(best) = best {
                    partners[best.index] = Some(earlier_index);
                    matches.clear();
                }
            }
        }
    }
    partners
}

/// Looks up the mutants of a file. Each mutant is given by its index in the file.
struct MutantIndex<'a> {
    file: &'a CurrentFile<'a>,
    /// The file's lines before the diff. Empty without a diff.
    old_lines: Vec<&'a str>,
    places: Vec<MutantPlace>,
    by_id: HashMap<MutantId, usize>,
    by_old_line: HashMap<u32, Vec<usize>>,
    identical: IdenticalMutants<'a>,
}

/// Where a mutant is and was. Its functions are looked for once, however many mutants it matches.
#[derive(Default)]
struct MutantPlace {
    old_line: Option<u32>,
    old_function: OnceCell<Option<String>>,
    function: OnceCell<Option<String>>,
}

impl<'a> MutantIndex<'a> {
    fn new(file: &'a CurrentFile, old_lines: Vec<&'a str>) -> Self {
        let mut places = Vec::new();
        let mut by_old_line: HashMap<_, Vec<_>> = HashMap::new();
        for (index, mutant) in file.results.mutants.iter().enumerate() {
            let old_line = file.edits.old_line(mutant);
            if let Some(line) = old_line {
                by_old_line.entry(line).or_default().push(index);
            }
            places.push(MutantPlace { old_line, ..MutantPlace::default() });
        }
        let ids = file.ids().ids();
        let identical = IdenticalMutants::new(file, &ids, &old_lines);
        let by_id = ids.into_iter().zip(0..).collect();
        Self { file, old_lines, places, by_id, by_old_line, identical }
    }

    fn possible_matches(&self, earlier: &EarlierMutant) -> Vec<PossibleMatch> {
        let Some(id) = MutantId::parse(earlier.id) else { return Vec::new() };
        let with_same_id = self.by_id.get(&id).copied();
        let old_text = line_text(&self.old_lines, earlier.line);
        let old_function = self.function_at(&self.old_lines, earlier.line);
        let has_old_text = |index| old_text.is_some() && old_text == self.file.line_text(index);

        let on_same_line = earlier.line.and_then(|line| self.by_old_line.get(&line));
        let on_same_line = on_same_line.map(Vec::as_slice).unwrap_or_default();
        let identical = self.identical.identical_to(earlier, id, on_same_line, old_text);
        let indices = with_same_id
            .iter()
            .chain(on_same_line.iter().filter(|index| identical.binary_search(index).is_ok()))
            .chain(
                identical.iter().take(MAX_IDENTICAL_LINES).filter(|index| has_old_text(**index)),
            );

        let mut matches = Vec::new();
        for &index in indices {
            let old_line = self.places[index].old_line;
            let is_on_same_line = old_line.is_some() && old_line == earlier.line;
            let mut is_sibling = false;
            let mut is_in_same_function = None;
            // An earlier result of uncommitted work saw other lines than the diff starts from. So
            // the old lines are believed only if the earlier line has the mutant's text.
            if has_old_text(index) {
                is_sibling = !is_on_same_line
                    && old_line.is_some()
                    && *self.old_function_of(index) == old_function;
                if let (Some(old), Some(new)) = (&old_function, self.function_of(index)) {
                    is_in_same_function = Some(old == new);
                }
            }
            matches.push(PossibleMatch {
                index,
                has_same_id: with_same_id == Some(index),
                is_on_same_line,
                is_sibling,
                is_in_same_function,
            });
        }
        matches
    }

    fn function_of(&self, index: usize) -> &Option<String> {
        let line = line_of(&self.file.results.mutants[index]);
        self.places[index].function.get_or_init(|| self.function_at(self.file.lines, line))
    }

    fn old_function_of(&self, index: usize) -> &Option<String> {
        let place = &self.places[index];
        place.old_function.get_or_init(|| self.function_at(&self.old_lines, place.old_line))
    }

    fn function_at(&self, lines: &[&str], line: Option<u32>) -> Option<String> {
        source::function_at(self.file.old_path, lines, line?)
    }
}

fn line_of(mutant: &Mutant) -> Option<u32> {
    Some(mutant.start.line?.get())
}

/// The text of a line, without the spaces around it. `line` counts from 1.
fn line_text<'a>(lines: &[&'a str], line: Option<u32>) -> Option<&'a str> {
    let index = (line? as usize).checked_sub(1)?;
    Some(lines.get(index)?.trim())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Hunk, Status};

    /// A Python file with a survivor on each line that contains a `+`.
    fn results(lines: &[&str]) -> FileResults {
        let mutated = (1..).zip(lines).filter(|(_, text)| text.contains('+'));
        let mutants = mutated.map(|(line, _)| Mutant::on_line(line, Status::Survived)).collect();
        FileResults { path: Some("a.py".into()), mutants, ..FileResults::default() }
    }

    /// The lines of `new` whose mutants are paired with the one survivor of `old`, which is on
    /// `survivor_line`.
    fn paired_lines(old: &[&str], survivor_line: u32, new: &[&str], edits: Edits) -> Vec<u32> {
        let strings = Strings::default();
        let before = results(old);
        let index = before.mutants.iter().position(|mutant| line_of(mutant) == Some(survivor_line));
        let id = IdBuilder::new(&before, &strings, old).ids()[index.unwrap()];
        let id = &id.to_string();
        let survivor =
            EarlierMutant { id, line: Some(survivor_line), symbol: None, replacement: None };

        let after = results(new);
        let file = CurrentFile {
            results: &after,
            strings: &strings,
            old_path: Some("a.py"),
            lines: new,
            edits,
        };
        let partners = pair(&file, &[survivor]);
        let paired = after.mutants.iter().zip(partners).filter(|(_, partner)| partner.is_some());
        paired.filter_map(|(mutant, _)| line_of(mutant)).collect()
    }

    /// A change of these hunks, each of which is its start, its removed lines and its added lines.
    fn change(hunks: &[(u32, &[&str], &[&str])]) -> FileChange {
        let owned = |lines: &[&str]| lines.iter().map(|line| line.to_string()).collect();
        let hunks = hunks.iter().map(|&(start, removed, added)| Hunk {
            start,
            removed: owned(removed),
            added: owned(added),
        });
        FileChange { old: Some("a.py".into()), hunks: Some(hunks.collect()), new: None }
    }

    #[test]
    fn without_a_diff_a_survivor_is_found_by_its_id() {
        assert_eq!(paired_lines(&["a + b"], 1, &["c + d", "a + b"], Edits::Unknown), [2]);
    }

    #[test]
    fn a_survivor_whose_line_was_edited_is_not_found() {
        let change = change(&[(1, &["a + b"], &["a + c"])]);
        assert!(paired_lines(&["a + b"], 1, &["a + c"], Edits::Changed(&change)).is_empty());
    }

    #[test]
    fn a_copy_above_a_survivor_takes_its_id_but_not_its_place() {
        let (old, new) = (["x", "a + b"], ["a + b", "x", "a + b"]);
        let change = change(&[(1, &[], &["a + b"])]);
        assert_eq!(paired_lines(&old, 2, &new, Edits::Unknown), [1]);
        assert_eq!(paired_lines(&old, 2, &new, Edits::Changed(&change)), [3]);
    }

    #[test]
    fn a_survivor_follows_its_function_when_functions_are_reordered() {
        let old = ["def f():", "  a + b", "def g():", "  a + b"];
        let new = ["def g():", "  a + b", "def f():", "  a + b"];
        let change =
            change(&[(1, &["def f():"], &["def g():"]), (3, &["def g():"], &["def f():"])]);
        assert_eq!(paired_lines(&old, 2, &new, Edits::Changed(&change)), [4]);
    }

    #[test]
    fn a_survivor_stays_on_its_line_when_its_function_is_renamed() {
        let (old, new) = (["def f():", "  a + b"], ["def g():", "  a + b"]);
        let change = change(&[(1, &["def f():"], &["def g():"])]);
        assert_eq!(paired_lines(&old, 2, &new, Edits::Changed(&change)), [2]);
    }

    #[test]
    fn an_identical_line_that_already_existed_does_not_inherit_a_deleted_survivor() {
        let (old, new) =
            (["def f():", "  a + b", "  x", "  a + b"], ["def f():", "  x", "  a + b"]);
        let change = change(&[(2, &["  a + b"], &[])]);
        assert!(paired_lines(&old, 2, &new, Edits::Changed(&change)).is_empty());
    }
}
