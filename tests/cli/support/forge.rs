//! A server on loopback that answers as GitHub or GitLab does, and fails on request.

use super::reviews::{Call, PullRequest};
use super::{Project, Value, json};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};
use std::{thread, time::Duration};
use tiny_http::{Header, Request, Response, Server};

/// The only token that the server accepts.
pub const TOKEN: &str = "s3cret-token";
/// The server ignores the page size that is asked for, so that a few posts fill several pages.
const PAGE_SIZE: usize = 2;
/// Ids start here, so that a client that confuses an id with an issue's number fails.
const FIRST_ID: usize = 100;

/// A forge with the repository `acme/shop` and its pull request 7.
pub struct FakeForge {
    /// The server's address, without a path.
    pub origin: String,
    server: Arc<Server>,
    state: Arc<Mutex<State>>,
}

/// The data of the forge, which a test may read and edit.
#[derive(Default)]
pub struct State {
    is_gitlab: bool,
    /// The login that the token belongs to.
    pub account: &'static str,
    pub comments: Vec<Value>,
    pub issues: Vec<Value>,
    /// The commit that the pull request is at. Without one, the forge does not tell.
    pub head: Option<String>,
    /// The parents of each commit that the forge knows.
    pub parents: HashMap<String, Vec<String>>,
    /// The pull request's diff and threads, once a test has called [`FakeForge::push`].
    pub pull_request: Option<PullRequest>,
    /// Every request so far, as `METHOD /path?query`.
    pub requests: Vec<String>,
    /// The origin in the links to next pages.
    pub links_to: String,
    faults: Vec<Fault>,
}

/// A reply that replaces the normal one, for the next request that starts with `request_prefix`.
#[derive(Clone, Default)]
pub struct Fault {
    pub request_prefix: &'static str,
    pub status: u16,
    pub headers: Vec<(&'static str, String)>,
    pub message: String,
    pub delay: Duration,
    /// Whether the request takes effect in spite of the reply.
    pub takes_effect: bool,
}

struct Reply {
    status: u16,
    headers: Vec<(&'static str, String)>,
    body: Value,
}

impl Reply {
    fn new(status: u16, body: Value) -> Self {
        Self { status, headers: Vec::new(), body }
    }
}

impl Fault {
    pub fn new(request_prefix: &'static str, status: u16) -> Self {
        Self { request_prefix, status, ..Self::default() }
    }

    pub fn header(mut self, name: &'static str, value: impl ToString) -> Self {
        self.headers.push((name, value.to_string()));
        self
    }

    pub fn message(self, message: &str) -> Self {
        Self { message: message.into(), ..self }
    }
}

impl FakeForge {
    pub fn github() -> Self {
        Self::start(false)
    }

    pub fn gitlab() -> Self {
        Self::start(true)
    }

    fn start(is_gitlab: bool) -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let origin = format!("http://{}", server.server_addr());
        let state =
            State { is_gitlab, account: "bot", links_to: origin.clone(), ..State::default() };
        let state = Arc::new(Mutex::new(state));
        let (listener, shared) = (server.clone(), state.clone());
        thread::spawn(move || {
            for request in listener.incoming_requests() {
                serve(request, &shared);
            }
        });
        Self { origin, server, state }
    }

