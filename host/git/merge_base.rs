//! Finds the commit that a change is measured from, fetching what a CI checkout lacks.

use super::Repository;
use crate::ci::{Checkout, PullRequest};
use crate::diagnostics::BaseError;

/// Most branches are short, so history is fetched in growing steps.
pub const DEEPENINGS: [&str; 3] = ["--deepen=64", "--deepen=1024", "--unshallow"];

/// Something to fetch, and the name that it has afterwards.
struct Source {
    remote: String,
    refspec: String,
    revision: String,
}

impl Repository {
    /// The merge base with a revision that the user named. Nothing is fetched if it is already at hand.
    pub fn base_from(&self, revision: &str) -> Result<String, BaseError> {
        let local = self.commit(revision);
        if let Some(base) = local.as_ref().and_then(|commit| self.merge_base(commit)) {
            return Ok(base);
        }
        if local.is_some() && !self.program.is_shallow() {
            return Err(BaseError::NoMergeBase);
        }
        match local {
            Some(commit) => self.deepen(&Source { revision: commit, ..self.source(revision)? }),
            None => {
                let source = self.source(revision)?;
                self.merge_base(&source.revision).map_or_else(|| self.fetch_base(&source), Ok)
            }
        }
    }

    /// The merge base with a pull request's target, fetched afresh: an old one would take in others' commits.
    pub fn base_of(&self, request: &PullRequest) -> Result<String, BaseError> {
        let given = self.merged_into(request).or_else(|| request.base.clone());
        if let Some(base) = given.as_ref().and_then(|commit| self.merge_base(commit)) {
            return Ok(base);
        }
        let target = request.target.as_ref().map(|branch| format!("refs/heads/{branch}"));
        let source = self.source(target.as_ref().or(given.as_ref()).ok_or(BaseError::NoTarget)?)?;
        self.fetch(&source)?;
        if let Some(revision) = given {
            return self.deepen(&Source { revision, ..source });
        }
        match self.deepen(&source)? {
            base if request.head.as_ref().is_none_or(|head| !base.starts_with(head)) => Ok(base),
            // The remote is the author's fork, or the pull request is merged by now. Its diff is not empty for that.
            _ => match request.earlier_base.clone() {
                Some(revision) => {
                    self.deepen(&Source { revision, ..source }).map_err(|_| BaseError::HeadInTarget)
                }
                None => Err(BaseError::HeadInTarget),
            },
        }
    }

    /// Checks that HEAD holds the pull request. Otherwise its diff is of something else, or empty.
    pub fn check_holds(&self, request: &PullRequest) -> Result<(), BaseError> {
        let is_parent =
            |wanted: &str| self.parents().iter().any(|parent| parent.starts_with(wanted));
        match &request.head {
            _ if self.merged_into(request).is_some() => Ok(()),
            Some(head) if !is_parent(head) && !self.holds(head) => {
                Err(BaseError::HeadNotCheckedOut(head.clone()))
            }
            None if request.checkout == Checkout::Target && self.is_built(request) => {
                Err(BaseError::HeadNotCheckedOut(String::new()))
            }
            _ => Ok(()),
        }
    }

    /// Whether a commit is HEAD or an ancestor of it.
    pub fn holds(&self, revision: &str) -> bool {
        self.commit(revision).is_some_and(|commit| self.merge_base(&commit) == Some(commit))
    }

    /// The first parent of HEAD, if HEAD is the forge's merge of the pull request into its target.
    fn merged_into(&self, request: &PullRequest) -> Option<String> {
        let [target, merged] = self.parents().try_into().ok()?;
        let is_forges = request.checkout == Checkout::Merge
            && self.is_built(request)
            && request.head != request.built;
        (is_forges || request.head == Some(merged)).then_some(target)
    }

    fn is_built(&self, request: &PullRequest) -> bool {
        request.built.is_some() && request.built == self.commit("HEAD")
    }

    /// From the commit's own text, since a shallow clone hides them.
    fn parents(&self) -> Vec<String> {
        let raw = |head: String| {
            self.read(|library| library.raw_commit(&head), |program| program.raw_commit(&head)).ok()
        };
        let text = self.commit("HEAD").and_then(raw).unwrap_or_default();
        let header = text.lines().take_while(|line| !line.is_empty());
        header.filter_map(|line| line.strip_prefix("parent ")).map(Into::into).collect()
    }

    fn merge_base(&self, revision: &str) -> Option<String> {
        let (head, other) = (self.commit("HEAD")?, self.commit(revision)?);
        self.read(
            |library| library.merge_base(&head, &other),
            |program| program.merge_base(&head, &other),
        )
        .ok()
    }

    /// Reads `main`, `upstream/main`, `HEAD~2` or a commit id as something that a remote has.
    fn source(&self, revision: &str) -> Result<Source, BaseError> {
        let remotes = self.program.remotes();
        let short = revision.strip_prefix("refs/remotes/").unwrap_or(revision);
        let usual = super::usual_of(&remotes).ok_or(BaseError::NoRemote)?;
        let named = remotes
            .iter()
            .find_map(|remote| Some((remote, short.strip_prefix(remote)?.strip_prefix('/')?)));
        let (remote, name) = named.unwrap_or((usual, revision));
        let (name, steps) = name.split_at(name.find(['~', '^']).unwrap_or(name.len()));

        let is_id = name.len() >= 40 && name.chars().all(|digit| digit.is_ascii_hexdigit());
        let (refspec, revision) = match name.strip_prefix("refs/heads/").unwrap_or(name) {
            _ if is_id || name == "HEAD" => (name.into(), revision.into()),
            branch => {
                let tracking = format!("refs/remotes/{remote}/{branch}");
                (format!("+{name}:{tracking}"), format!("{tracking}{steps}"))
            }
        };
        Ok(Source { remote: remote.clone(), refspec, revision })
    }

    fn fetch_base(&self, source: &Source) -> Result<String, BaseError> {
        self.fetch(source)?;
        self.deepen(source)
    }

    /// A depth is set only for what a shallow clone lacks altogether: it would also shorten history at hand.
    fn fetch(&self, source: &Source) -> Result<(), BaseError> {
        let depth = (self.program.is_shallow() && self.commit(&source.revision).is_none())
            .then_some("--depth=64");
        self.program.fetch(depth, &source.remote, &source.refspec).map_err(BaseError::FetchFailed)
    }

    fn deepen(&self, source: &Source) -> Result<String, BaseError> {
        let mut steps = DEEPENINGS.into_iter();
        loop {
            if let Some(base) = self.merge_base(&source.revision) {
                return Ok(base);
            }
            let step =
                steps.next().filter(|_| self.program.is_shallow()).ok_or(BaseError::NoMergeBase)?;
            self.program
                .fetch(Some(step), &source.remote, &source.refspec)
                .map_err(BaseError::FetchFailed)?;
        }
    }
}
