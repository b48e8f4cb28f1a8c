//! The Action, the GitLab template and the files of `examples/workflows`, run against the shop.
//! Most of these tests need `act` or `curl`, so `.ci/action` runs them.
#![cfg(unix)]

mod act;
mod action;
mod gitlab;
mod installing;
mod others;
mod server;
mod world;

use super::captures;
use crate::support::*;
use world::Change;

/// The detected and valid mutants for each change, in a pull request.
const CHANGES: [(Change, Option<(u64, u64)>); 3] =
    [(Change::Source, Some((38, 76))), (Change::Test, None), (Change::Docs, None)];

#[test]
fn a_whole_workflow_has_at_most_25_lines() {
    for file in ["pull-request.yml", "gitlab-ci.yml"] {
        assert!(read_repo_file(&format!("examples/workflows/{file}")).lines().count() <= 25);
    }
}

#[test]
fn the_examples_name_this_version() {
    for file in ["pull-request", "gitlab-ci", "sweep", "nightly", "fork-comment"] {
        let text = read_repo_file(&format!("examples/workflows/{file}.yml"));
        let mut versions = captures(r"OWNER\.invalid/mutjury\D+([\d.]+)", &text);
        versions.dedup();
        assert_eq!(versions, [env!("CARGO_PKG_VERSION")], "{file}");
    }
}

#[test]
fn no_expression_of_the_action_becomes_part_of_a_script() {
    let action: Value = serde_yaml_ng::from_str(&read_repo_file("action.yml")).unwrap();
    let scripts = pluck(&action["runs"]["steps"], "run").to_string();
    assert!(scripts.contains("action/github/judge") && !scripts.contains("${{"), "{scripts}");
}

#[test]
fn the_action_replaces_no_variable_of_the_projects_tests() {
    let action: Value = serde_yaml_ng::from_str(&read_repo_file("action.yml")).unwrap();
    let steps = action["runs"]["steps"].as_array().unwrap();
    let judge = steps.iter().find(|step| step["id"] == "judge").unwrap();
    for name in judge["env"].as_object().unwrap().keys() {
        assert!(name.starts_with("MUTJURY_"), "{name}");
    }
}

/// Otherwise the Action could take an older release's program for a build of its own source.
#[test]
fn the_source_id_covers_every_file_that_the_program_is_built_from() {
    let manifest: Value = toml::from_str(&read_repo_file("Cargo.toml")).unwrap();
    let hashed = &captures(r"\(find (.*) -type f", &read_repo_file("action/common"))[0];
    for pattern in manifest["package"]["include"].as_array().unwrap() {
        let path = pattern.as_str().unwrap().trim_start_matches('/');
        let is_prose = ["README", "docs", "LICENSE"].iter().any(|start| path.starts_with(start));
        let is_hashed = hashed.split(' ').any(|start| path.starts_with(start));
        assert!(is_prose || is_hashed, "add {path} to source_id in action/common");
    }
}
