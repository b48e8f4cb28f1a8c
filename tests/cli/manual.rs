//! The help, the README and `docs/` are held to the real program.

use crate::support::*;
use regex::Regex;

fn all(pattern: &str, text: &str) -> Vec<String> {
    Regex::new(pattern).unwrap().captures_iter(text).map(|found| found[1].into()).collect()
}

/// The help of a command and of all those below it, each with the command's words.
fn helps(command: &str) -> Vec<(String, String)> {
    let help = Project::folder().run(&format!("{command} --help")).exits(0).stdout;
    let listed = help.split_once("Commands:\n").map_or("", |(_, rest)| rest.split("\n\n").next().unwrap());
    let below = all(r"(?m)^  (\w+)", listed).into_iter().filter(|name| name != "help");
    let below: Vec<_> = below.flat_map(|name| helps(format!("{command} {name}").trim())).collect();
    [(command.into(), help)].into_iter().chain(below).collect()
}

#[cfg(unix)]
#[test]
fn every_example_in_the_help_works() {
    let forge = Forge::github();
    let shop = forge.ci(&Project::shop());
    shop.write(".git/info/exclude", "*.json\nmutjury.toml");
    let engines = shop.write("main.json", shop.run("report --format json").stdout).replaying("sh");
    shop.git(&["remote", "add", "origin", "."]);
    let examples =
        helps("").into_iter().filter(|(command, _)| !command.contains(' ') || command.starts_with("publish"));
    for (command, help) in examples {
        let lines = all(r"(?m)^  (.+)$", help.split_once("\nExample").expect(&command).1);
        assert!(!lines.is_empty(), "{command}");
        for line in lines {
            shop.write("mutjury.toml", if line.contains("mutjury run") { &engines } else { "" });
            let outcome = shop.shell(&format!("mutjury() {{ '{}' \"$@\"; }}\n{line}", env!("CARGO_BIN_EXE_mutjury")));
            let is_red =
                outcome.code == 1 && (outcome.stdout.starts_with("FAIL") || outcome.stdout.starts_with("[red]"));
            assert!(outcome.code == 0 || is_red, "{line}");
        }
    }
    assert_eq!((forge.comments().len(), forge.open_issues().len()), (1, 1));
}

#[test]
fn the_reference_has_every_command_and_option() {
    let reference = read_own("docs/commands.md");
    let mut options = Vec::new();
    for (command, help) in helps("") {
        assert!(reference.contains(&format!("`{command}")), "{command}");
        options.extend(all(r"(?m)^ {2,6}(?:-\w, )?(--[a-z-]+)", &help));
    }
    let mut documented = all(r"`(--[a-z-]+)", &reference);
    for list in [&mut options, &mut documented] {
        list.sort();
        list.dedup();
    }
    assert_eq!(documented, options);
}

#[cfg(unix)]
#[test]
fn bash_completes_commands_and_values() {
    let project = Project::folder();
    project.write("completions", project.run("completions bash").exits(0).stdout);
    let completed = |words: &str, before: &str| {
        let place = format!("COMP_WORDS=(mutjury {words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))");
        let ask = format!("_mutjury mutjury \"${{COMP_WORDS[COMP_CWORD]}}\" {before}");
        project.shell(&format!("source completions; {place}; {ask}; echo \"${{COMPREPLY[*]}}\"")).stdout
    };
    assert_eq!(completed("rep", "mutjury"), "report\n");
    assert_eq!(completed("report --format git", "--format"), "github gitlab\n");
    assert_eq!(project.run("--version").stdout, format!("mutjury {}\n", env!("CARGO_PKG_VERSION")));
}

#[test]
fn the_picture_is_of_real_output() {
    let command = "report --base main --engine stryker --limit 3";
    let printed = Project::shop().env(&[("CLICOLOR_FORCE", "1")]).run(command).stdout;
    let picture = anstyle_svg::Term::new()
        .palette(anstyle_svg::WIN10_CONSOLE)
        .render_svg(&format!("$ mutjury {command}\n{}", printed.trim_end()));
    if std::env::var("INSTA_UPDATE").is_ok_and(|it| it == "always") {
        std::fs::write(format!("{OWN}/docs/terminal.svg"), &picture).unwrap();
    }
    assert!(read_own("docs/terminal.svg") == picture, "run: INSTA_UPDATE=always cargo test");
}

#[test]
fn the_comment_is_a_real_one() {
    let real = Project::shop_with_base().run("report --format markdown --base main --compare ../base.json --limit 2");
    assert_eq!(all(r"(?m)^> ?(.*)$", &read_own("docs/output.md")), Vec::from_iter(real.stdout.lines().skip(1)));
}

#[test]
fn the_configuration_loads_and_fits_its_schema() {
    let example = &all("(?s)```toml\n(.*?)```", &read_own("docs/configuration.md"))[0];
    jsonschema::validate(&read_json("schemas/config.schema.json"), &toml::from_str(example).unwrap()).unwrap();
    assert_eq!(Project::shop().write("mutjury.toml", example).judge("")["verdict"], "fail");
}

#[test]
fn the_workflows_are_included_as_they_are() {
    let page = read_own("docs/workflows.md");
    for file in std::fs::read_dir(format!("{OWN}/examples/workflows")).unwrap() {
        let file = format!("examples/workflows/{}", file.unwrap().file_name().display());
        assert!(page.contains(&format!("```yaml\n{}```", read_own(&file))), "copy {file} into docs/workflows.md");
    }
}

#[test]
fn every_link_leads_somewhere() {
    let pages = glob::glob(&format!("{}/docs/*.md", glob::Pattern::escape(OWN))).unwrap().map(Result::unwrap);
    for page in pages.chain([format!("{OWN}/README.md").into()]) {
        for link in all(r"\]\(([^:)]+)\)", &std::fs::read_to_string(&page).unwrap()) {
            let (file, anchor) = link.split_once('#').unwrap_or((&link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let headings = all(r"(?m)^#+ (.*?)\r?$", &std::fs::read_to_string(&target).unwrap_or_default());
            let slug = |heading: &String| heading.to_lowercase().replace(['\'', ',', '.', '`'], "").replace(' ', "-");
            let has_anchor = anchor.is_empty() || headings.iter().any(|heading| slug(heading) == anchor);
            assert!(target.exists() && has_anchor, "{} links to {link}", page.display());
        }
    }
}
