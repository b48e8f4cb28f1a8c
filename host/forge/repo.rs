//! Finds the repository on its forge, from the CI system or the remote, and links to its files.

use super::ForgeKind;
use crate::ci::{self, BuiltRepository, ForgeCi};
use crate::git::Repository;
use crate::schema::is_plain_url;
use regex::Regex;
use std::sync::LazyLock;

/// A remote on a forge's public server, as a URL or in the form `git@host:path`.
static PUBLIC_REMOTE: LazyLock<Regex> = LazyLock::new(|| {
    let hosts = ForgeKind::ALL.map(|kind| regex::escape(kind.profile().public_host)).join("|");
    Regex::new(&format!(r"^(\w+://)?([^/]*@)?(?<host>{hosts})(:\d+/|[:/])(?<path>.+?)(\.git)?/?$"))
        .expect("valid")
});

/// What is known about a repository on a forge.
pub struct ForgeRepo {
    pub kind: ForgeKind,
    web_url: Option<String>,
    pub api_url: Option<String>,
    /// `OWNER/NAME`. On GitLab, the project's number or path.
    pub name: Option<String>,
}

impl ForgeRepo {
    pub fn from_ci(built: BuiltRepository) -> Self {
        let kind = match built.system {
            ForgeCi::GithubActions => ForgeKind::Github,
            ForgeCi::GitlabCi => ForgeKind::Gitlab,
            ForgeCi::GiteaActions => ForgeKind::Gitea,
        };
        Self { kind, web_url: built.web_url, api_url: built.api_url, name: built.name }
    }

    /// Recognises only the public servers, because another host's name does not tell which forge
    /// it runs.
    pub fn from_remote_url(url: &str) -> Option<Self> {
        let found = PUBLIC_REMOTE.captures(url)?;
        let (host, path) = (&found["host"], &found["path"]);
        let kind = ForgeKind::ALL.into_iter().find(|kind| kind.profile().public_host == host)?;
        Some(Self {
            kind,
            web_url: Some(format!("https://{host}/{path}")),
            api_url: Some(kind.profile().public_api_url.into()),
            name: Some(path.into()),
        })
    }

    fn source_url(&self, commit: &str) -> Option<String> {
        let web_url = self.web_url.as_ref()?.trim_end_matches('/');
        let url = format!("{web_url}/{}/{commit}/", self.kind.profile().source_route);
        if is_plain_url(&url) { Some(url) } else { None }
    }
}

/// The URL of a commit's files. A link to a line adds the file's path and `#L` with the line.
pub fn source_url(repository: &Repository, commit: &str) -> Option<String> {
    // A build can judge a repository other than its own, which then lacks the built commit.
    if let Some(built) = ci::built_repository()
        && built.web_url.is_some()
        && built.commit.as_ref().is_none_or(|commit| repository.commit(commit).is_some())
    {
        return ForgeRepo::from_ci(built).source_url(commit);
    }
    ForgeRepo::from_remote_url(&repository.origin_url()?)?.source_url(commit)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn link(remote: &str) -> Option<String> {
        ForgeRepo::from_remote_url(remote)?.source_url("abc")
    }

    #[test]
    fn each_forge_has_its_own_links_and_they_have_no_credentials() {
        let cases = [
            ("https://ci:secret@github.com/a/b.git", "https://github.com/a/b/blob/abc/"),
            ("git@gitlab.com:a/b/c.git", "https://gitlab.com/a/b/c/-/blob/abc/"),
            ("ssh://git@codeberg.org:22/a/b/", "https://codeberg.org/a/b/src/commit/abc/"),
        ];
        for (remote, expected) in cases {
            assert_eq!(link(remote).as_deref(), Some(expected));
        }
    }

    #[test]
    fn an_unknown_host_and_a_path_that_could_end_a_link_give_no_link() {
        assert_eq!(link("https://github.com.example/a/b"), None);
        assert_eq!(link("https://github.com/a/b)c"), None);
    }
}
