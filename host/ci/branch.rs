//! What a CI system says about the branch that it is building, when that is not a pull request.

use super::{first_variable, github, is_set, variable};
use serde_json::Value;

/// For each other CI system, a variable that it always sets and the variables that name the branch.
const OTHER_SYSTEMS: [(&str, &[&str]); 5] = [
    ("BUILD_BUILDURI", &["BUILD_SOURCEBRANCH"]),
    ("BITBUCKET_BUILD_NUMBER", &["BITBUCKET_BRANCH"]),
    ("BUILDKITE", &["BUILDKITE_BRANCH"]),
    ("CIRCLECI", &["CIRCLE_BRANCH"]),
    ("JENKINS_URL", &["BRANCH_NAME", "GIT_BRANCH"]),
];

/// A build of a branch or a tag, as far as the CI system describes it.
pub struct BranchBuild {
    /// The branch's name, which may have a prefix such as `refs/heads/` or `origin/`.
    branch: Option<String>,
    pub default_branch: Option<String>,
    /// The commit that the branch was at before the push that started the build.
    pub before_push: Option<String>,
}

impl BranchBuild {
    pub fn is_of(&self, name: &str) -> bool {
        let Some(branch) = &self.branch else { return false };
        ["", "refs/heads/", "origin/", "refs/remotes/origin/"]
            .iter()
            .any(|prefix| *branch == format!("{prefix}{name}"))
    }
}

/// Whether mutjury is running in a CI build whose branch it cannot tell.
pub fn is_build_of_unknown_branch(build: Option<&BranchBuild>) -> bool {
    match build {
        Some(build) => build.branch.is_none(),
        None => variable("CI").is_some_and(|value| value != "false"),
    }
}

/// Returns `None` outside the CI systems that mutjury knows.
pub fn branch_build() -> Option<BranchBuild> {
    let mut build = github().or_else(gitlab).or_else(other_system)?;
    // An id of only zeros means that there was no push, or that the push created the branch.
    build.before_push.take_if(|commit| commit.bytes().all(|digit| digit == b'0'));
    Some(build)
}

fn github() -> Option<BranchBuild> {
    if !is_set("GITHUB_ACTIONS") {
        return None;
    }
    let event = github::event();
    let field = |pointer| event.pointer(pointer).and_then(Value::as_str).map(String::from);
    Some(BranchBuild {
        branch: variable("GITHUB_REF").or_else(|| field("/ref")),
        default_branch: field("/repository/default_branch"),
        before_push: field("/before"),
    })
}

fn gitlab() -> Option<BranchBuild> {
    is_set("GITLAB_CI").then(|| BranchBuild {
        branch: first_variable(&["CI_COMMIT_BRANCH", "CI_COMMIT_REF_NAME"]),
        default_branch: variable("CI_DEFAULT_BRANCH"),
        before_push: variable("CI_COMMIT_BEFORE_SHA"),
    })
}

fn other_system() -> Option<BranchBuild> {
    let (_, branch_variables) = OTHER_SYSTEMS.iter().find(|(marker, _)| is_set(marker))?;
    Some(BranchBuild {
        branch: first_variable(branch_variables),
        default_branch: variable("BUILDKITE_PIPELINE_DEFAULT_BRANCH"),
        before_push: variable("GIT_PREVIOUS_SUCCESSFUL_COMMIT"),
    })
}
