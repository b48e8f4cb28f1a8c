//! `mutjury accept`.

use super::narrowing::{answer, package_with};
use super::*;
use std::process::Stdio;

/// The mutants on the lines 5 and 6 of `src/a.ts` have survived. Returns their ids.
fn checked(config: &str) -> (Project, [String; 2]) {
    let project = package_with(config);
    let result = answer(&project, "KKKKSSKKKK").check("");
    project.take_calls();
    (project, [5, 6].map(|line| result.id_on_line(line)))
}

fn accept(project: &Project, name: &str, reason: &str) -> Outcome {
    Outcome::of(project.mutjury().args(["accept", name, "--reason", reason]))
}

fn entries(project: &Project) -> Value {
    toml::from_str::<Value>(&project.read("mutjury.toml")).unwrap()["equivalent"].clone()
}

#[test]
fn the_entry_is_appended_once_and_the_next_retry_needs_no_engine() {
    let config = "# Ours.\nthreshold   = 90 # high\n\n[scope]\nexclude = [\n  'gen', # made\n]\n# mode = 'all'\n";
    let (project, [first, second]) = checked(config);
    accept(&project.in_folder("src"), &first[..5], "x is never 105").exits(0);
    let entry = format!(
        "# src/a.ts:5:28  export const a5 = (x) => x < 105;  →  export const a5 = (x) => x <= 105;\n[[equivalent]]\nid = \"{first}\"\nreason = \"x is never 105\"\n"
    );
    assert_eq!(project.read("mutjury.toml"), format!("{config}\n{entry}"));

    for name in [first.as_str(), "a.ts:5"] {
        assert!(accept(&project, name, "again").exits(0).stdout.contains("already"));
    }
    let hostile = "it's \"so\"\n[[rule]]\\";
    accept(&project, "a.ts:6", hostile).exits(0);
    assert_eq!(entries(&project)[1], json!({"id": second, "reason": hostile}));

    let result = project.retry("").passes().scores(2, 2).notes(&[]);
    assert_eq!(result["retry"]["gone"], json!([first, second]));
    assert!(project.take_calls().is_empty());
}

#[test]
fn a_file_is_created_or_stays_as_it_was_saved() {
    let (project, [id, _]) = checked("");
    let read = || std::fs::read(project.path.join("mutjury.toml")).unwrap();
    for saved in [&b"\xef\xbb\xbfthreshold = 90\r\n"[..], b"# caf\xe9\r\nthreshold = 90"] {
        accept(project.write("mutjury.toml", saved), &id, "same").exits(0);
        assert!(read().starts_with(saved) && read().ends_with(b"reason = \"same\"\r\n"));
    }
    let utf_16 = "\u{feff}threshold = 90\n".encode_utf16().flat_map(u16::to_le_bytes);
    accept(project.write("mutjury.toml", Vec::from_iter(utf_16)), &id, "same").exits(0);
    assert!(read().starts_with(b"threshold = 90\n\n# src"));

    accept(project.remove("mutjury.toml"), &id, "same").exits(0);
    assert_eq!(entries(&project), json!([{"id": id, "reason": "same"}]));
    project
        .write("../own.toml", "equivalent = []")
        .in_folder("src")
        .run(&format!("accept {id} --reason own --config ../../own.toml"))
        .exits(0);
    assert_eq!(
        project.read("../own.toml"),
        format!("equivalent = [{{ id = \"{id}\", reason = \"own\" }}]\n")
    );
}

#[test]
fn the_entry_goes_into_the_configuration_of_the_last_run() {
    let (project, [id, _]) = checked("");
    project.write("../own.toml", "").check("--config ../own.toml");
    accept(&project, &id, "same").exits(0);
    assert!(project.read("../own.toml").contains(&id) && project.read("mutjury.toml").is_empty());
    project.retry("").scores(2, 3);
}

#[test]
fn a_mistake_changes_nothing() {
    let (project, [id, _]) = checked("");
    let before = project.all_files();
    accept(&project, &id, " ").is_usage_error("why no test can kill");
    accept(&project, "0123456789ab", "same").is_usage_error("no survivor");
    accept(&project, "a.ts:3", "killed").is_usage_error("no survivor");
    project
        .run_after_shell("trap '' XFSZ; ulimit -f 0;", &format!("accept {id} --reason same"))
        .is_usage_error("cannot write");
    assert!(project.all_files() == before);
}

#[test]
fn a_line_with_several_survivors_needs_an_id() {
    let shop = Project::shop();
    accept(&shop, "invoice.py:12", "same")
        .is_usage_error("0e1dabf9314d  billing/src/billing/invoice.py:12");
    accept(&shop, "0e1dabf9314d", "same").exits(0);
    assert_eq!(shop.judge("")["counts"]["ignored"], 1);
}

#[test]
fn commands_at_once_lose_no_entry() {
    let project = package_with("");
    answer(&project, "SSSSSSSSSS").check("--target a.ts");
    let start = |line| {
        let arguments = ["accept", &format!("a.ts:{line}"), "--reason", "same"];
        project.mutjury().args(arguments).stdout(Stdio::null()).spawn().unwrap()
    };
    for mut child in Vec::from_iter((1..=10).map(start)) {
        assert!(child.wait().unwrap().success());
    }
    assert_eq!(entries(&project).as_array().unwrap().len(), 10);
}
