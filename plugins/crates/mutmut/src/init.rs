//! Tells `mutjury init` how to set up mutmut.

use crate::config::Settings;
use crate::{Mutmut, known_problems};
use mutjury_sdk::advise::{Adviser, Proposal, Repository, Version, list_literal};
use mutjury_sdk::python::environment::{Environment, Requirement};
use mutjury_sdk::python::{layout, project, pytest};
use mutjury_sdk::{path, source};
use std::collections::BTreeSet;

pub const REQUIREMENT: Requirement =
    Requirement { name: "mutmut", min_version: "3.10", min_python: Version(3, 10) };
/// mutmut runs the tests in a folder of its own, into which it copies these without being asked.
const ALWAYS_COPIED: &[&str] = &["tests", "test", "setup.cfg", "pyproject.toml"];

impl Adviser for Mutmut {
    const RUNTIME_COMMAND: &[&str] = &["python3", "--version"];

    fn propose(repository: &Repository) -> Proposal {
        let mut proposal = Proposal::default();
        let mut sources = repository.sources.clone();
        for package in &repository.packages {
            if package.has_command || Settings::read(&package.root).is_some() {
                let environment = Environment::of(repository, &package.root);
                environment.propose(
                    &mut proposal,
                    &REQUIREMENT,
                    &package.root,
                    package.files.clone(),
                );
            } else {
                sources.extend(package.files.iter().cloned());
            }
        }
        for (root, files) in layout::group_by_tests(repository, &sources) {
            let environment = Environment::of(repository, &root);
            let is_python_too_old =
                environment.python().is_some_and(|it| it < REQUIREMENT.min_python);
            // The plugin for cosmic-ray is asked next about the packages that mutmut does not suit.
            if !is_python_too_old && can_name_modules(repository, &root, &files) {
                add_settings(&mut proposal, repository, &root, &files);
                environment.propose(&mut proposal, &REQUIREMENT, &root, files);
            }
        }
        proposal
    }

    fn diagnose(repository: &Repository, root: &str, output: &str) -> Option<String> {
        known_problems::diagnose(repository, root, output)
    }
}

/// mutmut takes a module's name from its path, less a leading `src`. So it fails if the tests
/// import `lib/shop` as `shop`, or `src/shop` as `src.shop`.
fn can_name_modules(repository: &Repository, root: &str, files: &[String]) -> bool {
    let is_python_package =
        |folder: &str| repository.has_file(&path::join(root, &format!("{folder}/__init__.py")));
    let relative_paths = files.iter().filter_map(|file| path::relative(root, file));
    for file in relative_paths.filter(|file| file.contains('/')) {
        let top = path::top_name(file);
        let is_imported_from_below =
            !is_python_package(top) && is_python_package(path::parent(file));
        if top != "src" && is_imported_from_below {
            return false;
        }
    }
    let imports_src = |test: &String| source::read(test).is_some_and(|it| it.contains("from src."));
    !repository.tests.iter().filter(|test| path::relative(root, test).is_some()).any(imports_src)
}

fn add_settings(proposal: &mut Proposal, repository: &Repository, root: &str, files: &[String]) {
    let source_paths = layout::top_names(root, files);
    let also_copy = needed_by_tests(repository, root, &source_paths);
    let pytest_args = pytest::needed_args(repository, root);
    let mut settings = vec![
        ("source_paths", Vec::from_iter(source_paths)),
        ("also_copy", also_copy),
        ("pytest_add_cli_args", pytest_args.iter().map(String::as_str).collect()),
    ];
    settings.retain(|(_, values)| !values.is_empty());

    if repository.has_file(&path::join(root, pytest::DJANGO_SCRIPT)) {
        let note = "mutmut does not mutate decorated functions, as many of Django's views are, and \
                    `mutjury check` only warns of a change to one; to judge those too, add cosmic-ray";
        proposal.notes.push(note.into());
    }

    // A new `pyproject.toml` would change how pip builds the project.
    let pyproject = path::join(root, "pyproject.toml");
    if repository.has_file(&pyproject) {
        let lines =
            settings.iter().map(|(key, values)| format!("{key} = {}\n", list_literal(values)));
        proposal.append(pyproject, format!("[tool.mutmut]\n{}", String::from_iter(lines)));
    } else {
        let lines = settings
            .iter()
            .map(|(key, values)| format!("{key} =\n    {}\n", values.join("\n    ")));
        proposal.append(
            path::join(root, "setup.cfg"),
            format!("[mutmut]\n{}", String::from_iter(lines)),
        );
    }
}

/// The files and folders in `root` that mutmut would not copy, although they have tests or pytest's
/// settings, or a test names them. pytest-django imports the source that is beside Django's script.
fn needed_by_tests<'a>(
    repository: &'a Repository,
    root: &'a str,
    source_paths: &BTreeSet<&str>,
) -> Vec<&'a str> {
    let by_package = repository.group_by_manifest(&repository.tests, project::PACKAGE_MANIFESTS);
    let tests = by_package.get(root).map_or(&[][..], Vec::as_slice);
    let with_tests = layout::top_names(root, tests);
    let texts = Vec::from_iter(tests.iter().filter_map(|test| source::read(test)));

    let mut names = BTreeSet::from_iter(repository.files_in(root).map(path::top_name));
    names.retain(|name| {
        let is_top_test = name.starts_with("test") && name.ends_with(".py");
        if is_top_test || ALWAYS_COPIED.contains(name) || source_paths.contains(name) {
            return false;
        }
        let module = name.trim_end_matches(".py");
        let mentions = [
            format!("\"{name}\""),
            format!("'{name}'"),
            format!("\"{name}/"),
            format!("'{name}/"),
            format!("../{name}"),
            format!("from {module}."),
            format!("from {module} import"),
        ];
        with_tests.contains(name)
            || *name == pytest::DJANGO_SCRIPT
            || !pytest::settings_in(root, name).is_empty()
            || texts.iter().any(|text| mentions.iter().any(|mention| text.contains(mention)))
    });
    names.into_iter().collect()
}
