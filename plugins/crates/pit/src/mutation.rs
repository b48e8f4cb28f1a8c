//! One of PIT's mutations, which is a change to bytecode.

use mutjury_sdk::{Mutant, Position, Status, path};

#[derive(Default)]
pub struct BytecodeMutation {
    pub status: String,
    /// Older versions of PIT do not write this.
    pub tests_run: Option<u32>,
    /// The name of the source file, without its folder.
    pub source_file: String,
    pub class: String,
    pub method: String,
    /// The types of the method's parameters and of its result, as the JVM writes them.
    pub signature: String,
    pub line: Option<i32>,
    pub mutator: String,
    /// The positions of the mutated instructions in the method.
    pub indexes: Vec<u32>,
    pub description: String,
    /// The first few tests that cover the mutant.
    pub covering_tests: Vec<String>,
    /// Empty if no test is named.
    pub killer: String,
    /// Whether `line` is that of a call, and the mutated code was inlined there.
    pub is_moved: bool,
}

impl BytecodeMutation {
    /// Returns the class's package, with `/` between its names.
    pub fn package(&self) -> String {
        self.class.rsplit_once('.').map_or("", |(package, _)| package).replace('.', "/")
    }

    /// Returns the end of the source file's path, assuming that its folders follow its package.
    pub fn path_suffix(&self) -> String {
        path::join(&self.package(), path::file_name(&self.source_file))
    }

    /// Returns the line, or 0 if PIT does not know it.
    pub fn line(&self) -> u32 {
        self.line.unwrap_or(0).try_into().unwrap_or(0)
    }

    /// Returns the name in a listing, which says what PIT must try to give this mutant a result.
    pub fn name(&self) -> String {
        if self.is_moved {
            format!("{} {}", self.line(), self.method)
        } else {
            self.line().to_string()
        }
    }

    /// Returns the method's name as the source has it. Returns `None` for a constructor, a lambda
    /// or any other method whose name the compiler generated.
    pub fn method_name_in_source(&self) -> Option<&str> {
        let name = self.method.as_str();
        let is_identifier = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        is_identifier.then_some(name)
    }

    /// Whether Kotlin copied the class from an inline function. Such a class has the caller's
    /// package but the file name of the inline function, which is usually in a library.
    pub fn is_inlined(&self) -> bool {
        self.class.contains("$$inlined$")
    }

    /// Returns the name of the function that the method was compiled from, without the suffixes
    /// that Kotlin adds. A constructor or an initialiser has the name of its class.
    pub fn function_name(&self) -> &str {
        let name = match self.method.as_str() {
            "<init>" | "<clinit>" => last_name(&self.class),
            method => method,
        };
        name.split(['$', '-']).next().unwrap_or_default()
    }

    /// Whether the source may have no name for the method: it is an initialiser, or is in a class
    /// that the compiler made for a lambda or an anonymous object.
    pub fn may_be_nameless(&self) -> bool {
        self.method.starts_with(['<', '_']) || without_counters(&self.class) != self.class
    }

    pub fn is_in_same_method(&self, other: &Self) -> bool {
        self.method_key() == other.method_key()
    }

    /// Moves a mutant of inlined code to the line of the call, which does not show that code.
    pub fn move_to_call(&mut self, line: u32) {
        self.line = line.try_into().ok();
        self.is_moved = true;
        self.description = format!("{} in inlined code", self.description);
    }

    /// Whether a test is named as the killer although none ran, as when PIT's history has the kill.
    pub fn is_kill_from_history(&self) -> bool {
        self.status == "KILLED" && self.tests_run == Some(0) && !self.killer.is_empty()
    }

    /// Whether the status is one that tests decide, although no test ran and none is named.
    pub fn lacks_test_run(&self) -> bool {
        matches!(self.status.as_str(), "KILLED" | "SURVIVED")
            && self.tests_run == Some(0)
            && self.killer.is_empty()
    }

    /// Returns a key that sorts mutants in the order of the bytecode. PIT writes them in the order
    /// in which they finish, but identical mutants on one line get their ids from their order.
    pub fn sort_key(&self) -> impl Ord {
        (self.method_key(), &self.indexes)
    }

    /// Returns what tells this mutation from all others.
    pub fn identity(&self) -> impl Ord {
        (self.sort_key(), &self.mutator)
    }

    fn method_key(&self) -> [(usize, &String); 3] {
        // The length comes first so that `lambda$9` sorts before `lambda$10`.
        [&self.class, &self.method, &self.signature].map(|name| (name.len(), name))
    }

    pub fn status(&self) -> Status {
        match self.status.as_str() {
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

    pub fn to_mutant(&self, status: Status) -> Mutant {
        let mut mutant = Mutant {
            start: Some(Position { line: self.line(), column: None }),
            mutator: Some(last_name(&self.mutator).into()),
            description: Some(without_counters(&self.description)),
            symbol: Some(self.symbol()),
            ..Mutant::new(status)
        };
        if mutant.status.is_survivor() {
            mutant.covered_by = self.covering_tests.clone();
            mutant.covered_by_count = self.tests_run.unwrap_or(0);
        } else if status == Status::Killed && !self.killer.is_empty() {
            mutant.set_killer(&self.killer, None);
        }
        mutant
    }

    /// Returns a name such as `Outer.Inner.method`. A lambda counts as the method that contains it.
    fn symbol(&self) -> String {
        let class = without_counters(last_name(&self.class)).replace('$', ".");
        match self.method.trim_start_matches("lambda$").split('$').next() {
            None | Some("" | "<init>" | "<clinit>" | "new" | "static") => class,
            Some(method) => format!("{class}.{method}"),
        }
    }
}

/// Removes the package from the name of a class.
fn last_name(qualified_name: &str) -> &str {
    qualified_name.rsplit('.').next().unwrap_or_default()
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counters_are_removed_and_names_are_kept() {
        assert_eq!(without_counters("Outer$1$2Local$Inner"), "Outer$Local$Inner");
        assert_eq!(without_counters("null for A::lambda$f$12"), "null for A::lambda$f");
    }
}
