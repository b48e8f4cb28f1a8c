//! Converts the mutations of one source file, and compares them with that file.

use crate::mutation::BytecodeMutation;
use crate::{inline_code, operators};
use mutjury_sdk::code::{self, Dialect, Token};
use mutjury_sdk::source::{self, LineIndex};
use mutjury_sdk::{File, Mutant, Seen, Status};
use std::collections::BTreeSet;

/// What the mutations were read from.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Results,
    /// Results of which PIT took some from its history. Those count, although no test ran for them.
    ResultsWithHistory,
    Listing,
}

/// `path` is the one that was declared to the host, which may be only the end of the real path.
pub fn convert(path: &str, mutations: &mut [BytecodeMutation], purpose: Purpose) -> File {
    mutations.sort_by(|left, right| left.sort_key().cmp(&right.sort_key()));
    let to_file = |mutations: &[BytecodeMutation]| File {
        mutants: mutations.iter().map(|mutation| to_mutant(mutation, purpose)).collect(),
        ..File::new(path)
    };
    let Some(text) = source::read(path) else { return to_file(mutations) };
    let lines = LineIndex::new(&text);
    let tokens = code::tokens(&text, Dialect::Jvm);

    let fits_code = if path.ends_with(".java") {
        are_on_code_lines(mutations, &lines, &tokens) && methods_exist(mutations, &tokens)
    } else {
        inline_code::place(mutations, &lines, &tokens)
    };
    let is_in_package =
        |mutation: &BytecodeMutation| mutation.package() == declared_package(&tokens);
    let mut file = to_file(mutations);
    // These checks are too weak to prove a match, so a file that passes them stays `Unknown`.
    if fits_code && mutations.first().is_none_or(is_in_package) {
        operators::locate(&mut file.mutants, &lines);
    } else {
        file.seen = Seen::Differs;
    }
    file
}

fn to_mutant(mutation: &BytecodeMutation, purpose: Purpose) -> Mutant {
    let is_untried = match purpose {
        Purpose::Results => mutation.lacks_test_run(),
        Purpose::ResultsWithHistory => false,
        Purpose::Listing => true,
    };
    let mut mutant =
        mutation.to_mutant(if is_untried { Status::Pending } else { mutation.status() });
    if purpose == Purpose::Listing {
        mutant.set_name(mutation.name());
    }
    mutant
}

/// Returns the package that a file declares, with `/` between its names.
pub fn package_as_path(text: &str) -> String {
    declared_package(&code::tokens(text, Dialect::Jvm))
}

fn declared_package(tokens: &[Token]) -> String {
    let mut names = Vec::new();
    for token in tokens.iter().skip_while(|token| token.text != "package").skip(1) {
        if token.text == ";" || token.starts_line {
            break;
        }
        if token.text != "." {
            names.push(token.text.trim_matches('`'));
        }
    }
    names.join("/")
}

fn are_on_code_lines(mutations: &[BytecodeMutation], source: &LineIndex, tokens: &[Token]) -> bool {
    let code_lines = code::lines_with_code(source, tokens);
    // Generated code is attributed to line 0 or 1, whatever is there.
    mutations.iter().all(|mutation| mutation.line() <= 1 || code_lines.contains(&mutation.line()))
}

/// Whether the source still names each mutated method. This cannot be checked for records, enums
/// and classes that use Lombok, because those have generated methods.
fn methods_exist(mutations: &[BytecodeMutation], tokens: &[Token]) -> bool {
    let words: BTreeSet<_> = tokens.iter().map(|token| token.text).collect();
    if ["record", "enum", "lombok"].iter().any(|word| words.contains(word)) {
        return true;
    }
    let mut methods = mutations.iter().filter_map(BytecodeMutation::method_name_in_source);
    methods.all(|method| words.contains(method))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_package_ends_at_a_semicolon_or_with_its_line() {
        for source in ["// package x\npackage a.in; class B {}", "package a.`in`\nclass B"] {
            assert_eq!(package_as_path(source), "a/in", "{source}");
        }
    }
}
