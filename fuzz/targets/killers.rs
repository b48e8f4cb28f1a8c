//! Checks that the search for cargo-mutants' killers does not panic on any log or source, and that
//! it finds only names and files that exist.

#![no_main]
#![allow(dead_code)]

#[path = "../../plugins/crates/cargo-mutants/src/console.rs"]
mod console;
#[path = "../../plugins/crates/cargo-mutants/src/excerpt.rs"]
mod excerpt;
#[path = "../../plugins/crates/cargo-mutants/src/failures.rs"]
mod failures;
#[path = "../../plugins/crates/cargo-mutants/src/modules.rs"]
mod modules;
#[path = "../../plugins/crates/cargo-mutants/src/mutant.rs"]
mod mutant;
#[path = "../../plugins/crates/cargo-mutants/src/name.rs"]
mod name;
#[path = "../../plugins/crates/cargo-mutants/src/targets.rs"]
mod targets;
#[path = "../../plugins/crates/cargo-mutants/src/workspace.rs"]
mod workspace;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let text = String::from_utf8_lossy(data);
    for command in ["*** cargo test --verbose", "*** cargo nextest run"] {
        let failed = failures::read([command].into_iter().chain(text.lines()).map(String::from));
        assert!(failed.len() <= text.lines().count());
    }

    let read = |path: &str| path.starts_with("src/").then(|| text.to_string());
    let mut tree = modules::ModuleTree::new(read);
    for test in ["it", "tests::it", "a::tests::it::case_1"] {
        let file = tree.file_of(test, vec!["src/lib.rs".into()]);
        assert!(file.is_none_or(|file| read(&file).is_some()));
    }
});
