//! Follows a line from another commit to the pull request's head. CI often judges a merge commit,
//! in which the target branch's changes have moved the lines.

use crate::diagnostics::PostError;
use crate::forge::ReviewApi;
use crate::git::Repository;
use imara_diff::{Algorithm, Diff, Hunk, InternedInput};
use log::debug;
use std::collections::HashMap;

/// Compares a file's versions. They come from the clone or, without one, from the forge.
pub struct HeadLines<'a> {
    api: &'a dyn ReviewApi,
    repository: Option<&'a Repository>,
    head: &'a str,
    /// The differences to the head, by commit and path. `None` if a version cannot be read.
    differences: HashMap<(String, String), Option<Vec<Hunk>>>,
}

impl<'a> HeadLines<'a> {
    pub fn new(api: &'a dyn ReviewApi, repository: Option<&'a Repository>, head: &'a str) -> Self {
        Self { api, repository, head, differences: HashMap::new() }
    }

    /// The number that a line of `commit` has in the head. `None` if the head lacks that line, or
    /// if that cannot be told.
    pub fn find(&mut self, commit: &str, path: &str, line: u32) -> Result<Option<u32>, PostError> {
        if !is_commit_id(commit) {
            return Ok(None);
        }
        if self.head.starts_with(commit) {
            return Ok(Some(line));
        }
        let key = (commit.to_owned(), path.to_owned());
        if !self.differences.contains_key(&key) {
            let versions = self.read(commit, path)?.zip(self.read(self.head, path)?);
            let hunks = versions.map(|(old, new)| differences(&old, &new));
            self.differences.insert(key.clone(), hunks);
        }
        Ok(self.differences[&key].as_ref().and_then(|hunks| follow(hunks, line)))
    }

    fn read(&self, commit: &str, path: &str) -> Result<Option<Vec<u8>>, PostError> {
        if let Some(bytes) = self.repository.and_then(|clone| clone.file_at(commit, path)) {
            return Ok(Some(bytes));
        }
        let bytes = self.api.file_at(commit, path)?;
        if bytes.is_none() {
            debug!("neither a clone nor the forge gives {path} at {commit}");
        }
        Ok(bytes)
    }
}

/// A fork's job may have written the result, and its commit goes into URLs and git's arguments.
pub fn is_commit_id(text: &str) -> bool {
    text.len() >= 7 && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn differences(old: &[u8], new: &[u8]) -> Vec<Hunk> {
    let input = InternedInput::new(old, new);
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_lines(&input);
    diff.hunks().collect()
}

/// The new number of an old line. Lines count from 1, and the ranges of hunks from 0.
fn follow(hunks: &[Hunk], line: u32) -> Option<u32> {
    match hunks.iter().rfind(|hunk| hunk.before.start < line) {
        None => Some(line),
        Some(hunk) if line <= hunk.before.end => None,
        Some(hunk) => (line - hunk.before.end).checked_add(hunk.after.end),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_moves_with_the_changes_above_it_and_a_changed_line_is_lost() {
        let hunks = differences(b"a\nb\nc\nd\ne\nf\n", b"a\nx\ny\nb\nC\nd\nf\n");
        let lines = Vec::from_iter((1..=6).map(|line| follow(&hunks, line)));
        assert_eq!(lines, [Some(1), Some(4), None, Some(6), None, Some(7)]);
        assert_eq!(follow(&hunks, u32::MAX), None);
    }

    #[test]
    fn only_hex_digits_are_a_commit() {
        assert!(is_commit_id("0123abc"));
        assert!(!is_commit_id("") && !is_commit_id("--output=x") && !is_commit_id("../../user"));
    }
}
