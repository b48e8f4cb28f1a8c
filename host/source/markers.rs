//! Recognises the comments and attributes that switch an engine's mutation off or on.

use regex::Regex;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::OnceLock;

/// What a marker does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MarkerEffect {
    /// Ends a region that is switched off.
    On,
    /// The engine makes no mutant at all in the item that has the marker.
    SkipItem,
    /// Switches off all code that follows, up to an `On` marker.
    OffFromHere,
    /// Switches off some or all mutants of the line or the item that has the marker.
    Off,
}

/// The markers of one or more engines for one language.
pub struct Markers {
    patterns: BTreeSet<(MarkerEffect, String)>,
    /// Most runs read only a few languages, so the patterns are compiled when they are first used.
    compiled: OnceLock<Vec<(MarkerEffect, Regex)>>,
}

impl Markers {
    pub const fn none() -> Self {
        Self { patterns: BTreeSet::new(), compiled: OnceLock::new() }
    }

    /// The pattern is a regular expression. One that is not valid matches nothing.
    pub fn add(&mut self, effect: MarkerEffect, pattern: &str) {
        self.patterns.insert((effect, pattern.into()));
        self.compiled.take();
    }

    pub fn patterns(&self) -> impl Iterator<Item = (MarkerEffect, &str)> {
        self.patterns.iter().map(|(effect, pattern)| (*effect, pattern.as_str()))
    }

    /// The marker in a comment or an attribute: its effect, and its text without any explanation.
    /// If several patterns match, the longest match counts, and then the first effect.
    pub fn find<'a>(&self, text: &'a str) -> Option<(MarkerEffect, &'a str)> {
        let compiled = self.compiled.get_or_init(|| {
            let compile = |(effect, pattern)| Some((effect, Regex::new(pattern).ok()?));
            self.patterns().filter_map(compile).collect()
        });
        let found =
            compiled.iter().filter_map(|(effect, regex)| Some((*effect, regex.find(text)?)));
        let (effect, longest) = found.min_by_key(|(_, found)| Reverse(found.len()))?;
        Some((effect, longest.as_str()))
    }
}
