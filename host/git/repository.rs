//! All that other modules can ask of a repository, and the choice between libgit2 and `git`.

use super::libgit2::Libgit2;
use super::program::GitProgram;
use super::refs::NightlyBase;
use super::{GitStatus, default_branch, merge_base, mirror, refs};
use crate::ci::{self, BranchBuild, PullRequest};
use crate::diagnostics::{BaseError, NightlyBaseError, OtherOwner};
use crate::model::FileChange;
use crate::terminal;
use log::debug;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once};

/// A repository with a working tree. An error that is a `String` is a cause to show in a message.
pub struct Repository {
    pub root: PathBuf,
    pub status: GitStatus,
    /// `None` if libgit2 cannot read this checkout. The mutex is needed because libgit2's handle
    /// may move between threads but may not be shared.
    libgit2: Option<Mutex<Libgit2>>,
    pub(super) program: GitProgram,
}

/// The root of the repository that contains a folder.
pub fn root_around(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|above| above.join(".git").exists())
}

/// Warns that the checkout belongs to another user, and returns the same words as a cause. Most
/// commands go on without a repository, and would otherwise not say why they have none.
fn refuse_other_owner(root: &Path) -> String {
    static WARNING: Once = Once::new();
    let refusal = OtherOwner { root: root.display().to_string() };
    WARNING.call_once(|| terminal::eprint_message(&format_args!("warning: {refusal}")));
    refusal.to_string()
}

impl Repository {
    /// Opens the repository that contains `folder`. Returns `Ok(None)` if there is none.
    pub fn find(folder: &Path) -> Result<Option<Self>, String> {
        let Some(root) = root_around(folder) else {
            return Ok(None);
        };
        // git refuses another user's repository, because its settings can name programs to run. In
        // a container job the checkout often has another owner, but the CI system made it for this
        // job, which runs its code anyway.
        let trusts_owner = ci::is_in_workspace(root);
        let program =
            if trusts_owner { GitProgram::trusting_owner_at(root) } else { GitProgram::at(root) };
        let (libgit2, status) = match Libgit2::open(root, trusts_owner) {
            Ok((libgit2, status)) => (Some(Mutex::new(libgit2)), status),
            Err(error) => {
                debug!("the git program reads this checkout: {}", error.message());
                match program.status() {
                    Ok(status) => (None, status),
                    Err(_) if error.code() == git2::ErrorCode::Owner || program.refuses_owner() => {
                        return Err(refuse_other_owner(root));
                    }
                    Err(cause) => return Err(cause),
                }
            }
        };
        Ok(Some(Self { root: root.into(), status, libgit2, program }))
    }

    /// The full id of the commit that a revision names.
    pub fn commit(&self, revision: &str) -> Option<String> {
        self.read(|libgit2| libgit2.commit(revision), |program| program.commit(revision)).ok()
    }

    /// The URL of the remote `origin`. It may contain credentials.
    pub fn origin_url(&self) -> Option<String> {
        self.setting("remote.origin.url")
    }

    /// The value of a key in git's configuration.
    pub(super) fn setting(&self, key: &str) -> Option<String> {
        self.read(|libgit2| libgit2.setting(key), |program| program.setting(key)).ok().flatten()
    }

    /// The name of the remote `origin`, or else of the first remote.
    pub fn default_remote(&self) -> Option<String> {
        merge_base::default_remote(&self.program.remotes()).map(String::from)
    }

    /// How the working tree differs from the commit `base`. An untracked file counts as added,
    /// unless `may_be_renamed` accepts its path and it turns out to be a renamed file.
    pub fn changes(
        &self,
        base: &str,
        may_be_renamed: impl Fn(&str) -> bool,
    ) -> Result<Vec<FileChange>, String> {
        let untracked = self.status.untracked.iter().map(String::as_str);
        let rename_candidates = untracked.clone().filter(|path| may_be_renamed(path));
        let mut changes = self.read(
            |libgit2| {
                let changes = libgit2.changes(base, rename_candidates)?;
                Ok(self.with_conversions(libgit2, base, changes))
            },
            |program| program.changes(base),
        )?;
        let listed: HashSet<_> = changes.iter().filter_map(|change| change.new.clone()).collect();
        changes.extend(untracked.filter(|path| !listed.contains(*path)).map(FileChange::added));
        Ok(changes)
    }

    /// Corrects libgit2's changes for the modified files that only the program compares correctly.
    /// If the program fails, as it does without the filter's command, those files stay modified.
    fn with_conversions(
        &self,
        libgit2: &Libgit2,
        base: &str,
        mut changes: Vec<FileChange>,
    ) -> Vec<FileChange> {
        let needs_conversion = |change: &FileChange| {
            change.old == change.new
                && change.new.as_ref().is_some_and(|path| libgit2.skips_conversion_of(path))
        };
        if changes.iter().any(needs_conversion)
            && let Ok(of_program) = self.program.changes(base)
        {
            debug!("the git program compares the modified files that have a filter or an encoding");
            changes.retain(|change| !needs_conversion(change));
            changes.extend(of_program.into_iter().filter(needs_conversion));
        }
        changes
    }

    /// Whether any commit in the history of HEAD, as far as this clone has it, had this file.
    pub fn has_ever_had(&self, path: &str) -> bool {
        // A file that git ignores is taken to be a build's output, which spares the slow search.
        if self.program.run(&["check-ignore", "--quiet", "--", path]).is_ok() {
            return false;
        }
        let search = ["--literal-pathspecs", "rev-list", "--max-count=1", "HEAD", "--", path];
        self.program.run_trimmed(&search).is_ok_and(|commit| !commit.is_empty())
    }

