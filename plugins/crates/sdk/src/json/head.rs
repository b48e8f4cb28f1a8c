//! Recognises a report by its start.

use crate::input;
use serde::de::IgnoredAny;

/// The start of a file, to recognise a report by even if it is damaged.
pub struct Head(String);

impl Head {
    pub fn of(file: &str) -> Self {
        Self(input::head(file))
    }

    pub fn text(&self) -> &str {
        &self.0
    }

    /// Whether it has this key at any depth, and is no markup. Within a string, the quotes would be escaped.
    pub fn has(&self, key: &str) -> bool {
        !self.0.trim_start().starts_with('<')
            && self.0.split(&format!("\"{key}\"")).skip(1).any(|rest| rest.trim_start().starts_with(':'))
    }

    /// Whether the file starts like this, white space aside, and ends too early to show more.
    pub fn breaks_off_near(&self, start: &str) -> bool {
        // Less than this is the start of too many documents.
        const TELLING: usize = 5;
        let is_cut = || serde_json::from_str::<IgnoredAny>(&self.0).is_err_and(|error| error.is_eof());
        let letters = || self.0.bytes().filter(|letter| !letter.is_ascii_whitespace());
        self.0.len() < input::HEAD as usize
            && letters().zip(start.bytes()).all(|(found, wanted)| found == wanted)
            && letters().count() >= TELLING
            && is_cut()
    }
}
