//! Formats, files and streams.

use crate::support::*;
use std::process::Stdio;

const HOSTILE: &str = "`a`` | </details> @team #1\n/close\r::error::x ##[error]y ##vso[z] \u{1b}[31m\u{9b}\u{202e}";

fn hostile(survivors: usize) -> Project {
    let name = "src/@team <b>|`##[x]\u{1b}.ts";
    let project = Project::with(&[(name, &code("a", survivors))]);
    project.report(REPORT, &[(name, &"S".repeat(survivors))]).replace(REPORT, r#""<=""#, &json!(HOSTILE).to_string());
    project
}

#[test]
fn the_schemas_are_those_of_the_types() {
    for name in ["result", "selection", "config"] {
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

#[test]
fn text_from_reports_commands_neither_ci_nor_a_terminal() {
    let project = hostile(1);
    project.write("::error::x/src/a.ts", "f();");
    for command in ["report", "report --format json", "report --format markdown", "report --base main", "select"] {
        let printed = project.run(command).stdout;
        assert!(!printed.contains(['\x1b', '\r', '\u{9b}', '\u{202e}']), "{command}");
        assert!(!printed.contains("##[") && !printed.contains("##vso["), "{command}");
        assert!(
            printed.lines().all(|line| !line.trim_start().starts_with("::") && !line.starts_with('/')),
            "{command}"
        );
    }
    assert_eq!(project.judge("")["survivors"][0]["replacement"], HOSTILE);
}

#[test]
fn markdown_holds_data_only_in_code_spans() {
    let project = hostile(1);
    insta::assert_snapshot!(
        project.write("src/@all #2.ts", "f();").run("report --base main --scope all --format markdown").stdout
    );
}

#[test]
fn markdown_always_fits_a_comment() {
    let body = hostile(3000).run("report --format markdown --limit 3000").stdout;
    assert!((30_000..=65_536).contains(&body.len()), "{} bytes", body.len());
    let shown = body.lines().filter(|line| line.contains('→')).count();
    assert!(body.contains("fail, 0%") && body.contains(&format!("and {} more", 3000 - shown)));
}