    /// A file's bytes in a commit. `None` if it is not there.
    pub fn file_at(&self, commit: &str, path: &str) -> Option<Vec<u8>> {
        let bytes = self.read(
            |libgit2| libgit2.file_at(commit, path),
            |program| program.file_at(commit, path).map(Some),
        );
        bytes.ok().flatten()
    }

    /// Turns a copy of the working tree into a repository of its own at the same commit, for the
    /// project's tests that use git.
    pub fn mirror_into(&self, copy: &Path) {
        if self.libgit2().is_some_and(|libgit2| libgit2.mirror_into(copy).is_ok()) {
            return;
        }
        // A failure is no error: most tests never use git, and the rest will say what is wrong.
        if let Err(cause) = mirror::create(&self.program, copy) {
            debug!("the copy has no repository at the same commit: {cause}");
        }
    }

    /// The merge base of HEAD and a revision that the user named. Nothing is fetched if this clone
    /// already has the merge base. A local branch that lags its remote's stands for the remote's.
    pub fn merge_base_with(&self, revision: &str) -> Result<String, BaseError> {
        let base = merge_base::with_revision(self, revision)?;
        Ok(merge_base::with_remote_branch(self, revision, &base).unwrap_or(base))
    }

    /// The merge base of HEAD and a pull request's target.
    pub fn merge_base_with_target(&self, request: &PullRequest) -> Result<String, BaseError> {
        merge_base::with_target(self, request)
    }

    pub fn default_branch(&self) -> Option<String> {
        default_branch::name(self)
    }

    /// The default branch, as far as this clone knows it without the remote.
    pub fn known_default_branch(&self) -> Option<String> {
        default_branch::known_name(self)
    }

    /// The merge base of HEAD and the default branch or, if CI is building a push to that branch,
    /// the commit before the push.
    pub fn base_on_default_branch(
        &self,
        branch: &str,
        build: Option<&BranchBuild>,
    ) -> Result<String, BaseError> {
        default_branch::base(self, branch, build)
    }

    /// Fails if HEAD does not contain the pull request. The diff would then be empty, or would show
    /// some other change.
    pub fn check_head_contains(&self, request: &PullRequest) -> Result<(), BaseError> {
        merge_base::check_head_contains(self, request)
    }

    /// Finds a lane's baseline, and fetches history until HEAD contains it. If the caller already
    /// knows the commit, `known` is used in place of the lane's ref. No ref is written.
    pub fn find_baseline(
        &self,
        lane: &str,
        known: Option<String>,
    ) -> Result<NightlyBase, NightlyBaseError> {
        refs::find_baseline(self, lane, known)
    }

    /// Points a lane's baseline at a commit, in this clone only.
    pub fn set_baseline(&self, lane: &str, commit: &str) -> Result<(), String> {
        self.program.update_ref(&refs::baseline_ref(lane), commit)
    }

    /// The push is forced, because a baseline has to follow a history that was rewritten.
    pub fn push_baseline(&self, lane: &str, commit: &str, remote: &str) -> Result<(), String> {
        self.program.push(&[], remote, &[format!("+{commit}:{}", refs::baseline_ref(lane))])
    }

    /// The merge base of HEAD and a revision, if the history in this clone reaches it.
    pub(super) fn local_merge_base(&self, revision: &str) -> Option<String> {
        self.merge_base_of(&self.commit("HEAD")?, &self.commit(revision)?)
    }

    /// Whether the commit `earlier` is the commit `later` or an ancestor of it.
    pub fn is_ancestor(&self, earlier: &str, later: &str) -> bool {
        self.merge_base_of(earlier, later).is_some_and(|base| base == earlier)
    }

    fn merge_base_of(&self, one: &str, other: &str) -> Option<String> {
        let base = self.read(
            |libgit2| libgit2.merge_base(one, other),
            |program| program.merge_base(one, other),
        );
        base.ok()
    }

    /// Whether a revision is HEAD or an ancestor of HEAD.
    pub(super) fn head_contains(&self, revision: &str) -> bool {
        match (self.commit(revision), self.commit("HEAD")) {
            (Some(commit), Some(head)) => self.is_ancestor(&commit, &head),
            _ => false,
        }
    }

    /// The parents of a commit, if this clone has it. They are read from the commit's own text,
    /// because git hides them in a shallow clone.
    pub fn parents(&self, revision: &str) -> Option<Vec<String>> {
        let commit = self.commit(revision)?;
        let text = self
            .read(|libgit2| libgit2.commit_text(&commit), |program| program.commit_text(&commit))
            .ok()?;
        let header = text.lines().take_while(|line| !line.is_empty());
        Some(header.filter_map(|line| line.strip_prefix("parent ")).map(String::from).collect())
    }

    /// Asks libgit2, and then the program if libgit2 fails. libgit2 can fail after it has opened a
    /// repository: in a partial clone, it cannot read the objects that git would fetch on demand.
    fn read<T>(
        &self,
        with_libgit2: impl FnOnce(&Libgit2) -> Result<T, git2::Error>,
        with_program: impl FnOnce(&GitProgram) -> Result<T, String>,
    ) -> Result<T, String> {
        if let Some(libgit2) = self.libgit2()
            && let Ok(value) = with_libgit2(&libgit2)
        {
            return Ok(value);
        }
        with_program(&self.program)
    }

    fn libgit2(&self) -> Option<MutexGuard<'_, Libgit2>> {
        self.libgit2.as_ref()?.lock().ok()
    }
}