    /// Returns the project with the variables that a CI build of pull request 7 has.
    pub fn ci(&self, project: &Project) -> Project {
        if self.state().is_gitlab {
            project.with_env(&[
                ("CI_API_V4_URL", &format!("{}/api/v4", self.origin)),
                ("CI_PROJECT_PATH", "acme/shop"),
                ("CI_MERGE_REQUEST_IID", "7"),
                ("GITLAB_TOKEN", TOKEN),
            ])
        } else {
            project.with_env(&[
                ("GITHUB_API_URL", &format!("{}/api/v3", self.origin)),
                ("GITHUB_REPOSITORY", "acme/shop"),
                ("GITHUB_REF", "refs/pull/7/merge"),
                ("GITHUB_TOKEN", TOKEN),
            ])
        }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// Moves the pull request to the project's HEAD, and lets the forge read the project's commits.
    pub fn push(&self, project: &Project) {
        let mut state = self.state();
        let is_gitlab = state.is_gitlab;
        let request = state.pull_request.get_or_insert_default();
        (request.is_gitlab, request.repository) = (is_gitlab, project.path.clone());
        request.head = project.commit_id("HEAD");
    }

    /// Answers the next `times` matching requests with this fault.
    pub fn fail(&self, times: usize, fault: Fault) {
        self.state().faults.extend(vec![fault; times]);
    }

    pub fn add_comment(&self, author: &str, body: &str) {
        self.state().add_comment(author, body);
    }

    pub fn add_issue(&self, author: &str, body: &str) {
        self.state().add_issue(author, body);
    }

    /// The body of each comment.
    pub fn comments(&self) -> Vec<String> {
        self.state()
            .comments
            .iter()
            .map(|comment| comment["body"].as_str().unwrap().into())
            .collect()
    }

    /// The body of each open issue.
    pub fn open_issues(&self) -> Vec<String> {
        let state = self.state();
        let open = state.issues.iter().filter(|issue| issue["state"] != "closed");
        open.map(|issue| {
            issue[state.word("body", "description")].as_str().unwrap_or_default().into()
        })
        .collect()
    }

    /// Counts the requests whose `METHOD /path` starts with `start`.
    pub fn count_requests(&self, start: &str) -> usize {
        self.state().requests.iter().filter(|request| request.starts_with(start)).count()
    }

    /// Counts the POST, PUT and PATCH requests.
    pub fn count_writes(&self) -> usize {
        self.count_requests("P")
    }
}

impl Drop for FakeForge {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

fn serve(mut request: Request, state: &Mutex<State>) {
    let body: Value = serde_json::from_reader(request.as_reader()).unwrap_or_default();
    let line = format!("{} {}", request.method(), request.url());
    let mut state = state.lock().unwrap();
    state.requests.push(line.clone());

    let fault_index = state.faults.iter().position(|fault| line.starts_with(fault.request_prefix));
    let (reply, delay) = match fault_index {
        None => (state.answer(&request, &body), Duration::ZERO),
        Some(index) => {
            let fault = state.faults.remove(index);
            if fault.takes_effect {
                state.answer(&request, &body);
            }
            let body = json!({"message": fault.message});
            (Reply { status: fault.status, headers: fault.headers, body }, fault.delay)
        }
    };
    let log = json!({"request": line, "body": body, "status": reply.status, "reply": reply.body});
    println!("{log}");

    let mut response = Response::from_string(reply.body.to_string()).with_status_code(reply.status);
    for (name, value) in reply.headers {
        response.add_header(Header::from_bytes(name, value).unwrap());
    }
    thread::spawn(move || {
        thread::sleep(delay);
        _ = request.respond(response);
    });
}

fn header<'a>(request: &'a Request, name: &'static str) -> Option<&'a str> {
    let header = request.headers().iter().find(|header| header.field.equiv(name))?;
    Some(header.value.as_str())
}

impl State {
    fn answer(&mut self, request: &Request, body: &Value) -> Reply {
        let token = self.token_of(request);
        if token != Some(TOKEN) {
            return Reply::new(401, json!({"message": format!("{token:?} is not a valid token")}));
        }
        let (path, query) = request.url().split_once('?').unwrap_or((request.url(), ""));
        let repository = self.word("/api/v3/repos/acme/shop/", "/api/v4/projects/acme%2Fshop/");
        let segments: Vec<_> = path.strip_prefix(repository).unwrap_or(path).split('/').collect();
        let issue_text = self.word("body", "description");
        let (method, account) = (request.method().as_str(), self.account);
        let call = Call { method, segments: &segments, query, body, account };
        match self.pull_request.as_mut().and_then(|request| request.answer(&call)) {
            Some((_, Value::Array(items))) => return self.page(items, path, query),
            Some((status, body)) => return Reply::new(status, body),
            None => {}
        }
        match (method, &segments[..], self.is_gitlab) {
            ("GET", ["", "api", _, "user"], _) => {
                Reply::new(200, json!({self.word("login", "username"): self.account}))
            }
            ("POST", ["", "api", "graphql"], false) => {
                Reply::new(200, json!({"data": {"viewer": {"login": self.account}}}))
            }
            ("GET", ["issues", "7", "comments"], false)
            | ("GET", ["merge_requests", "7", "notes"], true) => {
                self.page(self.comments.clone(), path, query)
            }
            ("POST", ["issues", "7", "comments"], false)
            | ("POST", ["merge_requests", "7", "notes"], true) => {
                Reply::new(201, self.add_comment(self.account, body["body"].as_str().unwrap()))
            }
            ("PATCH", ["issues", "comments", id], false)
            | ("PUT", ["merge_requests", "7", "notes", id], true) => {
                let comment = &mut self.comments[id.parse::<usize>().unwrap() - FIRST_ID];
                comment["body"] = body["body"].clone();
                Reply::new(200, comment.clone())
            }
            ("GET", ["pulls", "7"], false) if self.head.is_some() => {
                Reply::new(200, json!({"head": {"sha": self.head}}))
            }
            ("GET", ["merge_requests", "7"], true) if self.head.is_some() => {
                Reply::new(200, json!({"sha": self.head}))
            }
            ("GET", ["git", "commits", id], false) if self.parents.contains_key(*id) => {
                let parents = Vec::from_iter(self.parents[*id].iter().map(|id| json!({"sha": id})));
                Reply::new(200, json!({"parents": parents}))
            }
            ("GET", ["repository", "commits", id], true) if self.parents.contains_key(*id) => {
                Reply::new(200, json!({"parent_ids": self.parents[*id]}))
            }
            ("GET", ["issues"], _) => {
                let mut issues: Vec<_> = self.issues.iter().rev().cloned().collect();
                if query.contains(self.word("state=open&", "state=opened&")) {
                    issues.retain(|issue| issue["state"] != "closed");
                }
                self.page(issues, path, query)
            }
            ("POST", ["issues"], _) if body["title"].is_string() => {
                Reply::new(201, self.add_issue(self.account, body[issue_text].as_str().unwrap()))
            }
            ("PATCH", ["issues", number], false) | ("PUT", ["issues", number], true) => {
                let closes =
                    body[self.word("state", "state_event")] == self.word("closed", "close");
                let issue = &mut self.issues[number.parse::<usize>().unwrap() - 1];
                issue[issue_text] = body[issue_text].clone();
                if closes {
                    issue["state"] = json!("closed");
                }
                Reply::new(200, issue.clone())
            }
            _ => Reply::new(404, json!({"message": "Not Found"})),
        }
    }

