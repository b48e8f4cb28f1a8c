//! Decides whether a file or folder is copied, linked or left out of the disposable copy. Ignored
//! files are copied too, because tests need generated code and files such as `.env`.

use super::{node, python};
use crate::model::paths;
use crate::project::Project;
use crate::schema::MANIFEST_FILE;
use walkdir::DirEntry;

/// What the copy does with a file, or with a folder and all its contents.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Treatment {
    /// For a folder, each of its entries then gets a treatment of its own.
    Copy,
    Link,
    LeaveOut,
}

/// The first rule that applies decides. `path` is the entry's path from the root, and `collect` is
/// the path of the folder given with `--collect`.
pub fn treatment(
    project: &Project,
    entry: &DirEntry,
    path: &str,
    collect: Option<&str>,
) -> Treatment {
    let kind = entry.file_type();
    let is_collected_run =
        collect == Some(paths::parent(path)) && entry.path().join(MANIFEST_FILE).exists();
    let is_special_file = !(kind.is_dir() || kind.is_file() || kind.is_symlink());
    if is_collected_run || is_special_file || paths::file_name(path) == ".git" {
        return Treatment::LeaveOut;
    }
    // The generated files include a `node_modules` that git does not ignore. The tests need it.
    if project.generated_files.contains(path) && !node::is_installed_entry(path) {
        return Treatment::LeaveOut;
    }
    if project.config.run.leave_out.matches(path) && is_ignored(project, path) {
        return Treatment::LeaveOut;
    }
    if project.config.run.link.matches(path) && is_ignored(project, path) {
        return Treatment::Link;
    }
    let is_folder = kind.is_dir() || (kind.is_symlink() && entry.path().is_dir());
    if is_folder { folder_treatment(project, entry, path) } else { Treatment::Copy }
}

/// The rules for a folder or a link to one.
fn folder_treatment(project: &Project, entry: &DirEntry, path: &str) -> Treatment {
    if node::is_cache(path) {
        return Treatment::LeaveOut;
    }
    // A package that is itself a link is copied as a link, so that a workspace's links to its own
    // packages lead into the copy.
    if node::is_package(path) && entry.file_type().is_dir() {
        return Treatment::Link;
    }
    if python::is_environment(entry.path()) && is_ignored(project, path) {
        return Treatment::Link;
    }
    let name = paths::file_name(path);
    if project.classify().is_engine_work_folder(name) || name == python::BYTECODE_FOLDER {
        return Treatment::LeaveOut;
    }
    if entry.path().join("CACHEDIR.TAG").exists()
        && (is_ignored(project, path) || project.classify().is_vendored_or_built_folder(path))
    {
        return Treatment::LeaveOut;
    }
    Treatment::Copy
}

fn is_ignored(project: &Project, path: &str) -> bool {
    !project.tree.has_file_or_folder(path)
}

#[cfg(test)]
mod tests {
    use super::Treatment::{Copy, LeaveOut, Link};
    use super::*;
    use std::fs;
    use walkdir::WalkDir;

    const CONFIG: &str = "[run]\nleave_out = ['data*']\nlink = ['models*']";

    /// Creates the files that git lists and those that it ignores, and checks each treatment.
    fn assert_treatments(listed: &[&str], ignored: &[&str], expected: &[(&str, Treatment)]) {
        let root = tempfile::tempdir().unwrap();
        for path in listed.iter().chain(ignored) {
            fs::create_dir_all(root.path().join(paths::parent(path))).unwrap();
            fs::write(root.path().join(path), "").unwrap();
        }
        let project = Project::for_test(root.path(), listed, CONFIG);
        for &(path, expected) in expected {
            let entry = WalkDir::new(root.path().join(path)).into_iter().next().unwrap().unwrap();
            assert_eq!(treatment(&project, &entry, path, Some("out")), expected, "{path}");
        }
    }

    #[test]
    fn ignored_files_are_copied_but_git_and_bytecode_are_not() {
        assert_treatments(
            &["a.py"],
            &[".env", "sub/.git", "__pycache__/a.pyc"],
            &[("a.py", Copy), (".env", Copy), ("sub/.git", LeaveOut), ("__pycache__", LeaveOut)],
        );
    }

    #[test]
    fn the_configuration_leaves_out_and_links_only_ignored_files() {
        assert_treatments(
            &["data1/a", "models1/a"],
            &["data2/a", "models2/a"],
            &[("data1", Copy), ("models1", Copy), ("data2", LeaveOut), ("models2", Link)],
        );
    }

    #[test]
    fn node_packages_are_linked_one_by_one_and_their_caches_are_left_out() {
        assert_treatments(
            &[],
            &["node_modules/a/i.js", "node_modules/@s/b/i.js", "node_modules/.vite/c"],
            &[
                ("node_modules", Copy),
                ("node_modules/a", Link),
                ("node_modules/@s", Copy),
                ("node_modules/@s/b", Link),
                ("node_modules/.vite", LeaveOut),
            ],
        );
    }

    #[test]
    fn a_python_environment_is_linked_unless_it_contains_files_of_the_project() {
        assert_treatments(
            &["app/a.py"],
            &[".venv/pyvenv.cfg", "conda/conda-meta/a", "app/pyvenv.cfg"],
            &[(".venv", Link), ("conda", Link), ("app", Copy)],
        );
    }

    #[test]
    fn a_tagged_cache_is_left_out_if_it_is_ignored_or_built() {
        assert_treatments(
            &["target/CACHEDIR.TAG", "src/CACHEDIR.TAG"],
            &["cache/CACHEDIR.TAG"],
            &[("cache", LeaveOut), ("target", LeaveOut), ("src", Copy)],
        );
    }

    #[test]
    fn a_collected_run_is_left_out_only_in_the_folder_that_collects_them() {
        assert_treatments(
            &[],
            &["out/run/mutjury-run.json", "out/other/a", "fixtures/run/mutjury-run.json"],
            &[("out/run", LeaveOut), ("out/other", Copy), ("fixtures/run", Copy)],
        );
    }
}
