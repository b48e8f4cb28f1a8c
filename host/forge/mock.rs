//! For unit tests: a server on loopback that gives prepared replies, and a clock that never waits.

use super::clock::Clock;
use super::{Address, ForgeClient, ForgeKind, PostTarget, Transport};
use serde_json::{Value, json};
use std::rc::Rc;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};
use tiny_http::{Header, Response, Server};
use url::Url;

pub const TOKEN: &str = "secret-token";
/// The mock clock starts at 2026-01-01 00:00 UTC.
pub const START_TIME: u64 = 1_767_225_600;

#[derive(Clone)]
pub struct Reply {
    status: u16,
    body: Value,
    headers: Vec<Header>,
    /// How long the reply takes, by the mock clock.
    delay: Duration,
}

pub fn reply(status: u16, body: Value) -> Reply {
    Reply { status, body, headers: Vec::new(), delay: Duration::ZERO }
}

impl Reply {
    pub fn header(mut self, name: &str, value: impl ToString) -> Self {
        self.headers.push(Header::from_bytes(name, value.to_string()).unwrap());
        self
    }

    pub fn after_seconds(self, seconds: u64) -> Self {
        Self { delay: Duration::from_secs(seconds), ..self }
    }
}

/// What the server and the client have done so far.
#[derive(Default)]
struct MockLog {
    requests: Vec<String>,
    seconds_slept: Vec<u64>,
    elapsed: Duration,
}

pub struct MockForge {
    server: Arc<Server>,
    log: Arc<Mutex<MockLog>>,
}

impl MockForge {
    /// The server gives the replies in order, and then the status 404.
    pub fn start(replies: impl IntoIterator<Item = Reply>) -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let log = Arc::new(Mutex::new(MockLog::default()));
        let forge = Self { server: server.clone(), log: log.clone() };
        let replies = Vec::from_iter(replies);
        thread::spawn(move || serve(&server, replies, &log));
        forge
    }

    pub fn url(&self) -> Url {
        Url::parse(&format!("http://{}/", self.server.server_addr())).unwrap()
    }

    pub fn transport(&self) -> Transport {
        Transport::without_proxy(Rc::new(MockClock {
            start: Instant::now(),
            log: self.log.clone(),
        }))
    }

    /// A client for the repository `acme/shop` that writes as `bot`.
    pub fn client(&self, kind: ForgeKind, target: PostTarget) -> ForgeClient {
        let token = Some(TOKEN.into());
        let address = Address { kind, api: self.url(), repository: "acme/shop".into(), token };
        ForgeClient::new(address, target, Some("bot".into()), self.transport()).unwrap()
    }

    /// The method and the path of each request so far.
    pub fn requests(&self) -> Vec<String> {
        self.log.lock().unwrap().requests.clone()
    }

    pub fn seconds_slept(&self) -> Vec<u64> {
        self.log.lock().unwrap().seconds_slept.clone()
    }
}

impl Drop for MockForge {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

fn serve(server: &Server, replies: Vec<Reply>, log: &Mutex<MockLog>) {
    let mut replies = replies.into_iter();
    for request in server.incoming_requests() {
        let next = replies.next().unwrap_or_else(|| reply(404, json!({})));
        let mut log = log.lock().unwrap();
        log.requests.push(format!("{} {}", request.method(), request.url()));
        log.elapsed += next.delay;
        let mut response = Response::from_string(next.body.to_string());
        for header in next.headers {
            response.add_header(header);
        }
        request.respond(response.with_status_code(next.status)).unwrap();
    }
}

struct MockClock {
    start: Instant,
    log: Arc<Mutex<MockLog>>,
}

impl Clock for MockClock {
    fn now(&self) -> Instant {
        self.start + self.log.lock().unwrap().elapsed
    }

    fn unix_time(&self) -> u64 {
        START_TIME + self.log.lock().unwrap().elapsed.as_secs()
    }

    fn sleep(&self, duration: Duration) {
        let mut log = self.log.lock().unwrap();
        log.seconds_slept.push(duration.as_secs());
        log.elapsed += duration;
    }
}
