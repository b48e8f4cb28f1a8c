//! What the CI system's variables say. Only the tokens' variables, which the user sets, are named
//! elsewhere, in `forge`.

mod branch;
mod github;
mod log;
mod pull_request;
mod repository;
mod workspace;

pub use branch::{BranchBuild, branch_build, is_build_of_unknown_branch};
pub use log::{Fold, fold, is_ci};
pub use pull_request::{
    Checkout, PullRequest, is_fork_pull_request, is_merge_queue, pull_request,
    pull_request_head_in, pull_request_number,
};
pub use repository::{
    BuiltRepository, ForgeCi, built_repository, gitea_actions_token, is_gitlab_job_token,
};
pub use workspace::is_in_workspace;

use crate::diagnostics::Warning;
use crate::terminal;
use std::fs::File;
use std::io::{self, Write};

/// Names the markdown file that GitHub Actions shows on the job's page.
pub const JOB_SUMMARY_VARIABLE: &str = "GITHUB_STEP_SUMMARY";

/// The value of an environment variable. An empty value counts as none, because CI systems set a
/// variable that does not apply to the empty string.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// The value of the first of these variables that has one.
fn first_variable(names: &[&str]) -> Option<String> {
    names.iter().find_map(|name| variable(name))
}

fn is_set(name: &str) -> bool {
    variable(name).is_some()
}

/// Adds markdown to the job's summary page, if the CI system has one. A failure is only a warning.
pub fn add_to_job_summary(markdown: &str) {
    if let Some(path) = variable(JOB_SUMMARY_VARIABLE)
        && let Err(error) = append(&path, &format!("\n{markdown}"))
    {
        terminal::eprint_warning(&Warning::NoSummary { cause: error.to_string() });
    }
}

fn append(path: &str, text: &str) -> io::Result<()> {
    File::options().create(true).append(true).open(path)?.write_all(text.as_bytes())
}
