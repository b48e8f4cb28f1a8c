//! Tells the host what a project's manifests and configuration files say, for all three engines.

use crate::minimatch::braces;
use crate::{Stryker, config, dotnet, patterns, scala};
use mutjury_sdk::settings::{SettingsParser, before_wildcard};
use mutjury_sdk::{glob, manifest, path, script};
use serde_json::Value;

/// The syntax of a file with settings.
enum Syntax {
    MsBuild,
    ScalaBuild,
    Yaml,
    /// JavaScript, JSON and any other syntax.
    Script,
}

impl Syntax {
    fn of(path: &str) -> Self {
        match path::extension(path) {
            "csproj" | "props" => Self::MsBuild,
            "sbt" | "mill" | "sc" => Self::ScalaBuild,
            "yaml" | "yml" | "taprc" => Self::Yaml,
            _ => Self::Script,
        }
    }
}

/// Parses a file of YAML or JSON. Returns `None` if it is invalid.
pub fn parse(path: &str, text: &str) -> Option<Value> {
    match Syntax::of(path) {
        Syntax::Yaml => serde_yaml_ng::from_str(text).ok(),
        _ => script::parse_json(text),
    }
}

/// Converts YAML to JSON, which also resolves its aliases. Any other text stays as it is.
fn as_script(path: &str, text: &str) -> String {
    let data = if matches!(Syntax::of(path), Syntax::Yaml) { parse(path, text) } else { None };
    data.map_or_else(|| text.into(), |data| data.to_string())
}

/// Extracts the part of a manifest that concerns Stryker.
pub fn engine_settings(path: &str, text: &str) -> String {
    match Syntax::of(path) {
        Syntax::MsBuild => dotnet::engine_settings(text),
        Syntax::ScalaBuild => scala::engine_settings(text),
        _ => manifest::json_members_mentioning(&as_script(path, text), "stryker"),
    }
}

impl SettingsParser for Stryker {
    fn test_settings(path: &str, text: &str) -> String {
        match Syntax::of(path) {
            Syntax::MsBuild => dotnet::test_settings(text),
            Syntax::ScalaBuild => scala::test_settings(text),
            _ => script::test_settings(path, text),
        }
    }

    fn imports(path: &str, text: &str) -> Vec<String> {
        if matches!(Syntax::of(path), Syntax::MsBuild | Syntax::ScalaBuild) {
            return Vec::new();
        }
        let mut files = script::imports(path, &as_script(path, text));
        // A script can give Stryker a configuration file of any name.
        if path::file_name(path) == "package.json" {
            files.extend(script::files_in_command(&engine_settings(path, text)));
        }
        files
    }

    /// Stryker.NET's list is left out, because it starts at a project and not at its own folder.
    fn sources(path: &str, text: &str) -> Vec<String> {
        let list = match path::file_name(path) {
            scala::CONFIG => scala::mutate_list(text),
            name if name.starts_with("stryker-config.") => None,
            name => config::mutate_list(name, text),
        };
        let mut sources = Vec::new();
        for pattern in list.unwrap_or_default() {
            if let (false, Some(glob), _) = patterns::split(&pattern) {
                let globs = braces::expand(&glob).unwrap_or_default();
                sources.extend(globs.iter().map(|glob| folder_or_file(glob)));
            }
        }
        // A pattern such as `**/*.ts` names no folder in particular.
        sources.retain(|source| !source.is_empty());
        sources
    }
}

/// Round brackets are ordinary characters in a path without wildcards, such as `app/(shop)/a.ts`.
fn folder_or_file(glob: &str) -> String {
    if glob::is_literal(glob) { glob.into() } else { before_wildcard(glob) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sources_are_the_folders_and_files_that_the_list_includes() {
        let config = r#"{"mutate": ["./{src,scripts}/**", "docs/a.ts:1-2", "!vendor/**", "**/*"]}"#;
        assert_eq!(Stryker::sources("stryker.conf.json", config), ["src", "scripts", "docs/a.ts"]);
    }

    #[test]
    fn a_version_in_a_catalog_is_followed_through_its_alias() {
        let workspace = "v: &v 9.6.1\ncatalogs:\n  a:\n    '@stryker-mutator/core': *v\n    b: 1";
        let settings = engine_settings("pnpm-workspace.yaml", workspace);
        assert_eq!(settings, r#"@stryker-mutator/core: "9.6.1""#);
    }
}
