//! A pull request's comments or a repository's open issues, in each forge's own paths and keys.

use super::Address;
use super::http::{Client, Method};
use crate::diagnostics::PostError;
use crate::forge::ForgeKind;
use serde_json::{Value, json};
use std::time::Duration;
use url::Url;

pub enum PostTarget {
    Comment { pull_request: u64 },
    Issue { title: String },
}

pub struct ForgeClient {
    pub topic: PostTarget,
    address: Address,
    author: Option<String>,
    client: Client,
}

/// A comment or an issue.
pub struct Post {
    number: u64,
    pub author: String,
    pub body: String,
    pub url: String,
}

impl ForgeClient {
    pub fn open(
        address: Address,
        topic: PostTarget,
        author: Option<String>,
        timeout: Duration,
    ) -> Result<Self, PostError> {
        let token = address.token.clone().map_err(|variable| PostError::NoToken { variable })?;
        let bearer = ("Authorization", format!("Bearer {token}"));
        let headers = match address.forge {
            ForgeKind::Github => {
                vec![
                    bearer,
                    ("Accept", "application/vnd.github+json".into()),
                    ("X-GitHub-Api-Version", "2022-11-28".into()),
                ]
            }
            ForgeKind::Gitlab => vec![("PRIVATE-TOKEN", token.clone())],
            ForgeKind::Gitea => vec![bearer],
        };
        Ok(Self { topic, address, author, client: Client::new(headers, token, timeout) })
    }

    /// The account that the token writes as.
    pub fn author(&self) -> Result<String, PostError> {
        let login = |user: &Value| Some(user[self.word("login", "username")].as_str()?.to_owned());
        match self
            .author
            .clone()
            .map_or_else(|| self.client.ask(Method::GET, self.url(&["user"]), None, login), Ok)
        {
            Err(PostError::Refused { status: 403, .. })
                if self.address.forge == ForgeKind::Github =>
            {
                self.app()
            }
            answer => answer,
        }
    }

    pub fn posts(&self) -> Result<Vec<Post>, PostError> {
        let mut url = self.list_url();
        url.set_query(Some(match (self.address.forge, &self.topic) {
            (ForgeKind::Gitea, PostTarget::Comment { .. }) => "limit=50",
            (ForgeKind::Gitea, PostTarget::Issue { .. }) => "state=open&type=issues&limit=50",
            (_, PostTarget::Comment { .. }) => "per_page=100",
            (ForgeKind::Github, PostTarget::Issue { .. }) => "state=open&per_page=100",
            (ForgeKind::Gitlab, PostTarget::Issue { .. }) => "state=opened&per_page=100",
        }));
        // Gitea gives every issue the key `pull_request`, so it is the value that tells.
        let is_post = |item: &&Value| item["pull_request"].is_null() && item["system"] != true;
        self.client
            .list(url, |items| items.iter().filter(is_post).map(|item| self.read(item)).collect())
    }

    pub fn create(&self, body: &str) -> Result<Post, PostError> {
        let mut fields = json!({ self.body_key(): body });
        if let PostTarget::Issue { title } = &self.topic {
            fields["title"] = json!(title);
        }
        self.client.create(self.list_url(), &fields, |answer| self.read(answer)).map_err(as_write)
    }

    /// An issue's title is left to people, like its labels.
    pub fn edit(&self, post: &Post, body: &str, closes: bool) -> Result<(), PostError> {
        let mut fields = match self.address.forge {
            _ if !closes => json!({}),
            ForgeKind::Gitlab => json!({"state_event": "close"}),
            _ => json!({"state": "closed", "state_reason": "completed"}),
        };
        fields[self.body_key()] = json!(body);
        let (method, list) = match (self.address.forge, &self.topic) {
            (ForgeKind::Gitlab, _) => (Method::PUT, self.list_url()),
            (_, PostTarget::Issue { .. }) => (Method::PATCH, self.list_url()),
            (_, PostTarget::Comment { .. }) => {
                (Method::PATCH, below(self.repository_url(), &["issues", "comments"]))
            }
        };
        let url = below(list, &[&post.number.to_string()]);
        self.client
            .ask(method, url, Some(&fields), |answer| self.read(answer).map(drop))
            .map_err(as_write)
    }

    /// The token of GitHub Actions, or of any other app, may not ask `/user`.
    fn app(&self) -> Result<String, PostError> {
        let mut url = self.url(&["graphql"]);
        url.set_path(&url.path().replace("/api/v3/graphql", "/api/graphql"));
        let login = |answer: &Value| Some(answer["data"]["viewer"]["login"].as_str()?.to_owned());
        match self.client.ask(Method::POST, url, Some(&json!({"query": "{viewer{login}}"})), login)
        {
            Err(PostError::Refused { .. } | PostError::BadAnswer { .. }) => {
                Ok("github-actions[bot]".into())
            }
            answer => answer,
        }
    }

    fn read(&self, item: &Value) -> Option<Post> {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let number = item[if let PostTarget::Issue { .. } = self.topic {
            self.word("number", "iid")
        } else {
            "id"
        }]
        .as_u64()?;
        let url = item[self.word("html_url", "web_url")].as_str();
        Some(Post {
            number,
            author: text(&item[self.word("user", "author")][self.word("login", "username")]),
            body: text(&item[self.body_key()]),
            url: url.map_or_else(|| format!("{}/{number}", self.list_url()), Into::into),
        })
    }

    fn body_key(&self) -> &'static str {
        if let PostTarget::Issue { .. } = self.topic {
            self.word("body", "description")
        } else {
            "body"
        }
    }

    /// Gitea follows GitHub.
    fn word(&self, github: &'static str, gitlab: &'static str) -> &'static str {
        if self.address.forge == ForgeKind::Gitlab { gitlab } else { github }
    }

    fn list_url(&self) -> Url {
        match self.topic {
            PostTarget::Issue { .. } => below(self.repository_url(), &["issues"]),
            PostTarget::Comment { pull_request } => {
                let path = [
                    self.word("issues", "merge_requests"),
                    &pull_request.to_string(),
                    self.word("comments", "notes"),
                ];
                below(self.repository_url(), &path)
            }
        }
    }

    fn repository_url(&self) -> Url {
        let name = &self.address.repository;
        match name.split_once('/') {
            Some((owner, name)) if self.address.forge != ForgeKind::Gitlab => {
                self.url(&["repos", owner, name])
            }
            _ => self.url(&["projects", name]),
        }
    }

    fn url(&self, names: &[&str]) -> Url {
        below(self.address.api.clone(), names)
    }
}

/// Each name is percent-encoded, a `/` in it too.
fn below(mut url: Url, names: &[&str]) -> Url {
    _ = url.path_segments_mut().map(|mut path| _ = path.pop_if_empty().extend(names));
    url
}

fn as_write(error: PostError) -> PostError {
    match error {
        PostError::Refused { request, status: 403, message } => {
            PostError::ReadOnly { request, message }
        }
        other => other,
    }
}
