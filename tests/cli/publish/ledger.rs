//! The table of when each package was last green.

use crate::support::*;

const START: &str = "<!-- mutjury:ledger -->";
const END: &str = "<!-- /mutjury:ledger -->";

fn record(project: &Project, day: &str) -> Outcome {
    project.run(&format!("ledger ../result.json --file ../docs/green.md --date {day}"))
}

fn rows(project: &Project) -> Vec<String> {
    project
        .read("../docs/green.md")
        .lines()
        .filter(|line| line.starts_with("| `"))
        .map(Into::into)
        .collect()
}

/// Returns the first two cells of each row, as `PACKAGE DAY`.
fn packages_and_days(project: &Project) -> Vec<String> {
    let mut found = Vec::new();
    for row in rows(project) {
        let cells: Vec<_> = row.split('|').map(|cell| cell.trim().trim_matches('`')).collect();
        found.push(format!("{} {}", cells[1], cells[2]));
    }
    found
}

#[test]
fn a_green_package_gets_the_day_and_a_red_one_keeps_its_row() {
    let shop = Project::shop();
    let night = |arguments: &str, day| {
        shop.judge(&format!("--out json=../result.json {arguments}"));
        record(&shop, day).exits(0);
        packages_and_days(&shop)
    };
    assert_eq!(
        night("--threshold 100", "2026-01-01"),
        ["billing never", "money never", "quote never", "web never"]
    );
    night("--threshold 0", "2026-01-02");
    night("--threshold 0 --engine mutmut", "2026-01-03");
    let expected = ["billing 2026-01-03", "money 2026-01-02", "quote 2026-01-02", "web 2026-01-02"];
    assert_eq!(night("--threshold 100", "2026-01-04"), expected);
    assert_eq!(night("--threshold 0 --base main", "2026-01-05"), expected);
    assert!(rows(&shop)[0].contains(&shop.commit_id("HEAD")[..7]));
}

#[test]
fn a_package_with_a_missing_or_damaged_shard_is_not_green() {
    let project = Project::package();
    project.write_report("../out/shard-0/mutation.json", &[("src/a.ts", "KK")]);
    project
        .judge("../out --shards 2 --out json=../result.json")
        .is_indeterminate(&["missing-shard"]);
    record(&project, "2026-01-01").exits(0);
    project.write("../out/shard-1/mutation.json", "{").judge("../out --out json=../result.json");
    record(&project, "2026-01-01").exits(0);
    assert!(rows(&project).iter().all(|row| row.contains("never")) && !rows(&project).is_empty());
}

#[test]
fn text_outside_the_markers_is_kept_byte_for_byte() {
    let project = Project::package();
    project.save_result("KK", "");
    let (before, after) = (
        b"\xef\xbb\xbf# Gr\xf6\xdfe  \r\nUse `<!-- mutjury:ledger -->`.\r\n",
        b"\t\r\nno line end",
    );
    let padded = "\r\n| package | last green |\r\n| :-- | --- |\r| `old`   | 2020-01-01 |\r\n";
    project.write(
        "../docs/green.md",
        [before, START.as_bytes(), padded.as_bytes(), END.as_bytes(), after].concat(),
    );
    let read = || std::fs::read(project.path.join("../docs/green.md")).unwrap();
    record(&project, "2026-01-01").exits(0);
    let first = read();
    assert!(first.starts_with(before) && first.ends_with(after));
    let text = String::from_utf8_lossy(&first);
    assert!(text.contains("| `old`   | 2020-01-01 |\r\n") && text.contains("2026-01-01"));
    assert_eq!(text.matches('\n').count(), text.matches("\r\n").count());
    record(&project, "2026-01-01").exits(0);
    assert_eq!(read(), first);
}

#[test]
fn a_file_without_markers_gets_them_at_its_end() {
    let project = Project::package().with_env(&[("GITHUB_STEP_SUMMARY", "../summary.md")]);
    project.write("../docs/green.md", "# Green").save_result("KK", "");
    project.edit_json("../result.json", |result| {
        result["packages"][0]["name"] = json!(format!("a|b\n{END}"))
    });
    for day in ["2026-01-01", "2026-01-02"] {
        record(&project, day).exits(0);
    }
    assert!(project.read("../docs/green.md").starts_with(&format!("# Green\n\n{START}\n")));
    assert!(matches!(&rows(&project)[..], [row] if row.contains("2026-01-02")));
    assert!(project.read("../summary.md").contains("2026-01-02"));
}

#[test]
fn a_damaged_file_is_refused_and_untouched() {
    let project = Project::package();
    project.save_result("KK", "");
    for (text, message) in [
        (format!("{START}\n| a |"), "markers"),
        (format!("{END}\n{START}"), "markers"),
        (format!("{START}{END}{START}{END}"), "markers"),
        (format!("<!-- mutjury:ledger ->\n{END}"), "markers"),
        (format!("{START}\n<<<<<<< HEAD\n{END}"), "conflict"),
        (START.chars().flat_map(|character| [character, '\0']).collect(), "UTF-8"),
    ] {
        record(project.write("../docs/green.md", &text), "2026-01-01").is_usage_error(message);
        assert_eq!(project.read("../docs/green.md"), text);
    }
    record(&project, "2026-02-30").is_usage_error("--date");
}
