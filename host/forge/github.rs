//! The API of GitHub and GitHub Enterprise. Gitea reuses most of it.

use super::Address;
use super::api::{Forge, ForgeProfile, PostKeys, PostTarget, ask_login, with_segments};
use super::http::{Headers, HttpClient, Method};
use super::review::{Connection, GithubReviews, ReviewApi};
use crate::diagnostics::PostError;
use serde_json::{Value, json};
use url::Url;

/// The account that the token of GitHub Actions writes as.
const ACTIONS_LOGIN: &str = "github-actions[bot]";

pub struct Github;

impl Forge for Github {
    fn profile(&self) -> ForgeProfile {
        ForgeProfile {
            public_host: "github.com",
            public_api_url: "https://api.github.com",
            api_suffix: "/api/v3",
            token_variable: "GITHUB_TOKEN",
            requires_owner_and_name: true,
            source_route: "blob",
        }
    }

    fn headers(&self, token: &str) -> Headers {
        vec![
            ("Authorization", format!("Bearer {token}")),
            ("Accept", "application/vnd.github+json".into()),
            ("X-GitHub-Api-Version", "2022-11-28".into()),
        ]
    }

    fn login(&self, http: &HttpClient, address: &Address) -> Result<String, PostError> {
        match ask_login(http, address, "login") {
            Err(PostError::Refused { status: 403, .. }) => app_login(http, address),
            outcome => outcome,
        }
    }

    /// A pull request's comments are those of the issue with the same number.
    fn posts_url(&self, address: &Address, target: &PostTarget) -> Url {
        match target {
            PostTarget::Comment { pull_request } => {
                issues_url(address, &[&pull_request.to_string(), "comments"])
            }
            PostTarget::Issue { .. } => issues_url(address, &[]),
        }
    }

    fn list_query(&self, target: &PostTarget) -> &'static str {
        match target {
            PostTarget::Comment { .. } => "per_page=100",
            PostTarget::Issue { .. } => "state=open&per_page=100",
        }
    }

    /// Pull requests are listed among the issues. The value of `pull_request` tells them apart, and
    /// not the key, because Gitea gives every issue that key.
    fn is_post(&self, item: &Value) -> bool {
        item["pull_request"].is_null()
    }

    fn post_keys(&self, target: &PostTarget) -> PostKeys {
        let number = match target {
            PostTarget::Comment { .. } => "id",
            PostTarget::Issue { .. } => "number",
        };
        PostKeys { number, author: "user", login: "login", body: "body", web_url: "html_url" }
    }

    fn edit_endpoint(&self, address: &Address, target: &PostTarget, number: u64) -> (Method, Url) {
        let number = number.to_string();
        let url = match target {
            PostTarget::Comment { .. } => issues_url(address, &["comments", &number]),
            PostTarget::Issue { .. } => issues_url(address, &[&number]),
        };
        (Method::PATCH, url)
    }

    fn closing_fields(&self) -> Value {
        json!({"state": "closed", "state_reason": "completed"})
    }

    fn reviews<'a>(&self, connection: Connection<'a>) -> Box<dyn ReviewApi + 'a> {
        Box::new(GithubReviews(connection))
    }

    fn pull_request_head(
        &self,
        http: &HttpClient,
        address: &Address,
        number: u64,
    ) -> Result<String, PostError> {
        let url = repository_url(address, &["pulls", &number.to_string()]);
        http.request(Method::GET, url, None, |request| {
            request["head"]["sha"].as_str().map(String::from)
        })
    }

    fn parents(
        &self,
        http: &HttpClient,
        address: &Address,
        commit: &str,
    ) -> Result<Vec<String>, PostError> {
        let url = repository_url(address, &["git", "commits", commit]);
        http.request(Method::GET, url, None, |commit| {
            let parents = commit["parents"].as_array()?;
            parents.iter().map(|parent| parent["sha"].as_str().map(String::from)).collect()
        })
    }
}

/// `/repos/OWNER/NAME/issues`, followed by `rest`.
fn issues_url(address: &Address, rest: &[&str]) -> Url {
    with_segments(repository_url(address, &["issues"]), rest)
}

/// `/repos/OWNER/NAME`, followed by `rest`.
pub(super) fn repository_url(address: &Address, rest: &[&str]) -> Url {
    let mut segments = vec!["repos"];
    segments.extend(address.repository.split('/'));
    segments.extend(rest);
    with_segments(address.api.clone(), &segments)
}

pub(super) fn graphql_url(address: &Address) -> Url {
    let mut url = with_segments(address.api.clone(), &["graphql"]);
    // GitHub Enterprise serves GraphQL beside the REST API, and not below it.
    url.set_path(&url.path().replace("/api/v3/graphql", "/api/graphql"));
    url
}

/// The token of GitHub Actions, or of any other app, may not ask `/user`, but it may ask GraphQL.
/// If GraphQL does not say either, the app is assumed to be GitHub Actions.
fn app_login(http: &HttpClient, address: &Address) -> Result<String, PostError> {
    let query = json!({"query": "{viewer{login}}"});
    let login = http.request(Method::POST, graphql_url(address), Some(&query), |answer| {
        answer["data"]["viewer"]["login"].as_str().map(String::from)
    });
    match login {
        Err(PostError::Refused { .. } | PostError::BadAnswer { .. }) => Ok(ACTIONS_LOGIN.into()),
        outcome => outcome,
    }
}
