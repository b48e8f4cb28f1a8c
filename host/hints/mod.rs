//! What the tests lack. A mutant is first made into an edit of one statement, so that one set of rules serves every
//! engine. The words are in `templates/messages/hint.txt`.

mod code;
mod edit;
mod facts;
mod header;
mod lack;
mod outline;
mod rules;
mod site;
mod tokens;
mod words;

use crate::model::{Mutant, Status, Strings};
use facts::{Fact, Relation};
use lack::Lack;

use code::Code;
use edit::Edit;
use lack::Need;
use outline::Outline;
use site::{Site, Source};
use words::Language;

/// In characters. A longer hint loses the facts that it can do without.
const LONGEST_HINT: usize = 110;

#[derive(askama::Template)]
#[template(path = "messages/hint.txt", escape = "none")]
pub struct Hint {
    is_reached: bool,
    lack: Lack,
    /// What must hold in the test.
    facts: Vec<Fact>,
    function: Option<String>,
    /// Whether a `return` at the mutant is known to be that function's.
    is_direct: bool,
}

/// The name of the function that holds a line, which counts from 1.
pub fn function_at(path: Option<&str>, lines: &[&str], line: u32) -> Option<String> {
    let source = Source { lines, language: Language::of(path) };
    let at = (line as usize).checked_sub(1).filter(|at| source.line(*at).is_some())?;
    Outline::new(source, &Site { line: Some(source.top(at)), ..Site::alone("") }).function
}

impl Hint {
    /// `lines` are those of the file at `path`, and empty if it is not at hand.
    pub fn new(mutant: &Mutant, strings: &Strings, path: Option<&str>, lines: &[&str]) -> Self {
        let language = Language::of(path);
        let source = Source { lines, language };
        let [original, replacement, description, symbol] =
            [mutant.original, mutant.replacement, mutant.description, mutant.symbol]
                .map(|text| strings.get(text));
        let site = match (original, replacement) {
            (Some(original), Some(_)) => {
                Site::find(source, mutant, original).unwrap_or_else(|| Site::alone(original))
            }
            (_, None) => Site::line(source, mutant, original).unwrap_or_else(|| Site::alone("")),
            (None, Some(_)) => Site::alone(""),
        };
        let mut outline = Outline::new(source, &site).named(symbol);

        let need = match (original, replacement) {
            (Some(_), Some(replacement)) => {
                Edit::new(&site, replacement, language).and_then(|edit| {
                    outline.enter(edit.code.side_taken(&edit.old()));
                    rules::for_edit(&edit, &outline)
                })
            }
            (None, Some(replacement)) => symbol.and_then(|symbol| {
                outline.is_direct = true;
                rules::for_replacement(
                    &Code::new(&site::abridged(replacement), language),
                    symbol,
                    description,
                )
            }),
            (_, None) => description
                .and_then(|words| rules::for_description(words, &Code::new(&site.text, language))),
        };
        Self::fitted(
            need.unwrap_or(Lack::Unknown.into()),
            outline,
            mutant.status != Status::NoCoverage,
        )
    }

    /// Also says how to get to the mutant, and what the rest of its condition needs, as far as there is room.
    fn fitted(Need { lack, facts, other_parts }: Need, outline: Outline, is_reached: bool) -> Self {
        let Outline { function, is_direct, branch, passage, .. } = outline;
        let is_case = matches!(lack, Lack::Case);
        let mut way = if is_reached || !branch.is_empty() { branch } else { passage };
        way.retain(|fact| !(facts.contains(fact) || is_reached && is_case));
        let decides = Vec::from_iter(other_parts.first().map(|_| Fact::Decides));
        // Where no test comes, the way there matters more than a value that would hide the change.
        let core = if is_reached || is_case || way.is_empty() { &facts } else { &way };
        let attempts: [&[&[Fact]]; 3] =
            [&[&way, &facts, &other_parts], &[core, &other_parts], &[core, &decides]];

        let mut hint = Self { is_reached, lack, facts: Vec::new(), function, is_direct };
        for attempt in attempts {
            hint.facts = attempt.concat();
            if hint.facts == *core || hint.to_string().chars().count() <= LONGEST_HINT {
                return hint;
            }
        }
        Self { facts: core.clone(), ..hint }
    }
}
