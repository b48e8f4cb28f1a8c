//! The readers of diffs do not panic, and neither does what is done with their hunks.

#![no_main]
#![allow(dead_code)]

#[path = "../../host/git/change.rs"]
mod change;
#[path = "../../host/git/patch.rs"]
mod patch;
#[path = "../../host/paths.rs"]
mod paths;

/// The part of the host's findings that the reader names.
mod finding {
    #[derive(Clone)]
    pub enum DiffFault {
        NotADiff,
        Broken { line: usize },
    }
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let text = String::from_utf8_lossy(data);
    assert!(mutjury_sdk::diff::rows(&text).len() <= text.lines().count());
    for change in patch::parse(&text).unwrap_or_default() {
        change.undo(&text);
        change.leads_to(&text);
        for hunk in change.hunks.iter().flatten().filter(|hunk| !hunk.added.is_empty()) {
            // A changed line that is not seen as one would let its survivors pass.
            assert!(change.touches(hunk.start, hunk.start) && change.former_line(hunk.start).is_none());
        }
    }
});
