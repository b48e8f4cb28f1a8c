//! Finds the packages of a workspace by their names, and the root files of their targets.

use crate::workspace::{self, parse_toml, string_list};
use mutjury_sdk::path;
use toml::Value;

/// The part of a package that a test belongs to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Target {
    Library,
    /// `kind` is `bin`, `test`, `example` or `bench`.
    Named {
        kind: String,
        name: String,
    },
    Doctests,
}

impl Target {
    pub fn named(kind: &str, name: &str) -> Self {
        Self::Named { kind: kind.into(), name: name.into() }
    }
}

pub struct Package {
    pub folder: String,
    name: String,
    manifest: Value,
}

impl Package {
    /// A plugin cannot list folders. So this looks above a file that may be in the package, and at
    /// the workspace's members, with the package's name in place of a wildcard.
    pub fn find(name: &str, likely_file: &str) -> Option<Self> {
        let mut folders: Vec<String> =
            path::ancestors(likely_file).map(|(folder, _)| folder.into()).collect();
        if let Some(workspace) = read_manifest("")?.get("workspace") {
            let members = string_list(workspace, "members");
            folders.extend(members.iter().map(|member| member.replace('*', name)));
        }
        folders.iter().find_map(|folder| Self::read(&path::normalise(folder), name))
    }

    fn read(folder: &str, name: &str) -> Option<Self> {
        let manifest = read_manifest(folder)?;
        let has_name = manifest.get("package")?.get("name")?.as_str() == Some(name);
        has_name.then(|| Self { folder: folder.into(), name: name.into(), manifest })
    }

    /// Returns the paths at which Cargo looks for the root file of a target.
    pub fn root_files(&self, target: &Target) -> Vec<String> {
        let files = match (self.configured_path(target), target) {
            (Some(file), _) => vec![file.into()],
            (None, Target::Library | Target::Doctests) => vec!["src/lib.rs".into()],
            (None, Target::Named { kind, name }) => self.default_paths(kind, name),
        };
        files.iter().map(|file| path::normalise(&path::join(&self.folder, file))).collect()
    }

    fn configured_path(&self, target: &Target) -> Option<&str> {
        let table = match target {
            Target::Library | Target::Doctests => self.manifest.get("lib")?,
            Target::Named { kind, name } => {
                let mut tables = self.manifest.get(kind)?.as_array()?.iter();
                tables.find(|table| table.get("name").and_then(Value::as_str) == Some(name))?
            }
        };
        table.get("path")?.as_str()
    }

    fn default_paths(&self, kind: &str, name: &str) -> Vec<String> {
        let folder = match kind {
            "bin" => "src/bin",
            "test" => "tests",
            "example" => "examples",
            "bench" => "benches",
            _ => return Vec::new(),
        };
        let mut files = vec![format!("{folder}/{name}.rs"), format!("{folder}/{name}/main.rs")];
        if kind == "bin" && name == self.name {
            files.push("src/main.rs".into());
        }
        files
    }
}

fn read_manifest(folder: &str) -> Option<Value> {
    workspace::read_file(&path::join(folder, "Cargo.toml")).map(|text| parse_toml(&text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_target_is_where_the_manifest_says_or_else_in_its_usual_place() {
        let manifest = parse_toml("lib.path = './a.rs'\n[[test]]\nname = 'b'\npath = '../b.rs'");
        let package = Package { folder: "fees".into(), name: "fees".into(), manifest };
        let roots = |kind, name| package.root_files(&Target::named(kind, name));
        assert_eq!(package.root_files(&Target::Library), ["fees/a.rs"]);
        assert_eq!(roots("test", "b"), ["b.rs"]);
        assert_eq!(roots("test", "c"), ["fees/tests/c.rs", "fees/tests/c/main.rs"]);
        assert!(roots("bin", "fees").contains(&"fees/src/main.rs".into()));
        assert!(!roots("bin", "other").contains(&"fees/src/main.rs".into()));
    }
}
