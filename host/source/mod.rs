//! Reads source code, and tells what a change did to code and to tests.
//!
//! tree-sitter parses a file, and the language's query in `queries/` says which role each node
//! has. The result is an [`Outline`], from which every question is answered in the same way for all
//! languages. A file that has no outline gets the safe answer to each question.
//!
//! The noise rules and the hints need single expressions, and read those through [`parsed`].

mod code_changes;
mod doctests;
mod fragment;
mod functions;
mod highlight;
mod languages;
mod lazy_regex;
mod markers;
mod moved_lines;
mod mutability;
mod outline;
mod parse;
pub mod parsed;
mod query;
mod roles;
mod syntax_tree;
mod test_changes;
mod test_files;
mod test_statements;
#[cfg(test)]
mod tests;
mod token_diff;

pub use code_changes::{ChangedSource, CodeChange, code_changes};
pub use doctests::has_lost_example;
pub use fragment::{function_at, shortened_to};
pub use functions::FunctionOutline;
pub use highlight::{Highlight, highlights};
pub use languages::{allows_inline_tests, may_have_inline_tests};
pub use markers::{MarkerEffect, Markers};
pub use moved_lines::moved_lines;
pub use mutability::MutationRules;
pub use outline::{FileVersion, Outline};
pub use parse::Detail;
pub use test_changes::{EditedCases, TestChange, test_change};
pub use test_files::{PackageTests, declared_test_paths, may_be_declared_test};
pub use test_statements::TestExtent;
