//! Extracts the JSON report from the HTML report, which assigns it to a variable in a script.

use memchr::memmem;
use mutjury_sdk::{Result, input};

/// The assignment, up to and including the first byte of the report.
const ASSIGNMENT: &[u8] = b".report = {";
/// So that the report cannot close the script, its strings are split after each `<`, as in
/// `"a <"+" b"`. StrykerJS inserts the first of these, and Stryker.NET the second.
const CONCATENATIONS: [&[u8]; 2] = [b"\"+\"", b"\" + \""];
const MAX_CONCATENATION_BYTES: usize = CONCATENATIONS[1].len();
/// Spaces that are appended to the page, so that no `<` is still held back when it ends.
const PADDING: [u8; 8] = [b' '; 8];

pub fn is_report(file: &str) -> bool {
    let head = input::head(file);
    head.trim_start().starts_with('<')
        && (head.contains("MutationTestElements") || head.contains("mutation-test-report-app"))
}

/// Returns the chunks of the page from the start of the report on, with its strings joined again.
/// The rest of the page follows the report, so the caller must stop reading at the report's end.
pub fn embedded_json(
    mut page: impl Iterator<Item = Result<Vec<u8>>>,
) -> Result<impl Iterator<Item = Result<Vec<u8>>>> {
    let mut buffer = read_to_report(&mut page)?;
    let mut page = page.chain([Ok(PADDING.to_vec())]);
    Ok(std::iter::from_fn(move || match page.next()? {
        Ok(chunk) => {
            buffer.extend(chunk);
            Some(Ok(take_joined(&mut buffer)))
        }
        Err(error) => Some(Err(error)),
    }))
}

/// Reads chunks until the report starts, and returns the first bytes of the report.
fn read_to_report(page: &mut impl Iterator<Item = Result<Vec<u8>>>) -> Result<Vec<u8>> {
    let mut buffer = Vec::new();
    for chunk in page {
        buffer.extend(chunk?);
        if let Some(offset) = memmem::find(&buffer, ASSIGNMENT) {
            buffer.drain(..offset + ASSIGNMENT.len() - 1);
            return Ok(buffer);
        }
        // The assignment may start in the last bytes of this chunk.
        buffer.drain(..buffer.len().saturating_sub(ASSIGNMENT.len()));
    }
    Err("the HTML page contains no report; turn on Stryker's `json` reporter".into())
}

/// Takes the bytes out of the buffer, without their concatenations. A `<` near the end stays in the
/// buffer, because the next chunk may complete its concatenation.
fn take_joined(buffer: &mut Vec<u8>) -> Vec<u8> {
    let mut joined = Vec::with_capacity(buffer.len());
    let mut rest = buffer.as_slice();
    loop {
        let offset = memchr::memchr(b'<', rest).unwrap_or(rest.len());
        if offset + MAX_CONCATENATION_BYTES >= rest.len() {
            joined.extend(&rest[..offset]);
            *buffer = rest[offset..].to_vec();
            return joined;
        }
        joined.extend(&rest[..=offset]);
        rest = &rest[offset + 1..];
        rest = CONCATENATIONS.iter().find_map(|bytes| rest.strip_prefix(*bytes)).unwrap_or(rest);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_are_joined_wherever_chunks_end() {
        let page = br#"<script>app.report = {"a":"x <"+"<" + " y <"+""};"#;
        for size in 1..page.len() {
            let chunks = page.chunks(size).map(|chunk| Ok(chunk.to_vec()));
            let json: Result<Vec<_>> = embedded_json(chunks).unwrap().collect();
            assert_eq!(json.unwrap().concat().trim_ascii_end(), br#"{"a":"x << y <"};"#);
        }
    }
}
