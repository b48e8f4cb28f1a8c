//! `run`, with small scripts for engines. Only `real.rs` needs the real ones.
#![cfg(unix)]

mod copy;
mod detection;
mod endings;
mod pieces;
mod real;

use crate::support::*;
use std::os::unix::fs::PermissionsExt;

/// Leaves the report that the test prepared.
const REPORTS: &str = r#"mkdir -p reports/mutation && cp "$NOTES/report.json" reports/mutation/mutation.json"#;
const ENGINE: &str = "[[engine]]\nname = 'stryker'\ntest = ['tests']\ncommand = ['engine', '{targets}']\n";

/// A package whose tests pass, and whose engine finds one survivor in `src/b.ts`. Both files have changed.
fn scripted() -> Project {
    let project = with_programs(Project::package().configured(ENGINE));
    project.program("tests", "true").program("engine", REPORTS);
    project.append("src/a.ts", "f();").append("src/b.ts", "f();");
    project.report("../notes/report.json", &[("src/a.ts", "KKKK"), ("src/b.ts", "KS")]);
    project
}

/// Each program notes its calls in `../notes`. Temporary files go to `../tmp`.
fn with_programs(project: Project) -> Project {
    let beside = |name: &str| {
        let folder = project.path.with_file_name(name);
        std::fs::create_dir(&folder).unwrap();
        folder.display().to_string()
    };
    let path = format!("{}:{}", beside("bin"), std::env::var("PATH").unwrap());
    project.env(&[("PATH", &path), ("NOTES", &beside("notes")), ("TMPDIR", &beside("tmp"))])
}

impl Project {
    /// On `main` too, so that it is no change.
    fn configured(self, config: &str) -> Self {
        self.write("mutjury.toml", config).commit().git(&["branch", "--force", "main"]);
        self
    }

    fn program(&self, name: &str, script: &str) -> &Self {
        self.program_at(&format!("../bin/{name}"), script)
    }

    fn program_at(&self, path: &str, script: &str) -> &Self {
        let note = r#"(IFS='|'; printf '%s\n' "${0##*/}|$*") >>"$NOTES/calls""#;
        // Written by a child, or another test's fork could hold it open, and it could not be started.
        self.write(&format!("{path}.sh"), format!("#!/bin/sh\n{note}\n{script}\n"));
        let file = self.path.join(path);
        Outcome::of(std::process::Command::new("cp").arg(format!("{}.sh", file.display())).arg(&file)).exits(0);
        std::fs::set_permissions(file, PermissionsExt::from_mode(0o755)).unwrap();
        self.remove(&format!("{path}.sh"))
    }

    /// Since the last time that this was asked.
    fn calls(&self) -> Vec<String> {
        let calls = std::fs::read_to_string(self.path.join("../notes/calls")).unwrap_or_default();
        self.write("../notes/calls", "");
        calls.lines().map(Into::into).collect()
    }

    #[track_caller]
    fn try_out(&self, arguments: &str) -> Verdict {
        self.run(&format!("run --format json {arguments}")).verdict()
    }

    fn leftovers(&self) -> usize {
        std::fs::read_dir(self.path.join("../tmp")).unwrap().count()
    }

    /// Every byte of the working tree and of git's own folder.
    fn state(&self) -> Vec<(std::path::PathBuf, Option<Vec<u8>>)> {
        let entries = walkdir::WalkDir::new(&self.path).sort_by_file_name().into_iter().map(Result::unwrap);
        entries.map(|entry| (entry.path().into(), std::fs::read(entry.path()).ok())).collect()
    }
}

#[test]
fn the_tests_run_and_then_the_engine_on_the_selection() {
    let project = scripted();
    let result = project.try_out("--base main").passes().scores(5, 6).warns(&[]);
    assert_eq!(project.calls(), ["tests|", "engine|src/a.ts|src/b.ts"]);
    assert_eq!(result.column("inputs", "path"), json!(["stryker/reports/mutation/mutation.json"]));
    assert_eq!(result, project.try_out("--base main"));

    project.calls();
    project.at("src").try_out("--target b.ts --out markdown=../../b.md").fails(&["below-threshold"]).scores(1, 2);
    assert_eq!(project.calls(), ["tests|", "engine|src/b.ts"]);
    assert!(project.read("../b.md").contains("50%") && project.leftovers() == 0);
}

