//! Tells `mutjury init` how to set up cargo-mutants. Most workspaces need no settings.

use crate::workspace::{self, parse_toml};
use crate::{CargoMutants, config, known_problems};
use mutjury_sdk::advise::{Adviser, Package, Proposal, Repository, Version};
use mutjury_sdk::{path, source, strings};
use std::collections::BTreeSet;
use toml::Value;

const VERSION: &str = "27.1.0";
/// The oldest Rust that compiles that version.
const MIN_RUST: Version = Version(1, 88);
const MANIFEST: &[&str] = &["Cargo.toml"];
/// A feature with one of these words in its name usually does not compile on stable Rust.
const UNSTABLE_FEATURES: &[&str] = &["nightly", "unstable", "rustc-dep-of-std"];
/// cargo-mutants' settings have only a multiple of the first build's time, which is far too little
/// if that build was warm.
const COMMAND_WITH_BUILD_LIMIT: &[&str] = &["cargo", "mutants", "--build-timeout=300", "{args}"];
const WHY_BUILD_LIMIT: &str = "A mutant can hang this build. Raise the limit if a normal build takes \
                               nearly as many seconds.";

/// A member of a workspace, or the workspace's own manifest.
struct Crate {
    manifest: Value,
    has_tests: bool,
    denies_unused_code: bool,
    has_const_fn: bool,
}

impl Adviser for CargoMutants {
    const RUNTIME_COMMAND: &[&str] = &["rustc", "--version"];

    fn propose(repository: &Repository) -> Proposal {
        let mut proposal = Proposal::default();
        proposal.note_invalid_manifests(repository, &repository.sources, MANIFEST[0], |text| {
            text.parse::<toml::Table>().map(drop).map_err(|error| error.message().into())
        });
        let rust = repository.installed_version();
        for package in &repository.packages {
            let mut facts = strings(&["cargo test"]);
            facts.extend(rust.map(|version| format!("Rust {version}")));
            let planned = proposal.add_package(&package.root, package.files.clone(), facts);
            let crates = crates_of(repository, package);
            if !package.has_command && can_hang_a_build(&crates) {
                planned.add_entry(COMMAND_WITH_BUILD_LIMIT, WHY_BUILD_LIMIT);
            }

            let file = path::join(&package.root, config::FILE);
            if let Some(text) = source::read(&file) {
                let settings = parse_toml(&text);
                if settings.get("test_tool").and_then(|tool| tool.as_str()) == Some("nextest") {
                    install(&mut proposal, "cargo-nextest", rust);
                }
            } else if !package.has_command {
                let settings = needed_settings(repository, &crates);
                if !settings.is_empty() {
                    proposal.append(file, settings.join("\n"));
                }
            }
        }
        // rustup still takes the toolchain that the project pins, if it pins one.
        proposal.ci.actions.insert(0, ("dtolnay/rust-toolchain@stable".into(), vec![]));
        proposal.ci.image = "rust:1".into();
        install(&mut proposal, &format!("cargo-mutants@{VERSION}"), rust);
        proposal
    }

    fn diagnose(_repository: &Repository, _root: &str, output: &str) -> Option<String> {
        known_problems::diagnose(output)
    }
}

/// `tool` is the name of a crate, perhaps with `@` and a version.
fn install(proposal: &mut Proposal, tool: &str, rust: Option<Version>) {
    let mut command = format!("cargo install --locked {tool}");
    // The tool need not be compiled with the project's own toolchain.
    if rust.is_some_and(|rust| rust < MIN_RUST) {
        command = format!("rustup run --install stable {command}");
    }
    proposal.install(command.clone(), strings(&[tool.split('@').next().unwrap_or(tool)]));
    proposal.use_action("taiki-e/install-action@v2", &[("tool", tool)]);
    proposal.ci.image_commands.push(command);
}

fn crates_of(repository: &Repository, package: &Package) -> Vec<Crate> {
    let sources = repository.group_by_manifest(&package.files, MANIFEST);
    let tests = repository.group_by_manifest(&repository.tests, MANIFEST);
    let is_member = |folder: &&String| {
        let file = path::join(folder, "any-file");
        workspace::root_of(&file, workspace::read_manifest) == Some(&package.root)
    };
    let folders = sources.keys().chain(tests.keys().filter(is_member)).chain([&package.root]);
    let mut crates = Vec::new();
    for folder in BTreeSet::from_iter(folders) {
        let files = sources.get(folder).into_iter().flatten();
        let texts = Vec::from_iter(files.filter_map(|file| source::read(file)));
        let manifest = workspace::read_manifest(folder).unwrap_or(parse_toml(""));
        crates.push(Crate {
            has_tests: tests.contains_key(folder) || texts.iter().any(|text| has_tests(text)),
            denies_unused_code: lints_deny_unused_code(&manifest)
                || texts.iter().any(|text| denies_unused_code(text)),
            has_const_fn: texts.iter().any(|text| text.contains("const fn ")),
            manifest,
        });
    }
    crates
}

