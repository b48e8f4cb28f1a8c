//! Builds the result's list of survivors. A survivor's id and hint need its source, so this reads
//! the files, in parallel.

use super::{Analysis, survivor_diff, test_file};
use crate::diagnostics::Activity;
use crate::hints::FileHints;
use crate::model::{IdBuilder, RecheckOutcome};
use crate::schema::Survivor;
use crate::source::parsed::{DescribedMutants, ParsedSource, SourceText};
use crate::terminal::ProgressIndicator;
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};

/// How many of the tests that reach a survivor are named.
const MAX_NAMED_TESTS: usize = 3;
/// The survivors of this many paths are described together.
const BATCH_SIZE: usize = 256;

/// Which survivors a result lists.
#[derive(Clone, Copy)]
pub enum SurvivorList {
    All,
    /// Only enough for the text format to choose this many from. Such a result must not be stored.
    EnoughToShow(usize),
}

/// How a survivor relates to the diff and to the earlier result. This is known without its source,
/// and decides how early the survivor is shown. The fields are those of [`Survivor`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Relevance {
    changed: Option<bool>,
    new: Option<bool>,
}

/// The survivors in scope, sorted by file and position.
pub fn survivors<'a>(analysis: &'a Analysis, list: SurvivorList) -> Vec<Survivor<'a>> {
    let files = match list {
        SurvivorList::All => (0..analysis.scope.files.len()).collect(),
        SurvivorList::EnoughToShow(limit) => files_for_short_list(analysis, limit),
    };
    // A list that had to grow would be in memory twice while it is moved.
    let count = files.iter().flat_map(|&index| survivors_in_scope(analysis, index)).count();
    let mut survivors = Vec::with_capacity(count);
    survivors.extend(describe_in_batches(analysis, files, true));
    survivors
}

/// The survivors in scope, sorted by file and position. Only a few are in memory at a time.
pub fn all_survivors<'a>(
    analysis: &'a Analysis,
    shows_progress: bool,
) -> impl Iterator<Item = Survivor<'a>> {
    describe_in_batches(analysis, (0..analysis.scope.files.len()).collect(), shows_progress)
}

/// `files` are ascending indices in `Scope::files`, which is sorted by path.
fn describe_in_batches<'a>(
    analysis: &'a Analysis,
    mut files: Vec<usize>,
    shows_progress: bool,
) -> impl Iterator<Item = Survivor<'a>> {
    let scoped = &analysis.scope.files;
    files.retain(|&index| scoped[index].survivor_count() > 0);
    let by_path = files.chunk_by(|&one, &next| scoped[one].file.path == scoped[next].file.path);
    let by_path: Vec<Vec<usize>> = by_path.map(Vec::from).collect();

    let progress = if shows_progress {
        ProgressIndicator::new(Activity::DescribingSurvivors, by_path.len())
    } else {
        ProgressIndicator::hidden()
    };
    (0..by_path.len()).step_by(BATCH_SIZE).flat_map(move |start| {
        let batch = by_path[start..].par_iter().take(BATCH_SIZE).map(|files| {
            let _item = progress.item();
            describe_path(analysis, files)
        });
        batch.collect::<Vec<_>>().into_iter().flatten()
    })
}

/// The survivors that all engines have for one path, sorted by position.
fn describe_path<'a>(analysis: &'a Analysis, files: &[usize]) -> Vec<Survivor<'a>> {
    let mut survivors: Vec<_> =
        files.iter().flat_map(|&file_index| describe_survivors(analysis, file_index)).collect();
    survivors.sort_by_key(|survivor| (survivor.line, survivor.column));
    survivors
}

/// The indices in `Scope::files` that a list of `limit` survivors could draw on. People see
/// survivors by relevance and then by path, so the list never reaches past the first `limit` paths
/// that have a survivor of each relevance.
fn files_for_short_list(analysis: &Analysis, limit: usize) -> Vec<usize> {
    let mut files = Vec::new();
    let mut paths_so_far: HashMap<Relevance, usize> = HashMap::new();
    // Without a diff or an earlier result, no survivor is more relevant than another.
    let are_equally_relevant =
        analysis.selection.diff().is_none() && analysis.comparison.histories.is_none();
    let mut start = 0;
    for results in analysis.scope.files.chunk_by(|one, next| one.file.path == next.file.path) {
        let indices = start..start + results.len();
        start = indices.end;
        if are_equally_relevant && paths_so_far.values().any(|paths| *paths >= limit) {
            break;
        }

        let relevances: HashSet<_> = indices
            .clone()
            .flat_map(|file_index| survivors_in_scope(analysis, file_index))
            .map(|(_, relevance)| relevance)
            .collect();
        let mut is_needed = false;
        for relevance in relevances {
            let paths = paths_so_far.entry(relevance).or_default();
            is_needed |= *paths < limit;
            *paths += 1;
        }
        if is_needed {
            files.extend(indices);
        }
    }
    files
}

