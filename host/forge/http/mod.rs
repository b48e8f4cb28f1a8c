//! Sends requests to a forge, with retries, rate limits, redirects and pages.
//!
//! The token is sent to one origin only, and is masked in every error. No other module knows which
//! HTTP library is used.

mod response;
#[cfg(test)]
mod tests;

pub use ureq::http::Method;

use super::clock::{Clock, SystemClock};
use crate::diagnostics::PostError;
use log::debug;
use response::ForgeResponse;
use serde_json::Value;
use std::cell::Cell;
use std::collections::HashSet;
use std::rc::Rc;
use std::time::Duration;
use ureq::Proxy;
use ureq::http::{Request, Response, StatusCode};
use ureq::tls::{RootCerts, TlsConfig};
use url::Url;

/// The pauses after the first, second and third request that gets no answer.
pub const RETRY_PAUSES: [Duration; 3] =
    [Duration::from_secs(1), Duration::from_secs(2), Duration::from_secs(4)];
/// How long a client waits for rate limits, over all its requests.
const MAX_RATE_LIMIT_SECONDS: u64 = 300;
/// How often one request is sent again because of redirects and rate limits.
const MAX_RESENDS: u32 = 8;
const MAX_PAGES: usize = 1000;
/// A page can contain a hundred posts of a megabyte each.
const MAX_RESPONSE_BYTES: u64 = 256 << 20;
/// How much of a forge's error message is shown.
const MAX_MESSAGE_CHARACTERS: usize = 300;

