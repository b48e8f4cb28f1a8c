//! A serde deserialiser for a buffer that may end before the value does.
//!
//! The cursor itself parses what reports mostly consist of: objects, arrays, plain strings and
//! small numbers. For a value with subtle rules, such as an escape or a fraction, the cursor only
//! finds the end and lets `serde_json` parse it.
//!
//! The host checks the plugin's deadline at each function call and each loop iteration. The common
//! cases are therefore inlined and have no loops.

use super::scan::{self, Skipper, StringContents};
use super::{borrowed, error::JsonError};
use serde::de::{Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::de::SliceRead;
use std::marker::PhantomData;

type Result<T> = std::result::Result<T, JsonError>;

/// Reads one value from a buffer, starting at `position`.
pub struct Cursor<'a> {
    bytes: &'a [u8],
    /// The index of the next unread byte.
    pub position: usize,
    depth: u32,
}

impl<'a> Cursor<'a> {
    pub fn new(bytes: &'a [u8], position: usize) -> Self {
        Self { bytes, position, depth: 0 }
    }

    /// Skips white space and returns the next byte, without consuming it.
    #[inline(always)]
    fn peek(&mut self) -> Result<u8> {
        match self.bytes.get(self.position) {
            Some(&byte) if byte > b' ' => Ok(byte),
            _ => self.peek_after_white_space(),
        }
    }

    #[inline(never)]
    fn peek_after_white_space(&mut self) -> Result<u8> {
        loop {
            match *self.bytes.get(self.position).ok_or(JsonError::UnexpectedEnd)? {
                b' ' | b'\n' | b'\r' | b'\t' => self.position += 1,
                byte => return Ok(byte),
            }
        }
    }

    #[inline(always)]
    fn expect(&mut self, expected: u8) -> Result<()> {
        if self.peek()? != expected {
            return Err(JsonError::expected(expected));
        }
        self.position += 1;
        Ok(())
    }

    /// Consumes the next value if it is an ASCII string without escapes, and returns its contents.
    #[inline(always)]
    fn plain_string(&mut self) -> Result<Option<&'a str>> {
        if self.peek()? != b'"' {
            return Ok(None);
        }
        let rest = &self.bytes[self.position + 1..];
        let StringContents { length, is_plain } = scan::string(rest)?;
        if !is_plain {
            return Ok(None);
        }
        self.position += length + 2;
        // SAFETY: a plain string is ASCII, which is valid UTF-8.
        Ok(Some(unsafe { str::from_utf8_unchecked(&rest[..length]) }))
    }

    /// Consumes the next value if it is an unsigned integer of up to seven digits. Eight bytes are
    /// processed at once, as one `u64`.
    #[inline(always)]
    fn small_number(&mut self) -> Option<u32> {
        let bytes = self.bytes[self.position..].first_chunk()?;
        // The XOR turns each digit into its value. Any other byte is then at least 10, so adding
        // 0x76 sets its top bit, unless that is set already.
        let digits = u64::from_le_bytes(*bytes) ^ 0x3030_3030_3030_3030;
        let non_digits =
            (digits | digits.wrapping_add(0x7676_7676_7676_7676)) & 0x8080_8080_8080_8080;
        let length = non_digits.trailing_zeros() as usize / 8;
        if !(1..8).contains(&length)
            || !ends_scalar(bytes[length])
            || (length > 1 && bytes[0] == b'0')
        {
            return None;
        }
        self.position += length;
        // The shift pads the number to eight digits with leading zeros. Adjacent digits are then
        // combined into pairs, the pairs into groups of four, and those into the number.
        let digits = digits << (64 - 8 * length);
        let pairs = (digits * 10 + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
        let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
        Some(fours.wrapping_mul(10_000).wrapping_add(fours >> 32) as u32)
    }

    /// Consumes the next value without parsing it, and returns its bytes.
    #[inline(always)]
    fn raw_value(&mut self) -> Result<&'a [u8]> {
        let first = self.peek()?;
        let rest = &self.bytes[self.position..];
        let length = match first {
            b'"' => Some(scan::string(&rest[1..])?.length + 2),
            b'[' | b'{' => Skipper::default().feed(rest)?,
            b'-' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' => {
                rest.iter().position(|byte| ends_scalar(*byte))
            }
            _ => return Err(JsonError::Malformed("expected value".into())),
        };
        let value = &rest[..length.ok_or(JsonError::UnexpectedEnd)?];
        self.position += value.len();
        Ok(value)
    }

    /// Consumes the next value and lets `serde_json` parse it.
    #[inline(never)]
    fn with_serde_json<T>(
        &mut self,
        read: impl FnOnce(&mut serde_json::Deserializer<SliceRead<'a>>) -> serde_json::Result<T>,
    ) -> Result<T> {
        let mut reader = serde_json::Deserializer::from_slice(self.raw_value()?);
        let value = read(&mut reader).map_err(without_location)?;
        reader.end().map_err(without_location)?;
        Ok(value)
    }

    /// Consumes the object or array that starts at the cursor. `visit` reads its members.
    #[inline(always)]
    fn read_container<T>(
        &mut self,
        closing_bracket: u8,
        visit: impl FnOnce(Members<'_, 'a>) -> Result<T>,
    ) -> Result<T> {
        if self.depth == scan::MAX_DEPTH {
            return Err(JsonError::TooDeep);
        }
        self.position += 1;
        self.depth += 1;
        let value = visit(Members { cursor: self, is_first: true })?;
        self.depth -= 1;
        self.expect(closing_bracket)?;
        Ok(value)
    }
}

