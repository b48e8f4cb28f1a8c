//! GitLab's threads, which its API calls "discussions". Each is posted by itself.

use super::{
    Connection, NewReview, PullRequestState, ReviewApi, Submitted, Thread, file_change, origin,
    submit_singly, text, thread_comment,
};
use crate::diagnostics::PostError;
use crate::forge::api::with_segments;
use crate::forge::gitlab::project_url;
use crate::forge::http::Method;
use crate::model::FileChange;
use serde_json::{Value, json};
use url::Url;

pub struct GitlabReviews<'a>(pub Connection<'a>);

impl ReviewApi for GitlabReviews<'_> {
    fn pull_request(&self) -> Result<PullRequestState, PostError> {
        self.0.http.request(Method::GET, self.url(&[]), None, |request| {
            Some(PullRequestState {
                is_open: request["state"] == "opened",
                head: text(&request["sha"])?,
                diff_refs: request["diff_refs"].clone(),
            })
        })
    }

    fn changes(&self) -> Result<Vec<FileChange>, PostError> {
        // Some releases answer with a server error if a page of this list has over 30 files.
        self.0.list(self.url(&["diffs"]), "per_page=20", |file| {
            let new = Some(text(&file["new_path"])?).filter(|_| file["deleted_file"] != true);
            Some(file_change(text(&file["old_path"]), new, &file["diff"]))
        })
    }

    fn file_at(&self, commit: &str, path: &str) -> Result<Option<Vec<u8>>, PostError> {
        self.0.file_at(project_url(self.0.address, &["repository", "files", path]), commit)
    }

    fn threads(&self) -> Result<Vec<Thread>, PostError> {
        let discussions = self.0.list(self.url(&["discussions"]), "per_page=100", read_thread)?;
        Ok(discussions.into_iter().filter(|thread| !thread.path.is_empty()).collect())
    }

    /// A line that the change adds has no `old_line`.
    fn submit(&self, review: &NewReview) -> Result<Submitted, PostError> {
        let refs = &review.pull_request.diff_refs;
        submit_singly(&review.comments, |comment| {
            let position = json!({
                "position_type": "text",
                "base_sha": refs["base_sha"],
                "start_sha": refs["start_sha"],
                "head_sha": refs["head_sha"],
                "old_path": comment.old_path,
                "new_path": comment.path,
                "new_line": comment.line,
            });
            let fields = json!({"body": comment.body, "position": position});
            self.0.create(self.url(&["discussions"]), &fields, "/notes/0/author/username")
        })
    }

    fn edit(&self, thread: &Thread, body: &str) -> Result<(), PostError> {
        self.0.edit(Method::PUT, self.note_url(thread), body)
    }

    fn delete(&self, thread: &Thread) -> Result<(), PostError> {
        self.0.delete(self.note_url(thread))
    }
}

impl GitlabReviews<'_> {
    /// `/projects/PROJECT/merge_requests/NUMBER`, followed by `rest`.
    fn url(&self, rest: &[&str]) -> Url {
        let number = self.0.number.to_string();
        with_segments(project_url(self.0.address, &["merge_requests", &number]), rest)
    }

    fn note_url(&self, thread: &Thread) -> Url {
        self.url(&["discussions", &thread.discussion, "notes", &thread.first.id.to_string()])
    }
}

/// A discussion that is not on a line gets an empty path.
fn read_thread(discussion: &Value) -> Option<Thread> {
    let (first, later) = discussion["notes"].as_array()?.split_first()?;
    let read_note = |note| thread_comment(note, "/author/username");
    // GitLab adds a note of its own to a thread when a push changes the thread's line.
    let replies = later.iter().filter(|note| note["system"] != true);
    let position = &first["position"];
    Some(Thread {
        first: read_note(first)?,
        replies: replies.map(read_note).collect::<Option<_>>()?,
        path: text(&position["new_path"]).unwrap_or_default(),
        origin: origin(&position["head_sha"], &position["new_line"]),
        is_resolved: first["resolved"] == true,
        is_draft: false,
        discussion: text(&discussion["id"])?,
    })
}
