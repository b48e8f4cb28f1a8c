//! Walks a JSON document of any size, holding one value of it at a time.

mod borrowed;
mod cursor;
mod fault;
mod head;
mod scan;

pub use borrowed::{Raw, Text};
pub use head::Head;

use crate::{Result, input};
use cursor::Cursor;
use fault::Fault;
use serde::de::{Deserialize, DeserializeOwned, IgnoredAny};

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

    /// Most values lie within the window. One that does not is read again, each time with twice as much at hand.
    pub fn value<'s, T: Deserialize<'s>>(&'s mut self) -> Result<T> {
        loop {
            // SAFETY: the window changes only after a try has failed, and a fault borrows nothing from it. The borrow
            // checker cannot tell, since a try that succeeds borrows it for all of `'s`.
            let window: &'s [u8] = unsafe { &*std::ptr::from_ref(self.window.as_slice()) };
            let mut cursor = Cursor::new(&window[..window.len().min(self.at + input::LARGEST_VALUE)], self.at);
            match T::deserialize(&mut cursor) {
                Ok(value) => {
                    self.at = cursor.at;
                    return Ok(value);
                }
                Err(Fault::RanOut) => self.widen()?,
                Err(fault) => return Err(fault.at(self.dropped + cursor.at as u64)),
            }
        }
    }

    /// An array that is read item by item, so that it may be larger than one value may.
    pub fn items<T: DeserializeOwned>(&mut self) -> Result<Vec<T>> {
        self.array()?;
        std::iter::from_fn(|| self.next_item().and_then(|has| has.then(|| self.value()).transpose()).transpose())
            .collect()
    }

    /// An array or an object leaves the window on the way, so it may be of any size.
    pub fn skip(&mut self) -> Result<()> {
        if !matches!(self.peek()?, Some(b'[' | b'{')) {
            return self.value::<IgnoredAny>().map(drop);
        }
        let (mut skipper, start) = (scan::Skipper::default(), self.offset());
        loop {
            if let Some(length) = skipper.feed(&self.window[self.at..]).map_err(|fault| fault.at(start))? {
                self.at += length;
                return Ok(());
            }
            self.at = self.window.len();
            if !self.refill()? {
                return Err(Fault::RanOut.at(start));
            }
        }
    }

    /// Checks that nothing follows the document, as a second report appended to the first would.
    pub fn end(&mut self) -> Result<()> {
        self.peek()?.map_or(Ok(()), |_| Err(Fault::Malformed("text follows the document".into()).at(self.offset())))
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
        match self.peek()? {
            Some(next) if next == wanted => self.at += 1,
            Some(_) => return Err(Fault::expected(wanted).at(self.offset())),
            None => return Err(Fault::RanOut.at(self.offset())),
        }
        Ok(())
    }

    fn peek(&mut self) -> Result<Option<u8>> {
        loop {
            match self.window.get(self.at).copied() {
                Some(b' ' | b'\n' | b'\r' | b'\t') => self.at += 1,
                Some(byte) => return Ok(Some(byte)),
                None if self.refill()? => {}
                None => return Ok(None),
            }
        }
    }

    fn widen(&mut self) -> Result<()> {
        let held = self.window.len() - self.at;
        if held >= input::LARGEST_VALUE {
            return Err(Fault::TooLarge.at(self.offset()));
        } else if !self.refill()? {
            return Err(Fault::RanOut.at(self.offset()));
        }
        while self.window.len() < input::LARGEST_VALUE.min(2 * held) && self.refill()? {}
        Ok(())
    }

    /// Drops what has been read and adds a chunk, if there is one.
    fn refill(&mut self) -> Result<bool> {
        let Some(chunk) = self.chunks.next().transpose()? else { return Ok(false) };
        self.window.drain(..self.at);
        self.dropped += std::mem::take(&mut self.at) as u64;
        self.window.extend(chunk);
        Ok(true)
    }

    fn offset(&self) -> u64 {
        self.dropped + self.at as u64
    }
}

/// An error unless a total that a report states is that of the mutants that it lists.
pub fn check_total(name: &str, stated: u64, listed: u64) -> Result<()> {
    if stated == listed {
        return Ok(());
    }
    Err(format!("its `{name}` is {stated}, but its mutants add up to {listed}; pass the file as the engine wrote it"))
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
            assert_eq!(read(&DOCUMENT.as_bytes()[..length], 3), Err(Fault::RanOut.at(0)), "{length} bytes");
        }
    }

    #[test]
    fn a_second_document_is_refused() {
        assert!(read(DOCUMENT.repeat(2).as_bytes(), 7).unwrap_err().contains("text follows"));
    }
}
