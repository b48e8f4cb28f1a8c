//! The folder that the CI system made for the job.

use super::{is_set, variable};
use std::path::{Path, PathBuf};

/// For each CI system, a variable that it always sets, and one that names the job's folder.
const WORKSPACE_VARIABLES: [(&str, &str); 8] = [
    ("GITHUB_ACTIONS", "GITHUB_WORKSPACE"),
    ("GITLAB_CI", "CI_PROJECT_DIR"),
    ("BUILD_BUILDURI", "BUILD_SOURCESDIRECTORY"),
    ("BUILD_BUILDURI", "PIPELINE_WORKSPACE"),
    ("BITBUCKET_BUILD_NUMBER", "BITBUCKET_CLONE_DIR"),
    ("BUILDKITE", "BUILDKITE_BUILD_CHECKOUT_PATH"),
    ("CIRCLECI", "CIRCLE_WORKING_DIRECTORY"),
    ("JENKINS_URL", "WORKSPACE"),
];

/// Whether a canonical path is the job's workspace, or is inside it.
pub fn is_in_workspace(path: &Path) -> bool {
    WORKSPACE_VARIABLES.iter().any(|(marker, name)| {
        is_set(marker) && folder_named_by(name).is_some_and(|folder| path.starts_with(folder))
    })
}

fn folder_named_by(name: &str) -> Option<PathBuf> {
    let value = variable(name)?;
    // CircleCI does not expand the `~` in `~/project`.
    let folder = match value.strip_prefix("~/") {
        Some(in_home) => std::env::home_dir()?.join(in_home),
        None => value.into(),
    };
    dunce::canonicalize(folder).ok()
}
