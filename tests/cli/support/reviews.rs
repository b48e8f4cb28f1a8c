//! The part of the fake forge that has a pull request's diff and the comments on its lines. Its
//! commits are those of a real repository, and it refuses what GitHub and GitLab refuse.

use super::{Value, json};
use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use std::path::PathBuf;
use std::process::Command;

/// The pull request from a commit into `main`.
#[derive(Default)]
pub struct PullRequest {
    pub is_gitlab: bool,
    pub(super) repository: PathBuf,
    pub head: String,
    pub is_closed: bool,
    pub threads: Vec<Thread>,
    /// The body of each review. GitLab has none.
    pub reviews: Vec<String>,
    /// The lines that the forge refuses although they are in the diff.
    pub refused_lines: Vec<u64>,
    pub(super) last_id: u64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Thread {
    pub path: String,
    pub line: u64,
    pub commit: String,
    pub is_resolved: bool,
    pub notes: Vec<Note>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    pub id: u64,
    pub author: String,
    pub body: String,
}

/// A request below the repository's URL, from an account.
pub(super) struct Call<'a> {
    pub method: &'a str,
    pub segments: &'a [&'a str],
    pub query: &'a str,
    pub body: &'a Value,
    pub account: &'a str,
}

struct FileDiff {
    old: String,
    new: String,
    hunks: String,
}

impl PullRequest {
    pub fn add_thread(&mut self, author: &str, path: &str, line: u64, body: &str) {
        let commit = self.head.clone();
        self.threads.push(Thread { path: path.into(), line, commit, ..Thread::default() });
        self.reply(self.threads.len() - 1, author, body);
    }

    /// The author `system` stands for GitLab itself.
    pub fn reply(&mut self, thread: usize, author: &str, body: &str) {
        self.last_id += 1;
        let body = if self.is_gitlab { body.trim_end() } else { body }.into();
        self.threads[thread].notes.push(Note { id: self.last_id, author: author.into(), body });
    }

    /// Returns a status and a body, or `None` for a request that is not about the pull request.
    pub(super) fn answer(&mut self, call: &Call) -> Option<(u16, Value)> {
        if self.is_gitlab { self.answer_as_gitlab(call) } else { self.answer_as_github(call) }
    }

    fn answer_as_github(&mut self, call: &Call) -> Option<(u16, Value)> {
        let Call { body, account, .. } = *call;
        let refusal = (422, json!({"message": "Unprocessable Entity"}));
        let created = json!({"user": {"login": account}});
        let answer = match (call.method, call.segments) {
            ("GET", ["pulls", "7"]) => {
                let state = if self.is_closed { "closed" } else { "open" };
                json!({"state": state, "head": {"sha": self.head}})
            }
            ("GET", ["pulls", "7", "files"]) => Value::from_iter(self.diffs().map(|file| {
                let mut json = json!({"filename": file.new, "patch": file.hunks.trim_end()});
                if file.old != file.new {
                    json["previous_filename"] = json!(file.old);
                }
                json
            })),
            ("GET", ["git", "commits", id]) => {
                let parents = self.parents(id)?.into_iter().map(|id| json!({"sha": id}));
                json!({"parents": Value::from_iter(parents)})
            }
            ("GET", ["contents", path @ ..]) => self.file(&path.join("/"), call.query)?,
            ("GET", ["pulls", "7", "comments"]) => self.github_comments(),
            ("POST", ["", "api", "graphql"]) if body["variables"]["number"] == 7 => {
                self.github_threads(&body["variables"]["after"])
            }
            ("POST", ["pulls", "7", "reviews"]) => {
                let comments = body["comments"].as_array()?;
                let is_valid = body["event"] == "COMMENT"
                    && body["body"].as_str().is_some_and(|text| !text.is_empty())
                    && comments.iter().all(|it| self.github_accepts(it, &body["commit_id"]));
                if !is_valid {
                    return Some(refusal);
                }
                self.reviews.push(body["body"].as_str()?.into());
                for comment in comments {
                    self.add(account, &comment["path"], &comment["line"], comment);
                }
                created
            }
            ("POST", ["pulls", "7", "comments"]) => {
                if !self.github_accepts(body, &body["commit_id"]) {
                    return Some(refusal);
                }
                self.add(account, &body["path"], &body["line"], body);
                return Some((201, created));
            }
            ("PATCH" | "DELETE", ["pulls", "comments", id]) => return self.change(call, id),
            _ => return None,
        };
        Some((200, answer))
    }

