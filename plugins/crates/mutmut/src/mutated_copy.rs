//! Reads the mutated copy that mutmut 3 makes of a source file.
//!
//! For a function `f`, the copy has the original as `x_f__mutmut_orig` and each mutant as, for
//! example, `x_f__mutmut_7`. The part before `__mutmut_` is the function's "mangled name". Most
//! versions of mutmut store no positions, so those come from finding the function in the source.

use crate::change;
use mutjury_sdk::python::{Function, Module};
use mutjury_sdk::{Mutant, Status};
use std::collections::{BTreeMap, BTreeSet};

/// Separates a mangled name from `orig` or from the number of a mutant.
pub const VERSION_SEPARATOR: &str = "__mutmut_";
/// Surrounds the class in the mangled name of a method, as in `xǁClassǁmethod`.
const CLASS_SEPARATOR: char = 'ǁ';

/// The class of a function, if it is a method, and its name.
type QualifiedName<'a> = (Option<&'a str>, &'a str);

/// Returns the mangled name of each function that has mutants in a copy.
pub fn mutated_functions<'a>(copy: &Module<'a>) -> impl Iterator<Item = &'a str> {
    copy.functions.iter().filter_map(mangled_name_of_original)
}

fn mangled_name_of_original<'a>(function: &Function<'a>) -> Option<&'a str> {
    function.name.strip_suffix("__mutmut_orig")
}

/// A mutated copy, matched against the current source if that is available.
pub struct MutatedCopy<'a> {
    copy: &'a Module<'a>,
    /// The functions of the copy. Python allows several with one name, of which the last applies.
    functions: BTreeMap<QualifiedName<'a>, Vec<&'a Function<'a>>>,
    /// The start of the mangled name of a top-level function. In mutmut 3.0 this is empty.
    prefix: &'static str,
    source: Option<&'a Module<'a>>,
    /// For each mutated function that is unchanged in the source, its first line there. The key is
    /// its mangled name.
    first_lines: BTreeMap<String, usize>,
}

impl<'a> MutatedCopy<'a> {
    pub fn new(copy: &'a Module<'a>, source: Option<&'a Module<'a>>) -> Self {
        let mut functions: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for function in &copy.functions {
            functions.entry((function.class, function.name)).or_default().push(function);
        }
        // The copy also has each mutated function under its real name. Without a prefix, that is
        // the same as its mangled name.
        let top_level = copy.functions.iter().filter(|function| function.class.is_none());
        let has_no_prefix = top_level
            .filter_map(mangled_name_of_original)
            .all(|mangled| functions.contains_key(&(None, mangled)));
        let prefix = if has_no_prefix { "" } else { "x_" };

        let mut mutated = Self { copy, functions, prefix, source, first_lines: BTreeMap::new() };
        if let Some(source) = source {
            mutated.find_unchanged_functions(source);
        }
        mutated
    }

    fn find_unchanged_functions(&mut self, source: &Module) {
        for function in &source.functions {
            let mangled = self.mangle(function);
            let current = &source.lines[function.lines.clone()];
            if self.lines_of(&mangled, "orig").is_some_and(|original| original == current) {
                self.first_lines.insert(mangled, function.lines.start + 1);
            }
        }
    }

    /// Counts the mutants that the copy contains.
    pub fn count_mutants(&self) -> usize {
        let mut names = BTreeSet::new();
        for function in &self.copy.functions {
            if let Some((_, version)) = function.name.rsplit_once(VERSION_SEPARATOR)
                && version.parse::<u32>().is_ok()
            {
                names.insert(function.name);
            }
        }
        names.len()
    }

