//! What mutjury learns from parsing source, and the warnings that follow from it.

mod edited_tests;
mod markers;
mod mutability;
mod test_code;
mod unmutated_code;

use crate::support::*;

const CARGO_TOML: (&str, &str) = ("Cargo.toml", "[package]\nname = 'a'\n");
const RUST_LOGIC: &str = "pub fn f(a: u8) -> bool { a < 3 }\n";
const RUST_TESTS: &str =
    "#[cfg(test)]\nmod tests {\n    #[test]\n    fn limit() { assert!(super::f(2)); }\n}\n";

impl Project {
    /// Writes `../report.json`, in which one engine killed a mutant on each of these lines.
    fn write_kills(&self, engine: &str, path: &str, lines: &[u32]) -> &Self {
        let mutants =
            Value::from_iter(lines.iter().map(|line| json!({"status": "killed", "line": line})));
        let file =
            json!({"path": path, "engine": engine, "source": self.read(path), "mutants": mutants});
        self.write_common_report("../report.json", json!([file]))
    }

    /// Judges `../report.json` against `main`.
    fn judge_kills(&self, arguments: &str) -> JsonResult {
        self.judge(&format!("--base main ../report.json {arguments}"))
    }
}
