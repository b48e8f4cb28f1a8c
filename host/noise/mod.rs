//! Finds the mutants that are not worth a test, such as those in the arguments of a log call.
//!
//! A mutant that is left out can no longer fail a check. So every rule says no when in doubt, and a
//! file that cannot be parsed has no noise.

mod calls;
mod effects;
mod places;
#[cfg(test)]
mod tests;

use crate::config::{CallPattern, NoiseConfig};
use crate::files::WorkingTree;
use crate::model::{FileResults, Mutant, Noise, NoiseRule, ScopeMode, Status, Strings};
use crate::source::parsed::{DescribedMutants, Edit, ParsedSource, SourceText, is_one_of};

/// The rules that apply to a run.
#[derive(Clone, Copy)]
pub struct NoiseRules<'a> {
    rules: &'a [NoiseRule],
    calls: &'a [CallPattern],
    mutators: &'a [String],
}

impl<'a> NoiseRules<'a> {
    /// `scope` is `None` for `--scope auto`.
    pub fn new(config: &'a NoiseConfig, scope: Option<ScopeMode>) -> Self {
        Self { rules: config.rules_under(scope), calls: &config.calls, mutators: &config.mutators }
    }

    pub fn is_empty(self) -> bool {
        !self.needs_source() && self.mutators.is_empty()
    }

    /// Returns one answer for each of the file's mutants. A mutant that is ignored already is not
    /// counted as noise.
    pub fn of_file(
        self,
        tree: &WorkingTree,
        file: &FileResults,
        strings: &Strings,
    ) -> Vec<Option<Noise>> {
        let text = if self.needs_source() { tree.source_of(file) } else { None };
        self.of_mutants(file.path.as_deref().zip(text.as_deref()), &file.mutants, strings)
    }

    /// `source` has the path and the text of the mutants' file.
    fn of_mutants(
        self,
        source: Option<(&str, &str)>,
        mutants: &[Mutant],
        strings: &Strings,
    ) -> Vec<Option<Noise>> {
        let source = source
            .and_then(|(path, text)| Some((SourceText::new(text), ParsedSource::new(path, text)?)));
        let described =
            source.as_ref().map(|(text, _)| DescribedMutants::new(mutants, strings, text));
        let of_mutant = |(index, mutant): (usize, &Mutant)| {
            if mutant.status == Status::Ignored {
                return None;
            }
            let mutator = strings.get(mutant.mutator).unwrap_or_default();
            if !mutator.is_empty()
                && self.mutators.iter().any(|name| name.eq_ignore_ascii_case(mutator))
            {
                return Some(Noise::Mutator);
            }
            let (text, parsed) = source.as_ref()?;
            let code = if mutant.original.is_some() && mutant.replacement.is_some() {
                Edit::new(parsed, &text.mutated(mutant, strings)?)
                    .filter(|edit| !adds_exit(edit))?
                    .code
            } else if let Some(edit) = described.as_ref()?.edit(index, parsed) {
                edit.code
            } else if mutant.lines().is_some_and(|lines| lines.first == lines.last) {
                // The mutant could be anywhere on its line, so all of the line must be noise.
                parsed.code_around(&text.line_of(mutant)?)
            } else {
                return None;
            };
            places::noise_at(self, code)
        };
        mutants.iter().enumerate().map(of_mutant).collect()
    }

    fn needs_source(self) -> bool {
        !self.rules.is_empty() || !self.calls.is_empty()
    }

    /// The rule as a reason, if it applies to the run.
    fn enabled(self, rule: NoiseRule) -> Option<Noise> {
        self.rules.contains(&rule).then_some(Noise::Rule(rule))
    }
}

/// A log call that becomes a `return` skips the code after it.
fn adds_exit(edit: &Edit) -> bool {
    let first_word =
        edit.new.split(|letter: char| !letter.is_alphanumeric()).next().unwrap_or_default();
    is_one_of(first_word, "return throw raise break continue")
}