    /// Returns the mutant of a function with this number, or `None` if the copy does not have it.
    pub fn mutant(&self, mangled: &str, number: &str, status: Status) -> Option<Mutant> {
        let old = self.lines_of(mangled, "orig")?;
        let new = self.lines_of(mangled, number)?;
        let symbol = match self.unmangle(mangled)? {
            (Some(class), name) => format!("{class}.{name}"),
            (None, name) => name.into(),
        };
        let mut mutant = Mutant { symbol: Some(symbol), ..Mutant::new(status) };
        let old: Vec<&str> = old.iter().map(String::as_str).collect();
        let new: Vec<&str> = new.iter().map(String::as_str).collect();
        change::describe(&mut mutant, &old, &new, self.first_lines.get(mangled).copied());
        Some(mutant)
    }

    /// Whether the source still has every mutated function, and the copy has all of the source's
    /// code. Returns `None` if the source is not available.
    pub fn matches_source(&self) -> Option<bool> {
        let source = self.source?;
        let outer_lines: BTreeSet<_> = self.copy.outer_lines().map(str::trim_end).collect();
        Some(
            mutated_functions(self.copy).all(|mangled| self.first_lines.contains_key(mangled))
                && source.functions.iter().all(|function| self.has_function(source, function))
                && source.outer_lines().all(|line| outer_lines.contains(line.trim_end())),
        )
    }

    /// Whether the copy has a function of the source, either with mutants or simply copied.
    fn has_function(&self, source: &Module, function: &Function) -> bool {
        if self.first_lines.contains_key(&self.mangle(function)) {
            return true;
        }
        let Some(same_name) = self.functions.get(&(function.class, function.name)) else {
            return false;
        };
        let current = &source.lines[function.lines.clone()];
        same_name.iter().any(|copied| self.copy.lines[copied.lines.clone()] == *current)
    }

    /// Returns the lines of one version of a function, with its real name restored.
    fn lines_of(&self, mangled: &str, version: &str) -> Option<Vec<String>> {
        let (class, real_name) = self.unmangle(mangled)?;
        let name_in_copy = format!("{mangled}{VERSION_SEPARATOR}{version}");
        let function = self.functions.get(&(class, name_in_copy.as_str()))?.last()?;
        let mut lines: Vec<String> =
            self.copy.lines[function.lines.clone()].iter().map(|line| line.to_string()).collect();
        lines[0] = lines[0].replacen(&name_in_copy, real_name, 1);
        Some(lines)
    }

    fn mangle(&self, function: &Function) -> String {
        match function.class {
            Some(class) => format!("x{CLASS_SEPARATOR}{class}{CLASS_SEPARATOR}{}", function.name),
            None => format!("{}{}", self.prefix, function.name),
        }
    }

    fn unmangle<'m>(&self, mangled: &'m str) -> Option<QualifiedName<'m>> {
        let parts: Vec<_> = mangled.split(CLASS_SEPARATOR).collect();
        match parts[..] {
            [_, class, name] => Some((Some(class), name)),
            _ => Some((None, mangled.strip_prefix(self.prefix)?)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const COPY: &str = "def f(): return trampoline()\n\
                        def x_f__mutmut_orig(): return 1\n\
                        def x_f__mutmut_1(): return 2\n";

    #[test]
    fn a_mutant_is_placed_where_the_source_has_its_function() {
        let copy = Module::scan(COPY);
        let source = Module::scan("# A comment\n\ndef f(): return 1\n");
        let mutated = MutatedCopy::new(&copy, Some(&source));
        let mutant = mutated.mutant("x_f", "1", Status::Survived).unwrap();
        assert_eq!((mutant.start.unwrap().line, mutant.symbol.as_deref()), (3, Some("f")));
        assert_eq!((mutated.count_mutants(), mutated.matches_source()), (1, Some(true)));
    }

    #[test]
    fn changed_removed_or_added_code_does_not_match() {
        let copy = Module::scan(COPY);
        for text in [
            "def f(): return 3",
            "",
            "def f(): return 1\ndef g(): pass",
            "def f(): return 1\nA = 1",
        ] {
            let source = Module::scan(text);
            assert_eq!(
                MutatedCopy::new(&copy, Some(&source)).matches_source(),
                Some(false),
                "{text}"
            );
        }
    }
}
