//! Works out the arguments with which pytest runs a package's tests under an engine.

use super::project;
use crate::advise::Repository;
use crate::{path, source};

pub const DJANGO_SCRIPT: &str = "manage.py";
/// The files that may have pytest's settings.
const FILES: &[&str] = &[
    "pytest.ini",
    ".pytest.ini",
    "pytest.toml",
    ".pytest.toml",
    "tox.ini",
    "setup.cfg",
    "pyproject.toml",
];

/// The arguments that the package's own settings lack.
pub fn needed_args(repository: &Repository, root: &str) -> Vec<String> {
    let settings = all_settings(root);
    let words =
        Vec::from_iter(settings.split(|it: char| it.is_whitespace() || "\"',=[]".contains(it)));
    let mut args = Vec::new();
    // Coverage only slows an engine down, and mutmut does not see into pytest-xdist.
    if words.contains(&"--cov") {
        args.push("--no-cov".into());
    }
    if words.iter().any(|word| word.starts_with("-n") || *word == "--numprocesses") {
        args.push("--numprocesses=0".into());
    }
    // unittest and Django run a file of this name, and pytest does not.
    if !words.contains(&"python_files")
        && repository.files_in(root).any(|file| path::file_name(file) == "tests.py")
    {
        args.push("--override-ini=python_files=test_*.py *_test.py tests.py".into());
    }
    args.extend(django_settings(repository, root).map(|module| format!("--ds={module}")));
    args
}

/// The settings module of a Django project that is not set up for pytest. Its tests need
/// pytest-django and that module.
pub fn django_settings(repository: &Repository, root: &str) -> Option<String> {
    if repository.has_file(&path::join(root, "conftest.py")) || !all_settings(root).is_empty() {
        return None;
    }
    let script = source::read(&path::join(root, DJANGO_SCRIPT))?;
    let (_, rest) = script.split_once("DJANGO_SETTINGS_MODULE")?;
    // The first of these quotes closes the variable's name.
    Some(rest.lines().next()?.split(['"', '\'']).nth(2)?.into())
}

/// pytest's settings in a file of the package, or an empty string.
pub fn settings_in(root: &str, name: &str) -> String {
    if !FILES.contains(&name) {
        return String::new();
    }
    let text = source::read(&path::join(root, name)).unwrap_or_default();
    if name.contains("pytest") { text } else { project::pytest_settings(name, &text) }
}

fn all_settings(root: &str) -> String {
    FILES.iter().map(|name| settings_in(root, name)).collect()
}
