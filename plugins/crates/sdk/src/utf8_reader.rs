//! Turns chunks of bytes into a reader of valid UTF-8, with one chunk in memory at a time.

use crate::Result;
use crate::input::{self, MAX_VALUE_BYTES};
use std::io::{self, BufRead, BufReader, Read};

/// Creates a reader that replaces invalid UTF-8 with U+FFFD.
///
/// The caller is expected to buffer the text between two `separator` bytes, such as a line. To
/// bound that memory, the reader fails if the separators are too far apart.
pub fn from_chunks(chunks: impl Iterator<Item = Result<Vec<u8>>>, separator: u8) -> impl BufRead {
    BufReader::new(Utf8Reader {
        chunks,
        separator,
        bytes_since_separator: 0,
        decoded: io::Cursor::default(),
        undecoded: Vec::new(),
    })
}

struct Utf8Reader<Chunks> {
    chunks: Chunks,
    separator: u8,
    /// The number of bytes since the start of the last chunk that contained a separator.
    bytes_since_separator: usize,
    decoded: io::Cursor<String>,
    /// The last bytes of a chunk, if they may start a character that the next chunk completes.
    undecoded: Vec<u8>,
}

impl<Chunks: Iterator<Item = Result<Vec<u8>>>> Read for Utf8Reader<Chunks> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.decoded.fill_buf()?.is_empty() {
            let Some(chunk) = self.chunks.next() else {
                self.decode(self.undecoded.len());
                break;
            };
            let chunk = chunk.map_err(io::Error::other)?;
            self.check_separator_distance(&chunk)?;
            self.undecoded.extend(chunk);
            self.decode(decodable_length(&self.undecoded));
        }
        self.decoded.read(buffer)
    }
}

impl<Chunks> Utf8Reader<Chunks> {
    fn check_separator_distance(&mut self, chunk: &[u8]) -> io::Result<()> {
        if memchr::memrchr(self.separator, chunk).is_some() {
            self.bytes_since_separator = 0;
        }
        self.bytes_since_separator += chunk.len();
        if self.bytes_since_separator > MAX_VALUE_BYTES {
            let problem = input::too_large_message("one line or value", MAX_VALUE_BYTES);
            return Err(io::Error::other(problem + "; pass the file as the engine wrote it"));
        }
        Ok(())
    }

    /// Moves the first `length` undecoded bytes to `decoded`.
    fn decode(&mut self, length: usize) {
        self.decoded = io::Cursor::new(input::utf8_lossy(&self.undecoded[..length]).into_owned());
        self.undecoded.drain(..length);
    }
}

/// Returns the number of bytes before a final character that may be incomplete. Such a character
/// starts within the last three bytes, with a byte of 0xc0 or more.
fn decodable_length(bytes: &[u8]) -> usize {
    let last_three = bytes.len().saturating_sub(3)..bytes.len();
    last_three.rev().find(|&offset| bytes[offset] >= 0xc0).unwrap_or(bytes.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_chunk_size_does_not_change_the_text() {
        let bytes = b"a\xc3\xa9\xf0\x9f\x98\x80\xff\n\xe2\x82 \xc3\xa9";
        for size in 1..=bytes.len() {
            let chunks = bytes.chunks(size).map(|chunk| Ok(chunk.to_vec()));
            let text = io::read_to_string(from_chunks(chunks, b'\n'));
            assert_eq!(text.unwrap(), "aé😀\u{fffd}\n\u{fffd} é", "chunks of {size}");
        }
    }
}
