use super::{Value, column, json, read_json};
use jsonschema::Validator;
use std::process::{Command, Output};
use std::{ops::Deref, sync::LazyLock};

static RESULT: LazyLock<Validator> = LazyLock::new(|| validator("result"));
static SELECTION: LazyLock<Validator> = LazyLock::new(|| validator("selection"));

fn validator(name: &str) -> Validator {
    jsonschema::validator_for(&read_json(&format!("schemas/{name}.schema.json"))).unwrap()
}

#[derive(Debug)]
pub struct Outcome {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

/// A JSON result that fits the schema.
#[derive(Debug, PartialEq)]
pub struct Verdict(Value);

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        println!("{:?}", Vec::from_iter(command.get_args()));
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code);
        self
    }

    #[track_caller]
    pub fn refuses(self, words: &str) -> Self {
        assert!(self.stderr.contains(words) && self.stdout.is_empty(), "{words} is not in {self:?}");
        self.exits(2)
    }

    #[track_caller]
    pub fn verdict(self) -> Verdict {
        let result = Verdict::of(&self.stdout);
        self.exits(match result["verdict"].as_str() {
            Some("fail") => 1,
            Some("indeterminate") => 3,
            _ => 0,
        });
        result
    }

    #[track_caller]
    pub fn selection(self) -> Value {
        let selection = serde_json::from_str(&self.exits(0).stdout).unwrap();
        SELECTION.validate(&selection).unwrap();
        selection
    }
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        // A failing test shows what it printed.
        println!("{stdout:.3000}{stderr}");
        Self { code: output.status.code().unwrap(), stdout, stderr }
    }
}

impl Verdict {
    #[track_caller]
    pub fn of(text: &str) -> Self {
        let result = serde_json::from_str(text).unwrap();
        RESULT.validate(&result).unwrap();
        Self(result)
    }

    #[track_caller]
    fn is(self, verdict: &str, reasons: &[&str]) -> Self {
        let found = (&self["verdict"], column(&self["reasons"], "code"));
        assert_eq!(found, (&json!(verdict), json!(reasons)), "{}", self["reasons"]);
        self
    }

    #[track_caller]
    pub fn passes(self) -> Self {
        self.is("pass", &[])
    }

    #[track_caller]
    pub fn fails(self, reasons: &[&str]) -> Self {
        self.is("fail", reasons)
    }

    #[track_caller]
    pub fn doubts(self, reasons: &[&str]) -> Self {
        self.is("indeterminate", reasons)
    }

    #[track_caller]
    pub fn skips(self, reason: &str) -> Self {
        self.is("not-applicable", &[reason])
    }

    #[track_caller]
    pub fn scores(self, detected: u64, valid: u64) -> Self {
        assert_eq!((&self["detected"], &self["valid"]), (&json!(detected), &json!(valid)));
        self
    }

    /// One of its reasons or warnings holds these words.
    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        let messages = ["reasons", "warnings"].map(|list| column(&self[list], "message"));
        let mut all = messages.iter().flat_map(|list| list.as_array().unwrap());
        assert!(all.any(|message| message.as_str().unwrap().contains(words)), "{words} is not in {messages:?}");
        self
    }

    #[track_caller]
    pub fn warns(self, codes: &[&str]) -> Self {
        assert_eq!(column(&self["warnings"], "code"), json!(codes), "{}", self["warnings"]);
        self
    }

    pub fn column(&self, list: &str, key: &str) -> Value {
        column(&self[list], key)
    }
}

impl Deref for Verdict {
    type Target = Value;

    fn deref(&self) -> &Value {
        &self.0
    }
}
