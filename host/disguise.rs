//! What has been done to a file that is not recognised, where its start shows it.

use crate::tree;
use regex::Regex;
use std::{fs, io::Read, path::Path};

/// In bytes.
const START: u64 = 4096;

#[derive(Clone, Copy)]
pub enum Disguise {
    Packed,
    LfsPointer,
    /// UTF-16 without a byte-order mark.
    Wide,
    Timestamps,
    Colour,
}

/// For decoded text, in which U+FFFD stands for the bytes that were none.
const SIGNS: [(Disguise, &str); 5] = [
    (Disguise::Packed, r"^(PK\x03\x04|\x1f\x{fffd}|\(\x{fffd}/\x{fffd}|\x{fffd}7zXZ)"),
    (Disguise::LfsPointer, r"^version https://git-lfs"),
    (Disguise::Wide, r"^\x00?([^\x00]\x00){4}"),
    (Disguise::Timestamps, r"^([^\t\n]*\t){0,2}\[?[0-9]{4}-[0-9]{2}-[0-9]{2}[T ][0-9]{2}:"),
    (Disguise::Colour, r"\x1b\[[0-9;]*m"),
];

impl Disguise {
    pub fn of_file(file: &Path) -> Option<Self> {
        Self::of(&tree::decode_all(fs::File::open(file).ok()?.take(START)).ok()?)
    }

    pub fn of(text: &str) -> Option<Self> {
        let fits = |(_, sign): &(_, &str)| Regex::new(sign).expect("the signs are valid").is_match(text);
        SIGNS.into_iter().find(fits).map(|(disguise, _)| disguise)
    }
}
