//! What the plugins for Python share about a project's settings.

use crate::run::{self, Job, Setup};
use crate::{glob, manifest, path, source, strings};
use std::collections::BTreeSet;

/// The files that make a folder a package, in which an engine may be run by itself.
pub const PACKAGE_MANIFESTS: &[&str] = &["pyproject.toml", "setup.cfg", "setup.py"];
/// A glob for the files that have only pytest's settings.
pub(super) const PYTEST_FILES: &str = "{,.}pytest.{ini,toml}";

/// What one configuration of an engine says about a file.
pub struct FileSelection {
    /// Whether the configuration lists the file, or a folder above it, as source.
    pub is_listed: bool,
    pub is_excluded: bool,
}

/// Whether all configurations that apply to a file exclude it, and there is at least one.
///
/// An engine reads its configuration in the folder that it runs in, which may be any folder above
/// the file. A configuration outside the file's own package applies only if it lists the file.
/// `selections_in` gets a folder and the file's path from there.
pub fn is_excluded(file: &str, selections_in: impl Fn(&str, &str) -> Vec<FileSelection>) -> bool {
    let mut is_excluded = false;
    let mut is_outside_package = false;
    for (folder, relative_path) in path::ancestors(file) {
        for selection in selections_in(folder, relative_path) {
            if selection.is_listed || !is_outside_package {
                if !selection.is_excluded {
                    return false;
                }
                is_excluded = true;
            }
        }
        let exists = |name: &&str| source::read(&path::join(folder, name)).is_some();
        is_outside_package =
            is_outside_package || is_excluded || PACKAGE_MANIFESTS.iter().any(exists);
    }
    is_excluded
}

/// Finds the folders in which an engine runs, which are those of the files that `sets_up_engine`
/// accepts. A source file belongs to the nearest such folder above it. If the file is in a package
/// further down, `is_included` must also accept that folder and the file's path from there.
pub fn find_setups(
    files: &[String],
    sets_up_engine: impl Fn(&str) -> bool,
    is_included: impl Fn(&str, &str) -> bool,
) -> Vec<Setup> {
    let mut packages = BTreeSet::new();
    let mut roots = BTreeSet::new();
    for file in files {
        let folder = path::parent(file);
        if PACKAGE_MANIFESTS.contains(&path::file_name(file)) {
            packages.insert(folder);
        }
        if !file.ends_with(".py") && sets_up_engine(file) {
            let is_requirements = path::file_name(folder) == "requirements";
            roots.insert(if is_requirements { path::parent(folder) } else { folder });
        }
    }
    run::group_by_root(files, |file| {
        let mut is_in_nested_package = false;
        for (folder, relative_path) in path::ancestors(file) {
            if roots.contains(folder) {
                let belongs = !is_in_nested_package || is_included(folder, relative_path);
                return belongs.then_some(folder);
            }
            is_in_nested_package |= packages.contains(folder);
        }
        None
    })
}

/// Returns the folders with the programs of the virtual environments that a job may use.
pub fn program_folders(job: &Job) -> Vec<String> {
    job.find_nearby(&[".venv", "venv"]).iter().map(|folder| path::join(folder, "bin")).collect()
}

/// Whether a configured path may be this file or a folder above it. A path that is absolute or
/// leads upwards could contain any file.
pub fn may_contain(configured_path: &str, file: &str) -> bool {
    let folder = path::normalise(&path::with_forward_slashes(configured_path));
    folder.is_empty()
        || folder.starts_with('/')
        || folder.starts_with("..")
        || file.strip_prefix(&folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Whether a text matches a pattern of Python's `fnmatch`.
pub fn fnmatch(pattern: &str, text: &str) -> bool {
    // Python has no extglobs and no `[^…]`, so both characters are replaced with ordinary ones.
    let plain = |text: &str| text.replace('(', "\u{1}").replace('^', "\u{2}");
    glob::matches_text(&plain(pattern), &plain(text))
}

/// Extracts pytest's part of a file that it shares with other tools.
pub fn pytest_settings(file: &str, text: &str) -> String {
    let keywords: &[&str] = match path::file_name(file) {
        "pyproject.toml" => &["tool.pytest", "pytest.ini_options"],
        "setup.cfg" => &["[tool:pytest]"],
        "tox.ini" => &["[pytest]"],
        _ => return String::new(),
    };
    manifest::lines_mentioning(text, &strings(keywords))
}

/// Lists the plugins that a file of pytest's settings loads with `-p`.
pub fn pytest_imports(file: &str, text: &str) -> Vec<String> {
    let is_only_for_pytest = glob::matches(PYTEST_FILES, path::file_name(file));
    let settings = if is_only_for_pytest { text.into() } else { pytest_settings(file, text) };
    let is_separator = |character: char| character.is_whitespace() || "\"',=[]".contains(character);
    files_in_pytest_args(settings.split(is_separator).filter(|word| !word.is_empty()))
}

/// Lists the files that these arguments may make pytest load, as plugins or as its settings.
pub fn files_in_pytest_args<'a>(args: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let words: Vec<_> = args.into_iter().flat_map(|argument| argument.split('=')).collect();
    let mut files = Vec::new();
    for pair in words.windows(2) {
        match *pair {
            ["-c" | "--config-file", file] => files.push(file.into()),
            ["-p", module] if !module.starts_with("no:") => {
                let module = module.replace('.', "/");
                files.extend([format!("{module}.py"), format!("{module}/__init__.py")]);
            }
            _ => {}
        }
    }
    files
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fnmatch_knows_only_stars_question_marks_and_classes() {
        assert!(fnmatch("src/*_pb[!1].p?", "src/a/b_pb2.py"));
        assert!(fnmatch("*(old).py", "a(old).py"));
        for pattern in ["!(b).py", "[^b].py", "{a,b}.py", "**/a.py"] {
            assert!(!fnmatch(pattern, "a.py"), "{pattern}");
        }
    }

    #[test]
    fn a_nested_package_belongs_to_a_root_only_if_it_is_included() {
        let files = strings(&["a.py", "tox.ini", "in/b.py", "in/setup.cfg", "out/setup.py"]);
        let setups =
            find_setups(&files, |file| file == "tox.ini", |_, file| file.starts_with("in/"));
        assert_eq!((setups.len(), setups[0].files.as_slice()), (1, &files[..4]));
    }

    #[test]
    fn a_configured_path_contains_whole_names() {
        for folder in ["src", "./src/", "lib/../src", "src/a.py", ".", "../app", "/app"] {
            assert!(may_contain(folder, "src/a.py"), "{folder}");
        }
        assert!(!may_contain("src", "srcs/a.py") && !may_contain(".hidden", "src/a.py"));
    }
}
