//! The HTML report: a viewer, followed by the JSON report as a JavaScript value.

use memchr::memmem;
use mutjury_sdk::{Result, input};

const ASSIGNMENT: &[u8] = b".report = {";
/// What follows each `<`, so that the report cannot close the script: StrykerJS's form and Stryker.NET's.
const SEAMS: [&[u8]; 2] = [b"\"+\"", b"\" + \""];

pub fn is_report(file: &str) -> bool {
    let head = input::head(file);
    head.trim_start().starts_with('<')
        && (head.contains("MutationTestElements") || head.contains("mutation-test-report-app"))
}

/// The page from where the report starts, with its strings joined again.
pub fn json(mut page: impl Iterator<Item = Result<Vec<u8>>>) -> Result<impl Iterator<Item = Result<Vec<u8>>>> {
    let mut held = Vec::new();
    let start = loop {
        held.extend(page.next().ok_or("the page holds no report; switch on Stryker's `json` reporter")??);
        match memmem::find(&held, ASSIGNMENT) {
            Some(at) => break at + ASSIGNMENT.len() - 1,
            None => drop(held.drain(..held.len().saturating_sub(ASSIGNMENT.len()))),
        }
    };
    held.drain(..start);
    Ok(page.chain([Ok(vec![b' '; 8])]).map(move |chunk| {
        held.extend(chunk?);
        Ok(take_joined(&mut held))
    }))
}

/// Leaves behind a `<` whose seam may still be on its way.
fn take_joined(held: &mut Vec<u8>) -> Vec<u8> {
    let (mut joined, mut rest) = (Vec::with_capacity(held.len()), held.as_slice());
    while let Some(at) = memchr::memchr(b'<', rest).filter(|at| at + SEAMS[1].len() < rest.len()) {
        joined.extend(&rest[..=at]);
        rest = &rest[at + 1..];
        rest = SEAMS.iter().find_map(|seam| rest.strip_prefix(*seam)).unwrap_or(rest);
    }
    let (settled, waiting) = rest.split_at(memchr::memchr(b'<', rest).unwrap_or(rest.len()));
    joined.extend(settled);
    *held = waiting.to_vec();
    joined
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_are_joined_wherever_chunks_end() {
        let page = br#"<script>app.report = {"a":"x <"+"<" + " y <"+""};"#;
        for size in 1..page.len() {
            let chunks: Result<Vec<_>> = json(page.chunks(size).map(|chunk| Ok(chunk.to_vec()))).unwrap().collect();
            assert_eq!(chunks.unwrap().concat().trim_ascii_end(), br#"{"a":"x << y <"};"#);
        }
    }
}
