//! Finds the earlier survivors of one file among its current mutants.
//!
//! Ids would be enough if there were no identical lines. Ids tell those apart by their order, so a
//! copy that is put above a line takes over that line's id. Lines are therefore first followed
//! through the diff, and by the name of the function that contains them.

use crate::model::{FileChange, IdBuilder, Mutant, MutantId};
use crate::schema::Survivor;
use crate::source;
use std::collections::HashMap;

/// How many identical lines are told apart by the function around them. Any further lines are
/// told apart by their ids and the diff alone.
const MAX_IDENTICAL_LINES: usize = 20;

/// What was done to a file since the earlier result.
#[derive(Clone, Copy)]
pub enum Edits<'a> {
    Unknown,
    Unchanged,
    Changed(&'a FileChange),
}

/// A file as it is in the working tree.
pub struct CurrentFile<'a> {
    /// The path that tells the file's language.
    pub path: Option<&'a str>,
    pub mutants: &'a [Mutant],
    pub lines: &'a [&'a str],
    pub edits: Edits<'a>,
}

/// A mutant that could be a certain earlier survivor, because it makes the same change at the same
/// place in a line of the same text.
struct PossibleMatch {
    /// The mutant's index in its file.
    index: usize,
    has_same_id: bool,
    /// Whether the diff leads from the survivor's line to the mutant's line.
    is_on_same_line: bool,
    /// Whether the diff shows that the mutant was on another line of the survivor's function. The
    /// two then existed side by side, and are different mutants.
    is_sibling: bool,
    /// `None` if either function is unknown.
    is_in_same_function: Option<bool>,
}

/// The signs that a mutant is an earlier survivor, from the most reliable to the least.
const SIGNS: [fn(&PossibleMatch) -> bool; 4] = [
    |mutant| mutant.is_on_same_line && mutant.is_in_same_function != Some(false),
    // Functions were reordered, and the diff took the lines that they share to be unmoved.
    |mutant| mutant.is_in_same_function == Some(true) && !mutant.is_sibling,
    // The function was renamed.
    |mutant| mutant.is_on_same_line,
    |mutant| mutant.has_same_id && mutant.is_in_same_function.is_none() && !mutant.is_sibling,
];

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

/// For each mutant of the file, whether it is one of the earlier survivors. A survivor is paired
/// with one mutant at most.
pub fn pair(file: &CurrentFile, ids: IdBuilder, earlier_survivors: &[&Survivor]) -> Vec<bool> {
    let mut is_paired = vec![false; file.mutants.len()];
    if earlier_survivors.is_empty() {
        return is_paired;
    }
    let old_text = match file.edits {
        Edits::Changed(change) => change.old_text(&file.lines.join("\n")),
        Edits::Unknown | Edits::Unchanged => String::new(),
    };
    let index = MutantIndex::new(file, ids, old_text.lines().collect());

    // This has the possible matches of each survivor, until that survivor is paired.
    let mut by_survivor: Vec<_> =
        earlier_survivors.iter().map(|survivor| index.possible_matches(survivor)).collect();
    for has_sign in SIGNS {
        for needs_same_id in [true, false] {
            for matches in &mut by_survivor {
                // Among equal matches, a mutant that still survives is preferred.
                let best = matches
                    .iter()
                    .filter(|mutant| !is_paired[mutant.index] && has_sign(mutant))
                    .filter(|mutant| mutant.has_same_id || !needs_same_id)
                    .min_by_key(|mutant| !file.mutants[mutant.index].status.is_survivor());
                if let Some(best) = best {
                    is_paired[best.index] = true;
                    matches.clear();
                }
            }
        }
    }
    is_paired
}

/// Looks up the mutants of a file. Each mutant is given by its index in the file.
struct MutantIndex<'a> {
    file: &'a CurrentFile<'a>,
    ids: IdBuilder<'a>,
    /// The file's lines before the diff. Empty without a diff.
    old_lines: Vec<&'a str>,
    by_id: HashMap<MutantId, usize>,
    by_old_line: HashMap<u32, Vec<usize>>,
    by_line_text: HashMap<&'a str, Vec<usize>>,
}

