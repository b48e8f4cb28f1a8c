//! Walks a JSON document of any size, holding one value of it at a time.

use crate::{Result, input};
use serde::de::{Deserialize, Deserializer, IgnoredAny, Visitor};
use std::{borrow::Cow, fmt};

const CUT_OFF: &str = "the JSON is cut off; run the engine again, and keep the file only after it has ended";

pub struct Stream<'a> {
    chunks: Box<dyn Iterator<Item = Result<Vec<u8>>> + 'a>,
    window: Vec<u8>,
    /// The next unread byte of the window.
    at: usize,
    /// How many bytes came before the window.
    dropped: u64,
    /// An object or array was just entered, so no comma is due.
    entered: bool,
}

impl<'a> Stream<'a> {
    pub fn new(chunks: impl Iterator<Item = Result<Vec<u8>>> + 'a) -> Self {
        Self { chunks: Box::new(chunks), window: Vec::new(), at: 0, dropped: 0, entered: false }
    }

    pub fn open(path: &str) -> Result<Self> {
        Ok(Self::new(input::chunks(path)?))
    }

    /// Steps into an object, whose members `next_key` then gives.
    pub fn object(&mut self) -> Result<()> {
        self.expect(b'{').inspect(|()| self.entered = true)
    }

    /// Steps into an array, whose items `next_item` then announces.
    pub fn array(&mut self) -> Result<()> {
        self.expect(b'[').inspect(|()| self.entered = true)
    }

    /// None at the end of the object. Otherwise the member's value is next.
    pub fn next_key(&mut self) -> Result<Option<String>> {
        if !self.has_more(b'}')? {
            return Ok(None);
        }
        let key = self.value::<Text>()?.into();
        self.expect(b':')?;
        Ok(Some(key))
    }

    pub fn next_item(&mut self) -> Result<bool> {
        self.has_more(b']')
    }

    /// Whether another document follows, as in JSON Lines.
    pub fn next_document(&mut self) -> Result<bool> {
        Ok(self.peek()?.is_some())
    }

    pub fn value<'s, T: Deserialize<'s>>(&'s mut self) -> Result<T> {
        let length = self.measure(true)?;
        let start = self.dropped + self.at as u64;
        self.at += length;
        serde_json::from_slice(&self.window[self.at - length..self.at]).map_err(|error| {
            let error = error.to_string();
            malformed(error.rsplit_once(" at line ").map_or(&error, |(cause, _)| cause), start)
        })
    }

    pub fn skip(&mut self) -> Result<()> {
        let length = self.measure(false)?;
        self.at += length;
        Ok(())
    }

    /// Checks that nothing follows the document, as a second report appended to the first would.
    pub fn end(&mut self) -> Result<()> {
        self.peek()?.map_or(Ok(()), |_| Err(self.unexpected("text follows the document")))
    }

    fn has_more(&mut self, close: u8) -> Result<bool> {
        let is_first = std::mem::take(&mut self.entered);
        if self.peek()? == Some(close) {
            self.at += 1;
            return Ok(false);
        }
        if is_first { Ok(true) } else { self.expect(b',').map(|()| true) }
    }

    fn expect(&mut self, wanted: u8) -> Result<()> {
        if self.peek()?.ok_or(CUT_OFF)? != wanted {
            return Err(self.unexpected(&format!("expected `{}`", wanted as char)));
        }
        self.at += 1;
        Ok(())
    }

    fn peek(&mut self) -> Result<Option<u8>> {
        loop {
            match self.window.get(self.at).copied() {
                Some(byte) if byte.is_ascii_whitespace() => self.at += 1,
                Some(byte) => return Ok(Some(byte)),
                None if self.refill()? => {}
                None => return Ok(None),
            }
        }
    }

    /// How far the next value reaches past `at`. Unless it is to be kept, its start leaves the window on the way.
    fn measure(&mut self, keep: bool) -> Result<usize> {
        let is_scalar = !b"\"[{".contains(&self.peek()?.ok_or(CUT_OFF)?);
        let (mut length, mut depth, mut in_string) = (0, 0_usize, false);
        loop {
            let rest = self.window.get(self.at + length..).unwrap_or_default();
            let next = match (is_scalar, in_string) {
                (true, _) => rest.iter().position(|byte| b",]} \t\r\n".contains(byte)),
                (_, true) => memchr::memchr2(b'"', b'\\', rest),
                _ => rest.iter().position(|byte| matches!(byte, b'"' | b'[' | b']' | b'{' | b'}')),
            };
            let Some(next) = next else {
                length += rest.len();
                if !keep {
                    let passed = length.min(self.window.len() - self.at);
                    (self.at, length) = (self.at + passed, length - passed);
                }
                if self.refill()? {
                    continue;
                }
                return Err(CUT_OFF.into());
            };
            if is_scalar {
                return Ok(length + next);
            }
            length += next + 1;
            match rest[next] {
                b'\\' => length += 1,
                b'"' => in_string = !in_string,
                b'[' | b'{' => depth += 1,
                _ => depth -= 1,
            }
            if depth == 0 && !in_string {
                return Ok(length);
            }
        }
    }

