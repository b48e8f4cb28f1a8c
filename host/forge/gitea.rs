//! The API of Gitea, which has GitHub's paths and keys but its own queries.

use super::Address;
use super::api::{Forge, ForgeProfile, PostKeys, PostTarget, ask_login};
use super::github::Github;
use super::http::{Headers, HttpClient, Method};
use super::review::{Connection, GiteaReviews, ReviewApi};
use crate::diagnostics::PostError;
use serde_json::Value;
use url::Url;

pub struct Gitea;

impl Forge for Gitea {
    fn profile(&self) -> ForgeProfile {
        ForgeProfile {
            public_host: "codeberg.org",
            public_api_url: "https://codeberg.org/api/v1",
            api_suffix: "/api/v1",
            token_variable: "GITEA_TOKEN",
            requires_owner_and_name: true,
            source_route: "src/commit",
        }
    }

    fn headers(&self, token: &str) -> Headers {
        vec![("Authorization", format!("Bearer {token}"))]
    }

    fn login(&self, http: &HttpClient, address: &Address) -> Result<String, PostError> {
        ask_login(http, address, "login")
    }

    fn posts_url(&self, address: &Address, target: &PostTarget) -> Url {
        Github.posts_url(address, target)
    }

    fn list_query(&self, target: &PostTarget) -> &'static str {
        match target {
            PostTarget::Comment { .. } => "limit=50",
            PostTarget::Issue { .. } => "state=open&type=issues&limit=50",
        }
    }

    fn is_post(&self, item: &Value) -> bool {
        Github.is_post(item)
    }

    fn post_keys(&self, target: &PostTarget) -> PostKeys {
        Github.post_keys(target)
    }

    fn edit_endpoint(&self, address: &Address, target: &PostTarget, number: u64) -> (Method, Url) {
        Github.edit_endpoint(address, target, number)
    }

    fn closing_fields(&self) -> Value {
        Github.closing_fields()
    }

    fn reviews<'a>(&self, connection: Connection<'a>) -> Box<dyn ReviewApi + 'a> {
        Box::new(GiteaReviews(connection))
    }

    fn pull_request_head(
        &self,
        http: &HttpClient,
        address: &Address,
        number: u64,
    ) -> Result<String, PostError> {
        Github.pull_request_head(http, address, number)
    }

    fn parents(
        &self,
        http: &HttpClient,
        address: &Address,
        commit: &str,
    ) -> Result<Vec<String>, PostError> {
        Github.parents(http, address, commit)
    }
}
