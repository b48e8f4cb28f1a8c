//! `mutjury init`, with scripts in place of the runtimes. `run/real_init.rs` tries what it writes
//! with the real engines.
#![cfg(unix)]

mod files;
mod javascript;
mod other_languages;
mod python;
mod workflows;

use crate::support::*;

type Files = &'static [(&'static str, &'static str)];

const VITEST: Files = &[
    ("package.json", r#"{"scripts": {"test": "vitest run"}, "devDependencies": {"vitest": "^3"}}"#),
    ("package-lock.json", "{}"),
    ("src/a.ts", "export const isBig = (x) => x > 1;\n"),
    ("test/a.test.ts", ""),
];
const PYTEST: Files = &[
    ("pyproject.toml", "[project]\nname = 'shop'\n"),
    ("src/shop/__init__.py", "def is_big(x):\n    return x > 1\n"),
    ("tests/test_shop.py", "import shop\n"),
];
const CARGO: Files = &[
    ("Cargo.toml", "[package]\nname = 'shop'\n"),
    ("src/lib.rs", "pub fn is_big(x: u8) -> bool { x > 1 }\n"),
];
const JAVA_CLASS: &str = "class A { boolean isBig(int x) { return x > 1; } }\n";
const MAVEN: Files = &[("pom.xml", "<project></project>"), ("src/main/java/A.java", JAVA_CLASS)];
const GO: Files = &[
    ("go.mod", "module shop\n"),
    ("a.go", "package shop\nfunc IsBig(x int) bool { return x > 1 }\n"),
];

/// A repository with these files, on a machine that has a recent version of each runtime.
fn project_with(files: Files) -> Project {
    let project = with_script_folders(Project::with_files(files));
    project.has_runtime("node", "v22.20.0").has_runtime("python3", "Python 3.12.1");
    project.has_runtime("rustc", "rustc 1.95.0").has_runtime("java", "openjdk version \"21.0.1\"");
    project
}

impl Project {
    fn has_runtime(&self, program: &str, version: &str) -> &Self {
        self.install_script(program, &format!("echo '{version}'"))
    }

    /// The same project with only its scripts on PATH, so that no engine is installed.
    fn with_only_scripts(&self) -> Self {
        self.with_env(&[("PATH", self.path.with_file_name("bin").to_str().unwrap())])
    }

    /// Runs `mutjury init`, which must succeed, and returns what it printed. A second run must
    /// change nothing.
    #[track_caller]
    fn init(&self, arguments: &str) -> InitOutput {
        let run = || self.with_only_scripts().run(&format!("init --yes {arguments}")).exits(0);
        let first = InitOutput(run().stdout);
        let written = self.all_files();
        let second = InitOutput(run().stdout).mentions("There is nothing to write");
        assert!(self.all_files() == written, "the second run changed a file");
        assert_eq!(first.commands(), second.commands());
        first
    }

    /// The files that differ from the last commit.
    fn changed_files(&self) -> Vec<String> {
        let status = self.git(&["status", "--porcelain", "-z", "--untracked-files=all"]);
        let mut paths = Vec::from_iter(status.split_terminator('\0').map(|it| it[3..].to_string()));
        paths.sort();
        paths
    }
}

struct InitOutput(String);

impl InitOutput {
    /// The commands that the user is told to run before `mutjury check`.
    fn commands(&self) -> Vec<&str> {
        let (_, steps) = self.0.split_once("Next, run").unwrap();
        steps.lines().skip(1).map(str::trim).take_while(|line| *line != "mutjury check").collect()
    }

    #[track_caller]
    fn mentions(self, text: &str) -> Self {
        assert!(self.0.contains(text), "{text} is not in {}", self.0);
        self
    }
}

#[test]
fn the_shop_without_its_settings_gets_all_three_engines_back() {
    let shop = with_script_folders(Project::shop());
    shop.has_runtime("node", "v22.20.0").has_runtime("python3", "Python 3.12.1");
    shop.has_runtime("rustc", "rustc 1.95.0");
    shop.write("billing/pyproject.toml", PYTEST[0].1).remove("web/stryker.config.json").commit();
    insta::assert_snapshot!(shop.init("--ci github --action example/mutjury@v1").0);
}

#[test]
fn check_finds_the_engine_that_init_has_set_up() {
    for (files, engine) in [
        (VITEST, "stryker"),
        (PYTEST, "mutmut"),
        (CARGO, "cargo-mutants"),
        (MAVEN, "pit"),
        (GO, "gremlins"),
    ] {
        let project = project_with(files);
        let output = project.init("");
        let (source, _) = files.iter().find(|(_, text)| text.contains("> 1")).unwrap();
        project.commit_to_main().replace(source, "> 1", "> 2");
        project.shell("ln -s \"$(command -v git)\" ../bin/git").exits(0);
        let result = project.with_only_scripts().check("").is_indeterminate(&["no-runner"]);
        result.mentions(engine).mentions(&output.commands().join(" && "));
    }
}

#[test]
fn nothing_is_started_but_the_runtime_for_its_version() {
    let project = project_with(VITEST);
    project.install_script("npm", "true").init("");
    let mut calls = project.take_calls();
    calls.dedup();
    assert_eq!(calls, ["node|--version"]);
}

#[test]
fn the_plan_is_written_only_after_a_yes() {
    let project = project_with(VITEST);
    let answer = |text: &str| project.run_after_shell("", &format!("init <<<'{text}'")).exits(0);
    for text in ["", "n", "yesterday"] {
        assert!(answer(text).stdout.contains("Nothing was written"));
    }
    assert!(project.run("init").exits(2).stderr.contains("pass --yes"));
    assert!(project.run("init --dry-run").exits(0).stdout.contains("\"testRunner\": \"vitest\""));
    assert_eq!(project.changed_files(), [""; 0]);

    answer("Y");
    assert_eq!(project.changed_files(), ["stryker.config.json"]);
}

#[test]
fn a_project_without_source_or_without_tests_is_an_error() {
    project_with(&[("README.md", "")]).run("init --yes").is_usage_error("no source to mutate");
    project_with(&[("package.json", "{}"), ("src/a.ts", "f(a > 1);")])
        .run("init --yes")
        .is_usage_error("no tests that it can run for src/a.ts");
}

#[test]
fn source_that_gets_no_engine_is_named() {
    let project = project_with(CARGO);
    project.write("lib/release.py", "def is_new(x):\n    return x > 1\n").commit();
    project.init("").mentions("no engine is set up for lib/release.py");
    assert_eq!(project.changed_files(), [""; 0]);
}

#[test]
fn init_works_in_a_subfolder_and_outside_a_repository() {
    let project = project_with(VITEST);
    let printed = project.in_folder("src").run("init --yes").exits(0).stdout;
    InitOutput(printed).mentions("run in the repository's top folder");
    assert_eq!(project.changed_files(), ["stryker.config.json"]);

    project.remove("stryker.config.json").remove(".git").init("").mentions("run git init");
    assert_eq!(project.parse_json("stryker.config.json")["testRunner"], "vitest");
}

#[test]
fn a_folder_name_is_data_in_the_output_and_in_the_command() {
    let project = project_with(&[]);
    let folder = "-a $(touch x) 'b'";
    for (path, text) in VITEST {
        project.in_folder(folder).write(path, text).in_folder("../\u{1b}[31m").write(path, text);
    }
    let output = project.init("");
    assert!(!output.0.contains('\u{1b}'));
    let command = output.commands().into_iter().find(|it| it.contains("touch")).unwrap();
    project.install_script("npm", "pwd").take_calls();
    assert!(project.shell(command).exits(0).stdout.ends_with(&format!("/{folder}\n")));
}
