//! What a forge's own CI system says about the repository that it is building.

use super::{first_variable, is_set, variable};

/// A CI system that is part of a forge.
#[derive(Clone, Copy)]
pub enum ForgeCi {
    GithubActions,
    GitlabCi,
    GiteaActions,
}

/// The repository that is being built, as far as the variables describe it.
pub struct BuiltRepository {
    pub system: ForgeCi,
    /// The repository's web page.
    pub web_url: Option<String>,
    pub api_url: Option<String>,
    /// `OWNER/NAME`. On GitLab, the project's number or path.
    pub name: Option<String>,
    /// The commit that the CI system checks out.
    pub commit: Option<String>,
}

/// Returns `None` outside a forge's own CI system.
pub fn built_repository() -> Option<BuiltRepository> {
    gitlab().or_else(github_or_gitea)
}

/// The job's token in Gitea Actions, which also provides it under GitHub's name.
pub fn gitea_actions_token() -> Option<String> {
    if is_gitea_actions() { variable("GITHUB_TOKEN") } else { None }
}

/// Whether a token is the one that GitLab CI gives to the job.
pub fn is_gitlab_job_token(token: &str) -> bool {
    variable("CI_JOB_TOKEN").is_some_and(|job_token| job_token == token)
}

/// Forgejo is a fork of Gitea, and has the same API.
fn is_gitea_actions() -> bool {
    is_set("GITEA_ACTIONS") || is_set("FORGEJO_ACTIONS")
}

fn gitlab() -> Option<BuiltRepository> {
    let web_url = variable("CI_PROJECT_URL");
    let api_url = variable("CI_API_V4_URL");
    if !is_set("GITLAB_CI") && web_url.is_none() && api_url.is_none() {
        return None;
    }
    // The merge request's project comes first, because a fork's pipeline runs in the fork while its
    // merge request is in the parent project.
    let name = first_variable(&["CI_MERGE_REQUEST_PROJECT_ID", "CI_PROJECT_ID", "CI_PROJECT_PATH"]);
    let commit = variable("CI_COMMIT_SHA");
    Some(BuiltRepository { system: ForgeCi::GitlabCi, web_url, api_url, name, commit })
}

/// Gitea Actions sets the variables of GitHub Actions.
fn github_or_gitea() -> Option<BuiltRepository> {
    let name = variable("GITHUB_REPOSITORY");
    let api_url = variable("GITHUB_API_URL");
    if name.is_none() && api_url.is_none() {
        return None;
    }
    let system = if is_gitea_actions() { ForgeCi::GiteaActions } else { ForgeCi::GithubActions };
    let web_url = match (variable("GITHUB_SERVER_URL"), &name) {
        (Some(server), Some(name)) => Some(format!("{}/{name}", server.trim_end_matches('/'))),
        _ => None,
    };
    Some(BuiltRepository { system, web_url, api_url, name, commit: variable("GITHUB_SHA") })
}
