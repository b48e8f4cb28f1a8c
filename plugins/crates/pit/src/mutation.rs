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
    /// Older versions of PIT do not write this.
    #[serde(rename = "@numberOfTestsRun")]
    tests_run: Option<u32>,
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
    #[serde(default)]
    killing_test: String,
    /// With `fullMutationMatrix`, PIT writes this in place of `killingTest`.
    #[serde(default, deserialize_with = "first_tests")]
    killing_tests: Vec<String>,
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

    /// Returns the name of the function that the method was compiled from, without the suffixes
    /// that Kotlin adds. A constructor or an initialiser has the name of its class.
    pub fn function_name(&self) -> &str {
        let name = match self.mutated_method.trim() {
            "<init>" | "<clinit>" => last_name(&self.mutated_class),
            method => method,
        };
        name.split(['$', '-']).next().unwrap_or_default()
    }

    /// Whether the source may have no name for the method: it is an initialiser, or is in a class
    /// that the compiler made for a lambda or an anonymous object.
    pub fn may_be_nameless(&self) -> bool {
        self.mutated_method.trim().starts_with(['<', '_'])
            || without_counters(&self.mutated_class) != self.mutated_class
    }

    pub fn is_in_same_method(&self, other: &Self) -> bool {
        self.method_key() == other.method_key()
    }

    /// Moves a mutant of inlined code to the line of the call, which does not show that code.
    pub fn move_to_call(&mut self, line: u32) {
        self.line_number = line.try_into().unwrap_or(0);
        self.description = format!("{} in inlined code", self.description.trim());
    }

    pub fn is_not_started(&self) -> bool {
        self.status == "NOT_STARTED"
    }

    fn killer(&self) -> Option<&str> {
        let test = self.killing_tests.first().unwrap_or(&self.killing_test).trim();
        (!test.is_empty()).then_some(test)
    }

    /// Whether a test is named as the killer although none ran, as when PIT's history has the kill.
    pub fn is_kill_from_history(&self) -> bool {
        self.status == "KILLED" && self.tests_run == Some(0) && self.killer().is_some()
    }

    /// Whether the status is one that tests decide, although no test ran and none is named.
    pub fn lacks_test_run(&self) -> bool {
        matches!(self.status.as_str(), "KILLED" | "SURVIVED")
            && self.tests_run == Some(0)
            && self.killer().is_none()
    }

    /// Returns a key that sorts mutants in the order of the bytecode. PIT writes them in the order
    /// in which they finish, but identical mutants on one line get their ids from their order.
    pub fn sort_key(&self) -> impl Ord {
        (self.method_key(), self.index, &self.indexes.index)
    }

    fn method_key(&self) -> [(usize, &String); 3] {
        // The length comes first so that `lambda$9` sorts before `lambda$10`.
        [&self.mutated_class, &self.mutated_method, &self.method_description]
            .map(|name| (name.len(), name))
    }

    /// A result that PIT took from its history counts, although no test ran for it this time.
    pub fn to_mutant(&self, run_used_history: bool) -> Mutant {
        let is_untried = self.lacks_test_run() && !run_used_history;
        let status = if is_untried { Status::Pending } else { parse_status(&self.status) };
        let mut mutant = Mutant {
            start: Some(Position { line: self.line(), column: None }),
            mutator: Some(last_name(&self.mutator).into()),
            description: Some(without_counters(self.description.trim())),
            symbol: Some(self.symbol()),
            ..Mutant::new(status)
        };
        if mutant.status.is_survivor() {
            mutant.covered_by = self.succeeding_tests.clone();
            mutant.covered_by_count = self.tests_run.unwrap_or(0);
        } else if status == Status::Killed
            && let Some(test) = self.killer()
        {
            mutant.set_killer(test, None);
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
