//! Recognises the usual reasons why a build cannot start. cargo-mutants reports each of them as it
//! reports failing tests.

/// A text in Cargo's output, and what it means.
const PROBLEMS: &[(&str, &str)] = &[
    (
        "is not supported by the following package",
        "a dependency needs a later Rust; run `rustup update`, or commit a Cargo.lock with \
         versions that suit your Rust",
    ),
    (
        "linker `cc` not found",
        "Rust has no linker; install a C compiler, as with `apt install build-essential` or \
         `xcode-select --install`",
    ),
    (
        "no such command: `nextest`",
        "cargo-mutants' settings ask for nextest, which is not installed; run `cargo install \
         --locked cargo-nextest`",
    ),
    (
        "may not be used on the stable release channel",
        "the tests are built with a feature that needs nightly Rust; pin that toolchain in \
         rust-toolchain.toml, or replace `all_features` in .cargo/mutants.toml with a list of \
         `features`",
    ),
    (
        "error: failed to download",
        "Cargo cannot download a dependency; run `cargo fetch` with access to the registry",
    ),
];

pub fn diagnose(output: &str) -> Option<String> {
    PROBLEMS.iter().find(|(text, _)| output.contains(text)).map(|(_, advice)| advice.to_string())
}