/// Drops the line and column from an error, because they count from the start of one value.
#[cold]
fn without_location(error: serde_json::Error) -> JsonError {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
    JsonError::Malformed(cause.into())
}

/// Whether this byte can follow a number, `true`, `false` or `null`.
fn ends_scalar(byte: u8) -> bool {
    matches!(byte, b',' | b']' | b'}' | b' ' | b'\n' | b'\r' | b'\t')
}

impl<'a> Deserializer<'a> for &mut Cursor<'a> {
    type Error = JsonError;

    #[inline]
    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        match self.peek()? {
            b'{' => return self.read_container(b'}', |members| visitor.visit_map(members)),
            b'[' => return self.read_container(b']', |items| visitor.visit_seq(items)),
            _ => {}
        }
        if let Some(number) = self.small_number() {
            return visitor.visit_u64(number.into());
        }
        match self.plain_string()? {
            Some(text) => visitor.visit_borrowed_str(text),
            None => self.with_serde_json(|json| json.deserialize_any(visitor)),
        }
    }

    #[inline(always)]
    fn deserialize_u64<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        match self.small_number() {
            Some(number) => visitor.visit_u64(number.into()),
            None => self.deserialize_any(visitor),
        }
    }

    #[inline(always)]
    fn deserialize_struct<V: Visitor<'a>>(
        self,
        _name: &'static str,
        _fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        if self.peek()? == b'{' {
            return self.read_container(b'}', |members| visitor.visit_map(members));
        }
        self.deserialize_any(visitor)
    }

    #[inline(always)]
    fn deserialize_bytes<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        match self.plain_string()? {
            Some(text) => visitor.visit_borrowed_str(text),
            None => self.with_serde_json(|json| json.deserialize_bytes(visitor)),
        }
    }

    #[inline(always)]
    fn deserialize_identifier<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_bytes(visitor)
    }

    #[inline(always)]
    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        if self.peek()? == b'n' {
            self.with_serde_json(|json| json.deserialize_option(visitor))
        } else {
            visitor.visit_some(self)
        }
    }

    #[inline(always)]
    fn deserialize_ignored_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        self.raw_value()?;
        visitor.visit_unit()
    }

    #[inline(always)]
    fn deserialize_newtype_struct<V: Visitor<'a>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value> {
        if name == borrowed::RAW_VALUE_NAME {
            visitor.visit_borrowed_bytes(self.raw_value()?)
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
        self.with_serde_json(|json| json.deserialize_enum(name, variants, visitor))
    }

    serde::forward_to_deserialize_any! {
        <V: Visitor<'a>>
        bool i8 i16 i32 i64 i128 u8 u16 u32 u128 f32 f64 char str string byte_buf
        unit unit_struct seq tuple tuple_struct map
    }
}

/// Gives serde the members of an object or the items of an array.
struct Members<'c, 'a> {
    cursor: &'c mut Cursor<'a>,
    is_first: bool,
}

impl Members<'_, '_> {
    #[inline(always)]
    fn has_more(&mut self, closing_bracket: u8) -> Result<bool> {
        if self.cursor.peek()? == closing_bracket {
            return Ok(false);
        }
        if self.is_first {
            self.is_first = false;
        } else {
            self.cursor.expect(b',')?;
        }
        Ok(true)
    }
}

impl<'a> SeqAccess<'a> for Members<'_, 'a> {
    type Error = JsonError;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        if !self.has_more(b']')? {
            return Ok(None);
        }
        seed.deserialize(&mut *self.cursor).map(Some)
    }
}

impl<'a> MapAccess<'a> for Members<'_, 'a> {
    type Error = JsonError;

    #[inline(always)]
    fn next_key_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        if !self.has_more(b'}')? {
            return Ok(None);
        }
        if self.cursor.peek()? != b'"' {
            return Err(JsonError::expected(b'"'));
        }
        seed.deserialize(&mut *self.cursor).map(Some)
    }

    #[inline(always)]
    fn next_value_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<S::Value> {
        self.cursor.expect(b':')?;
        seed.deserialize(&mut *self.cursor)
    }

    /// This is serde's default, except that it is always inlined.
    #[inline(always)]
    fn next_value<V: Deserialize<'a>>(&mut self) -> Result<V> {
        self.next_value_seed(PhantomData)
    }
}
