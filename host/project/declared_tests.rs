//! Remembers, for each package, which files are test code although their paths do not show it. A
//! package's files are read when the first question about one of them is asked.

use super::packages::PackageFolders;
use crate::files::WorkingTree;
use crate::model::paths;
use crate::source::{self, PackageTests};
use std::collections::HashMap;
use std::sync::OnceLock;

#[derive(Default)]
pub struct DeclaredTests {
    /// The key is a package's folder and a file extension.
    by_package: OnceLock<HashMap<(String, String), PackageSources>>,
}

/// A package's files of one language.
#[derive(Default)]
struct PackageSources {
    files: Vec<String>,
    tests: OnceLock<PackageTests>,
}

impl DeclaredTests {
    /// The test code of a file's package. `None` if paths tell all about that file's language.
    pub fn around(
        &self,
        path: &str,
        tree: &WorkingTree,
        packages: &PackageFolders,
    ) -> Option<&PackageTests> {
        if !source::may_be_declared_test(path) {
            return None;
        }
        let by_package = self.by_package.get_or_init(|| {
            let mut by_package: HashMap<_, PackageSources> = HashMap::new();
            for path in tree.files().filter(|path| source::may_be_declared_test(path)) {
                by_package.entry(key(path, packages)).or_default().files.push(path.into());
            }
            by_package
        });
        let ((folder, _), package) = by_package.get_key_value(&key(path, packages))?;
        Some(package.tests.get_or_init(|| PackageTests::find(tree, folder, &package.files)))
    }
}

fn key(path: &str, packages: &PackageFolders) -> (String, String) {
    (packages.of_source(path).unwrap_or("").into(), paths::extension(path).into())
}
