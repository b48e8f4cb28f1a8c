//! The two diff parsers, the host's and the SDK's, never panic. Nor does the code that uses hunks.
//!
//! The host's parser is private, and linking the host would compile wasmtime. So the parser's file
//! is included by path, with stand-ins for the two modules that it imports.

#![no_main]
#![allow(dead_code)]

#[path = "../../host/model/diff.rs"]
mod diff;
#[path = "../../host/model/line_set.rs"]
mod line_set;
#[path = "../../host/git/patch.rs"]
mod patch;
#[path = "../../host/model/paths.rs"]
mod paths;

use diff::LineRange;
use line_set::LineSet;

mod model {
    pub(crate) use crate::diff::{FileChange, Hunk};
    pub(crate) use crate::paths;
}

mod diagnostics {
    #[derive(Debug, PartialEq)]
    pub enum DiffError {
        NotADiff,
        Malformed { line: usize },
    }
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let text = String::from_utf8_lossy(data);
    assert!(mutjury_sdk::diff::rows(&text).len() <= text.lines().count());
    for change in patch::parse(&text).unwrap_or_default() {
        change.old_text(&text);
        change.matches_new_text(&text);
        for hunk in change.hunks_that_add() {
            // If a changed line were not seen as changed, its survivors would pass.
            assert!(change.touches(diff::LineRange::single(hunk.start)));
            assert!(change.old_line(hunk.start).is_none());
        }
    }
});