    fn refill(&mut self) -> Result<bool> {
        let Some(chunk) = self.chunks.next().transpose()? else { return Ok(false) };
        self.window.drain(..self.at);
        self.dropped += std::mem::take(&mut self.at) as u64;
        self.window.extend(chunk);
        Ok(true)
    }

    fn unexpected(&self, cause: &str) -> String {
        malformed(cause, self.dropped + self.at as u64)
    }
}

fn malformed(cause: &str, offset: u64) -> String {
    format!("the JSON is malformed from byte {offset} ({cause}); pass the file as the engine wrote it")
}

/// The start of a file, to recognise a report by even if it is damaged.
pub struct Head(String);

impl Head {
    pub fn of(file: &str) -> Self {
        Self(input::head(file))
    }

    /// Whether it has this key at any depth, and is no markup. Within a string, the quotes would be escaped.
    pub fn has(&self, key: &str) -> bool {
        !self.0.trim_start().starts_with('<')
            && self.0.split(&format!("\"{key}\"")).skip(1).any(|rest| rest.trim_start().starts_with(':'))
    }

    /// Whether the file starts like this, white space aside, and ends too early to show more.
    pub fn breaks_off_near(&self, start: &str) -> bool {
        // Less than this is the start of too many documents.
        const TELLING: usize = 5;
        let is_cut = || serde_json::from_str::<IgnoredAny>(&self.0).is_err_and(|error| error.is_eof());
        let letters = || self.0.bytes().filter(|letter| !letter.is_ascii_whitespace());
        self.0.len() < input::HEAD as usize
            && letters().zip(start.bytes()).all(|(found, wanted)| found == wanted)
            && letters().count() >= TELLING
            && is_cut()
    }
}

/// An error unless a total that a report states is that of the mutants that it lists.
pub fn check_total(name: &str, stated: u64, listed: u64) -> Result<()> {
    if stated == listed {
        return Ok(());
    }
    Err(format!("its `{name}` is {stated}, but its mutants add up to {listed}; pass the file as the engine wrote it"))
}

/// A string that may hold half a surrogate pair, as JavaScript's may and `String` refuses.
#[derive(Default)]
pub struct Text<'a>(pub Cow<'a, str>);

impl From<Text<'_>> for String {
    fn from(text: Text) -> Self {
        text.0.into_owned()
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Text<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Lossy;
        impl<'de> Visitor<'de> for Lossy {
            type Value = Cow<'de, str>;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a string")
            }

            fn visit_borrowed_bytes<E>(self, bytes: &'de [u8]) -> Result<Self::Value, E> {
                Ok(String::from_utf8_lossy(bytes))
            }

            fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Self::Value, E> {
                Ok(String::from_utf8_lossy(bytes).into_owned().into())
            }
        }
        deserializer.deserialize_bytes(Lossy).map(Text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DOCUMENT: &str = r#" { "skip": [{"a": "]\"\\"}, 1], "n" : 12, "list": ["é\ud83d", "\\"], "none": {} } "#;

    fn read(document: &[u8], chunk_size: usize) -> Result<Vec<String>> {
        let mut stream = Stream::new(document.chunks(chunk_size).map(|chunk| Ok(chunk.to_vec())));
        let mut seen = Vec::new();
        stream.object()?;
        while let Some(key) = stream.next_key()? {
            match key.as_str() {
                "n" => seen.push(stream.value::<u32>()?.to_string()),
                "list" => {
                    stream.array()?;
                    while stream.next_item()? {
                        seen.push(stream.value::<Text>()?.0.replace('\u{fffd}', ""));
                    }
                }
                _ => stream.skip()?,
            }
        }
        stream.end().map(|()| seen)
    }

    #[test]
    fn where_chunks_end_changes_nothing() {
        for size in 1..=DOCUMENT.len() {
            assert_eq!(read(DOCUMENT.as_bytes(), size).unwrap(), ["12", "é", "\\"], "chunks of {size}");
        }
    }

    #[test]
    fn every_cut_is_noticed() {
        for length in 0..DOCUMENT.trim_end().len() {
            assert_eq!(read(&DOCUMENT.as_bytes()[..length], 3), Err(CUT_OFF.into()), "{length} bytes");
        }
    }

    #[test]
    fn a_second_document_is_refused() {
        assert!(read(DOCUMENT.repeat(2).as_bytes(), 7).unwrap_err().contains("text follows"));
    }
}
