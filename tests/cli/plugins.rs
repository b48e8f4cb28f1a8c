//! Loading third-party plugins, their cache, `plugin list` and `plugin check`.

use crate::support::*;
use sha2::{Digest, Sha256};
use std::{fs, path::PathBuf};

const JUDGE: &str = "report --plugin tools/heckler.wasm --threshold 60";

fn heckler() -> Vec<u8> {
    fs::read(format!("{OWN}/plugins/dist/heckler.wasm")).unwrap()
}

fn project() -> Project {
    let project = Project::with(&[("plan.yaml", "")]);
    project.write("tools/heckler.wasm", heckler());
    project.copy(format!("{OWN}/plugins/examples/heckler/sample.txt"), "heckler.txt");
    project
}

fn cached(project: &Project, folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(project.path.join(folder).join("plugins")).into_iter().flatten();
    entries.map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn an_example_is_loaded_only_on_request() {
    let project = project();
    project.judge("heckler.txt").doubts(&["bad-input"]);
    project.run(JUDGE).exits(0);
    project.run("report --plugin tools/none.wasm").refuses("tools/none.wasm: it cannot be read");
    project.run("report --plugin https://plugins.invalid/a.wasm").refuses("mutjury downloads nothing");
}

#[test]
fn a_missing_or_wrong_pin_prints_the_entry_to_paste() {
    let project = project();
    let entry = format!("[[plugin]]\npath = \"tools/heckler.wasm\"\nsha256 = \"{:x}\"\n", Sha256::digest(heckler()));
    let unpinned = entry.split("sha256").next().unwrap();
    project.write("mutjury.toml", unpinned).run("report").refuses("has no sha256").refuses(&entry);
    project.write("mutjury.toml", &entry).at("tools").judge("").scores(2, 3);

    // The pin is checked against the file on every run, whatever the cache holds.
    project.write("tools/heckler.wasm", [&heckler()[..], b"\0\x02\x01x"].concat());
    let outcome = project.run("report").refuses(&format!("is not the pinned {:x}", Sha256::digest(heckler())));
    let pasted = &outcome.stderr[outcome.stderr.find("[[plugin]]").unwrap()..];
    project.write("mutjury.toml", pasted).judge("").scores(2, 3);
}

#[test]
fn a_changed_plugin_calls_for_a_full_run() {
    let project = project();
    project.commit().git(&["branch", "--force", "main"]);
    assert_eq!(project.select("--base main --plugin tools/heckler.wasm")["mode"], "skip");
    project.write("tools/heckler.wasm", [&heckler()[..], b"\0\x02\x01x"].concat());
    assert_eq!(project.select("--base main --plugin tools/heckler.wasm")["mode"], "full");
}

#[test]
fn what_is_no_plugin_gets_told_what_to_do() {
    let project = project();
    let refuses = |bytes: &[u8], words: &str| _ = project.write("tools/heckler.wasm", bytes).run(JUDGE).refuses(words);
    let wasm = |text: &str| wat::parse_str(text).unwrap();
    let exporting = |version: &str| wasm(&format!(r#"(component (instance $i) (export "{version}" (instance $i)))"#));

    refuses(b"", "it is not WebAssembly");
    refuses(b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull");
    refuses(&heckler()[..5000], "no valid component");
    refuses(&wasm("(module)"), "not a component; convert it: wasm-tools component new");
    refuses(
        &wasm(r#"(module (import "wasi_snapshot_preview1" "proc_exit" (func (param i32))))"#),
        "imports WASI; build it for wasm32-unknown-unknown",
    );
    refuses(&wasm(r#"(component (import "wasi:cli/exit@0.2.0" (instance)))"#), "imports WASI (wasi:cli/exit@0.2.0)");
    refuses(&wasm("(component)"), "lacks the export mutjury:plugin/parser");
    refuses(
        &exporting("mutjury:plugin/parser@2.0.0"),
        "version 2.0.0 of the plugin interface, and this mutjury has version 1; upgrade mutjury",
    );
    refuses(&exporting("mutjury:plugin/parser@0.9.0"), "build the plugin again");
    refuses(&exporting("mutjury:plugin/parser@1.0.0"), "does not fit the plugin interface");
}

#[test]
fn a_plugin_stands_in_for_a_built_in_one_but_not_for_its_peer() {
    let project = project();
    project.copy(format!("{OWN}/plugins/dist/gremlins.wasm"), "tools/mine.wasm");
    let listed = project.run("plugin list --plugin tools/mine.wasm").exits(0).stdout;
    assert!(listed.contains("gremlins 0.1.0: tools/mine.wasm") && !listed.contains("gremlins 0.1.0: built in"));

    project.write("tools/other.wasm", [&heckler()[..], b"\0\x02\x01x"].concat());
    project.run(&format!("{JUDGE} --plugin tools/other.wasm")).refuses("named heckler, as tools/heckler.wasm is");
    project.run(&format!("{JUDGE} --plugin tools/heckler.wasm")).exits(0);
}

#[test]
fn the_list_says_what_each_plugin_can_be_lent() {
    let printed = project().run("plugin list --plugin tools/heckler.wasm --format json").exits(0).stdout;
    let plugins: Vec<Value> = serde_json::from_str(&printed).unwrap();
    let expected = json!({
        "name": "heckler", "version": "0.1.0", "path": "tools/heckler.wasm",
        "sha256": format!("{:x}", Sha256::digest(heckler())), "extensions": [], "settings_files": [],
        "report_files": ["*.{txt,log,out}"], "places": ["heckler.txt", "heckler.log"],
    });
    assert_eq!(
        (plugins.last(), &plugins[0]["name"], &plugins[0]["path"]),
        (Some(&expected), &json!("stryker"), &Value::Null)
    );
}

#[test]
fn the_cache_is_keyed_by_content_and_heals_itself() {
    let project = project().env(&[("MUTJURY_CACHE_DIR", "../cache")]);
    let expected = project.run(JUDGE).exits(0).stdout;
    let [entry] = &cached(&project, "../cache")[..] else { panic!("not one entry") };
    let (whole, written) = (fs::read(entry).unwrap(), || fs::metadata(entry).unwrap().modified().unwrap());

    let first = written();
    project.copy("tools/heckler.wasm", "other.wasm").run("report --plugin other.wasm").exits(1);
    assert_eq!((cached(&project, "../cache").len(), written()), (1, first));

    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    for damaged in [&[][..], &whole[..whole.len() / 2], &flipped] {
        fs::write(entry, damaged).unwrap();
        assert_eq!(project.run(JUDGE).exits(0).stdout, expected);
        assert!(fs::read(entry).unwrap() == whole);
    }
}

#[test]
fn parallel_jobs_share_one_cache() {
    let project = project().env(&[("MUTJURY_CACHE_DIR", "../cache")]);
    let start = |_| project.mutjury().args(JUDGE.split(' ')).stdout(std::process::Stdio::null()).spawn().unwrap();
    let jobs: Vec<_> = (0..4).map(start).collect();
    assert!(jobs.into_iter().all(|mut job| job.wait().unwrap().success()));
    assert_eq!(cached(&project, "../cache").len(), 1);
}

#[test]
fn the_cache_is_optional_and_never_in_the_checkout() {
    let project = project();
    project.write("../file", "").env(&[("MUTJURY_CACHE_DIR", "../file/cache")]).run(JUDGE).exits(0);
    project.env(&[("MUTJURY_CACHE_DIR", "cache")]).run(JUDGE).exits(0);
    project.env(&[("XDG_CACHE_HOME", project.path.to_str().unwrap())]).run(JUDGE).exits(0);
    assert!(cached(&project, "cache").is_empty() && cached(&project, "mutjury").is_empty());
}

#[test]
fn the_shops_plugins_and_the_example_conform() {
    let shop = Project::shop();
    shop.run("report --out common=../common.json");
    let heckler = format!("{OWN}/plugins/dist/heckler.wasm");
    shop.copy(format!("{OWN}/plugins/examples/heckler/sample.txt"), "../sample.txt").copy(heckler, "../heckler.wasm");
    for (plugin, sample) in [
        ("stryker", "web/reports/mutation/mutation.json"),
        ("cargo-mutants", "pricing/mutants.out"),
        ("mutmut", "billing/mutants"),
        ("common", "../common.json"),
        ("../heckler.wasm", "../sample.txt"),
    ] {
        shop.conforms(plugin, sample);
    }
}

#[test]
fn the_other_recorded_engines_conform() {
    for (plugin, sample) in [("mutasaurus", "reports/results.json"), ("cosmic-ray", "dump.jsonl")] {
        Project::case(&format!("{plugin}/basic")).conforms(plugin, sample);
    }
}

#[test]
fn a_plugin_that_falls_short_fails_the_check() {
    let project = project();
    let fails = |plugin: &str, sample: &str, words: &str| {
        let printed = project.run(&format!("plugin check {plugin} --sample {sample}")).exits(1).stdout;
        assert!(printed.contains("  FAIL  ") && printed.contains(words), "{words}");
    };
    fails("stryker", "heckler.txt", "no report of a known engine");
    project.copy(format!("{OWN}/plugins/dist/fixtures/unruly.wasm"), "unruly.wasm").write("src/a.odd", "trap");
    project.write("a.unruly", "trap").write("b.unruly", "far src/a.odd");
    fails("unruly.wasm", "a.unruly", "unruly 6.6.6 failed");
    fails("unruly.wasm", "b.unruly", "src/a.odd:999 does not");
    fails("unruly.wasm", "b.unruly", "FAIL  answers assess");
    fails("unruly.wasm", "b.unruly", "note  does not take an empty one");
}
