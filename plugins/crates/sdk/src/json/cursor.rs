//! Reads a value for serde from bytes that may end before it does.
//!
//! It does itself what reports mostly consist of: objects, arrays, plain strings and small numbers. Whatever has
//! subtle rules, such as an escape or a fraction, it measures and hands to `serde_json`.
//!
//! The host looks at the clock on each turn of a loop and each call, so the usual cases are met without either.

use super::scan::{self, Skipper};
use super::{Fault, borrowed};
use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::de::SliceRead;

type Result<T> = std::result::Result<T, Fault>;

pub struct Cursor<'a> {
    bytes: &'a [u8],
    pub at: usize,
    depth: u32,
}

impl<'a> Cursor<'a> {
    pub fn new(bytes: &'a [u8], at: usize) -> Self {
        Self { bytes, at, depth: 0 }
    }

    /// The next byte that is not white space.
    #[inline(always)]
    fn peek(&mut self) -> Result<u8> {
        match self.bytes.get(self.at) {
            Some(&byte) if byte > b' ' => Ok(byte),
            _ => self.peek_past_space(),
        }
    }

    #[inline(never)]
    fn peek_past_space(&mut self) -> Result<u8> {
        loop {
            match *self.bytes.get(self.at).ok_or(Fault::RanOut)? {
                b' ' | b'\n' | b'\r' | b'\t' => self.at += 1,
                byte => return Ok(byte),
            }
        }
    }

    #[inline(always)]
    fn expect(&mut self, wanted: u8) -> Result<()> {
        if self.peek()? != wanted {
            return Err(Fault::expected(wanted));
        }
        self.at += 1;
        Ok(())
    }

    /// The contents of the next value, if it is a string of ASCII without escapes.
    #[inline(always)]
    fn plain_string(&mut self) -> Result<Option<&'a str>> {
        if self.peek()? != b'"' {
            return Ok(None);
        }
        let rest = &self.bytes[self.at + 1..];
        let (length, true) = scan::string(rest)? else { return Ok(None) };
        self.at += length + 2;
        // SAFETY: ASCII is UTF-8.
        Ok(Some(unsafe { str::from_utf8_unchecked(&rest[..length]) }))
    }

    /// The next value, if it is a whole number of up to seven digits.
    #[inline(always)]
    fn small_number(&mut self) -> Option<u32> {
        let bytes = self.bytes[self.at..].first_chunk()?;
        let digits = u64::from_le_bytes(*bytes) ^ 0x3030_3030_3030_3030;
        let others = (digits | digits.wrapping_add(0x7676_7676_7676_7676)) & 0x8080_8080_8080_8080;
        let length = others.trailing_zeros() as usize / 8;
        if !(1..8).contains(&length) || !ends_scalar(bytes[length]) || (length > 1 && bytes[0] == b'0') {
            return None;
        }
        self.at += length;
        // With zeros in front, neighbours are joined: digits to pairs, pairs to fours, and those to the number.
        let digits = digits << (64 - 8 * length);
        let pairs = (digits * 10 + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
        let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
        Some(fours.wrapping_mul(10_000).wrapping_add(fours >> 32) as u32)
    }

    /// Passes over the next value, and gives its bytes.
    #[inline(always)]
    fn raw(&mut self) -> Result<&'a [u8]> {
        let (first, rest) = (self.peek()?, &self.bytes[self.at..]);
        let length = match first {
            b'"' => Some(scan::string(&rest[1..])?.0 + 2),
            b'[' | b'{' => Skipper::default().feed(rest)?,
            b'-' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' => rest.iter().position(|byte| ends_scalar(*byte)),
            _ => return Err(Fault::Malformed("expected value".into())),
        };
        let value = &rest[..length.ok_or(Fault::RanOut)?];
        self.at += value.len();
        Ok(value)
    }

    #[inline(never)]
    fn hand_over<T>(
        &mut self,
        read: impl FnOnce(&mut serde_json::Deserializer<SliceRead<'a>>) -> serde_json::Result<T>,
    ) -> Result<T> {
        let mut reader = serde_json::Deserializer::from_slice(self.raw()?);
        read(&mut reader).and_then(|value| reader.end().map(|()| value)).map_err(|error| {
            let error = error.to_string();
            Fault::Malformed(error.rsplit_once(" at line ").map_or(&*error, |(cause, _)| cause).into())
        })
    }

    #[inline(always)]
    fn within<T>(&mut self, close: u8, visit: impl FnOnce(Members<'_, 'a>) -> Result<T>) -> Result<T> {
        if self.depth == scan::DEEPEST {
            return Err(Fault::TooDeep);
        }
        (self.at, self.depth) = (self.at + 1, self.depth + 1);
        let value = visit(Members { cursor: self, is_first: true })?;
        self.depth -= 1;
        self.expect(close).map(|()| value)
    }
}

