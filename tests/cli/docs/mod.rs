//! Checks that the help, the documentation and the example workflows match the program.

mod help;
mod pages;
mod workflows;

/// Returns the first group of each match of `pattern`.
fn captures(pattern: &str, text: &str) -> Vec<String> {
    let regex = regex::Regex::new(pattern).unwrap();
    regex.captures_iter(text).map(|found| found[1].into()).collect()
}
