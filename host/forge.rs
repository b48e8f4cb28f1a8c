//! Where a repository's files can be read on the web.

use crate::ci::variable;
use crate::git::Repository;
use regex::Regex;
use std::sync::LazyLock;

/// Nothing that could end a markdown link, and no credentials.
static PLAIN_URL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^https?://[A-Za-z0-9.:-]+(/[A-Za-z0-9._~%-]+)+/$").expect("valid"));
static PUBLIC_REMOTE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(\w+://)?([^/]*@)?(?<host>github\.com|gitlab\.com|codeberg\.org)(:\d+/|[:/])(?<path>.+?)(\.git)?/?$")
        .expect("valid")
});

const GITHUB: &str = "blob";
const GITLAB: &str = "-/blob";
const GITEA: &str = "src/commit";

/// The address of a commit's files, to which a path and `#L` with a line are added.
pub fn source_url(repository: &Repository, commit: &str) -> Option<String> {
    let (home, route) = of_ci(repository).or_else(|| of_remote(&repository.origin()?))?;
    Some(format!("{}/{route}/{commit}/", home.trim_end_matches('/'))).filter(|url| PLAIN_URL.is_match(url))
}

fn of_ci(repository: &Repository) -> Option<(String, &'static str)> {
    // A build can judge a repository other than its own.
    let is_own = |built| variable(built).is_none_or(|built| repository.commit(&built).is_some());
    if let Some(project) = variable("CI_PROJECT_URL") {
        return is_own("CI_COMMIT_SHA").then_some((project, GITLAB));
    }
    let (server, name) = (variable("GITHUB_SERVER_URL")?, variable("GITHUB_REPOSITORY")?);
    let route = if variable("GITEA_ACTIONS").is_some() { GITEA } else { GITHUB };
    is_own("GITHUB_SHA").then(|| (format!("{}/{name}", server.trim_end_matches('/')), route))
}

fn of_remote(url: &str) -> Option<(String, &'static str)> {
    let found = PUBLIC_REMOTE.captures(url)?;
    let route = match &found["host"] {
        "github.com" => GITHUB,
        "gitlab.com" => GITLAB,
        _ => GITEA,
    };
    Some((format!("https://{}/{}", &found["host"], &found["path"]), route))
}
