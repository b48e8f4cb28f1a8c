//! Walks through a JSON document that arrives in chunks.

use super::LossyStr;
use super::cursor::Cursor;
use super::error::JsonError;
use super::scan::Skipper;
use crate::Result;
use crate::input::{self, MAX_VALUE_BYTES};
use serde::de::{Deserialize, DeserializeOwned, IgnoredAny};

/// A streaming JSON reader. Step into the large objects and arrays of a document, and read or skip
/// the values in them one at a time:
///
/// ```ignore
/// stream.begin_object()?;
/// while let Some(key) = stream.next_key()? {
///     match key.as_str() {
///         "total" => total = stream.value()?,
///         _ => stream.skip()?,
///     }
/// }
/// stream.expect_end()?;
/// ```
pub struct Stream<'a> {
    chunks: Box<dyn Iterator<Item = Result<Vec<u8>>> + 'a>,
    buffer: Vec<u8>,
    /// The index of the next unread byte in the buffer.
    position: usize,
    /// The number of bytes of the document that came before the buffer.
    discarded: u64,
    /// True right after the start of an object or an array, where no comma is expected.
    is_at_first_member: bool,
}

impl<'a> Stream<'a> {
    /// Creates a stream from chunks, which may end anywhere.
    pub fn new(chunks: impl Iterator<Item = Result<Vec<u8>>> + 'a) -> Self {
        Self {
            chunks: Box::new(chunks),
            buffer: Vec::new(),
            position: 0,
            discarded: 0,
            is_at_first_member: false,
        }
    }

    /// Opens a file of the input.
    pub fn open(path: &str) -> Result<Self> {
        Ok(Self::new(input::chunks(path)?))
    }

    /// Steps into an object, whose members are then read with [`Self::next_key`]. If the next value
    /// is not an object, this fails and leaves the value unread.
    pub fn begin_object(&mut self) -> Result<()> {
        self.expect(b'{')?;
        self.is_at_first_member = true;
        Ok(())
    }

    /// Steps into an array, whose items are then read with [`Self::next_item`]. If the next value
    /// is not an array, this fails and leaves the value unread.
    pub fn begin_array(&mut self) -> Result<()> {
        self.expect(b'[')?;
        self.is_at_first_member = true;
        Ok(())
    }

    /// Returns the next key, or `None` at the end of the object. The caller must then read or skip
    /// the key's value.
    pub fn next_key(&mut self) -> Result<Option<String>> {
        if !self.has_more(b'}')? {
            return Ok(None);
        }
        let key = self.value::<LossyStr>()?.into();
        self.expect(b':')?;
        Ok(Some(key))
    }

    /// Returns whether the array has another item, which the caller must then read or skip.
    pub fn next_item(&mut self) -> Result<bool> {
        self.has_more(b']')
    }

    /// Returns whether another document follows, as in JSON Lines.
    pub fn next_document(&mut self) -> Result<bool> {
        Ok(self.peek()?.is_some())
    }

    /// Deserialises the next value, which may be at most 64 MiB long.
    pub fn value<'s, T: Deserialize<'s>>(&'s mut self) -> Result<T> {
        // Most values are in the buffer already. Any other is read again with a larger buffer.
        loop {
            // SAFETY: the buffer changes only after an attempt has failed, and an error borrows
            // nothing from it. The borrow checker cannot see this, because an attempt that succeeds
            // borrows the buffer for all of `'s`.
            let buffer: &'s [u8] = unsafe { &*std::ptr::from_ref(self.buffer.as_slice()) };
            let end = buffer.len().min(self.position + MAX_VALUE_BYTES);
            let mut cursor = Cursor::new(&buffer[..end], self.position);
            match T::deserialize(&mut cursor) {
                Ok(value) => {
                    self.position = cursor.position;
                    return Ok(value);
                }
                Err(JsonError::UnexpectedEnd) => self.grow_buffer()?,
                Err(error) => return Err(error.message_at(self.discarded + cursor.position as u64)),
            }
        }
    }

    /// Deserialises an array item by item, so that the size limit applies only to each item.
    pub fn items<T: DeserializeOwned>(&mut self) -> Result<Vec<T>> {
        let mut items = Vec::new();
        self.begin_array()?;
        while self.next_item()? {
            items.push(self.value()?);
        }
        Ok(items)
    }

    /// Skips the next value. An array or an object is not buffered, so it may be of any size.
    pub fn skip(&mut self) -> Result<()> {
        if !matches!(self.peek()?, Some(b'[' | b'{')) {
            self.value::<IgnoredAny>()?;
            return Ok(());
        }
        let start = self.offset();
        let mut skipper = Skipper::default();
        loop {
            let unread = &self.buffer[self.position..];
            if let Some(length) = skipper.feed(unread).map_err(|error| error.message_at(start))? {
                self.position += length;
                return Ok(());
            }
            self.position = self.buffer.len();
            if !self.read_chunk()? {
                return Err(JsonError::UnexpectedEnd.message_at(start));
            }
        }
    }

