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
    assert!(page.contains("settings.yml</p>") && page.contains("The change deletes this file."));
}

#[test]
fn the_diff_of_a_large_change_gives_way_to_its_survivors() {
    let project = Project::package();
    project.append("src/a.ts", &"f();\n".repeat(7000)).append("src/b.ts", "f();");
    let file =
        |path, line| json!({"path": path, "mutants": [{"status": "survived", "line": line}]});
    project.write_common_report("../r.json", json!([file("src/a.ts", 6900), file("src/b.ts", 1)]));
    let page = project.run("report ../r.json --base main --scope files --format html").stdout;
    assert!(page.contains("Only a part of this file is shown"));
    assert!(page.contains("data-line=\"6900\"") && !page.contains("data-line=\"5000\""));
}

#[test]
fn old_survivors_are_on_the_first_screen_only_if_they_are_the_cause_of_a_failure() {
    let shop = Project::shop();
    let page = shop.run("report --base main --format html").stdout;
    assert!(page.contains(" old survivors</a> outside the change"));
    assert!(page.contains("renames this file from <code>billing/src/billing/tax.py</code>"));

    shop.commit_to_main().write("NOTES.md", "text");
    let result = shop.judge("--base main --scope all --out html=../page.html");
    assert_eq!(result["verdict"], "fail");
    assert_eq!(shop.read("../page.html").matches(" data-id=\"").count(), result.survivors().len());
}

#[test]
fn neither_a_stale_report_nor_a_diff_of_another_version_is_laid_over_the_source() {
    let shop = Project::shop();
    shop.write("../change.diff", shop.git(&["diff", "main"]) + "\n");
    shop.write("web/src/cart.ts", format!("\n\n{}", shop.read("web/src/cart.ts")));
    let page = shop.run("report --diff ../change.diff --format html").exits(3).stdout;
    assert!(page.contains("has changed since the engine ran") && page.contains("another version"));
    assert!(!page.contains("cart.ts&amp;line="));
}
