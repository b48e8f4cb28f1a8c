//! Formats, files and streams.

use crate::support::*;
use std::process::Stdio;

#[test]
fn the_schemas_are_those_of_the_types() {
    for name in ["result", "selection", "config", "common"] {
        let file = format!("schemas/{name}.schema.json");
        let printed: Value = serde_json::from_str(&Project::folder().run(&format!("schema {name}")).stdout).unwrap();
        assert!(printed == read_json(&file), "run: cargo run -- schema {name} > {file}");
    }
}

#[test]
fn the_configuration_in_the_manual_loads_and_fits_its_schema() {
    let manual = std::fs::read_to_string(format!("{OWN}/docs/configuration.md")).unwrap();
    let example = manual.split("```toml\n").nth(1).unwrap().split("```").next().unwrap();
    jsonschema::validate(&read_json("schemas/config.schema.json"), &toml::from_str(example).unwrap()).unwrap();
    assert_eq!(Project::shop().write("mutjury.toml", example).judge("")["verdict"], "fail");
}

#[test]
fn out_writes_what_format_prints() {
    let shop = Project::shop();
    let outcome = shop.run("report --lane pr --out json=out/result.json --out markdown=comment.md --limit 1").exits(1);
    assert!(outcome.stdout.starts_with("FAIL [pr]") && outcome.stdout.contains("and 73 more"));
    assert_eq!(shop.read("out/result.json"), shop.run("report --lane pr --format json").stdout);
    assert_eq!(shop.read("comment.md"), shop.run("report --lane pr --format markdown --limit 1").stdout);
    assert!(shop.read("comment.md").starts_with("<!-- mutjury:pr -->\n"));
}

#[test]
fn a_file_that_cannot_be_written_is_no_pass() {
    let project = Project::package();
    let outcome = project.report(REPORT, &[("src/a.ts", "K")]).run("report --out json=src/a.ts/result.json").exits(2);
    assert!(outcome.stderr.contains("cannot write src/a.ts/result.json"));
}

#[test]
fn a_closed_pipe_keeps_the_exit_code() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let outcome = Outcome::of(Project::shop().mutjury().arg("report").stdout(Stdio::from(writer))).exits(1);
    assert_eq!(outcome.stderr, "");
}

#[test]
fn colour_is_for_terminals_that_want_it() {
    let shop = Project::shop();
    let forced = shop.env(&[("CLICOLOR_FORCE", "1")]);
    assert!(!shop.run("report").stdout.contains('\x1b'));
    assert!(forced.run("report --out text=out.txt").stdout.starts_with("\x1b["));
    assert!(!shop.read("out.txt").contains('\x1b'));
    assert!(!forced.env(&[("NO_COLOR", "1")]).run("report").stdout.contains('\x1b'));
}