impl<'a> MutantIndex<'a> {
    fn new(file: &'a CurrentFile, ids: IdBuilder<'a>, old_lines: Vec<&'a str>) -> Self {
        let mut by_old_line: HashMap<_, Vec<_>> = HashMap::new();
        let mut by_line_text: HashMap<_, Vec<_>> = HashMap::new();
        for (index, mutant) in file.mutants.iter().enumerate() {
            if let Some(line) = file.edits.old_line(mutant) {
                by_old_line.entry(line).or_default().push(index);
            }
            if let Some(text) = line_text(file.lines, line_of(mutant)) {
                by_line_text.entry(text).or_default().push(index);
            }
        }
        let by_id = ids.ids().into_iter().zip(0..).collect();
        Self { file, ids, old_lines, by_id, by_old_line, by_line_text }
    }

    fn possible_matches(&self, survivor: &Survivor) -> Vec<PossibleMatch> {
        let Some(id) = MutantId::parse(&survivor.id) else { return Vec::new() };
        let CurrentFile { mutants, lines, edits, .. } = *self.file;
        let with_same_id = self.by_id.get(&id).copied();
        let old_text = line_text(&self.old_lines, survivor.line);
        let old_function = self.function_at(&self.old_lines, survivor.line);

        let on_same_line = survivor.line.and_then(|line| self.by_old_line.get(&line));
        let on_same_text = old_text.and_then(|text| self.by_line_text.get(text));
        let indices = with_same_id
            .into_iter()
            .chain(self.with_same_change(on_same_line, survivor, id))
            .chain(self.with_same_change(on_same_text, survivor, id).take(MAX_IDENTICAL_LINES));

        let mut matches = Vec::new();
        for index in indices {
            let line = line_of(&mutants[index]);
            let old_line = edits.old_line(&mutants[index]);
            let is_on_same_line = old_line.is_some() && old_line == survivor.line;
            let mut is_sibling = false;
            let mut is_in_same_function = None;
            // An earlier result of uncommitted work saw other lines than the diff starts from. So
            // the old lines are believed only if the survivor's line has the mutant's text.
            if old_text.is_some() && old_text == line_text(lines, line) {
                is_sibling = !is_on_same_line
                    && old_line.is_some()
                    && self.function_at(&self.old_lines, old_line) == old_function;
                if let (Some(old), Some(new)) = (&old_function, self.function_at(lines, line)) {
                    is_in_same_function = Some(*old == new);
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

    /// The mutants among `indices` that would have the survivor's id, were it not for their
    /// function and for their order among identical mutants.
    fn with_same_change(
        &self,
        indices: Option<&Vec<usize>>,
        survivor: &Survivor,
        id: MutantId,
    ) -> impl Iterator<Item = usize> {
        let (symbol, replacement) = (survivor.symbol.as_deref(), survivor.replacement.as_deref());
        indices.into_iter().flatten().copied().filter(move |index| {
            self.ids.could_have_id(&self.file.mutants[*index], symbol, replacement, id)
        })
    }

    fn function_at(&self, lines: &[&str], line: Option<u32>) -> Option<String> {
        source::fragment::function_at(self.file.path, lines, line?)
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
    use crate::model::{FileResults, Hunk, Status, Strings};
    use serde_json::json;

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
        let survivor: Survivor = serde_json::from_value(json!({
            "id": id.to_string(), "line": survivor_line, "engine": "", "status": "survived",
            "hint": "", "covering_tests": [], "covering_tests_overflow": 0,
        }))
        .unwrap();

        let after = results(new);
        let file = CurrentFile { path: Some("a.py"), mutants: &after.mutants, lines: new, edits };
        let is_paired = pair(&file, IdBuilder::new(&after, &strings, new), &[&survivor]);
        let paired = after.mutants.iter().zip(is_paired).filter(|(_, is_paired)| *is_paired);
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
