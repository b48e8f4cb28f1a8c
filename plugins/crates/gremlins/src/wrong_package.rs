//! Finds the files for which Gremlins, on its own, runs the tests of another package.
//!
//! Gremlins looks for a folder whose name ends in the package's name, and otherwise tests the
//! module's top folder. If there is no package there, `go test` fails, which counts as a kill.

use mutjury_sdk::path;

/// The path starts at the folder that Gremlins ran in, whose own name is unknown.
pub fn is_mistaken(file: &str, source: &str) -> bool {
    let clause = source.lines().find_map(|line| line.strip_prefix("package "));
    let name = clause.and_then(|clause| clause.split([' ', '\t', ';', '/']).next());
    let folder = path::parent(file);
    !folder.is_empty() && name.is_some_and(|name| !folder.ends_with(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_package_is_found_only_by_the_end_of_its_folders_name() {
        assert!(is_mistaken("cmd/tool/a.go", "package main\n"));
        assert!(is_mistaken("fee/v2/a.go", "package fee\n"));
        assert!(!is_mistaken("go-fee/a.go", "package fee // import \"x\"\n"));
        assert!(!is_mistaken("a.go", "package main\n"));
    }
}
