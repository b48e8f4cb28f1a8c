//! The readers that hold one chunk at a time give the same wherever chunks end.

#![no_main]

#[allow(dead_code)]
#[path = "../../plugins/crates/stryker/src/html.rs"]
mod html;

use mutjury_sdk::{Result, window};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [size, bytes @ ..] = data else { return };
    let chunks = |size: usize| bytes.chunks(size + 1).map(|chunk| Ok(chunk.to_vec()));
    let text = std::io::read_to_string(window::windowed(chunks((*size).into()), b'\n'));
    assert_eq!(text.unwrap(), String::from_utf8_lossy(bytes));

    let report = |size| html::json(chunks(size))?.collect::<Result<Vec<_>>>().map(|parts| parts.concat());
    assert_eq!(report((*size).into()), report(bytes.len()));
});
