//! Holds the host's code to the rules and tables in `docs/architecture.md`.

use regex::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

const PAGE: &str = include_str!("../docs/architecture.md");

struct SourceFile {
    /// From `host/`.
    path: String,
    /// The top-level module that the file belongs to.
    module: String,
    /// Without comments.
    code: String,
}

fn source_files() -> Vec<SourceFile> {
    let host = Path::new(env!("CARGO_MANIFEST_DIR")).join("host");
    let comment = Regex::new(r"(?m)^\s*//.*$").unwrap();
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(&host).sort_by_file_name() {
        let entry = entry.unwrap();
        let path = entry.path().strip_prefix(&host).unwrap().to_str().unwrap().replace('\\', "/");
        if path.ends_with(".rs") && path != "lib.rs" && path != "main.rs" {
            let module = path.split(['/', '.']).next().unwrap().into();
            let code = comment.replace_all(&fs::read_to_string(entry.path()).unwrap(), "").into();
            files.push(SourceFile { path, module, code });
        }
    }
    files
}

/// The first two cells of each row of the table with this header.
fn table(header: &str) -> Vec<(&'static str, &'static str)> {
    let lines = PAGE.lines().skip_while(|line| !line.starts_with(header)).skip(2);
    let mut rows = Vec::new();
    for line in lines.take_while(|line| line.starts_with('|')) {
        let cells: Vec<_> = line.split('|').map(|cell| cell.trim_matches([' ', '`'])).collect();
        rows.push((cells[1], cells[2]));
    }
    assert!(!rows.is_empty(), "docs/architecture.md has no table that starts with {header}");
    rows
}

/// The top-level modules that a file names, as in `crate::a::B`, `use crate::{a, b::{C, D}}`, or a
/// path with as many `super`s as lead to the crate's root.
fn used_modules(file: &SourceFile) -> BTreeSet<String> {
    let depth = file.path.matches('/').count() + usize::from(!file.path.ends_with("/mod.rs"));
    let (code, tests) = file.code.split_once("\nmod tests {").unwrap_or((&file.code, ""));
    let mut modules = BTreeSet::new();
    for (code, depth) in [(code, depth), (tests, depth + 1)] {
        let root = Regex::new(&format!(r"\b(crate::|(super::){{{depth}}})")).unwrap();
        for found in root.find_iter(code) {
            modules.extend(first_names(&code[found.end()..]));
        }
    }
    modules
}

/// The first name of a path, or of each path in a braced group.
fn first_names(text: &str) -> Vec<String> {
    let name = |text: &str| {
        text.trim_start()
            .chars()
            .take_while(|c| c.is_alphanumeric() || *c == '_')
            .collect::<String>()
    };
    if !text.starts_with('{') {
        return vec![name(text)];
    }
    let (mut names, mut depth) = (Vec::new(), 0);
    for (index, character) in text.char_indices() {
        match character {
            '{' => depth += 1,
            '}' if depth == 1 => break,
            '}' => depth -= 1,
            _ => {}
        }
        if depth == 1 && matches!(character, '{' | ',') {
            names.push(name(&text[index + 1..]));
        }
    }
    names.retain(|name| !name.is_empty());
    names
}

#[test]
fn the_scan_finds_modules_in_groups_and_behind_super() {
    let code = "use crate::{a, b::{x, Y},\n c::Z,\n};\nsuper::super::d::f(); super::sibling();";
    let file = SourceFile { path: "m/f.rs".into(), module: "m".into(), code: code.into() };
    assert_eq!(Vec::from_iter(used_modules(&file)), ["a", "b", "c", "d"]);
}

#[test]
fn the_table_lists_exactly_the_modules_that_exist() {
    let listed: BTreeSet<_> = table("| layer |").iter().map(|(_, name)| name.to_string()).collect();
    let existing: BTreeSet<_> = source_files().into_iter().map(|file| file.module).collect();
    assert_eq!(listed, existing);
}

#[test]
fn a_module_uses_only_the_modules_above_it_and_output_uses_no_stage() {
    let rows = table("| layer |");
    let row_of = |module: &str| rows.iter().position(|(_, name)| *name == module);
    let mut violations = Vec::new();
    for file in source_files() {
        let own = row_of(&file.module).expect("the module is in the table");
        for used in used_modules(&file) {
            let is_allowed = row_of(&used)
                .is_some_and(|row| row <= own && (rows[own].0, rows[row].0) != ("output", "stage"));
            if !is_allowed {
                violations.push(format!("host/{} uses {used}", file.path));
            }
        }
    }
    assert!(violations.is_empty(), "{violations:#?}");
}

#[test]
fn each_large_dependency_stays_in_its_module() {
    let files = source_files();
    for (dependency, home) in table("| dependency |") {
        let mention = Regex::new(&format!(r"\b{dependency}::")).unwrap();
        let users = files.iter().filter(|file| mention.is_match(&file.code));
        let modules: BTreeSet<_> = users.map(|file| file.module.as_str()).collect();
        assert_eq!(modules, BTreeSet::from([home]), "the modules that use {dependency}");
    }
}

/// The name of each struct and enum, with the files that define a type of that name.
fn definitions(files: &[SourceFile]) -> BTreeMap<&str, Vec<&str>> {
    let definition = Regex::new(r"(?m)^(?:pub\S* )?(?:struct|enum) (\w+)").unwrap();
    let mut by_name: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for file in files {
        for found in definition.captures_iter(&file.code) {
            by_name.entry(found.get(1).unwrap().as_str()).or_default().push(file.path.as_str());
        }
    }
    by_name
}

#[test]
fn impl_blocks_are_in_the_file_that_defines_their_type() {
    let files = source_files();
    let definitions = definitions(&files);
    let header = Regex::new(r"(?m)^\s*impl(?:<[^{]*?>)? (?:[^{]* for )?((?:\w+::)*)(\w+)").unwrap();
    let mut violations = Vec::new();
    for file in &files {
        for found in header.captures_iter(&file.code) {
            let (prefix, name) = (&found[1], &found[2]);
            let is_elsewhere =
                definitions.get(name).is_some_and(|homes| !homes.contains(&&*file.path));
            // `io::Error` is not the host's `Error`.
            if is_elsewhere && prefix != "io::" {
                violations.push(format!("host/{} has an impl of {name}", file.path));
            }
        }
    }
    assert!(violations.is_empty(), "{violations:#?}");
}

#[test]
fn no_two_types_share_a_name() {
    let files = source_files();
    let mut shared = definitions(&files);
    shared.retain(|_, homes| homes.len() > 1);
    assert!(shared.is_empty(), "{shared:#?}");
}

#[test]
fn every_file_that_the_page_names_exists() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let path = Regex::new(r"`([\w.-]+/[\w./-]*)`").unwrap();
    for found in path.captures_iter(PAGE) {
        let exists = root.join(&found[1]).exists() || root.join("host").join(&found[1]).exists();
        assert!(exists, "docs/architecture.md names {}", &found[1]);
    }
}
