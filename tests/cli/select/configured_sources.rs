//! Source that a folder's name would set aside, and source that no plugin knows.

use crate::support::*;

fn selected(settings: (&str, &str), added: &[&str]) -> Value {
    let project =
        Project::with_files(&[settings, ("scripts/package.json", "{}"), ("src/a.ts", "")]);
    for path in added {
        project.write(path, "a < b");
    }
    project.select("--base main")["paths"].clone()
}

#[test]
fn the_root_of_an_engine_is_not_set_aside_but_its_own_examples_are() {
    let config = ("mutjury.toml", "[[engine]]\nname = 'stryker'\nroot = 'scripts'");
    let added = ["scripts/src/a.ts", "scripts/examples/b.ts"];
    assert_eq!(selected(config, &added), json!(["scripts/src/a.ts"]));
}

#[test]
fn production_beats_a_test_folder_that_it_spells_out() {
    let route = "src/api/test/route.ts";
    for glob in [route, "src/api/test/**"] {
        let config = format!("scope.production = ['src/a.ts', '{glob}']");
        assert_eq!(selected(("mutjury.toml", &config), &[route]), json!([route]));
    }
    let everything = ("mutjury.toml", "scope.production = ['src/**']");
    assert_eq!(selected(everything, &[route]), json!(["src/a.ts"]));
}

#[test]
fn source_in_any_language_without_a_plugin_is_warned_of() {
    let project = Project::package();
    for name in
        ["a.h", "a.hpp", "a.astro", "a.razor", "a.pyx", "a.coffee", "a.gts", "a.F90", "a.sh"]
    {
        let path = format!("src/{name}");
        project.write(&path, "a < b").judge("--base main").warns(&["unknown-language"]);
        project.remove(&path);
    }
    project.write("deploy.sh", "true").write("src/a.css", "a {}").judge("--base main").warns(&[]);
}
