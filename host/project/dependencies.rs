//! Finds the Python environments and the `node_modules` that git was not told to ignore. Their
//! scripts and tests are not part of anyone's change.

use crate::git::GitStatus;
use crate::model::paths;
use std::collections::HashSet;

/// The untracked files that are in a Python environment or in `node_modules`.
pub fn installed_files(status: &GitStatus) -> HashSet<String> {
    let environments = python_environments(status);
    let mut installed = HashSet::new();
    for path in &status.untracked {
        let mut folders = paths::folders_above(path);
        if folders.any(|folder| environments.contains(folder) || is_node_modules(folder)) {
            installed.insert(path.clone());
        }
    }
    installed
}

/// An environment can be created in a package's own folder, so a folder that contains tracked files
/// does not count.
fn python_environments(status: &GitStatus) -> HashSet<&str> {
    let folders = status.untracked.iter().filter_map(|path| path.strip_suffix("/pyvenv.cfg"));
    folders
        .filter(|folder| !status.tracked.iter().any(|path| paths::contains(folder, path)))
        .collect()
}

fn is_node_modules(folder: &str) -> bool {
    paths::file_name(folder) == "node_modules"
}

#[cfg(test)]
mod tests {
    use super::*;

    fn installed(tracked: &[&str], untracked: &[&str]) -> Vec<String> {
        let owned = |files: &[&str]| files.iter().map(|path| path.to_string()).collect();
        let status = GitStatus { tracked: owned(tracked), untracked: owned(untracked) };
        let mut files = Vec::from_iter(installed_files(&status));
        files.sort();
        files
    }

    #[test]
    fn untracked_files_in_an_environment_or_in_node_modules_are_installed() {
        let untracked = ["a.py", "env/bin/b", "env/pyvenv.cfg", "web/node_modules/c/d.js"];
        assert_eq!(installed(&["node_modules/e.js"], &untracked), untracked[1..]);
    }

    #[test]
    fn an_environment_in_a_folder_with_tracked_files_hides_nothing() {
        assert!(installed(&["app/a.py"], &["app/pyvenv.cfg", "app/b.py"]).is_empty());
    }
}
