//! What `run` knows about Python projects.
//!
//! The copy links to the user's environments. An editable install in one of them leads to the
//! user's own source, so `PYTHONPATH` has to make Python find the copy's source first.

use super::copy::WorkingCopy;
use crate::files;
use crate::model::paths;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// These variables keep uv and Python from writing to an environment. The environments are linked,
/// so whatever was written to them would stay in the user's tree.
pub const NO_WRITE_VARIABLES: [(&str, &str); 2] =
    [("UV_NO_SYNC", "1"), ("PYTHONDONTWRITEBYTECODE", "1")];

pub const BYTECODE_FOLDER: &str = "__pycache__";

/// The files in which an environment lists the folders of its editable installs.
const PATH_FILES: &str =
    if cfg!(windows) { "Lib/site-packages/*.pth" } else { "lib/python*/site-packages/*.pth" };

/// Whether the folder is a virtual environment or a conda environment.
pub fn is_environment(folder: &Path) -> bool {
    folder.join("pyvenv.cfg").exists() || folder.join("conda-meta").exists()
}

/// The module that a file such as `a/__pycache__/b.cpython-312.pyc` was compiled from.
pub fn source_of_bytecode(path: &str) -> Option<String> {
    let folder = paths::folder_before(paths::parent(path), BYTECODE_FOLDER)?;
    let (module, _) = paths::file_name(path).split_once('.')?;
    Some(paths::join(folder, &format!("{module}.py")))
}

/// Sets `PYTHONPATH` for a command that runs in `root`, so that it imports from the copy whatever
/// it would have imported from the user's working tree.
pub fn import_from_copy(command: &mut Command, copy: &WorkingCopy, root: &str) {
    let mut folders = Vec::new();
    if let Some(inherited) = env::var_os("PYTHONPATH")
        && !inherited.is_empty()
    {
        for folder in env::split_paths(&inherited) {
            folders.push(copy.path_in_copy(&folder).unwrap_or(folder));
        }
    }
    for environment in environments_for(copy, root) {
        let editable = editable_folders(&environment);
        folders.extend(editable.iter().filter_map(|folder| copy.path_in_copy(folder)));
    }
    if let Ok(value) = env::join_paths(folders)
        && !value.is_empty()
    {
        command.env("PYTHONPATH", value);
    }
}

/// Adds a folder to the end of the `PYTHONPATH` that the command has so far.
pub fn extend_import_path(command: &mut Command, folder: PathBuf) {
    let earlier = match command.get_envs().find(|(name, _)| *name == "PYTHONPATH") {
        Some((_, value)) => value.unwrap_or_default().to_owned(),
        None => env::var_os("PYTHONPATH").unwrap_or_default(),
    };
    // An empty value has one empty part, which Python would take for the working folder.
    let folders = env::split_paths(&earlier).filter(|_| !earlier.is_empty());
    if let Ok(value) = env::join_paths(folders.chain([folder])) {
        command.env("PYTHONPATH", value);
    }
}

/// The environments that a command in `root` may use: those in that folder or in one above it, and
/// the active ones.
fn environments_for(copy: &WorkingCopy, root: &str) -> Vec<PathBuf> {
    let mut environments = Vec::new();
    for environment in &copy.python_environments {
        if paths::contains(paths::parent(environment), root) {
            environments.push(copy.root.join(environment));
        }
    }
    for variable in ["VIRTUAL_ENV", "CONDA_PREFIX"] {
        if let Some(active) = env::var_os(variable) {
            environments.push(active.into());
        }
    }
    environments
}

/// Every line of the environment's path files, including the lines that are code and not a folder.
fn editable_folders(environment: &Path) -> Vec<PathBuf> {
    let Ok(path_files) = files::glob(environment, PATH_FILES) else { return Vec::new() };
    let mut folders = Vec::new();
    for file in path_files.flatten() {
        if let Ok(text) = fs::read_to_string(file) {
            folders.extend(text.lines().map(PathBuf::from));
        }
    }
    folders
}
