//! Works out how a Python project installs itself, what its tests need, and an engine.

use super::project::PACKAGE_MANIFESTS;
use super::pytest;
use crate::advise::{Proposal, Repository, Version, command_in, shell_word, text_between};
use crate::{path, source};
use toml::{Table, Value};

const LOCK_FILES: &[&str] = &["uv.lock", "poetry.lock", "Pipfile"];
/// The usual names of a dependency group or an extra for the tests.
const TEST_GROUPS: &[&str] = &["test", "tests", "testing"];
/// The version for CI if nothing names one.
const DEFAULT_PYTHON: Version = Version(3, 12);
/// mutjury looks for an engine in this folder, and Poetry and Pipenv use it if it exists.
const CREATE_VENV: &str = "python3 -m venv .venv";

/// An engine's package on PyPI.
pub struct Requirement {
    pub name: &'static str,
    pub min_version: &'static str,
    pub min_python: Version,
}

#[derive(Clone, Copy, PartialEq)]
enum Manager {
    Uv,
    Poetry,
    Pipenv,
    Pip,
}

/// The virtual environment of one package or workspace.
pub struct Environment<'a> {
    repository: &'a Repository,
    /// The folder that has the environment.
    folder: String,
    manager: Manager,
    /// The `pyproject.toml` in `folder`.
    manifest: Value,
}

impl<'a> Environment<'a> {
    pub fn of(repository: &'a Repository, root: &str) -> Self {
        let lock_file = repository.nearest(root, LOCK_FILES).filter(|file| {
            // Only a workspace of uv shares its environment with the packages in it.
            let is_workspace = has(&read_manifest(path::parent(file)), "tool.uv.workspace");
            let package = repository.nearest(root, PACKAGE_MANIFESTS).unwrap_or(file.clone());
            is_workspace || path::parent(&package).len() <= path::parent(file).len()
        });
        let folder = lock_file.as_deref().map_or(root, path::parent);
        let manifest = read_manifest(folder);
        let ci_uses_uv =
            || ["uv sync", "uv run"].iter().any(|it| repository.ci_has_line_with(&[it]));
        let manager = match lock_file.as_deref().map(path::file_name) {
            Some("uv.lock") => Manager::Uv,
            Some("poetry.lock") => Manager::Poetry,
            Some(_) => Manager::Pipenv,
            None if has(&manifest, "tool.uv") => Manager::Uv,
            None if has(&manifest, "tool.poetry") => Manager::Poetry,
            // A library often has git ignore its lock file.
            None if has(&manifest, "project") && ci_uses_uv() => Manager::Uv,
            None => Manager::Pip,
        };
        Self { repository, folder: folder.into(), manager, manifest }
    }

    /// The version of Python that the environment will have, if that is known.
    pub fn python(&self) -> Option<Version> {
        let pinned =
            self.repository.pinned_version(&self.folder, &[".python-version"], &["python"]);
        // uv chooses a version by itself, and downloads it if necessary.
        pinned.or(self.repository.installed_version().filter(|_| self.manager != Manager::Uv))
    }

    /// The command that installs the project, what its tests need, and the engine.
    fn install_command(&self, engine: &Requirement) -> String {
        let mut commands = self.sync_commands(engine);
        if self.manager == Manager::Uv && !self.lists(engine) {
            commands.insert(0, self.uv_add_command(engine));
            // `uv add` installs the default groups itself.
            commands.retain(|command| command != "uv sync");
        }
        command_in(&self.folder, &commands.join(" && "))
    }

    /// Adds a package that uses this environment to a proposal, with its commands.
    pub fn propose(
        &self,
        proposal: &mut Proposal,
        engine: &Requirement,
        root: &str,
        files: Vec<String>,
    ) {
        let mut facts = vec!["pytest".into(), self.manager.name().into()];
        facts.extend(self.python().map(|version| format!("Python {version}")));
        proposal.add_package(root, files, facts);

        let mut programs = Vec::new();
        if self.manager != Manager::Uv || self.lists(engine) {
            let in_venv = |venv| path::join(&self.folder, &format!("{venv}/bin/{}", engine.name));
            programs = vec![in_venv(".venv"), in_venv("venv"), engine.name.into()];
        }
        proposal.install(self.install_command(engine), programs);

        let python = self
            .python()
            .unwrap_or(DEFAULT_PYTHON)
            .max(self.oldest_python().unwrap_or(engine.min_python));
        let python = python.to_string();
        let install_manager = format!("pip install {}", self.manager.name().to_lowercase());
        proposal.ci.image = format!("python:{python}");
        if self.manager == Manager::Uv {
            proposal.use_action("astral-sh/setup-uv@v7", &[]);
            proposal.ci.image_commands.push(install_manager);
        } else {
            proposal.use_action("actions/setup-python@v6", &[("python-version", &python)]);
            proposal.ci.commands.extend((self.manager != Manager::Pip).then_some(install_manager));
        }
        let commands = self.sync_commands(engine).join(" && ");
        proposal.ci.commands.push(command_in(&self.folder, &commands));
    }

