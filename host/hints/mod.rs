//! Says which test a survivor lacks. A hint is only advice, and never affects a verdict.
//!
//! A mutant is first turned into an edit of one node, so that one set of `rules` serves every
//! engine. A rule finds the case that tells the two versions apart, `flow` and `effects` find what
//! a test can see of that, and `reach` finds how a test gets there. `sentence` puts those together.

mod advice;
mod build_conditions;
mod caches;
mod consistency;
mod decisions;
mod doubts;
mod effects;
mod facts;
mod flow;
mod neighbours;
mod outcome;
mod quote;
mod reach;
mod relation;
mod rules;
mod sentence;
mod variables;

use crate::files::WorkingTree;
use crate::ingest::Evidence;
use crate::model::{FileResults, Mutant, Strings};
use crate::schema::Cause;
use crate::source::parsed::{Edit, Function, MutatedText, ParsedSource, SourceText};
use neighbours::Neighbours;
use sentence::Sentence;

/// Makes the hints for one engine's mutants of one file.
pub struct FileHints<'a> {
    path: &'a str,
    text: &'a SourceText<'a>,
    parsed: Option<&'a ParsedSource>,
    strings: &'a Strings,
    neighbours: Neighbours,
    /// The attribute under which the whole file is compiled, unless a kill shows that it was.
    build_condition: Option<String>,
}

pub struct Hint {
    pub text: String,
    /// The full name of the function that contains the mutant.
    pub function: Option<String>,
    pub cause: Option<Cause>,
}

impl<'a> FileHints<'a> {
    /// `text` is empty if the file is missing.
    pub fn new(
        tree: &WorkingTree,
        evidence: &'a Evidence,
        file: &'a FileResults,
        text: &'a SourceText<'a>,
        parsed: Option<&'a ParsedSource>,
    ) -> Self {
        let neighbours = Neighbours::new(&file.mutants, text, evidence.may_lack_kills_of(file));
        let path = file.path.as_deref().unwrap_or_default();
        let has_kill = file.mutants.iter().any(|mutant| mutant.status.is_detected());
        let build_condition = if has_kill { None } else { build_conditions::of_file(tree, path) };
        Self { path, text, parsed, strings: &evidence.strings, neighbours, build_condition }
    }

    /// `described` is the edit that the description means, for a mutant that quotes no code.
    pub fn of(&self, mutant: &Mutant, described: Option<&Edit<'a>>) -> Hint {
        self.in_file(mutant, described).unwrap_or_else(|| {
            let text = self.sentence_without_file(mutant).to_string();
            Hint { text, function: None, cause: None }
        })
    }

    /// Returns `None` unless the mutant is found in the parsed file.
    fn in_file(&self, mutant: &Mutant, described: Option<&Edit<'a>>) -> Option<Hint> {
        let parsed = self.parsed?;
        let mut sentence = self.bare_sentence(mutant);
        let (code, advice) = if mutant.original.is_some() && mutant.replacement.is_some() {
            let edit = Edit::new(parsed, &self.text.mutated(mutant, self.strings)?)?;
            sentence = sentence.about(&edit);
            (edit.code, rules::for_edit(&edit))
        } else {
            rules::for_description(
                self.strings.get(mutant.description)?,
                described,
                parsed,
                &self.text.line_of(mutant)?,
            )?
        };
        let steps = reach::steps_to(code);
        let cause = self.neighbours.cause_at(code, &steps);
        let build_condition =
            build_conditions::of_code(code, &self.neighbours).or(self.build_condition.clone());
        let sentence = sentence.with_build_condition(build_condition).with_advice(
            advice,
            code,
            &steps,
            &self.neighbours,
            cause.as_ref(),
        );
        Some(Hint {
            text: sentence.to_string(),
            function: Function::named_around(code).map(quote::name_of),
            cause,
        })
    }

    /// The mutant's lines, or at least its own text, may still have a condition that can be read.
    fn sentence_without_file(&self, mutant: &Mutant) -> Sentence {
        let sentence = self.bare_sentence(mutant);
        let [original, replacement, description] =
            [mutant.original, mutant.replacement, mutant.description]
                .map(|text| self.strings.get(text));
        let (Some(original), Some(replacement)) = (original, replacement) else {
            let value = description
                .and_then(|it| rules::returned_value(it, self.strings.get(mutant.symbol)));
            return sentence.with_returned_value(value);
        };
        let (code, bytes) = match self.text.mutated(mutant, self.strings) {
            Some(MutatedText { bytes, .. }) if !original.contains(char::is_alphanumeric) => {
                let lines = self.text.whole_lines(&bytes);
                (&self.text.text[lines.clone()], bytes.start - lines.start..bytes.end - lines.start)
            }
            _ => (original, 0..original.len()),
        };
        let fragment = ParsedSource::of_fragment(self.path, code);
        let mutated = MutatedText { bytes, replacement };
        let edit = fragment.as_ref().and_then(|fragment| Edit::new(fragment, &mutated));
        sentence.with_case(edit.map(|edit| rules::case_of_condition(&edit)).unwrap_or_default())
    }

    fn bare_sentence(&self, mutant: &Mutant) -> Sentence {
        let text = |id| self.strings.get(id);
        let change = text(mutant.original).zip(text(mutant.replacement));
        Sentence::bare(
            text(mutant.symbol).map(quote::quote_text),
            change.map(|(original, replacement)| quote::quote_change(original, replacement)),
            text(mutant.description).map(quote::quote_text),
            mutant,
        )
    }
}
