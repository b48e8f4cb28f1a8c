//! Reads a result that mutjury wrote earlier.

use super::{RESULT_VERSION, ResultDocument};
use crate::diagnostics::{SavedResultError, SizeLimit};
use crate::files;
use crate::model::is_valid_lane;
use regex::Regex;
use std::io::{self, BufReader};
use std::sync::LazyLock;
use std::{fs, path::Path};

static PLAIN_URL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^https?://[A-Za-z0-9.:-]+(/[A-Za-z0-9._~%-]+)+/$").expect("valid")
});

pub fn read_result(path: &Path) -> Result<ResultDocument<'static>, SavedResultError> {
    let file = fs::File::open(path).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => SavedResultError::Missing,
        _ => SavedResultError::Invalid(error.to_string()),
    })?;
    let text = BufReader::new(files::decode(files::limited(SizeLimit::Input, file)));
    let mut result: ResultDocument = serde_json::from_reader(text)
        .map_err(|error| SavedResultError::Invalid(error.to_string()))?;
    if result.schema_version != RESULT_VERSION {
        return Err(SavedResultError::Version(result.schema_version));
    }

    // A fork's CI job may have written the file, and the lane and the URL go into markdown without
    // being escaped.
    if !is_valid_lane(&result.lane) {
        return Err(SavedResultError::BadLane(result.lane));
    }
    result.scope.source_url.take_if(|url| !is_plain_url(url));
    Ok(result)
}

/// Whether a URL is fit to be `source_url`: it contains no credentials, and nothing that could end
/// a markdown link.
pub fn is_plain_url(url: &str) -> bool {
    PLAIN_URL.is_match(url)
}
