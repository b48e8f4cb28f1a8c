//! Finds the failed tests in a mutant's log, which has the output of `cargo test` or nextest.

use crate::console;
use crate::targets::Target;

/// The statuses with which nextest lists a failed test, apart from those that name a signal.
const NEXTEST_FAILURES: &[&str] = &["FAIL", "FAIL + LEAK", "FL+LK", "ABORT", "TIMEOUT", "TMT"];
/// nextest aligns its statuses to the right in this many columns.
const NEXTEST_STATUS_WIDTH: usize = 12;

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FailedTest {
    /// The name as libtest prints it.
    pub name: String,
    /// Cargo may leave the package out if the workspace has no other.
    pub package: Option<String>,
    pub target: Target,
}

/// Returns the failed tests, sorted. No more lines are read than that takes.
pub fn read(lines: impl Iterator<Item = String>) -> Vec<FailedTest> {
    let mut lines = lines.map(without_colours);
    // The log starts with the mutant's diff and the build, which may quote any text.
    let Some(command) = lines.find(|line| is_test_command(line)) else { return Vec::new() };
    let mut failed =
        if command.contains(" nextest run") { from_nextest(lines) } else { from_cargo_test(lines) };
    failed.sort();
    failed
}

fn without_colours(line: String) -> String {
    if line.contains('\x1b') { console::without_formatting(&line) } else { line }
}

fn is_test_command(line: &str) -> bool {
    line.starts_with("*** ")
        && (line.contains(" test") || line.contains(" nextest run"))
        && (line.contains("cargo ") || line.contains("cargo.exe "))
        && !line.contains(" --no-run")
}

/// Returns the failures of the first target that has any. Cargo runs the doctests last.
fn from_cargo_test(lines: impl Iterator<Item = String>) -> Vec<FailedTest> {
    // A test may print the output of another run of tests, which is then at depth 2.
    let mut depth = 0_usize;
    let mut names = Vec::new();
    let mut is_in_list = false;
    let mut failed_names = Vec::new();
    for line in lines {
        if is_in_list && let Some(name) = line.strip_prefix("    ") {
            names.push(name.to_owned());
            continue;
        }
        // libtest prints this heading above the tests' output, and again above their names.
        is_in_list = depth == 1 && line == "failures:";
        if is_in_list {
            names.clear();
        } else if is_start_of_tests(&line) {
            depth += 1;
        } else if let Some(result) = line.strip_prefix("test result: ") {
            if depth == 1 && result.starts_with("FAILED") {
                failed_names = std::mem::take(&mut names);
            }
            depth = depth.saturating_sub(1);
        } else if depth == 0
            && !failed_names.is_empty()
            && let Some((package, target)) = parse_rerun_hint(&line)
        {
            let failed =
                |name| FailedTest { name, package: package.clone(), target: target.clone() };
            return failed_names.into_iter().map(failed).collect();
        }
    }
    Vec::new()
}

/// Whether a line is like `running 3 tests`.
fn is_start_of_tests(line: &str) -> bool {
    match line.strip_prefix("running ").and_then(|rest| rest.split_once(' ')) {
        Some((count, "test" | "tests")) => count.parse::<u32>().is_ok(),
        _ => false,
    }
}

/// Parses a line such as ``error: test failed, to rerun pass `-p fees --test all` ``.
fn parse_rerun_hint(line: &str) -> Option<(Option<String>, Target)> {
    let (_, options) = line.strip_prefix("error: ")?.split_once(" failed, to rerun pass ")?;
    let words: Vec<&str> = options.trim_matches(['`', '\'']).split(' ').collect();
    let (package, target_options) = match words.as_slice() {
        ["-p", package, rest @ ..] => (Some(package.to_string()), rest),
        all => (None, all),
    };
    let target = match target_options {
        ["--lib"] => Target::Library,
        ["--doc"] => Target::Doctests,
        [option, name] => Target::named(option.strip_prefix("--")?, name),
        _ => return None,
    };
    Some((package, target))
}

/// Reads the list below nextest's summary. A test that fails above it may have passed on a retry.
fn from_nextest(lines: impl Iterator<Item = String>) -> Vec<FailedTest> {
    lines
        .skip_while(|line| !line.starts_with("     Summary ["))
        .take_while(|line| !line.starts_with("error: test run failed"))
        .filter_map(|line| parse_nextest_failure(&line))
        .collect()
}

