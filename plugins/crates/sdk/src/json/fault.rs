//! Why JSON could not be read.

use super::scan::DEEPEST;
use crate::input::{self, LARGEST_VALUE};
use std::fmt;

#[derive(Debug)]
pub enum Fault {
    /// The bytes at hand end first. It is a fault of the file only if there are no more.
    RanOut,
    TooDeep,
    TooLarge,
    Malformed(Box<str>),
}

impl Fault {
    #[cold]
    pub fn expected(wanted: u8) -> Self {
        Self::Malformed(format!("expected `{}`", wanted as char).into())
    }

    /// What a crash or a full disk leaves in the middle of a file.
    #[cold]
    pub fn zeroed() -> Self {
        Self::Malformed("it holds a zero byte".into())
    }

    /// For the user.
    pub fn at(self, offset: u64) -> String {
        let cause = match self {
            Self::RanOut => return format!("{self}; run the engine again, and keep the file only after it has ended"),
            Self::TooDeep | Self::TooLarge => format!("{self}, near byte {offset}"),
            Self::Malformed(_) => format!("the JSON is malformed from byte {offset} ({self})"),
        };
        format!("{cause}; pass the file as the engine wrote it")
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::RanOut => formatter.write_str("the JSON is cut off"),
            Self::TooDeep => write!(formatter, "the JSON nests deeper than the limit of {DEEPEST} levels"),
            Self::TooLarge => formatter.write_str(&input::over_limit("one value of the JSON", LARGEST_VALUE)),
            Self::Malformed(cause) => formatter.write_str(cause),
        }
    }
}

impl std::error::Error for Fault {}

impl serde::de::Error for Fault {
    #[cold]
    fn custom<T: fmt::Display>(cause: T) -> Self {
        Self::Malformed(cause.to_string().into())
    }
}
