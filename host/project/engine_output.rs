//! Tells engines' output from the project's own files.

use crate::files::WorkingTree;
use crate::model::paths;
use crate::plugin::{Plugin, ReportFiles};
use std::collections::HashSet;

/// Returns those of the `files` that belong to a report. The plugins decide by content and not by
/// name, because a project may have a package that is named `mutants`.
pub fn engine_output<'a>(
    tree: &WorkingTree,
    files: &[&str],
    plugins: impl Iterator<Item = &'a Plugin>,
) -> HashSet<String> {
    let mut output = HashSet::new();
    for plugin in plugins {
        let reports = report_paths(tree, files, plugin);
        if reports.is_empty() {
            continue;
        }
        // An engine that copies the source copies the project's other files along with it.
        let copies_source = plugin.patterns.copies_source();
        for &file in files {
            let is_in_report = reports.contains(file)
                || paths::folders_above(file).any(|folder| reports.contains(folder));
            if is_in_report && (copies_source || plugin.may_read(file)) {
                output.insert(file.into());
            }
        }
    }
    output
}

/// The files and folders that the plugin recognises as reports, except for the root itself. A
/// plugin that crashes recognises nothing.
fn report_paths(tree: &WorkingTree, files: &[&str], plugin: &Plugin) -> HashSet<String> {
    let readable = files.iter().filter(|file| plugin.may_read(file)).map(|file| file.to_string());
    let reports = plugin.find(ReportFiles::new(&tree.root, readable)).unwrap_or_default();
    reports.into_iter().map(|report| report.path).filter(|path| !path.is_empty()).collect()
}
