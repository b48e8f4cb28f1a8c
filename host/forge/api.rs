//! The trait that each forge implements.

use super::http::{Headers, HttpClient, Method};
use super::review::{Connection, ReviewApi};
use super::{Address, gitea::Gitea, github::Github, gitlab::Gitlab};
use crate::diagnostics::PostError;
use serde_json::Value;
use url::Url;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ForgeKind {
    /// GitHub, including GitHub Enterprise.
    Github,
    Gitlab,
    Gitea,
}

impl ForgeKind {
    pub(super) const ALL: [Self; 3] = [Self::Github, Self::Gitlab, Self::Gitea];

    pub(super) fn forge(self) -> &'static dyn Forge {
        match self {
            Self::Github => &Github,
            Self::Gitlab => &Gitlab,
            Self::Gitea => &Gitea,
        }
    }

    pub(super) fn profile(self) -> ForgeProfile {
        self.forge().profile()
    }
}

/// Where a result is posted. A "post" is a comment or an issue.
pub enum PostTarget {
    Comment { pull_request: u64 },
    Issue { title: String },
}

/// One forge's paths, keys and headers.
pub trait Forge {
    fn profile(&self) -> ForgeProfile;

    /// The headers of every request, including the one that carries the token.
    fn headers(&self, token: &str) -> Headers;

    /// Asks for the name of the account that the token writes as.
    fn login(&self, http: &HttpClient, address: &Address) -> Result<String, PostError>;

    /// The URL at which posts are listed and created.
    fn posts_url(&self, address: &Address, target: &PostTarget) -> Url;

    /// The query that lists all comments, or the open issues, in the largest pages allowed.
    fn list_query(&self, target: &PostTarget) -> &'static str;

    /// Whether an item of that list is a post. Forges list other things among them.
    fn is_post(&self, item: &Value) -> bool;

    fn post_keys(&self, target: &PostTarget) -> PostKeys;

    /// The method and the URL that edit the post with this number.
    fn edit_endpoint(&self, address: &Address, target: &PostTarget, number: u64) -> (Method, Url);

    /// The fields of an edit that closes an issue.
    fn closing_fields(&self) -> Value;

    /// Asks for the commit that a pull request's branch is at now.
    fn pull_request_head(
        &self,
        http: &HttpClient,
        address: &Address,
        number: u64,
    ) -> Result<String, PostError>;

    /// Asks for the parents of a commit.
    fn parents(
        &self,
        http: &HttpClient,
        address: &Address,
        commit: &str,
    ) -> Result<Vec<String>, PostError>;

    /// The API for comments on a pull request's lines.
    fn reviews<'a>(&self, connection: Connection<'a>) -> Box<dyn ReviewApi + 'a>;
}

/// What is needed to recognise a forge, to find its token and to link to its files.
pub struct ForgeProfile {
    /// The host of the well-known public server.
    pub public_host: &'static str,
    pub public_api_url: &'static str,
    /// How the API's URL ends on a self-hosted server.
    pub api_suffix: &'static str,
    pub token_variable: &'static str,
    /// Whether a repository is always named `OWNER/NAME`.
    pub requires_owner_and_name: bool,
    /// What comes between the repository's URL and the commit in a link to a file.
    pub source_route: &'static str,
}

/// The keys of a post in the forge's JSON.
pub struct PostKeys {
    /// The number that identifies the post in the API's paths.
    pub number: &'static str,
    pub author: &'static str,
    /// The account's name, within `author`.
    pub login: &'static str,
    pub body: &'static str,
    pub web_url: &'static str,
}

/// Adds segments to a URL's path. Each segment is percent-encoded, including any `/` in it.
pub fn with_segments(mut url: Url, segments: &[&str]) -> Url {
    if let Ok(mut path) = url.path_segments_mut() {
        path.pop_if_empty().extend(segments);
    }
    url
}

/// Asks `/user`, which every forge has, for the account's name under this key.
pub fn ask_login(http: &HttpClient, address: &Address, key: &str) -> Result<String, PostError> {
    let url = with_segments(address.api.clone(), &["user"]);
    http.request(Method::GET, url, None, |user| user[key].as_str().map(String::from))
}
