//! Build folders that are kept between runs. A script stands in for Cargo and cargo-mutants, and
//! like Cargo rebuilds only the files that are newer than their last build.

use super::*;
use std::process::{Child, Stdio};

/// It notes each file that it builds, and fails if a build differs from its source. As the engine,
/// it builds a mutant of `src/lib.rs` and restores the file, and then runs `afterwards`.
const CARGO: &str = r#"
build() {
    mkdir -p target/tmp
    for file in src/*.rs; do
        built=target/${file#src/}
        if [ ! -f "$built" ] || [ "$file" -nt "$built" ]; then
            cp "$file" "$built"; echo "${file#src/}" >>"$NOTES/built"
        fi
    done
}
case "$*" in
test*)
    pwd >"$NOTES/folder"; [ ! -e target/tmp/left ] && build && touch target/tmp/left Cargo.lock || exit 1
    for file in src/*.rs; do cmp "$file" "target/${file#src/}" || exit 101; done;;
*--list-files*) echo src/lib.rs;;
*--output*)
    cp -p src/lib.rs "$TMPDIR/clean"; echo mutant >target/lib.rs; cp -p "$TMPDIR/clean" src/lib.rs
    mkdir mutants.out; echo '[]' >mutants.out/mutants.json; afterwards;;
esac"#;

fn crate_with_script() -> Project {
    let project = with_script_folders(Project::with_files(&[
        (".gitignore", "target\nCargo.lock"),
        ("Cargo.toml", "[package]"),
        ("src/lib.rs", "mod other;\npub fn f(x: u8) -> bool { x < 1 }"),
        ("src/other.rs", "pub struct Other;"),
    ]));
    project.install_script("cargo", CARGO);
    project.install_script("afterwards", "true");
    project
}

/// Runs the engine on `src/lib.rs`, and returns the files that had to be built.
#[track_caller]
fn built(project: &Project, options: &str) -> Vec<String> {
    project.write("../notes/built", "");
    project.run_engines(&format!("--target lib.rs {options}")).is_not_applicable("no-mutants");
    project.read("../notes/built").lines().map(String::from).collect()
}

const ALL: [&str; 2] = ["lib.rs", "other.rs"];

/// Starts a run, and returns once its engine has built the mutant and is waiting.
fn start_waiting_run(project: &Project) -> Child {
    let wait = r#"mv "$NOTES/wait" "$NOTES/waiting" 2>/dev/null && sleep 300; true"#;
    project.write("../notes/wait", "").install_script("afterwards", wait);
    let run = project.mutjury().args(["run", "--target", "lib.rs"]).stdout(Stdio::null()).spawn();
    assert!(wait_until(|| !project.path.join("../notes/wait").exists()));
    run.unwrap()
}

#[test]
fn only_what_was_mutated_or_edited_is_built_again_and_the_copy_is_removed() {
    let project = crate_with_script();
    project.write("target/lib.rs", "the user's own build");
    let before = project.all_files();
    assert_eq!(built(&project, ""), ALL);
    let folder = project.read("../notes/folder");
    assert_eq!(built(&project, ""), ["lib.rs"]);
    assert_eq!(project.read("../notes/folder"), folder);
    assert!(project.all_files() == before && !std::fs::exists(folder.trim()).unwrap());

    // A new checkout has other times and the same contents. A file from an archive is the opposite.
    project.shell("touch src/other.rs").exits(0);
    assert_eq!(built(&project, ""), ["lib.rs"]);
    project.append("src/other.rs", "//").shell("touch -t 200001010000 src/other.rs").exits(0);
    assert_eq!(built(&project, ""), ALL);
    assert_eq!(built(&project, ""), ["lib.rs"]);
}

#[test]
fn all_own_code_is_built_again_after_a_change_that_the_build_tool_might_miss() {
    let project = crate_with_script();
    built(&project, "");
    assert_eq!(built(project.write("schema.sql", "one"), ""), ALL);
    assert_eq!(built(project.write("schema.sql", "two"), ""), ALL);
    assert_eq!(built(project.remove("schema.sql"), ""), ALL);
    for target in ["lib.rs", "other.rs"] {
        project.shell(&format!("ln -sf src/{target} link.rs")).exits(0);
        assert_eq!(built(&project, ""), ALL);
    }

    assert_eq!(built(project.install_script("afterwards", "touch generated.h"), ""), ["lib.rs"]);
    assert_eq!(built(&project, ""), ALL);
}

#[test]
fn a_build_is_discarded_if_a_linked_file_is_replaced_by_an_older_one() {
    let project = crate_with_script();
    project.append("Cargo.toml", "\n[dependencies]\nlib.path = '../lib'");
    project.write("../lib/Cargo.toml", "").write("../lib/a.rs", "one");
    built(&project, "");
    assert_eq!(built(project.write("../lib/a.rs", "two"), ""), ["lib.rs"]);
    project.write("../lib/a.rs", "old").shell("touch -t 200001010000 ../lib/a.rs").exits(0);
    assert_eq!(built(&project, ""), ALL);
    assert_eq!(built(&project, ""), ["lib.rs"]);
}

#[test]
fn a_build_that_ci_restored_is_used_only_as_far_as_it_is_whole() {
    let project = crate_with_script();
    // tar keeps only whole seconds, so the source must not be of the same second as its build.
    project.shell("touch -t 200001010000 src/other.rs").exits(0);
    built(&project, "");
    let in_cache = |script: &str| project.in_folder("../.cache/mutjury").shell(script).exits(0);
    in_cache("tar cf ../builds.tar builds; rm -r ./*; tar xf ../builds.tar");
    assert_eq!(built(&project, ""), ["lib.rs"]);
    for damage in [
        "truncate -s 1 builds/*/folders/*/other.rs",
        "echo damaged | tee builds/*/record.json",
        "find builds -exec touch -t 203701010000 {} +",
        "touch -t 200001010000 builds/*/record.json",
    ] {
        in_cache(damage);
        assert_eq!(built(&project, ""), ALL, "{damage}");
    }
}

