//! The files of the report that the host lends.

use crate::Result;
use crate::bindings::mutjury::plugin::host;
use crate::window::windowed;
use std::borrow::Cow;
use std::io::BufRead;
use std::sync::LazyLock;

/// Small enough to stay in the processor's cache between the host's writing and the plugin's reading.
const CHUNK: u32 = 1 << 17;
pub(crate) const HEAD: u32 = 1 << 16;
/// In bytes: one line of a log, or one value of JSON or XML.
pub(crate) const LARGEST_VALUE: usize = 64 << 20;
/// In bytes: a file that is held whole.
const LARGEST_TEXT: usize = 256 << 20;

pub fn files() -> Vec<String> {
    host::input_files()
}

/// The name of an input that is a single file.
pub fn only_file() -> Result<String> {
    files().pop().ok_or_else(|| "the file is gone".into())
}

pub fn exists(path: &str) -> bool {
    // Each call of the plugin gets a fresh instance, and so a fresh list.
    static FILES: LazyLock<Vec<String>> = LazyLock::new(files);
    FILES.binary_search_by(|file| file.as_str().cmp(path)).is_ok()
}

/// The host would end the call for asking it for a file that is not there.
fn open(path: &str) -> Result<host::InputFile> {
    if exists(path) { host::InputFile::open(path, true) } else { Err(format!("{path} is missing")) }
}

/// A text file in pieces of UTF-8, which may end in the middle of a character.
pub fn chunks(path: &str) -> Result<impl Iterator<Item = Result<Vec<u8>>> + use<>> {
    let file = open(path)?;
    Ok(std::iter::from_fn(move || file.read(CHUNK).map(|chunk| (!chunk.is_empty()).then_some(chunk)).transpose()))
}

/// XML as valid UTF-8, for a library that reads by itself.
pub fn markup(path: &str) -> Result<impl BufRead + use<>> {
    Ok(windowed(chunks(path)?, b'<'))
}

/// The lines of a text file, one at a time and without their ends.
pub fn lines(path: &str) -> Result<impl Iterator<Item = Result<String>> + use<>> {
    Ok(windowed(chunks(path)?, b'\n').lines().map(|line| line.map_err(|error| error.to_string())))
}

pub fn text(path: &str) -> Result<String> {
    let mut bytes = Vec::new();
    for chunk in chunks(path)? {
        let chunk = chunk?;
        if bytes.len() + chunk.len() > LARGEST_TEXT {
            return Err(over_limit(path, LARGEST_TEXT) + "; mutate fewer files in one run");
        }
        bytes.extend(chunk);
    }
    Ok(String::from_utf8(bytes).unwrap_or_else(|error| lossy(error.as_bytes()).into_owned()))
}

/// As `String::from_utf8_lossy`, which is several times slower over valid text.
pub fn lossy(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}

pub(crate) fn over_limit(what: &str, bytes: usize) -> String {
    format!("{what} is larger than the limit of {} MiB", bytes >> 20)
}

/// The start of a file, enough to recognise it by. Empty if it cannot be read.
pub fn head(path: &str) -> String {
    let bytes = open(path).and_then(|file| file.read(HEAD));
    lossy(&bytes.unwrap_or_default()).into_owned()
}
