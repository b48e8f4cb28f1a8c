//! Extracts the JSON report from the HTML report, which assigns it to a variable in a script.

use memchr::memmem;
use mutjury_sdk::{Result, input};

/// Before 2021, the page of StrykerJS or Stryker4s loaded one of these scripts, which had the
/// assignment.
pub const REPORT_SCRIPTS: &[&str] = &["bind-mutation-test-report.js", "report.js"];
/// The name of the viewer's element.
const ELEMENT: &str = "mutation-test-report-app";
/// The viewer's code may come before its element, and is less than a tenth of this size.
const MAX_BYTES_BEFORE_ELEMENT: usize = 8 << 20;
/// The property of that element to which the report is assigned.
const PROPERTY: &[u8] = b".report";
/// The assignment, with its white space, reaches the report's first key within this many bytes.
const MAX_ASSIGNMENT_BYTES: usize = 256;
/// So that the report cannot close the script, its strings are split after each `<`, as in
/// `"a <"+" b"`. StrykerJS inserts the first of these, and Stryker.NET the second.
const CONCATENATIONS: [&[u8]; 2] = [b"\"+\"", b"\" + \""];
const MAX_CONCATENATION_BYTES: usize = CONCATENATIONS[1].len();
/// Spaces that are appended to the page, so that no `<` is still held back when it ends.
const PADDING: [u8; 8] = [b' '; 8];

/// Whether a file is a page with the viewer, or the script that gives an old page its report.
pub fn is_report(file: &str) -> bool {
    let head = input::head(file);
    let head = head.trim_start();
    if !head.starts_with('<') {
        return head.starts_with("document.querySelector(") && head.contains(ELEMENT);
    }
    if head.contains("MutationTestElements") || head.contains(ELEMENT) {
        return true;
    }
    head.contains("<script") && input::chunks(file).is_ok_and(has_element)
}

fn has_element(page: impl Iterator<Item = Result<Vec<u8>>>) -> bool {
    let mut buffer = Vec::new();
    let mut bytes_read = 0;
    for chunk in page.map_while(Result::ok) {
        bytes_read += chunk.len();
        buffer.extend(chunk);
        if memmem::find(&buffer, ELEMENT.as_bytes()).is_some() {
            return true;
        }
        if bytes_read > MAX_BYTES_BEFORE_ELEMENT {
            break;
        }
        // The name may start in the last bytes of this chunk.
        buffer.drain(..buffer.len().saturating_sub(ELEMENT.len()));
    }
    false
}

/// Returns the names of the scripts from which a page loads its report.
pub fn loaded_report_scripts(file: &str) -> Vec<&'static str> {
    let head = input::head(file);
    let is_loaded = |name: &&str| head.contains(&format!("src=\"{name}\""));
    REPORT_SCRIPTS.iter().copied().filter(is_loaded).collect()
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
        if let Some(offset) = find_report(&buffer) {
            buffer.drain(..offset);
            return Ok(buffer);
        }
        // The assignment may start in the last bytes of this chunk.
        buffer.drain(..buffer.len().saturating_sub(MAX_ASSIGNMENT_BYTES));
    }
    Err("the HTML page contains no report; pass its folder, or turn on Stryker's `json` reporter"
        .into())
}

/// Returns the offset of the first JSON object that is assigned to the property.
fn find_report(text: &[u8]) -> Option<usize> {
    memmem::find_iter(text, PROPERTY).find_map(|offset| {
        let after_property = text[offset + PROPERTY.len()..].trim_ascii_start();
        let value = after_property.strip_prefix(b"=")?.trim_ascii_start();
        let members = value.strip_prefix(b"{")?.trim_ascii_start();
        members.starts_with(b"\"").then_some(text.len() - value.len())
    })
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

    #[test]
    fn the_viewers_own_assignments_are_not_the_report() {
        let page = b"this.report = {}; a.report={b:1}; app.report =\r\n  { \"files\"";
        assert_eq!(&page[find_report(page).unwrap()..], b"{ \"files\"");
    }

    #[test]
    fn the_element_is_found_wherever_chunks_end() {
        let page = b"<script></script><mutation-test-report-app>";
        for size in 1..page.len() {
            assert!(has_element(page.chunks(size).map(|chunk| Ok(chunk.to_vec()))), "{size}");
        }
    }
}
