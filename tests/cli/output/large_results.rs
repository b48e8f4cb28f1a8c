//! Results of many files, packages and shards, which are written while they are made.

use crate::support::*;

/// This is more files than mutjury describes at once.
const FILES: usize = 300;

fn path(number: usize) -> String {
    format!("src/f{number:03}.ts")
}

/// Each file has a survivor of one engine between two survivors of another.
fn many_files() -> Project {
    let project = Project::folder();
    let mut files = Vec::new();
    for path in (0..FILES).map(path) {
        project.write(&path, typescript("a", 3));
        let survivor = |line| json!({"status": "survived", "line": line, "covering_tests": [path]});
        files.push(json!({"path": path, "engine": "a", "mutants": [survivor(1), survivor(3)]}));
        files.push(
            json!({"path": path, "engine": "b", "mutants": [survivor(2)], "tally": {"killed": 1}}),
        );
    }
    project.write_common_report("../report.json", files.into());
    project
}

#[test]
fn survivors_are_sorted_by_file_and_line_whichever_other_formats_are_written() {
    let project = many_files();
    let result = project.judge("../report.json --out markdown=../comment.md");
    let places =
        result.survivors().iter().map(|survivor| json!([survivor["file"], survivor["line"]]));
    let expected = (0..FILES).flat_map(|number| [1, 2, 3].map(|line| json!([path(number), line])));
    assert_eq!(Vec::from_iter(places), Vec::from_iter(expected));

    let printed = project.run("report ../report.json --format json").stdout;
    project.run("report ../report.json --format markdown --out json=../result.json").exits(1);
    assert_eq!(printed, project.read("../result.json"));
}

#[test]
fn the_stryker_export_joins_engines_and_numbers_tests_and_unlisted_mutants_across_files() {
    let export = many_files().export("stryker", "../report.json");
    assert_eq!(export["files"].as_object().unwrap().len(), FILES);
    for number in 0..FILES {
        let mutants = &export["files"][path(number)]["mutants"];
        assert_eq!(pluck(mutants, "status"), json!(["Survived", "Survived", "Survived", "Killed"]));
        assert_eq!(mutants[2]["coveredBy"], json!([number.to_string()]));
        assert_eq!(export["testFiles"][""]["tests"][number]["name"], path(number));
        assert_eq!(mutants[3]["id"], format!("unlisted-{}", number + 1));
    }
}

#[test]
fn a_pipe_that_closes_during_a_long_output_keeps_the_exit_code_and_the_out_file() {
    let project = many_files();
    for format in ["json", "agent", "gitlab", "sarif", "stryker", "common"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = project.mutjury();
        command.args(["report", "../report.json", "--format", format]).stdout(writer);
        let outcome = Outcome::of(command.arg(format!("--out=json=../{format}.json"))).exits(1);
        assert_eq!(outcome.stderr, "");
        assert_eq!(project.parse_json(&format!("../{format}.json"))["valid"], 4 * FILES);
    }
}

#[test]
fn packages_with_the_same_files_each_keep_their_own_shards_and_problems() {
    let project = Project::folder();
    let names = Vec::from_iter('a'..='z');
    for name in &names {
        let package = project.in_folder(&format!("packages/{name}"));
        package.write("package.json", "{}").write("src/index.ts", typescript(&name.to_string(), 2));
        for (shard, statuses) in ["K.", ".K"].into_iter().enumerate() {
            let report = format!("reports/mutation/mutants-{name}-{shard}.json");
            package.write_report(&report, &[("src/index.ts", statuses)]);
        }
    }

    let result = project
        .judge("packages/*/reports/mutation/*.json --engine-exit packages/q=9")
        .scores(52, 52);
    assert_eq!(result.pluck("sweeps", "seen"), json!(vec![2; names.len()]));
    let verdicts = names.iter().map(|name| if *name == 'q' { "indeterminate" } else { "pass" });
    assert_eq!(result.pluck("packages", "verdict"), json!(Vec::from_iter(verdicts)));
}