    /// Recognises the output of tests that run in an environment which lacks the project or one of
    /// its dependencies.
    pub fn diagnose(&self, engine: &Requirement, output: &str) -> Option<String> {
        let problem = if output.contains("PackageNotFoundError") {
            "the tests need the project to be installed, and it is not".into()
        } else if let Some(module) = text_between(output, "No module named '", '\'')
            // A missing part of a package that was found is a mistake in the code.
            && !module.contains('.')
        {
            format!("the tests import {module}, which is not installed")
        } else if output.contains("error: unrecognized arguments: --") {
            "pytest's settings need a plugin that is not installed".into()
        } else {
            return None;
        };
        Some(format!(
            "{problem} in the environment that {} runs in; make sure that the project lists all \
             that its tests need, and run `{}`",
            engine.name,
            self.install_command(engine)
        ))
    }

    /// Whether the project's own list of dependencies has the engine.
    fn lists(&self, engine: &Requirement) -> bool {
        let name = if self.manager == Manager::Pipenv { "Pipfile" } else { "pyproject.toml" };
        let text = source::read(&path::join(&self.folder, name)).unwrap_or_default();
        let starts = [format!("\"{}", engine.name), format!("'{}", engine.name)];
        text.lines().any(|line| {
            line.starts_with(engine.name) || starts.iter().any(|start| line.contains(start))
        })
    }

    fn uv_add_command(&self, engine: &Requirement) -> String {
        let Requirement { name, min_version, min_python } = engine;
        // A lock file must suit every version of Python that the project allows.
        let is_too_new = self.oldest_python().is_some_and(|oldest| oldest < *min_python);
        let marker =
            if is_too_new { format!("; python_version >= \"{min_python}\"") } else { "".into() };
        format!("uv add --dev '{name}>={min_version}{marker}'{}", self.django_plugin())
    }

    /// The arguments with which pip installs the engine.
    fn pip_words(&self, engine: &Requirement) -> String {
        format!("'{}>={}'{}", engine.name, engine.min_version, self.django_plugin())
    }

