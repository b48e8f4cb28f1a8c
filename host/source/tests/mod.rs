//! Asks each question of small files in every language, so that the queries are tested too.

mod code_changes;
mod functions;
mod queries;
mod random_edits;
mod test_changes;
mod test_files;

use super::*;
use crate::model::FileChange;
use std::sync::LazyLock;

static MARKERS: LazyLock<Markers> = LazyLock::new(|| {
    let mut markers = Markers::none();
    markers.add(MarkerEffect::Off, "mutation off here");
    markers.add(MarkerEffect::OffFromHere, "mutation off");
    markers.add(MarkerEffect::On, "mutation on");
    markers.add(MarkerEffect::SkipItem, r"^#!?\[skip");
    markers
});

/// An empty text stands for a file that does not exist.
fn version<'a>(path: &'a str, text: &str) -> Option<FileVersion<'a>> {
    if text.is_empty() {
        return None;
    }
    Some(FileVersion { path, text: Some(text.into()), markers: &MARKERS })
}

/// Like [`version`], and fails if the text has no outline, so that no test passes by accident.
#[track_caller]
fn valid_version<'a>(path: &'a str, text: &str) -> Option<FileVersion<'a>> {
    let version = version(path, text)?;
    assert!(version.outline(Detail::Code).is_some(), "{path} does not parse:\n{text}");
    queries::assert_same_captures(path, text);
    Some(version)
}

/// Compares files that are given as a path, an old text and a new text.
#[track_caller]
fn compare_files(files: &[(&str, &str, &str)]) -> Vec<CodeChange> {
    let change = &FileChange::default();
    let mut sources = Vec::new();
    for &(path, old, new) in files {
        sources.push(ChangedSource {
            change,
            old: valid_version(path, old),
            new: valid_version(path, new),
        });
    }
    code_changes(&sources)
}

#[track_caller]
fn compare(path: &str, old: &str, new: &str) -> CodeChange {
    compare_files(&[(path, old, new)]).remove(0)
}

/// Replaces the first `from`, which the text must contain.
#[track_caller]
fn edit(text: &str, from: &str, to: &str) -> String {
    assert!(text.contains(from), "{from} is not in {text}");
    text.replacen(from, to, 1)
}
