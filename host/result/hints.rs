//! What the tests lack. The words are in `templates/messages/hint.txt`.

use crate::model::Status;

pub enum Hint<'a> {
    Unreached { symbol: Option<&'a str> },
    Unobserved { symbol: Option<&'a str> },
}

impl<'a> Hint<'a> {
    pub fn new(status: Status, symbol: Option<&'a str>) -> Self {
        if status == Status::NoCoverage { Self::Unreached { symbol } } else { Self::Unobserved { symbol } }
    }
}
