//! The API of GitLab, where a comment is a "note" and a repository is a "project".

use super::Address;
use super::api::{Forge, ForgeProfile, PostKeys, PostTarget, ask_login, with_segments};
use super::http::{Headers, HttpClient, Method};
use super::review::{Connection, GitlabReviews, ReviewApi};
use crate::diagnostics::PostError;
use serde_json::{Value, json};
use url::Url;

pub struct Gitlab;

impl Forge for Gitlab {
    fn profile(&self) -> ForgeProfile {
        ForgeProfile {
            public_host: "gitlab.com",
            public_api_url: "https://gitlab.com/api/v4",
            api_suffix: "/api/v4",
            token_variable: "GITLAB_TOKEN",
            // A project is named by its number, or by a path with any number of groups.
            requires_owner_and_name: false,
            source_route: "-/blob",
        }
    }

    /// GitLab takes every kind of token in this header, and only access tokens in `PRIVATE-TOKEN`.
    fn headers(&self, token: &str) -> Headers {
        vec![("Authorization", format!("Bearer {token}"))]
    }

    fn login(&self, http: &HttpClient, address: &Address) -> Result<String, PostError> {
        ask_login(http, address, "username")
    }

    fn posts_url(&self, address: &Address, target: &PostTarget) -> Url {
        match target {
            PostTarget::Comment { pull_request } => {
                project_url(address, &["merge_requests", &pull_request.to_string(), "notes"])
            }
            PostTarget::Issue { .. } => project_url(address, &["issues"]),
        }
    }

    fn list_query(&self, target: &PostTarget) -> &'static str {
        match target {
            PostTarget::Comment { .. } => "per_page=100",
            PostTarget::Issue { .. } => "state=opened&per_page=100",
        }
    }

    /// GitLab lists its own records of events, such as a push, among the notes.
    fn is_post(&self, item: &Value) -> bool {
        item["system"] != true
    }

    fn post_keys(&self, target: &PostTarget) -> PostKeys {
        let (number, body) = match target {
            PostTarget::Comment { .. } => ("id", "body"),
            PostTarget::Issue { .. } => ("iid", "description"),
        };
        PostKeys { number, author: "author", login: "username", body, web_url: "web_url" }
    }

    fn edit_endpoint(&self, address: &Address, target: &PostTarget, number: u64) -> (Method, Url) {
        (Method::PUT, with_segments(self.posts_url(address, target), &[&number.to_string()]))
    }

    fn closing_fields(&self) -> Value {
        json!({"state_event": "close"})
    }

    fn reviews<'a>(&self, connection: Connection<'a>) -> Box<dyn ReviewApi + 'a> {
        Box::new(GitlabReviews(connection))
    }

    fn pull_request_head(
        &self,
        http: &HttpClient,
        address: &Address,
        number: u64,
    ) -> Result<String, PostError> {
        let url = project_url(address, &["merge_requests", &number.to_string()]);
        http.request(Method::GET, url, None, |request| request["sha"].as_str().map(String::from))
    }

    fn parents(
        &self,
        http: &HttpClient,
        address: &Address,
        commit: &str,
    ) -> Result<Vec<String>, PostError> {
        let url = project_url(address, &["repository", "commits", commit]);
        http.request(Method::GET, url, None, |commit| {
            serde_json::from_value(commit["parent_ids"].clone()).ok()
        })
    }
}

/// `/projects/PROJECT`, followed by `rest`. A project's path is a single segment of the URL.
pub(super) fn project_url(address: &Address, rest: &[&str]) -> Url {
    with_segments(address.api.clone(), &[&["projects", &address.repository], rest].concat())
}