    /// Fails if anything follows the document, such as a second report appended to the first.
    pub fn expect_end(&mut self) -> Result<()> {
        if self.peek()?.is_some() {
            let error = JsonError::Malformed("text follows the document".into());
            return Err(error.message_at(self.offset()));
        }
        Ok(())
    }

    /// Consumes the comma before the next member, or the bracket that closes the object or array.
    fn has_more(&mut self, closing_bracket: u8) -> Result<bool> {
        let is_first = std::mem::take(&mut self.is_at_first_member);
        if self.peek()? == Some(closing_bracket) {
            self.position += 1;
            return Ok(false);
        }
        if !is_first {
            self.expect(b',')?;
        }
        Ok(true)
    }

    fn expect(&mut self, expected: u8) -> Result<()> {
        match self.peek()? {
            Some(next) if next == expected => self.position += 1,
            Some(_) => return Err(JsonError::expected(expected).message_at(self.offset())),
            None => return Err(JsonError::UnexpectedEnd.message_at(self.offset())),
        }
        Ok(())
    }

    /// Skips white space and returns the next byte, or `None` at the end of the input.
    fn peek(&mut self) -> Result<Option<u8>> {
        loop {
            match self.buffer.get(self.position).copied() {
                Some(b' ' | b'\n' | b'\r' | b'\t') => self.position += 1,
                Some(byte) => return Ok(Some(byte)),
                None => {
                    if !self.read_chunk()? {
                        return Ok(None);
                    }
                }
            }
        }
    }

    /// Doubles the number of unread bytes in the buffer, as far as the input and the limit allow.
    fn grow_buffer(&mut self) -> Result<()> {
        let unread = self.buffer.len() - self.position;
        if unread >= MAX_VALUE_BYTES {
            return Err(JsonError::TooLarge.message_at(self.offset()));
        }
        if !self.read_chunk()? {
            return Err(JsonError::UnexpectedEnd.message_at(self.offset()));
        }
        while self.buffer.len() < MAX_VALUE_BYTES.min(2 * unread) {
            if !self.read_chunk()? {
                break;
            }
        }
        Ok(())
    }

    /// Discards the bytes that were read and appends a chunk. Returns false if no chunk is left.
    fn read_chunk(&mut self) -> Result<bool> {
        let Some(chunk) = self.chunks.next().transpose()? else { return Ok(false) };
        self.buffer.drain(..self.position);
        self.discarded += self.position as u64;
        self.position = 0;
        self.buffer.extend(chunk);
        Ok(true)
    }

    /// Returns the offset of the next unread byte in the document.
    fn offset(&self) -> u64 {
        self.discarded + self.position as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DOCUMENT: &str =
        r#" { "skip": [{"a": "]\"\\"}, 1], "n" : 12, "list": ["é\ud83d", "\\"], "none": {} } "#;

    fn read(document: &[u8], chunk_size: usize) -> Result<Vec<String>> {
        let mut stream = Stream::new(document.chunks(chunk_size).map(|chunk| Ok(chunk.to_vec())));
        let mut values = Vec::new();
        stream.begin_object()?;
        while let Some(key) = stream.next_key()? {
            match key.as_str() {
                "n" => values.push(stream.value::<u32>()?.to_string()),
                "list" => {
                    stream.begin_array()?;
                    while stream.next_item()? {
                        values.push(stream.value::<LossyStr>()?.replace('\u{fffd}', ""));
                    }
                }
                _ => stream.skip()?,
            }
        }
        stream.expect_end()?;
        Ok(values)
    }

    #[test]
    fn the_chunk_size_does_not_change_the_values() {
        for size in 1..=DOCUMENT.len() {
            let values = read(DOCUMENT.as_bytes(), size).unwrap();
            assert_eq!(values, ["12", "é", "\\"], "chunks of {size}");
        }
    }

    #[test]
    fn truncation_at_any_byte_is_reported() {
        for length in 0..DOCUMENT.trim_end().len() {
            let result = read(&DOCUMENT.as_bytes()[..length], 3);
            assert_eq!(result, Err(JsonError::UnexpectedEnd.message_at(0)), "{length} bytes");
        }
    }

    #[test]
    fn a_second_document_is_refused() {
        assert!(read(DOCUMENT.repeat(2).as_bytes(), 7).unwrap_err().contains("text follows"));
    }
}