#[test]
fn an_interrupted_run_keeps_its_build_and_a_killed_run_loses_it() {
    for (signal, expected) in [("INT", &ALL[..1]), ("KILL", &ALL)] {
        let project = crate_with_script();
        let before = project.all_files();
        built(&project, "");
        let mut run = start_waiting_run(&project);
        project.shell(&format!("kill -{signal} {}", run.id())).exits(0);
        run.wait().unwrap();
        assert_eq!(built(&project, ""), expected);
        assert_eq!(built(&project, ""), ["lib.rs"]);
        assert!(project.all_files() == before && project.cached("copies") == ["lock"]);
    }
}

#[test]
fn a_second_run_at_once_builds_for_itself() {
    let project = crate_with_script();
    built(&project, "");
    let mut first = start_waiting_run(&project);
    assert_eq!(built(&project, ""), ALL);
    project.run("cache clear").exits(0);
    assert!(first.try_wait().unwrap().is_none());
    project.shell(&format!("kill -TERM {}", first.id())).exits(0);
    assert_eq!(first.wait().unwrap().code(), Some(3));
    assert_eq!(built(&project, ""), ["lib.rs"]);
}

#[test]
fn builds_can_be_switched_off_and_cleared() {
    let project = crate_with_script();
    built(&project, "--no-cache");
    assert!(project.cached("builds").is_empty());
    built(&project, "");
    for options in ["--no-cache", "--jobs 2"] {
        assert_eq!(built(&project, options), ALL);
    }
    assert!(project.run("cache show").stdout.contains("for 1 checkout"));
    project.run("cache clear").exits(0);
    assert_eq!(built(&project, ""), ALL);
}

#[test]
fn the_build_that_was_used_longest_ago_makes_room_and_one_that_is_too_large_is_not_kept() {
    let project = crate_with_script().with_env(&[("MUTJURY_CACHE_SIZE", "250kB")]);
    project.install_script("afterwards", "head -c 100000 /dev/zero >target/large");
    let checkouts = [project.clone(), project.clone_with(&[]), project.clone_with(&[])];
    for index in [0, 1, 0, 2] {
        built(&checkouts[index], "");
    }
    assert_eq!(project.cached("builds").len(), 2);
    assert_eq!(built(&checkouts[0], ""), ["lib.rs"]);
    assert_eq!(built(&checkouts[1], ""), ALL);

    project.install_script("afterwards", "head -c 300000 /dev/zero >target/large");
    assert!(project.run("run --target lib.rs").stderr.contains("raise MUTJURY_CACHE_SIZE"));
    assert_eq!(project.cached("builds").len(), 1);
}

#[test]
fn a_target_folder_that_is_a_link_is_not_written_through() {
    let project = crate_with_script();
    project.write("../own-build/lib.rs", "own").shell("ln -s ../own-build target").exits(0);
    for options in ["", "--no-cache"] {
        assert_eq!(built(&project, options), ALL);
    }
    assert_eq!(project.read("../own-build/lib.rs"), "own");
}
