//! Tells engines' output and installed packages from the project's own files.

use crate::files::WorkingTree;
use crate::git::GitStatus;
use crate::model::paths;
use crate::plugin::{Plugin, ReportFiles};
use std::collections::HashSet;

/// The plugins judge by content: a package may be named `mutants`.
pub fn engine_output<'a>(
    tree: &WorkingTree,
    files: &[&str],
    plugins: impl Iterator<Item = &'a Plugin>,
) -> HashSet<String> {
    let mut output = HashSet::new();
    for plugin in plugins {
        let is_kind = |file: &str| plugin.may_read(file);
        let input = ReportFiles::new(
            &tree.root,
            files.iter().filter(|file| is_kind(file)).map(|file| file.to_string()),
        );
        let reports = plugin.find(input).unwrap_or_default();
        let places: HashSet<_> = reports
            .iter()
            .map(|report| report.path.as_str())
            .filter(|path| !path.is_empty())
            .collect();
        let copies_project = plugin.patterns.copies_source();
        let is_output = |file: &str| {
            let in_report = places.contains(file)
                || paths::ancestors(file).any(|(folder, _)| places.contains(folder));
            in_report && (copies_project || is_kind(file))
        };
        if !places.is_empty() {
            output.extend(files.iter().filter(|file| is_output(file)).map(|file| file.to_string()));
        }
    }
    output
}

/// The files of Python's virtual environments and of `node_modules`. Their scripts and tests are nobody's change.
pub fn installed(GitStatus { tracked, untracked }: &GitStatus) -> HashSet<String> {
    let mut environments: HashSet<_> =
        untracked.iter().filter_map(|path| path.strip_suffix("/pyvenv.cfg")).collect();
    // One can be made in a package's own folder.
    environments.retain(|folder| !tracked.iter().any(|path| paths::contains(folder, path)));
    let is_installed =
        |(folder, _)| environments.contains(folder) || paths::file_name(folder) == "node_modules";
    untracked.iter().filter(|path| paths::ancestors(path).any(is_installed)).cloned().collect()
}
