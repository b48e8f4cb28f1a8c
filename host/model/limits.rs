//! How large an input may be. The limits on one call of a plugin are in `plugin/limits.rs`.

/// The largest file or pipe that is read as a stream, such as a report.
pub const MAX_INPUT_BYTES: u64 = 8 << 30;
/// The largest file that is read into memory at once, such as a source file or a diff.
pub const MAX_TEXT_BYTES: u64 = 256 << 20;
/// The most mutants in all reports together.
pub const MAX_MUTANTS: u64 = 10_000_000;
/// The largest record, with all its files together. It is read into memory at once.
pub const MAX_RECORD_BYTES: u64 = 2 << 30;