/// Each survivor in scope of one of `Scope::files`, as its index among the file's mutants.
fn survivors_in_scope(
    analysis: &Analysis,
    file_index: usize,
) -> impl Iterator<Item = (usize, Relevance)> {
    let scoped = &analysis.scope.files[file_index];
    let history = analysis.comparison.history(file_index);
    let (diff, path) = (analysis.selection.diff(), scoped.file.path.as_ref());
    let is_change_known = diff.is_some() && path.is_some();
    let change = diff.zip(path).and_then(|(diff, path)| diff.get(path));

    let mutants = scoped.file.mutants.iter().enumerate();
    mutants.filter(|(index, _)| scoped.lists(*index)).map(move |(index, mutant)| {
        let changed = match mutant.lines() {
            Some(lines) if is_change_known => {
                Some(change.is_some_and(|change| change.touches(lines)))
            }
            _ => None,
        };
        (index, Relevance { changed, new: history.and_then(|history| history.is_new[index]) })
    })
}

fn describe_survivors<'a>(analysis: &'a Analysis, file_index: usize) -> Vec<Survivor<'a>> {
    let scoped = &analysis.scope.files[file_index];
    let file = scoped.file;
    let strings = &analysis.evidence.strings;
    let source = analysis.project.tree.source_of(file).unwrap_or_default();
    let lines: Vec<_> = source.lines().collect();
    let ids = IdBuilder::new(file, strings, &lines).ids();
    let text = |id| strings.get(id).map(Into::into);
    let path = file.path.as_deref().unwrap_or_default();
    let (source_text, parsed) = (SourceText::new(&source), ParsedSource::new(path, &source));
    let hints = FileHints::new(
        &analysis.project.tree,
        analysis.evidence,
        file,
        &source_text,
        parsed.as_ref(),
    );
    let described = DescribedMutants::new(&file.mutants, strings, &source_text);
    let usual_test_file = test_file::of_file(analysis.project, file, strings, &source);

    let mut survivors = Vec::new();
    for (index, Relevance { changed, new }) in survivors_in_scope(analysis, file_index) {
        let mutant = &file.mutants[index];
        let covering_tests: Vec<_> =
            mutant.tests(strings).take(MAX_NAMED_TESTS).map(Into::into).collect();
        let edit = parsed.as_ref().and_then(|parsed| described.edit(index, parsed));
        let hint = hints.of(mutant, edit.as_ref());
        let diff =
            survivor_diff::in_source(mutant, edit.as_ref(), strings, &source_text, parsed.as_ref());
        survivors.push(Survivor {
            id: ids[index].to_string(),
            engine: file.engine.as_str().into(),
            file: file.path.as_deref().map(Into::into),
            line: mutant.start.line.map(Into::into),
            column: mutant.start.column.map(Into::into),
            end_line: mutant.end.line.map(Into::into),
            end_column: mutant.end.column.map(Into::into),
            status: mutant.status,
            mutator: text(mutant.mutator),
            symbol: text(mutant.symbol),
            function: text(mutant.symbol).or_else(|| hint.function.map(Into::into)),
            original: text(mutant.original),
            replacement: text(mutant.replacement),
            description: text(mutant.description),
            diff,
            hint: hint.text,
            cause: hint.cause,
            test_file: test_file::of_mutant(mutant, path, strings)
                .or(usual_test_file)
                .map(Into::into),
            covering_tests_overflow: mutant.test_count.saturating_sub(covering_tests.len() as u32),
            covering_tests,
            test_files: mutant.test_paths(strings).map(Into::into).collect(),
            changed,
            new,
            regressed: scoped
                .recheck_of(index)
                .filter(|recheck| recheck.outcome == RecheckOutcome::Regressed)
                .map(|recheck| recheck.killer.clone()),
        });
    }
    survivors
}
