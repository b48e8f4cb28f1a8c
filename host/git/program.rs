//! The user's own `git`, run without a shell and without anyone to ask for a password.

use super::{GitStatus, patch};
use crate::model::FileChange;
use regex::Regex;
use std::collections::BTreeSet;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{sync::LazyLock, time::Duration};
use wait_timeout::ChildExt;

const TIME_LIMIT: Duration = Duration::from_secs(600);

/// git quotes a remote's URL with its token, and its complaint may end up in a public issue.
static CREDENTIALS: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"://[^/\s]*@").expect("valid"));

/// Stored credentials and helpers still work. ssh is made to ask a program that refuses, not the terminal.
const NO_PROMPTS: [(&str, &str); 5] = [
    ("GIT_TERMINAL_PROMPT", "0"),
    ("GIT_ASKPASS", ""),
    ("GCM_INTERACTIVE", "never"),
    ("SSH_ASKPASS", "false"),
    ("SSH_ASKPASS_REQUIRE", "force"),
];

/// Undoes every setting that changes what a diff looks like.
const PLAIN_DIFF: &[&str] = &[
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

pub struct Program {
    root: PathBuf,
}

impl Program {
    pub fn at(root: &Path) -> Self {
        Self { root: root.into() }
    }

    pub fn status(&self) -> Result<GitStatus, String> {
        let list = |options: &[&str]| {
            let listed = self.run(&[&["ls-files", "-z"], options].concat())?;
            Ok::<Vec<String>, String>(listed.split_terminator('\0').map(Into::into).collect())
        };
        let (mut tracked, deleted) =
            (list(&["--cached"])?, BTreeSet::from_iter(list(&["--deleted"])?));
        tracked.retain(|path| !deleted.contains(path));
        Ok(GitStatus { tracked, untracked: list(&["--others", "--exclude-standard"])? })
    }

    pub fn commit(&self, revision: &str) -> Result<String, String> {
        self.line(&[
            "rev-parse",
            "--verify",
            "--quiet",
            "--end-of-options",
            &format!("{revision}^{{commit}}"),
        ])
    }

    pub fn origin(&self) -> Result<Option<String>, String> {
        Ok(self.line(&["config", "remote.origin.url"]).ok())
    }

    pub fn raw_commit(&self, commit: &str) -> Result<String, String> {
        self.run(&["cat-file", "commit", commit])
    }

    pub fn merge_base(&self, one: &str, other: &str) -> Result<String, String> {
        self.line(&["merge-base", one, other])
    }

    pub fn changes(&self, base: &str) -> Result<Vec<FileChange>, String> {
        patch::parse(&self.run(&[PLAIN_DIFF, &[base, "--"]].concat())?)
            .map_err(|_| "its diff cannot be read".into())
    }

    pub fn is_shallow(&self) -> bool {
        self.line(&["rev-parse", "--is-shallow-repository"]).is_ok_and(|answer| answer == "true")
    }

    pub fn remotes(&self) -> Vec<String> {
        self.run(&["remote"]).unwrap_or_default().lines().map(Into::into).collect()
    }

    pub fn fetch(&self, depth: Option<&str>, remote: &str, refspec: &str) -> Result<(), String> {
        let fetch = ["-c", "gc.auto=0", "fetch", "--quiet", "--no-tags", "--no-recurse-submodules"];
        self.run(&[&fetch[..], depth.as_slice(), &["--", remote, refspec]].concat()).map(drop)
    }

    /// The commit of a remote's ref, if it has that ref.
    pub fn remote_ref(&self, remote: &str, name: &str) -> Result<Option<String>, String> {
        let listed = self.run(&["ls-remote", "--", remote, name])?;
        let mut refs = listed.lines().filter_map(|line| line.split_once('\t'));
        Ok(refs.find(|(_, found)| *found == name).map(|(commit, _)| commit.into()))
    }

    pub fn update_ref(&self, name: &str, commit: &str) -> Result<(), String> {
        self.run(&["update-ref", name, commit]).map(drop)
    }

    /// Hooks that check what a person pushes have nothing to say about a ref of ours.
    pub fn push(&self, remote: &str, refspec: &str) -> Result<(), String> {
        let push =
            ["push", "--quiet", "--no-verify", "--no-follow-tags", "--recurse-submodules=no"];
        self.run(&[&push[..], &["--", remote, refspec]].concat()).map(drop)
    }

    fn line(&self, arguments: &[&str]) -> Result<String, String> {
        self.run(arguments).map(|output| output.trim().into())
    }

    /// What git printed or, if it failed, its first complaint.
    fn run(&self, arguments: &[&str]) -> Result<String, String> {
        let run = || -> io::Result<_> {
            // Files and not pipes: a pipe would fill up, or be held open by a credential helper.
            let (output, errors) = (tempfile::tempfile()?, tempfile::tempfile()?);
            let mut command = Command::new("git");
            command
                .current_dir(&self.root)
                .args(arguments)
                .envs(NO_PROMPTS)
                .env("GIT_OPTIONAL_LOCKS", "0");
            let mut child = command
                .stdin(Stdio::null())
                .stdout(output.try_clone()?)
                .stderr(errors.try_clone()?)
                .spawn()?;
            let Some(status) = child.wait_timeout(TIME_LIMIT)? else {
                child.kill()?;
                child.wait()?;
                return Err(io::ErrorKind::TimedOut.into());
            };
            let (mut file, mut bytes) =
                (if status.success() { output } else { errors }, Vec::new());
            file.rewind()?;
            file.read_to_end(&mut bytes)?;
            Ok((status.success(), String::from_utf8_lossy(&bytes).into_owned()))
        };
        match run().map_err(|error| format!("git: {error}"))? {
            (true, output) => Ok(output),
            (false, errors) => {
                let complaint =
                    errors.lines().find(|line| !line.starts_with("To ")).unwrap_or_default();
                Err(CREDENTIALS
                    .replace_all(complaint.trim().trim_start_matches("fatal: "), "://")
                    .into())
            }
        }
    }
}
