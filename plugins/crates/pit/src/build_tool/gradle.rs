//! Starts PIT with Gradle, through the plugin `info.solidsoft.pitest` and an init script.

use crate::build_file;
use crate::request::{own_file, own_path};
use mutjury_sdk::run::{Job, Plan};
use mutjury_sdk::{path, source, strings};
use std::collections::{BTreeMap, BTreeSet};

pub const BUILD_SCRIPTS: &[&str] = &["build.gradle", "build.gradle.kts"];
pub const SETTINGS_SCRIPTS: &[&str] = &["settings.gradle", "settings.gradle.kts"];

/// The text of each build script that is near the job's root or its targets, by its folder.
pub struct Build(BTreeMap<String, String>);

pub fn roots_that_use_pit(files: &[String]) -> BTreeMap<&str, Option<&str>> {
    let folders_with = |names: &[&str]| {
        let scripts = files.iter().filter(|file| names.contains(&path::file_name(file)));
        BTreeSet::from_iter(scripts.map(|file| path::parent(file)))
    };
    let (mut tops, projects) = (folders_with(SETTINGS_SCRIPTS), folders_with(BUILD_SCRIPTS));
    // These folders have a settings script, but they configure the build around them.
    tops.retain(|folder| !matches!(path::file_name(folder), "buildSrc" | "build-logic"));
    let root_of = |file| {
        let nearest_of = |folders: &BTreeSet<&str>| {
            path::ancestors(file).map(|(folder, _)| folder).find(|folder| folders.contains(folder))
        };
        nearest_of(&tops).or_else(|| nearest_of(&projects))
    };

    let mut roots = BTreeMap::new();
    for file in files.iter().filter(|file| build_file::gradle::is_script(file)) {
        let Some(root) = root_of(file) else { continue };
        let known: &mut Option<&str> = roots.entry(root).or_default();
        if known.is_none() && source::read(file).is_some_and(|text| mentions_pit(&text)) {
            *known = Some(root);
        }
    }
    roots
}

pub fn files() -> Vec<(String, String)> {
    vec![own_file("init.gradle", include_str!("../../java/init.gradle"))]
}

/// mutjury stops every process after a command, and must not stop a daemon that others use.
pub fn args() -> Vec<String> {
    let mut args = strings(&["--no-daemon", "--console=plain", "--no-configure-on-demand"]);
    args.extend(strings(&["--no-configuration-cache", "--init-script"]));
    args.extend([own_path("init.gradle"), ":mutjuryPit".into()]);
    args
}

fn mentions_pit(script: &str) -> bool {
    !build_file::settings("build.gradle", script).is_empty()
}

impl Build {
    pub fn read(job: &Job) -> Option<Self> {
        job.read("settings.gradle")
            .or_else(|| job.read("settings.gradle.kts"))
            .or_else(|| read_script(job, ""))?;
        let in_root = job.surroundings.iter().filter(|entry| path::parent(entry) == job.root);
        let mut folders = BTreeSet::from_iter(in_root.map(|entry| path::file_name(entry)));
        let above_targets = job.targets.iter().flat_map(|target| path::ancestors(target));
        folders.extend(above_targets.map(|(folder, _)| folder));
        let script = |folder: &str| Some((folder.into(), read_script(job, folder)?));
        Some(Self(folders.into_iter().filter_map(script).collect()))
    }

    pub fn uses_pit(&self) -> bool {
        self.0.values().any(|script| mentions_pit(script))
    }

    pub fn complete_plan(&self, job: &Job, plan: &mut Plan) {
        super::set_programs(job, plan, "gradlew", "gradle");
        plan.remedy = "add Gradle's wrapper to the project, or install Gradle, as with \
                       `sdk install gradle` or `brew install gradle`"
            .into();
        plan.test.extend(strings(&["--no-daemon", "--console=plain", "test"]));
        if !self.0.values().any(|script| script.contains("skipFailingTests")) {
            plan.engine_runs_tests();
        }

        // Gradle compares the contents of inputs and outputs with what it recorded in `.gradle`.
        plan.keep_build_folder(".gradle", &[]);
        for project in self.0.keys() {
            plan.keep_build_folder(&path::join(project, "build"), &[]);
        }
    }
}

fn read_script(job: &Job, folder: &str) -> Option<String> {
    BUILD_SCRIPTS.iter().find_map(|name| job.read(&path::join(folder, name)))
}
