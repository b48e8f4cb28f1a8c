//! Converts one `<mutation>` element, which describes a change to bytecode.

use mutjury_sdk::{Mutant, Position, Status, path};
use serde::{Deserialize, Deserializer};

/// All the tests of a full mutation matrix would take too much memory.
const MAX_TESTS_KEPT: usize = 3;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BytecodeMutation {
    /// The attribute `detected` is not used, because it is true for mutants that never ran.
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
    /// Older versions of PIT write this in place of `indexes`.
    index: Option<u32>,
    #[serde(default)]
    indexes: Indexes,
    #[serde(default)]
    description: String,
    /// PIT lists the passing tests only with `fullMutationMatrix`. For a survivor, those are the
    /// tests that cover it.
    #[serde(default, deserialize_with = "first_tests")]
    succeeding_tests: Vec<String>,
}

#[derive(Deserialize, Default)]
struct Indexes {
    #[serde(default)]
    index: Vec<u32>,
}

fn first_tests<'de, D: Deserializer<'de>>(xml: D) -> Result<Vec<String>, D::Error> {
    let list = String::deserialize(xml)?;
    let tests = list.split('|').map(str::trim).filter(|test| !test.is_empty());
    Ok(tests.take(MAX_TESTS_KEPT).map(Into::into).collect())
}

impl BytecodeMutation {
    /// Returns the end of the source file's path, assuming that its folders follow its package.
    pub fn path_suffix(&self) -> String {
        let package = self.mutated_class.trim().rsplit_once('.').map_or("", |(package, _)| package);
        path::join(&package.replace('.', "/"), path::file_name(self.source_file.trim()))
    }

    /// Returns the line, or 0 if PIT does not know it.
    pub fn line(&self) -> u32 {
        self.line_number.try_into().unwrap_or(0)
    }

    /// Returns the method's name as the source has it. Returns `None` for a constructor, a lambda
    /// or any other method whose name the compiler generated.
    pub fn method_name_in_source(&self) -> Option<&str> {
        let name = self.mutated_method.trim();
        let is_identifier = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        is_identifier.then_some(name)
    }

    /// Whether Kotlin copied the class from an inline function. Such a class has the caller's
    /// package but the file name of the inline function, which is usually in a library.
    pub fn is_inlined(&self) -> bool {
        self.mutated_class.contains("$$inlined$")
    }

    /// Returns a key that sorts mutants in the order of the bytecode. PIT writes them in the order
    /// in which they finish, but identical mutants on one line get their ids from their order.
    pub fn sort_key(&self) -> impl Ord {
        // The length comes first so that `lambda$9` sorts before `lambda$10`.
        let names = [&self.mutated_class, &self.mutated_method, &self.method_description]
            .map(|name| (name.len(), name));
        (names, self.index, &self.indexes.index)
    }

    pub fn to_mutant(&self) -> Mutant {
        let mut mutant = Mutant {
            start: Some(Position { line: self.line(), column: None }),
            mutator: Some(last_name(&self.mutator).into()),
            description: Some(without_counters(self.description.trim())),
            symbol: Some(self.symbol()),
            ..Mutant::new(parse_status(&self.status))
        };
        if mutant.status.is_survivor() {
            mutant.covered_by = self.succeeding_tests.clone();
            mutant.covered_by_count = self.tests_run;
        }
        mutant
    }

    /// Returns a name such as `Outer.Inner.method`. A lambda counts as the method that contains it.
    fn symbol(&self) -> String {
        let class = without_counters(last_name(&self.mutated_class)).replace('$', ".");
        match self.mutated_method.trim().trim_start_matches("lambda$").split('$').next() {
            None | Some("" | "<init>" | "<clinit>" | "new" | "static") => class,
            Some(method) => format!("{class}.{method}"),
        }
    }
}

/// Removes the package from the name of a class.
fn last_name(qualified_name: &str) -> &str {
    qualified_name.trim().rsplit('.').next().unwrap_or_default()
}

/// Removes counters such as `$1`. The compiler numbers the lambdas and anonymous classes of a file
/// in order, so an unrelated edit above one can change its number.
fn without_counters(text: &str) -> String {
    let mut parts = text.split('$');
    let mut result = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let after_counter = part.trim_start_matches(|character: char| character.is_ascii_digit());
        if after_counter.starts_with(char::is_alphabetic) {
            result.push('$');
        }
        result.push_str(after_counter);
    }
    result
}

fn parse_status(name: &str) -> Status {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counters_are_removed_and_names_are_kept() {
        assert_eq!(without_counters("Outer$1$2Local$Inner"), "Outer$Local$Inner");
        assert_eq!(without_counters("null for A::lambda$f$12"), "null for A::lambda$f");
    }
}
