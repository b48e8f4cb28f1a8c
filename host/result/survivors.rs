//! Gives each survivor its id and its hint, which takes its source.

use super::{Hint, Survivor, Trial};
use crate::evidence::{Mutant, Namer};
use crate::progress::{Stage, Task};
use crate::scope::Judged;
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};

const TESTS_NAMED: usize = 3;

/// What is known of a survivor without its source.
struct Listed<'a> {
    /// Its index among the mutants of its file.
    at: usize,
    mutant: &'a Mutant,
    changed: Option<bool>,
    new: Option<bool>,
}

impl<'a> Trial<'a> {
    /// By file and position.
    pub(super) fn survivors(&self, shortlist: Option<usize>) -> Vec<Survivor<'a>> {
        // People see survivors by whether they are new or changed, then by file. So no short list reaches past the
        // first files that have a survivor of each such kind.
        let mut files_with: HashMap<_, usize> = HashMap::new();
        let is_reached = |accounts: &&[Judged<'a>]| {
            let Some(limit) = shortlist else { return true };
            let kinds: HashSet<_> =
                accounts.iter().flat_map(|judged| self.listed(judged)).map(|it| (it.new, it.changed)).collect();
            kinds
                .into_iter()
                .map(|kind| *files_with.entry(kind).and_modify(|files| *files += 1).or_default())
                .min()
                .is_some_and(|earlier| earlier < limit)
        };
        let by_path = self.scope.files.chunk_by(|one, next| one.file.path == next.file.path);
        let files: Vec<_> =
            by_path.filter(is_reached).flatten().filter(|judged| judged.counts.survivors() > 0).collect();

        let stage = Stage::new(Task::Describing, files.len());
        let describe = |judged| {
            let _item = stage.item();
            self.describe(judged)
        };
        let mut survivors: Vec<_> = files.into_par_iter().flat_map_iter(describe).collect();
        survivors.sort_by(|one, other| (&one.file, one.line, one.column).cmp(&(&other.file, other.line, other.column)));
        survivors
    }

    fn listed(&self, judged: &Judged<'a>) -> impl Iterator<Item = Listed<'a>> {
        let change = self.selection.diff().zip(judged.file.path.as_ref()).map(|(changes, path)| changes.get(path));
        let mutants = judged.file.mutants.iter().enumerate();
        mutants.filter(|(_, mutant)| mutant.status.is_survivor() && judged.includes(mutant)).map(move |(at, mutant)| {
            Listed {
                at,
                mutant,
                changed: change
                    .zip(mutant.lines())
                    .map(|(it, (first, last))| it.is_some_and(|it| it.touches(first, last))),
                new: judged.history.as_ref().and_then(|history| history.is_new[at]),
            }
        })
    }

    fn describe(&self, judged: &Judged<'a>) -> Vec<Survivor<'a>> {
        let (file, strings) = (judged.file, &self.evidence.strings);
        let source = file.source(&self.project.tree).unwrap_or_default();
        let lines: Vec<_> = source.lines().collect();
        let text = |text| strings.get(text).map(Into::into);
        let ids = Namer::new(file, strings, &lines).ids();
        let describe = |Listed { at, mutant, changed, new }| {
            let covering_tests: Vec<_> = mutant.tests(strings).take(TESTS_NAMED).map(Into::into).collect();
            Survivor {
                id: ids[at].to_string(),
                engine: file.engine.as_str().into(),
                file: file.path.as_deref().map(Into::into),
                line: mutant.start.line.map(Into::into),
                column: mutant.start.column.map(Into::into),
                end_line: mutant.end.line.map(Into::into),
                end_column: mutant.end.column.map(Into::into),
                status: mutant.status,
                mutator: text(mutant.mutator),
                symbol: text(mutant.symbol),
                original: text(mutant.original),
                replacement: text(mutant.replacement),
                description: text(mutant.description),
                hint: Hint::new(mutant, strings, file.path.as_deref(), &lines).to_string(),
                covering_tests_overflow: mutant.test_count.saturating_sub(covering_tests.len() as u32),
                covering_tests,
                changed,
                new,
            }
        };
        self.listed(judged).map(describe).collect()
    }
}
