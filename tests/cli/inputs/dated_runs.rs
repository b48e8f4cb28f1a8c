//! Runs that an engine keeps in dated folders.

use crate::support::*;

/// Two runs' names in each of the ways that engines and scripts write dates.
const DATES: [[&str; 2]; 8] = [
    ["2026-03-01.09-15-00", "2026-03-01.09-15-01"],
    ["202603010915", "202603021020"],
    ["1772356542000", "1772356549000"],
    ["run-2026-03-01", "run-2026-03-02"],
    ["1772355600", "1772442000"],
    ["2026/03/01", "2026/03/02"],
    ["2026-03-01/09-00-00", "2026-03-01/15-00-00"],
    ["fedcba-20260301-090000", "abcdef-20260301-150000"],
];

fn write_run(project: &Project, folder: &str, statuses: &str) {
    project.write_report(&format!("../out/{folder}/mutation.json"), &[("src/a.ts", statuses)]);
}

#[test]
fn an_old_kill_does_not_hide_a_new_survivor_and_a_date_is_no_shard() {
    for [old, new] in DATES {
        let project = Project::package();
        write_run(&project, old, "KK");
        write_run(&project, new, "KS");
        for input in ["../out", "../out/**/mutation.json"] {
            let result = project.judge(&format!("{input} --target a.ts")).scores(1, 2);
            assert_eq!(result.warns(&["older-runs"])["sweeps"], json!([]));
        }
    }
}

#[test]
fn each_project_keeps_its_newest_run() {
    let project = Project::monorepo();
    for (name, date, status) in [("one", "01", "S"), ("one", "02", "K"), ("two", "01", "K")] {
        let time = if name == "one" { "0900" } else { "1000" };
        let report = format!("../../out/202603{date}{time}/mutation.json");
        project.in_folder(name).write_report(&report, &[("src/a.ts", status)]);
    }
    project.judge("../out").passes().scores(2, 2);
}

#[test]
fn the_shards_of_one_night_are_joined_and_those_of_an_earlier_day_do_not_fill_in() {
    let project = Project::package();
    write_run(&project, "2026-03-01.23-59-00-shard-1", ".S");
    write_run(&project, "2026-03-02.00-01-00-shard-0", "K");
    project.judge("../out --target a.ts --shards 2").fails(&["below-threshold"]).warns(&[]);
    write_run(&project, "2026-03-03.09-00-00-shard-0", "K");
    project.judge("../out --target a.ts").is_indeterminate(&["bad-input"]).mentions("earlier day");
}

#[test]
fn jobs_that_mutated_different_files_at_about_the_same_time_all_count() {
    let project = Project::package();
    write_run(&project, "2026-03-01.09-15-50", "K");
    let earlier = "../out/2026-03-01.09-15-42/mutation.json";
    project.write_report(earlier, &[("src/b.ts", "S")]).judge("../out").scores(1, 2).warns(&[]);
    project.write(earlier, "{\"files\":").judge("../out").is_indeterminate(&["bad-input"]);
}

#[test]
fn an_older_run_may_be_damaged_and_the_newest_may_not() {
    let project = Project::package();
    write_run(&project, "2026-03-02", "K");
    project.write("../out/2026-03-01/mutation.json", "{\"files\":");
    project.judge("../out").passes();
    project.write("../out/2026-03-03/log.txt", "The tests fail.");
    project.judge("../out").is_indeterminate(&["bad-input"]).mentions("2026-03-03");
    project.write("../out/2026-03-03/mutation.json", "{\"files\":");
    project.judge("../out").is_indeterminate(&["bad-input"]).mentions("2026-03-03");
}