/// Parses a line such as `        FAIL [   0.014s] (3/5) fees::all tests::adds`.
fn parse_nextest_failure(line: &str) -> Option<FailedTest> {
    let (status, rest) = line.split_at_checked(NEXTEST_STATUS_WIDTH)?;
    let status = match status.trim_start().strip_prefix("TRY ") {
        Some(attempt) => attempt.split_once(' ')?.1,
        None => status.trim_start(),
    };
    if !NEXTEST_FAILURES.contains(&status) && !status.starts_with("SIG") {
        return None;
    }
    let (_duration, mut test) = rest.strip_prefix(" [")?.split_once("] ")?;
    if test.starts_with('(') {
        (_, test) = test.split_once(") ")?;
    }
    let (binary, name) = test.trim().split_once(' ')?;
    let (package, target) = match binary.split_once("::") {
        None => (binary, Target::Library),
        Some((package, target)) => {
            let (kind, name) = target.split_once('/').unwrap_or(("test", target));
            (package, Target::named(kind, name))
        }
    };
    Some(FailedTest { name: name.trim().into(), package: Some(package.into()), target })
}

#[cfg(test)]
mod tests {
    use super::*;

    const CARGO_TEST: &str = "*** /bin/cargo test --verbose --package=fees@0.1.0\n";
    const NEXTEST: &str = "*** /bin/cargo nextest run --verbose --package=fees@0.1.0\n";
    const PASSED: &str = "running 0 tests\n\ntest result: ok. 0 passed\n";

    fn read_parts(parts: &[&str]) -> Vec<FailedTest> {
        read(parts.concat().lines().map(String::from))
    }

    fn failed(name: &str, package: Option<&str>, target: Target) -> FailedTest {
        FailedTest { name: name.into(), package: package.map(Into::into), target }
    }

    /// What libtest prints if these tests fail with this output.
    fn libtest(names: &[&str], output: &str) -> String {
        let list = names.join("\n    ");
        format!(
            "running 2 tests\n\nfailures:\n\n{output}\nfailures:\n    {list}\n\n\
             test result: FAILED. 0 passed\n\n"
        )
    }

    fn hint(options: &str) -> String {
        format!("\x1b[1merror\x1b[0m: test failed, to rerun pass `{options}`\n")
    }

    #[test]
    fn the_failures_of_the_first_failing_target_are_sorted() {
        let (unit, doc) = (libtest(&["b", "a"], ""), libtest(&["src/lib.rs - f (line 3)"], ""));
        let log = [CARGO_TEST, PASSED, &unit, &hint("-p fees --bin x"), &doc, &hint("--doc")];
        let expected = ["a", "b"].map(|name| failed(name, Some("fees"), Target::named("bin", "x")));
        assert_eq!(read_parts(&log), expected);
    }

    #[test]
    fn a_failed_doctest_counts_although_later_doctests_pass() {
        let name = "src/lib.rs - f (line 3)";
        let log = [CARGO_TEST, &libtest(&[name], ""), PASSED, &hint("--doc")];
        assert_eq!(read_parts(&log), [failed(name, None, Target::Doctests)]);
    }

    #[test]
    fn a_run_of_tests_in_the_output_of_a_test_is_ignored() {
        let inner = libtest(&["inner"], "") + &hint("--test inner");
        let log = [CARGO_TEST, &libtest(&["outer"], &inner), &hint("--lib")];
        assert_eq!(read_parts(&log), [failed("outer", None, Target::Library)]);
    }

    #[test]
    fn a_crash_or_a_log_that_is_cut_off_names_no_test() {
        assert_eq!(read_parts(&[CARGO_TEST, "running 1 test\n", &hint("--lib")]), []);
        assert_eq!(read_parts(&[CARGO_TEST, &libtest(&["a"], "")]), []);
        assert_eq!(read_parts(&[&libtest(&["a"], ""), &hint("--lib")]), []);
    }

    #[test]
    fn only_the_final_failures_of_nextest_count() {
        let output = "  TRY 1 FAIL [   0.1s] fees flaky
     Summary [   0.2s] 4 tests run
   FLAKY 2/2 [   0.1s] fees flaky
        PASS [   0.1s] fees passes
     SIGABRT [   0.1s] ( 3/12) fees::bin/x c
  TRY 2 FAIL [   0.1s] fees::all b
        FAIL [   0.1s] fees a
            FAIL [   0.1s] inner d
         ééé";
        let expected = [
            failed("a", Some("fees"), Target::Library),
            failed("b", Some("fees"), Target::named("test", "all")),
            failed("c", Some("fees"), Target::named("bin", "x")),
        ];
        assert_eq!(read_parts(&[NEXTEST, output]), expected);
    }
}
