//! One `<mutation>`, which is about bytecode.

use mutjury_sdk::*;
use serde::{Deserialize, Deserializer};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Mutation {
    /// `detected` is no use: it is true for mutants that never ran.
    #[serde(rename = "@status")]
    status: String,
    #[serde(rename = "@numberOfTestsRun", default)]
    tests_run: u32,
    pub source_file: String,
    mutated_class: String,
    mutated_method: String,
    #[serde(default)]
    method_description: String,
    line_number: i32,
    mutator: String,
    /// Before `indexes` took its place.
    index: Option<u32>,
    #[serde(default)]
    indexes: Indexes,
    #[serde(default)]
    description: String,
    /// With `fullMutationMatrix`. For a survivor, these are all that reach it.
    #[serde(default, deserialize_with = "first_tests")]
    succeeding_tests: Vec<String>,
}

#[derive(Deserialize, Default)]
struct Indexes {
    #[serde(default)]
    index: Vec<u32>,
}

/// A full matrix is too large to hold.
fn first_tests<'de, D: Deserializer<'de>>(xml: D) -> Result<Vec<String>, D::Error> {
    let tests = String::deserialize(xml)?;
    Ok(tests.split('|').map(str::trim).filter(|test| !test.is_empty()).take(3).map(Into::into).collect())
}

impl Mutation {
    /// The end of its file's path, if folders follow packages.
    pub fn suffix(&self) -> String {
        let package = self.mutated_class.trim().rsplit_once('.').map_or("", |(package, _)| package);
        path::join(&package.replace('.', "/"), path::name(self.source_file.trim()))
    }

    pub fn line(&self) -> u32 {
        self.line_number.try_into().unwrap_or(0)
    }

    /// None for a constructor, a lambda, or another whose name the compiler made up.
    pub fn written_method(&self) -> Option<&str> {
        Some(self.mutated_method.trim()).filter(|name| name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_'))
    }

    /// Such a class names the inline function's file, which is mostly a library's, under the caller's package.
    pub fn is_inlined(&self) -> bool {
        self.mutated_class.contains("$$inlined$")
    }

    /// PIT writes in order of completion. Twins on one line keep their ids by their order in the bytecode.
    pub fn order(&self) -> impl Ord {
        // Of two numbered names, the shorter has the lower number.
        let names = [&self.mutated_class, &self.mutated_method, &self.method_description].map(|it| (it.len(), it));
        (names, self.index, &self.indexes.index)
    }

    pub fn mutant(&self) -> Mutant {
        let mut mutant = Mutant {
            start: Some(Position { line: self.line(), column: None }),
            mutator: self.mutator.trim().rsplit('.').next().map(Into::into),
            description: Some(without_counters(self.description.trim())),
            symbol: Some(self.symbol()),
            ..Mutant::new(status(&self.status))
        };
        if mutant.status.is_survivor() {
            (mutant.covered_by, mutant.covered_by_count) = (self.succeeding_tests.clone(), self.tests_run);
        }
        mutant
    }

    /// `Outer.Inner.method`, where a lambda counts as the method that holds it.
    fn symbol(&self) -> String {
        let class =
            without_counters(self.mutated_class.trim().rsplit('.').next().unwrap_or_default()).replace('$', ".");
        match self.mutated_method.trim().trim_start_matches("lambda$").split('$').next() {
            None | Some("" | "<init>" | "<clinit>" | "new" | "static") => class,
            Some(method) => format!("{class}.{method}"),
        }
    }
}

/// The compiler numbers lambdas and anonymous classes through a file, so the numbers shift with every edit above.
fn without_counters(text: &str) -> String {
    let mut parts = text.split('$');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |kept, part| match part.trim_start_matches(|letter: char| letter.is_ascii_digit()) {
        rest if rest.starts_with(char::is_alphabetic) => format!("{kept}${rest}"),
        rest => kept + rest,
    })
}

fn status(name: &str) -> Status {
    match name {
        "KILLED" => Status::Killed,
        "TIMED_OUT" => Status::Timeout,
        "SURVIVED" => Status::Survived,
        "NO_COVERAGE" => Status::NoCoverage,
        "NON_VIABLE" => Status::Unviable,
        "MEMORY_ERROR" | "RUN_ERROR" => Status::Error,
        "EQUIVALENT" => Status::Ignored,
        _ => Status::Pending,
    }
}
