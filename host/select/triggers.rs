//! Finds the changes that can alter the outcome of any mutant, and so call for a full run.
//!
//! Every plugin counts here, even under `--engine`, because the jobs of one pipeline must agree on
//! whether the run is full.

use super::{ChangedSettings, EditedTests, SettingsOwner, versions};
use crate::config;
use crate::diagnostics::{SelectionReason, Trigger};
use crate::model::{FileChange, Globs, paths};
use crate::project::Project;
use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

/// CI workflows and scripts. They count only if they name mutjury or an engine.
static AUTOMATION: LazyLock<Globs> = LazyLock::new(|| {
    let patterns = [
        "**/{.github,.gitea,.forgejo}/{workflows,actions}/**",
        "{.gitlab,.circleci,.buildkite,.woodpecker,.azure-pipelines,.ci,ci}/**",
        "**/{script,scripts,bin}/**",
        "*{ci,pipeline,pipelines,workflow,travis,drone,woodpecker,cloudbuild,buildspec,askfile}*.{yml,yaml}",
        "{Jenkinsfile,Makefile,makefile,GNUmakefile,justfile,Justfile,.justfile,Dockerfile}*",
        "{tox.ini,noxfile.py,Makefile.toml,mise.toml}",
        "*.{sh,bash,zsh,ps1,bat,cmd,mk,just}",
    ];
    Globs::at_any_depth(&patterns).expect("the built-in globs are valid")
});

/// Returns `None` if no change calls for a full run. Of several changes that do, the reason names
/// the one whose path sorts first.
pub fn reason_for_full_run(
    project: &Project,
    changes: &[FileChange],
    edited_inline_tests: &[EditedTests],
    changed_settings: &[ChangedSettings],
) -> Option<SelectionReason> {
    let with_edited_tests: HashSet<_> =
        edited_inline_tests.iter().map(|tests| tests.path.as_str()).collect();
    // If a file has changed settings of several owners, the first owner counts.
    let settings_owners: HashMap<_, _> = changed_settings
        .iter()
        .rev()
        .map(|settings| (settings.path.as_str(), settings.owner))
        .collect();
    let mut found = Vec::new();
    for change in changes {
        // A renamed file counts once, by its new path or else by its old one.
        for path in change.paths() {
            let inline_test = with_edited_tests.contains(path).then_some(Trigger::InlineTest);
            if let Some(trigger) =
                trigger(project, change, path, settings_owners.get(path).copied()).or(inline_test)
            {
                let reason = SelectionReason::Triggered { path: path.into(), trigger, others: 0 };
                log::debug!("a full run is needed: {reason}");
                found.push((path, trigger));
                break;
            }
        }
    }
    let &(path, trigger) = found.iter().min_by_key(|(path, _)| *path)?;
    Some(SelectionReason::Triggered { path: path.into(), trigger, others: found.len() - 1 })
}

/// `path` is the change's new or old path. `settings` says whose settings changed in that file.
fn trigger(
    project: &Project,
    change: &FileChange,
    path: &str,
    settings: Option<SettingsOwner>,
) -> Option<Trigger> {
    if project.config.scope.full_run.matches(path) {
        Some(Trigger::FullRunGlob)
    } else if project.classify().is_vendored_or_built(path) {
        None
    } else if project.classify().is_test_settings(path) {
        Some(Trigger::TestSettings)
    } else if project.classify().is_test(path) {
        Some(Trigger::Test)
    } else if is_configuration(project, path) {
        Some(Trigger::Configuration)
    } else if let Some(owner) = settings {
        Some(if owner == SettingsOwner::TestRunner {
            Trigger::TestSettings
        } else {
            Trigger::Manifest
        })
    } else if is_automation(project, path) && names_an_engine(project, change, path) {
        Some(Trigger::Script)
    } else {
        None
    }
}

/// Whether the file is mutjury's configuration, an engine's configuration or a plugin in use.
fn is_configuration(project: &Project, path: &str) -> bool {
    if path == project.config.path || path == config::FILE_NAME {
        return true;
    }
    project.plugins.iter().any(|plugin| {
        plugin.patterns.configs.matches(path)
            || plugin.origin.as_ref().is_some_and(|file| file.path == path)
    })
}

fn is_automation(project: &Project, path: &str) -> bool {
    // `src/bin` contains the product's programs, and not scripts.
    let is_product =
        project.classify().is_known_source(path) && project.classify().has_production_path(path);
    let is_text = paths::is_prose(path) || matches!(paths::extension(path), "txt" | "log");
    !is_text && !is_product && AUTOMATION.matches(path)
}

/// Whether the file's path, its old text or its new text names mutjury or an engine.
fn names_an_engine(project: &Project, change: &FileChange, path: &str) -> bool {
    let [old_text, new_text] = versions::old_and_new_text(project, change, None);
    let text = format!("{path}\n{old_text}\n{new_text}").to_lowercase();
    let mut keywords = project.plugins.iter().flat_map(|plugin| &plugin.about.keywords);
    text.contains("mutjury") || keywords.any(|keyword| text.contains(keyword))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The path that the reason names when these files are added, and how many others it counts.
    fn cause(added: &[&str]) -> Option<(String, usize)> {
        let empty_folder = tempfile::tempdir().unwrap();
        let project = Project::for_test(empty_folder.path(), &[], "");
        let changes: Vec<_> = added.iter().map(|path| FileChange::added(path)).collect();
        match reason_for_full_run(&project, &changes, &[], &[])? {
            SelectionReason::Triggered { path, others, .. } => Some((path, others)),
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn the_reason_names_the_first_path_and_counts_the_others() {
        let added = ["tests/a.rs", "src/a.rs", "mutjury.toml", "scripts/stryker.sh"];
        assert_eq!(cause(&added), Some(("mutjury.toml".into(), 2)));
    }

    #[test]
    fn vendored_tests_programs_prose_and_unrelated_scripts_call_for_no_full_run() {
        let added = ["vendor/tests/a.rs", "src/bin/mutjury.rs", "ci/mutjury.md", "ci/deploy.sh"];
        assert_eq!(cause(&added), None);
    }
}
