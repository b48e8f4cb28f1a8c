//! A regular expression of mutjury's own, which is compiled when it is first used.

use regex::bytes::{Regex, RegexBuilder};
use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

/// The expression matches bytes. Only ASCII matters to it, and without Unicode it compiles sooner.
pub struct LazyRegex {
    text: Cow<'static, str>,
    regex: OnceLock<Regex>,
}

impl LazyRegex {
    pub const fn new(text: &'static str) -> Self {
        Self { text: Cow::Borrowed(text), regex: OnceLock::new() }
    }

    pub fn from_string(text: String) -> Self {
        Self { text: Cow::Owned(text), regex: OnceLock::new() }
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.regex().is_match(text.as_bytes())
    }

    /// The bytes that each group of each match captures.
    pub fn captured(&self, text: &str) -> Vec<Range<usize>> {
        let mut ranges = Vec::new();
        for found in self.regex().captures_iter(text.as_bytes()) {
            ranges.extend(found.iter().skip(1).flatten().map(|group| group.range()));
        }
        ranges
    }

    fn regex(&self) -> &Regex {
        self.regex
            .get_or_init(|| RegexBuilder::new(&self.text).unicode(false).build().expect("valid"))
    }
}
