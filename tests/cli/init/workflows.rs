//! The files for CI that `init` writes.

use super::*;

const GITHUB: &str = ".github/workflows/mutjury.yml";
const GITEA: &str = ".gitea/workflows/mutjury.yml";
const GITLAB: &str = ".gitlab-ci.yml";

fn parse_yaml(project: &Project, path: &str) -> Value {
    serde_yaml_ng::from_str(&project.read(path)).unwrap()
}

/// `.ci/action` runs the examples, so this shows that what `init` writes runs too.
#[test]
fn the_workflows_are_the_examples_with_the_setup_steps_of_the_project() {
    let project = project_with(VITEST);
    project.init("--ci github").mentions("has the placeholder OWNER.invalid");
    let setup = "      - uses: actions/setup-node@v6\n        with: { node-version: \"22\" }\n";
    let install = "      - run: npm ci\n";
    let example = read_repo_file("examples/workflows/pull-request.yml");
    assert_eq!(project.read(GITHUB), example.replace(install, &format!("{setup}{install}")));

    project.init("--ci gitlab").mentions("has the placeholder OWNER.invalid");
    assert_eq!(project.read(GITLAB), read_repo_file("examples/workflows/gitlab-ci.yml"));
}

#[test]
fn each_language_gets_its_setup_steps_in_at_most_25_lines() {
    for (files, action, image) in [
        (VITEST, "actions/setup-node@v6", "node:22"),
        (PYTEST, "actions/setup-python@v6", "python:3.12"),
        (CARGO, "dtolnay/rust-toolchain@stable", "rust:1"),
        (MAVEN, "actions/setup-java@v5", "maven:3-eclipse-temurin-21"),
        (GO, "actions/setup-go@v6", "golang:1"),
    ] {
        for (forge, path) in [("github", GITHUB), ("gitea", GITEA), ("gitlab", GITLAB)] {
            let project = project_with(files);
            project.init(&format!("--ci {forge}"));
            assert!(project.read(path).lines().count() <= 25, "{}", project.read(path));
            let workflow = parse_yaml(&project, path);
            if forge == "gitlab" {
                assert_eq!(workflow[".mutjury"]["image"], image);
            } else {
                assert_eq!(workflow["jobs"]["mutjury"]["steps"][1]["uses"], action);
            }
        }
    }
}

#[test]
fn the_forge_is_that_of_the_remote() {
    for (url, ci_file, expected) in [
        ("git@github.example.invalid:a/b.git", "README", Some(GITHUB)),
        ("https://gitlab.example.invalid/github/b", "README", Some(GITLAB)),
        ("ssh://git@gitea.example.invalid:22/a/b", "README", Some(GITEA)),
        ("https://gitea.example.invalid/a/b", ".github/workflows/ci.yml", Some(GITHUB)),
        (
            "https://example.invalid/a/b",
            ".forgejo/workflows/a.yml",
            Some(".forgejo/workflows/mutjury.yml"),
        ),
        ("https://example.invalid/a/b", "README", None),
    ] {
        let project = project_with(CARGO);
        project.write(ci_file, "").commit().git(&["remote", "add", "origin", url]);
        project.init("--ci none");
        assert_eq!(project.changed_files(), [""; 0]);
        let output = project.init("");
        assert_eq!(project.changed_files(), Vec::from_iter(expected), "{url}");
        assert_eq!(output.0.contains("pass --ci"), expected.is_none());
    }
}

#[test]
fn the_workflow_names_the_default_branch_and_the_given_action() {
    let project = project_with(CARGO);
    project.git(&["branch", "--move", "main", "master"]);
    let output = project.init("--ci github --action acme/tools@v2");
    assert!(!output.0.contains("placeholder"));
    let workflow = parse_yaml(&project, GITHUB);
    assert_eq!(workflow["on"]["push"]["branches"], json!(["master"]));
    assert_eq!(workflow["jobs"]["mutjury"]["steps"][3], json!({"uses": "acme/tools@v2"}));

    let address = "https://example.invalid/acme/tools";
    project.remove(".github").init(&format!("--ci gitea --action {address}@v2"));
    assert_eq!(
        parse_yaml(&project, GITEA)["jobs"]["mutjury"]["steps"][3],
        json!({"uses": format!("{address}@v2"), "with": {"download-from": address}})
    );
    project.run(&format!("init --ci github --action {address}@v2")).is_usage_error(address);
    project.run("init --ci gitlab --action ./tools").is_usage_error("./tools");
    project.run("init --action acme/tools").is_usage_error("OWNER/REPOSITORY@TAG");
}

#[test]
fn a_workflow_that_exists_is_not_replaced_or_repeated() {
    for (path, text, message) in [
        (".github/workflows/ci.yml", "run: mutjury check", "nothing to write"),
        (GITHUB, "name: Ours", "mutjury.yml exists"),
    ] {
        let project = project_with(CARGO);
        project.write(path, text).commit().init("--ci github").mentions(message);
        assert_eq!(project.changed_files(), [""; 0]);
    }
}

#[test]
fn a_gitlab_pipeline_keeps_its_includes_its_stages_and_its_jobs() {
    let old = "stages: [.pre, verify]\ninclude: # Shared.\n- local: a.yml\nunit:\n  script: !reference [.a, b]\n";
    let project = project_with(CARGO);
    project.write(GITLAB, old).init("--ci gitlab --action acme/tools@v2");
    let url = "https://github.com/acme/tools/releases/download/v2/mutjury.gitlab-ci.yml";
    let start = old.replace("- local", &format!("- remote: {url}\n- local"));
    assert!(project.read(GITLAB).starts_with(&format!("{start}\n.mutjury:\n  stage: verify\n")));

    project.write(GITLAB, "include: a.yml\n");
    project
        .init("--ci gitlab --action acme/tools@v2")
        .mentions(&format!("yourself: remote: {url}"));
    for text in ["a: [\n", "include:\r- local: a.yml\r"] {
        project.write(GITLAB, text).run("init --yes --ci gitlab").is_usage_error(GITLAB);
    }
}

#[test]
fn a_folder_name_does_not_become_an_expression_of_actions() {
    let project = project_with(&[]);
    for (path, text) in VITEST {
        project.in_folder("a: ${{ github.token }}").write(path, text);
    }
    project.init("--ci github");
    assert_eq!(
        parse_yaml(&project, GITHUB)["jobs"]["mutjury"]["steps"][2]["run"],
        "(cd 'a: ${{ '${{' }} github.token }}' && npm ci)"
    );
}
