//! A server on loopback that answers as GitHub or GitLab does, and misbehaves on request.

use super::{Project, Value, json};
use std::sync::{Arc, Mutex, MutexGuard};
use std::{thread, time::Duration};
use tiny_http::{Header, Request, Response, Server};

pub const TOKEN: &str = "s3cret-token";
/// Whatever size is asked for, so that a few posts fill several pages.
const PAGE: usize = 2;

pub struct Forge {
    /// Without a path.
    pub origin: String,
    server: Arc<Server>,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
pub struct State {
    is_gitlab: bool,
    pub account: &'static str,
    pub comments: Vec<Value>,
    pub issues: Vec<Value>,
    /// Each as `METHOD /path?query`.
    pub requests: Vec<String>,
    /// Where the links to next pages lead.
    pub links_to: String,
    faults: Vec<Fault>,
}

/// What the next request that starts with `on` gets in place of its answer.
#[derive(Clone, Default)]
pub struct Fault {
    pub on: &'static str,
    pub status: u16,
    pub headers: Vec<(&'static str, String)>,
    pub message: String,
    pub delay: Duration,
    /// The request takes effect all the same.
    pub acts: bool,
}

type Reply = (u16, Vec<(&'static str, String)>, Value);

impl Fault {
    pub fn new(on: &'static str, status: u16) -> Self {
        Self { on, status, ..Self::default() }
    }

    pub fn header(mut self, name: &'static str, value: impl ToString) -> Self {
        self.headers.push((name, value.to_string()));
        self
    }

    pub fn saying(self, message: &str) -> Self {
        Self { message: message.into(), ..self }
    }
}

impl Forge {
    pub fn github() -> Self {
        Self::start(false)
    }

    pub fn gitlab() -> Self {
        Self::start(true)
    }

    fn start(is_gitlab: bool) -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let origin = format!("http://{}", server.server_addr());
        let state = State { is_gitlab, account: "bot", links_to: origin.clone(), ..State::default() };
        let state = Arc::new(Mutex::new(state));
        let (listener, shared) = (server.clone(), state.clone());
        thread::spawn(move || listener.incoming_requests().for_each(|request| serve(request, &shared)));
        Self { origin, server, state }
    }

    /// The project as a build of pull request 7 on this forge sees it.
    pub fn ci(&self, project: &Project) -> Project {
        match self.state().is_gitlab {
            true => project.env(&[
                ("CI_API_V4_URL", &format!("{}/api/v4", self.origin)),
                ("CI_PROJECT_PATH", "acme/shop"),
                ("CI_MERGE_REQUEST_IID", "7"),
                ("GITLAB_TOKEN", TOKEN),
            ]),
            false => project.env(&[
                ("GITHUB_API_URL", &format!("{}/api/v3", self.origin)),
                ("GITHUB_REPOSITORY", "acme/shop"),
                ("GITHUB_REF", "refs/pull/7/merge"),
                ("GITHUB_TOKEN", TOKEN),
            ]),
        }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    pub fn fail(&self, times: usize, fault: Fault) {
        self.state().faults.extend(vec![fault; times]);
    }

    pub fn comment(&self, author: &str, body: &str) {
        self.state().add(false, author, body);
    }

    pub fn issue(&self, author: &str, body: &str) {
        self.state().add(true, author, body);
    }

    pub fn comments(&self) -> Vec<String> {
        self.state().comments.iter().map(|it| it["body"].as_str().unwrap().into()).collect()
    }

    pub fn open_issues(&self) -> Vec<String> {
        let state = self.state();
        let open = state.issues.iter().filter(|issue| issue["state"] != "closed");
        open.map(|issue| issue[state.word("body", "description")].as_str().unwrap_or_default().into()).collect()
    }

    pub fn count(&self, start: &str) -> usize {
        self.state().requests.iter().filter(|request| request.starts_with(start)).count()
    }

    pub fn writes(&self) -> usize {
        self.count("P")
    }
}

impl Drop for Forge {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

fn serve(mut request: Request, state: &Mutex<State>) {
    let body: Value = serde_json::from_reader(request.as_reader()).unwrap_or_default();
    let line = format!("{} {}", request.method(), request.url());
    let mut state = state.lock().unwrap();
    state.requests.push(line.clone());
    let fault = state.faults.iter().position(|it| line.starts_with(it.on)).map(|at| state.faults.remove(at));
    let answer = fault.as_ref().is_none_or(|fault| fault.acts).then(|| state.answer(&request, &body));
    let delay = fault.as_ref().map(|fault| fault.delay).unwrap_or_default();
    let failure = fault.map(|fault| (fault.status, fault.headers, json!({"message": fault.message})));
    let (status, headers, reply) = failure.or(answer).unwrap();
    println!("{}", json!({"request": line, "body": body, "status": status, "reply": reply}));
    let mut response = Response::from_string(reply.to_string()).with_status_code(status);
    headers.into_iter().for_each(|(name, value)| response.add_header(Header::from_bytes(name, value).unwrap()));
    thread::spawn(move || {
        thread::sleep(delay);
        _ = request.respond(response);
    });
}

impl State {
    fn answer(&mut self, request: &Request, body: &Value) -> Reply {
        let header = |name| request.headers().iter().find(|it| it.field.equiv(name)).map(|it| it.value.as_str());
        let token = match self.is_gitlab {
            true => header("PRIVATE-TOKEN"),
            false => header("User-Agent").and(header("Authorization")).and_then(|it| it.strip_prefix("Bearer ")),
        };
        let (path, query) = request.url().split_once('?').unwrap_or((request.url(), ""));
        let home = self.word("/api/v3/repos/acme/shop/", "/api/v4/projects/acme%2Fshop/");
        let names: Vec<_> = path.strip_prefix(home).unwrap_or(path).split('/').collect();
        let (method, edit) = (request.method().as_str(), self.word("PATCH", "PUT"));
        let plain = |status, reply| (status, vec![], reply);
        match (method, &names[..], self.is_gitlab) {
            _ if token != Some(TOKEN) => plain(401, json!({"message": format!("{token:?} is no token")})),
            ("GET", ["", "api", _, "user"], _) => plain(200, json!({self.word("login", "username"): self.account})),
            ("POST", ["", "api", "graphql"], false) => plain(200, json!({"data": {"viewer": {"login": self.account}}})),
            ("GET", ["issues", "7", "comments"], false) | ("GET", ["merge_requests", "7", "notes"], true) => {
                self.page(self.comments.clone(), path, query)
            }
            ("POST", ["issues", "7", "comments"], false) | ("POST", ["merge_requests", "7", "notes"], true) => {
                plain(201, self.add(false, self.account, body["body"].as_str().unwrap()))
            }
            (_, ["issues", "comments", id], false) | (_, ["merge_requests", "7", "notes", id], true)
                if method == edit =>
            {
                let comment = &mut self.comments[id.parse::<usize>().unwrap() - 100];
                comment["body"] = body["body"].clone();
                plain(200, comment.clone())
            }
            ("GET", ["issues"], _) => {
                let only_open = query.contains(self.word("state=open&", "state=opened&"));
                let listed = self.issues.iter().rev().filter(|issue| !only_open || issue["state"] != "closed");
                self.page(listed.cloned().collect(), path, query)
            }
            ("POST", ["issues"], _) if body["title"].is_string() => {
                plain(201, self.add(true, self.account, body[self.word("body", "description")].as_str().unwrap()))
            }
            (_, ["issues", number], _) if method == edit => {
                let (text, closes) = (self.word("body", "description"), self.word("state", "state_event"));
                let closed = body[closes] == self.word("closed", "close");
                let issue = &mut self.issues[number.parse::<usize>().unwrap() - 1];
                issue[text] = body[text].clone();
                if closed {
                    issue["state"] = json!("closed");
                }
                plain(200, issue.clone())
            }
            _ => plain(404, json!({"message": "Not Found"})),
        }
    }

    fn add(&mut self, is_issue: bool, author: &str, body: &str) -> Value {
        let at = if is_issue { self.issues.len() } else { self.comments.len() };
        let body = if self.is_gitlab { body.trim_end() } else { body };
        let mut post = json!({"id": at + 100, self.word("user", "author"): {self.word("login", "username"): author}});
        post[if is_issue { self.word("body", "description") } else { "body" }] = json!(body);
        if is_issue {
            post[self.word("number", "iid")] = json!(at + 1);
            post["state"] = json!(self.word("open", "opened"));
        }
        if is_issue { &mut self.issues } else { &mut self.comments }.push(post.clone());
        post
    }

    fn page(&self, all: Vec<Value>, path: &str, query: &str) -> Reply {
        let (query, number) = query.split_once("&page=").map_or((query, 1), |(rest, it)| (rest, it.parse().unwrap()));
        let next = match self.is_gitlab {
            true => ("x-next-page", (number + 1).to_string()),
            false => ("link", format!("<{}{path}?{query}&page={}>; rel=\"next\"", self.links_to, number + 1)),
        };
        let headers = Vec::from_iter((all.len() > number * PAGE).then_some(next));
        (200, headers, all.into_iter().skip((number - 1) * PAGE).take(PAGE).collect())
    }

    fn word(&self, github: &'static str, gitlab: &'static str) -> &'static str {
        if self.is_gitlab { gitlab } else { github }
    }
}
