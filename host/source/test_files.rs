//! Finds the files of a package that are test code although their paths do not show it.

use super::languages::{Grammar, TestFileRules};
use super::markers::Markers;
use super::outline::Outline;
use super::parse::Detail;
use super::roles::Role;
use crate::files::WorkingTree;
use crate::model::paths;
use std::collections::{BTreeMap, BTreeSet};

/// The test code among one package's files of one language.
pub enum PackageTests {
    /// The package contains only fuzz targets.
    FuzzTargets,
    /// These files declare themselves to be test code, or only test code declares them as modules.
    Files(BTreeSet<String>),
}

/// The declaration of a module whose code is in a file of its own.
struct ModuleDeclaration {
    /// The paths that the file may have. The first that exists counts.
    candidates: Vec<String>,
    is_test_code: bool,
}

/// Whether the language of this file has test code that only its declarations show.
pub fn may_be_declared_test(path: &str) -> bool {
    rules_for(path).is_some()
}

/// The paths of the files that this text declares as test code, whether or not they exist.
pub fn declared_test_paths(path: &str, text: &str) -> Vec<String> {
    if !rules_for(path).is_some_and(|rules| rules.declaration.is_match(text)) {
        return Vec::new();
    }
    let mut declarations = declarations_in(path, text);
    declarations.retain(|declaration| declaration.is_test_code);
    declarations.into_iter().flat_map(|declaration| declaration.candidates).collect()
}

fn rules_for(path: &str) -> Option<&'static TestFileRules> {
    Grammar::of(path)?.test_files
}

impl PackageTests {
    /// `files` are the files of one language in the package at `folder`.
    pub fn find(tree: &WorkingTree, folder: &str, files: &[String]) -> Self {
        let Some(rules) = files.first().and_then(|path| rules_for(path)) else {
            return Self::Files(BTreeSet::new());
        };
        let manifest = tree.read(&paths::join(folder, rules.manifest)).unwrap_or_default();
        if rules.fuzz_manifest.is_match(&manifest) {
            return Self::FuzzTargets;
        }

        let mut modules = ModuleGraph { tree, declared_by: BTreeMap::new() };
        for path in files {
            if tree.read(path).is_some_and(|text| rules.declaration.is_match(&text)) {
                modules.read(path);
            }
        }
        let tests = modules.test_files(&BTreeSet::new());
        if tests.is_empty() {
            return Self::Files(tests);
        }

        // A file that production code declares too is production code.
        let mut mentions = BTreeSet::new();
        for path in &tests {
            mentions.insert(format!("{};", module_name(path, rules)));
            mentions.insert(format!("{}\"", paths::file_name(path)));
        }
        let mut production = BTreeSet::new();
        for path in files.iter().filter(|path| !tests.contains(*path)) {
            let text = tree.read(path).unwrap_or_default();
            if !mentions.iter().any(|mention| text.contains(mention)) {
                continue;
            }
            let declared = modules.read(path).iter().filter(|(_, is_test_code)| !is_test_code);
            production.extend(declared.map(|(path, _)| path.clone()));
            let unread = unread_declarations(path, &text, rules);
            let may_be_declared = |test: &&String| unread.contains(&module_name(test, rules));
            production.extend(tests.iter().filter(may_be_declared).cloned());
        }
        Self::Files(modules.test_files(&production))
    }
}

/// The names of the modules that a file seems to declare in a macro or despite a syntax error.
fn unread_declarations<'a>(path: &str, text: &'a str, rules: &TestFileRules) -> Vec<&'a str> {
    let ranges = rules.module_name.captured(text).into_iter();
    let mut names: Vec<_> = ranges.filter_map(|range| text.get(range)).collect();
    let outline = Outline::new(path, text, &Markers::none(), Detail::Code).unwrap_or_default();
    for index in outline.with_role(Role::ModuleFile) {
        let declared = outline.elements[index].name.as_deref();
        if let Some(position) = names.iter().position(|name| Some(*name) == declared) {
            names.swap_remove(position);
        }
    }
    names
}

