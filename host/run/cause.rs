//! Finds the line of a failed command's output that most likely gives the cause.

use crate::diagnostics::filters::shortened;
use regex::{Regex, RegexSet};
use std::sync::LazyLock;

const MAX_LENGTH: usize = 250;
/// The name of a variable with one of these words may hold a secret.
const SECRET_NAMES: [&str; 4] = ["TOKEN", "SECRET", "PASSWORD", "KEY"];
/// A shorter value would also be found in ordinary words.
const MIN_SECRET_LENGTH: usize = 8;

/// The kinds of line that compilers, test runners and shells print, from the most telling.
static CAUSES: LazyLock<RegexSet> = LazyLock::new(|| {
    let failed_test = [
        r"^FAILED \S+ - \S",
        r"^thread .* (panicked at |has overflowed its stack)",
        r"^note: test did not panic",
        r"^\[ERROR\] {3}[\w.$]*Test\S* ",
        r"^\w.* > \S.* FAILED$",
        r"did not pass without mutation\.$",
        r"^--- FAIL: \S",
    ];
    let error = [
        r"^(Caused by: )?([a-z_]+\.)*([A-Z]\w*)?(Error|Exception)( \[\w+\])?: \S",
        r"^E {3,}\S",
        r"^(\[ERROR\] |e: )?\S+\.(java|kt):(\[\d+,\d+\]| \(\d+, \d+\)|\d+:\d+|\d+: error:) \S",
        r"^(error|fatal)(\[\w+\])?: \S",
        r"^[\d:]+ \(\d+\) ERROR ",
        r"^\S+\.go:\d+:\d+: \S",
    ];
    let patterns = [
        &failed_test.join("|"),
        r"^AssertionError\b",
        &error.join("|"),
        r"\b(ERROR|FAIL|FAILED|FATAL)\b|: (command )?not found$",
        r"(?i)\b(error|fail|failed|failure|cannot|could not)\b",
    ];
    RegexSet::new(patterns).expect("valid")
});
/// The time and the process id with which a logger starts a line.
static LOG_PREFIX: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^[\d:]+ \(\d+\) ").expect("valid"));

/// The first line of the most telling kind or, without any, the last line that has words. `copy`
/// is taken out of the paths in that line.
pub fn find(output: &str, copy: &str) -> Option<String> {
    let lines: Vec<_> = output.lines().filter(|line| !line.trim().is_empty()).collect();
    let kind_of =
        |index: usize| Some((CAUSES.matches(lines[index].trim()).into_iter().next()?, index));
    let index = match (0..lines.len()).filter_map(kind_of).min() {
        Some((_, index)) => index,
        None => lines.iter().rposition(|line| line.contains(char::is_alphabetic))?,
    };
    let line = with_continuation(lines[index].trim(), &lines[index + 1..]);
    let line = LOG_PREFIX.replace(&line, "").replace(&format!("{copy}/"), "");
    Some(shortened(&without_secrets(line, std::env::vars_os()), MAX_LENGTH))
}

/// A line that ends in a colon goes on in the next, and in an indented line after that. A
/// compiler's error is followed by its place.
fn with_continuation(line: &str, following: &[&str]) -> String {
    let count = match following {
        [_, second, ..] if line.ends_with(':') && second.starts_with(' ') => 2,
        [first, ..] if line.ends_with(':') || first.trim().starts_with("--> ") => 1,
        _ => 0,
    };
    let rest = following[..count].iter().map(|line| line.trim());
    Vec::from_iter([line].into_iter().chain(rest)).join(" ")
}

/// The line may be posted in a comment, where the CI system does not hide secrets.
fn without_secrets(
    mut line: String,
    variables: impl IntoIterator<Item = (std::ffi::OsString, std::ffi::OsString)>,
) -> String {
    for (name, value) in variables {
        let (name, value) = (name.to_string_lossy().to_uppercase(), value.to_string_lossy());
        if value.len() >= MIN_SECRET_LENGTH && SECRET_NAMES.iter().any(|word| name.contains(word)) {
            line = line.replace(&*value, "***");
        }
    }
    line
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_most_telling_line_is_the_cause() {
        for (output, cause) in [
            ("Compiling a\nerror[E0425]: no `b`\nerror: could not compile", "error[E0425]: no `b`"),
            (
                "test a ... FAILED\nthread 'a' panicked at /c/a.rs:1:2:\nno sum\nerror: test failed",
                "thread 'a' panicked at a.rs:1:2: no sum",
            ),
            ("AssertionError: 1\nFAILED a.py::b - assert 1", "FAILED a.py::b - assert 1"),
            ("Traceback:\n  File a\nImportError: no b\nfailed", "ImportError: no b"),
            ("FAIL a.test.ts\nAssertionError: expected 1\nbye", "AssertionError: expected 1"),
            ("0 errors\nsh: 1: vitest: not found\nbye", "sh: 1: vitest: not found"),
            ("error[E0425]: no `b`\n --> a.rs:1:2\n  |", "error[E0425]: no `b` --> a.rs:1:2"),
            (
                "___ ERROR at setup ___\nE       fixture 'a' not found",
                "E       fixture 'a' not found",
            ),
            ("  innerError: undefined\na.b.BadException: no", "a.b.BadException: no"),
            (
                "12:17:53 (13) ERROR Run Tests failed:\n  sums\n    expected 1\nConfigError: red",
                "ERROR Run Tests failed: sums expected 1",
            ),
            ("error: logged\n--- FAIL: TestA (0.00s)\nFAIL", "--- FAIL: TestA (0.00s)"),
            ("# a\n./a.go:3:9: undefined: b\nFAIL a [build failed]", "./a.go:3:9: undefined: b"),
            (
                "[ERROR] COMPILATION ERROR :\n[INFO] ---\n[ERROR] /c/A.java:[17,13] cannot find symbol",
                "[ERROR] A.java:[17,13] cannot find symbol",
            ),
            (
                "[ERROR] Tests run: 2\norg.a.AssertionFailedError: 1\n[ERROR]   ATest.adds:15 not 1",
                "[ERROR]   ATest.adds:15 not 1",
            ),
            ("> Task :test FAILED\nATest > adds() FAILED\nFAILURE: Build", "ATest > adds() FAILED"),
            ("starting\nout of memory\n1\n\n", "out of memory"),
        ] {
            assert_eq!(find(output, "/c").as_deref(), Some(cause));
        }
        assert_eq!(find("1\n2", "/c"), None);
    }

    #[test]
    fn only_the_long_values_of_secret_variables_are_hidden() {
        let variables = [("npm_token", "abcdefgh"), ("KEY", "is"), ("HOME", "/home/someone")];
        let variables = variables.map(|(name, value)| (name.into(), value.into()));
        let line = without_secrets("abcdefgh is in /home/someone".into(), variables);
        assert_eq!(line, "*** is in /home/someone");
    }
}
