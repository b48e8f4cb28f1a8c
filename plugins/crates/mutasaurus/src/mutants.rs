//! Collects mutants by file. Each mutant contains its complete file twice, so they are read one at
//! a time.

use crate::operators;
use mutjury_sdk::json::{LossyStr, Stream};
use mutjury_sdk::source::{LineIndex, OffsetMap};
use mutjury_sdk::{File, Mutant, Result, Seen, Status, emit, path};
use serde::Deserialize;
use std::collections::BTreeMap;

/// A source file as it was during the run.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SourceFile<'a> {
    path: String,
    relative_path: Option<String>,
    #[serde(borrow)]
    content: LossyStr<'a>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct OperatorMutation<'a> {
    #[serde(borrow)]
    original: SourceFile<'a>,
    /// The operator that replaces the original one.
    operator: String,
    /// The offset of the end of the left operand, in UTF-16 units.
    start: usize,
    status: String,
    #[serde(default)]
    test_files_to_run: Vec<String>,
}

impl SourceFile<'_> {
    pub fn into_owned(self) -> SourceFile<'static> {
        SourceFile {
            path: self.path,
            relative_path: self.relative_path,
            content: LossyStr(String::from(self.content).into()),
        }
    }

    /// Returns the folder that Mutasaurus ran in, if the report shows it.
    pub fn project_root(&self) -> Option<String> {
        let root = self.path.strip_suffix(self.relative_path.as_ref()?)?;
        Some(path::with_forward_slashes(root))
    }
}

/// The files of a report, with the mutants that have been read so far.
#[derive(Default)]
pub struct FilesByPath(BTreeMap<String, File>);

impl FilesByPath {
    pub fn get_or_insert(&mut self, source: &SourceFile) -> &mut File {
        self.0.entry(path::with_forward_slashes(&source.path)).or_insert_with_key(|path| File {
            seen: Seen::Text(source.content.to_string()),
            ..File::new(path)
        })
    }

    /// Reads the array of mutants that is next in the stream.
    pub fn read_mutants(&mut self, stream: &mut Stream) -> Result<()> {
        stream.begin_array()?;
        while stream.next_item()? {
            let mutation: OperatorMutation = stream.value()?;
            let mutant = mutation.to_mutant().ok_or(
                "a mutant's position is outside its source; pass the file as the engine wrote it",
            )?;
            self.get_or_insert(&mutation.original).mutants.push(mutant);
        }
        Ok(())
    }

    pub fn count_all(&self) -> u64 {
        self.0.values().map(|file| file.mutants.len() as u64).sum()
    }

    pub fn count(&self, status: Status) -> u64 {
        let mutants = self.0.values().flat_map(|file| &file.mutants);
        mutants.filter(|mutant| mutant.status == status).count() as u64
    }

    /// Returns the names of the files that have mutants, all of them with this status.
    pub fn names_with_only(&self, status: Status) -> Vec<String> {
        let mut names = Vec::new();
        for (path, File { mutants, .. }) in &self.0 {
            if !mutants.is_empty() && mutants.iter().all(|mutant| mutant.status == status) {
                names.push(path::file_name(path).into());
            }
        }
        names
    }

    pub fn emit(self) {
        for file in self.0.into_values() {
            emit([file]);
        }
    }
}

impl OperatorMutation<'_> {
    /// Returns `None` if the position is outside the source.
    fn to_mutant(&self) -> Option<Mutant> {
        let source = LineIndex::new(&self.original.content);
        let operand_end = byte_offset(source.text, self.start)?;
        let mut mutant = Mutant {
            mutator: Some(operators::mutator_name(&self.operator).into()),
            replacement: Some(self.operator.clone()),
            ..Mutant::new(parse_status(&self.status))
        };
        match operators::find_next(&source.text[operand_end..]) {
            Some((distance, original)) => {
                let start = operand_end + distance;
                mutant.start = Some(source.position(start));
                mutant.end = Some(source.position(start + original.len()));
                mutant.original = Some(original.into());
            }
            None => mutant.start = Some(source.position(operand_end)),
        }
        if mutant.status.is_survivor() {
            let tests = self.test_files_to_run.iter();
            mutant.set_covering_tests(tests.map(|test| shorten_path(test, &self.original.path)));
            let files = self.test_files_to_run.iter().map(|test| path::with_forward_slashes(test));
            mutant.set_test_files(Vec::from_iter(files).iter().map(String::as_str));
        }
        Some(mutant)
    }
}

fn byte_offset(text: &str, utf16_offset: usize) -> Option<usize> {
    let offset = OffsetMap::new(text, char::len_utf16).advance(0, utf16_offset);
    (offset < text.len()).then(|| text.floor_char_boundary(offset))
}

/// Removes the folders that a test's path shares with the source file's. The full path is that of
/// the engine's machine, which is of no use to a reader.
fn shorten_path(test: &str, source: &str) -> String {
    let test = path::with_forward_slashes(test);
    for (folder, _) in path::ancestors(&path::with_forward_slashes(source)) {
        if let Some(relative_path) = test.strip_prefix(&format!("{folder}/")) {
            return relative_path.into();
        }
    }
    test
}

fn parse_status(name: &str) -> Status {
    match name {
        "killed" => Status::Killed,
        "timed-out" => Status::Timeout,
        "survived" => Status::Survived,
        "type-error" => Status::Unviable,
        "error" => Status::Error,
        _ => Status::Pending,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_test_is_named_from_the_folder_that_it_shares_with_the_source() {
        assert_eq!(shorten_path("/ci/app/tests/a.ts", "/ci/app/src/a.ts"), "tests/a.ts");
        assert_eq!(shorten_path(r"C:\app\src2\a.ts", r"C:\app\src\a.ts"), "src2/a.ts");
    }
}
