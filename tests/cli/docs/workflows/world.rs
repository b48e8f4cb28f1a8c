//! What a workflow runs against: the shop with a change, a forge, and a release of mutjury.

use super::server::{RELEASE_PATH, WebServer};
use crate::support::*;
use std::fs;

/// What the pull request changes.
#[derive(Clone, Copy)]
pub enum Change {
    Source,
    Test,
    Docs,
}

/// The parts of this repository that the Action and its release are made from.
const ACTION_FILES: &str = "action.yml action packaging/release \
    Cargo.toml Cargo.lock askama.toml build.rs host plugins/dist schemas templates";

/// Starts the binary under test, and keeps a copy of each JSON result that it saves.
const MUTJURY: &str = r#"
"$MUTJURY_UNDER_TEST" "$@"
code=$?
for word; do
    case $word in json=*) [ ! -f "${word#json=}" ] || cp "${word#json=}" "$NOTES/result.json" ;; esac
done
exit $code"#;

/// Notes what a project's tests could find, and then writes the shop's recorded report.
const ENGINE: &str = r#"
{ env; git config --list; } >>"$NOTES/seen-by-tests"
[ -z "$ENGINE_IS_BROKEN" ] && exec sh "$@""#;

/// Does what `rustup run VERSION cargo install --root FOLDER` does, without compiling.
const RUSTUP: &str = r#"
while [ $# -gt 0 ] && [ "$1" != --root ]; do shift; done
[ $# = 0 ] || { mkdir "$2/bin" && cp "$NOTES/../program/mutjury" "$2/bin"; }"#;

pub struct World {
    /// The remote. `feature` has the change, and `refs/pull/7/merge` is the forge's merge of it.
    /// Beside it are `../mutjury` with the Action's source, and `../release` with its release.
    pub origin: Project,
    pub forge: FakeForge,
    pub server: WebServer,
}

impl World {
    pub fn new(forge: FakeForge, change: Change) -> Self {
        let origin = with_script_folders(shop_with_pull_request(change))
            .with_env(&[("MUTJURY_UNDER_TEST", env!("CARGO_BIN_EXE_mutjury"))]);
        origin.install_script("engine", ENGINE).install_script("rustup", RUSTUP);
        for installer in ["npm", "cargo", "pip", "rustc"] {
            origin.install_script(installer, "");
        }
        origin.git(&["switch", "--detach", "feature"]);
        forge.push(&origin);

        let release = origin.path.with_file_name("release");
        fs::create_dir(&release).unwrap();
        let server = WebServer::start(origin.path.join(".git"), release);
        let world = Self { origin, forge, server };
        world.make_release();
        world
    }

    fn make_release(&self) {
        self.origin.install_script_at("../program/mutjury", MUTJURY);
        let url = format!("{}{RELEASE_PATH}", self.server.url);
        let script = format!(
            "cd .. && mkdir mutjury
            tar -cf - -C '{REPO_ROOT}' {ACTION_FILES} | tar -xf - -C mutjury
            for platform in linux-x64 linux-arm64 darwin-arm64; do
                tar -czf release/mutjury-$platform.tar.gz -C program mutjury
            done
            mutjury/packaging/release release {url}"
        );
        self.origin.shell(&script).exits(0);
    }

    /// Merges the pull request.
    pub fn merge(&self) {
        self.origin.git(&["branch", "--force", "main", "feature"]);
    }

    /// The number of records that have been pushed in the lane that a local run uses.
    pub fn records(&self) -> usize {
        self.origin.git(&["for-each-ref", "refs/mutjury-records/default"]).lines().count()
    }

    /// The number of lines that have a comment of the review.
    pub fn reviewed_lines(&self) -> usize {
        self.forge.state().pull_request.as_ref().unwrap().threads.len()
    }

    /// Asserts that the engines have run, and that none could find a token.
    #[track_caller]
    pub fn assert_tests_saw_no_token(&self) {
        let seen = self.origin.read("../notes/seen-by-tests").to_lowercase();
        assert!(!seen.contains(TOKEN) && !seen.contains("authorization"), "{seen}");
    }

    /// Runs a shell script that stands for a CI run.
    pub fn run(&self, machine: &Project, script: &str) -> Run {
        self.origin.write("../notes/result.json", "").take_calls();
        let outcome = machine.shell(&format!("exec 2>&1\n{script}"));
        // The test harness shows this only if the test fails.
        println!("{}", outcome.stdout);
        Run {
            is_green: outcome.code == 0,
            log: outcome.stdout,
            calls: self.origin.take_calls(),
            result: self.origin.read("../notes/result.json"),
        }
    }
}

/// The engines are scripts that write the shop's recorded reports.
fn shop_with_pull_request(change: Change) -> Project {
    let shop = Project::shop();
    shop.git(&["switch", "main"]);
    shop.write("mutjury.toml", shop.replay_config("engine")).commit();
    shop.git(&["rebase", "main", "feature"]);
    // The shop's own pull request changes source. Any other change starts after that one.
    match change {
        Change::Source => {}
        Change::Test => {
            shop.git(&["branch", "--force", "main"]);
            shop.append("web/test/cart.test.ts", "// Touched.\n").commit();
        }
        Change::Docs => {
            shop.git(&["branch", "--force", "main"]);
            shop.write("docs/guide.md", "Welcome.\n").commit();
        }
    }
    shop.git(&["switch", "--detach", "main"]);
    shop.git(&["merge", "--no-ff", "--no-edit", "feature"]);
    shop.git(&["update-ref", "refs/pull/7/merge", "HEAD"]);
    shop
}

/// A finished run of a workflow or of a job.
pub struct Run {
    pub is_green: bool,
    pub log: String,
    /// The calls of mutjury and of the scripts on PATH, as `name|argument|argument`.
    pub calls: Vec<String>,
    result: String,
}

impl Run {
    /// The last result that mutjury saved.
    pub fn result(&self) -> JsonResult {
        JsonResult::parse(&self.result)
    }

    pub fn has_called(&self, start: &str) -> bool {
        self.calls.iter().any(|call| call.starts_with(start))
    }

    /// With `figures`, asserts a failed run with that score and one post of this lane. Without
    /// them, asserts a green run with nothing to judge and no post.
    #[track_caller]
    pub fn assert_judged(&self, figures: Option<(u64, u64)>, posts: Vec<String>, lane: &str) {
        let result = match figures {
            Some((detected, valid)) => {
                self.result().fails(&["below-threshold"]).scores(detected, valid)
            }
            None => self.result().is_not_applicable("nothing-changed"),
        };
        assert_eq!((&result.warns(&[])["lane"], self.is_green), (&json!(lane), figures.is_none()));
        let markers: Vec<_> = posts.iter().map(|post| post.lines().next().unwrap()).collect();
        assert_eq!(markers, Vec::from_iter(figures.map(|_| format!("<!-- mutjury:{lane} -->"))));
    }
}

pub fn read_workflow(name: &str) -> Value {
    serde_yaml_ng::from_str(&read_repo_file(&format!("examples/workflows/{name}"))).unwrap()
}
