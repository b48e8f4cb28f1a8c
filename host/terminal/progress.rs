//! A progress bar on standard error. It appears only on a terminal, and only once the command has
//! been running for a second.

use crate::diagnostics::Activity;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::fmt::Display;
use std::io::{self, IsTerminal};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

const FIRST_DELAY: Duration = Duration::from_secs(1);
const FRAME_TIME: Duration = Duration::from_millis(80);
/// The bar advances by this many steps for each item, so that it moves during one large item.
const STEPS_PER_ITEM: u64 = 1000;

static STARTED: LazyLock<Instant> = LazyLock::new(Instant::now);

/// Shows one activity until it is dropped, and then clears its line.
pub struct ProgressIndicator {
    bar: ProgressBar,
    /// The thread that draws the bar, and a sender that stops the thread when it is dropped.
    drawing: Option<(JoinHandle<()>, Sender<()>)>,
}

/// One item of an activity, such as one report. The item counts as done when it is dropped.
pub struct ProgressItem {
    bar: ProgressBar,
    steps_done: AtomicU64,
}

impl ProgressIndicator {
    /// With no items, the indicator is only a spinner.
    pub fn new(activity: Activity, items: usize) -> Self {
        let bar = ProgressBar::hidden();
        let delay = FIRST_DELAY.saturating_sub(STARTED.elapsed()).max(FRAME_TIME);
        // Under `--verbose`, the bar would be drawn over the lines of the log.
        if !io::stderr().is_terminal() || log::log_enabled!(log::Level::Debug) {
            return Self { bar, drawing: None };
        }

        let layout = if items == 0 {
            "{spinner} {msg}"
        } else {
            "{spinner} {msg:20} {bar:30} {percent:>3}%"
        };
        bar.set_style(ProgressStyle::with_template(layout).expect("the layouts are valid"));
        bar.set_message(activity.to_string());
        bar.set_length(items as u64 * STEPS_PER_ITEM);

        let (stop, stopped) = mpsc::channel();
        let drawn = bar.clone();
        let thread = thread::Builder::new().spawn(move || draw(&drawn, delay, &stopped));
        Self { bar, drawing: thread.ok().map(|thread| (thread, stop)) }
    }

    /// An indicator that is never drawn.
    pub fn hidden() -> Self {
        Self { bar: ProgressBar::hidden(), drawing: None }
    }

    /// Whether standard error is a terminal on which the indicator is drawn.
    pub fn is_shown(&self) -> bool {
        self.drawing.is_some()
    }

    /// Replaces the name of the activity.
    pub fn set_message(&self, message: &impl Display) {
        self.bar.set_message(super::escape::line(&message.to_string()).trim_end().to_owned());
    }

    pub fn item(&self) -> ProgressItem {
        ProgressItem { bar: self.bar.clone(), steps_done: 0.into() }
    }
}

impl Drop for ProgressIndicator {
    fn drop(&mut self) {
        if let Some((thread, stop)) = self.drawing.take() {
            drop(stop);
            _ = thread.join();
            self.bar.finish_and_clear();
        }
    }
}

fn draw(bar: &ProgressBar, delay: Duration, stopped: &Receiver<()>) {
    let is_running_after = |time| stopped.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
    if !is_running_after(delay) {
        return;
    }
    bar.set_draw_target(ProgressDrawTarget::stderr());
    bar.tick();
    while is_running_after(FRAME_TIME) {
        bar.tick();
    }
}

impl ProgressItem {
    /// Records that `done` of `total` units are done. The bar never moves back, although a report
    /// may be read twice.
    pub fn advance_to(&self, done: u64, total: u64) {
        let steps = (done.min(total) * STEPS_PER_ITEM).checked_div(total).unwrap_or(0);
        let earlier = self.steps_done.fetch_max(steps, Relaxed);
        self.bar.inc(steps.saturating_sub(earlier));
    }
}

impl Drop for ProgressItem {
    fn drop(&mut self) {
        self.advance_to(1, 1);
    }
}
