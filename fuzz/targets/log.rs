//! The reader of cargo-mutants' log does not panic, and what CI adds to the lines changes nothing.

#![no_main]
#![allow(dead_code)]

#[path = "../../plugins/crates/cargo-mutants/src/console.rs"]
mod console;
#[path = "../../plugins/crates/cargo-mutants/src/excerpt.rs"]
mod excerpt;
#[path = "../../plugins/crates/cargo-mutants/src/log.rs"]
mod log;
#[path = "../../plugins/crates/cargo-mutants/src/mutation.rs"]
mod mutation;
#[path = "../../plugins/crates/cargo-mutants/src/name.rs"]
mod name;

fn summary(log: &str) -> String {
    let (run, mutations, tally) = log::follow(console::lines(log));
    let listed = Vec::from_iter(mutations.iter().map(|it| (&it.file, it.start.line, it.status, &it.description)));
    format!("{run:?} {listed:?} {tally:?}")
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let log = String::from_utf8_lossy(data);
    let stamp = |line| format!("2026-12-20T07:00:06.3Z \x1b[1m{line}\r\n");
    assert_eq!(summary(&String::from_iter(log.split(['\n', '\r']).map(stamp))), summary(&log));
});