pub type Headers = Vec<(&'static str, String)>;

/// How requests reach the forge, and how the client waits between them.
pub struct Transport {
    /// The time limit of each request.
    timeout: Duration,
    proxy: Option<Proxy>,
    clock: Rc<dyn Clock>,
}

impl Transport {
    /// Uses the system's clock, and the proxy that the environment names.
    pub fn new(timeout: Duration) -> Self {
        Self { timeout, proxy: Proxy::try_from_env(), clock: Rc::new(SystemClock) }
    }

    #[cfg(test)]
    pub(super) fn without_proxy(clock: Rc<dyn Clock>) -> Self {
        Self { timeout: Duration::from_secs(60), proxy: None, clock }
    }
}

/// Each request takes a function `read` for the response's JSON. If `read` returns `None`, the
/// request fails with [`PostError::BadAnswer`].
pub struct HttpClient {
    agent: ureq::Agent,
    clock: Rc<dyn Clock>,
    headers: Headers,
    token: String,
    rate_limit_seconds_left: Cell<u64>,
}

impl HttpClient {
    pub fn new(transport: Transport, headers: Headers, token: String) -> Self {
        let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier);
        let config = ureq::Agent::config_builder()
            .user_agent(concat!("mutjury/", env!("CARGO_PKG_VERSION")))
            .tls_config(tls.build())
            .proxy(transport.proxy)
            .timeout_global(Some(transport.timeout))
            .http_status_as_error(false)
            // `send` follows redirects itself, because ureq would drop the token even for the same
            // host, and would turn a POST into a GET.
            .max_redirects(0);
        Self {
            agent: config.build().into(),
            clock: transport.clock,
            headers,
            token,
            rate_limit_seconds_left: Cell::new(MAX_RATE_LIMIT_SECONDS),
        }
    }

    pub fn clock(&self) -> &dyn Clock {
        &*self.clock
    }

    /// Sends a request that can be repeated without harm, and repeats it if it gets no answer.
    pub fn request<T>(
        &self,
        method: Method,
        url: Url,
        body: Option<&Value>,
        read: impl Fn(&Value) -> Option<T>,
    ) -> Result<T, PostError> {
        self.send_with_retries(&method, url, body)?.read(read)
    }

    /// Like [`Self::request`], for a GET whose response is text and not JSON.
    pub fn get_text<T>(&self, url: Url, read: impl Fn(&str) -> Option<T>) -> Result<T, PostError> {
        self.send_with_retries(&Method::GET, url, None)?.read_text(read)
    }

    /// Sends a POST that creates something. It is not repeated if it gets no answer, because the
    /// forge may have acted on it.
    pub fn create<T>(
        &self,
        url: Url,
        body: &Value,
        read: impl Fn(&Value) -> Option<T>,
    ) -> Result<T, PostError> {
        self.send(&Method::POST, url, Some(body))?.read(read)
    }

    /// Gets every page of a list.
    pub fn list<T>(
        &self,
        mut url: Url,
        read: impl Fn(&[Value]) -> Option<Vec<T>>,
    ) -> Result<Vec<T>, PostError> {
        let mut items = Vec::new();
        let mut later_pages = HashSet::new();
        loop {
            let response = self.send_with_retries(&Method::GET, url, None)?;
            items.extend(response.read(|page| read(page.as_array()?))?);
            let Some(next) = response.next_page() else { return Ok(items) };
            let is_new_page = later_pages.insert(next.clone());
            if !is_new_page || later_pages.len() >= MAX_PAGES {
                return Err(PostError::BadAnswer { request: response.request });
            }
            url = next;
        }
    }

    fn send_with_retries(
        &self,
        method: &Method,
        url: Url,
        body: Option<&Value>,
    ) -> Result<ForgeResponse, PostError> {
        for pause in RETRY_PAUSES {
            match self.send(method, url.clone(), body) {
                Err(PostError::NoAnswer { .. }) => self.clock.sleep(pause),
                outcome => return outcome,
            }
        }
        self.send(method, url, body)
    }

    /// Returns a successful response. The request is sent again only after a rate limit or a
    /// redirect, with which the forge says that it did not act.
    fn send(
        &self,
        method: &Method,
        mut url: Url,
        body: Option<&Value>,
    ) -> Result<ForgeResponse, PostError> {
        let mut resends = 0;
        loop {
            let response = self.send_once(method, &url, body)?;
            let may_resend = resends < MAX_RESENDS;
            if let Some(seconds) = response.rate_limit_seconds(resends, self.clock.unix_time()) {
                if !may_resend || seconds > self.rate_limit_seconds_left.get() {
                    return Err(PostError::RateLimited { request: response.request, seconds });
                }
                debug!("a rate limit delays {} by {seconds} s", response.request);
                self.rate_limit_seconds_left.update(|left| left - seconds);
                self.clock.sleep(Duration::from_secs(seconds));
            } else if let Some(location) = response.redirect() {
                if location.origin() != url.origin() {
                    let origin = self.mask_token(&location.origin().ascii_serialization());
                    return Err(PostError::Redirected { request: response.request, origin });
                }
                // "See Other" does not ask for the same request again: the forge may have acted.
                if !may_resend || response.status() == StatusCode::SEE_OTHER {
                    return Err(self.error_for(response));
                }
                url = location;
            } else if response.status().is_success() {
                return Ok(response);
            } else {
                return Err(self.error_for(response));
            }
            resends += 1;
        }
    }

    /// Returns the response, whatever its status.
    fn send_once(
        &self,
        method: &Method,
        url: &Url,
        body: Option<&Value>,
    ) -> Result<ForgeResponse, PostError> {
        let request = self.mask_token(&format!("{method} {}", &url[..url::Position::AfterPath]));
        match self.exchange(method, url, body) {
            Ok(response) => Ok(ForgeResponse::new(request, url.clone(), response)),
            Err(error) => {
                Err(PostError::NoAnswer { request, cause: self.mask_token(&error.to_string()) })
            }
        }
    }

    fn exchange(
        &self,
        method: &Method,
        url: &Url,
        body: Option<&Value>,
    ) -> Result<Response<Vec<u8>>, ureq::Error> {
        let mut request = Request::builder().method(method).uri(url.as_str());
        for (name, value) in &self.headers {
            request = request.header(*name, value);
        }
        let response = if let Some(body) = body {
            let request = request.header("Content-Type", "application/json");
            self.agent.run(request.body(body.to_string())?)?
        } else {
            self.agent.run(request.body(())?)?
        };
        let (head, mut body) = response.into_parts();
        let bytes = body.with_config().limit(MAX_RESPONSE_BYTES).read_to_vec()?;
        Ok(Response::from_parts(head, bytes))
    }

    fn error_for(&self, response: ForgeResponse) -> PostError {
        let status = response.status();
        if status.is_server_error() || status == StatusCode::REQUEST_TIMEOUT {
            return PostError::NoAnswer { request: response.request, cause: status.to_string() };
        }
        let message = self.mask_token(&response.error_message());
        let message = message.chars().take(MAX_MESSAGE_CHARACTERS).collect();
        PostError::Refused { request: response.request, status: status.into(), message }
    }

    /// A server may quote what it was sent, including the token.
    fn mask_token(&self, text: &str) -> String {
        text.replace(&self.token, "***")
    }
}
