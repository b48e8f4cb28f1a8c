//! Finds the function and the branch around a mutant, from the lines above it.

use super::facts::{self, Fact};
use super::header::{self, Branch};
use super::quote::shortened;
use super::site::Site;
use crate::source::fragment::{SourceLines, Statement, TokenList, function_name};

/// How many headers are read, from the mutant's own statement outwards.
const MAX_HEADERS: usize = 8;

/// What is known of the code around a mutant.
#[derive(Default)]
pub struct Surroundings {
    pub function: Option<String>,
    /// Whether a `return` at the mutant is known to return from `function`, and not from a closure.
    pub returns_from_function: bool,
    /// Whether no other block is between the function and the mutant.
    pub is_directly_in_body: bool,
    /// What must be true to enter the nearest branch.
    pub branch: Vec<Fact>,
    /// What must be true to get past an early exit just above the mutant.
    pub guard: Vec<Fact>,
}

impl Surroundings {
    pub fn new(source: SourceLines, site: &Site) -> Self {
        let Some(line) = site.line else { return Self::default() };
        let mut found = Self {
            returns_from_function: true,
            is_directly_in_body: true,
            guard: guard(source, line).unwrap_or_default(),
            ..Self::default()
        };

        let mut statement = Statement { line, text: site.header().to_owned() };
        for _ in 0..MAX_HEADERS {
            let header = TokenList::new(&statement.text, source.language);
            if let Some(name) = function_name(&header) {
                found.add_function(&header, name);
                return found;
            }
            found.add_block(source, &statement, &header);
            let Some(outer) = source.enclosing_header(&statement) else { break };
            statement = outer;
        }
        Self { returns_from_function: false, is_directly_in_body: false, ..found }
    }

    /// Takes the function's name from the engine, which is more reliable than the search.
    pub fn use_symbol(&mut self, symbol: &str) {
        if symbol.is_empty() || is_compiler_generated(symbol) {
            return;
        }
        let name = match symbol.rsplit_once("::") {
            // The symbol is like `<impl Display for Money>::fmt`.
            Some((_, name)) if symbol.contains(' ') => name,
            _ => symbol,
        };
        let is_same_function = self.function.as_ref().is_some_and(|found| name.ends_with(found));
        self.returns_from_function &= is_same_function;
        self.function = Some(shortened(name));
    }

    /// Records the header of the function. `name` is the index of the function's name.
    fn add_function(&mut self, header: &TokenList, name: usize) {
        self.function = Some(shortened(header.text(name)));
        let rest = name + 1..header.len();

        let is_named_closure = matches!(header.text(name + 1), "=" | ":");
        let own_closures = usize::from(is_named_closure);
        if header::count_closures(header, rest.clone()) > own_closures {
            self.returns_from_function = false;
        }
        let open_blocks =
            rest.filter(|index| header.text(*index) == "{" && header.partner(*index).is_none());
        if open_blocks.count() > 1 {
            self.is_directly_in_body = false;
        }
    }

    /// Records a header that is between the mutant and its function.
    fn add_block(&mut self, source: SourceLines, statement: &Statement, header: &TokenList) {
        if header::count_closures(header, header.all()) > 0 {
            self.returns_from_function = false;
        }
        if !matches!(statement.text.trim(), "" | "{") {
            self.is_directly_in_body = false;
        }
        if self.branch.is_empty() {
            self.branch = match header::branch(header) {
                Some(Branch::When(facts)) => facts,
                Some(Branch::Else) => negated_if(source, statement.line).unwrap_or_default(),
                None => Vec::new(),
            };
        }
    }
}

/// Whether the name is like `<init>` or `lambda$0`.
fn is_compiler_generated(symbol: &str) -> bool {
    symbol.ends_with('>') || symbol.rfind('$').is_some_and(|offset| offset > 0)
}

/// What must be true to skip the `if` that comes just before the statement at a line.
fn negated_if(source: SourceLines, line: usize) -> Option<Vec<Fact>> {
    let indent = source.indent(line);
    let previous = source.code_line_above(line, indent + 1)?;
    if source.indent(previous) != indent {
        return None;
    }
    let statement = source.statement(previous);
    let header = TokenList::new(&statement.text, source.language);
    if !matches!(header::first_keyword(&header), "if" | "elif" | "elseif" | "else") {
        return None;
    }
    let (condition, _) = header::last_condition(&header)?;
    Some(facts::for_condition(&header, &condition, false))
}

/// What must be true to get past an `if` just before this line that ends in an early exit.
fn guard(source: SourceLines, line: usize) -> Option<Vec<Fact>> {
    let previous = source.lines[source.code_line_above(line, usize::MAX)?];
    let mut words = previous.split([' ', '\t', ';']);
    let exits = words.any(|word| matches!(word, "return" | "throw" | "raise" | "continue"));
    // In `if (a) { f(); } else { return; }` the exit is on the other side.
    if !exits || previous.contains("else") {
        return None;
    }
    negated_if(source, line)
}
