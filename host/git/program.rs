//! Runs the user's own `git`, without a shell and without ever asking for a password.

use super::{GitStatus, patch};
use crate::model::FileChange;
use log::debug;
use regex::Regex;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;
use wait_timeout::ChildExt;

const TIME_LIMIT: Duration = Duration::from_secs(600);

/// The user name and password in a URL.
static CREDENTIALS: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"://[^/\s]*@").expect("valid"));

/// These variables turn off every prompt. Stored credentials and credential helpers still work. ssh
/// is made to ask the program `false`, which refuses, so that it does not ask the terminal.
const NO_PROMPTS: [(&str, &str); 5] = [
    ("GIT_TERMINAL_PROMPT", "0"),
    ("GIT_ASKPASS", ""),
    ("GCM_INTERACTIVE", "never"),
    ("SSH_ASKPASS", "false"),
    ("SSH_ASKPASS_REQUIRE", "force"),
];

/// `git diff`, with options that override every setting that changes what a diff looks like.
const PLAIN_DIFF: &[&str] = &[
    // git would otherwise rewrite the index if a file's time has changed.
    "-c",
    "diff.autoRefreshIndex=false",
    "diff",
    "--no-ext-diff",
    "--no-textconv",
    "--no-color",
    "--no-relative",
    "--find-renames",
    "--unified=0",
    "--submodule=short",
    "--src-prefix=a/",
    "--dst-prefix=b/",
];

/// The `git` program in one repository. Each error is one line of text without credentials.
#[derive(Clone)]
pub struct GitProgram {
    root: PathBuf,
    /// The options that come before every command.
    options: Vec<OsString>,
    /// The environment variables that git must not see.
    hidden_variables: Vec<String>,
    time_limit: Duration,
}

impl GitProgram {
    pub fn at(root: &Path) -> Self {
        Self {
            root: root.into(),
            options: Vec::new(),
            hidden_variables: Vec::new(),
            time_limit: TIME_LIMIT,
        }
    }

    pub fn with_time_limit(&self, time_limit: Duration) -> Self {
        Self { time_limit, ..self.clone() }
    }

    /// Like [`Self::at`], but git accepts the repository whoever owns it.
    pub fn trusting_owner_at(root: &Path) -> Self {
        let mut safe_directory = OsString::from("safe.directory=");
        safe_directory.push(root);
        // Before version 2.38, git ignores `safe.directory` on the command line. Those versions
        // check the owner only of a repository that they had to search for.
        let options =
            vec!["-c".into(), safe_directory, "--git-dir".into(), root.join(".git").into()];
        Self { options, ..Self::at(root) }
    }

    /// git in another folder, without the variables by which a hook points git at this repository.
    pub fn for_other_repository(&self, root: &Path) -> Result<Self, String> {
        let names = self.run(&["rev-parse", "--local-env-vars"])?;
        Ok(Self { hidden_variables: names.lines().map(String::from).collect(), ..Self::at(root) })
    }

    /// Whether git refuses the repository because another user owns it.
    pub fn refuses_owner(&self) -> bool {
        // git's message names this setting in every language.
        matches!(
            self.spawn_and_wait(&["rev-parse", "--git-dir"], ""),
            Ok(GitOutput::Failure { stderr }) if stderr.contains("safe.directory")
        )
    }

    /// The path that `git rev-parse` prints for these options.
    pub fn path_of(&self, options: &[&str]) -> Result<PathBuf, String> {
        Ok(self.root.join(self.run_trimmed(&[&["rev-parse"], options].concat())?))
    }

    pub fn status(&self) -> Result<GitStatus, String> {
        let mut tracked = self.list_files(&["--cached"])?;
        let deleted = BTreeSet::from_iter(self.list_files(&["--deleted"])?);
        tracked.retain(|path| !deleted.contains(path));
        let untracked = self.list_files(&["--others", "--exclude-standard"])?;
        Ok(GitStatus { tracked, untracked })
    }

    fn list_files(&self, options: &[&str]) -> Result<Vec<String>, String> {
        let output = self.run(&[&["ls-files", "-z"], options].concat())?;
        Ok(output.split_terminator('\0').map(String::from).collect())
    }

    pub fn commit(&self, revision: &str) -> Result<String, String> {
        let commit = format!("{revision}^{{commit}}");
        self.run_trimmed(&["rev-parse", "--verify", "--quiet", "--end-of-options", &commit])
    }

    pub fn setting(&self, key: &str) -> Result<Option<String>, String> {
        Ok(self.run_trimmed(&["config", "--get", key]).ok())
    }

    pub fn file_at(&self, commit: &str, path: &str) -> Result<Vec<u8>, String> {
        self.run_with_input(&["cat-file", "blob", &format!("{commit}:{path}")], "")
    }

    /// The commit object as git stores it: a header, a blank line and the message.
    pub fn commit_text(&self, commit: &str) -> Result<String, String> {
        self.run(&["cat-file", "commit", commit])
    }

    pub fn merge_base(&self, one: &str, other: &str) -> Result<String, String> {
        self.run_trimmed(&["merge-base", one, other])
    }

    /// How the tracked files differ from the commit `base`.
    pub fn changes(&self, base: &str) -> Result<Vec<FileChange>, String> {
        let diff = self.run(&[PLAIN_DIFF, &[base, "--"]].concat())?;
        patch::parse(&diff).map_err(|_| "its diff cannot be read".into())
    }

    pub fn is_shallow(&self) -> bool {
        let answer = self.run_trimmed(&["rev-parse", "--is-shallow-repository"]);
        answer.is_ok_and(|answer| answer == "true")
    }

