//! Time and waiting, behind a trait so that tests do not have to wait.

use std::thread;
use std::time::{Duration, Instant, UNIX_EPOCH};

pub trait Clock {
    fn now(&self) -> Instant;
    /// The seconds since 1970, in which forges say when a rate limit ends.
    fn unix_time(&self) -> u64;
    fn sleep(&self, duration: Duration);
}

pub struct SystemClock;

impl Clock for SystemClock {
    fn now(&self) -> Instant {
        Instant::now()
    }

    fn unix_time(&self) -> u64 {
        UNIX_EPOCH.elapsed().unwrap_or_default().as_secs()
    }

    fn sleep(&self, duration: Duration) {
        thread::sleep(duration);
    }
}
