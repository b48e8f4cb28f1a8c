//! Finds the test that killed a caught mutant, and the file in which that test is written.

use crate::failures::{self, FailedTest};
use crate::modules::ModuleTree;
use crate::mutant::{Killer, RustMutant};
use crate::targets::{Package, Target};
use crate::workspace;
use mutjury_sdk::{input, path};
use std::collections::BTreeMap;

/// A mutant can make a test print without end, and its killer is not worth reading all of that.
const MAX_LOG_BYTES: usize = 64 << 20;

/// Keeps what it has read of the source for the next mutant.
pub struct KillerSearch {
    packages: BTreeMap<String, Package>,
    modules: ModuleTree<fn(&str) -> Option<String>>,
}

impl Default for KillerSearch {
    fn default() -> Self {
        Self { packages: BTreeMap::new(), modules: ModuleTree::new(workspace::read_file) }
    }
}

impl KillerSearch {
    /// Of several failed tests, returns the first by name whose file is known, or else the first.
    pub fn killer_of(&mut self, mutant: &RustMutant) -> Option<Killer> {
        let failed = read_log(mutant.log_path.as_ref()?);
        for test in &failed {
            if let Some(file) = self.file_of(test, mutant) {
                return Some(Killer { name: test.name.clone(), file: Some(file) });
            }
        }
        Some(Killer { name: failed.into_iter().next()?.name, file: None })
    }

    fn file_of(&mut self, test: &FailedTest, mutant: &RustMutant) -> Option<String> {
        let name = test.package.as_ref().or(mutant.package.as_ref())?;
        if !self.packages.contains_key(name) {
            self.packages.insert(name.clone(), Package::find(name, &mutant.file)?);
        }
        let package = self.packages.get(name)?;
        match &test.target {
            Target::Doctests => file_of_doctest(&test.name, &package.folder, workspace::read_file),
            target => self.modules.file_of(&test.name, package.root_files(target)),
        }
    }
}

/// A log that is missing or cannot be read has no failed tests.
fn read_log(file: &str) -> Vec<FailedTest> {
    let Ok(lines) = input::lines(file) else { return Vec::new() };
    let mut bytes_read = 0;
    failures::read(lines.map_while(Result::ok).take_while(|line| {
        bytes_read += line.len() + 1;
        bytes_read <= MAX_LOG_BYTES
    }))
}

/// A doctest's name is like `src/lib.rs - fee (line 3)`. That path can mislead: older versions of
/// Cargo start it at the package, and of rustdoc name the file that includes a Markdown file.
fn file_of_doctest(
    name: &str,
    package_folder: &str,
    read: impl Fn(&str) -> Option<String>,
) -> Option<String> {
    let (file, item) = name.split_once(" - ")?;
    let file = path::normalise(&path::with_forward_slashes(file));
    let number: usize = item.rsplit_once("(line ")?.1.strip_suffix(')')?.parse().ok()?;
    let is_in_package = path::ancestors(&file).any(|(folder, _)| folder == package_folder);
    let text = read(&file)?;
    let line = text.lines().nth(number.checked_sub(1)?)?;
    (is_in_package && (line.contains("```") || line.contains("~~~"))).then_some(file)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_doctest_is_in_its_package_and_starts_on_its_line() {
        let read = |_: &str| Some("//! Fees.\n//! ```\n".into());
        let file_of = |name| file_of_doctest(name, "fees", read);
        assert_eq!(file_of(r"fees\src\a.rs - f (line 2)").as_deref(), Some("fees/src/a.rs"));
        for name in ["src/a.rs - (line 2)", "fees/a.rs - (line 1)", "fees/a.rs - (line 0)", "a"] {
            assert_eq!(file_of(name), None, "{name}");
        }
    }
}
