//! Builds what the HTML page shows apart from the result: the source, the diff and every mutant.

use super::{Analysis, survivor_diff};
use crate::diagnostics::Reason;
use crate::model::{FileChange, Hunk, IdBuilder, paths};
use crate::schema::{PageChange, PageDocument, PageFile, PageMutant};
use crate::scope::ScopedFile;
use crate::source::parsed::{DescribedMutants, ParsedSource, SourceText};
use rayon::prelude::*;
use std::collections::{BTreeMap, HashMap, HashSet};

pub fn page<'a>(analysis: &'a Analysis) -> PageDocument<'a> {
    let mut results: BTreeMap<(bool, &str), Vec<&ScopedFile>> = BTreeMap::new();
    for scoped in &analysis.scope.files {
        let (path, engine) = (scoped.file.path.as_deref(), &scoped.file.engine);
        results.entry((path.is_some(), path.unwrap_or(engine))).or_default().push(scoped);
    }
    let (mut other_changes, mut deleted) = (Vec::new(), Vec::new());
    for change in analysis.selection.all_changes() {
        let Some(path) = change.paths().next() else { continue };
        if results.contains_key(&(true, path)) {
            continue;
        }
        if !is_source_or_test(analysis, path) {
            other_changes.push(path.into());
        } else if change.new.is_none() {
            deleted.push(deleted_file(analysis, path));
        } else {
            results.insert((true, path), Vec::new());
        }
    }

    let reasons = analysis.judgement.reasons.iter();
    let stale = reasons.filter(|reason| matches!(reason, Reason::Stale { .. }));
    let stale: HashSet<_> = stale.flat_map(Reason::paths).map(String::as_str).collect();
    let files = results.into_par_iter().map(|((has_path, name), results)| {
        let mut file = if has_path {
            PageFile { is_stale: stale.contains(name), ..file_at(analysis, name) }
        } else {
            PageFile { name: format!("({name})"), ..PageFile::default() }
        };
        add_mutants(analysis, &mut file, &results);
        file
    });
    let mut files: Vec<_> = files.chain(deleted).collect();
    name_missing_packages(analysis, &mut files);
    PageDocument { files, other_changes }
}

/// Reports name the packages. A file that is in no report takes the name from another file of its
/// package, or else from the package's folder.
fn name_missing_packages<'a>(analysis: &'a Analysis, files: &mut [PageFile<'a>]) {
    let classify = analysis.project.classify();
    let mut names = HashMap::new();
    for ScopedFile { file, .. } in &analysis.scope.files {
        if let Some(path) = &file.path {
            names.entry(classify.package_of(path)).or_insert(file.package.as_str());
        }
    }
    for file in files.iter_mut().filter(|file| file.has_path && file.package.is_empty()) {
        let folder = classify.package_of(&file.name);
        file.package = match names.get(folder) {
            Some(name) => (*name).into(),
            None => paths::display(folder).to_string().into(),
        };
    }
}

fn is_source_or_test(analysis: &Analysis, path: &str) -> bool {
    let classify = analysis.project.classify();
    classify.is_known_source(path) && (classify.has_production_path(path) || classify.is_test(path))
}

fn file_at<'a>(analysis: &Analysis, path: &str) -> PageFile<'a> {
    // A report may name any file, even one with secrets, and people share the page. So the page has
    // the source only of a file that git lists.
    let tree = &analysis.project.tree;
    let text = tree.read(path);
    let is_ignored = text.is_some() && !tree.has_file(path);
    let source = text.filter(|_| !is_ignored);
    let change = analysis.selection.diff().and_then(|diff| diff.get(path));
    let change = change.map(|change| page_change(change, source.as_deref().unwrap_or_default()));
    PageFile {
        name: path.into(),
        has_path: true,
        source,
        is_ignored,
        change,
        ..PageFile::default()
    }
}

fn deleted_file<'a>(analysis: &Analysis, path: &str) -> PageFile<'a> {
    let old_text = analysis.selection.old_text(analysis.project, path).unwrap_or_default();
    let hunk = Hunk { removed: old_text.lines().map(String::from).collect(), ..Hunk::at(1) };
    let change = Some(PageChange { old_path: None, is_deletion: true, hunks: Some(vec![hunk]) });
    let source = Some(String::new());
    PageFile { name: path.into(), has_path: true, source, change, ..PageFile::default() }
}

/// If every line counts as changed, the whole file is one hunk.
fn page_change(change: &FileChange, source: &str) -> PageChange {
    let whole_file = || Hunk { added: source.lines().map(String::from).collect(), ..Hunk::at(1) };
    let hunks = change.hunks.clone().unwrap_or_else(|| vec![whole_file()]);
    PageChange {
        old_path: change.old.clone().filter(|_| change.old != change.new),
        is_deletion: false,
        hunks: change.matches_new_text(source).then_some(hunks),
    }
}

fn add_mutants<'a>(analysis: &'a Analysis, file: &mut PageFile<'a>, results: &[&ScopedFile<'a>]) {
    let strings = &analysis.evidence.strings;
    let source = file.source.as_deref().unwrap_or_default();
    let parsed = results.first().and_then(|_| ParsedSource::new(&file.name, source));
    let text = SourceText::new(source);
    // The ids must be those of the result, which reads even a file that git ignores.
    let ignored_source =
        if file.is_ignored { analysis.project.tree.read(&file.name) } else { None };
    let lines = Vec::from_iter(ignored_source.as_deref().unwrap_or(source).lines());
    for scoped in results {
        let ids = IdBuilder::new(scoped.file, strings, &lines).ids();
        let described = DescribedMutants::new(&scoped.file.mutants, strings, &text);
        for (index, mutant) in scoped.file.mutants.iter().enumerate() {
            if !scoped.includes(mutant) && !scoped.lists(index) {
                continue;
            }
            let edit = parsed.as_ref().and_then(|parsed| described.edit(index, parsed));
            let diff =
                survivor_diff::in_source(mutant, edit.as_ref(), strings, &text, parsed.as_ref());
            file.mutants.push(PageMutant {
                id: ids[index].to_string(),
                engine: scoped.file.engine.as_str().into(),
                status: mutant.status,
                line: mutant.start.line.map(Into::into),
                mutator: strings.get(mutant.mutator).map(Into::into),
                description: strings.get(mutant.description).map(Into::into),
                diff: diff.or_else(|| survivor_diff::of_quoted_code(mutant, strings)),
                killer: mutant.killer(strings),
                noise: mutant.noise.map(|noise| noise.name().into()),
            });
        }
        file.package = scoped.file.package.as_str().into();
        if scoped.lines.is_none() && scoped.file.tally.total() > 0 {
            file.counted_only.push((scoped.file.engine.as_str().into(), scoped.file.tally));
        }
    }
    file.mutants.sort_by_key(|mutant| mutant.line);
}
