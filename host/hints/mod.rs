//! Says which test a survivor lacks. A hint is only advice, and never affects a verdict.
//!
//! A mutant is first turned into an edit of one statement, so that one set of rules serves every
//! engine. The rules find the missing check, and `templates/messages/hint.txt` has its words.

mod advice;
mod edit;
mod facts;
mod header;
mod quote;
mod rules;
mod site;
mod surroundings;
#[cfg(test)]
mod tests;

use crate::model::{Mutant, Status, Strings};
use crate::source::fragment::{Language, SourceLines, TokenList};
use advice::{Advice, MissingCheck};
use edit::Edit;
use facts::{Fact, Relation};
use site::Site;
use surroundings::Surroundings;

/// A hint of more characters drops the facts that it can do without.
const MAX_HINT_LENGTH: usize = 110;

/// The hint for one survivor. `to_string` gives its sentence.
#[derive(askama::Template)]
#[template(path = "messages/hint.txt", escape = "none")]
pub struct Hint {
    /// Whether any test reaches the mutant.
    is_covered: bool,
    check: MissingCheck,
    /// What must be true in the test.
    facts: Vec<Fact>,
    /// The name of the function that contains the mutant.
    pub function: Option<String>,
    /// Whether a `return` at the mutant is known to return from `function`.
    returns_from_function: bool,
}

impl Hint {
    /// `lines` are the lines of the file at `path`, and are empty if the file is missing.
    pub fn new(mutant: &Mutant, strings: &Strings, path: Option<&str>, lines: &[&str]) -> Self {
        let language = Language::of(path);
        let source = SourceLines { lines, language };
        let original = strings.get(mutant.original);
        let replacement = strings.get(mutant.replacement);
        let description = strings.get(mutant.description);
        let symbol = strings.get(mutant.symbol);

        let site = match (original, replacement) {
            (Some(original), Some(_)) => Site::find(source, mutant, original)
                .unwrap_or_else(|| Site::without_source(original)),
            (None, Some(_)) => Site::without_source(""),
            (_, None) => {
                Site::of_line(source, mutant, original).unwrap_or_else(|| Site::without_source(""))
            }
        };
        let mut surroundings = Surroundings::new(source, &site);
        if let Some(symbol) = symbol {
            surroundings.use_symbol(symbol);
        }

        let mut advice = None;
        match (original, replacement) {
            (Some(_), Some(replacement)) => {
                if let Some(edit) = Edit::new(&site, replacement, language) {
                    if let Some(facts) = facts::for_ternary_side(&edit.code, &edit.changed_tokens())
                    {
                        surroundings.branch = facts;
                    }
                    advice = rules::for_edit(&edit, &surroundings);
                }
            }
            (None, Some(replacement)) => {
                if let Some(function) = symbol {
                    surroundings.returns_from_function = true;
                    let replacement = site::abridged(replacement);
                    let replacement = TokenList::new(&replacement, language);
                    advice = rules::for_replacement(&replacement, function, description);
                }
            }
            (_, None) => {
                if let Some(description) = description {
                    let statement = TokenList::new(&site.text, language);
                    advice = rules::for_description(description, &statement);
                }
            }
        }
        let advice = advice.unwrap_or(MissingCheck::Unknown.into());
        Self::with_facts_that_fit(advice, surroundings, mutant.status != Status::NoCoverage)
    }

    /// As far as there is room, the hint also says how to reach the mutant and what the rest of its
    /// condition must be.
    fn with_facts_that_fit(advice: Advice, surroundings: Surroundings, is_covered: bool) -> Self {
        let Advice { check, facts, rest_of_condition } = advice;
        let Surroundings { function, returns_from_function, branch, guard, .. } = surroundings;
        let is_case = matches!(check, MissingCheck::Case);

        let mut to_reach = if is_covered && is_case {
            Vec::new()
        } else if is_covered || !branch.is_empty() {
            branch
        } else {
            guard
        };
        to_reach.retain(|fact| !facts.contains(fact));
        // If no test reaches the mutant, how to reach it matters more than which value would hide
        // the change.
        let essential =
            if is_covered || is_case || to_reach.is_empty() { &facts } else { &to_reach };
        let decides: &[Fact] = if rest_of_condition.is_empty() { &[] } else { &[Fact::Decides] };

        let longest_first: [&[&[Fact]]; 3] = [
            &[&to_reach, &facts, &rest_of_condition],
            &[essential, &rest_of_condition],
            &[essential, decides],
        ];
        let mut hint =
            Self { is_covered, check, facts: Vec::new(), function, returns_from_function };
        for lists in longest_first {
            hint.facts = lists.concat();
            if hint.facts == *essential || hint.to_string().chars().count() <= MAX_HINT_LENGTH {
                return hint;
            }
        }
        Self { facts: essential.clone(), ..hint }
    }
}
