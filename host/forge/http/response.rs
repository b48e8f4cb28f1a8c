//! Reads a forge's response: its JSON, an error, a rate limit, a redirect or the next page.

use crate::diagnostics::PostError;
use jiff::fmt::rfc2822::DateTimeParser;
use regex::Regex;
use serde_json::Value;
use std::sync::LazyLock;
use ureq::http::{Response, StatusCode};
use url::Url;

/// The first wait for a rate limit that does not say when it ends. Each further wait is doubled.
const DEFAULT_RATE_LIMIT_SECONDS: u64 = 60;

/// The URL of the next page in a `Link` header.
static NEXT_LINK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"<([^>]*)>[^,<]*\brel="?next\b"#).expect("valid"));

pub struct ForgeResponse {
    /// The request's method and URL, as an error shows them.
    pub request: String,
    url: Url,
    response: Response<Vec<u8>>,
}

impl ForgeResponse {
    pub fn new(request: String, url: Url, response: Response<Vec<u8>>) -> Self {
        Self { request, url, response }
    }

    pub fn status(&self) -> StatusCode {
        self.response.status()
    }

    pub fn read<T>(&self, read: impl Fn(&Value) -> Option<T>) -> Result<T, PostError> {
        read(&self.json()).ok_or_else(|| PostError::BadAnswer { request: self.request.clone() })
    }

    pub fn read_text<T>(&self, read: impl Fn(&str) -> Option<T>) -> Result<T, PostError> {
        let text = String::from_utf8_lossy(self.response.body());
        read(&text).ok_or_else(|| PostError::BadAnswer { request: self.request.clone() })
    }

    /// The forge's own message, or an empty string.
    pub fn error_message(&self) -> String {
        let json = self.json();
        for key in ["message", "error_description", "error"] {
            match &json[key] {
                Value::Null => {}
                Value::String(message) => return message.clone(),
                other => return other.to_string(),
            }
        }
        String::new()
    }

    pub fn redirect(&self) -> Option<Url> {
        if !self.status().is_redirection() {
            return None;
        }
        self.url.join(self.header("location")?).ok()
    }

    /// The seconds to wait, if this response is a rate limit. `resends` is how often the request
    /// has already been sent again.
    pub fn rate_limit_seconds(&self, resends: u32, unix_time: u64) -> Option<u64> {
        let status = self.status();
        if status != StatusCode::FORBIDDEN && status != StatusCode::TOO_MANY_REQUESTS {
            return None;
        }
        if let Some(seconds) = self.number_header("retry-after") {
            return Some(seconds);
        }
        if let Some(end) = self.date_header("retry-after") {
            return Some(end.saturating_sub(unix_time) + 1);
        }
        let is_quota_spent = self.number_header("x-ratelimit-remaining") == Some(0);
        if is_quota_spent && let Some(end) = self.number_header("x-ratelimit-reset") {
            return Some(end.saturating_sub(unix_time) + 1);
        }
        // GitHub uses the status 403 both for a rate limit and for a missing permission.
        let is_rate_limit = status == StatusCode::TOO_MANY_REQUESTS
            || is_quota_spent
            || self.error_message().to_lowercase().contains("rate limit");
        if is_rate_limit { Some(DEFAULT_RATE_LIMIT_SECONDS << resends) } else { None }
    }

    /// The URL of a list's next page. It always has the origin of this page.
    pub fn next_page(&self) -> Option<Url> {
        let mut next = self.url.clone();
        if let Some(link) = self.next_link() {
            if link.origin() == self.url.origin() {
                return Some(link);
            }
            // A server behind a proxy names itself by another address. That address must not get
            // the token, so only the link's query is used.
            next.set_query(link.query());
        } else {
            let page = self.header("x-next-page")?;
            let other_pairs = self.url.query_pairs().filter(|(key, _)| key != "page");
            next.query_pairs_mut().clear().extend_pairs(other_pairs).append_pair("page", page);
        }
        Some(next)
    }

    fn next_link(&self) -> Option<Url> {
        for header in self.response.headers().get_all("link") {
            if let Ok(links) = header.to_str()
                && let Some(found) = NEXT_LINK.captures(links)
                && let Ok(url) = self.url.join(&found[1])
            {
                return Some(url);
            }
        }
        None
    }

    /// The body, or null if the body is not JSON.
    fn json(&self) -> Value {
        serde_json::from_slice(self.response.body()).unwrap_or_default()
    }

    fn header(&self, name: &str) -> Option<&str> {
        self.response.headers().get(name)?.to_str().ok().filter(|value| !value.is_empty())
    }

    fn number_header(&self, name: &str) -> Option<u64> {
        self.header(name)?.trim().parse().ok()
    }

    /// An HTTP date, in seconds since 1970.
    fn date_header(&self, name: &str) -> Option<u64> {
        let time = DateTimeParser::new().parse_timestamp(self.header(name)?).ok()?;
        time.as_second().try_into().ok()
    }
}
