//! Reads bytes as text, whichever editor or shell saved them.

use crate::limits::Limit;
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::borrow::Cow;
use std::io::{self, Read};
use std::path::Path;

/// Reads UTF-8, or whatever a byte-order mark says, as UTF-8 without the mark.
pub fn decode(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

pub fn decode_all(bytes: impl Read) -> io::Result<String> {
    let mut decoded = Vec::new();
    decode(Limit::Text.guard(io::BufReader::new(bytes))).read_to_end(&mut decoded)?;
    Ok(String::from_utf8(decoded).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()))
}

pub fn with_line_feeds(text: &str) -> Cow<'_, str> {
    if text.contains('\r') { text.replace("\r\n", "\n").into() } else { text.into() }
}

pub fn read_text(file: &Path) -> io::Result<String> {
    decode_all(std::fs::File::open(file)?)
}
