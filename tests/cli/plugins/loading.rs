//! Loading third-party plugins, and `plugin list`.

use super::{REPORT_WITH_PLUGIN, heckler, project_with_plugin};
use crate::support::*;
use sha2::{Digest, Sha256};

/// The example plugin with a custom section added: it behaves the same, but has another hash.
fn altered_heckler() -> Vec<u8> {
    [&heckler()[..], b"\0\x02\x01x"].concat()
}

#[test]
fn the_example_plugin_is_loaded_only_on_request() {
    let project = project_with_plugin();
    project.judge("heckler.txt").is_indeterminate(&["bad-input"]);
    project.run(REPORT_WITH_PLUGIN).exits(0);
}

#[test]
fn a_plugin_that_is_missing_or_a_url_is_an_error() {
    let project = Project::folder();
    project
        .run("report --plugin tools/none.wasm")
        .is_usage_error("tools/none.wasm cannot be loaded: the file cannot be read");
    project
        .run("report --plugin https://plugins.invalid/a.wasm")
        .is_usage_error("mutjury downloads nothing");
}

#[test]
fn a_missing_or_wrong_pin_prints_the_entry_to_paste() {
    let project = project_with_plugin();
    let entry = format!(
        "[[plugin]]\npath = \"tools/heckler.wasm\"\nsha256 = \"{:x}\"\n",
        Sha256::digest(heckler())
    );
    let unpinned = entry.split("sha256").next().unwrap();
    project
        .write("mutjury.toml", unpinned)
        .run("report")
        .is_usage_error("has no sha256")
        .is_usage_error(&entry);
    project.write("mutjury.toml", &entry).in_folder("tools").judge("").scores(2, 3);

    // The pin is checked against the file on every run, whatever the cache contains.
    project.write("tools/heckler.wasm", altered_heckler());
    let outcome = project
        .run("report")
        .is_usage_error(&format!("is not the pinned {:x}", Sha256::digest(heckler())));
    let pasted = &outcome.stderr[outcome.stderr.find("[[plugin]]").unwrap()..];
    project.write("mutjury.toml", pasted).judge("").scores(2, 3);
}

#[test]
fn a_changed_plugin_calls_for_a_full_run() {
    let project = project_with_plugin();
    project.commit_to_main();
    assert_eq!(project.select("--base main --plugin tools/heckler.wasm")["mode"], "skip");
    project.write("tools/heckler.wasm", altered_heckler());
    assert_eq!(project.select("--base main --plugin tools/heckler.wasm")["mode"], "full");
}

#[test]
fn a_file_that_is_not_a_valid_plugin_is_an_error_that_says_what_to_do() {
    let wasm = |text: &str| wat::parse_str(text).unwrap();
    let exporting_version = |version: &str| {
        let export = format!(r#"(export "mutjury:plugin/parser@{version}" (instance $i))"#);
        wasm(&format!("(component (instance $i) {export})"))
    };
    let wasi_module =
        r#"(module (import "wasi_snapshot_preview1" "proc_exit" (func (param i32))))"#;
    let wasi_component = r#"(component (import "wasi:cli/exit@0.2.0" (instance)))"#;

    let project = project_with_plugin();
    for (bytes, parts) in [
        (Vec::new(), &["not WebAssembly"][..]),
        (b"version https://git-lfs.github.com/spec/v1\n".into(), &["git lfs pull"]),
        (heckler()[..5000].into(), &["valid component"]),
        (wasm("(module)"), &["not a component", "wasm-tools component new"]),
        (wasm(wasi_module), &["WASI", "wasm32-unknown-unknown"]),
        (wasm(wasi_component), &["WASI", "wasi:cli/exit@0.2.0"]),
        (wasm("(component)"), &["export", "mutjury:plugin/parser"]),
        (exporting_version("2.0.0"), &["version 2.0.0", "version 1", "upgrade mutjury"]),
        (exporting_version("0.9.0"), &["build the plugin again"]),
        (exporting_version("1.0.0"), &["does not match the plugin interface"]),
    ] {
        let mut outcome = project.write("tools/heckler.wasm", bytes).run(REPORT_WITH_PLUGIN);
        for part in parts {
            outcome = outcome.is_usage_error(part);
        }
    }
}

#[test]
fn a_third_party_plugin_replaces_the_built_in_plugin_of_its_name() {
    let project = project_with_plugin();
    project.copy(format!("{REPO_ROOT}/plugins/dist/gremlins.wasm"), "tools/mine.wasm");
    let listed = project.run("plugin list --plugin tools/mine.wasm").exits(0).stdout;
    assert!(
        listed.contains("gremlins 0.1.0: tools/mine.wasm")
            && !listed.contains("gremlins 0.1.0: built in")
    );
}

#[test]
fn two_different_plugins_may_not_share_a_name() {
    let project = project_with_plugin();
    project.write("tools/other.wasm", altered_heckler());
    project
        .run(&format!("{REPORT_WITH_PLUGIN} --plugin tools/other.wasm"))
        .is_usage_error("tools/heckler.wasm is also named heckler");
    project.run(&format!("{REPORT_WITH_PLUGIN} --plugin tools/heckler.wasm")).exits(0);
}

#[test]
fn the_list_says_which_files_each_plugin_may_read() {
    let printed = project_with_plugin()
        .run("plugin list --plugin tools/heckler.wasm --format json")
        .exits(0)
        .stdout;
    let plugins: Vec<Value> = serde_json::from_str(&printed).unwrap();
    let expected = json!({
        "name": "heckler", "version": "0.1.0", "path": "tools/heckler.wasm",
        "sha256": format!("{:x}", Sha256::digest(heckler())), "extensions": [],
        "settings_files": [],
        "report_files": ["*.{txt,log,out}"], "places": ["heckler.txt", "heckler.log"],
    });
    assert_eq!(
        (plugins.last(), &plugins[0]["name"], &plugins[0]["path"]),
        (Some(&expected), &json!("stryker"), &Value::Null)
    );
}