fn ends_scalar(byte: u8) -> bool {
    matches!(byte, b',' | b']' | b'}' | b' ' | b'\n' | b'\r' | b'\t')
}

impl<'a> Deserializer<'a> for &mut Cursor<'a> {
    type Error = Fault;

    #[inline]
    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        match self.peek()? {
            b'{' => return self.within(b'}', |members| visitor.visit_map(members)),
            b'[' => return self.within(b']', |items| visitor.visit_seq(items)),
            _ => {}
        }
        if let Some(number) = self.small_number() {
            return visitor.visit_u64(number.into());
        }
        match self.plain_string()? {
            Some(text) => visitor.visit_borrowed_str(text),
            None => self.hand_over(|json| json.deserialize_any(visitor)),
        }
    }

    #[inline]
    fn deserialize_bytes<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        match self.plain_string()? {
            Some(text) => visitor.visit_borrowed_str(text),
            None => self.hand_over(|json| json.deserialize_bytes(visitor)),
        }
    }

    #[inline]
    fn deserialize_identifier<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_bytes(visitor)
    }

    #[inline]
    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        if self.peek()? == b'n' {
            self.hand_over(|json| json.deserialize_option(visitor))
        } else {
            visitor.visit_some(self)
        }
    }

    #[inline]
    fn deserialize_ignored_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        self.raw().and_then(|_| visitor.visit_unit())
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'a>>(self, name: &'static str, visitor: V) -> Result<V::Value> {
        if name == borrowed::RAW {
            visitor.visit_borrowed_bytes(self.raw()?)
        } else {
            visitor.visit_newtype_struct(self)
        }
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        self.hand_over(|json| json.deserialize_enum(name, variants, visitor))
    }

    serde::forward_to_deserialize_any! {
        <V: Visitor<'a>>
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string byte_buf
        unit unit_struct seq tuple tuple_struct map struct
    }
}

/// What an object or an array holds.
struct Members<'c, 'a> {
    cursor: &'c mut Cursor<'a>,
    is_first: bool,
}

impl Members<'_, '_> {
    #[inline(always)]
    fn has_more(&mut self, close: u8) -> Result<bool> {
        if self.cursor.peek()? == close {
            return Ok(false);
        }
        if std::mem::take(&mut self.is_first) { Ok(true) } else { self.cursor.expect(b',').map(|()| true) }
    }
}

impl<'a> SeqAccess<'a> for Members<'_, 'a> {
    type Error = Fault;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        if self.has_more(b']')? { seed.deserialize(&mut *self.cursor).map(Some) } else { Ok(None) }
    }
}

impl<'a> MapAccess<'a> for Members<'_, 'a> {
    type Error = Fault;

    #[inline]
    fn next_key_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        if !self.has_more(b'}')? {
            return Ok(None);
        } else if self.cursor.peek()? != b'"' {
            return Err(Fault::expected(b'"'));
        }
        seed.deserialize(&mut *self.cursor).map(Some)
    }

    #[inline]
    fn next_value_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<S::Value> {
        self.cursor.expect(b':')?;
        seed.deserialize(&mut *self.cursor)
    }
}
