//! In every format, text from reports and file names cannot act as markup or as a command.

use crate::support::*;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

const HOSTILE: &str =
    "`a```|</details> @team #1\n/close\r::error::x ##[error]y ##vso[z] \u{1b}[31m\u{9b}\u{202e}";
const FORMATS: [&str; 11] = [
    "text", "json", "agent", "markdown", "issue", "github", "gitlab", "sarif", "stryker", "common",
    "html",
];

fn hostile_name(file: usize) -> String {
    format!("src/{file}@team <b>|`##[x]\n::error::\u{1b}.ts")
}

/// A project with ten survivors in each file. The very first survivor spans 100 KB.
fn hostile_project(files: usize) -> Project {
    let line = format!("if (@team < '{}') x;\n", HOSTILE.replace(['\n', '\r'], ""));
    let names = Vec::from_iter((0..files).map(hostile_name));
    let source = line.repeat(10);
    let project = Project::with_files(&Vec::from_iter(
        names.iter().map(|name| (name.as_str(), source.as_str())),
    ));
    project.append(&names[0], &line.repeat(1300)).commit();
    project.write_report(
        REPORT,
        &Vec::from_iter(names.iter().map(|name| (name.as_str(), "SSSSSSSSSN"))),
    );
    project.edit_json(REPORT, |report| {
        let files = report["files"].as_object_mut().unwrap().values_mut();
        for mutant in files.flat_map(|file| file["mutants"].as_array_mut().unwrap()) {
            for key in ["replacement", "mutatorName", "description"] {
                mutant[key] = json!(HOSTILE);
            }
            mutant["coveredBy"] = json!(["1"]);
        }
        report["files"][&names[0]]["mutants"][0]["location"]["end"] =
            json!({"line": 1310, "column": 1});
        report["testFiles"] = json!({"": {"tests": [{"id": "1", "name": HOSTILE}]}});
    });
    project
}

/// Asserts that the text has no control characters, and no CI commands but mutjury's own.
#[track_caller]
fn assert_escaped(printed: &str, own_commands: usize) {
    assert!(!printed.contains(['\x1b', '\r', '\u{9b}', '\u{202e}']));
    assert!(!printed.contains("##[") && !printed.contains("##vso["));
    // A forge obeys a line that starts with a slash. Only the HTML page's own comments may do so.
    let is_comment = |line: &str| line.starts_with("// ") || line.starts_with("/*");
    assert!(!printed.lines().any(|line| line.starts_with('/') && !is_comment(line)));
    assert_eq!(
        printed.lines().filter(|line| line.trim_start().starts_with("::")).count(),
        own_commands
    );
}

#[test]
fn every_format_is_escaped_and_json_keeps_the_exact_text() {
    let project = hostile_project(500);
    let outputs = FORMATS.map(|format| format!("--out {format}=../{format}"));
    project.run(&format!("report --limit 5000 {}", outputs.join(" ")));
    for format in FORMATS {
        println!("{format}");
        assert_escaped(
            &project.read(&format!("../{format}")),
            if format == "github" { 11 } else { 0 },
        );
    }
    assert!(project.read("../github").lines().all(|line| line.encode_utf16().count() < 4096));
    assert_eq!(project.read("../agent").matches("```").count(), 2);

    let result = project.parse_json("../json");
    let (survivors, first) = (result["survivors"].as_array().unwrap(), &result["survivors"][0]);
    assert_eq!(
        (survivors.len(), &first["file"], &first["replacement"]),
        (5000, &json!(hostile_name(0)), &json!(HOSTILE))
    );
    assert!(first["original"].as_str().unwrap().len() > 100_000);
    assert_escaped(
        &project.run(&format!("explain {} ../json", first["id"].as_str().unwrap())).exits(0).stdout,
        0,
    );

    let body = project.read("../markdown");
    assert!((30_000..=65_536).contains(&body.len()), "{} bytes", body.len());
    let shown = body.matches("<sub>").count();
    assert!(body.contains("fail, 0%") && body.contains(&format!("- and {} more", 5000 - shown)));
}

#[test]
fn messages_about_hostile_file_names_are_escaped() {
    let project = hostile_project(1);
    project.write("::error::x/src/a.ts", "f();").append(&hostile_name(0), "f();");
    assert_escaped(&project.run("select").stdout, 0);
    for format in FORMATS {
        let printed = project.run(&format!("report --base main --format {format}")).exits(3).stdout;
        assert_escaped(&printed, if format == "github" { 11 } else { 0 });
    }
}

#[test]
fn rendered_markdown_contains_data_only_as_code() {
    let project = hostile_project(2).with_env(&[("CI_PROJECT_URL", "https://lab.example/a")]);
    project.write("src/@all #2 [a](b).ts", "f();");
    for arguments in ["", "--base main --scope all"] {
        let body = project.run(&format!("report --format markdown {arguments}")).stdout;
        let (mut code, mut html, mut cells) = (Vec::new(), String::new(), 0);
        let mut is_in_block = false;
        for event in Parser::new_ext(&body, Options::all()) {
            match event {
                Event::Start(Tag::CodeBlock(_)) => is_in_block = true,
                Event::End(TagEnd::CodeBlock) => is_in_block = false,
                Event::Text(text) if is_in_block => {
                    assert!(text.lines().all(|line| line.starts_with(['-', '+'])), "{text}");
                    code.push(text);
                }
                Event::Text(text) => {
                    assert!(!text.contains(['@', '#', '`', '|', '<', '\\']), "{text}")
                }
                Event::Code(text) => code.push(text),
                Event::Html(text) | Event::InlineHtml(text) => html += &text,
                Event::Start(Tag::Link { dest_url, .. }) => {
                    assert!(dest_url.starts_with("https://lab.example/a/"))
                }
                Event::Start(Tag::TableCell) => cells += 1,
                _ => {}
            }
        }
        assert!(
            code.iter()
                .any(|text| text.contains("`a```|</details> @team #1")
                    && text.contains("::error::x"))
        );
        assert!(code.iter().any(|text| &**text == "src/1@team <b>|`## [x]\\n::error::\\u{1b}.ts"));
        assert_eq!(
            (html.matches("<details").count(), cells),
            (html.matches("</details>").count(), 9)
        );
        assert!(!html.contains("<b>"));
    }
}
