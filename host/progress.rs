//! A bar on standard error, if that is a terminal and the command has already taken a second.

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::io::{self, IsTerminal};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(1);
const FRAME: Duration = Duration::from_millis(80);
/// How finely one item's progress is told.
const PARTS: u64 = 1000;

static START: LazyLock<Instant> = LazyLock::new(Instant::now);

#[derive(Clone, Copy)]
pub enum Task {
    Listing,
    Searching,
    Reading,
    Diffing,
    Checking,
    Describing,
}

/// Shown until it is dropped, and then wiped away.
pub struct Stage {
    bar: ProgressBar,
    painter: Option<(Sender<()>, JoinHandle<()>)>,
}

/// One item of a stage. It counts as done when it is dropped.
pub struct Item {
    bar: ProgressBar,
    parts: AtomicU64,
}

impl Stage {
    /// With no items, it only shows that the work goes on.
    pub fn new(task: Task, items: usize) -> Self {
        let bar = ProgressBar::hidden();
        let delay = PATIENCE.saturating_sub(START.elapsed()).max(FRAME);
        let (painted, (stop, stopped)) = (bar.clone(), mpsc::channel());
        let paint = move || {
            let layout = if items == 0 { "{spinner} {msg}" } else { "{spinner} {msg:20} {bar:30} {percent:>3}%" };
            painted.set_style(ProgressStyle::with_template(layout).expect("the layouts are valid"));
            painted.set_message(task.to_string());
            painted.set_length(items as u64 * PARTS);
            let goes_on = |time| stopped.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
            if goes_on(delay) {
                painted.set_draw_target(ProgressDrawTarget::stderr());
                painted.tick();
                while goes_on(FRAME) {
                    painted.tick();
                }
            }
        };
        let painter = io::stderr().is_terminal().then(|| thread::Builder::new().spawn(paint).ok()).flatten();
        Self { bar, painter: painter.map(|painter| (stop, painter)) }
    }

    pub fn item(&self) -> Item {
        Item { bar: self.bar.clone(), parts: 0.into() }
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        if let Some((stop, painter)) = self.painter.take() {
            drop(stop);
            _ = painter.join();
            self.bar.finish_and_clear();
        }
    }
}

impl Item {
    /// It never goes back, though a report may be read twice.
    pub fn reach(&self, done: u64, all: u64) {
        let parts = (done.min(all) * PARTS).checked_div(all).unwrap_or(0);
        self.bar.inc(parts.saturating_sub(self.parts.fetch_max(parts, Relaxed)));
    }
}

impl Drop for Item {
    fn drop(&mut self) {
        self.reach(1, 1);
    }
}