    /// A space and the name of pytest's plugin for Django, if the tests lack it.
    fn django_plugin(&self) -> &'static str {
        let settings = pytest::django_settings(self.repository, &self.folder);
        if settings.is_some() { " pytest-django" } else { "" }
    }

    /// The commands that install everything. With uv, the project must list the engine first.
    fn sync_commands(&self, engine: &Requirement) -> Vec<String> {
        let (groups, extras) = (self.test_groups(), self.test_extras());
        let options = |option: &str, names: &[&str]| {
            String::from_iter(names.iter().map(|name| format!(" {option} {name}")))
        };
        match self.manager {
            Manager::Uv => {
                let mut command = String::from("uv sync");
                if has(&self.manifest, "tool.uv.workspace") {
                    command += " --all-packages";
                }
                let defaults = get(&self.manifest, "tool.uv.default-groups");
                let is_default = |group: &str| match defaults {
                    Some(Value::Array(names)) => names.contains(&group.into()),
                    Some(_) => true,
                    None => group == "dev",
                };
                let mut groups = [groups, vec!["dev"]].concat();
                groups.retain(|group| !is_default(group));
                command += &options("--group", &groups);
                if self.repository.ci_has_line_with(&["uv ", "--all-extras"]) {
                    return vec![command + " --all-extras"];
                }
                vec![command + &options("--extra", &extras)]
            }
            Manager::Poetry | Manager::Pipenv => {
                let install = match self.manager {
                    Manager::Poetry => format!("poetry install{}", options("--extras", &extras)),
                    _ => "pipenv install --dev".into(),
                };
                let mut commands = vec![CREATE_VENV.into(), install];
                // Poetry often cannot lock the engine for every Python that the project allows.
                if !self.lists(engine) {
                    commands.push(format!(".venv/bin/pip install {}", self.pip_words(engine)));
                }
                commands
            }
            Manager::Pip => {
                let mut commands = vec![CREATE_VENV.to_string()];
                let has_dev_group =
                    groups.is_empty() && has(&self.manifest, "dependency-groups.dev");
                let groups = if has_dev_group { vec!["dev"] } else { groups };
                if !groups.is_empty() {
                    commands.push(".venv/bin/pip install 'pip>=25.1'".into());
                }
                commands.push(format!(
                    ".venv/bin/pip install{}{} pytest {}",
                    self.pip_arguments(&extras),
                    options("--group", &groups),
                    self.pip_words(engine),
                ));
                commands
            }
        }
    }

    /// The arguments for the project itself and for its requirements files.
    fn pip_arguments(&self, extras: &[&str]) -> String {
        let mut arguments = String::new();
        let has_setup = self.repository.has_file(&path::join(&self.folder, "setup.py"));
        if has_setup || has(&self.manifest, "project") || has(&self.manifest, "build-system") {
            let extras =
                if extras.is_empty() { "".into() } else { format!("[{}]", extras.join(",")) };
            arguments += &format!(" --editable {}", shell_word(&format!(".{extras}")));
        }
        let files = self.repository.files_in(&self.folder);
        for file in files.filter(|file| has_requirements_for_tests(file)) {
            arguments += &format!(" --requirement {}", shell_word(file));
        }
        arguments
    }

    fn test_groups(&self) -> Vec<&'static str> {
        let exists = |name: &&str| has(&self.manifest, &format!("dependency-groups.{name}"));
        TEST_GROUPS.iter().copied().filter(exists).collect()
    }

    /// A project without an extra for the tests usually has their dependencies in `dev`.
    fn test_extras(&self) -> Vec<&'static str> {
        let exists = |name: &&str| {
            has(&self.manifest, &format!("project.optional-dependencies.{name}"))
                || self.setuptools_has_extra(name)
        };
        let extras: Vec<_> = TEST_GROUPS.iter().copied().filter(exists).collect();
        if extras.is_empty() && self.test_groups().is_empty() && exists(&"dev") {
            return vec!["dev"];
        }
        extras
    }

    /// `setup.py` is a program, so this is a guess. pip only warns of an extra that does not exist.
    fn setuptools_has_extra(&self, name: &str) -> bool {
        let keys = [format!("\n{name} ="), format!("\"{name}\":"), format!("'{name}':")];
        ["setup.cfg", "setup.py"].iter().any(|file| {
            let text = source::read(&path::join(&self.folder, file)).unwrap_or_default();
            text.contains("extras_require") && keys.iter().any(|key| text.contains(key))
        })
    }

    fn oldest_python(&self) -> Option<Version> {
        let range = get(&self.manifest, "project.requires-python")
            .or(get(&self.manifest, "tool.poetry.dependencies.python"))?;
        range.as_str()?.split(',').filter_map(Version::find).min()
    }
}

impl Manager {
    fn name(self) -> &'static str {
        match self {
            Self::Uv => "uv",
            Self::Poetry => "Poetry",
            Self::Pipenv => "Pipenv",
            Self::Pip => "pip",
        }
    }
}

/// Whether a file is one such as `requirements.txt`, `test-requirements.txt` or
/// `requirements/dev.txt`, and not one for the docs or the linters.
fn has_requirements_for_tests(file: &str) -> bool {
    let Some(stem) = file.strip_suffix(".txt") else { return false };
    let words = Vec::from_iter(stem.split(['-', '_', '.', '/']));
    let is_known = |word: &&str| {
        TEST_GROUPS.contains(word) || matches!(*word, "requirements" | "dev" | "base")
    };
    words.contains(&"requirements") && words.iter().all(is_known)
}

/// A file that is missing or invalid becomes an empty table.
fn read_manifest(folder: &str) -> Value {
    let text = source::read(&path::join(folder, "pyproject.toml")).unwrap_or_default();
    text.parse::<Table>().unwrap_or_default().into()
}

fn get<'v>(manifest: &'v Value, dotted_key: &str) -> Option<&'v Value> {
    dotted_key.split('.').try_fold(manifest, |value, key| value.get(key))
}

fn has(manifest: &Value, dotted_key: &str) -> bool {
    get(manifest, dotted_key).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_requirements_of_the_project_and_its_tests_are_installed() {
        for file in ["requirements.txt", "test_requirements.txt", "requirements/dev.txt"] {
            assert!(has_requirements_for_tests(file), "{file}");
        }
        for file in ["docs/requirements.txt", "requirements-lint.txt", "tests/base.txt"] {
            assert!(!has_requirements_for_tests(file), "{file}");
        }
    }
}
