//! The reasons why JSON could not be read, and their messages.

use super::scan::MAX_DEPTH;
use crate::input::{self, MAX_VALUE_BYTES};
use std::fmt;

#[derive(Debug)]
pub enum JsonError {
    /// The buffer ends before the value does. The file is at fault only if it has no more bytes.
    UnexpectedEnd,
    TooDeep,
    TooLarge,
    Malformed(Box<str>),
}

impl JsonError {
    #[cold]
    pub fn expected(byte: u8) -> Self {
        Self::Malformed(format!("expected `{}`", byte as char).into())
    }

    /// A crash or a full disk can leave zero bytes in the middle of a file.
    #[cold]
    pub fn zero_byte() -> Self {
        Self::Malformed("found a zero byte".into())
    }

    /// Returns the message for the user, for an error at this offset in the file.
    pub fn message_at(self, offset: u64) -> String {
        let problem = match self {
            Self::UnexpectedEnd => {
                return format!(
                    "{self}; run the engine again, and wait for it to finish before you copy the \
                     file"
                );
            }
            Self::TooDeep | Self::TooLarge => format!("{self}, near byte {offset}"),
            Self::Malformed(_) => format!("the JSON is malformed from byte {offset} ({self})"),
        };
        format!("{problem}; pass the file as the engine wrote it")
    }
}

impl fmt::Display for JsonError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::UnexpectedEnd => formatter.write_str("the JSON is cut off"),
            Self::TooDeep => {
                write!(formatter, "the JSON nests deeper than the limit of {MAX_DEPTH} levels")
            }
            Self::TooLarge => {
                let message = input::too_large_message("one value of the JSON", MAX_VALUE_BYTES);
                formatter.write_str(&message)
            }
            Self::Malformed(cause) => formatter.write_str(cause),
        }
    }
}

impl std::error::Error for JsonError {}

impl serde::de::Error for JsonError {
    #[cold]
    fn custom<T: fmt::Display>(cause: T) -> Self {
        Self::Malformed(cause.to_string().into())
    }
}
