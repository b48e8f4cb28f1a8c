//! Shell scripts that stand in for engines and test commands in the tests of `mutjury run`.

use super::{JsonResult, Outcome, Project, Value};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;

/// Creates three folders beside the project: `../bin` is first on PATH, `../notes` is `$NOTES`,
/// where scripts log their calls, and `../tmp` is `$TMPDIR`.
pub fn with_script_folders(project: Project) -> Project {
    let [bin, notes, tmp] = ["bin", "notes", "tmp"].map(|name| project.path.with_file_name(name));
    for folder in [&bin, &notes, &tmp] {
        fs::create_dir(folder).unwrap();
    }
    project.with_env(&[
        ("PATH", &format!("{}:{}", bin.display(), std::env::var("PATH").unwrap())),
        ("NOTES", notes.to_str().unwrap()),
        ("TMPDIR", tmp.to_str().unwrap()),
    ])
}

impl Project {
    /// Commits this `mutjury.toml` to `main` too, so that it does not count as a change.
    pub fn with_config_on_main(self, config: &str) -> Self {
        self.write("mutjury.toml", config).commit_to_main();
        self
    }

    /// Puts a script on PATH.
    pub fn install_script(&self, name: &str, script: &str) -> &Self {
        self.install_script_at(&format!("../bin/{name}"), script)
    }

    /// Writes an executable script that logs each call as `name|argument|argument`.
    pub fn install_script_at(&self, path: &str, script: &str) -> &Self {
        let log_call = r#"(IFS='|'; printf '%s\n' "${0##*/}|$*") >>"$NOTES/calls""#;
        let draft = format!("{path}.sh");
        self.write(&draft, format!("#!/bin/sh\n{log_call}\n{script}\n"));
        // A child process writes the executable. If this process did, another test's fork could
        // inherit the open file, and a file that is open for writing cannot be started.
        let file = self.path.join(path);
        Outcome::of(Command::new("cp").arg(self.path.join(&draft)).arg(&file)).exits(0);
        fs::set_permissions(file, PermissionsExt::from_mode(0o755)).unwrap();
        self.remove(&draft)
    }

    /// Returns the calls that scripts have logged, and empties the log.
    pub fn take_calls(&self) -> Vec<String> {
        let calls = fs::read_to_string(self.path.join("../notes/calls")).unwrap_or_default();
        self.write("../notes/calls", "");
        calls.lines().map(Into::into).collect()
    }

    /// Runs `mutjury run` and returns its JSON result.
    #[track_caller]
    pub fn run_engines(&self, arguments: &str) -> JsonResult {
        self.run(&format!("run --format json {arguments}")).json_result()
    }

    /// Runs `mutjury check` and returns its JSON result.
    #[track_caller]
    pub fn check(&self, arguments: &str) -> JsonResult {
        self.run(&format!("check --format json {arguments}")).json_result()
    }

    /// Runs `mutjury retry` and returns its JSON result.
    #[track_caller]
    pub fn retry(&self, arguments: &str) -> JsonResult {
        self.run(&format!("retry --format json {arguments}")).json_result()
    }

    /// The names in one folder of the cache, sorted.
    pub fn cached(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path.join("../.cache/mutjury").join(folder));
        let names = entries.into_iter().flatten().map(|entry| entry.unwrap().file_name());
        let mut names = Vec::from_iter(names.map(|name| name.into_string().unwrap()));
        names.sort();
        names
    }

    /// Runs `mutjury check --dry-run` and returns its JSON.
    #[track_caller]
    pub fn dry_run(&self, arguments: &str) -> Value {
        self.run(&format!("check --dry-run --format json {arguments}")).dry_run()
    }

    /// Counts the entries of `$TMPDIR`.
    pub fn temporary_files(&self) -> usize {
        fs::read_dir(self.path.join("../tmp")).unwrap().count()
    }

    /// Returns every path in the working tree and in `.git`, with the content of each file.
    pub fn all_files(&self) -> Vec<(PathBuf, Option<Vec<u8>>)> {
        let entries = walkdir::WalkDir::new(&self.path).sort_by_file_name().into_iter();
        let paths = entries.map(|entry| entry.unwrap().into_path());
        paths.map(|path| (path.clone(), fs::read(path).ok())).collect()
    }
}
