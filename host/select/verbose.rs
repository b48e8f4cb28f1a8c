//! What `--verbose` says about the changed files and the selection. Nothing here decides anything.

use super::Selection;
use crate::model::FileChange;
use crate::project::Project;

pub fn log_changes(project: &Project, changes: &[FileChange]) {
    if !log::log_enabled!(log::Level::Debug) {
        return;
    }
    for change in changes {
        if let Some(path) = &change.new {
            log::debug!("{path} {}", describe(project, path));
        } else if let Some(path) = &change.old {
            log::debug!("{path} is not selected, because it was deleted");
        }
    }
}

pub fn log_selection(selection: &Selection) {
    log::debug!("selected files: {} ({})", selection.paths.len(), selection.reason);
}

/// The rest of a sentence about a changed file.
fn describe(project: &Project, path: &str) -> &'static str {
    let classify = project.classify();
    if classify.is_production(path) {
        "is selected, because it is a changed production file"
    } else if classify.is_test(path) {
        "is not selected, because it is a test"
    } else if classify.is_fuzz_target(path) {
        "is not selected, because it is in a package of fuzz targets"
    } else if !classify.is_source(path) {
        "is not selected, because mutjury does not know its extension as source code"
    } else if project.config.scope.leaves_out(path) {
        "is not selected, because the configuration's [scope] leaves it out"
    } else if !classify.has_production_path(path) {
        if classify.is_vendored_or_built(path) {
            "is not selected, because it is vendored, installed or built"
        } else {
            "is not selected, because its path is that of a test, an example, a benchmark, documentation or tooling"
        }
    } else if !classify.is_known_source(path) {
        "is not selected, because no plugin knows its language"
    } else if !classify.is_in_package(path) {
        "is not selected, because it is not below a manifest of its language, src or lib"
    } else {
        "is not selected, because --engine names an engine for another language"
    }
}
