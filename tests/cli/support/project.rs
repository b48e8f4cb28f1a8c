//! A temporary project, and the ways to edit it and to run programs in it.

use super::{JsonResult, Outcome, REPORT, Value};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, rc::Rc};
use tempfile::TempDir;

/// A temporary folder in which commands run with nothing of the user's environment but PATH.
/// The parent folder is temporary too, so a test can keep files outside the project in `../`.
#[derive(Clone)]
pub struct Project {
    pub path: PathBuf,
    home: Rc<TempDir>,
    variables: Vec<(String, String)>,
}

impl Project {
    /// An empty folder that is not a repository.
    pub fn folder() -> Self {
        let home = Rc::new(tempfile::tempdir().unwrap());
        let path = home.path().canonicalize().unwrap().join("my projéct");
        fs::create_dir(&path).unwrap();
        Self { path, home, variables: vec![] }
    }

    /// The same project, with another working folder.
    pub fn in_folder(&self, folder: &str) -> Self {
        Self { path: self.path.join(folder), ..self.clone() }
    }

    /// The same project, with more environment variables.
    pub fn with_env(&self, variables: &[(&str, &str)]) -> Self {
        let mut project = self.clone();
        for (name, value) in variables {
            project.variables.push((name.to_string(), value.to_string()));
        }
        project
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path.join(path)).unwrap()
    }

    pub fn parse_json(&self, path: &str) -> Value {
        serde_json::from_str(&self.read(path)).unwrap()
    }

    /// Writes a file, and creates its folder if needed.
    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn append(&self, path: &str, text: &str) -> &Self {
        self.write(path, self.read(path) + text)
    }

    /// Replaces every `old` in a file, which must contain at least one.
    pub fn replace(&self, path: &str, old: &str, new: &str) -> &Self {
        assert!(self.read(path).contains(old), "{path} does not contain {old}");
        self.write(path, self.read(path).replace(old, new))
    }

    pub fn edit_json(&self, path: &str, edit: impl FnOnce(&mut Value)) -> &Self {
        let mut document = self.parse_json(path);
        edit(&mut document);
        self.write(path, document.to_string())
    }

    /// Removes a file or a folder.
    pub fn remove(&self, path: &str) -> &Self {
        let path = self.path.join(path);
        if path.is_dir() {
            fs::remove_dir_all(path).unwrap();
        } else {
            fs::remove_file(path).unwrap();
        }
        self
    }

    /// Copies a file or a folder. Within a folder, the suffix `.fixture` is dropped from names.
    pub fn copy(&self, from: impl AsRef<Path>, to: &str) -> &Self {
        let from = self.path.join(from);
        for entry in walkdir::WalkDir::new(&from) {
            let entry = entry.unwrap();
            if entry.file_type().is_file() {
                let relative = entry.path().strip_prefix(&from).unwrap().to_str().unwrap();
                let target = format!("{to}/{}", relative.trim_end_matches(".fixture"));
                self.write(target.trim_matches('/'), fs::read(entry.path()).unwrap());
            }
        }
        self
    }

    pub fn rename(&self, from: &str, to: &str) -> &Self {
        self.copy(from, to).remove(from)
    }

    /// Runs git, which must succeed, and returns what it printed.
    pub fn git(&self, arguments: &[&str]) -> String {
        let identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];
        Outcome::of(self.command("git").args(identity).args(arguments)).exits(0).stdout
    }

    /// Commits everything, even if nothing changed.
    pub fn commit(&self) -> &Self {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--allow-empty", "--message", "Change"]);
        self
    }

    /// Commits everything and moves `main` to that commit, so that nothing counts as changed.
    pub fn commit_to_main(&self) -> &Self {
        self.commit().git(&["branch", "--force", "main"]);
        self
    }

    pub fn commit_id(&self, revision: &str) -> String {
        self.git(&["rev-parse", revision]).trim().into()
    }

    /// Makes a clone beside this repository. The URL makes git honour `--depth` and `--filter`.
    pub fn clone_with(&self, options: &[&str]) -> Self {
        let folder = tempfile::tempdir_in(self.home.path()).unwrap().keep();
        let url = format!("file://{}", self.path.display());
        self.git(&[&["clone"], options, &[&url, folder.to_str().unwrap()]].concat());
        Self { path: folder, ..self.clone() }
    }

    /// Starts a checkout as CI does: creates an empty repository here, and fetches one reference
    /// with `depth` commits of history.
    pub fn fetch_from(&self, origin: &Self, refspec: &str, depth: &str) {
        self.git(&["init"]);
        self.git(&["remote", "add", "origin", &format!("file://{}", origin.path.display())]);
        self.git(&["fetch", "--depth", depth, "origin", refspec]);
    }

    /// A command that starts the binary under test.
    pub fn mutjury(&self) -> Command {
        self.command(env!("CARGO_BIN_EXE_mutjury"))
    }

    /// Runs mutjury. The arguments are split at spaces.
    pub fn run(&self, arguments: &str) -> Outcome {
        Outcome::of(self.mutjury().args(arguments.split_whitespace()))
    }

    /// Runs mutjury from bash, after `commands`. Bash also interprets the arguments.
    pub fn run_after_shell(&self, commands: &str, arguments: &str) -> Outcome {
        let script = format!("{commands} exec \"$0\" {arguments}");
        Outcome::of(self.command("bash").args(["-c", &script, env!("CARGO_BIN_EXE_mutjury")]))
    }

    /// Runs a bash script, which stops at the first command that fails.
    pub fn shell(&self, script: &str) -> Outcome {
        Outcome::of(self.command("bash").args(["-e", "-c", script]))
    }

    /// Runs `mutjury select` and returns its JSON.
    pub fn select(&self, arguments: &str) -> Value {
        self.run(&format!("select --format json {arguments}")).selection()
    }

    /// Runs `mutjury report` and returns its JSON result.
    pub fn judge(&self, arguments: &str) -> JsonResult {
        self.run(&format!("report --format json {arguments}")).json_result()
    }

    /// Judges a report with these statuses for `src/a.ts`, and saves the result in
    /// `../result.json`.
    pub fn save_result(&self, statuses: &str, arguments: &str) -> JsonResult {
        self.write_report(REPORT, &[("src/a.ts", statuses)]);
        self.judge(&format!("--out json=../result.json {arguments}"))
    }

    /// Runs `mutjury report` with any format that is JSON, and returns what it printed.
    pub fn export(&self, format: &str, arguments: &str) -> Value {
        let outcome = self.run(&format!("report --format {format} {arguments}"));
        serde_json::from_str(&outcome.stdout).unwrap()
    }

    /// Asserts that each of the eight checks of `mutjury plugin check` is "ok".
    #[track_caller]
    pub fn passes_plugin_check(&self, plugin: &str, sample: &str) -> &Self {
        assert_eq!(self.plugin_check_marks(plugin, sample), ["ok"; 8]);
        self
    }

    /// Runs `mutjury plugin check`, which must succeed, and returns the first word of each check.
    #[track_caller]
    pub fn plugin_check_marks(&self, plugin: &str, sample: &str) -> Vec<String> {
        let printed = self.run(&format!("plugin check {plugin} --sample {sample}")).exits(0).stdout;
        // The first line is a title, and a deeper indent explains the check above it.
        let checks = printed.lines().skip(1).filter(|line| !line.starts_with("   "));
        checks.map(|line| line.split_whitespace().next().unwrap().to_owned()).collect()
    }

    pub(super) fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .current_dir(&self.path)
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("HOME", self.home.path())
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .env("BROWSER", "true")
            .envs(self.variables.clone());
        command
    }
}
