//! Text of any length, of which one chunk is held at a time.

use crate::Result;
use crate::input::{self, LARGEST_VALUE};
use std::io::{self, BufRead, BufReader, Read};

/// Gives valid UTF-8. It fails if too much stands between two separators, since its reader would hold all that.
pub fn windowed(chunks: impl Iterator<Item = Result<Vec<u8>>>, separator: u8) -> impl BufRead {
    BufReader::new(Window { chunks, separator, unbroken: 0, valid: io::Cursor::default(), split: Vec::new() })
}

struct Window<Chunks> {
    chunks: Chunks,
    separator: u8,
    /// How many bytes have come since the start of the last chunk that had a separator.
    unbroken: usize,
    valid: io::Cursor<String>,
    /// The start of a character that the next chunk ends.
    split: Vec<u8>,
}

impl<Chunks: Iterator<Item = Result<Vec<u8>>>> Read for Window<Chunks> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.valid.fill_buf()?.is_empty() {
            let Some(chunk) = self.chunks.next().transpose().map_err(io::Error::other)? else {
                self.valid = io::Cursor::new(input::lossy(&std::mem::take(&mut self.split)).into_owned());
                break;
            };
            self.unbroken = memchr::memrchr(self.separator, &chunk).map_or(self.unbroken, |_| 0) + chunk.len();
            if self.unbroken > LARGEST_VALUE {
                let cause = input::over_limit("one line or value", LARGEST_VALUE);
                return Err(io::Error::other(cause + "; pass the file as the engine wrote it"));
            }
            self.split.extend(chunk);
            let tail = &self.split[self.split.len().saturating_sub(3)..];
            let held = tail.iter().rposition(|byte| *byte >= 0xc0).map_or(0, |start| tail.len() - start);
            let rest = self.split.split_off(self.split.len() - held);
            self.valid = io::Cursor::new(input::lossy(&std::mem::replace(&mut self.split, rest)).into_owned());
        }
        self.valid.read(buffer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn where_chunks_end_changes_nothing() {
        let bytes = b"a\xc3\xa9\xf0\x9f\x98\x80\xff\n\xe2\x82 \xc3\xa9";
        for size in 1..=bytes.len() {
            let text = io::read_to_string(windowed(bytes.chunks(size).map(|chunk| Ok(chunk.to_vec())), b'\n'));
            assert_eq!(text.unwrap(), "aé😀\u{fffd}\n\u{fffd} é", "chunks of {size}");
        }
    }
}
