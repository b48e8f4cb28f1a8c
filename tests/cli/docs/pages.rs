//! The README, `docs/` and `schemas/` match the real program.

use super::captures;
use super::help::{Help, every_help};
use crate::support::*;
use std::fs;
use std::path::PathBuf;

#[test]
fn the_reference_has_every_command_and_option() {
    let reference = read_repo_file("docs/commands.md");
    let mut options = Vec::new();
    for Help { command, text } in every_help() {
        assert!(reference.contains(&format!("`{command}")), "{command}");
        options.extend(captures(r"(?m)^ {2,6}(?:-\w, )?(--[a-z-]+)", &text));
    }
    let mut documented = captures(r"`(--[a-z-]+)", &reference);
    for list in [&mut options, &mut documented] {
        list.sort();
        list.dedup();
    }
    assert_eq!(documented, options);
}

#[test]
fn the_terminal_picture_shows_real_output() {
    let command = "report --base main --engine stryker --limit 3";
    let printed = Project::shop().with_env(&[("CLICOLOR_FORCE", "1")]).run(command).stdout;
    let picture = anstyle_svg::Term::new()
        .palette(anstyle_svg::WIN10_CONSOLE)
        .render_svg(&format!("$ mutjury {command}\n{}", printed.trim_end()));
    if std::env::var("INSTA_UPDATE").is_ok_and(|value| value == "always") {
        fs::write(format!("{REPO_ROOT}/docs/terminal.svg"), &picture).unwrap();
    }
    assert!(read_repo_file("docs/terminal.svg") == picture, "run: INSTA_UPDATE=always cargo test");
}

#[test]
fn the_example_comment_is_real_output() {
    let real = Project::shop_with_base()
        .run("report --format markdown --base main --compare ../base.json --limit 2");
    assert_eq!(
        captures(r"(?m)^> ?(.*)$", &read_repo_file("docs/output.md")),
        Vec::from_iter(real.stdout.lines().skip(1))
    );
}

#[test]
fn the_example_configuration_loads_and_fits_its_schema() {
    let example = &captures("(?s)```toml\n(.*?)```", &read_repo_file("docs/configuration.md"))[0];
    jsonschema::validate(
        &read_repo_json("schemas/config.schema.json"),
        &toml::from_str(example).unwrap(),
    )
    .unwrap();
    assert_eq!(
        Project::shop().write("mutjury.toml", example).judge("--base main")["verdict"],
        "fail"
    );
}

#[test]
fn the_workflows_page_links_to_each_example() {
    let page = read_repo_file("docs/workflows.md");
    for entry in fs::read_dir(format!("{REPO_ROOT}/examples/workflows")).unwrap() {
        let file = format!("examples/workflows/{}", entry.unwrap().file_name().display());
        assert!(page.contains(&format!("](../{file})")), "link to {file} from docs/workflows.md");
    }
}

#[test]
fn the_schema_files_are_what_the_schema_command_prints() {
    for name in ["result", "selection", "dry-run", "config", "common", "record", "history"] {
        let file = format!("schemas/{name}.schema.json");
        let printed = Project::folder().run(&format!("schema {name}")).stdout;
        let schema: Value = serde_json::from_str(&printed).unwrap();
        assert!(schema == read_repo_json(&file), "run: cargo run -- schema {name} > {file}");
    }
}

/// The anchor that a forge gives to a heading.
fn anchor_of(heading: &str) -> String {
    let mut anchor = heading.to_lowercase().replace(' ', "-");
    anchor.retain(|character| character.is_alphanumeric() || "-_".contains(character));
    anchor
}

#[test]
fn every_relative_link_leads_to_a_file_and_a_heading() {
    let mut pages = vec![PathBuf::from(format!("{REPO_ROOT}/README.md"))];
    let pattern = format!("{}/docs/*.md", glob::Pattern::escape(REPO_ROOT));
    pages.extend(glob::glob(&pattern).unwrap().map(Result::unwrap));

    let mut broken = Vec::new();
    for page in pages {
        for link in captures(r"\]\(([^:)]+)\)", &fs::read_to_string(&page).unwrap()) {
            let (file, anchor) = link.split_once('#').unwrap_or((&link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let text = fs::read_to_string(&target).unwrap_or_default();
            let headings = captures(r"(?m)^#+ (.*?)\r?$", &text);
            let has_anchor =
                anchor.is_empty() || headings.iter().any(|heading| anchor_of(heading) == anchor);
            if !target.exists() || !has_anchor {
                broken.push(format!("{} links to {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
