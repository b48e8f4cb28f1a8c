//! Decides from a file's outline whether an engine would find anything to mutate in it.

use super::functions::FunctionOutline;
use super::markers::MarkerEffect;
use super::outline::{Element, Outline};
use super::roles::Role;
use crate::model::{Construct, Context};
use std::collections::HashSet;

/// What one engine mutates in one language, according to its plugin.
#[derive(Clone, Default)]
pub struct MutationRules {
    /// What the engine mutates with its default settings.
    pub mutates: Vec<Construct>,
    /// What else the engine may mutate, with other settings or in some cases.
    pub may_mutate: Vec<Construct>,
    /// What the engine may mutate outside functions. `None` if that is the same as inside them.
    pub outside_functions: Option<Vec<Construct>>,
    /// The places in which the engine never mutates.
    pub skips: Vec<Context>,
    /// The places in which only some versions of the engine mutate.
    pub may_skip: Vec<Context>,
}

impl MutationRules {
    /// What can be expected of an engine whose plugin says nothing. These rules must not be used to
    /// decide that a file has nothing to mutate.
    pub fn of_every_engine() -> Self {
        Self { mutates: vec![Construct::Arithmetic, Construct::Comparison], ..Self::default() }
    }

    /// Whether the engine may make a mutant of this file. The answer errs towards yes.
    pub fn may_mutate(&self, outline: &Outline) -> bool {
        let skip_markers =
            outline.markers.iter().filter(|marker| marker.effect == MarkerEffect::SkipItem);
        let skipped_items: HashSet<_> = skip_markers.map(|marker| marker.element).collect();
        let mut index = 0;
        while let Some(element) = outline.elements.get(index) {
            if skipped_items.contains(&index) || self.always_skips(element) {
                index = element.descendants_end;
                continue;
            }
            for construct in element.constructs() {
                if self.may_mutate_construct(construct, outline.is_within(index, Role::Function)) {
                    return true;
                }
            }
            index += 1;
        }
        false
    }

    /// Whether the function has logic, and something that the engine mutates by default. A function
    /// in a place that the engine skips counts too.
    pub fn expects_mutants_in(&self, function: &FunctionOutline) -> bool {
        function.constructs.iter().any(|construct| construct.is_logic())
            && function.constructs.iter().any(|construct| self.mutates.contains(construct))
    }

    /// The kind of place that makes the engine pass over this function, if there is one.
    pub fn reason_to_skip(&self, function: &FunctionOutline) -> Option<Context> {
        let mut contexts = function.contexts.iter().copied();
        contexts.find(|context| self.skips.contains(context) || self.may_skip.contains(context))
    }

    fn always_skips(&self, element: &Element) -> bool {
        element.contexts().any(|context| self.skips.contains(&context))
    }

    fn may_mutate_construct(&self, construct: Construct, is_in_function: bool) -> bool {
        match &self.outside_functions {
            Some(constructs) if !is_in_function => constructs.contains(&construct),
            _ => self.mutates.contains(&construct) || self.may_mutate.contains(&construct),
        }
    }
}
