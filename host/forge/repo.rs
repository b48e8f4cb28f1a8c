//! The forge that holds the repository, by the CI system or by the remote.

use crate::ci::variable;
use crate::git::Repository;
use crate::schema::is_plain_url;
use regex::Regex;
use std::sync::LazyLock;

static PUBLIC_REMOTE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(\w+://)?([^/]*@)?(?<host>github\.com|gitlab\.com|codeberg\.org)(:\d+/|[:/])(?<path>.+?)(\.git)?/?$")
        .expect("valid")
});

#[derive(Clone, Copy, PartialEq)]
pub enum ForgeKind {
    /// Enterprise too
    Github,
    Gitlab,
    Gitea,
}

/// What is known of the repository's place on a forge.
pub struct ForgeRepo {
    pub forge: ForgeKind,
    web: Option<String>,
    pub api: Option<String>,
    pub repository: Option<String>,
}

impl ForgeRepo {
    pub fn of_ci() -> Option<Self> {
        if variable("GITLAB_CI")
            .or(variable("CI_PROJECT_URL"))
            .or(variable("CI_API_V4_URL"))
            .is_some()
        {
            // A fork's pipeline runs in the fork, and its merge request lies in the parent.
            let repository = ["CI_MERGE_REQUEST_PROJECT_ID", "CI_PROJECT_ID", "CI_PROJECT_PATH"]
                .into_iter()
                .find_map(variable);
            let (web, api) = (variable("CI_PROJECT_URL"), variable("CI_API_V4_URL"));
            return Some(Self { forge: ForgeKind::Gitlab, web, api, repository });
        }
        let (server, repository) = (variable("GITHUB_SERVER_URL"), variable("GITHUB_REPOSITORY"));
        let web = server
            .zip(repository.as_ref())
            .map(|(server, name)| format!("{}/{name}", server.trim_end_matches('/')));
        let (forge, api) = (
            variable("GITEA_ACTIONS").map_or(ForgeKind::Github, |_| ForgeKind::Gitea),
            variable("GITHUB_API_URL"),
        );
        (repository.is_some() || api.is_some()).then_some(Self { forge, web, api, repository })
    }

    /// Of any other host, a remote does not tell which forge it runs.
    pub fn of_remote(repository: &Repository) -> Option<Self> {
        let url = repository.origin()?;
        let found = PUBLIC_REMOTE.captures(&url)?;
        let (forge, api) = match &found["host"] {
            "github.com" => (ForgeKind::Github, "https://api.github.com"),
            "gitlab.com" => (ForgeKind::Gitlab, "https://gitlab.com/api/v4"),
            _ => (ForgeKind::Gitea, "https://codeberg.org/api/v1"),
        };
        let web = Some(format!("https://{}/{}", &found["host"], &found["path"]));
        Some(Self { forge, web, api: Some(api.into()), repository: Some(found["path"].into()) })
    }
}

/// The address of a commit's files, to which a path and `#L` with a line are added.
pub fn source_url(repository: &Repository, commit: &str) -> Option<String> {
    // A build can judge a repository other than its own.
    let is_own = |home: &ForgeRepo| {
        let built =
            variable(if home.forge == ForgeKind::Gitlab { "CI_COMMIT_SHA" } else { "GITHUB_SHA" });
        home.web.is_some() && built.is_none_or(|built| repository.commit(&built).is_some())
    };
    let home = ForgeRepo::of_ci().filter(is_own).or_else(|| ForgeRepo::of_remote(repository))?;
    let route = match home.forge {
        ForgeKind::Github => "blob",
        ForgeKind::Gitlab => "-/blob",
        ForgeKind::Gitea => "src/commit",
    };
    Some(format!("{}/{route}/{commit}/", home.web?.trim_end_matches('/')))
        .filter(|url| is_plain_url(url))
}
