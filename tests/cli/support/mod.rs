//! Helpers that the tests share. A test sets up a [`Project`], runs mutjury in it, and chains
//! assertions on the [`Outcome`] or the [`JsonResult`].

mod forge;
mod outcome;
mod project;
mod reports;
mod reviews;
mod samples;
#[cfg(unix)]
mod scripts;

pub use forge::{FakeForge, Fault, TOKEN};
pub use outcome::{JsonResult, Outcome};
pub use project::Project;
pub use reports::{REPORT, typescript};
pub use reviews::{PullRequest, Thread};
#[cfg(unix)]
pub use scripts::with_script_folders;
pub use serde_json::{Value, json};

use std::time::{Duration, Instant};
use std::{fs, thread};

/// The root of mutjury's own repository.
pub const REPO_ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// How long a test waits for another process before it fails. Generous, for busy machines.
pub const DEADLINE: Duration = Duration::from_secs(60);

/// Reads a file of mutjury's own repository, with the same line ends wherever it is checked out.
pub fn read_repo_file(path: &str) -> String {
    fs::read_to_string(format!("{REPO_ROOT}/{path}")).unwrap().replace("\r\n", "\n")
}

/// Reads a JSON file of mutjury's own repository.
pub fn read_repo_json(path: &str) -> Value {
    serde_json::from_str(&read_repo_file(path)).unwrap()
}

/// Returns the value of `key` in each object of a JSON array.
pub fn pluck(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

/// Polls `condition` until it is true. Returns false if the [`DEADLINE`] passes first.
#[must_use]
pub fn wait_until(mut condition: impl FnMut() -> bool) -> bool {
    let start = Instant::now();
    while !condition() {
        if start.elapsed() > DEADLINE {
            return false;
        }
        thread::sleep(Duration::from_millis(20));
    }
    true
}
