//! Guesses from the start of a file why nothing recognised it, so that the error can give a remedy.

use super::decode_all;
use crate::diagnostics::UnreadableFormat;
use regex::Regex;
use std::{fs, io::Read, path::Path};

const BYTES_EXAMINED: u64 = 4096;

/// These patterns are for decoded text, in which U+FFFD replaces each byte that is not UTF-8.
const SIGNATURES: [(UnreadableFormat, &str); 5] = [
    (UnreadableFormat::Compressed, r"^(PK\x03\x04|\x1f\x{fffd}|\(\x{fffd}/\x{fffd}|\x{fffd}7zXZ)"),
    (UnreadableFormat::LfsPointer, r"^version https://git-lfs"),
    (UnreadableFormat::Utf16WithoutMark, r"^\x00?([^\x00]\x00){4}"),
    (UnreadableFormat::Timestamps, r"^([^\t\n]*\t){0,2}\[?[0-9]{4}-[0-9]{2}-[0-9]{2}[T ][0-9]{2}:"),
    (UnreadableFormat::Colour, r"\x1b\[[0-9;]*m"),
];

pub fn sniff_file(file: &Path) -> Option<UnreadableFormat> {
    let start = fs::File::open(file).ok()?.take(BYTES_EXAMINED);
    sniff_text(&decode_all(start).ok()?)
}

pub fn sniff_text(text: &str) -> Option<UnreadableFormat> {
    for (format, signature) in SIGNATURES {
        if Regex::new(signature).expect("the signatures are valid").is_match(text) {
            return Some(format);
        }
    }
    None
}
