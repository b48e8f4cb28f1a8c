//! `explain`.

use crate::support::*;

fn survivor_id(project: &Project, file: &str, line: u32) -> String {
    let result = project.judge("");
    let mut survivors = result.survivors().iter();
    survivors.find(|survivor| survivor["file"] == file && survivor["line"] == line).unwrap()["id"]
        .as_str()
        .unwrap()
        .into()
}

#[test]
fn a_survivor_is_explained_alike_from_reports_and_from_a_result() {
    let shop = Project::shop();
    let id = survivor_id(&shop, "web/src/cart.ts", 8);
    let explained = shop.run(&format!("explain {id}")).exits(0).stdout;
    insta::assert_snapshot!("survivor", explained);
    assert_eq!(
        shop.in_folder("web")
            .run(&format!("explain {} reports", id.to_uppercase()))
            .exits(0)
            .stdout,
        explained
    );

    shop.run("report --out json=../result.json");
    assert_eq!(
        shop.remove("web/reports").run(&format!("explain {id} ../result.json")).exits(0).stdout,
        explained
    );
}

#[test]
fn the_printed_entry_accepts_only_that_survivor() {
    let shop = Project::shop();
    let id = survivor_id(&shop, "pricing/crates/quote/src/discount.rs", 11);
    let explained = shop.run(&format!("explain {id}")).stdout;
    let result = shop
        .write("mutjury.toml", &explained[explained.find("[[equivalent]]").unwrap()..])
        .judge("");
    assert_eq!(result.scores(221, 294).warns(&[])["counts"]["ignored"], 1);
    shop.run(&format!("explain {id}")).is_usage_error("no survivor").is_usage_error(&id);
}

#[test]
fn source_that_has_changed_since_is_not_shown() {
    let project = Project::package();
    let id = survivor_id(project.write_report(REPORT, &[("src/a.ts", "S")]), "src/a.ts", 1);
    project.run("report --out json=../result.json");
    let outcome =
        project.write("src/a.ts", "other();").run(&format!("explain {id} ../result.json")).exits(0);
    assert!(outcome.stdout.contains("has changed since") && !outcome.stdout.contains("other()"));
}

#[test]
fn an_id_that_is_not_found_says_why() {
    let project = Project::package();
    project.run("explain 12g").is_usage_error("12 hex digits");
    let outcome = project.run("explain 0123456789ab lost.json").exits(3);
    assert!(outcome.stderr.contains("lost.json") && outcome.stderr.contains("no such file"));
}
