//! The HTML page as a file. `tests/page` tests it in a browser.

use crate::support::*;

#[test]
fn the_page_is_small_has_the_changes_survivors_and_is_the_same_each_time() {
    let shop = Project::shop();
    let page = shop.run("report --base main --format html").exits(1).stdout;
    assert!(page.starts_with("<!DOCTYPE html>") && page.len() < 400_000);
    let result = shop.judge("--base main --out html=../page.html");
    assert!(shop.read("../page.html") == page);
    for survivor in result.survivors().iter().filter(|survivor| survivor["changed"] == true) {
        assert!(page.contains(&format!("data-id={}", survivor["id"])), "{survivor}");
    }
}

#[test]
fn a_page_among_the_reports_is_not_taken_for_strykers() {
    let shop = Project::shop();
    shop.judge("web/reports --out html=web/reports/page.html").scores(85, 108);
    assert_eq!(
        shop.judge("web/reports").scores(85, 108).pluck("inputs", "engine"),
        json!(["stryker"])
    );
}

#[test]
fn the_diff_has_source_and_tests_and_only_names_other_files() {
    let project = Project::package();
    project.write("test/a.test.ts", "inTest();").write("settings.yml", "key: hidden");
    project.append("src/a.ts", "inSource();").write_report("report.json", &[("src/a.ts", "K")]);
    let page =
        project.remove("src/b.ts").run("report report.json --base main --format html").stdout;
    assert!(page.contains("inTest") && page.contains("inSource") && !page.contains("key: hidden"));
    assert!(page.contains("settings.yml, src/b.ts</p>"));
}

#[test]
fn a_large_change_is_cut_on_the_first_screen_and_says_so() {
    let project = Project::package();
    project.append("src/a.ts", &"f();\n".repeat(7000)).append("src/b.ts", "f();");
    project.write_report("report.json", &[("src/a.ts", "S"), ("src/b.ts", "K")]);
    let page = project.run("report report.json --base main --format html").stdout;
    assert!(page.contains("no room for the rest") && page.contains("no room for 1 more file"));
    assert!(page.contains("data-line=\"5000\"") && !page.contains("data-line=\"7000\""));
}
