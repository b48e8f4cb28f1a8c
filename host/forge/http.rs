//! Requests to a forge, and the only place that knows the HTTP client. The token goes to one origin alone.

pub use ureq::http::Method;

use crate::diagnostics::PostError;
use regex::Regex;
use serde_json::Value;
use std::collections::HashSet;
use std::sync::LazyLock;
use std::time::{Duration, UNIX_EPOCH};
use std::{cell::Cell, thread};
use ureq::http::{Request, Response};
use ureq::tls::{RootCerts, TlsConfig};
use url::Url;

/// After each request that had no answer.
pub const PAUSES: [Duration; 3] =
    [Duration::from_secs(1), Duration::from_secs(2), Duration::from_secs(4)];
/// How long rate limits are waited out in all.
const PATIENCE_SECONDS: u64 = 300;
/// Redirects and rate limits that one request may meet.
const MAX_DETOURS: u32 = 8;
const MAX_PAGES: usize = 1000;
/// A page can hold a hundred bodies of a megabyte.
const LARGEST_ANSWER: u64 = 256 << 20;

static NEXT_LINK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"<([^>]*)>[^,<]*\brel="?next\b"#).expect("valid"));

pub struct Client {
    agent: ureq::Agent,
    headers: Vec<(&'static str, String)>,
    token: String,
    patience: Cell<u64>,
}

struct Answer {
    request: String,
    url: Url,
    response: Response<Vec<u8>>,
}

impl Client {
    pub fn new(headers: Vec<(&'static str, String)>, token: String, timeout: Duration) -> Self {
        #[allow(
            deprecated,
            reason = "ring lacks post-quantum key exchange, which no forge requires"
        )]
        let ring = rustls::crypto::ring::default_provider();
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(ring.into());
        let config = ureq::Agent::config_builder()
            .user_agent(concat!("mutjury/", env!("CARGO_PKG_VERSION")))
            .tls_config(tls.build())
            .timeout_global(Some(timeout))
            .http_status_as_error(false)
            // The client would send GitLab's header to any host, and turn a POST into a GET.
            .max_redirects(0);
        Self { agent: config.build().into(), headers, token, patience: PATIENCE_SECONDS.into() }
    }

    /// For a request that can be repeated without harm.
    pub fn ask<T>(
        &self,
        method: Method,
        url: Url,
        body: Option<&Value>,
        read: impl Fn(&Value) -> Option<T>,
    ) -> Result<T, PostError> {
        self.insist(&method, url, body)?.read(read)
    }

    pub fn create<T>(
        &self,
        url: Url,
        body: &Value,
        read: impl Fn(&Value) -> Option<T>,
    ) -> Result<T, PostError> {
        self.send(&Method::POST, url, Some(body))?.read(read)
    }

    /// Every page.
    pub fn list<T>(
        &self,
        mut url: Url,
        read: impl Fn(&[Value]) -> Option<Vec<T>>,
    ) -> Result<Vec<T>, PostError> {
        let (mut items, mut seen) = (Vec::new(), HashSet::new());
        loop {
            let answer = self.insist(&Method::GET, url, None)?;
            items.extend(answer.read(|page| read(page.as_array()?))?);
            match answer.next_page() {
                None => return Ok(items),
                Some(next) if seen.insert(next.clone()) && seen.len() < MAX_PAGES => url = next,
                Some(_) => return Err(PostError::BadAnswer { request: answer.request }),
            }
        }
    }

    fn insist(&self, method: &Method, url: Url, body: Option<&Value>) -> Result<Answer, PostError> {
        let mut pauses = PAUSES.into_iter();
        loop {
            match (self.send(method, url.clone(), body), pauses.next()) {
                (Err(PostError::NoAnswer { .. }), Some(pause)) => thread::sleep(pause),
                (outcome, _) => return outcome,
            }
        }
    }

    /// Sends it again only where the forge has said that it did not act.
    fn send(
        &self,
        method: &Method,
        mut url: Url,
        body: Option<&Value>,
    ) -> Result<Answer, PostError> {
        let mut detours = 0;
        loop {
            let answer = self.exchange(method, url.clone(), body)?;
            let (request, status) = (answer.request.clone(), answer.response.status());
            let moved = answer
                .header("location")
                .filter(|_| status.is_redirection())
                .and_then(|to| url.join(to).ok());
            match (answer.rate_limit(detours), moved) {
                (Some(seconds), _) if seconds > self.patience.get() || detours == MAX_DETOURS => {
                    return Err(PostError::RateLimited { request, seconds });
                }
                (Some(seconds), _) => {
                    self.patience.update(|left| left - seconds);
                    thread::sleep(Duration::from_secs(seconds));
                }
                (_, Some(to)) if to.origin() != url.origin() => {
                    return Err(PostError::Redirected {
                        request,
                        origin: self.masked(&to.origin().ascii_serialization()),
                    });
                }
                (_, Some(to)) if detours < MAX_DETOURS && status != 303 => url = to,
                _ if status.is_success() => return Ok(answer),
                _ if status.is_server_error() || status == 408 => {
                    return Err(PostError::NoAnswer { request, cause: status.to_string() });
                }
                _ => {
                    let words = self.masked(&answer.words()).chars().take(300).collect();
                    return Err(PostError::Refused {
                        request,
                        status: status.into(),
                        message: words,
                    });
                }
            }
            detours += 1;
        }
    }