    fn answer_as_gitlab(&mut self, call: &Call) -> Option<(u16, Value)> {
        let answer = match (call.method, call.segments) {
            ("GET", ["merge_requests", "7"]) => {
                let state = if self.is_closed { "merged" } else { "opened" };
                json!({"state": state, "sha": self.head, "diff_refs": self.diff_refs()})
            }
            // Some releases of GitLab fail on large pages of this list.
            ("GET", ["merge_requests", "7", "diffs"]) if call.query.contains("per_page=100") => {
                return Some((500, json!({})));
            }
            ("GET", ["merge_requests", "7", "diffs"]) => Value::from_iter(self.diffs().map(
                |file| json!({"old_path": file.old, "new_path": file.new, "diff": file.hunks}),
            )),
            ("GET", ["repository", "commits", id]) => json!({"parent_ids": self.parents(id)?}),
            ("GET", ["repository", "files", path]) => self.file(path, call.query)?,
            ("GET", ["merge_requests", "7", "discussions"]) => {
                let general = json!({"id": "general", "notes": [{"id": 0, "body": "Thanks"}]});
                [general].into_iter().chain(self.threads.iter().map(gitlab_discussion)).collect()
            }
            ("POST", ["merge_requests", "7", "discussions"]) => {
                let position = &call.body["position"];
                if !self.gitlab_accepts(position) {
                    return Some((400, json!({"message": "line_code must be a valid line code"})));
                }
                self.add(call.account, &position["new_path"], &position["new_line"], call.body);
                return Some((201, gitlab_discussion(self.threads.last()?)));
            }
            ("PUT" | "DELETE", ["merge_requests", "7", "discussions", discussion, "notes", id])
                if *discussion == format!("d{id}") =>
            {
                return self.change(call, id);
            }
            _ => return None,
        };
        Some((200, answer))
    }

    fn github_accepts(&self, comment: &Value, commit: &Value) -> bool {
        *commit == self.head
            && comment["side"] == "RIGHT"
            && self.old_path_of_added_line(&comment["path"], &comment["line"]).is_some()
    }

    /// An added line takes `new_line` alone.
    fn gitlab_accepts(&self, position: &Value) -> bool {
        let old_path = self.old_path_of_added_line(&position["new_path"], &position["new_line"]);
        let refs = self.diff_refs();
        position["position_type"] == "text"
            && ["base_sha", "start_sha", "head_sha"].iter().all(|key| position[key] == refs[key])
            && position["old_line"].is_null()
            && old_path.is_some_and(|old_path| position["old_path"] == old_path)
    }

    /// Returns `None` unless the pull request adds this line. The real forges also take a line
    /// beside an added one.
    fn old_path_of_added_line(&self, path: &Value, line: &Value) -> Option<String> {
        let line = line.as_u64().filter(|line| !self.refused_lines.contains(line))?;
        let file = self.diffs().find(|file| *path == file.new)?;
        let (range, lines) = (format!("main..{}", self.head), format!("-L{line},{line}"));
        let blame = self.git(&["blame", &lines, &range, "--", &file.new])?;
        (!blame.starts_with('^')).then_some(file.old)
    }

    fn add(&mut self, author: &str, path: &Value, line: &Value, comment: &Value) {
        let body = comment["body"].as_str().unwrap();
        self.add_thread(author, path.as_str().unwrap(), line.as_u64().unwrap(), body);
    }

    /// Edits or deletes a thread's first comment.
    fn change(&mut self, call: &Call, id: &str) -> Option<(u16, Value)> {
        let index = self.threads.iter().position(|thread| thread.notes[0].id.to_string() == id)?;
        if call.method == "DELETE" {
            self.threads.remove(index);
            return Some((204, Value::Null));
        }
        self.threads[index].notes[0].body = call.body["body"].as_str()?.into();
        Some((200, json!({})))
    }

