//! Checks that the JSON stream agrees with serde_json for every chunk size, and that it notices
//! every truncation.

#![no_main]

use mutjury_sdk::{Result, json::Stream};
use serde_json::Value;

/// Reads a complete document with `read_value`.
fn read<T>(
    bytes: &[u8],
    chunk_size: usize,
    read_value: impl FnOnce(&mut Stream) -> Result<T>,
) -> Result<T> {
    let mut stream = Stream::new(bytes.chunks(chunk_size).map(|chunk| Ok(chunk.to_vec())));
    let value = read_value(&mut stream)?;
    stream.expect_end()?;
    Ok(value)
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [size, kept_of_256, text @ ..] = data else { return };
    let chunk_size = usize::from(*size) + 1;
    // The text is put in an array, because the stream takes a number at the very end of a file to
    // be truncated.
    let array = [b"[", text, b"]"].concat();
    let at_once = read(&array, chunk_size, |stream| stream.value::<Value>());
    let by_item = read(&array, chunk_size, |stream| stream.items::<Value>().map(Value::from));
    let skipped = read(&array, chunk_size, |stream| stream.skip());
    let skipped_in_one_chunk = read(&array, array.len(), |stream| stream.skip());
    assert_eq!(skipped.is_ok(), skipped_in_one_chunk.is_ok());

    match serde_json::from_slice::<Value>(&array) {
        Ok(expected) => {
            assert_eq!((at_once, by_item, skipped), (Ok(expected.clone()), Ok(expected), Ok(())));
            let truncated = &array[..array.len() * usize::from(*kept_of_256) / 256];
            assert!(read(truncated, chunk_size, |stream| stream.skip()).is_err());
            assert!(read(truncated, chunk_size, |stream| stream.items::<Value>()).is_err());
        }
        // serde_json allows one level of nesting less than the stream does.
        Err(error) if error.to_string().starts_with("recursion limit") => {}
        Err(_) => assert!(at_once.is_err() && by_item.is_err()),
    }
});
