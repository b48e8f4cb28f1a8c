//! The JSON stream agrees with serde_json, wherever its chunks end, and notices every cut.

#![no_main]

use mutjury_sdk::{Result, json::Stream};
use serde_json::Value;

fn read<T>(bytes: &[u8], chunk: usize, take: impl FnOnce(&mut Stream) -> Result<T>) -> Result<T> {
    let mut stream = Stream::new(bytes.chunks(chunk).map(|chunk| Ok(chunk.to_vec())));
    take(&mut stream).and_then(|value| stream.end().map(|()| value))
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [chunk, cut, text @ ..] = data else { return };
    // Within a list, since a number at the very end of a file could be cut off.
    let (chunk, list) = (usize::from(*chunk) + 1, [b"[", text, b"]"].concat());
    let whole = read(&list, chunk, |stream| stream.value::<Value>());
    let items = read(&list, chunk, |stream| stream.items::<Value>().map(Value::from));
    let skipped = read(&list, chunk, |stream| stream.skip());
    assert_eq!(skipped.is_ok(), read(&list, list.len(), |stream| stream.skip()).is_ok());

    match serde_json::from_slice::<Value>(&list) {
        Ok(expected) => {
            assert_eq!((whole, items, skipped), (Ok(expected.clone()), Ok(expected), Ok(())));
            let cut = &list[..list.len() * usize::from(*cut) / 256];
            assert!(read(cut, chunk, |stream| stream.skip()).is_err());
            assert!(read(cut, chunk, |stream| stream.items::<Value>()).is_err());
        }
        // serde_json stops one level earlier.
        Err(error) if error.to_string().starts_with("recursion limit") => {}
        Err(_) => assert!(whole.is_err() && items.is_err()),
    }
});
