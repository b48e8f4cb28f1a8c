//! Decides where to post and with which token. Each part comes from the flags, or else from the CI
//! system, or else from the remote `origin`.

use super::{ForgeKind, repo::ForgeRepo};
use crate::ci;
use crate::diagnostics::AddressError;
use crate::git::Repository;
use url::Url;

/// The values of `--forge`, `--api-url` and `--repo`.
pub struct Overrides {
    pub kind: Option<ForgeKind>,
    pub api_url: Option<String>,
    pub repository: Option<String>,
}

/// A repository on a forge, with the token for that forge.
pub struct Address {
    pub kind: ForgeKind,
    pub api: Url,
    /// `OWNER/NAME`. On GitLab, the project's number or path.
    pub repository: String,
    pub token: Option<String>,
}

impl Address {
    /// The kind of forge alone never implies its public server, because the token may be meant for
    /// a server of the user's own.
    pub fn find(overrides: Overrides, checkout: Option<&Repository>) -> Result<Self, AddressError> {
        let from_ci = ci::built_repository().map(ForgeRepo::from_ci);
        let origin_url = checkout.and_then(Repository::origin_url);
        let from_remote = origin_url.and_then(|url| ForgeRepo::from_remote_url(&url));

        let kind = overrides
            .kind
            .or_else(|| kind_of_api(overrides.api_url.as_ref()?))
            .or_else(|| Some(from_ci.as_ref()?.kind))
            .or_else(|| Some(from_remote.as_ref()?.kind))
            .ok_or(AddressError::MissingOption("--forge"))?;

        let api_url = overrides
            .api_url
            .or_else(|| if_of_kind(kind, &from_ci)?.api_url.clone())
            .or_else(|| if_of_kind(kind, &from_remote)?.api_url.clone())
            .ok_or(AddressError::MissingOption("--api-url"))?;
        let api = parse_api_url(&api_url).ok_or(AddressError::BadUrl)?;

        let repository = overrides
            .repository
            .or_else(|| if_of_kind(kind, &from_ci)?.name.clone())
            .or_else(|| if_of_kind(kind, &from_remote)?.name.clone())
            .ok_or(AddressError::MissingOption("--repo"))?;
        if !is_valid_repository(kind, &repository) {
            return Err(AddressError::BadRepository(repository));
        }

        let token = find_token(kind).map(|token| token.trim().to_owned());
        if token.as_deref().is_some_and(|token| !is_valid_token(token)) {
            return Err(AddressError::BadToken);
        }
        Ok(Self { kind, api, repository, token })
    }
}

/// The repository, if it is on this kind of forge.
fn if_of_kind(kind: ForgeKind, repository: &Option<ForgeRepo>) -> Option<&ForgeRepo> {
    repository.as_ref().filter(|repository| repository.kind == kind)
}

fn kind_of_api(url: &str) -> Option<ForgeKind> {
    let url = url.trim_end_matches('/');
    ForgeKind::ALL.into_iter().find(|kind| url.ends_with(kind.profile().api_suffix))
}

/// Accepts only an HTTP or HTTPS URL without credentials.
fn parse_api_url(text: &str) -> Option<Url> {
    let url = Url::parse(text).ok()?;
    let is_http = matches!(url.scheme(), "http" | "https");
    if is_http && !url.authority().contains('@') { Some(url) } else { None }
}

fn is_valid_repository(kind: ForgeKind, repository: &str) -> bool {
    let segments: Vec<_> = repository.split('/').collect();
    if kind.profile().requires_owner_and_name && segments.len() != 2 {
        return false;
    }
    !segments.iter().any(|segment| matches!(*segment, "" | "." | ".."))
}

/// One forge's token is never sent to another kind of forge.
fn find_token(kind: ForgeKind) -> Option<String> {
    let token =
        ci::variable("MUTJURY_TOKEN").or_else(|| ci::variable(kind.profile().token_variable));
    if token.is_none() && kind == ForgeKind::Gitea { ci::gitea_actions_token() } else { token }
}

fn is_valid_token(token: &str) -> bool {
    !token.is_empty() && token.bytes().all(|byte| byte.is_ascii_graphic())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_end_of_the_api_url_tells_the_kind_of_forge() {
        assert_eq!(kind_of_api("https://git.example/api/v1/"), Some(ForgeKind::Gitea));
        assert_eq!(kind_of_api("https://git.example/api/v3"), Some(ForgeKind::Github));
        assert_eq!(kind_of_api("https://git.example/sub/api/v4"), Some(ForgeKind::Gitlab));
        assert_eq!(kind_of_api("https://git.example/api/v41"), None);
    }

    #[test]
    fn an_api_url_is_http_and_has_no_credentials() {
        assert!(parse_api_url("https://git.example/api/v1").is_some());
        assert!(parse_api_url("https://ci:secret@git.example/api/v1").is_none());
        assert!(parse_api_url("ftp://git.example/api/v1").is_none());
    }

    #[test]
    fn only_gitlab_names_a_repository_by_a_number_or_a_longer_path() {
        for name in ["42", "acme/web/shop"] {
            assert!(is_valid_repository(ForgeKind::Gitlab, name));
            assert!(!is_valid_repository(ForgeKind::Github, name));
        }
        assert!(is_valid_repository(ForgeKind::Gitea, "acme/shop"));
        assert!(!is_valid_repository(ForgeKind::Gitea, "../shop"));
    }
}
