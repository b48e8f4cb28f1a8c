//! What a test can look at after a call, for a change whose way out of the function is not known.

use super::effects::{is_unused, writes_text};
use super::quote::quote;
use super::variables::{changed_place, changes_receiver, is_own_object, is_shared, root_of};
use crate::source::parsed::{Call, Code, Function, Kind};

/// How many nodes of a function are searched for something that it changes.
const MAX_NODES: usize = 1500;

pub struct Outcome {
    pub returns_value: bool,
    /// Whether a test can watch the calls that the function makes. In Rust it cannot.
    pub allows_spies: bool,
    /// Whether the function makes a call only for its effect.
    pub has_other_effects: bool,
    /// An object that the function changes and that its caller has.
    pub changed_object: Option<String>,
}

impl Outcome {
    pub const UNKNOWN: Self = Self {
        returns_value: true,
        allows_spies: true,
        has_other_effects: false,
        changed_object: None,
    };

    pub fn of(function: Function) -> Self {
        let declared = function.code.field(&["return_type"]).map_or("", Code::text);
        let only_succeeds = declared.contains("<()>") || declared.contains("<(),");
        let changed = mutable_parameter(function).or_else(|| {
            let places = function.code.subtree().take(MAX_NODES).filter_map(changed_place);
            places.map(root_of).find(|root| is_own_object(*root) || is_shared(*root))
        });
        Self {
            returns_value: function.returns_value()
                && !only_succeeds
                && !returns_only_nothing(function),
            has_other_effects: function
                .code
                .subtree()
                .take(MAX_NODES)
                .filter_map(Call::of)
                .any(is_for_effect),
            allows_spies: !function.code.parts().any(|part| part.text() == "fn"),
            changed_object: changed.map(quote),
        }
    }
}

/// Whether all that a function returns is the result of a function of its file that has none.
fn returns_only_nothing(function: Function) -> bool {
    let returns = function.code.subtree().take(MAX_NODES).filter(|code| code.is(Kind::Return));
    let values = Vec::from_iter(returns.filter_map(|code| code.children().next()));
    let is_nothing = |value: &Code| {
        Call::of(*value)
            .and_then(|call| Function::called(call.name))
            .is_some_and(|callee| !callee.returns_value())
    };
    !values.is_empty() && values.iter().all(is_nothing)
}

fn is_for_effect(call: Call) -> bool {
    is_unused(call) && !changes_receiver(call) && !writes_text(call)
}

/// The name of the first parameter that Rust lets the function change.
pub fn mutable_parameter(function: Function<'_>) -> Option<Code<'_>> {
    let is_mutable =
        |parameter: &Code| parameter.text().contains('&') && parameter.text().contains("mut ");
    let parameter = function.code.field(&["parameters"])?.children().find(is_mutable)?;
    parameter.field(&["pattern"]).or_else(|| parameter.last_child())
}
