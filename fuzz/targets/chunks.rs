//! Checks that the readers of chunked text give the same result for every chunk size.

#![no_main]

#[allow(dead_code)]
#[path = "../../plugins/crates/stryker/src/html.rs"]
mod html;

use mutjury_sdk::{Result, utf8_reader};

fn chunks(bytes: &[u8], size: usize) -> impl Iterator<Item = Result<Vec<u8>>> {
    bytes.chunks(size).map(|chunk| Ok(chunk.to_vec()))
}

fn embedded_json(page: &[u8], chunk_size: usize) -> Result<Vec<u8>> {
    let parts: Result<Vec<_>> = html::embedded_json(chunks(page, chunk_size))?.collect();
    Ok(parts?.concat())
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [size, bytes @ ..] = data else { return };
    let chunk_size = usize::from(*size) + 1;
    let reader = utf8_reader::from_chunks(chunks(bytes, chunk_size), b'\n');
    assert_eq!(std::io::read_to_string(reader).unwrap(), String::from_utf8_lossy(bytes));
    assert_eq!(embedded_json(bytes, chunk_size), embedded_json(bytes, bytes.len() + 1));
});