#[test]
fn nothing_starts_on_a_skip_a_bad_target_or_a_lost_base() {
    let project = scripted();
    project.run("run --target a.ts --target c.ts").refuses("c.ts");
    project.run("run --shard 3/3 --collect ../out").refuses("K/N");
    project.try_out("--base nowhere").doubts(&["no-base"]);
    project.try_out("--since-baseline").doubts(&["no-baseline"]);
    project.try_out("--scope files").doubts(&["no-base"]);
    project.commit().write("README.md", "").try_out("--base HEAD").skips("nothing-changed");
    project.env(&[("TMPDIR", project.path.to_str().unwrap())]).run("run").refuses("TMPDIR");
    project.append("mutjury.toml", "[[rule]]\nengine = 'striker'\nthreshold = 1").run("run").refuses("striker");
    project.write("mutjury.toml", ENGINE.replace("{t", "--files={t")).run("run").refuses("by itself");
    assert!(project.calls().is_empty());
}

#[test]
fn the_scope_decides_what_is_mutated() {
    let project = scripted();
    project.commit().append("src/b.ts", "g();").report("../notes/report.json", &[("src/a.ts", "K"), ("src/b.ts", "K")]);
    let mutated = |arguments| {
        project.try_out(arguments).passes();
        project.calls().pop().unwrap()
    };
    assert_eq!(mutated("--base HEAD --scope all"), "engine|src/a.ts|src/b.ts");
    project.append("test/a.test.ts", "// touched");
    assert_eq!(mutated("--base HEAD"), "engine|src/a.ts|src/b.ts");
    assert_eq!(mutated("--base HEAD --scope files"), "engine|src/b.ts");
}

