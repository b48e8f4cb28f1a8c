//! `mutjury history show`.

use super::*;
use regex::Regex;

/// Three records of two packages. The last carries over those of the first package.
fn with_history(second_package: &str) -> Project {
    let dates = [
        ("GIT_COMMITTER_DATE", "2026-03-01T12:00:00Z"),
        ("GIT_AUTHOR_DATE", "2026-03-01T12:00:00Z"),
    ];
    let project = Project::package().with_env(&dates);
    let file = |path: &str, package: &str, statuses: &str| {
        let status = |letter| if letter == 'K' { "killed" } else { "survived" };
        let mutants = statuses
            .chars()
            .zip(1..)
            .map(|(letter, line)| json!({"status": status(letter), "line": line}));
        json!({"path": path, "package": package, "source": project.read(path), "mutants": Vec::from_iter(mutants)})
    };
    for (statuses, change) in [("SSSK", ""), ("SSKK", ""), ("SKKK", "--since-record")] {
        project.append("src/b.ts", "f();\n").commit();
        let mut files = vec![file("src/b.ts", second_package, statuses)];
        files.extend(change.is_empty().then(|| file("src/a.ts", "api", "KKKKKS")));
        project.write_common_report("../report.json", files.into());
        project.judge(&format!("../report.json --record {change}")).warns(&[]);
    }
    project
}

fn show(project: &Project, arguments: &str) -> String {
    let printed = project.run(&format!("history show {arguments}")).exits(0).stdout;
    // Commits are dated, but their ids and the times of the runs vary.
    let today = jiff::Timestamp::now().strftime("from %Y-%m-%d").to_string();
    Regex::new(r"\b[0-9a-f]{10}\b")
        .unwrap()
        .replace_all(&printed, "0123456789")
        .replace(&today, "from TODAY")
}

#[test]
fn json_has_the_figures_of_the_project_and_of_each_package() {
    let project = with_history("web");
    let records = history(&project, "");
    assert_eq!(pluck(&records, "score"), json!([60, 70, 80]));
    assert_eq!(pluck(&records, "survivors"), json!([4, 3, 2]));
    assert_eq!(pluck(&records, "carried_over"), json!([0, 0, 6]));
    assert_eq!(records[2]["oldest"]["commit"], project.commit_id("HEAD^"));
    assert_eq!(records[2]["packages"]["web"]["carried_over"], 0);
    assert_eq!(pluck(&history(&project, "--package web --limit 2"), "score"), json!([50, 75]));
    project.run("history show --package wbe").is_usage_error("api, web");

    project.git(&["checkout", "HEAD^"]);
    assert_eq!(pluck(&history(&project, ""), "score"), json!([60, 70]));
}

#[test]
fn the_text_the_chart_and_the_badge_match_their_snapshots() {
    let project = with_history("web");
    for format in ["text", "chart", "badge"] {
        insta::assert_snapshot!(format, show(&project, &format!("--format {format}")));
    }
    assert!(show(&project, "--format badge --package web").contains(">75%<"));
    assert!(!show(&project, "--format chart --limit 1").contains("NaN"));
}

#[test]
fn a_packages_name_stays_text() {
    let project = with_history("<script>&\u{1b}[2J");
    for format in ["text", "chart"] {
        let printed = show(&project, &format!("--format {format}"));
        assert!(printed.contains("script") && !printed.contains('\u{1b}'));
        assert!(format == "text" || !printed.contains("<script"));
    }
}

#[test]
fn without_a_record_it_says_how_to_make_one() {
    let shown = Project::package().run("history show").exits(3);
    assert!(shown.stdout.is_empty() && shown.stderr.contains("mutjury run --scope all --record"));
    assert!(
        Project::folder().run("history show").exits(3).stderr.contains("outside a git repository")
    );
}
