//! Interned text. Reports can list millions of mutants, and most of their text repeats.

use foldhash::fast::RandomState;
use indexmap::IndexSet;
use std::borrow::Cow;
use std::num::NonZeroU32;

/// Stores each distinct string once.
#[derive(Debug, Default)]
pub struct Strings(IndexSet<Box<str>, RandomState>);

/// Refers to one string in [`Strings`]. It counts from 1, so that an `Option` of it needs no more
/// than four bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StringId(NonZeroU32);

impl Strings {
    pub fn get(&self, id: Option<StringId>) -> Option<&str> {
        let StringId(number) = id?;
        Some(&self.0[number.get() as usize - 1])
    }

    /// CRLF is stored as LF, so that a report from Windows gives the same result as any other.
    pub fn intern(&mut self, text: &str) -> StringId {
        let text = with_line_feeds(text);
        let index = match self.0.get_index_of(&*text) {
            Some(index) => index,
            None => self.0.insert_full(text.into()).0,
        };
        StringId(NonZeroU32::MIN.saturating_add(index as u32))
    }
}

/// Replaces each CRLF with LF.
pub fn with_line_feeds(text: &str) -> Cow<'_, str> {
    if text.contains('\r') { text.replace("\r\n", "\n").into() } else { text.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_that_differs_only_in_line_ends_is_stored_once() {
        let mut strings = Strings::default();
        let windows = strings.intern("a\r\nb");
        assert_eq!(strings.intern("a\nb"), windows);
        assert_ne!(strings.intern("a b"), windows);
        assert_eq!(strings.get(Some(windows)), Some("a\nb"));
    }
}
