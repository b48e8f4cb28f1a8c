//! Builds what the HTML page shows apart from the result: the source, the diff and every mutant.

use super::{Analysis, survivor_diff};
use crate::model::{FileChange, Hunk, IdBuilder, Mutant, Strings};
use crate::schema::{PageDocument, PageFile, PageMutant, SurvivorDiff};
use crate::scope::ScopedFile;
use crate::source::parsed::{DescribedMutants, Edit, MutatedText, ParsedSource, SourceText};
use rayon::prelude::*;
use std::collections::BTreeMap;

pub fn page<'a>(analysis: &'a Analysis) -> PageDocument<'a> {
    let classify = analysis.project.classify();
    let mut results: BTreeMap<(bool, &str), Vec<&ScopedFile>> = BTreeMap::new();
    for scoped in &analysis.scope.files {
        let (path, engine) = (scoped.file.path.as_deref(), &scoped.file.engine);
        results.entry((path.is_some(), path.unwrap_or(engine))).or_default().push(scoped);
    }
    let mut other_changes = Vec::new();
    for change in analysis.selection.all_changes() {
        match change.new.as_deref() {
            Some(path) if results.contains_key(&(true, path)) => {}
            Some(path) if classify.is_production(path) || is_test_code(analysis, path) => {
                results.insert((true, path), Vec::new());
            }
            _ => other_changes.extend(change.paths().next().map(Into::into)),
        }
    }
    let files = results.into_par_iter().map(|((has_path, name), results)| {
        if has_path {
            with_path(analysis, name, &results)
        } else {
            without_path(analysis, name, &results)
        }
    });
    PageDocument { files: files.collect(), other_changes }
}

fn is_test_code(analysis: &Analysis, path: &str) -> bool {
    let classify = analysis.project.classify();
    classify.is_known_source(path) && classify.is_test(path)
}

fn with_path<'a>(analysis: &'a Analysis, path: &str, results: &[&ScopedFile<'a>]) -> PageFile<'a> {
    // A report may name any file, and the page is passed around. So only a file that git lists is
    // shown.
    let tree = &analysis.project.tree;
    let source = if tree.has_file(path) { tree.read(path) } else { None };
    let change = analysis.selection.diff().and_then(|diff| diff.get(path));
    let hunks = change.map(|change| hunks(change, source.as_deref().unwrap_or_default()));
    let mut file =
        PageFile { name: path.into(), has_path: true, source, hunks, ..PageFile::default() };
    add_mutants(analysis, &mut file, results);
    file
}

fn without_path<'a>(
    analysis: &'a Analysis,
    engine: &str,
    results: &[&ScopedFile<'a>],
) -> PageFile<'a> {
    let mut file = PageFile { name: format!("({engine})"), ..PageFile::default() };
    add_mutants(analysis, &mut file, results);
    file
}

/// If every line counts as changed, the whole file is one hunk.
fn hunks(change: &FileChange, source: &str) -> Vec<Hunk> {
    let whole_file = || Hunk { added: source.lines().map(String::from).collect(), ..Hunk::at(1) };
    change.hunks.clone().unwrap_or_else(|| vec![whole_file()])
}

fn add_mutants<'a>(analysis: &'a Analysis, file: &mut PageFile<'a>, results: &[&ScopedFile<'a>]) {
    let strings = &analysis.evidence.strings;
    let source = file.source.as_deref().unwrap_or_default();
    let parsed = results.first().and_then(|_| ParsedSource::new(&file.name, source));
    let text = SourceText::new(source);
    for scoped in results {
        // The ids must be those of the result, which reads even a file that git ignores.
        let source_for_ids = analysis.project.tree.source_of(scoped.file).unwrap_or_default();
        let ids =
            IdBuilder::new(scoped.file, strings, &Vec::from_iter(source_for_ids.lines())).ids();
        let described = DescribedMutants::new(&scoped.file.mutants, strings, &text);
        for (index, mutant) in scoped.file.mutants.iter().enumerate() {
            if !scoped.includes(mutant) && !scoped.lists(index) {
                continue;
            }
            let edit = parsed.as_ref().and_then(|parsed| described.edit(index, parsed));
            let mutated = text.mutated(mutant, strings).or(edit.as_ref().map(Edit::as_text));
            let diff = mutated.map(|mutated| survivor_diff::diff(mutated, &text, parsed.as_ref()));
            file.mutants.push(PageMutant {
                id: ids[index].to_string(),
                engine: scoped.file.engine.as_str().into(),
                status: mutant.status,
                line: mutant.start.line.map(Into::into),
                mutator: strings.get(mutant.mutator).map(Into::into),
                description: strings.get(mutant.description).map(Into::into),
                diff: diff.or_else(|| quoted_code(mutant, strings)),
                killer: mutant.killer(strings),
                noise: mutant.noise.map(|noise| noise.name().into()),
            });
        }
        file.package = scoped.file.package.as_str().into();
        if scoped.lines.is_none() && scoped.file.tally.total() > 0 {
            file.unlisted.push((scoped.file.engine.as_str().into(), scoped.file.tally));
        }
    }
    file.mutants.sort_by_key(|mutant| mutant.line);
}

fn quoted_code(mutant: &Mutant, strings: &Strings) -> Option<SurvivorDiff> {
    let (original, replacement) =
        strings.get(mutant.original).zip(strings.get(mutant.replacement))?;
    let text = SourceText::new(original);
    let mutated = MutatedText { bytes: 0..original.len(), replacement };
    Some(survivor_diff::diff(mutated, &text, None))
}
