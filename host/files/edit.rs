//! Adds text to a file that people maintain, and keeps its other bytes and its kind of line end.

use super::decode_all;
use std::path::Path;
use std::{fs, io};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The content of a text file while it is edited. It need not be valid UTF-8.
#[derive(Default)]
pub struct EditedFile {
    bytes: Vec<u8>,
}

impl EditedFile {
    /// A missing file is empty. A file in UTF-16 becomes UTF-8, which is all that TOML allows.
    pub fn read(file: &Path) -> io::Result<Self> {
        let bytes = match fs::read(file) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            read => read?,
        };
        if matches!(bytes[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) {
            return Ok(Self { bytes: decode_all(bytes.as_slice())?.into() });
        }
        Ok(Self { bytes })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The text without a byte-order mark.
    pub fn text(&self) -> String {
        String::from_utf8_lossy(self.without_mark()).into()
    }

    /// Appends whole lines, after one empty line.
    pub fn append(&mut self, lines: &str) {
        let gap = match self.text().replace('\r', "") {
            text if text.is_empty() || text.ends_with("\n\n") => "",
            text if text.ends_with('\n') => "\n",
            _ => "\n\n",
        };
        let added = self.with_own_line_ends(&format!("{gap}{lines}"));
        self.bytes.extend(added);
    }

    /// Inserts whole lines after a line that is not the last, counted from 1.
    pub fn insert_after_line(&mut self, line: u32, lines: &str) {
        let before = self.bytes.split_inclusive(|byte| *byte == b'\n').take(line as usize);
        let position: usize = before.map(<[u8]>::len).sum();
        let added = self.with_own_line_ends(lines);
        self.bytes.splice(position..position, added);
    }

    /// Replaces all of the text.
    pub fn replace(&mut self, text: &str) {
        let new = self.with_own_line_ends(text);
        self.bytes.truncate(self.bytes.len() - self.without_mark().len());
        self.bytes.extend(new);
    }

    fn without_mark(&self) -> &[u8] {
        self.bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&self.bytes)
    }

    fn with_own_line_ends(&self, text: &str) -> Vec<u8> {
        if self.bytes.windows(2).any(|pair| pair == b"\r\n") {
            text.replace("\r\n", "\n").replace('\n', "\r\n").into()
        } else {
            text.into()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edited(bytes: &[u8], edit: impl FnOnce(&mut EditedFile)) -> Vec<u8> {
        let mut file = EditedFile { bytes: bytes.into() };
        edit(&mut file);
        file.bytes
    }

    #[test]
    fn appended_lines_come_after_all_of_the_text_and_one_empty_line() {
        assert_eq!(edited(b"", |file| file.append("b\n")), b"b\n");
        for old in ["a", "a\n", "a\n\n"] {
            assert_eq!(edited(old.as_bytes(), |file| file.append("b\n")), b"a\n\nb\n");
        }
    }

    #[test]
    fn every_edit_keeps_the_mark_and_the_line_ends_and_an_addition_keeps_invalid_bytes() {
        let old = b"\xef\xbb\xbfa\r\n\xe9\r\n";
        assert_eq!(edited(old, |file| file.append("b\n")), b"\xef\xbb\xbfa\r\n\xe9\r\n\r\nb\r\n");
        assert_eq!(
            edited(old, |file| file.insert_after_line(1, "b\n")),
            b"\xef\xbb\xbfa\r\nb\r\n\xe9\r\n"
        );
        assert_eq!(edited(old, |file| file.replace("b\n")), b"\xef\xbb\xbfb\r\n");
    }
}
