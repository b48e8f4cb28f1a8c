//! Recognises a JSON report by its first bytes, which works even if the report is damaged.

use crate::input;
use serde::de::IgnoredAny;

/// Too many documents share their first few bytes for a shorter file to be recognised.
const MIN_RECOGNISABLE_BYTES: usize = 5;

/// The first 64 KiB of a file.
pub struct Head(String);

impl Head {
    /// Reads the start of a file of the input. The head is empty if the file cannot be read.
    pub fn read(file: &str) -> Self {
        Self(input::head(file))
    }

    pub fn text(&self) -> &str {
        &self.0
    }

    /// Whether the head has this key at any depth, and is not HTML or XML. Text inside a JSON
    /// string cannot be mistaken for the key, because its quotes would be escaped.
    pub fn has_key(&self, key: &str) -> bool {
        if self.0.trim_start().starts_with('<') {
            return false;
        }
        let quoted_key = format!("\"{key}\"");
        self.0.split(&quoted_key).skip(1).any(|after_key| after_key.trim_start().starts_with(':'))
    }

    /// Whether the file is JSON that is cut off within the head, and agrees with `start` as far as
    /// both go. White space is ignored. Such a file may end before the keys that identify it.
    pub fn is_truncated_and_starts_like(&self, start: &str) -> bool {
        if self.0.len() >= input::HEAD_BYTES as usize {
            return false;
        }
        let bytes = self.0.bytes().filter(|byte| !byte.is_ascii_whitespace());
        bytes.clone().zip(start.bytes()).all(|(found, expected)| found == expected)
            && bytes.count() >= MIN_RECOGNISABLE_BYTES
            && serde_json::from_str::<IgnoredAny>(&self.0).is_err_and(|error| error.is_eof())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_or_a_quotation_is_not_a_key() {
        assert!(Head(r#"{"a": {"key" : 1"#.into()).has_key("key"));
        for text in [r#"{"a": "key"}"#, r#"{"a": "\"key\": 1"}"#, r#"<p>{"key": 1}"#] {
            assert!(!Head(text.into()).has_key("key"), "{text}");
        }
    }

    #[test]
    fn a_truncated_file_is_recognised_from_five_bytes() {
        let is_recognised =
            |text: &str| Head(text.into()).is_truncated_and_starts_like("{\"stats\":");
        assert!(is_recognised("{ \"sta"));
        for text in ["{\"st", "{\"other", "{\"stats\":1}"] {
            assert!(!is_recognised(text), "{text}");
        }
    }
}