/// Whether mutated code runs during the build, which cargo-mutants would wait for without end. The
/// compiler stops an endless `const fn` only by a lint, and `cap_lints` turns that off.
fn can_hang_a_build(crates: &[Crate]) -> bool {
    let caps_lints = crates.iter().any(|it| it.denies_unused_code);
    crates.iter().any(|one| {
        one.is_proc_macro()
            || crates.iter().any(|other| other.depends_on(one, &["build-dependencies"]))
            || (caps_lints && one.has_const_fn)
    })
}

/// The settings without which the workspace's mutants would survive, or not compile, for reasons
/// that have nothing to do with its tests.
fn needed_settings(repository: &Repository, crates: &[Crate]) -> Vec<&'static str> {
    let mut settings = Vec::new();
    let (tested, untested): (Vec<_>, Vec<_>) = crates.iter().partition(|it| it.has_tests);
    let tables = ["dependencies", "dev-dependencies"];
    if untested.iter().any(|one| tested.iter().any(|other| other.depends_on(one, &tables))) {
        settings.push("# Some crates are tested only through others.\ntest_workspace = true\n");
    }
    if crates.iter().any(|it| it.denies_unused_code) {
        settings.push("# A mutant often leaves a variable unused, and must still compile.\ncap_lints = true\n");
    }
    let features = Vec::from_iter(crates.iter().flat_map(|it| it.keys_of("features")));
    let is_unstable = |feature: &&String| UNSTABLE_FEATURES.iter().any(|it| feature.contains(it));
    if !features.is_empty()
        && !features.iter().any(is_unstable)
        && repository.ci_has_line_with(&["cargo", "test", "--all-features"])
    {
        settings.push("# The project's CI also tests with all features.\nall_features = true\n");
    }
    settings
}

impl Crate {
    fn depends_on(&self, other: &Self, tables: &[&str]) -> bool {
        let name = other.manifest.get("package").and_then(|package| package.get("name")?.as_str());
        let mut dependencies = tables.iter().flat_map(|table| self.keys_of(table));
        dependencies.any(|dependency| Some(dependency.as_str()) == name)
    }

    fn is_proc_macro(&self) -> bool {
        self.keys_of("lib").any(|key| key == "proc-macro" || key == "proc_macro")
    }

    fn keys_of(&self, table: &str) -> impl Iterator<Item = &String> {
        self.manifest.get(table).and_then(Value::as_table).into_iter().flat_map(|it| it.keys())
    }
}

fn has_tests(source: &str) -> bool {
    source.contains("#[cfg(test)]") || source.contains("test]") || source.contains("/// ```")
}

fn denies_unused_code(source: &str) -> bool {
    let attributes = source.split("#![").skip(1).filter_map(|rest| rest.split(']').next());
    let mut denials = attributes.filter(|it| it.starts_with("deny(") || it.starts_with("forbid("));
    denials
        .any(|denial| denial.split(['(', ',', ')']).any(|lint| is_about_unused_code(lint.trim())))
}

fn lints_deny_unused_code(manifest: &Value) -> bool {
    let lints =
        manifest.get("workspace").unwrap_or(manifest).get("lints").or(manifest.get("lints"));
    let Some(lints) = lints.and_then(|lints| lints.get("rust")?.as_table()) else { return false };
    lints.iter().any(|(lint, setting)| {
        let level = setting.get("level").unwrap_or(setting).as_str();
        is_about_unused_code(lint) && matches!(level, Some("deny" | "forbid"))
    })
}

fn is_about_unused_code(lint: &str) -> bool {
    matches!(
        lint,
        "warnings" | "unused" | "unused_variables" | "unused_imports" | "unused_mut" | "dead_code"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_lint_that_mutants_break_counts() {
        assert!(denies_unused_code("#![deny(\n    missing_docs,\n    warnings\n)]"));
        assert!(!denies_unused_code("#![deny(missing_docs)]\n#![allow(unused)]"));
        assert!(lints_deny_unused_code(&parse_toml(
            "[workspace.lints.rust]\nunused.level = 'deny'"
        )));
        assert!(!lints_deny_unused_code(&parse_toml("[lints.rust]\nunused = 'warn'")));
    }
}
