//! The environment variables that keep a command from reaching out of the copy to the user's files.

use super::copy::WorkingCopy;
use super::{node, python};
use crate::ci;
use std::process::Command;

/// A git hook sets these variables. They would make git in the copy work on the user's repository.
const GIT_VARIABLES: [&str; 6] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
];

/// Sets and removes variables for a command that runs in the folder `root` of the copy.
pub fn confine_to_copy(command: &mut Command, copy: &WorkingCopy, root: &str) {
    for name in GIT_VARIABLES {
        command.env_remove(name);
    }
    // With this variable, a test runner would add to the CI job's summary page for every mutant.
    command.env_remove(ci::JOB_SUMMARY_VARIABLE);
    command.envs(node::NO_WRITE_VARIABLES);
    command.envs(python::NO_WRITE_VARIABLES);
    python::import_from_copy(command, copy, root);
}