    fn github_comments(&self) -> Value {
        let mut comments = Vec::new();
        for thread in &self.threads {
            for (index, note) in thread.notes.iter().enumerate() {
                comments.push(json!({
                    "id": note.id, "node_id": format!("n{}", note.id), "body": note.body,
                    "user": {"login": note.author}, "path": thread.path,
                    "original_line": thread.line, "original_commit_id": thread.commit,
                    "in_reply_to_id": (index > 0).then_some(thread.notes[0].id),
                }));
            }
        }
        comments.sort_by_key(|comment| comment["id"].as_u64());
        comments.into()
    }

    /// A page of GraphQL's answer has one thread.
    fn github_threads(&self, after: &Value) -> Value {
        let index = after.as_str().map_or(0, |cursor| cursor.parse().unwrap());
        let nodes = Value::from_iter(self.threads.get(index).map(|thread| {
            let first = json!({"id": format!("n{}", thread.notes[0].id)});
            json!({"isResolved": thread.is_resolved, "comments": {"nodes": [first]}})
        }));
        let next = index + 1;
        let info = json!({"hasNextPage": next < self.threads.len(), "endCursor": next.to_string()});
        let threads = json!({"pageInfo": info, "nodes": nodes});
        json!({"data": {"repository": {"pullRequest": {"reviewThreads": threads}}}})
    }

    fn diff_refs(&self) -> Value {
        let id = |arguments: &[&str]| self.git(arguments).unwrap().trim().to_owned();
        let (base, start) = (id(&["merge-base", "main", &self.head]), id(&["rev-parse", "main"]));
        json!({"base_sha": base, "start_sha": start, "head_sha": self.head})
    }

    fn diffs(&self) -> impl Iterator<Item = FileDiff> {
        let range = format!("main...{}", self.head);
        let names = self.git(&["diff", "--name-status", &range]).unwrap();
        let patches = format!("\n{}", self.git(&["diff", &range]).unwrap());
        let mut diffs = Vec::new();
        for (names, patch) in names.lines().zip(patches.split("\ndiff --git ").skip(1)) {
            let names = Vec::from_iter(names.split('\t').skip(1));
            let hunks = patch.find("\n@@").map_or("", |start| &patch[start + 1..]).into();
            diffs.push(FileDiff {
                old: names[0].into(),
                new: names[names.len() - 1].into(),
                hunks,
            });
        }
        diffs.into_iter()
    }

    fn parents(&self, commit: &str) -> Option<Vec<String>> {
        let ids = self.git(&["show", "--no-patch", "--format=%P", commit])?;
        Some(ids.split_whitespace().map(String::from).collect())
    }

    /// GitHub ends the content in a line feed.
    fn file(&self, path: &str, query: &str) -> Option<Value> {
        let (commit, path) = (query.strip_prefix("ref=")?, percent_decode_str(path));
        let text = self.git(&["show", &format!("{commit}:{}", path.decode_utf8_lossy())])?;
        Some(json!({"encoding": "base64", "content": BASE64_STANDARD.encode(text) + "\n"}))
    }

    fn git(&self, arguments: &[&str]) -> Option<String> {
        let mut git = Command::new("git");
        git.env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_CONFIG_NOSYSTEM", "1");
        git.current_dir(&self.repository).args(["-c", "core.quotePath=false"]).args(arguments);
        let output = git.output().unwrap();
        output.status.success().then(|| String::from_utf8(output.stdout).unwrap())
    }
}

fn gitlab_discussion(thread: &Thread) -> Value {
    let position =
        json!({"new_path": thread.path, "new_line": thread.line, "head_sha": thread.commit});
    let notes = Value::from_iter(thread.notes.iter().map(|note| {
        json!({
            "id": note.id, "body": note.body, "author": {"username": note.author},
            "system": note.author == "system", "resolved": thread.is_resolved, "position": position,
        })
    }));
    json!({"id": format!("d{}", thread.notes[0].id), "notes": notes})
}
