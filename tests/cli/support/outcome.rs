//! What a command printed, and assertions on it. Each assertion returns `self`, so they chain.

use super::{Value, json, pluck, read_repo_json};
use jsonschema::Validator;
use std::process::{Command, Output};
use std::{ops::Deref, sync::LazyLock};

static RESULT_SCHEMA: LazyLock<Validator> = LazyLock::new(|| validator("result"));
static SELECTION_SCHEMA: LazyLock<Validator> = LazyLock::new(|| validator("selection"));
static DRY_RUN_SCHEMA: LazyLock<Validator> = LazyLock::new(|| validator("dry-run"));

fn validator(name: &str) -> Validator {
    jsonschema::validator_for(&read_repo_json(&format!("schemas/{name}.schema.json"))).unwrap()
}

/// The exit code and the output of a finished command.
#[derive(Debug)]
pub struct Outcome {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

#[expect(clippy::wrong_self_convention, reason = "the `is_*` methods are chained assertions")]
impl Outcome {
    /// Runs a command to its end.
    pub fn of(command: &mut Command) -> Self {
        println!("{:?}", Vec::from_iter(command.get_args()));
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code);
        self
    }

    /// Asserts exit code 2, nothing on standard output, and `text` on standard error.
    #[track_caller]
    pub fn is_usage_error(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "{text} is not in {self:?}");
        assert_eq!(self.stdout, "");
        self.exits(2)
    }

    /// Parses standard output as a result, and asserts that the exit code matches its verdict.
    #[track_caller]
    pub fn json_result(self) -> JsonResult {
        let result = JsonResult::parse(&self.stdout);
        self.exits(match result["verdict"].as_str() {
            Some("fail") => 1,
            Some("indeterminate") => 3,
            _ => 0,
        });
        result
    }

    /// Asserts success, and parses standard output as a selection that fits its schema.
    #[track_caller]
    pub fn selection(self) -> Value {
        let selection = serde_json::from_str(&self.exits(0).stdout).unwrap();
        SELECTION_SCHEMA.validate(&selection).unwrap();
        selection
    }

    /// Parses standard output as a dry run, and asserts that the exit code matches its reasons.
    #[track_caller]
    pub fn dry_run(self) -> Value {
        let plan: Value = serde_json::from_str(&self.stdout).unwrap();
        DRY_RUN_SCHEMA.validate(&plan).unwrap();
        self.exits(if plan["reasons"] == json!([]) { 0 } else { 3 });
        plan
    }
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
        let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
        // The test harness shows this only if the test fails.
        println!("{stdout:.3000}{stderr}");
        Self { code: output.status.code().unwrap(), stdout, stderr }
    }
}

/// The output of `--format json`, checked against its schema.
#[derive(Debug, PartialEq)]
pub struct JsonResult(Value);

#[expect(clippy::wrong_self_convention, reason = "the `is_*` methods are chained assertions")]
impl JsonResult {
    #[track_caller]
    pub fn parse(text: &str) -> Self {
        let result = serde_json::from_str(text).unwrap();
        RESULT_SCHEMA.validate(&result).unwrap();
        Self(result)
    }

    #[track_caller]
    pub fn passes(self) -> Self {
        self.has_verdict("pass", &[])
    }

    /// Asserts the verdict `fail`, with exactly these reason codes.
    #[track_caller]
    pub fn fails(self, reasons: &[&str]) -> Self {
        self.has_verdict("fail", reasons)
    }

    /// Asserts the verdict `indeterminate`, with exactly these reason codes.
    #[track_caller]
    pub fn is_indeterminate(self, reasons: &[&str]) -> Self {
        self.has_verdict("indeterminate", reasons)
    }

    /// Asserts the verdict `not-applicable`, with this reason code.
    #[track_caller]
    pub fn is_not_applicable(self, reason: &str) -> Self {
        self.has_verdict("not-applicable", &[reason])
    }

    #[track_caller]
    pub fn scores(self, detected: u64, valid: u64) -> Self {
        assert_eq!((&self["detected"], &self["valid"]), (&json!(detected), &json!(valid)));
        self
    }

    /// Asserts exactly these warning codes.
    #[track_caller]
    pub fn warns(self, codes: &[&str]) -> Self {
        assert_eq!(self.pluck("warnings", "code"), json!(codes), "{}", self["warnings"]);
        self
    }

    /// Asserts that the message of a reason or a warning contains `text`. Prefer data, such as a
    /// path or a number, to wording, unless only the wording tells two causes apart.
    #[track_caller]
    pub fn mentions(self, text: &str) -> Self {
        self.mentions_all(&[text])
    }

    /// Asserts that one message of a reason or a warning contains all of `parts`.
    #[track_caller]
    pub fn mentions_all(self, parts: &[&str]) -> Self {
        let mut messages = Vec::new();
        for list in ["reasons", "warnings"] {
            for entry in self[list].as_array().unwrap() {
                messages.push(entry["message"].as_str().unwrap());
            }
        }
        let is_found =
            messages.iter().any(|message| parts.iter().all(|part| message.contains(part)));
        assert!(is_found, "no message contains {parts:?}: {messages:#?}");
        self
    }

    /// Returns the value of `key` in each object of the array `list`.
    pub fn pluck(&self, list: &str, key: &str) -> Value {
        pluck(&self[list], key)
    }

    pub fn survivors(&self) -> &[Value] {
        self["survivors"].as_array().unwrap()
    }

    /// The id of the survivor on this line.
    #[track_caller]
    pub fn id_on_line(&self, line: u32) -> String {
        let survivor = self.survivors().iter().find(|survivor| survivor["line"] == line);
        survivor.unwrap()["id"].as_str().unwrap().into()
    }

    /// Asserts that this is a retry's result, with exactly these codes of notes.
    #[track_caller]
    pub fn notes(self, codes: &[&str]) -> Self {
        assert_eq!(pluck(&self["retry"]["notes"], "code"), json!(codes), "{}", self["retry"]);
        self
    }

    #[track_caller]
    fn has_verdict(self, verdict: &str, reasons: &[&str]) -> Self {
        let found = (&self["verdict"], self.pluck("reasons", "code"));
        assert_eq!(found, (&json!(verdict), json!(reasons)), "{}", self["reasons"]);
        self
    }
}

impl Deref for JsonResult {
    type Target = Value;

    fn deref(&self) -> &Value {
        &self.0
    }
}