    fn token_of<'a>(&self, request: &'a Request) -> Option<&'a str> {
        // GitHub refuses a request without a user agent.
        header(request, "User-Agent")?;
        header(request, "Authorization")?.strip_prefix("Bearer ")
    }

    fn add_comment(&mut self, author: &str, text: &str) -> Value {
        let comment = self.new_post(self.comments.len(), author, "body", text);
        self.comments.push(comment.clone());
        comment
    }

    fn add_issue(&mut self, author: &str, text: &str) -> Value {
        let index = self.issues.len();
        let mut issue = self.new_post(index, author, self.word("body", "description"), text);
        issue[self.word("number", "iid")] = json!(index + 1);
        issue["state"] = json!(self.word("open", "opened"));
        self.issues.push(issue.clone());
        issue
    }

    fn new_post(&self, index: usize, author: &str, text_key: &str, text: &str) -> Value {
        let text = if self.is_gitlab { text.trim_end() } else { text };
        json!({
            "id": FIRST_ID + index,
            self.word("user", "author"): {self.word("login", "username"): author},
            text_key: text,
        })
    }

    fn page(&self, posts: Vec<Value>, path: &str, query: &str) -> Reply {
        let (query, number) = match query.split_once("&page=") {
            Some((rest, number)) => (rest, number.parse().unwrap()),
            None => (query, 1),
        };
        let mut headers = Vec::new();
        if posts.len() > number * PAGE_SIZE {
            let next = number + 1;
            if self.is_gitlab {
                headers.push(("x-next-page", next.to_string()));
            } else {
                let link = format!("<{}{path}?{query}&page={next}>; rel=\"next\"", self.links_to);
                headers.push(("link", link));
            }
        }
        let body = posts.into_iter().skip((number - 1) * PAGE_SIZE).take(PAGE_SIZE).collect();
        Reply { status: 200, headers, body }
    }

    /// Chooses between GitHub's and GitLab's word for the same thing.
    fn word(&self, github: &'static str, gitlab: &'static str) -> &'static str {
        if self.is_gitlab { gitlab } else { github }
    }
}
