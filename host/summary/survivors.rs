//! Gives each survivor its id and its hint, which takes its source.

use super::Analysis;
use crate::diagnostics::Activity;
use crate::hints::Hint;
use crate::model::{IdBuilder, Mutant};
use crate::schema::Survivor;
use crate::scope::ScopedFile;
use crate::terminal::ProgressIndicator;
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

/// Which survivors a result lists.
#[derive(Clone, Copy)]
pub enum SurvivorList {
    All,
    /// Only enough for the text format to choose this many from. Such a result must not be stored.
    EnoughToShow(usize),
}

/// By file and position.
pub fn survivors<'a>(analysis: &'a Analysis, list: SurvivorList) -> Vec<Survivor<'a>> {
    // People see survivors by whether they are new or changed, then by file. So no short list reaches past the
    // first files that have a survivor of each such kind.
    let mut files_with: HashMap<_, usize> = HashMap::new();
    let is_reached = |accounts: &&[(usize, &'a ScopedFile)]| {
        let SurvivorList::EnoughToShow(limit) = list else { return true };
        let kinds: HashSet<_> = accounts
            .iter()
            .flat_map(|&(index, judged)| listed(analysis, index, judged))
            .map(|it| (it.new, it.changed))
            .collect();
        kinds
            .into_iter()
            .map(|kind| *files_with.entry(kind).and_modify(|files| *files += 1).or_default())
            .min()
            .is_some_and(|earlier| earlier < limit)
    };
    let all: Vec<_> = analysis.scope.files.iter().enumerate().collect();
    let by_path = all.chunk_by(|one, next| one.1.file.path == next.1.file.path);
    let files: Vec<_> = by_path
        .filter(is_reached)
        .flatten()
        .filter(|(_, judged)| judged.counts.survivors() > 0)
        .collect();

    let stage = ProgressIndicator::new(Activity::DescribingSurvivors, files.len());
    let describe = |&(index, judged)| {
        let _item = stage.item();
        describe(analysis, index, judged)
    };
    let mut survivors: Vec<_> = files.into_par_iter().flat_map_iter(describe).collect();
    survivors.sort_by(|one, other| {
        (&one.file, one.line, one.column).cmp(&(&other.file, other.line, other.column))
    });
    survivors
}

fn listed<'a>(
    analysis: &'a Analysis,
    index: usize,
    judged: &'a ScopedFile,
) -> impl Iterator<Item = Listed<'a>> {
    let change = analysis
        .selection
        .diff()
        .zip(judged.file.path.as_ref())
        .map(|(changes, path)| changes.get(path));
    let mutants = judged.file.mutants.iter().enumerate();
    mutants.filter(|(_, mutant)| mutant.status.is_survivor() && judged.includes(mutant)).map(
        move |(at, mutant)| Listed {
            at,
            mutant,
            changed: change
                .zip(mutant.lines())
                .map(|(it, lines)| it.is_some_and(|it| it.touches(lines))),
            new: analysis.comparison.history(index).and_then(|history| history.is_new[at]),
        },
    )
}

fn describe<'a>(analysis: &'a Analysis, index: usize, judged: &'a ScopedFile) -> Vec<Survivor<'a>> {
    let (file, strings) = (judged.file, &analysis.evidence.strings);
    let source = analysis.project.tree.source_of(file).unwrap_or_default();
    let lines: Vec<_> = source.lines().collect();
    let text = |text| strings.get(text).map(Into::into);
    let ids = IdBuilder::new(file, strings, &lines).ids();
    let describe = |Listed { at, mutant, changed, new }| {
        let covering_tests: Vec<_> =
            mutant.tests(strings).take(TESTS_NAMED).map(Into::into).collect();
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
    listed(analysis, index, judged).map(describe).collect()
}
