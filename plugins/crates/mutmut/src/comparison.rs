//! One source file under mutmut 3. Its mutated copy holds each function once as it was (`x_f__mutmut_orig`) and once
//! for each mutant (`x_f__mutmut_7`). Most versions store no position, so that comes from the source.

use crate::change;
use mutjury_sdk::python::{Function, Module};
use mutjury_sdk::{Mutant, Status};
use std::collections::{BTreeMap, BTreeSet};

const SEPARATOR: char = 'ǁ';

type Key<'a> = (Option<&'a str>, &'a str);

/// If this is the copy's unchanged version of a function with mutants, that function's mangled name.
pub fn mutated_name<'a>(function: &Function<'a>) -> Option<&'a str> {
    function.name.strip_suffix("__mutmut_orig")
}

pub struct Comparison<'a> {
    copy: &'a Module<'a>,
    copied: BTreeMap<Key<'a>, Vec<&'a Function<'a>>>,
    /// What the copy puts before the name of a top-level function: nothing in 3.0.
    prefix: &'static str,
    source: Option<&'a Module<'a>>,
    /// For each mangled name, the line of the source at which that function stands unchanged.
    first_lines: BTreeMap<String, usize>,
}

impl<'a> Comparison<'a> {
    pub fn new(copy: &'a Module<'a>, source: Option<&'a Module<'a>>) -> Self {
        let mut copied: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for function in &copy.functions {
            copied.entry((function.class, function.name)).or_default().push(function);
        }
        let top_level = copy.functions.iter().filter(|function| function.class.is_none());
        let mut mutated = top_level.filter_map(mutated_name);
        let prefix = if mutated.all(|name| copied.contains_key(&(None, name))) { "" } else { "x_" };
        let mut comparison = Self { copy, copied, prefix, source, first_lines: BTreeMap::new() };
        // Of two definitions with one name, the last holds.
        for (source, function) in source.into_iter().flat_map(|it| it.functions.iter().map(move |f| (it, f))) {
            let mangled = comparison.mangle(function);
            if comparison.block(&mangled, "orig").is_some_and(|block| block == source.lines[function.lines.clone()]) {
                comparison.first_lines.insert(mangled, function.lines.start + 1);
            }
        }
        comparison
    }

    /// None if the copy lacks the mutant.
    pub fn mutant(&self, mangled: &str, number: &str, status: Status) -> Option<Mutant> {
        let (old, new) = (self.block(mangled, "orig")?, self.block(mangled, number)?);
        let (class, name) = self.unmangle(mangled)?;
        let symbol = class.map_or(name.into(), |class| format!("{class}.{name}"));
        let mut mutant = Mutant { symbol: Some(symbol), ..Mutant::new(status) };
        let [old, new] = [&old, &new].map(|block| block.iter().map(String::as_str).collect::<Vec<_>>());
        change::describe(&mut mutant, &old, &new, self.first_lines.get(mangled).copied());
        Some(mutant)
    }

    /// Whether the copy holds all of the source's code, and the source every function that was mutated.
    pub fn source_matches(&self) -> Option<bool> {
        let source = self.source?;
        let mut mutated = self.copy.functions.iter().filter_map(mutated_name);
        let is_copied = |function: &Function| {
            let block = &source.lines[function.lines.clone()];
            let namesakes = self.copied.get(&(function.class, function.name)).map_or(&[][..], Vec::as_slice);
            self.first_lines.contains_key(&self.mangle(function))
                || namesakes.iter().any(|copied| self.copy.lines[copied.lines.clone()] == *block)
        };
        let outer: BTreeSet<_> = self.copy.outer_lines().map(str::trim_end).collect();
        Some(
            mutated.all(|mangled| self.first_lines.contains_key(mangled))
                && source.functions.iter().all(is_copied)
                && source.outer_lines().all(|line| outer.contains(line.trim_end())),
        )
    }

    /// One version of a function in the copy, under its real name.
    fn block(&self, mangled: &str, version: &str) -> Option<Vec<String>> {
        let (class, name) = self.unmangle(mangled)?;
        let copied_name = format!("{mangled}__mutmut_{version}");
        let lines = self.copied.get(&(class, copied_name.as_str()))?.last()?.lines.clone();
        let mut block: Vec<String> = self.copy.lines[lines].iter().map(|line| line.to_string()).collect();
        block[0] = block[0].replacen(&copied_name, name, 1);
        Some(block)
    }

    fn mangle(&self, function: &Function) -> String {
        match function.class {
            Some(class) => format!("x{SEPARATOR}{class}{SEPARATOR}{}", function.name),
            None => format!("{}{}", self.prefix, function.name),
        }
    }

    fn unmangle<'m>(&self, mangled: &'m str) -> Option<Key<'m>> {
        match mangled.split(SEPARATOR).collect::<Vec<_>>()[..] {
            [_, class, name] => Some((Some(class), name)),
            _ => Some((None, mangled.strip_prefix(self.prefix)?)),
        }
    }
}
