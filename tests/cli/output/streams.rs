//! Writing to files, pipes and terminals.

use crate::support::*;
use std::process::Stdio;

#[test]
fn out_writes_what_format_prints() {
    let shop = Project::shop();
    let outcome = shop
        .run("report --lane pr --out json=out/result.json --out markdown=comment.md --limit 1")
        .exits(1);
    assert!(outcome.stdout.starts_with("FAIL [pr]") && outcome.stdout.contains("and 71 more"));
    assert_eq!(shop.read("out/result.json"), shop.run("report --lane pr --format json").stdout);
    assert_eq!(
        shop.read("comment.md"),
        shop.run("report --lane pr --format markdown --limit 1").stdout
    );
    assert!(shop.read("comment.md").starts_with("<!-- mutjury:pr -->\n"));
}

#[test]
fn a_file_that_cannot_be_written_is_an_error() {
    let project = Project::package();
    let outcome = project
        .write_report(REPORT, &[("src/a.ts", "K")])
        .run("report --out json=src/a.ts/result.json")
        .exits(2);
    assert!(outcome.stderr.contains("cannot write src/a.ts/result.json"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error_and_leaves_no_partial_file() {
    let project = Project::package();
    project.write_report(REPORT, &[("src/a.ts", "KSSSSSSSSS")]).write("out/old.json", "old");
    let passing = "report --threshold 10";
    project.run(passing).exits(0);
    assert!(
        project
            .run(&format!("{passing} --out json=/dev/full"))
            .exits(2)
            .stderr
            .contains("No space left")
    );
    assert!(
        project
            .run_after_shell("exec >/dev/full;", passing)
            .exits(2)
            .stderr
            .contains("standard output")
    );

    for file in ["old.json", "new.json"] {
        // A limit on the size of files stops the write after its first kilobyte.
        let outcome = project.run_after_shell(
            "trap '' XFSZ; ulimit -f 1;",
            &format!("{passing} --out json=out/{file}"),
        );
        assert!(outcome.exits(2).stderr.contains(&format!("cannot write out/{file}")));
    }
    assert_eq!(project.read("out/old.json"), "old");
    assert_eq!(project.path.join("out").read_dir().unwrap().count(), 1);
}

#[test]
fn a_closed_pipe_keeps_the_exit_code() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let outcome =
        Outcome::of(Project::shop().mutjury().arg("report").stdout(Stdio::from(writer))).exits(1);
    assert_eq!(outcome.stderr, "");
}

#[test]
fn colour_is_off_for_pipes_and_files_and_follows_the_variables() {
    let shop = Project::shop();
    let forced = shop.with_env(&[("CLICOLOR_FORCE", "1")]);
    assert!(!shop.run("report").stdout.contains('\x1b'));
    assert!(forced.run("report --out text=out.txt").stdout.starts_with("\x1b["));
    assert!(!shop.read("out.txt").contains('\x1b'));
    assert!(!forced.with_env(&[("NO_COLOR", "1")]).run("report").stdout.contains('\x1b'));
}
