//! Finds the earlier survivors of one file among its present mutants.
//!
//! Ids alone would do but for identical lines, which they tell apart by order: a copy put above a line takes over its
//! id. So lines are first followed through the diff, and by the name of the function that holds them.

use crate::hints;
use crate::model::{FileChange, IdBuilder, Mutant, MutantId};
use crate::schema::Survivor;
use std::collections::HashMap;

/// What was done to a file since the earlier result.
#[derive(Clone, Copy)]
pub enum Edits<'a> {
    Unknown,
    None,
    These(&'a FileChange),
}

/// A file as it is now.
pub struct Present<'a> {
    pub path: Option<&'a str>,
    pub mutants: &'a [Mutant],
    pub lines: &'a [&'a str],
    pub edits: Edits<'a>,
}

/// A mutant that could be an earlier survivor, since its line, its place in the line and its change are the same.
struct Candidate {
    at: usize,
    has_id: bool,
    /// The diff leads from the survivor's line to its line.
    is_in_place: bool,
    /// The diff shows that it had another line of this function then, so it is the survivor's twin.
    is_twin: bool,
    /// None if one of the two functions is unknown.
    is_in_function: Option<bool>,
}

/// Of very many identical lines, only the first are told apart by more than their ids and the diff.
const MAX_TWINS: usize = 20;

/// From the surest evidence to the least sure.
const TESTS: [fn(&Candidate) -> bool; 4] = [
    |it| it.is_in_place && it.is_in_function != Some(false),
    // Functions were reordered, and the diff took their common lines for unmoved.
    |it| it.is_in_function == Some(true) && !it.is_twin,
    // The function was renamed.
    |it| it.is_in_place,
    |it| it.has_id && it.is_in_function.is_none() && !it.is_twin,
];

impl Edits<'_> {
    /// Whether a mutant's lines were added or changed.
    pub fn wrote(self, mutant: &Mutant) -> Option<bool> {
        match self {
            Self::Unknown => None,
            Self::None => Some(false),
            Self::These(change) if change.old.is_none() => Some(true),
            Self::These(change) => mutant.lines().map(|lines| change.touches(lines)),
        }
    }

    /// The number that a mutant's line had, unless the line is new.
    fn former_line(self, mutant: &Mutant) -> Option<u32> {
        let line = mutant.start.line?.get();
        match self {
            Self::Unknown => None,
            Self::None => Some(line),
            Self::These(change) => change.old_line(line),
        }
    }
}

/// For each mutant, whether it is one of `former`. Each of those is used once.
pub fn pair(present: &Present, namer: IdBuilder, former: &[&Survivor]) -> Vec<bool> {
    let mut is_listed = vec![false; present.mutants.len()];
    if former.is_empty() {
        return is_listed;
    }
    let old_text = if let Edits::These(change) = present.edits {
        change.old_text(&present.lines.join("\n"))
    } else {
        String::new()
    };
    let index = Index::new(present, namer, old_text.lines().collect());
    let mut left: Vec<_> =
        former.iter().filter_map(|survivor| index.candidates(survivor)).collect();
    for test in TESTS {
        for needs_id in [true, false] {
            left.retain(|candidates| {
                let fitting = candidates
                    .iter()
                    .filter(|it| !is_listed[it.at] && test(it) && (it.has_id || !needs_id));
                let best = fitting.min_by_key(|it| !present.mutants[it.at].status.is_survivor());
                best.map(|it| is_listed[it.at] = true).is_none()
            });
        }
    }
    is_listed
}

struct Index<'a> {
    present: &'a Present<'a>,
    namer: IdBuilder<'a>,
    /// As the diff gives them. Empty without one.
    old_lines: Vec<&'a str>,
    by_id: HashMap<MutantId, usize>,
    by_former_line: HashMap<u32, Vec<usize>>,
    by_text: HashMap<&'a str, Vec<usize>>,
}

impl<'a> Index<'a> {
    fn new(present: &'a Present, namer: IdBuilder<'a>, old_lines: Vec<&'a str>) -> Self {
        let (mut by_former_line, mut by_text) =
            (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        for (at, mutant) in present.mutants.iter().enumerate() {
            if let Some(line) = present.edits.former_line(mutant) {
                by_former_line.entry(line).or_default().push(at);
            }
            if let Some(text) = text_of(present.lines, mutant.start.line.map(Into::into)) {
                by_text.entry(text).or_default().push(at);
            }
        }
        Self {
            present,
            namer,
            old_lines,
            by_id: namer.ids().into_iter().zip(0..).collect(),
            by_former_line,
            by_text,
        }
    }

    fn candidates(&self, survivor: &Survivor) -> Option<Vec<Candidate>> {
        let Present { path, mutants, lines, edits } = *self.present;
        let id = MutantId::parse(&survivor.id)?;
        let with_id = self.by_id.get(&id);
        let old_text = text_of(&self.old_lines, survivor.line);
        let (symbol, replacement) = (survivor.symbol.as_deref(), survivor.replacement.as_deref());
        let is_alike =
            |at: &&usize| self.namer.could_have_id(&mutants[**at], symbol, replacement, id);
        let in_place =
            survivor.line.and_then(|line| self.by_former_line.get(&line)).into_iter().flatten();
        let elsewhere = old_text.and_then(|text| self.by_text.get(text)).into_iter().flatten();
        let others = in_place.filter(is_alike).chain(elsewhere.filter(is_alike).take(MAX_TWINS));

        let function = |lines, line: Option<u32>| hints::function_at(path, lines, line?);
        let old_function = function(&self.old_lines, survivor.line);
        let candidate = |&at: &usize| {
            let (line, former_line) =
                (mutants[at].start.line.map(Into::into), edits.former_line(&mutants[at]));
            // An earlier result of uncommitted work saw other lines than the diff starts from.
            let is_diff_sound = old_text.is_some() && old_text == text_of(lines, line);
            let is_in_place = former_line.is_some() && former_line == survivor.line;
            let was_beside =
                former_line.is_some() && function(&self.old_lines, former_line) == old_function;
            let functions =
                old_function.as_ref().zip(function(lines, line)).filter(|_| is_diff_sound);
            Candidate {
                at,
                has_id: with_id == Some(&at),
                is_in_place,
                is_twin: is_diff_sound && !is_in_place && was_beside,
                is_in_function: functions.map(|(old, new)| *old == new),
            }
        };
        Some(with_id.into_iter().chain(others).map(candidate).collect())
    }
}

fn text_of<'a>(lines: &[&'a str], line: Option<u32>) -> Option<&'a str> {
    Some(lines.get((line? as usize).checked_sub(1)?)?.trim())
}
