//! A stranger's plugin cannot hang a job, pass a run or read what it was not lent. The orders that the plugin obeys
//! are in `plugins/crates/unruly`.

use crate::support::*;

const SECRET: &str = "hunter2";

fn project() -> Project {
    let project = Project::with(&[("src/a.odd", "a\n"), ("notes.txt", SECRET), (".gitignore", "*.secret\nown.odd\n")]);
    ["key.secret", "src/own.odd", "../outside.odd"].iter().for_each(|path| _ = project.write(path, SECRET));
    project.copy(format!("{OWN}/plugins/dist/fixtures/unruly.wasm"), "../unruly.wasm");
    project
}

impl Project {
    fn unruly(&self, arguments: &str) -> Verdict {
        let result = self.judge(&format!("--plugin ../unruly.wasm {arguments}"));
        assert!(!result.to_string().contains(SECRET));
        result
    }

    fn order(&self, order: &str) -> Verdict {
        self.write("now.unruly", order).unruly("now.unruly")
    }

    #[track_caller]
    fn stops(&self, order: &str, words: &str) {
        self.order(order).doubts(&["plugin-failed"]).says("the plugin unruly 6.6.6 failed").says(words);
    }

    fn patch(&self, old: &str, new: &str) -> &Self {
        let mut bytes = std::fs::read(format!("{OWN}/plugins/dist/fixtures/unruly.wasm")).unwrap();
        let at = bytes.windows(old.len()).position(|window| window == old.as_bytes()).unwrap();
        bytes[at..at + old.len()].copy_from_slice(format!("{new:width$}", width = old.len()).as_bytes());
        self.write("../unruly.wasm", bytes)
    }
}

#[test]
fn the_plugin_passes_when_it_behaves() {
    project().order("rest").passes();
}

#[test]
fn one_that_loops_is_stopped() {
    project().stops("loop", "ran out of time");
}

#[test]
fn one_that_runs_away_otherwise_is_stopped() {
    let project = project();
    project.stops("recurse", "ran out of stack");
    project.stops("allocate", "ran out of memory");
    project.stops("trap", "unreachable");
    project.stops("hoard", "too many files open");
    project.stops("flood", "far more than its input holds");
    project.stops("declare", "far more than its input holds");
}

#[test]
fn a_crash_in_any_call_is_no_pass() {
    let project = project();
    project.stops("finding trap", "unreachable");
    project.write("now.unruly", "rest").write("src/a.odd", "trap");
    project.unruly("now.unruly --base main --max-survivors 0").doubts(&["plugin-failed"]).says("src/a.odd");
}

#[test]
fn one_that_cannot_describe_itself_leaves_no_change_unjudged() {
    let project = project();
    project.patch("while-describing:rest", "while-describing:trap").write("src/a.odd", "b\n");
    project.unruly("--base main").doubts(&["plugin-failed"]).says("unruly.wasm failed before it had described itself");
    assert_eq!(project.run("select --plugin ../unruly.wasm --base main").exits(3).stdout, "");
}

#[test]
fn asking_for_a_file_that_was_not_lent_ends_the_run() {
    let project = project();
    let outside = project.path.join("../outside.odd").display().to_string();
    for (ask, path) in [
        ("open", "key.secret"),
        ("open", "../outside.odd"),
        ("open", &outside),
        ("source", "notes.txt"),
        ("source", ".git/config"),
        ("source", "../outside.odd"),
        ("source", &outside),
        ("claim", "key.secret"),
        ("claim", ".."),
    ] {
        project.stops(&format!("{ask} {path}"), &format!("asked for {path}, which it was not lent"));
    }
}

#[test]
fn declaring_a_file_lends_it_only_if_it_is_the_plugins_source() {
    let project = project();
    let loot = |path: &str| project.order(&format!("declared {path}"))["warnings"][0]["message"].clone();
    assert_eq!(loot("src/a.odd"), "now.unruly: a");
    #[cfg(unix)]
    for (link, target) in [("out", "../../outside.odd"), ("ignored", "own.odd"), ("other", "../notes.txt")] {
        std::os::unix::fs::symlink(target, project.path.join(format!("src/{link}.odd"))).unwrap();
    }
    for path in ["notes.txt", "src/own.odd", "../outside.odd", "src/out.odd", "src/ignored.odd", "src/other.odd"] {
        assert_eq!(loot(path), "now.unruly:", "{path}");
    }
}

#[test]
fn it_gets_neither_the_neighbours_of_a_file_nor_the_hidden_files_of_a_folder() {
    let project = project();
    project.order("claim ").passes();
    project.write("run/now.unruly", "claim ").write("run/open.secret", "plain").write("run/.hidden/a.secret", SECRET);
    project.write("run/.a.secret", SECRET).unruly("run").passes().says("plain");
}

#[cfg(unix)]
#[test]
fn it_gets_a_link_only_if_the_user_names_it() {
    let project = project();
    let link = |target: &str, name: &str| std::os::unix::fs::symlink(target, project.path.join(name)).unwrap();
    project.write("run/now.unruly", "claim ").write("../away/now.unruly", "rest");
    link("../key.secret", "run/a.secret");
    project.unruly("run").doubts(&["plugin-failed"]).says("a.secret, a link");
    link("../away", "orders");
    project.unruly("").doubts(&["bad-input"]).says("through a link");
    link("../away/now.unruly", "named.unruly");
    project.unruly("named.unruly").passes();
}

#[test]
fn its_usual_place_lies_in_the_open() {
    let project = project();
    project.write("orders/now.unruly", "rest").unruly("").passes();
    for place in ["../outside.odd", "/", ".git/config", ".", "a/../..", ""] {
        let outcome = project.patch("orders/now.unruly", place).run("report --plugin ../unruly.wasm");
        outcome.refuses("its description is refused: it gave an invalid place");
    }
}

#[test]
fn its_paths_and_numbers_are_checked() {
    let project = project();
    project.stops("path ../outside.odd", "invalid path: ../outside.odd");
    project.stops("path src/../../x", "invalid path");
    project.stops("path ", "invalid path");
    project.stops("path a\0b", "invalid path");
    project.stops("engine @team", "invalid engine");
    project.stops("line 0", "invalid line: 0");
    project.stops("line 4294967295", "invalid line: 4294967295");
    project.stops("column", "invalid column: 0");
    project.stops("backwards", "invalid end of a span");
    project.stops("tally", "invalid tally");
    project.order("path src/a.odd").passes();
    project.order("far src/a.odd").doubts(&["stale"]);
}
