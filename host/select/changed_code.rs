//! Finds what a change did to the code of the production files.

use super::Selection;
use super::versions::{self, Versions};
use crate::model::paths;
use crate::project::Project;
use crate::source::{self, ChangedSource, CodeChange};
use rayon::prelude::*;
use std::collections::BTreeMap;

/// What changed as code in each changed production file, by path.
pub type ChangedCode = BTreeMap<String, CodeChange>;

pub fn compare_versions(project: &Project, selection: &Selection) -> ChangedCode {
    let classify = project.classify();
    let mut changes = selection.all_changes();
    changes.retain(|change| change.paths().any(|path| classify.is_production(path)));
    let base = selection.base.as_deref();
    let mut files: Vec<_> = (changes.par_iter())
        .map(|change| {
            let Versions { old, new } = versions::read(project, change, base);
            ChangedSource { change, old, new }
        })
        .collect();

    // Code that comes from a test or an example is new to the product.
    let old_tests = old_test_modules(&files);
    for file in &mut files {
        file.old.take_if(|old| !classify.is_production(old.path) || was_test(old.path, &old_tests));
        file.new.take_if(|new| !classify.is_production(new.path));
    }

    let mut changed = ChangedCode::new();
    for ((change, file), code) in changes.iter().zip(&files).zip(source::code_changes(&files)) {
        if file.new.is_some()
            && let Some(path) = change.new.as_deref()
        {
            log_change(path, &code);
            changed.insert(path.into(), code);
        }
    }
    changed
}

/// The project knows which files are declared as tests now. Only a changed file can have declared
/// others before.
fn old_test_modules(files: &[ChangedSource]) -> Vec<String> {
    let old_versions = files.par_iter().filter_map(|file| file.old.as_ref());
    old_versions
        .filter_map(|old| Some(source::declared_test_paths(old.path, old.text.as_ref()?)))
        .flatten_iter()
        .collect()
}

/// A module's own modules are in the folder that is named after it.
fn was_test(path: &str, old_test_modules: &[String]) -> bool {
    old_test_modules.iter().any(|module| {
        let folder = module.rsplit_once('.').map_or(module.as_str(), |(stem, _)| stem);
        module == path || paths::contains(folder, path)
    })
}

fn log_change(path: &str, code: &CodeChange) {
    if !code.lines.is_empty() {
        log::debug!("in {path}, these lines changed as code: {}", as_ranges(code));
    } else if code.has_removals {
        log::debug!("in {path}, the change only removed code");
    } else {
        log::debug!("in {path}, nothing changed as code");
    }
}

fn as_ranges(code: &CodeChange) -> String {
    let lines = Vec::from_iter(code.lines.iter().copied());
    let mut ranges = Vec::new();
    for run in lines.chunk_by(|line, next| line + 1 == *next) {
        match run {
            [first, .., last] => ranges.push(format!("{first}-{last}")),
            _ => ranges.push(run[0].to_string()),
        }
    }
    ranges.join(", ")
}
