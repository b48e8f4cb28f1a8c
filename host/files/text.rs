//! Reads bytes as text, whichever editor or shell saved them, and within the size limits.

use crate::diagnostics::SizeLimit;
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::{self, Read};
use std::path::Path;

/// Reads UTF-8, or whatever a byte-order mark says, as UTF-8 without the mark.
pub fn decode(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

/// Reads to the end. Bytes that are not valid text become U+FFFD.
pub fn decode_all(bytes: impl Read) -> io::Result<String> {
    let mut decoded = Vec::new();
    decode(limited(SizeLimit::Text, io::BufReader::new(bytes))).read_to_end(&mut decoded)?;
    match String::from_utf8(decoded) {
        Ok(text) => Ok(text),
        Err(invalid) => Ok(String::from_utf8_lossy(invalid.as_bytes()).into_owned()),
    }
}

pub fn read_text(file: &Path) -> io::Result<String> {
    decode_all(std::fs::File::open(file)?)
}

pub fn hash_of_text(text: &str) -> String {
    format!("{:032x}", xxhash_rust::xxh3::xxh3_128(text.as_bytes()))
}

/// A reader that fails once it has read more bytes than the limit allows.
pub fn limited(limit: SizeLimit, reader: impl Read) -> impl Read {
    LimitedReader { reader, limit, bytes_read: 0 }
}

struct LimitedReader<R> {
    reader: R,
    limit: SizeLimit,
    bytes_read: u64,
}

impl<R: Read> Read for LimitedReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.reader.read(buffer)?;
        self.bytes_read += length as u64;
        self.limit.check(self.bytes_read)?;
        Ok(length)
    }
}
