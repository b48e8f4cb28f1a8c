//! A whole `mutations.xml`. It keeps no source and no totals.

use crate::{mutation::Mutation, operators};
use mutjury_sdk::code::{self, Dialect, Token};
use mutjury_sdk::{source::Lines, *};
use quick_xml::{DeError, Error, Reader, de::Deserializer, events::Event};
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Deserialize)]
struct Mutations {
    #[serde(default)]
    mutation: Vec<Mutation>,
}

/// By its root element or, if it breaks off before that, by its name.
pub fn is_report(file: &str) -> bool {
    let head = input::head(file);
    let mut reader = Reader::from_str(&head);
    loop {
        match reader.read_event() {
            Ok(Event::Start(root) | Event::Empty(root)) => {
                return head.trim_start().starts_with('<') && root.name().as_ref() == "mutations";
            }
            Ok(Event::Eof) | Err(_) => return path::name(file) == "mutations.xml",
            Ok(_) => {}
        }
    }
}

pub fn read(file: &str) -> Result<Run> {
    let (inlined, mut mutations): (Vec<_>, Vec<_>) = parse(file)?.into_iter().partition(Mutation::is_inlined);
    mutations.sort_by(|one, other| one.order().cmp(&other.order()));
    let mut files: BTreeMap<String, Vec<Mutation>> = BTreeMap::new();
    mutations.into_iter().for_each(|mutation| files.entry(mutation.suffix()).or_default().push(mutation));

    declare(&Vec::from_iter(files.keys().cloned()));
    files.iter().for_each(|(suffix, mutations)| emit([convert(suffix, mutations)]));
    let mut run = Run::default();
    let origins = Vec::from_iter(BTreeSet::from_iter(inlined.into_iter().map(|mutation| mutation.source_file)));
    run.warn_of("inlined", "mutants of classes that Kotlin copied from inline functions are left out", &origins);
    Ok(run)
}

fn parse(file: &str) -> Result<Vec<Mutation>> {
    let damaged = |cause: String| {
        format!("the XML is cut off or malformed ({cause}); run PIT again, and keep the file only after it has ended")
    };
    let mut xml = Deserializer::from_reader(input::markup(file)?);
    let report = Mutations::deserialize(&mut xml).map_err(|error| match error {
        DeError::InvalidXml(Error::Io(cause)) => cause.to_string(),
        error => damaged(error.to_string()),
    })?;
    let ends = xml.is_empty() || (String::deserialize(&mut xml).is_ok_and(|it| it.trim().is_empty()) && xml.is_empty());
    if ends { Ok(report.mutation) } else { Err(damaged("text follows the document".into())) }
}

fn convert(suffix: &str, mutations: &[Mutation]) -> File {
    let mut file = File { mutants: mutations.iter().map(Mutation::mutant).collect(), ..File::new(suffix) };
    let Some(text) = source::read(suffix) else { return file };
    let (lines, tokens) = (Lines::new(&text), code::tokens(&text, Dialect::Jvm));
    let has_moved = suffix.ends_with(".java")
        && !(stand_on_code(mutations, &lines, &tokens) && keep_their_methods(mutations, &tokens));
    // So little can be checked that finding no fault does not make a match.
    if has_moved || package(&tokens) != path::parent(suffix) {
        file.seen = Seen::Differs;
    } else {
        operators::locate(&mut file.mutants, &lines);
    }
    file
}

/// With `/` between its names.
fn package(tokens: &[Token]) -> String {
    let rest = tokens.iter().skip_while(|token| token.text != "package").skip(1);
    let names = rest.take_while(|token| token.text != ";" && !token.starts_line).filter(|token| token.text != ".");
    Vec::from_iter(names.map(|name| name.text.trim_matches('`'))).join("/")
}

/// Not for Kotlin, which numbers the lines of inlined code from the end of the file on.
fn stand_on_code(mutations: &[Mutation], source: &Lines, tokens: &[Token]) -> bool {
    let code = code::lines_with_code(source, tokens);
    // Generated code is put on line 0 or 1, whatever stands there.
    mutations.iter().all(|mutation| mutation.line() <= 1 || code.contains(&mutation.line()))
}

/// Not where methods are generated: for records, enums, and by annotations such as Lombok's.
fn keep_their_methods(mutations: &[Mutation], tokens: &[Token]) -> bool {
    let words: BTreeSet<_> = tokens.iter().map(|token| token.text).collect();
    ["record", "enum", "lombok"].iter().any(|word| words.contains(word))
        || mutations.iter().filter_map(Mutation::written_method).all(|method| words.contains(method))
}
