//! Reads the files of the input. During `find`, the input is a file or a folder that may contain
//! reports. During `parse`, it is one report.

use crate::Result;
use crate::bindings::mutjury::plugin::host;
use crate::utf8_reader;
use std::borrow::Cow;
use std::io::BufRead;
use std::sync::LazyLock;

/// A chunk of this size stays in the processor's cache between the host's write and the plugin's
/// read.
const CHUNK_BYTES: u32 = 1 << 17;
/// How much of a file [`head`] reads.
pub(crate) const HEAD_BYTES: u32 = 1 << 16;
/// The size limit for one line of a log, or one value of JSON or XML.
pub(crate) const MAX_VALUE_BYTES: usize = 64 << 20;
/// The size limit for a file that is read into memory at once.
const MAX_TEXT_BYTES: usize = 256 << 20;

/// Returns the paths of the input's files, sorted.
pub fn files() -> Vec<String> {
    host::input_files()
}

/// Returns the name of an input that is a single file.
pub fn only_file() -> Result<String> {
    files().pop().ok_or_else(|| "the report file no longer exists; run the engine again".into())
}

/// Whether the input contains a file with this path.
pub fn exists(path: &str) -> bool {
    // The cached list cannot be outdated, because each call of the plugin gets a new instance.
    static FILES: LazyLock<Vec<String>> = LazyLock::new(files);
    FILES.binary_search_by(|file| file.as_str().cmp(path)).is_ok()
}

fn open(path: &str) -> Result<host::InputFile> {
    // The host aborts a plugin that asks for a file outside the input.
    if !exists(path) {
        return Err(format!("{path} is missing; keep all of the engine's output"));
    }
    host::InputFile::open(path, true)
}

/// Reads a text file in chunks of UTF-8. A chunk may end in the middle of a character.
pub fn chunks(path: &str) -> Result<impl Iterator<Item = Result<Vec<u8>>> + use<>> {
    let file = open(path)?;
    Ok(std::iter::from_fn(move || match file.read(CHUNK_BYTES) {
        Ok(chunk) if chunk.is_empty() => None,
        result => Some(result),
    }))
}

/// Opens an XML file as a reader of valid UTF-8, to be passed to an XML library.
pub fn xml(path: &str) -> Result<impl BufRead + use<>> {
    Ok(utf8_reader::from_chunks(chunks(path)?, b'<'))
}

/// Reads a text file one line at a time. The lines have no line endings.
pub fn lines(path: &str) -> Result<impl Iterator<Item = Result<String>> + use<>> {
    let reader = utf8_reader::from_chunks(chunks(path)?, b'\n');
    Ok(reader.lines().map(|line| line.map_err(|error| error.to_string())))
}

/// Reads a complete text file of at most 256 MiB. Invalid UTF-8 becomes U+FFFD.
pub fn text(path: &str) -> Result<String> {
    let mut bytes = Vec::new();
    for chunk in chunks(path)? {
        let chunk = chunk?;
        if bytes.len() + chunk.len() > MAX_TEXT_BYTES {
            let problem = too_large_message(path, MAX_TEXT_BYTES);
            return Err(format!("{problem}; mutate fewer files in one run"));
        }
        bytes.extend(chunk);
    }
    Ok(String::from_utf8(bytes).unwrap_or_else(|error| utf8_lossy(error.as_bytes()).into_owned()))
}

/// Reads the first 64 KiB of a file, which is enough to recognise a report. Returns an empty string
/// if the file cannot be read.
pub fn head(path: &str) -> String {
    let bytes = open(path).and_then(|file| file.read(HEAD_BYTES));
    utf8_lossy(&bytes.unwrap_or_default()).into_owned()
}

/// Does what `String::from_utf8_lossy` does, but is several times faster on valid text.
pub fn utf8_lossy(bytes: &[u8]) -> Cow<'_, str> {
    match str::from_utf8(bytes) {
        Ok(text) => Cow::Borrowed(text),
        Err(_) => String::from_utf8_lossy(bytes),
    }
}

pub(crate) fn too_large_message(subject: &str, limit_bytes: usize) -> String {
    format!("{subject} is larger than the limit of {} MiB", limit_bytes >> 20)
}
