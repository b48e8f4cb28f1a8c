//! What the settings of cargo-mutants, Cargo and nextest mean for a change.

use crate::support::*;

const SOURCE: &str = "pub fn big(a: u32) -> bool { a > 1 }\n";
const CONFIG: &str = ".cargo/mutants.toml";

/// A workspace with the member `core`, beside which `tool` is a workspace of its own.
fn workspaces(config_path: &str, config: &str) -> Project {
    Project::with_files(&[
        ("Cargo.toml", "[workspace]\nmembers = ['core']\nexclude = ['tool']\n"),
        ("core/Cargo.toml", "[package]\n"),
        ("core/src/lib.rs", ""),
        ("tool/Cargo.toml", "[package]\n[workspace]\n"),
        ("tool/src/lib.rs", ""),
        (config_path, config),
    ])
}

fn is_excused(config_path: &str, config: &str, file: &str) -> bool {
    workspaces(config_path, config).write(file, SOURCE).judge("--base main")["verdict"]
        != "indeterminate"
}

#[test]
fn only_the_configuration_at_the_top_of_its_workspace_excludes_a_file() {
    let config = "exclude_globs = ['lib.rs']";
    assert!(is_excused(CONFIG, config, "core/src/lib.rs"));
    assert!(is_excused("tool/.cargo/mutants.toml", config, "tool/src/lib.rs"));
    assert!(!is_excused("core/.cargo/mutants.toml", config, "core/src/lib.rs"));
    assert!(!is_excused(CONFIG, config, "tool/src/lib.rs"));
    assert!(!is_excused(CONFIG, "examine_globs = ['core/**']", "tool/src/lib.rs"));
}

#[test]
fn a_glob_for_the_contents_of_folders_does_not_exclude_a_file_beside_them() {
    let config = "exclude_globs = ['core/src/*/**']";
    assert!(is_excused(CONFIG, config, "core/src/gen/a.rs"));
    assert!(!is_excused(CONFIG, config, "core/src/lib.rs"));
}

#[test]
fn an_examined_folder_is_source_whatever_its_name() {
    let project = workspaces(CONFIG, "examine_globs = ['core/scripts/**/*.rs']");
    project.write("core/scripts/a.rs", SOURCE).write("core/docs/b.rs", SOURCE);
    assert_eq!(project.select("--base main")["paths"], json!(["core/scripts/a.rs"]));
}

#[test]
fn settings_that_decide_the_tests_or_the_engines_version_call_for_a_full_run() {
    let project =
        workspaces(".cargo/config.toml", "[target.'cfg(unix)']\nrunner = 'run/tests.py'\n");
    project.write(".config/nextest.toml", "").write("run/tests.py", "").commit_to_main();
    for (file, addition, mode) in [
        ("core/Cargo.toml", "autotests = false", "full"),
        ("core/Cargo.toml", "[lib]\ndoctest = false", "full"),
        ("core/Cargo.toml", "[[bin]]\nname = 'a'\ntest = false", "full"),
        ("core/Cargo.toml", "[[test]]\nname = 'a'\nharness = false", "full"),
        ("core/Cargo.toml", "[features]\ndefault = ['slow']", "full"),
        ("Cargo.toml", "[profile.test]\ndebug-assertions = false", "full"),
        ("Cargo.toml", "[workspace.dependencies]\ncargo-mutants = '27'", "full"),
        (".config/nextest.toml", "[profile.default]\ndefault-filter = 'none()'", "full"),
        (".cargo/config.toml", "rustflags = ['--cfg=quick']", "full"),
        ("run/tests.py", "exit(0)", "full"),
        ("core/Cargo.toml", "version = '2.0.0'\n[features]\nslow = []", "skip"),
        ("Cargo.toml", "[profile.release]\nlto = true", "skip"),
    ] {
        assert_eq!(
            project.append(file, addition).select("--base main")["mode"],
            mode,
            "{addition}"
        );
        project.git(&["checkout", "."]);
    }
}
