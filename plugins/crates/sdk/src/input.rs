//! The files of the report that the host lends.

use crate::Result;
use crate::bindings::mutjury::plugin::host;

const CHUNK: u32 = 1 << 20;

pub fn files() -> Vec<String> {
    host::input_files()
}

/// The name of an input that is a single file.
pub fn only_file() -> Result<String> {
    files().pop().ok_or_else(|| "the file is gone".into())
}

pub fn exists(path: &str) -> bool {
    host::InputFile::open(path, false).is_ok()
}

/// A text file in pieces of UTF-8, which may end in the middle of a character.
pub fn chunks(path: &str) -> Result<impl Iterator<Item = Result<Vec<u8>>> + use<>> {
    let file = host::InputFile::open(path, true)?;
    Ok(std::iter::from_fn(move || file.read(CHUNK).map(|chunk| (!chunk.is_empty()).then_some(chunk)).transpose()))
}

pub fn text(path: &str) -> Result<String> {
    let mut bytes = Vec::new();
    for chunk in chunks(path)? {
        bytes.extend(chunk?);
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The start of a file, enough to recognise it by. Empty if it cannot be read.
pub fn head(path: &str) -> String {
    let bytes = host::InputFile::open(path, true).and_then(|file| file.read(1 << 16));
    String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned()
}
