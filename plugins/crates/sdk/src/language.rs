//! Describes a language, and what an engine mutates in it. `docs/plugins.md` lists the kinds of code
//! and of place. Each list here is a string of their names, with spaces between them.

use crate::{Language, strings};

/// What a comment or an attribute in the source tells the engine.
#[derive(Clone, Copy)]
pub enum Marker {
    /// Switches off some or all mutants of the line or the item that has the marker.
    Off,
    /// Switches off all code that follows, up to an [`On`](Self::On) marker.
    OffFromHere,
    On,
    /// The engine makes no mutant at all in the item that has the marker.
    SkipItem,
}

impl Language {
    /// Describes a language by its file extensions and the globs for its package manifests.
    pub fn new(extensions: &[&str], manifests: &[&str]) -> Self {
        Self {
            extensions: strings(extensions),
            manifests: strings(manifests),
            tests: vec![],
            tooling: vec![],
            extra: vec![],
        }
    }

    /// Names the kinds of code that the engine mutates with its default settings.
    pub fn mutates(self, kinds: &str) -> Self {
        self.with("mutates", kinds)
    }

    /// Names all other kinds of code that can have a mutant. A file that has no code of either list
    /// needs no mutants to pass.
    pub fn may_mutate(self, kinds: &str) -> Self {
        self.with("may-mutate", kinds)
    }

    /// Names the kinds of code that can have a mutant outside functions, if those are fewer.
    pub fn mutates_outside_functions(self, kinds: &str) -> Self {
        self.with("mutates-outside-functions", kinds)
    }

    /// Names the kinds of place in which the engine never mutates.
    pub fn skips(self, places: &str) -> Self {
        self.with("skips", places)
    }

    /// Names the kinds of place in which only some versions of the engine mutate.
    pub fn may_skip(self, places: &str) -> Self {
        self.with("may-skip", places)
    }

    /// Adds a regular expression that matches a marker in a comment or an attribute. It should not
    /// match the reason that a user may write after the marker.
    pub fn with_marker(self, marker: Marker, pattern: &str) -> Self {
        let key = match marker {
            Marker::Off => "marker-off",
            Marker::OffFromHere => "marker-off-from-here",
            Marker::On => "marker-on",
            Marker::SkipItem => "marker-skip-item",
        };
        self.with(key, pattern)
    }

    /// Adds globs for the files that configure a test runner, which the host treats as tests.
    pub fn with_test_settings(mut self, globs: &[&str]) -> Self {
        for glob in globs {
            self = self.with("test-settings", glob);
        }
        self
    }

    /// Adds the name of a file that is a test only if it is directly in the folder of a package.
    pub fn with_top_test(self, name: &str) -> Self {
        self.with("top-test", name)
    }

    /// Says how to set the engine up for a package that lacks it, as a clause for the user.
    pub fn with_setup_hint(self, clause: &str) -> Self {
        self.with("setup-hint", clause)
    }

    fn with(mut self, key: &str, value: &str) -> Self {
        self.extra.push((key.into(), value.into()));
        self
    }
}
