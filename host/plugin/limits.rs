//! How much time, memory and output one call has. Time and output grow with what it reads, so that a large report on
//! a slow machine is not mistaken for a plugin that has run away.

use crate::diagnostics::SandboxViolation;
use std::collections::HashSet;
use std::path::PathBuf;
use std::time::Duration;
use wasmtime::ResourceLimiter;

/// Over all of a call's memories and tables.
const MEMORY: usize = 2 << 30;
/// What a plugin may hand over at once.
pub const LARGEST_ANSWER: usize = 512 << 20;
pub const OPEN_FILES: usize = 64;

/// Time is counted in the ticks that a call sees, so a slow disk or a suspended process uses up none of it.
pub const TICK: Duration = Duration::from_millis(100);
const BASE_TIME: Duration = Duration::from_secs(5);
const TIME_PER_FILE: Duration = Duration::from_millis(20);
const TIME_PER_PATH: Duration = Duration::from_millis(1);
const TIME_PER_MEGABYTE: Duration = Duration::from_secs(1);
/// A call that neither reads nor emits has much less, so that a loop is ended soon however large the input.
const QUIET_TIME_PER_MEGABYTE: Duration = Duration::from_millis(100);

const BASE_OUTPUT: u64 = 64 << 20;
const OUTPUT_PER_BYTE: u64 = 32;

pub struct Limits {
    time_left: Duration,
    quiet_for: Duration,
    patience: Duration,
    memory_left: usize,
    output_left: u64,
    /// The files that have raised the limits. Reading one again does not.
    counted: HashSet<PathBuf>,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            time_left: BASE_TIME,
            quiet_for: Duration::ZERO,
            patience: BASE_TIME,
            memory_left: MEMORY,
            output_left: BASE_OUTPUT,
            counted: HashSet::new(),
        }
    }
}

impl Limits {
    pub fn tick(&mut self) -> Result<(), SandboxViolation> {
        self.quiet_for += TICK;
        self.time_left = self
            .time_left
            .checked_sub(TICK)
            .filter(|_| self.quiet_for <= self.patience)
            .ok_or(SandboxViolation::OutOfTime)?;
        Ok(())
    }

    /// For the paths that a call is given to think about.
    pub fn allow_for_paths(&mut self, count: usize) {
        let time = TIME_PER_PATH.mul_f64(count as f64);
        (self.time_left, self.patience) = (self.time_left + time, self.patience + time);
    }

    pub fn note_progress(&mut self) {
        self.quiet_for = Duration::ZERO;
    }

    pub fn allow_for_file(&mut self, file: PathBuf, bytes: u64) {
        self.note_progress();
        if self.counted.insert(file) {
            let megabytes = bytes as f64 / 1e6;
            self.time_left += TIME_PER_FILE + TIME_PER_MEGABYTE.mul_f64(megabytes);
            self.patience += QUIET_TIME_PER_MEGABYTE.mul_f64(megabytes);
            self.output_left =
                self.output_left.saturating_add(bytes.saturating_mul(OUTPUT_PER_BYTE));
        }
    }

    pub fn spend_output(&mut self, bytes: usize) -> Result<(), SandboxViolation> {
        self.output_left =
            self.output_left.checked_sub(bytes as u64).ok_or(SandboxViolation::TooMuchOutput)?;
        Ok(())
    }

    fn spend_memory(&mut self, bytes: usize) -> wasmtime::Result<bool> {
        self.memory_left =
            self.memory_left.checked_sub(bytes).ok_or(SandboxViolation::OutOfMemory)?;
        Ok(true)
    }
}

impl ResourceLimiter for Limits {
    fn memory_growing(
        &mut self,
        current: usize,
        desired: usize,
        _: Option<usize>,
    ) -> wasmtime::Result<bool> {
        self.spend_memory(desired - current)
    }

    /// The machine has less to give than the limit allows.
    fn memory_grow_failed(&mut self, _: wasmtime::Error) -> wasmtime::Result<()> {
        Err(SandboxViolation::OutOfMemory.into())
    }

    fn table_growing(
        &mut self,
        current: usize,
        desired: usize,
        _: Option<usize>,
    ) -> wasmtime::Result<bool> {
        self.spend_memory((desired - current).saturating_mul(size_of::<usize>()))
    }
}
