//! Values that borrow from the stream's buffer, so that reading them copies nothing.

use super::cursor::Cursor;
use serde::de::{Deserialize, Deserializer, Error, Visitor};
use std::{borrow::Cow, fmt, ops::Deref};

/// [`RawValue`] deserialises as a newtype with this name, which makes the cursor return raw bytes.
pub const RAW_VALUE_NAME: &str = "$mutjury::raw";

/// A JSON string in which invalid Unicode becomes U+FFFD. JavaScript can write half a surrogate
/// pair, which `String` would refuse.
#[derive(Default)]
pub struct LossyStr<'a>(pub Cow<'a, str>);

/// The unparsed bytes of a JSON value. Use this for a large value that is rarely needed.
#[derive(Clone, Copy)]
pub struct RawValue<'a>(pub &'a [u8]);

impl<'a> RawValue<'a> {
    /// Parses the value, or returns `None` if it is not a `T`.
    pub fn parse<T: Deserialize<'a>>(self) -> Option<T> {
        T::deserialize(&mut Cursor::new(self.0, 0)).ok()
    }
}

impl Deref for LossyStr<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl From<LossyStr<'_>> for String {
    #[inline(always)]
    fn from(text: LossyStr) -> Self {
        text.0.into_owned()
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for LossyStr<'a> {
    #[inline(always)]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_bytes(LossyStrVisitor).map(LossyStr)
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for RawValue<'a> {
    #[inline(always)]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(RAW_VALUE_NAME, RawValueVisitor).map(RawValue)
    }
}

struct LossyStrVisitor;

impl<'de> Visitor<'de> for LossyStrVisitor {
    type Value = Cow<'de, str>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a string")
    }

    fn visit_borrowed_str<E: Error>(self, text: &'de str) -> Result<Self::Value, E> {
        Ok(text.into())
    }

    fn visit_borrowed_bytes<E: Error>(self, bytes: &'de [u8]) -> Result<Self::Value, E> {
        Ok(crate::input::utf8_lossy(bytes))
    }

    fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<Self::Value, E> {
        Ok(crate::input::utf8_lossy(bytes).into_owned().into())
    }
}

struct RawValueVisitor;

impl<'de> Visitor<'de> for RawValueVisitor {
    type Value = &'de [u8];

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a value that is read from a stream")
    }

    fn visit_borrowed_bytes<E: Error>(self, bytes: &'de [u8]) -> Result<Self::Value, E> {
        Ok(bytes)
    }
}
