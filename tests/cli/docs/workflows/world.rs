//! What a workflow runs against: the shop with a change, a forge, and a new machine for each job.

use crate::support::*;
use std::cell::Cell;

/// What the pull request changes.
#[derive(Clone, Copy)]
pub enum Change {
    Source,
    Test,
    Docs,
}

/// Shell functions that replace the programs that would use the network. A job has mutjury or an
/// engine only after it has installed it.
const INSTALLERS: &str = r#"
pipx() { ln -s "$MUTJURY_UNDER_TEST" "$RUNNER_TEMP/bin/"; }
engine() { ln -sf /bin/sh "$RUNNER_TEMP/bin/engine"; }
npm() { engine; }
cargo() { [ -z "$CARGO_IS_DOWN" ] && engine; }
pip() { engine; }
apt-get() { :; }
gh() { [[ $* == *" guest:feature "* ]] && echo 7; }
"#;

pub struct World {
    /// The remote. `feature` has the change, and `refs/pull/7/merge` is the forge's merge of it.
    pub origin: Project,
    pub forge: FakeForge,
    machines: Cell<usize>,
}

impl World {
    /// The engines are scripts that write the shop's recorded reports.
    pub fn new(forge: FakeForge, change: Change) -> Self {
        let origin = Project::shop();
        origin.git(&["switch", "main"]);
        origin
            .write("mutjury.toml", origin.replay_config("engine"))
            .commit()
            .git(&["rebase", "main", "feature"]);
        // The shop's own pull request changes source. Any other change starts after that one.
        match change {
            Change::Source => {}
            Change::Test => {
                origin.git(&["branch", "--force", "main"]);
                origin.append("web/test/cart.test.ts", "// Touched.\n").commit();
            }
            Change::Docs => {
                origin.git(&["branch", "--force", "main"]);
                origin.write("docs/guide.md", "Welcome.\n").commit();
            }
        }
        origin.git(&["switch", "--detach", "main"]);
        origin.git(&["merge", "--no-ff", "--no-edit", "feature"]);
        origin.git(&["update-ref", "refs/pull/7/merge", "HEAD"]);
        Self { origin, forge, machines: Cell::new(0) }
    }

    /// Merges the pull request.
    pub fn merge(&self) {
        self.origin.git(&["branch", "--force", "main", "feature"]);
    }

    /// Returns a new machine with an empty working folder. Artifacts are kept in `../../artifacts`.
    pub fn machine(&self) -> Project {
        let number = self.machines.get();
        self.machines.set(number + 1);
        let home = self.origin.path.with_file_name(format!("machine-{number}"));
        for folder in ["work", "bin"] {
            std::fs::create_dir_all(home.join(folder)).unwrap();
        }
        let home = home.display().to_string();
        self.forge.ci(&self.origin).in_folder(&format!("{home}/work")).with_env(&[
            ("PATH", &format!("{home}/bin:{}", std::env::var("PATH").unwrap())),
            ("RUNNER_TEMP", &home),
            ("MUTJURY_UNDER_TEST", env!("CARGO_BIN_EXE_mutjury")),
        ])
    }

    pub fn check_out(&self, machine: &Project, reference: &str, depth: u64) {
        machine.fetch_from(&self.origin, reference, &depth.to_string());
        match reference {
            "main" => machine.git(&["switch", "--track", "origin/main"]),
            _ => machine.git(&["switch", "--detach", "FETCH_HEAD"]),
        };
    }
}

/// A CI job: its machine, whether its steps have succeeded so far, and what they printed.
pub struct Job {
    pub machine: Project,
    pub is_green: bool,
    pub log: String,
}

impl Job {
    pub fn on(machine: Project) -> Self {
        Self { machine, is_green: true, log: String::new() }
    }

    /// Returns whether the script succeeded.
    pub fn run_script(&mut self, script: &str, variables: &[(&str, &str)]) -> bool {
        let outcome = self.machine.with_env(variables).shell(&format!("{INSTALLERS}{script}"));
        self.log.extend([outcome.stdout, outcome.stderr]);
        outcome.code == 0
    }

    pub fn result(&self) -> JsonResult {
        JsonResult::parse(&self.machine.read("result.json"))
    }
}

pub fn read_workflow(name: &str) -> Value {
    serde_yaml_ng::from_str(&read_repo_file(&format!("examples/workflows/{name}"))).unwrap()
}

/// Reads a YAML value that is a list of strings, a single string, or absent.
pub fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::Array(items) => items.iter().filter_map(Value::as_str).collect(),
        Value::String(text) => vec![text],
        _ => Vec::new(),
    }
}
