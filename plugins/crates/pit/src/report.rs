//! Reads a `mutations.xml`. The report contains neither the source nor any totals.

use crate::mutation::BytecodeMutation;
use crate::{inline_code, operators};
use mutjury_sdk::code::{self, Dialect, Token};
use mutjury_sdk::source::{self, LineIndex};
use mutjury_sdk::{File, Result, Run, Seen, declare, emit, input, path, short_list};
use quick_xml::{DeError, Error, Reader, de::Deserializer, events::Event};
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Deserialize)]
struct MutationsElement {
    #[serde(default)]
    mutation: Vec<BytecodeMutation>,
}

/// Recognises a report by its root element. A file that is cut off before that element is
/// recognised by its name.
pub fn is_report(file: &str) -> bool {
    let head = input::head(file);
    let mut reader = Reader::from_str(&head);
    loop {
        match reader.read_event() {
            Ok(Event::Start(root) | Event::Empty(root)) => {
                return head.trim_start().starts_with('<') && root.name().as_ref() == "mutations";
            }
            Ok(Event::Eof) | Err(_) => return path::file_name(file) == "mutations.xml",
            Ok(_) => {}
        }
    }
}

/// Reads a report and emits its mutants.
pub fn read(file: &str) -> Result<Run> {
    let mutations = parse_xml(file)?;
    let used_history = mutations.iter().any(BytecodeMutation::is_kill_from_history);
    let mut run = describe_run(&mutations, used_history);
    let mut files: BTreeMap<String, Vec<BytecodeMutation>> = BTreeMap::new();
    let mut inlined_from = BTreeSet::new();
    for mutation in mutations {
        if mutation.is_inlined() {
            inlined_from.insert(mutation.source_file);
        } else {
            files.entry(mutation.path_suffix()).or_default().push(mutation);
        }
    }

    declare(files.keys());
    for (path_suffix, mut mutations) in files {
        mutations.sort_by(|left, right| left.sort_key().cmp(&right.sort_key()));
        emit([convert_file(&path_suffix, &mut mutations, used_history)]);
    }
    if !inlined_from.is_empty() {
        let names: Vec<_> = inlined_from.into_iter().collect();
        let message = format!(
            "mutants of the classes that Kotlin copied from inline functions in {} are left out; \
             see PIT's own report for them",
            short_list(&names)
        );
        run.warn("inlined", message);
    }
    Ok(run)
}

fn describe_run(mutations: &[BytecodeMutation], used_history: bool) -> Run {
    let mut run = Run::default();
    if mutations.iter().any(BytecodeMutation::is_not_started) {
        run.explain_pending("PIT listed mutants that it did not start; run it without `dryRun`");
    }
    if used_history {
        run.warn(
            "history",
            "some results come from no test of this run, so PIT probably took them from its \
             history, which misses changes to other classes; to try every mutant, turn history off",
        );
    } else if mutations.iter().any(BytecodeMutation::lacks_test_run) {
        run.explain_pending(
            "PIT ran no test for some covered mutants; turn its history off, and check that its \
             test plugin can run the covering tests",
        );
    }
    run
}

fn parse_xml(file: &str) -> Result<Vec<BytecodeMutation>> {
    let mut xml = Deserializer::from_reader(input::xml(file)?);
    let root = MutationsElement::deserialize(&mut xml).map_err(|error| match error {
        // An error from the input is a complete message already.
        DeError::InvalidXml(Error::Io(cause)) => cause.to_string(),
        error => damage_message(&error.to_string()),
    })?;
    if !xml.is_empty() {
        let is_white_space = String::deserialize(&mut xml).is_ok_and(|text| text.trim().is_empty());
        if !is_white_space || !xml.is_empty() {
            return Err(damage_message("text follows the document"));
        }
    }
    Ok(root.mutation)
}

fn damage_message(cause: &str) -> String {
    format!(
        "the XML is cut off or malformed ({cause}); \
         run PIT again, and wait for it to finish before you copy the file"
    )
}

fn convert_file(path_suffix: &str, mutations: &mut [BytecodeMutation], used_history: bool) -> File {
    let convert = |mutations: &[BytecodeMutation]| File {
        mutants: mutations.iter().map(|mutation| mutation.to_mutant(used_history)).collect(),
        ..File::new(path_suffix)
    };
    let Some(text) = source::read(path_suffix) else { return convert(mutations) };
    let lines = LineIndex::new(&text);
    let tokens = code::tokens(&text, Dialect::Jvm);

    let fits_code = if path_suffix.ends_with(".java") {
        are_on_code_lines(mutations, &lines, &tokens) && methods_exist(mutations, &tokens)
    } else {
        inline_code::place(mutations, &lines, &tokens)
    };
    let has_changed = !fits_code || package_as_path(&tokens) != path::parent(path_suffix);
    let mut file = convert(mutations);
    // These checks are too weak to prove a match, so a file that passes them stays `Unknown`.
    if has_changed {
        file.seen = Seen::Differs;
    } else {
        operators::locate(&mut file.mutants, &lines);
    }
    file
}

/// Returns the package that a file declares, with `/` between its names.
fn package_as_path(tokens: &[Token]) -> String {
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
            assert_eq!(package_as_path(&code::tokens(source, Dialect::Jvm)), "a/in", "{source}");
        }
    }
}
