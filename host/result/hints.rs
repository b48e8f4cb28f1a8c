//! What the tests lack. The words are in `templates/messages/hint.txt`.

use crate::evidence::{Mutant, Strings};
use crate::model::Status;

pub enum Hint<'a> {
    Unreached { symbol: Option<&'a str> },
    Unobserved { symbol: Option<&'a str> },
}

impl<'a> Hint<'a> {
    /// `lines` are those of the file at `path`, and empty if it is not at hand.
    pub fn new(mutant: &Mutant, strings: &'a Strings, _path: Option<&str>, _lines: &'a [&'a str]) -> Self {
        let (status, symbol) = (mutant.status, strings.get(mutant.symbol));
        if status == Status::NoCoverage { Self::Unreached { symbol } } else { Self::Unobserved { symbol } }
    }
}
