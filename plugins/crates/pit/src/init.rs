//! Tells `mutjury init` how to set up PIT. The build tool downloads PIT, so nothing is installed.

use crate::build_tool::{gradle, maven};
use crate::{Pit, known_problems};
use mutjury_sdk::advise::{Adviser, Proposal, Repository, Version};
use mutjury_sdk::{path, source};
use std::collections::BTreeMap;

/// The oldest Java that runs mutjury's plugins for PIT.
const MIN_JAVA: u32 = 11;
/// The version for CI if nothing names one.
const DEFAULT_JAVA: u32 = 21;
const BUILD_FILES: &[&str] = &["pom.xml", "build.gradle", "build.gradle.kts"];
const GRADLE_PLUGIN: &str = "info.solidsoft.pitest";
const JUNIT5_PLUGIN_VERSION: &str = "1.2.1";

impl Adviser for Pit {
    const RUNTIME_COMMAND: &[&str] = &["java", "-version"];

    fn propose(repository: &Repository) -> Proposal {
        let mut proposal = Proposal::default();
        let mut builds: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for (module, files) in repository.group_by_manifest(&repository.sources, BUILD_FILES) {
            let root = if is_maven(repository, &module) {
                Some(top_maven_folder(&module))
            } else {
                apply_gradle_plugin(&mut proposal, repository, &module)
            };
            if let Some(root) = root {
                builds.entry(root).or_default().extend(files);
            }
        }
        for (root, files) in builds {
            add_build(&mut proposal, repository, &root, files, is_maven(repository, &root));
        }
        for package in &repository.packages {
            add_build(&mut proposal, repository, &package.root, package.files.clone(), false);
        }
        proposal
    }

    fn diagnose(repository: &Repository, _root: &str, output: &str) -> Option<String> {
        known_problems::diagnose(installed_java(repository), output)
    }
}

fn is_maven(repository: &Repository, folder: &str) -> bool {
    repository.has_file(&path::join(folder, "pom.xml"))
}

/// Java 8 and older call themselves 1.8 and so on.
fn java_release(Version(major, minor): Version) -> u32 {
    if major == 1 { minor } else { major }
}

fn installed_java(repository: &Repository) -> Option<u32> {
    // The JVM may first print the options that it took from a variable.
    Version::find(repository.runtime.split_once("version ")?.1).map(java_release)
}

fn add_build(
    proposal: &mut Proposal,
    repository: &Repository,
    root: &str,
    files: Vec<String>,
    needs_entry: bool,
) {
    let installed = installed_java(repository);
    let tool = if is_maven(repository, root) { "Maven" } else { "Gradle" };
    let facts = [tool.into()].into_iter().chain(installed.map(|java| format!("Java {java}")));
    let package = proposal.add_package(root, files, facts.collect());
    if needs_entry {
        package.add_entry(&[], "");
    }

    if installed.is_none_or(|java| java < MIN_JAVA) {
        proposal
            .notes
            .push(format!("PIT needs Java {MIN_JAVA} or later; install a JDK of such a version"));
    }
    let pinned = repository.pinned_version(root, &[".java-version"], &["java"]).map(java_release);
    let java = pinned.or(installed).unwrap_or(DEFAULT_JAVA).max(MIN_JAVA).to_string();
    proposal.use_action(
        "actions/setup-java@v5",
        &[("distribution", "temurin"), ("java-version", &java)],
    );
    proposal.ci.image = match tool {
        "Maven" => format!("maven:3-eclipse-temurin-{java}"),
        _ => format!("gradle:jdk{java}"),
    };
}

/// The highest folder whose build has this module.
fn top_maven_folder(module: &str) -> String {
    let has_module = |top: &&str| {
        let from_top = path::relative(top, module).unwrap_or_default();
        maven::Build::read(top).is_some_and(|build| build.has_module(from_top))
    };
    path::self_and_folders_above(module).filter(has_module).last().unwrap_or(module).into()
}

/// Adds PIT's plugin to the script of one Gradle project, and returns the root of its build.
fn apply_gradle_plugin(
    proposal: &mut Proposal,
    repository: &Repository,
    project: &str,
) -> Option<String> {
    let file = repository.nearest(project, gradle::BUILD_SCRIPTS)?;
    let script = source::read(&file)?;
    let lines = Vec::from_iter(script.lines());
    let block = lines.iter().position(|line| line.trim_end() == "plugins {");
    let Some(block) = block.filter(|_| !script.contains("android")) else {
        proposal.notes.push(format!(
            "mutjury cannot add PIT to {file}; apply the plugin {GRADLE_PLUGIN} there, and for \
             JUnit 5 set its junit5PluginVersion"
        ));
        return None;
    };

    let wrapper = repository.nearest(project, &["gradle/wrapper/gradle-wrapper.properties"]);
    let wrapper = wrapper.and_then(|file| source::read(&file)).unwrap_or_default();
    let gradle = wrapper.rsplit_once("/gradle-").and_then(|(_, rest)| Version::find(rest));
    // The plugin's later version needs Gradle 8.4, and its earlier one fails in Gradle 9.
    let version = if gradle.is_some_and(|it| it >= Version(9, 0)) { "1.19.0" } else { "1.15.0" };
    let next_line = lines.get(block + 1).copied().unwrap_or_default();
    let indent = &next_line[..next_line.len() - next_line.trim_start().len()];
    let plugin = format!("{indent}id(\"{GRADLE_PLUGIN}\") version \"{version}\"\n");
    proposal.insert_after_line(file.clone(), block as u32 + 1, plugin);

    let tests = repository.tests.iter().filter(|test| path::relative(project, test).is_some());
    let mut texts = tests.filter_map(|test| source::read(test));
    if script.contains("useJUnitPlatform") || texts.any(|text| text.contains("org.junit.jupiter")) {
        let setting = format!("junit5PluginVersion.set(\"{JUNIT5_PLUGIN_VERSION}\")");
        proposal.append(file, format!("pitest {{\n{indent}{setting}\n}}\n"));
    }
    let settings = repository.nearest(project, gradle::SETTINGS_SCRIPTS);
    Some(settings.as_deref().map_or(project, path::parent).into())
}
