//! What commit 747432e wrote still opens, and its commands still give the same JSON and exit codes.
//! `tests/released/747432e/README.md` describes the files.

use crate::support::*;

const FIXTURES: &str = "tests/released/747432e";

/// Some formats name the version of mutjury that wrote them.
const RELEASED_VERSION: &str = "0.1.0";

/// The keys whose values are words for people, which may change between releases.
const PROSE_KEYS: [&str; 5] = ["message", "hint", "reason", "unfinished", "text"];

/// Asserts that `current` has every key of `released`, with the same value. It may have more keys.
/// The strings under `prose_keys` may differ.
#[track_caller]
fn assert_compatible(released: &Value, current: &Value, prose_keys: &[&str], place: &str) {
    match (released, current) {
        (Value::Object(released), Value::Object(current)) => {
            for (key, old) in released {
                let place = format!("{place}.{key}");
                let Some(new) = current.get(key) else { panic!("{place} is missing") };
                let is_prose = prose_keys.contains(&key.as_str()) && old.is_string();
                if is_prose {
                    assert!(new.as_str().is_some_and(|text| !text.is_empty()), "{place} is {new}");
                } else {
                    assert_compatible(old, new, prose_keys, &place);
                }
            }
        }
        (Value::Array(released), Value::Array(current)) => {
            assert_eq!(current.len(), released.len(), "the length of {place}");
            for (index, (old, new)) in released.iter().zip(current).enumerate() {
                assert_compatible(old, new, prose_keys, &format!("{place}[{index}]"));
            }
        }
        _ if released == RELEASED_VERSION => {
            assert_eq!(current, env!("CARGO_PKG_VERSION"), "{place}");
        }
        _ => assert_eq!(current, released, "{place}"),
    }
}

/// Runs each command that is recorded in `commands/GROUP.json`, and compares what it gives.
fn replay(group: &str) {
    let commands = read_repo_json(&format!("{FIXTURES}/commands/{group}.json"));
    let commands = commands.as_array().unwrap();
    assert!(!commands.is_empty());
    let pull_request = Project::released();
    for command in commands {
        let arguments = command["arguments"].as_str().unwrap();
        let outcome = match command["case"].as_str() {
            Some(case) => {
                let recorded_run = format!("{REPO_ROOT}/tests/cases/{case}/project");
                Project::folder().copy(recorded_run, "").run(arguments)
            }
            None => pull_request.run(arguments),
        };
        assert_eq!(outcome.code, command["exit_code"], "the exit code of `{arguments}`");

        let mut prose_keys = PROSE_KEYS.to_vec();
        if arguments.contains("--format gitlab") {
            // In the other formats, a description is the engine's and must not change.
            prose_keys.push("description");
            // GitLab's finding for a problem has the hash of its message for a fingerprint.
            if command["exit_code"] == 3 {
                prose_keys.push("fingerprint");
            }
        }
        let place = format!("`{arguments}`: ");
        assert_compatible(&command["stdout"], &json_in(&outcome.stdout), &prose_keys, &place);
    }
}

/// Parses a command's output. The agent format has its JSON in a fence, and an error prints none.
fn json_in(stdout: &str) -> Value {
    if stdout.is_empty() {
        return Value::Null;
    }
    let json = match stdout.split_once("\n```json\n") {
        Some((_headline, fenced)) => fenced.strip_suffix("```\n").unwrap(),
        None => stdout,
    };
    serde_json::from_str(json).unwrap()
}

#[test]
fn select_gives_the_released_selections() {
    replay("select");
}

#[test]
fn report_gives_the_released_verdicts() {
    replay("verdicts");
}

#[test]
fn each_scope_gives_the_released_result() {
    replay("scopes");
}

#[test]
fn each_json_format_has_the_released_keys_and_values() {
    replay("formats");
}

#[test]
fn recorded_runs_of_engines_give_the_released_results_and_ids() {
    replay("engines");
}

#[test]
fn a_stored_result_can_be_compared_with() {
    replay("stored-result");
}

#[test]
fn a_stored_common_report_gives_the_released_result() {
    replay("stored-common-report");
}

#[test]
fn a_stored_collected_run_gives_the_released_result() {
    replay("stored-collected-run");
}

#[test]
fn an_accepted_id_still_matches_its_mutant() {
    replay("stored-configuration");
}

#[test]
fn a_stored_baseline_still_selects_the_change_since_it() {
    replay("stored-baseline");
    let project = Project::released();
    let shown = project.run("baseline show --lane nightly").exits(0).stdout;
    assert_eq!(shown.trim(), project.commit_id("main"));
}

