//! `explain`.

use crate::support::*;

fn id_at(project: &Project, file: &str, line: u32) -> String {
    let result = project.judge("");
    let mut survivors = result["survivors"].as_array().unwrap().iter();
    survivors.find(|it| it["file"] == file && it["line"] == line).unwrap()["id"].as_str().unwrap().into()
}

#[test]
fn a_survivor_is_explained_alike_from_reports_and_from_a_result() {
    let shop = Project::shop();
    let id = id_at(&shop, "web/src/cart.ts", 8);
    let explained = shop.run(&format!("explain {id}")).exits(0).stdout;
    insta::assert_snapshot!(explained);
    assert_eq!(shop.at("web").run(&format!("explain {} reports", id.to_uppercase())).exits(0).stdout, explained);

    shop.run("report --out json=../result.json");
    assert_eq!(shop.remove("web/reports").run(&format!("explain {id} ../result.json")).exits(0).stdout, explained);
}

#[test]
fn its_entry_accepts_that_survivor_alone() {
    let shop = Project::shop();
    let id = id_at(&shop, "pricing/crates/quote/src/discount.rs", 11);
    let explained = shop.run(&format!("explain {id}")).stdout;
    let result = shop.write("mutjury.toml", &explained[explained.find("[[equivalent]]").unwrap()..]).judge("");
    assert_eq!(result.scores(221, 294).warns(&[])["counts"]["ignored"], 1);
    shop.run(&format!("explain {id}")).refuses(&format!("no survivor has the id {id}"));
}

#[test]
fn source_that_has_changed_since_is_not_shown() {
    let project = Project::package();
    let id = id_at(project.report(REPORT, &[("src/a.ts", "S")]), "src/a.ts", 1);
    project.run("report --out json=../result.json");
    let outcome = project.write("src/a.ts", "other();").run(&format!("explain {id} ../result.json")).exits(0);
    assert!(outcome.stdout.contains("has changed since") && !outcome.stdout.contains("other()"));
}

#[test]
fn an_id_that_is_not_found_says_why() {
    let project = Project::package();
    project.run("explain 12").refuses("12 hex digits");
    let outcome = project.run("explain 0123456789ab lost.json").exits(3);
    assert!(outcome.stderr.contains("lost.json: there is no such file"));
}
