//! What a workflow runs against: the shop with a change, a forge, and a fresh machine for each job.

use crate::support::*;
use std::cell::Cell;

#[derive(Clone, Copy)]
pub enum Change {
    Source,
    Test,
    Docs,
}

/// In place of the programs that would reach out. A job has mutjury, or an engine, only once it has installed it.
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
    pub forge: Forge,
    machines: Cell<usize>,
}

impl World {
    /// The engines leave the shop's recorded reports.
    pub fn new(forge: Forge, change: Change) -> Self {
        let origin = Project::shop();
        origin.git(&["switch", "main"]);
        origin.write("mutjury.toml", origin.replaying("engine")).commit().git(&["rebase", "main", "feature"]);
        if !matches!(change, Change::Source) {
            origin.git(&["branch", "--force", "main"]);
        }
        match change {
            Change::Source => &origin,
            Change::Test => origin.append("web/test/cart.test.ts", "// Touched.\n").commit(),
            Change::Docs => origin.write("docs/guide.md", "Welcome.\n").commit(),
        };
        origin.git(&["switch", "--detach", "main"]);
        origin.git(&["merge", "--no-ff", "--no-edit", "feature"]);
        origin.git(&["update-ref", "refs/pull/7/merge", "HEAD"]);
        Self { origin, forge, machines: Cell::new(0) }
    }

    pub fn merge(&self) {
        self.origin.git(&["branch", "--force", "main", "feature"]);
    }

    /// An empty working folder. Artifacts are kept in `../../artifacts`.
    pub fn machine(&self) -> Project {
        let home =
            self.origin.path.with_file_name(format!("machine-{}", self.machines.replace(self.machines.get() + 1)));
        ["work", "bin"].iter().for_each(|folder| std::fs::create_dir_all(home.join(folder)).unwrap());
        let home = home.display().to_string();
        self.forge.ci(&self.origin).at(&format!("{home}/work")).env(&[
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

/// What a job came to.
pub struct Job {
    pub machine: Project,
    pub is_green: bool,
    pub log: String,
}

impl Job {
    pub fn on(machine: Project) -> Self {
        Self { machine, is_green: true, log: String::new() }
    }

    /// Whether the script succeeded.
    pub fn step(&mut self, script: &str, variables: &[(&str, &str)]) -> bool {
        let outcome = self.machine.env(variables).shell(&format!("{INSTALLERS}{script}"));
        self.log.extend([outcome.stdout, outcome.stderr]);
        outcome.code == 0
    }

    pub fn result(&self) -> Verdict {
        Verdict::of(&self.machine.read("result.json"))
    }
}

pub fn read_workflow(name: &str) -> Value {
    serde_yaml_ng::from_str(&read_own(&format!("examples/workflows/{name}"))).unwrap()
}

/// The strings of a list, or the one string that stands for it.
pub fn strings(value: &Value) -> Vec<&str> {
    value.as_array().into_iter().flatten().chain([value]).filter_map(Value::as_str).collect()
}