#[test]
fn a_built_plugin_gives_the_released_result_and_passes_the_check() {
    replay("stored-plugin");
    let marks = Project::released().plugin_check_marks("stored/heckler.wasm", "inputs/heckler.txt");
    // The example's mutants have no positions to check.
    assert_eq!(marks, ["ok", "ok", "skip", "ok", "ok", "ok", "ok", "ok"]);
}

#[test]
fn stored_files_fit_the_current_schemas() {
    let project = Project::released();
    for name in ["result", "selection", "common"] {
        let schema = read_repo_json(&format!("schemas/{name}.schema.json"));
        jsonschema::validate(&schema, &project.parse_json(&format!("stored/{name}.json"))).unwrap();
    }
    let config = toml::from_str(&project.read("stored/mutjury.toml")).unwrap();
    jsonschema::validate(&read_repo_json("schemas/config.schema.json"), &config).unwrap();
}

#[test]
fn every_survivor_of_a_stored_result_can_be_explained() {
    let project = Project::released();
    let result = JsonResult::parse(&project.read("stored/result.json"));
    assert_eq!(result.survivors().len(), 3);
    for survivor in result.survivors() {
        let id = survivor["id"].as_str().unwrap();
        let explained = project.run(&format!("explain {id} stored/result.json")).exits(0).stdout;
        let place = format!("{}:{}", survivor["file"].as_str().unwrap(), survivor["line"]);
        assert!(explained.contains(&place));
        assert!(explained.contains(survivor["hint"].as_str().unwrap()));
    }
}

#[test]
fn a_stored_result_is_published_as_completely_as_a_new_one() {
    let (forge, project) = (FakeForge::github(), Project::released());
    forge.ci(&project).run("publish comment stored/result.json").exits(0);
    let comment = &forge.comments()[0];
    for survivor in JsonResult::parse(&project.read("stored/result.json")).survivors() {
        assert!(comment.contains(survivor["id"].as_str().unwrap()));
        assert!(comment.contains(survivor["file"].as_str().unwrap()));
    }
    assert!(comment.contains("3/6"));
}

#[test]
fn a_released_comment_is_found_by_its_marker_and_updated() {
    for forge in [FakeForge::github(), FakeForge::gitlab()] {
        let project = Project::released();
        forge.add_comment("bot", &project.read("stored/comment.md"));
        project.judge("inputs/head.json --threshold 50 --out json=../result.json").passes();
        forge.ci(&project).run("publish comment ../result.json").exits(0);
        let comments = forge.comments();
        assert_eq!(comments.len(), 1);
        assert!(comments[0].contains("pass"), "{comments:?}");
    }
}

#[test]
fn a_released_issue_is_found_by_its_marker_and_closed() {
    for forge in [FakeForge::github(), FakeForge::gitlab()] {
        let project = Project::released();
        forge.add_issue("bot", &project.read("stored/issue.md"));
        project.judge("inputs/head.json --threshold 50 --out json=../result.json").passes();
        forge.ci(&project).run("publish issue ../result.json").exits(0);
        assert!(forge.open_issues().is_empty());
    }
}

#[test]
fn a_stored_ledger_keeps_its_row_until_the_package_is_green_again() {
    let project = Project::released();
    let rows = || -> Vec<String> {
        let ledger = project.read("stored/ledger.md");
        ledger.lines().filter(|line| line.starts_with("| `")).map(Into::into).collect()
    };
    let update = "ledger ../result.json --file stored/ledger.md --date 2026-02-02";
    let released_rows = rows();
    assert!(matches!(&released_rows[..], [row] if row.contains("2026-01-01")));

    project.judge("inputs/head.json --out json=../result.json").fails(&["below-threshold"]);
    project.run(update).exits(0);
    assert_eq!(rows(), released_rows);

    project.judge("inputs/head.json --threshold 50 --out json=../result.json").passes();
    project.run(update).exits(0);
    assert!(matches!(&rows()[..], [row] if row.contains("2026-02-02")));
}

#[test]
fn a_stored_green_result_moves_the_baseline() {
    let project = Project::released();
    project.run("baseline set --result stored/base-result.json").exits(0);
    assert_eq!(project.commit_id("refs/mutjury/default"), project.commit_id("main"));
}

#[cfg(unix)]
#[test]
fn a_new_shard_has_the_released_manifest_and_joins_a_released_shard() {
    let project = Project::released();
    let manifest = "stored/collected/run-all-1of2/mutjury-run.json";
    let released = project.parse_json(manifest);
    project.remove("stored/collected/run-all-1of2");

    let collect = "run --config inputs/run.toml --base main --collect stored/collected --shard 1/2";
    project.run(collect).exits(0);
    assert_compatible(&released, &project.parse_json(manifest), &PROSE_KEYS, "manifest");
    project.judge("stored/collected").fails(&["below-threshold"]).scores(2, 5);
}
