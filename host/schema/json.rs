//! Writes JSON that is safe to print in a terminal, a CI log or a markdown code block.

use crate::terminal::escape;
use serde::Serialize;
use std::io::{self, BufWriter, Write};

const BUFFER_SIZE: usize = 64 * 1024;

/// Writes pretty JSON that ends in a line feed.
///
/// Control characters are written as `\u` escapes. So is the second of two `#`, which could start
/// a CI command, and the second of two backticks, which could end a code block. All of these occur
/// only within strings, so every value stays the same.
pub fn write_json(output: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    let output = BufWriter::with_capacity(BUFFER_SIZE, output);
    let mut escaping = EscapingWriter { output, previous: None };
    serde_json::to_writer_pretty(&mut escaping, value)?;
    escaping.write_all(b"\n")?;
    escaping.flush()
}

/// The text that [`write_json`] writes.
pub fn to_json(value: &impl Serialize) -> String {
    let mut json = Vec::new();
    write_json(&mut json, value).expect("every key is a string");
    String::from_utf8(json).expect("JSON is UTF-8")
}

/// Escapes what serde_json writes, which always consists of whole characters.
struct EscapingWriter<'a> {
    output: BufWriter<&'a mut dyn Write>,
    /// The last character, if it was written as it is.
    previous: Option<char>,
}

impl Write for EscapingWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // serde_json has already escaped the control characters below the space.
        if bytes.iter().all(|byte| *byte <= b'~' && !matches!(byte, b'#' | b'`')) {
            self.previous = bytes.last().map(|byte| char::from(*byte)).or(self.previous);
            self.output.write_all(bytes)?;
            return Ok(bytes.len());
        }
        for character in str::from_utf8(bytes).map_err(io::Error::other)?.chars() {
            let is_doubled = matches!(character, '#' | '`') && self.previous == Some(character);
            if is_doubled || (character != '\n' && escape::is_control(character)) {
                write!(self.output, "\\u{:04x}", character as u32)?;
                self.previous = None;
            } else {
                self.output.write_all(character.encode_utf8(&mut [0; 4]).as_bytes())?;
                self.previous = Some(character);
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escaping_keeps_the_value() {
        let text = "##[error] ``` \u{202e}\u{7f}";
        let json = to_json(&text);
        assert!(
            !json.contains("##") && !json.contains("``") && !json.contains('\u{202e}'),
            "{json}"
        );
        assert_eq!(serde_json::from_str::<String>(&json).unwrap(), text);
    }

    #[test]
    fn only_a_character_that_directly_follows_its_like_is_escaped() {
        assert_eq!(to_json(&"###\"#é`a`"), "\"#\\u0023#\\\"#é`a`\"\n");
    }
}
