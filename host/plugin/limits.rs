//! How much time, memory and output one call of a plugin may use. Time and output grow with what
//! the call reads, so that a large report on a slow machine is not mistaken for a runaway plugin.

use crate::diagnostics::SandboxViolation;
use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;
use wasmtime::ResourceLimiter;

/// The limit on all of a call's memories and tables together.
const MAX_MEMORY_BYTES: usize = 2 << 30;
/// The most that a plugin may hand to the host at once.
pub const MAX_ANSWER_BYTES: usize = 512 << 20;
pub const MAX_OPEN_FILES: usize = 64;

/// Time is counted in the ticks that a call sees, so a slow disk or a suspended process uses none.
pub const TICK: Duration = Duration::from_millis(100);
const BASE_TIME: Duration = Duration::from_secs(5);
const TIME_PER_FILE: Duration = Duration::from_millis(20);
const TIME_PER_PATH: Duration = Duration::from_millis(1);
const TIME_PER_MEGABYTE: Duration = Duration::from_secs(1);
/// A call may go only a short time without reading or emitting anything, so that an endless loop is
/// stopped soon however large the input is.
const QUIET_TIME_PER_MEGABYTE: Duration = Duration::from_millis(100);

const BASE_COMPILE_TIME: Duration = Duration::from_secs(20);
const COMPILE_TIME_PER_MEGABYTE: Duration = Duration::from_secs(30);

const BASE_OUTPUT_BYTES: u64 = 64 << 20;
const OUTPUT_PER_INPUT_BYTE: u64 = 32;

/// How long compiling a plugin of this size may take.
pub fn time_to_compile(bytes: usize) -> Duration {
    BASE_COMPILE_TIME + COMPILE_TIME_PER_MEGABYTE.mul_f64(bytes as f64 / 1e6)
}

/// Returns `None` if the work takes longer than the limit. wasmtime cannot stop a compilation, so
/// the work then goes on in its thread until mutjury exits.
pub fn finish_within<T: Send + 'static>(
    limit: Duration,
    work: impl FnOnce() -> T + Send + 'static,
) -> Option<T> {
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || sender.send(work())).ok()?;
    receiver.recv_timeout(limit).ok()
}

/// What one call has left.
pub struct Limits {
    time_left: Duration,
    /// The time since the call last read or emitted something.
    quiet_time: Duration,
    max_quiet_time: Duration,
    memory_left: usize,
    output_left: u64,
    /// The files that have raised the limits. Reading a file again does not raise them again.
    counted_files: HashSet<PathBuf>,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            time_left: BASE_TIME,
            quiet_time: Duration::ZERO,
            max_quiet_time: BASE_TIME,
            memory_left: MAX_MEMORY_BYTES,
            output_left: BASE_OUTPUT_BYTES,
            counted_files: HashSet::new(),
        }
    }
}

impl Limits {
    /// Spends one [`TICK`] of time.
    pub fn tick(&mut self) -> Result<(), SandboxViolation> {
        self.quiet_time += TICK;
        if self.time_left < TICK || self.quiet_time > self.max_quiet_time {
            return Err(SandboxViolation::OutOfTime);
        }
        self.time_left -= TICK;
        Ok(())
    }

    /// Adds time for the paths that a call is asked about.
    pub fn allow_for_paths(&mut self, count: usize) {
        let time = TIME_PER_PATH.mul_f64(count as f64);
        self.time_left += time;
        self.max_quiet_time += time;
    }

    /// Records that the call has read or emitted something.
    pub fn note_progress(&mut self) {
        self.quiet_time = Duration::ZERO;
    }

    /// Adds time and output for a file that the call reads.
    pub fn allow_for_file(&mut self, file: PathBuf, bytes: u64) {
        self.note_progress();
        if self.counted_files.insert(file) {
            let megabytes = bytes as f64 / 1e6;
            self.time_left += TIME_PER_FILE + TIME_PER_MEGABYTE.mul_f64(megabytes);
            self.max_quiet_time += QUIET_TIME_PER_MEGABYTE.mul_f64(megabytes);
            self.output_left =
                self.output_left.saturating_add(bytes.saturating_mul(OUTPUT_PER_INPUT_BYTE));
        }
    }

    pub fn spend_output(&mut self, bytes: usize) -> Result<(), SandboxViolation> {
        self.output_left =
            self.output_left.checked_sub(bytes as u64).ok_or(SandboxViolation::TooMuchOutput)?;
        Ok(())
    }

    fn spend_memory(&mut self, bytes: usize) -> Result<(), SandboxViolation> {
        self.memory_left =
            self.memory_left.checked_sub(bytes).ok_or(SandboxViolation::OutOfMemory)?;
        Ok(())
    }
}

impl ResourceLimiter for Limits {
    fn memory_growing(
        &mut self,
        current: usize,
        desired: usize,
        _: Option<usize>,
    ) -> wasmtime::Result<bool> {
        self.spend_memory(desired - current)?;
        Ok(true)
    }

    /// wasmtime calls this when the machine has less memory to give than the limit allows.
    fn memory_grow_failed(&mut self, _: wasmtime::Error) -> wasmtime::Result<()> {
        Err(SandboxViolation::OutOfMemory.into())
    }

    fn table_growing(
        &mut self,
        current: usize,
        desired: usize,
        _: Option<usize>,
    ) -> wasmtime::Result<bool> {
        self.spend_memory((desired - current).saturating_mul(size_of::<usize>()))?;
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The limits after a file of ten megabytes has been opened twice.
    fn after_large_file() -> Limits {
        let mut limits = Limits::default();
        limits.allow_for_file("report.json".into(), 10_000_000);
        limits.allow_for_file("report.json".into(), 10_000_000);
        limits
    }

    #[test]
    fn a_call_that_makes_progress_gets_a_second_for_each_megabyte_once() {
        let (mut limits, mut ticks) = (after_large_file(), 0);
        while limits.tick().is_ok() {
            limits.note_progress();
            ticks += 1;
        }
        assert_eq!(TICK * ticks, Duration::from_secs(15));
    }

    #[test]
    fn work_that_does_not_end_is_given_up_on() {
        let (_sender, never_sent) = mpsc::channel::<()>();
        assert_eq!(finish_within(TICK, move || never_sent.recv()), None);
        assert_eq!(finish_within(time_to_compile(0), || 7), Some(7));
    }

    #[test]
    fn a_call_that_makes_no_progress_is_stopped_much_sooner() {
        let (mut limits, mut ticks) = (after_large_file(), 0);
        while limits.tick().is_ok() {
            ticks += 1;
        }
        assert_eq!(TICK * ticks, Duration::from_secs(6));
    }
}