fn module_name<'a>(path: &'a str, rules: &TestFileRules) -> &'a str {
    match paths::file_name(path) {
        name if name == rules.folder_module => paths::file_name(paths::parent(path)),
        name => without_extension(name),
    }
}

fn without_extension(path: &str) -> &str {
    path.rsplit_once('.').map_or(path, |(stem, _)| stem)
}

/// Which files declare which other files, for the files that have been read so far.
struct ModuleGraph<'a> {
    tree: &'a WorkingTree,
    /// Each declared file comes with whether the declaration is test code.
    declared_by: BTreeMap<String, Vec<(String, bool)>>,
}

impl ModuleGraph<'_> {
    fn read(&mut self, path: &str) -> &[(String, bool)] {
        let tree = self.tree;
        self.declared_by.entry(path.into()).or_insert_with(|| {
            let mut declared = Vec::new();
            for declaration in declarations_in(path, &tree.read(path).unwrap_or_default()) {
                let file = declaration.candidates.into_iter().find(|path| tree.has_file(path));
                declared.extend(file.map(|file| (file, declaration.is_test_code)));
            }
            declared
        })
    }

    /// The files that test code declares, and those that they declare in turn.
    fn test_files(&mut self, production: &BTreeSet<String>) -> BTreeSet<String> {
        let mut pending = Vec::new();
        for (path, is_test_code) in self.declared_by.values().flatten() {
            if *is_test_code {
                pending.push(path.clone());
            }
        }
        let mut tests = BTreeSet::new();
        while let Some(path) = pending.pop() {
            if !production.contains(&path) && tests.insert(path.clone()) {
                pending.extend(self.read(&path).iter().map(|(declared, _)| declared.clone()));
            }
        }
        tests
    }
}

/// A file that is test code as a whole counts as declaring itself.
fn declarations_in(path: &str, text: &str) -> Vec<ModuleDeclaration> {
    let Some(rules) = rules_for(path) else { return Vec::new() };
    let Some(outline) = Outline::new(path, text, &Markers::none(), Detail::Code) else {
        return Vec::new();
    };
    let mut declarations = Vec::new();
    if outline.elements.first().is_some_and(|file| file.has(Role::TestCode)) {
        declarations.push(ModuleDeclaration { candidates: vec![path.into()], is_test_code: true });
    }
    for index in outline.with_role(Role::ModuleFile) {
        declarations.push(ModuleDeclaration {
            candidates: candidate_paths(&outline, index, path, rules),
            is_test_code: outline.is_within(index, Role::TestCode),
        });
    }
    declarations
}

/// A module's file is in the folder that is named after the declaring file. If the declaring file
/// is the root of a crate or stands for its folder, the module's file is beside it.
fn candidate_paths(
    outline: &Outline,
    declaration: usize,
    declaring_file: &str,
    rules: &TestFileRules,
) -> Vec<String> {
    let mut inline_modules = Vec::new();
    for above in outline.ancestors(declaration).map(|above| &outline.elements[above]) {
        if above.has(Role::Module) {
            inline_modules.insert(0, above.name.as_deref().unwrap_or_default());
        }
    }
    let mut folders = vec![without_extension(declaring_file), paths::parent(declaring_file)];

    let mut parts = outline.subtree(declaration).map(|index| &outline.elements[index]);
    let explicit_path = parts.find(|part| part.has(Role::ModulePath));
    let file_names = match explicit_path.and_then(|part| part.name.clone()) {
        Some(path) => {
            if inline_modules.is_empty() {
                folders.remove(0);
            }
            vec![path]
        }
        None => {
            let name = outline.elements[declaration].name.as_deref().unwrap_or_default();
            let name = name.trim_start_matches("r#");
            let extension = paths::extension(declaring_file);
            vec![format!("{name}.{extension}"), paths::join(name, rules.folder_module)]
        }
    };

    let mut candidates = Vec::new();
    for folder in folders {
        let folder = paths::join(folder, &inline_modules.join("/"));
        candidates.extend(file_names.iter().map(|name| paths::join(&folder, name)));
    }
    candidates.retain(|path| !rules.root_module.is_match(path));
    candidates
}
