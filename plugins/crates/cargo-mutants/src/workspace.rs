//! Finds the Cargo workspace of a file. cargo-mutants runs in the top folder of a workspace, and
//! reads its configuration only there.

use mutjury_sdk::{path, source};
use std::borrow::Borrow;
use toml::{Table, Value};

/// Reads the manifest in a folder of the project.
pub fn read_manifest(folder: &str) -> Option<Value> {
    source::read(&path::join(folder, "Cargo.toml")).map(|text| parse_toml(&text))
}

/// Reads a Rust file or a manifest whose path comes from a log or from the project's own files. The
/// host would stop a plugin that asked for another kind of file, or for one outside the workspace.
pub fn read_file(file: &str) -> Option<String> {
    let name = path::file_name(file);
    let is_known_kind = name == "Cargo.toml" || (name.ends_with(".rs") && !name.starts_with('.'));
    let is_inside = !file.starts_with('/') && !file.contains("..") && !file.contains([':', '\\']);
    if is_known_kind && is_inside { source::read(file) } else { None }
}

/// Returns the folder of the workspace that contains a file, or of the file's package if that is in
/// no workspace. Returns `None` if the nearest manifest does not describe a package.
pub fn root_of<M: Borrow<Value>>(
    file: &str,
    manifest_in: impl Fn(&str) -> Option<M>,
) -> Option<&str> {
    let mut manifests = path::ancestors(file)
        .filter_map(|(folder, relative_path)| Some((folder, relative_path, manifest_in(folder)?)));
    let (package_folder, _, manifest) = manifests.next()?;
    let package = manifest.borrow().get("package")?;
    if manifest.borrow().get("workspace").is_some() {
        return Some(package_folder);
    }
    let named_root = package.get("workspace").and_then(Value::as_str);
    let named_root = named_root.map(|root| path::normalise(&path::join(package_folder, root)));

    for (folder, relative_path, manifest) in manifests {
        let Some(workspace) = manifest.borrow().get("workspace") else { continue };
        let is_member = match &named_root {
            Some(root) => root == folder,
            None => {
                is_in_any(relative_path, &string_list(workspace, "members"))
                    || !is_in_any(relative_path, &string_list(workspace, "exclude"))
            }
        };
        if is_member {
            return Some(folder);
        }
    }
    Some(package_folder)
}

fn is_in_any(file: &str, folders: &[String]) -> bool {
    folders.iter().any(|folder| file.starts_with(&format!("{}/", path::normalise(folder))))
}

/// Invalid TOML becomes an empty table, because Cargo and the engine will explain the error better.
pub fn parse_toml(text: &str) -> Value {
    text.parse::<Table>().unwrap_or_default().into()
}

pub fn string_list(table: &Value, key: &str) -> Vec<String> {
    let Some(Value::Array(items)) = table.get(key) else { return Vec::new() };
    items.iter().filter_map(Value::as_str).map(Into::into).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_package_is_in_the_nearest_workspace_that_does_not_exclude_it() {
        let manifest_in = |folder: &str| match folder {
            "" => Some(parse_toml("[workspace]\nexclude = ['./tools/']")),
            "inner" => Some(parse_toml("[workspace]\nexclude = ['left']")),
            "core" | "tools/gen" | "inner/left" => Some(parse_toml("[package]")),
            "own" => Some(parse_toml("[package]\n[workspace]")),
            "inner/named" => Some(parse_toml("[package]\nworkspace = '../..'")),
            _ => None,
        };
        for package in ["core", "inner/left", "inner/named"] {
            assert_eq!(root_of(&format!("{package}/src/a.rs"), manifest_in), Some(""), "{package}");
        }
        assert_eq!(root_of("own/src/a.rs", manifest_in), Some("own"));
        assert_eq!(root_of("tools/gen/src/a.rs", manifest_in), Some("tools/gen"));
        assert_eq!(root_of("scripts/a.rs", manifest_in), None);
    }
}
