//! How large an input may be. The limits of a plugin's call are in `plugin/limits.rs`.

use std::io::{self, Read};

/// In bytes: a file or a pipe that is read in passing.
pub const LARGEST_INPUT: u64 = 8 << 30;
/// In bytes: a file that is held whole.
pub const LARGEST_TEXT: u64 = 256 << 20;
/// Over all reports.
pub const MOST_MUTANTS: u64 = 10_000_000;

/// One that was passed.
#[derive(Clone, Copy, Debug)]
pub enum Limit {
    Input,
    Text,
    Mutants,
}

impl std::error::Error for Limit {}

impl Limit {
    pub fn check(self, amount: u64) -> Result<(), Self> {
        let most = match self {
            Self::Input => LARGEST_INPUT,
            Self::Text => LARGEST_TEXT,
            Self::Mutants => MOST_MUTANTS,
        };
        if amount <= most { Ok(()) } else { Err(self) }
    }

    /// A reader that fails once it has given more bytes than this limit allows.
    pub fn guard(self, reader: impl Read) -> impl Read {
        Guarded { reader, limit: self, given: 0 }
    }
}

impl From<Limit> for io::Error {
    fn from(limit: Limit) -> Self {
        Self::new(io::ErrorKind::FileTooLarge, limit)
    }
}

struct Guarded<R> {
    reader: R,
    limit: Limit,
    given: u64,
}

impl<R: Read> Read for Guarded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.reader.read(buffer)?;
        self.given += length as u64;
        Ok(self.limit.check(self.given).map(|()| length)?)
    }
}
