//! The variables of a command. Each keeps some tool from reaching out of the copy to what is the user's.

use super::copy::WorkingCopy;
use crate::files;
use crate::model::paths;
use std::path::{Path, PathBuf};
use std::{env, fs, process::Command};

/// A git hook has these set. They would turn the copy's git upon the user's repository.
const OF_A_REPOSITORY: [&str; 6] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
];
/// A test runner would add its own page to the job's, for every mutant.
const OF_A_JOB: [&str; 1] = ["GITHUB_STEP_SUMMARY"];
/// Dependencies are linked, so whatever a package manager or Python wrote to them would stay.
const HANDS_OFF: [(&str, &str); 4] = [
    ("UV_NO_SYNC", "1"),
    ("PYTHONDONTWRITEBYTECODE", "1"),
    ("COREPACK_ENABLE_NETWORK", "0"),
    ("pnpm_config_verify_deps_before_run", "false"),
];

pub fn confine(command: &mut Command, copy: &WorkingCopy, root: &str) {
    OF_A_REPOSITORY.iter().chain(&OF_A_JOB).for_each(|name| _ = command.env_remove(name));
    command.envs(HANDS_OFF);

    // An editable install leads to the user's own source, unless the copy's is found first.
    let given = env::var_os("PYTHONPATH").filter(|it| !it.is_empty());
    let given = given
        .iter()
        .flat_map(env::split_paths)
        .map(|folder| copy.place_of(&folder).unwrap_or(folder));
    let near = copy
        .environments
        .iter()
        .filter(|it| paths::contains(paths::parent(it), root))
        .map(|it| copy.root.join(it));
    let environments = near
        .chain(["VIRTUAL_ENV", "CONDA_PREFIX"].into_iter().filter_map(env::var_os).map(Into::into));
    let editable = environments
        .flat_map(|it| editable_folders(&it))
        .filter_map(|folder| copy.place_of(&folder));
    if let Some(path) = env::join_paths(given.chain(editable)).ok().filter(|path| !path.is_empty())
    {
        command.env("PYTHONPATH", path);
    }
}

fn editable_folders(environment: &Path) -> Vec<PathBuf> {
    let pattern =
        if cfg!(windows) { "Lib/site-packages/*.pth" } else { "lib/python*/site-packages/*.pth" };
    let files = files::glob(environment, pattern).into_iter().flatten().flatten();
    let lists = files.filter_map(|file| fs::read_to_string(file).ok());
    lists.flat_map(|list| list.lines().map(PathBuf::from).collect::<Vec<_>>()).collect()
}
