//! Gathers mutants by file. Each holds its whole file twice, so they are read one at a time.

use crate::operators;
use mutjury_sdk::json::{Stream, Text};
use mutjury_sdk::source::{Lines, Ruler};
use mutjury_sdk::*;
use serde::Deserialize;
use std::collections::BTreeMap;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Source<'a> {
    path: String,
    relative_path: Option<String>,
    #[serde(borrow)]
    content: Text<'a>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Mutation<'a> {
    #[serde(borrow)]
    original: Source<'a>,
    /// The new one.
    operator: String,
    /// The end of the left operand, in UTF-16 units.
    start: usize,
    status: String,
    #[serde(default)]
    test_files_to_run: Vec<String>,
}

#[derive(Default)]
pub struct Files(BTreeMap<String, File>);

impl Source<'_> {
    pub fn into_owned(self) -> Source<'static> {
        Source { content: Text(self.content.0.into_owned().into()), path: self.path, relative_path: self.relative_path }
    }

    /// The folder that Mutasaurus ran in.
    pub fn root(&self) -> Option<String> {
        Some(path::slashed(self.path.strip_suffix(self.relative_path.as_ref()?)?))
    }
}

impl Files {
    /// The file of this source, which is added if it is new.
    pub fn entry(&mut self, source: &Source) -> &mut File {
        let new = |path: &String| File { seen: Seen::Text(source.content.0.to_string()), ..File::new(path) };
        self.0.entry(path::slashed(&source.path)).or_insert_with_key(new)
    }

    pub fn read_mutants(&mut self, stream: &mut Stream) -> Result<()> {
        stream.array()?;
        while stream.next_item()? {
            let mutation: Mutation = stream.value()?;
            let misplaced = "a mutant lies outside its source; pass the file as the engine wrote it";
            self.entry(&mutation.original).mutants.push(mutation.convert().ok_or(misplaced)?);
        }
        Ok(())
    }

    pub fn count(&self, counts: impl Fn(Status) -> bool) -> u64 {
        self.0.values().flat_map(|file| &file.mutants).filter(|mutant| counts(mutant.status)).count() as u64
    }

    /// The names of the files whose mutants all have this status.
    pub fn with_only(&self, status: Status) -> Vec<String> {
        let has_only = |file: &File| !file.mutants.is_empty() && file.mutants.iter().all(|it| it.status == status);
        self.0.iter().filter(|(_, file)| has_only(file)).map(|(file, _)| path::name(file).into()).collect()
    }

    pub fn emit(self) {
        self.0.into_values().for_each(|file| emit([file]));
    }
}

impl Mutation<'_> {
    fn convert(&self) -> Option<Mutant> {
        let source = Lines::new(&self.original.content.0);
        let after_operand = byte_offset(source.text, self.start)?;
        let (distance, original) = operators::next(&source.text[after_operand..]).unzip();
        let start = after_operand + distance.unwrap_or(0);
        let mut mutant = Mutant {
            start: Some(source.position(start)),
            end: original.map(|original| source.position(start + original.len())),
            mutator: Some(operators::kind(&self.operator).into()),
            original: original.map(Into::into),
            replacement: Some(self.operator.clone()),
            ..Mutant::new(status(&self.status))
        };
        if mutant.status.is_survivor() {
            let tests = self.test_files_to_run.iter().map(|test| without_shared_folders(test, &self.original.path));
            mutant.cover(Vec::from_iter(tests));
        }
        Some(mutant)
    }
}

fn byte_offset(text: &str, utf16_offset: usize) -> Option<usize> {
    let offset = Ruler::new(text, char::len_utf16).advance(0, utf16_offset);
    (offset < text.len()).then(|| text.floor_char_boundary(offset))
}

/// A test's full path is that of the engine's machine, and of no use to a reader.
fn without_shared_folders(test: &str, source: &str) -> String {
    let (test, source) = (path::slashed(test), path::slashed(source));
    path::splits(&source).find_map(|(folder, _)| test.strip_prefix(folder)?.strip_prefix('/')).unwrap_or(&test).into()
}

fn status(name: &str) -> Status {
    match name {
        "killed" => Status::Killed,
        "timed-out" => Status::Timeout,
        "survived" => Status::Survived,
        "type-error" => Status::Unviable,
        "error" => Status::Error,
        _ => Status::Pending,
    }
}