    /// The names of the remotes.
    pub fn remotes(&self) -> Vec<String> {
        self.run(&["remote"]).unwrap_or_default().lines().map(String::from).collect()
    }

    /// `depth` is an option of `git fetch`, such as `--depth=64` or `--unshallow`.
    pub fn fetch(&self, depth: Option<&str>, remote: &str, refspec: &str) -> Result<(), String> {
        match depth {
            Some(depth) => debug!("git fetches {refspec} from the remote {remote}, with {depth}"),
            None => debug!("git fetches {refspec} from the remote {remote}"),
        }
        let mut arguments =
            vec!["-c", "gc.auto=0", "fetch", "--quiet", "--no-tags", "--no-recurse-submodules"];
        arguments.extend(depth);
        arguments.extend(["--", remote, refspec]);
        self.run(&arguments)?;
        Ok(())
    }

    /// The commit that a ref points at on a remote, if the remote has that ref.
    pub fn remote_ref(&self, remote: &str, name: &str) -> Result<Option<String>, String> {
        for line in self.run(&["ls-remote", "--", remote, name])?.lines() {
            if let Some((commit, listed_name)) = line.split_once('\t')
                && listed_name == name
            {
                return Ok(Some(commit.into()));
            }
        }
        Ok(None)
    }

    /// The branch that a remote's HEAD points at.
    pub fn remote_default_branch(&self, remote: &str) -> Result<Option<String>, String> {
        let listing = self.run(&["ls-remote", "--symref", "--", remote, "HEAD"])?;
        let branch = listing
            .lines()
            .find_map(|line| line.strip_prefix("ref: refs/heads/")?.strip_suffix("\tHEAD"));
        Ok(branch.map(String::from))
    }

    /// The full name of the ref that a symbolic ref points at.
    pub fn symbolic_ref(&self, name: &str) -> Option<String> {
        self.run_trimmed(&["symbolic-ref", "--quiet", name]).ok()
    }

    pub fn update_ref(&self, name: &str, commit: &str) -> Result<(), String> {
        self.run(&["update-ref", name, commit])?;
        Ok(())
    }

    /// Skips the pre-push hook, which is meant for what people push and not for mutjury's refs.
    pub fn push(
        &self,
        options: &[String],
        remote: &str,
        refspecs: &[String],
    ) -> Result<(), String> {
        let mut arguments =
            vec!["push", "--quiet", "--no-verify", "--no-follow-tags", "--recurse-submodules=no"];
        arguments.extend(options.iter().map(String::as_str));
        arguments.extend(["--", remote]);
        arguments.extend(refspecs.iter().map(String::as_str));
        self.run(&arguments)?;
        Ok(())
    }

    pub fn run_trimmed(&self, arguments: &[&str]) -> Result<String, String> {
        Ok(self.run(arguments)?.trim().into())
    }

    /// Returns git's standard output.
    pub fn run(&self, arguments: &[&str]) -> Result<String, String> {
        Ok(String::from_utf8_lossy(&self.run_with_input(arguments, "")?).into_owned())
    }

    pub fn run_with_input(&self, arguments: &[&str], input: &str) -> Result<Vec<u8>, String> {
        match self.spawn_and_wait(arguments, input) {
            Ok(GitOutput::Success { stdout }) => Ok(stdout),
            Ok(GitOutput::Failure { stderr }) => Err(error_message(&stderr)),
            Err(error) => Err(format!("git: {error}")),
        }
    }

    fn spawn_and_wait(&self, arguments: &[&str], input: &str) -> io::Result<GitOutput> {
        let mut stdin = tempfile::tempfile()?;
        stdin.write_all(input.as_bytes())?;
        stdin.rewind()?;
        // The output goes to files, because a pipe could fill up or be held open by a credential
        // helper.
        let stdout = tempfile::tempfile()?;
        let stderr = tempfile::tempfile()?;
        let mut command = Command::new("git");
        for name in &self.hidden_variables {
            command.env_remove(name);
        }
        let mut child = command
            .current_dir(&self.root)
            .args(&self.options)
            .args(arguments)
            .envs(NO_PROMPTS)
            .env("GIT_OPTIONAL_LOCKS", "0")
            .stdin(stdin)
            .stdout(stdout.try_clone()?)
            .stderr(stderr.try_clone()?)
            .spawn()?;
        let Some(status) = child.wait_timeout(self.time_limit)? else {
            child.kill()?;
            child.wait()?;
            return Err(io::ErrorKind::TimedOut.into());
        };
        if status.success() {
            Ok(GitOutput::Success { stdout: read_from_start(stdout)? })
        } else {
            Ok(GitOutput::Failure {
                stderr: String::from_utf8_lossy(&read_from_start(stderr)?).into(),
            })
        }
    }
}

enum GitOutput {
    Success { stdout: Vec<u8> },
    Failure { stderr: String },
}

fn read_from_start(mut file: File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The line that says what went wrong. That is the first line, except for the `To URL` of a push.
fn error_message(stderr: &str) -> String {
    let line = stderr.lines().find(|line| !line.starts_with("To ")).unwrap_or_default();
    // git quotes a remote's URL with its token, and the message may end up in a public issue.
    CREDENTIALS.replace_all(line.trim().trim_start_matches("fatal: "), "://").into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_message_has_no_credentials() {
        let stderr = "fatal: unable to access 'https://ci:secret@git.example/shop/': 403\nmore\n";
        assert_eq!(error_message(stderr), "unable to access 'https://git.example/shop/': 403");
    }

    #[test]
    fn the_error_of_a_push_is_the_line_after_the_url() {
        let stderr = "To https://git.example/shop\n ! [remote rejected] (hook declined)\n";
        assert_eq!(error_message(stderr), "! [remote rejected] (hook declined)");
    }
}
