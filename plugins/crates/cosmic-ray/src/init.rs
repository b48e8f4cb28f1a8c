//! Tells `mutjury init` how to set up cosmic-ray, for a package that has it already or that mutmut
//! does not suit.

use crate::CosmicRay;
use mutjury_sdk::advise::{Adviser, Proposal, Repository, Version, list_literal, shell_word};
use mutjury_sdk::path;
use mutjury_sdk::python::environment::{Environment, Requirement};
use mutjury_sdk::python::{layout, pytest};

const REQUIREMENT: Requirement =
    Requirement { name: "cosmic-ray", min_version: "8.9", min_python: Version(3, 9) };

impl Adviser for CosmicRay {
    const RUNTIME_COMMAND: &[&str] = &["python3", "--version"];

    fn propose(repository: &Repository) -> Proposal {
        let mut proposal = Proposal::default();
        for package in &repository.packages {
            let environment = Environment::of(repository, &package.root);
            environment.propose(&mut proposal, &REQUIREMENT, &package.root, package.files.clone());
        }
        for (root, files) in layout::group_by_tests(repository, &repository.sources) {
            let modules = list_literal(layout::top_names(&root, &files));
            let mut command = String::from("python3 -m pytest -x");
            for argument in pytest::needed_args(repository, &root) {
                command += &format!(" {}", shell_word(&argument));
            }
            let command = toml::Value::from(command);
            let settings =
                format!("[cosmic-ray]\nmodule-path = {modules}\ntest-command = {command}\n");
            proposal.append(path::join(&root, "cosmic-ray.toml"), settings);
            Environment::of(repository, &root).propose(&mut proposal, &REQUIREMENT, &root, files);
        }
        proposal
    }

    fn diagnose(repository: &Repository, root: &str, output: &str) -> Option<String> {
        Environment::of(repository, root).diagnose(&REQUIREMENT, output)
    }
}
