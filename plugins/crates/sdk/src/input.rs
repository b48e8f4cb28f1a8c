//! The files of the report that the host lends.

use crate::Result;
use crate::bindings::mutjury::plugin::host;
use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::LazyLock;

const CHUNK: u32 = 1 << 20;
pub(crate) const HEAD: u32 = 1 << 16;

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

/// A text file as valid UTF-8, for a library that reads by itself. It holds one line at a time.
pub fn reader(path: &str) -> Result<impl BufRead + use<>> {
    let lent = BufReader::with_capacity(CHUNK as usize, Lent(open(path)?));
    Ok(BufReader::new(Lossy { lent, line: VecDeque::new() }))
}

struct Lent(host::InputFile);

struct Lossy {
    lent: BufReader<Lent>,
    line: VecDeque<u8>,
}

impl Read for Lent {
    fn read(&mut self, mut buffer: &mut [u8]) -> io::Result<usize> {
        buffer.write(&self.0.read(buffer.len() as u32).map_err(io::Error::other)?)
    }
}

impl Read for Lossy {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.line.is_empty() {
            let mut bytes = Vec::new();
            self.lent.read_until(b'\n', &mut bytes)?;
            self.line.extend(String::from_utf8_lossy(&bytes).as_bytes());
        }
        self.line.read(buffer)
    }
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
    let bytes = open(path).and_then(|file| file.read(HEAD));
    String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned()
}