    fn exchange(
        &self,
        method: &Method,
        url: Url,
        body: Option<&Value>,
    ) -> Result<Answer, PostError> {
        let exchange = || {
            let request = Request::builder().method(method).uri(url.as_str());
            let request = self
                .headers
                .iter()
                .fold(request, |request, (name, value)| request.header(*name, value));
            let response = match body {
                Some(body) => self.agent.run(
                    request.header("Content-Type", "application/json").body(body.to_string())?,
                ),
                None => self.agent.run(request.body(())?),
            };
            let (head, mut body) = response?.into_parts();
            Ok(Response::from_parts(head, body.with_config().limit(LARGEST_ANSWER).read_to_vec()?))
        };
        let request = self.masked(&format!("{method} {}", &url[..url::Position::AfterPath]));
        match exchange().map_err(|error: ureq::Error| self.masked(&error.to_string())) {
            Ok(response) => Ok(Answer { request, url, response }),
            Err(cause) => Err(PostError::NoAnswer { request, cause }),
        }
    }

    /// A server may quote what it was sent.
    fn masked(&self, text: &str) -> String {
        text.replace(&self.token, "***")
    }
}

impl Answer {
    fn read<T>(&self, read: impl Fn(&Value) -> Option<T>) -> Result<T, PostError> {
        read(&self.json()).ok_or_else(|| PostError::BadAnswer { request: self.request.clone() })
    }

    fn json(&self) -> Value {
        serde_json::from_slice(self.response.body()).unwrap_or_default()
    }

    fn header(&self, name: &str) -> Option<&str> {
        self.response.headers().get(name)?.to_str().ok().filter(|value| !value.is_empty())
    }

    fn words(&self) -> String {
        let json = self.json();
        let said = ["message", "error_description", "error"]
            .map(|key| &json[key])
            .into_iter()
            .find(|it| !it.is_null());
        said.map(|said| said.as_str().map_or_else(|| said.to_string(), Into::into))
            .unwrap_or_default()
    }

    /// The seconds to wait, if this is a rate limit. GitHub gives one the same status as a missing permission.
    fn rate_limit(&self, earlier_waits: u32) -> Option<u64> {
        let status =
            Some(self.response.status()).filter(|status| *status == 403 || *status == 429)?;
        let number = |name| self.header(name)?.trim().parse::<u64>().ok();
        let until =
            |time: u64| time.saturating_sub(UNIX_EPOCH.elapsed().unwrap_or_default().as_secs()) + 1;
        let date = || {
            let time = jiff::fmt::rfc2822::DateTimeParser::new()
                .parse_timestamp(self.header("retry-after")?)
                .ok()?;
            Some(until(time.as_second().try_into().ok()?))
        };
        let is_spent = number("x-ratelimit-remaining") == Some(0);
        let asked = number("retry-after")
            .or_else(date)
            .or(number("x-ratelimit-reset").filter(|_| is_spent).map(until));
        let is_limit =
            status == 429 || is_spent || self.words().to_lowercase().contains("rate limit");
        asked.or(is_limit.then_some(60 << earlier_waits))
    }

    /// A server behind a proxy names itself by another address. That gets no request: its query is asked here.
    fn next_page(&self) -> Option<Url> {
        let mut here = self.url.clone();
        let mut links =
            self.response.headers().get_all("link").iter().filter_map(|links| links.to_str().ok());
        match links.find_map(|links| self.url.join(&NEXT_LINK.captures(links)?[1]).ok()) {
            Some(link) if link.origin() == here.origin() => return Some(link),
            Some(link) => here.set_query(link.query()),
            None => {
                let others = self.url.query_pairs().filter(|(key, _)| key != "page");
                here.query_pairs_mut()
                    .clear()
                    .extend_pairs(others)
                    .append_pair("page", self.header("x-next-page")?);
            }
        }
        Some(here)
    }
}
