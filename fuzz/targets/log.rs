//! Checks that the reader of cargo-mutants' log does not panic, and that the timestamps and colours
//! of a CI log do not change its results.

#![no_main]
#![allow(dead_code)]

#[path = "../../plugins/crates/cargo-mutants/src/console.rs"]
mod console;
#[path = "../../plugins/crates/cargo-mutants/src/excerpt.rs"]
mod excerpt;
#[path = "../../plugins/crates/cargo-mutants/src/log.rs"]
mod log;
#[path = "../../plugins/crates/cargo-mutants/src/mutant.rs"]
mod mutant;
#[path = "../../plugins/crates/cargo-mutants/src/name.rs"]
mod name;

fn results_as_text(log: &str) -> String {
    let log::LogResults { run, mutants, tally } = log::summarise(console::parse_lines(log));
    let listed: Vec<_> = mutants
        .iter()
        .map(|mutant| (&mutant.file, mutant.start.line, mutant.status, &mutant.description))
        .collect();
    format!("{run:?} {listed:?} {tally:?}")
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let log = String::from_utf8_lossy(data);
    let mut ci_log = String::new();
    for line in log.split(['\n', '\r']) {
        ci_log.extend(["2026-12-20T07:00:06.3Z \x1b[1m", line, "\r\n"]);
    }
    assert_eq!(results_as_text(&ci_log), results_as_text(&log));
});
