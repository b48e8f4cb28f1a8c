//! Reads a report's `testFiles`: the name and the file of each test, and the source of each file.

use crate::covering_tests::TestId;
use crate::report::{is_in_partition, skip_to_key};
use mutjury_sdk::json::{LossyStr, RawValue, Stream};
use mutjury_sdk::{File, Result, Run, emit, input, partition, path};
use rustc_hash::FxHashMap;
use serde::Deserialize;

/// Stryker writes `testFiles` after the mutants, so finding it first takes an extra pass over the
/// report. That pass gives up after this many bytes.
const MAX_BYTES_TO_SEARCH: usize = 16 << 20;

/// The command runner knows no single tests. It reports the whole command as one test with this
/// name and without a file.
const WHOLE_COMMAND: &str = "All tests";

/// The path of each test's file, by the test's key.
pub type FilesByTest = FxHashMap<String, String>;

#[derive(Deserialize)]
struct TestFile<'a> {
    #[serde(borrow, default)]
    tests: Vec<TestDefinition<'a>>,
    /// Only the partition that emits the file decodes this.
    #[serde(borrow)]
    source: Option<RawValue<'a>>,
}

#[derive(Deserialize)]
struct TestDefinition<'a> {
    #[serde(borrow)]
    id: TestId<'a>,
    #[serde(borrow)]
    name: LossyStr<'a>,
}

/// Emits the test files of this call's partition, and adds every test to the run. A value that is
/// not an object has no tests.
pub fn read(stream: &mut Stream, run: &mut Run) -> Result<()> {
    if stream.begin_object().is_err() {
        return stream.skip();
    }
    let partition = partition();
    while let Some(key) = stream.next_key()? {
        let path = path::with_forward_slashes(&key);
        let file: TestFile = stream.value()?;
        // Stryker.NET also lists files without tests, such as those that the build generated.
        if !path.is_empty()
            && !file.tests.is_empty()
            && is_in_partition(&path, partition)
            && let Some(source) = file.source.and_then(RawValue::parse::<LossyStr>)
            && !source.is_empty()
        {
            emit([File::test(&path, source.into())]);
        }
        let mut tests: Vec<(String, String)> = Vec::new();
        for test in file.tests {
            if !path.is_empty() || *test.name != *WHOLE_COMMAND {
                tests.push((test.id.key().into(), test.name.into()));
            }
        }
        run.add_test_file(&path, tests.iter().map(|(key, _)| key.as_str()));
        run.tests.get_or_insert_default().extend(tests);
    }
    Ok(())
}

/// Finds the file of each test in a JSON report. Fails if the report is too large or is damaged.
pub fn files_by_test(report: &str) -> Result<FilesByTest> {
    let mut bytes_read = 0;
    let mut stream = Stream::new(input::chunks(report)?.take_while(move |chunk| {
        bytes_read += chunk.as_ref().map_or(0, Vec::len);
        bytes_read <= MAX_BYTES_TO_SEARCH
    }));
    let mut files = FilesByTest::default();
    stream.begin_object()?;
    if skip_to_key(&mut stream, "testFiles")? {
        stream.begin_object()?;
        while let Some(key) = stream.next_key()? {
            let path = path::with_forward_slashes(&key);
            let file: TestFile = stream.value()?;
            files.extend(file.tests.iter().map(|test| (test.id.key().into(), path.clone())));
        }
    }
    Ok(files)
}
