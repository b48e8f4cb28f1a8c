//! The table `[noise]` of `mutjury.toml`.

use crate::model::{NoiseRule, ScopeMode};
use schemars::JsonSchema;
use serde::Deserialize;

const DEFAULTS_OF_CHANGE: &[NoiseRule] = &[NoiseRule::Logging, NoiseRule::Capacity];

/// The mutants that are not worth a test. They are not tried, and count as ignored.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Noise")]
pub struct NoiseConfig {
    /// The sets of rules that apply, in every scope. Without this key, `logging` and `capacity`
    /// apply under the scope `change`, and none apply under any other.
    pub rules: Option<Vec<NoiseRule>>,
    /// Further calls to treat like logging, such as `audit`, `tracer.span` or `telemetry.*`.
    pub calls: Vec<CallPattern>,
    /// The mutators to leave out, by the engine's names for them.
    pub mutators: Vec<String>,
}

/// The last names of a call, joined by `.` or `::`. A `*` stands for any one name.
#[derive(Clone, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct CallPattern(#[schemars(with = "String")] pub String);

impl NoiseConfig {
    /// `scope` is `None` for `--scope auto`.
    pub fn rules_under(&self, scope: Option<ScopeMode>) -> &[NoiseRule] {
        match &self.rules {
            Some(rules) => rules,
            None if scope == Some(ScopeMode::Change) => DEFAULTS_OF_CHANGE,
            None => &[],
        }
    }
}

impl CallPattern {
    /// `path` has the names from a call's first receiver to its function.
    pub fn matches(&self, path: &[&str]) -> bool {
        let mut rest = path.iter().rev().map(|name| name.trim_start_matches('$'));
        self.names().rev().all(|name| rest.next().is_some_and(|own| name == "*" || name == own))
    }

    fn names(&self) -> impl DoubleEndedIterator<Item = &str> {
        let names = self.0.trim_end_matches('!').split(['.', ':']).filter(|name| !name.is_empty());
        names.map(|name| name.trim_start_matches('$'))
    }
}

impl TryFrom<String> for CallPattern {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let pattern = Self(text);
        let is_name = |name: &str| name.chars().all(|it| it.is_alphanumeric() || "_#".contains(it));
        if pattern.names().any(is_name) && pattern.names().all(|name| name == "*" || is_name(name))
        {
            return Ok(pattern);
        }
        Err(
            "this is not the name of a call; write it without parentheses, as in \"audit\", \"tracer.span\" or \"telemetry.*\"",
        )
    }
}
