//! The changes that can alter the fate of any mutant, and so call for a full run.

use crate::config;
use crate::diagnostics::{SelectionReason, Trigger};
use crate::model::FileChange;
use crate::model::{Globs, paths};
use crate::project::Project;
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

pub fn why_full(project: &Project, changes: &[FileChange]) -> Option<SelectionReason> {
    let first_of = |change: &FileChange| {
        change.paths().find_map(|path| Some((path.to_owned(), trigger(project, change, path)?)))
    };
    let found: Vec<_> = changes.iter().filter_map(first_of).collect();
    let others = found.len().checked_sub(1)?;
    let (path, trigger) = found.into_iter().min_by(|one, other| one.0.cmp(&other.0))?;
    Some(SelectionReason::Triggered { path, trigger, others })
}

/// Every engine counts here, even under `--engine`: the jobs of one pipeline must agree on whether the run is full.
fn trigger(project: &Project, change: &FileChange, path: &str) -> Option<Trigger> {
    let plugins = || project.plugins.iter();
    let texts = || {
        let new = change.new.as_ref().and_then(|path| project.tree.read(path)).unwrap_or_default();
        [change.old_text(&new), new]
    };
    let alters_settings = || {
        plugins().filter(|plugin| plugin.patterns.is_manifest(path)).any(|plugin| {
            let [old, new] = texts().map(|text| plugin.settings(path, &text).ok());
            old.is_none()
                || old != new
                || (change.old != change.new && new.is_some_and(|new| !new.is_empty()))
        })
    };
    let names_an_engine = || {
        let text = [path, &texts().join("\n")].join("\n").to_lowercase();
        text.contains("mutjury")
            || plugins().flat_map(|plugin| &plugin.about.keywords).any(|word| text.contains(word))
    };
    // `src/bin` holds programs, not scripts.
    let is_automation = || {
        let is_product = project.classify().is_known_source(path)
            && project.classify().has_production_path(path);
        let is_text = paths::is_prose(path) || matches!(paths::extension(path), "txt" | "log");
        !is_text && !is_product && AUTOMATION.matches(path)
    };

    if project.config.scope.full_run.matches(path) {
        Some(Trigger::FullRunGlob)
    } else if project.classify().is_vendored_or_built(path) {
        None
    } else if project.classify().is_test(path) {
        Some(Trigger::Test)
    } else if [&project.config.path, config::FILE_NAME].contains(&path)
        || plugins().any(|it| {
            it.patterns.configs.matches(path)
                || it.origin.as_ref().is_some_and(|it| it.path == path)
        })
    {
        Some(Trigger::Configuration)
    } else if alters_settings() {
        Some(Trigger::Manifest)
    } else {
        (is_automation() && names_an_engine()).then_some(Trigger::Script)
    }
}
