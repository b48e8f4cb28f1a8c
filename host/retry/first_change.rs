//! Selects, for a retry, the change that the last `check` or `run` was about.

use crate::diagnostics::Error;
use crate::model::LineRange;
use crate::project::Project;
use crate::schema::{ChangeRequest, LastRun};
use crate::select::{self, Changes, Selection};
use crate::{files, source};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// A change as `check` or `run` selected it. Its paths are absolute.
#[derive(Serialize, Deserialize)]
pub struct FirstChange {
    /// For `--target`, this has only the whole files.
    request: ChangeRequest,
    base: Option<String>,
    head: Option<String>,
    line_targets: Vec<LineTarget>,
}

/// Some lines of a file, with the text in which they have these numbers.
#[derive(Serialize, Deserialize)]
struct LineTarget {
    path: String,
    text: String,
    ranges: Vec<(u32, u32)>,
}

impl FirstChange {
    pub fn new(project: &Project, mut request: ChangeRequest, selection: &Selection) -> Self {
        let mut line_targets = Vec::new();
        if let Changes::Targets(changes) = &selection.changes {
            let mut whole_files = Vec::new();
            for (path, change) in changes {
                let Some(lines) = change.added_lines() else {
                    whole_files.push(project.tree.root.join(path));
                    continue;
                };
                let text = project.tree.read(path).unwrap_or_default();
                let ranges = lines.ranges().iter().map(|range| (range.first, range.last)).collect();
                line_targets.push(LineTarget { path: path.clone(), text, ranges });
            }
            request = ChangeRequest::Targets(whole_files);
        } else if let ChangeRequest::Diff { file, .. } = &mut request
            && file != "-"
            && let Ok(absolute) = std::path::absolute(&file)
        {
            *file = absolute.display().to_string();
        }
        Self { request, base: selection.base.clone(), head: selection.head.clone(), line_targets }
    }

    /// The request as the user gave it, with the current contents of a diff file.
    pub fn request(&self) -> ChangeRequest {
        match &self.request {
            ChangeRequest::Diff { file, .. } if file != "-" => {
                select::read_diff_file(Path::new(file))
            }
            request => request.clone(),
        }
    }

    /// Returns the selection, with the request that gave it.
    pub fn select_again(
        &mut self,
        project: &Project,
        last: &LastRun,
        own_output: &[String],
    ) -> Result<(ChangeRequest, Selection), Error> {
        let mut request = self.request();
        if let ChangeRequest::Targets(targets) = &mut request {
            targets
                .extend(self.line_targets.iter().flat_map(|target| target.as_it_is_now(project)));
        }
        let mut selection = select::select(project, &request, own_output)?;
        if let Some(base) = &self.base
            && self.is_in_base_of(project, &selection, last)
        {
            // The old base is stored, because later edits could hide that the change was committed.
            self.request = ChangeRequest::Base(base.clone());
            request = self.request();
            selection = select::select(project, &request, own_output)?;
        }
        Ok((request, selection))
    }

    /// Whether the base has moved past this change, as HEAD does when the change is committed. The
    /// survivors would then vanish. After a rebase, the base has moved and does not contain it.
    fn is_in_base_of(&self, project: &Project, selection: &Selection, last: &LastRun) -> bool {
        let (Some(base), Some(head), Ok(repository)) =
            (&selection.base, &self.head, &project.repository)
        else {
            return false;
        };
        if selection.base == self.base || !repository.is_ancestor(head, base) {
            return false;
        }
        // If the change had no commit yet, HEAD shows nothing. The change is then in the base if
        // one of its files is there as the last run saw it, or no longer differs from the base.
        let is_committed = |(path, hash): (&String, &String)| {
            selection.change_to(path).is_none()
                || select::text_at(project, base, path)
                    .is_some_and(|text| files::hash_of_text(&text) == *hash)
        };
        self.head != self.base || last.jobs.iter().flat_map(|job| &job.targets).any(is_committed)
    }
}

impl LineTarget {
    /// The values of `--target` for the places to which the lines have moved.
    fn as_it_is_now(&self, project: &Project) -> Vec<PathBuf> {
        let now = project.tree.read(&self.path).unwrap_or_default();
        let mut targets = Vec::new();
        for &(first, last) in &self.ranges {
            let LineRange { first, last } =
                source::moved_lines(LineRange { first, last }, &self.text, &now);
            targets.push(project.tree.root.join(format!("{}:{first}-{last}", self.path)));
        }
        targets
    }
}
