//! `--help`, its examples, and shell completions.

use super::captures;
use crate::support::*;

/// The output of `--help` for one command.
pub struct Help {
    /// The words after `mutjury`, such as `plugin check`. Empty for mutjury itself.
    pub command: String,
    pub text: String,
}

/// Returns the help of mutjury and of every command and subcommand.
pub fn every_help() -> Vec<Help> {
    let mut helps = Vec::new();
    add_helps("", &mut helps);
    helps
}

fn add_helps(command: &str, helps: &mut Vec<Help>) {
    let text = Project::folder().run(&format!("{command} --help")).exits(0).stdout;
    let subcommands = match text.split_once("Commands:\n") {
        Some((_, rest)) => captures(r"(?m)^  (\w+)", rest.split("\n\n").next().unwrap()),
        None => Vec::new(),
    };
    helps.push(Help { command: command.into(), text });
    for name in subcommands {
        if name != "help" {
            add_helps(format!("{command} {name}").trim(), helps);
        }
    }
}

#[test]
fn the_help_of_every_command_matches_its_snapshot() {
    for Help { command, text } in every_help() {
        let name = format!("mutjury {command}").trim().replace(' ', "_");
        insta::assert_snapshot!(name, text);
    }
}

#[cfg(unix)]
#[test]
fn every_example_in_the_help_works() {
    let forge = FakeForge::github();
    let shop = forge.ci(&Project::shop());
    forge.push(&shop);
    shop.write(".git/info/exclude", "*.html\n*.json\n*.svg\nmutjury.toml");
    shop.write("main.json", shop.run("report --format json").stdout);
    let engines = shop.replay_config("sh");
    shop.git(&["clone", "--bare", ".", "../origin"]);
    shop.git(&["remote", "add", "origin", "../origin"]);
    let define_mutjury = format!("mutjury() {{ '{}' \"$@\"; }}", env!("CARGO_BIN_EXE_mutjury"));

    for Help { command, text } in every_help() {
        // Only the subcommands of `publish` have examples of their own.
        if command.contains(' ') && !command.starts_with("publish") {
            continue;
        }
        let (_, section) = text.split_once("\nExample").expect(&command);
        let examples = captures(r"(?m)^  (.+)$", section);
        assert!(!examples.is_empty(), "{command}");
        for example in examples {
            let needs_run = example.contains("mutjury retry") || example.contains("mutjury show");
            let runs_engines =
                needs_run || example.contains("mutjury run") || example.contains("mutjury doctor");
            shop.write("mutjury.toml", if runs_engines { &engines } else { "" });
            if needs_run {
                shop.run("run --scope all").exits(1);
            }
            let Outcome { code, stdout, .. } = shop.shell(&format!("{define_mutjury}\n{example}"));
            let misses_gate =
                code == 1 && (stdout.starts_with("FAIL") || stdout.starts_with("[red]"));
            assert!(code == 0 || misses_gate, "{example}");
        }
    }
    assert_eq!((forge.comments().len(), forge.open_issues().len()), (1, 1));
}

#[cfg(unix)]
#[test]
fn bash_completes_commands_and_values() {
    let project = Project::folder();
    project.write("completions", project.run("completions bash").exits(0).stdout);
    let complete = |words: &str, previous_word: &str| {
        let script = format!(
            r#"source completions
            COMP_WORDS=(mutjury {words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _mutjury mutjury "${{COMP_WORDS[COMP_CWORD]}}" {previous_word}
            echo "${{COMPREPLY[*]}}""#
        );
        project.shell(&script).stdout
    };
    assert_eq!(complete("rep", "mutjury"), "report\n");
    assert_eq!(complete("report --format git", "--format"), "github gitlab\n");
}

#[test]
fn the_version_is_that_of_the_package() {
    let printed = Project::folder().run("--version").stdout;
    assert_eq!(printed, format!("mutjury {}\n", env!("CARGO_PKG_VERSION")));
}
