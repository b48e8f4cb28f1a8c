//! Reads the `<mutation>` elements of a `mutations.xml`, one at a time.

use crate::mutation::BytecodeMutation;
use mutjury_sdk::{Result, input};
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Error, Reader};

/// All the tests of a full mutation matrix would take too much memory.
const MAX_TESTS_KEPT: usize = 3;

pub fn for_each_mutation(file: &str, mut take: impl FnMut(BytecodeMutation)) -> Result<()> {
    let mut reader = Reader::from_reader(input::xml(file)?);
    reader.config_mut().expand_empty_elements = true;
    let mut buffer = Vec::new();
    let (mut depth, mut has_ended) = (0, false);
    let mut mutation = None;
    // The text since the last tag.
    let mut text = String::new();
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer).map_err(read_error)? {
            Event::Start(_) if has_ended => return Err(damaged("text follows the document")),
            Event::Start(tag) => {
                depth += 1;
                text.clear();
                if depth == 2 && tag.name().as_ref() == "mutation" {
                    mutation = Some(from_attributes(&tag)?);
                }
            }
            Event::End(tag) => {
                depth -= 1;
                has_ended = depth == 0;
                if depth == 1 {
                    mutation.take().map(checked).transpose()?.into_iter().for_each(&mut take);
                } else if let Some(mutation) = &mut mutation {
                    set_field(mutation, tag.name().as_ref(), text.trim())?;
                }
                text.clear();
            }
            Event::Text(part) => text.push_str(&part),
            Event::CData(part) => text.push_str(&part),
            Event::GeneralRef(name) => match name.resolve_char_ref().map_err(read_error)? {
                Some(character) => text.push(character),
                None => text.push_str(
                    resolve_predefined_entity(&name).ok_or_else(|| damaged("unknown entity"))?,
                ),
            },
            Event::Eof if !has_ended => return Err(damaged("it ends before `</mutations>`")),
            Event::Eof if !text.trim().is_empty() => {
                return Err(damaged("text follows the document"));
            }
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

/// The attribute `detected` is not used, because it is true for mutants that never ran.
fn from_attributes(tag: &BytesStart) -> Result<BytecodeMutation> {
    let mut mutation = BytecodeMutation::default();
    for attribute in tag.attributes() {
        let attribute = attribute.map_err(|error| damaged(&error.to_string()))?;
        match attribute.key.as_ref() {
            "status" => mutation.status = attribute.value.trim().into(),
            "numberOfTestsRun" => mutation.tests_run = Some(number(&attribute.value)?),
            _ => {}
        }
    }
    Ok(mutation)
}

fn set_field(mutation: &mut BytecodeMutation, element: &str, text: &str) -> Result<()> {
    let tests = || text.split('|').map(str::trim).filter(|test| !test.is_empty());
    match element {
        "sourceFile" => mutation.source_file = text.into(),
        "mutatedClass" => mutation.class = text.into(),
        "mutatedMethod" => mutation.method = text.into(),
        "methodDescription" => mutation.signature = text.into(),
        "lineNumber" => mutation.line = Some(number(text)?),
        "mutator" => mutation.mutator = text.into(),
        // Newer versions of PIT may write several, inside `indexes`.
        "index" => mutation.indexes.push(number(text)?),
        "description" => mutation.description = text.into(),
        "killingTest" => mutation.killer = text.into(),
        // PIT writes these two only with `fullMutationMatrix`. The tests that pass for a survivor
        // are those that cover it.
        "killingTests" => mutation.killer = tests().next().unwrap_or_default().into(),
        "succeedingTests" => {
            mutation.covering_tests = tests().take(MAX_TESTS_KEPT).map(Into::into).collect();
        }
        _ => {}
    }
    Ok(())
}

fn checked(mutation: BytecodeMutation) -> Result<BytecodeMutation> {
    let required = [
        ("status", mutation.status.is_empty()),
        ("sourceFile", mutation.source_file.is_empty()),
        ("mutatedClass", mutation.class.is_empty()),
        ("mutatedMethod", mutation.method.is_empty()),
        ("lineNumber", mutation.line.is_none()),
        ("mutator", mutation.mutator.is_empty()),
    ];
    match required.into_iter().find(|(_, is_missing)| *is_missing) {
        Some((name, _)) => Err(damaged(&format!("a mutation has no `{name}`"))),
        None => Ok(mutation),
    }
}

fn number<T: std::str::FromStr>(text: &str) -> Result<T> {
    text.trim().parse().map_err(|_| damaged(&format!("`{text}` is not a valid number")))
}

fn read_error(error: Error) -> String {
    match error {
        // An error from the input is a complete message already.
        Error::Io(cause) => cause.to_string(),
        error => damaged(&error.to_string()),
    }
}

fn damaged(cause: &str) -> String {
    format!(
        "the XML is cut off or malformed ({cause}); \
         run PIT again, and wait for it to finish before you copy the file"
    )
}