#[test]
fn two_engines_on_one_root_get_the_same_files_as_data() {
    let second = ENGINE.replace("stryker", "mutasaurus").replace("'engine'", "'other'") + "reports = ['other.json']";
    let project = with_programs(Project::package().configured(&format!("{ENGINE}{second}")));
    let files = ["-rf.ts", "src/[id] $(x).ts", "src/a.ts"];
    files.iter().for_each(|file| _ = project.write(file, code("x", 2)));
    project.report("../notes/report.json", &files.map(|file| (file, "KK")));
    // The first leaves its mutants in the files, which the second must not see.
    project.program("tests", "true").program("engine", &format!("{REPORTS}; echo mutant >src/a.ts"));
    project.program("other", r#"grep -q x1 src/a.ts && cp "$NOTES/report.json" other.json"#);
    project.try_out("--base main").passes();
    let given = "./-rf.ts|src/[id] $(x).ts|src/a.ts";
    assert_eq!(project.calls(), ["tests|".into(), format!("engine|{given}"), format!("other|{given}")]);
}

#[test]
fn red_tests_show_their_end_and_no_mutant_is_tried() {
    let project = scripted();
    project.program("tests", r"seq 100; printf '\033[31mred\033[0m\n::error::x\n'; exit 1");
    let outcome = project.run("run --base main --format json --advisory");
    assert!(outcome.stderr.contains("| 100\n  | red\n") && !outcome.stderr.contains("\n::"));
    outcome.verdict().doubts(&["tests-red"]);
    assert_eq!(project.calls(), ["tests|"]);
    project.replace("mutjury.toml", "['tests']", "[]").try_out("--base main").passes().warns(&["baseline-skipped"]);
}

#[test]
fn an_engine_that_breaks_shows_its_last_forty_lines() {
    let project = scripted();
    for (script, reason) in [
        ("exit 7".into(), "engine-failed"),
        ("true".into(), "engine-failed"),
        ("kill -SEGV $$".into(), "engine-failed"),
        (format!("{REPORTS}; exit 7"), "engine-failed"),
        (format!("{REPORTS}; echo '{{\"files\": {{' >{REPORT}"), "bad-input"),
    ] {
        let outcome = project.program("engine", &format!("seq 100; {script}")).run("run --base main --format json");
        assert!(outcome.stderr.contains("with\n  | 61\n") && outcome.stderr.contains("| 100\n"));
        outcome.verdict().doubts(&[reason]);
    }
}

#[test]
fn an_earlier_report_never_stands_in_for_a_new_one() {
    for place in [REPORT, "out/tracked.json", "linked/mutation.json"] {
        let project = scripted();
        std::os::unix::fs::symlink("../notes", project.path.join("linked")).unwrap();
        project.copy("../notes/report.json", place).program("engine", "true");
        for reports in [place, place.split('/').next().unwrap(), "**/*.json"] {
            project.write("mutjury.toml", format!("{ENGINE}reports = ['{reports}']")).commit();
            project.run("run --target a.ts").exits(3);
        }
        assert_eq!(project.read(place), project.read("../notes/report.json"));
    }
}

#[test]
fn a_target_without_mutants_is_no_gap_if_the_engine_was_given_it() {
    let project = scripted();
    project.report("../notes/report.json", &[("src/a.ts", "KK")]);
    assert_eq!(project.try_out("--base main").passes().warns(&[])["unmeasured"], json!(["src/b.ts"]));
    project.try_out("--target b.ts").skips("no-mutants");
    // Unless the report says that the engine passed it over.
    project.edit_json("../notes/report.json", |report| report["config"] = json!({"mutate": ["src/a.ts"]}));
    project.try_out("--base main").doubts(&["gap"]);
}

#[test]
fn a_script_stands_in_for_an_engine_of_any_language() {
    let config = "[[engine]]\nname = 'common'\ncommand = ['engine', '{targets}']\nreports = ['out.json']\n";
    let project = with_programs(Project::package().configured(config));
    let report = json!({"mutjury_common": 1, "files": [{"path": "lib/a.rb", "mutants": [{"status": "killed"}]}]});
    project.write("lib/a.rb", "1 + 1").write("lib/b.rb", "").program("engine", &format!("echo '{report}' >out.json"));
    project.try_out("--base main").doubts(&["no-runner"]).says("set test");
    let project = project.configured(&format!("{config}test = ['true']"));
    project.append("lib/a.rb", "\n").append("lib/b.rb", "\n").try_out("--base main").passes();
    // It may well ignore the files of other languages.
    project.append("src/a.ts", "f();").try_out("--base main").doubts(&["no-runner"]);
    project.replace("mutjury.toml", "{targets}", "{args}").try_out("--base main").says("has no {args}");
}

#[test]
fn a_script_also_runs_alone_and_on_a_target() {
    let config = ENGINE.replace("stryker", "common") + "reports = ['out.json']";
    let project = with_programs(Project::package().configured(&config));
    let file = |path| json!({"path": path, "mutants": [{"status": "survived"}]});
    let report = json!({"mutjury_common": 1, "files": [file("src/a.ts"), file("lib/a.rb")]});
    project.program("tests", "true").program("engine", &format!("echo '{report}' >out.json"));
    project.write("lib/a.rb", "1 + 1").append("src/a.ts", "f();").append("src/b.ts", "f();");
    for (arguments, valid) in [("--base main", 2), ("--base main --engine common", 2), ("--target a.rb", 1)] {
        project.try_out(arguments).fails(&["below-threshold"]).scores(0, valid);
    }
    project.program("engine", "false").try_out("--target a.ts --engine common").doubts(&["engine-failed"]);
}

#[test]
fn just_the_engines_that_were_given_a_file_answer_for_it() {
    let mutasaurus = ENGINE.replace("stryker", "mutasaurus") + &format!("reports = ['{REPORT}']");
    let project = with_programs(Project::package().configured(&mutasaurus));
    project.program("tests", "true").program("engine", REPORTS).report("../notes/report.json", &[("src/a.ts", "K")]);
    project.edit_json("../notes/report.json", |report| report["config"] = json!({"mutate": ["src/a.ts"]}));
    // Only Stryker would find something to mutate here.
    project.write("src/c.ts", "f('c');").try_out("--target c.ts").skips("no-mutants");
    project.write("mutjury.toml", format!("{ENGINE}{mutasaurus}"));
    project.try_out("--target c.ts").doubts(&["gap"]).says("stryker");
}
