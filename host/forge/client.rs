//! Lists, creates and edits one pull request's comments, or one repository's issues, on any forge.

use super::api::{Forge, PostTarget};
use super::clock::Clock;
use super::http::HttpClient;
use super::review::{Connection, ReviewApi};
use super::{Address, Transport};
use crate::diagnostics::PostError;
use log::debug;
use serde_json::{Value, json};
use url::Url;

pub struct ForgeClient {
    pub target: PostTarget,
    forge: &'static dyn Forge,
    address: Address,
    /// The value of `--author`.
    author: Option<String>,
    http: HttpClient,
}

/// A comment or an issue.
pub struct Post {
    number: u64,
    pub author: String,
    pub body: String,
    pub url: String,
}

impl ForgeClient {
    /// Sends nothing yet. Fails if there is no token.
    pub fn new(
        address: Address,
        target: PostTarget,
        author: Option<String>,
        transport: Transport,
    ) -> Result<Self, PostError> {
        let forge = address.kind.forge();
        let Some(token) = &address.token else {
            return Err(PostError::NoToken { variable: forge.profile().token_variable });
        };
        let http = HttpClient::new(transport, forge.headers(token), token.clone());
        Ok(Self { target, forge, address, author, http })
    }

    /// The clock to wait by before a request is repeated.
    pub fn clock(&self) -> &dyn Clock {
        self.http.clock()
    }

    /// The account that the token writes as.
    pub fn author(&self) -> Result<String, PostError> {
        match &self.author {
            Some(author) => Ok(author.clone()),
            None => self.forge.login(&self.http, &self.address),
        }
    }

    /// All the comments, or all the open issues, whoever wrote them.
    pub fn posts(&self) -> Result<Vec<Post>, PostError> {
        let mut url = self.posts_url();
        url.set_query(Some(self.forge.list_query(&self.target)));
        self.http.list(url, |items| {
            let posts = items.iter().filter(|item| self.forge.is_post(item));
            posts.map(|item| self.read_post(item)).collect()
        })
    }

    /// The commit that the pull request's branch is at now. `None` for an issue, or if the forge
    /// refuses to say.
    pub fn pull_request_head(&self) -> Result<Option<String>, PostError> {
        let PostTarget::Comment { pull_request } = self.target else { return Ok(None) };
        none_if_refused(self.forge.pull_request_head(&self.http, &self.address, pull_request))
    }

    /// The parents of a commit. `None` if the forge refuses to say.
    pub fn parents(&self, commit: &str) -> Result<Option<Vec<String>>, PostError> {
        none_if_refused(self.forge.parents(&self.http, &self.address, commit))
    }

    /// The API for comments on the lines of the pull request with this number.
    pub fn reviews(&self, number: u64) -> Box<dyn ReviewApi + '_> {
        self.forge.reviews(Connection { http: &self.http, address: &self.address, number })
    }

    /// Does not try again after [`PostError::NoAnswer`], because the post may exist all the same.
    pub fn create(&self, body: &str) -> Result<Post, PostError> {
        let mut fields = json!({ self.body_key(): body });
        if let PostTarget::Issue { title } = &self.target {
            fields["title"] = json!(title);
        }
        let created = self.http.create(self.posts_url(), &fields, |post| self.read_post(post));
        created.map_err(as_write_error)
    }

    /// Replaces the body. An issue's title and labels are left for people to change.
    pub fn edit(&self, post: &Post, body: &str) -> Result<(), PostError> {
        self.send_edit(post, body, json!({}))
    }

    /// Replaces an issue's body and closes the issue.
    pub fn close(&self, post: &Post, body: &str) -> Result<(), PostError> {
        self.send_edit(post, body, self.forge.closing_fields())
    }

    fn send_edit(&self, post: &Post, body: &str, mut fields: Value) -> Result<(), PostError> {
        fields[self.body_key()] = json!(body);
        let (method, url) = self.forge.edit_endpoint(&self.address, &self.target, post.number);
        let edited = self.http.request(method, url, Some(&fields), |post| self.read_post(post));
        edited.map_err(as_write_error)?;
        Ok(())
    }

    /// Returns `None` if the JSON is not a post.
    fn read_post(&self, json: &Value) -> Option<Post> {
        let keys = self.forge.post_keys(&self.target);
        let number = json[keys.number].as_u64()?;
        let url = match json[keys.web_url].as_str() {
            Some(url) => url.into(),
            None => format!("{}/{number}", self.posts_url()),
        };
        let author = json[keys.author][keys.login].as_str().unwrap_or_default().into();
        let body = json[keys.body].as_str().unwrap_or_default().into();
        Some(Post { number, author, body, url })
    }

    fn body_key(&self) -> &'static str {
        self.forge.post_keys(&self.target).body
    }

    fn posts_url(&self) -> Url {
        self.forge.posts_url(&self.address, &self.target)
    }
}

/// A token that may write comments need not be allowed to read pull requests or commits.
pub(super) fn none_if_refused<T>(answer: Result<T, PostError>) -> Result<Option<T>, PostError> {
    match answer {
        Err(PostError::Refused { request, .. } | PostError::BadAnswer { request }) => {
            debug!("mutjury goes on without an answer to {request}");
            Ok(None)
        }
        answer => answer.map(Some),
    }
}

/// The status 403 for a write means that the token may only read.
pub(super) fn as_write_error(error: PostError) -> PostError {
    match error {
        PostError::Refused { request, status: 403, message } => {
            PostError::ReadOnly { request, message }
        }
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::forge::ForgeKind;
    use crate::forge::mock::{MockForge, reply};

    /// Lists a single post, edits it, and returns the requests.
    fn list_and_edit(kind: ForgeKind, target: PostTarget, post: Value) -> Vec<String> {
        let forge = MockForge::start([reply(200, json!([post])), reply(200, post)]);
        let client = forge.client(kind, target);
        let posts = client.posts().unwrap();
        assert_eq!((posts[0].author.as_str(), posts[0].body.as_str()), ("bot", "old"));
        client.edit(&posts[0], "new").unwrap();
        forge.requests()
    }

    #[test]
    fn github_edits_a_comment_by_its_id_alone() {
        let comment = json!({"id": 5, "user": {"login": "bot"}, "body": "old"});
        assert_eq!(
            list_and_edit(ForgeKind::Github, PostTarget::Comment { pull_request: 7 }, comment),
            [
                "GET /repos/acme/shop/issues/7/comments?per_page=100",
                "PATCH /repos/acme/shop/issues/comments/5"
            ]
        );
    }

    #[test]
    fn gitlab_encodes_the_project_and_numbers_an_issue_by_its_iid() {
        let issue = json!({"id": 9, "iid": 5, "author": {"username": "bot"}, "description": "old"});
        assert_eq!(
            list_and_edit(ForgeKind::Gitlab, PostTarget::Issue { title: "t".into() }, issue),
            [
                "GET /projects/acme%2Fshop/issues?state=opened&per_page=100",
                "PUT /projects/acme%2Fshop/issues/5"
            ]
        );
    }

    #[test]
    fn gitea_gives_an_issue_a_null_pull_request() {
        let issue =
            json!({"number": 5, "user": {"login": "bot"}, "body": "old", "pull_request": null});
        assert_eq!(
            list_and_edit(ForgeKind::Gitea, PostTarget::Issue { title: "t".into() }, issue),
            [
                "GET /repos/acme/shop/issues?state=open&type=issues&limit=50",
                "PATCH /repos/acme/shop/issues/5"
            ]
        );
    }
}
