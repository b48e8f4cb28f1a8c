//! Follows a test's module path through the source, to the file in which the test is written.

use mutjury_sdk::code::{self, Dialect, Token};
use mutjury_sdk::path;
use std::collections::{BTreeMap, BTreeSet};

/// These attributes turn a function into a module of the same name, with a test for each case.
const CASE_ATTRIBUTES: &[&str] = &["rstest", "test_case"];

/// Reads each file once, however many tests are looked for.
pub struct ModuleTree<Read> {
    read: Read,
    outlines: BTreeMap<String, Option<Outline>>,
}

/// What one file declares. The keys are paths from the file's own module, such as `tests::adds`.
#[derive(Default)]
struct Outline {
    modules: BTreeMap<String, Module>,
    functions: BTreeSet<String>,
    functions_with_cases: BTreeSet<String>,
}

enum Module {
    Inline,
    /// The module is in a file of its own name.
    InFile,
    /// The module is in the file that its `#[path]` names.
    AtPath(String),
    /// The place of the module depends on `cfg`, or is given in a way that is not understood here.
    Unknown,
}

impl<Read: Fn(&str) -> Option<String>> ModuleTree<Read> {
    pub fn new(read: Read) -> Self {
        Self { read, outlines: BTreeMap::new() }
    }

    /// Returns the file that has the function `test`, given the possible root files of its crate.
    pub fn file_of(&mut self, test: &str, root_files: Vec<String>) -> Option<String> {
        let mut file = self.only_existing(root_files)?;
        // The folder that has the files of the current module's children.
        let mut folder = path::parent(&file).to_owned();
        let mut inline_modules = Vec::new();
        let mut names: Vec<&str> = test.split("::").collect();
        let function = names.pop()?;
        for name in names {
            let key = item_path(&inline_modules, name);
            let outline = self.outline(&file)?;
            let Some(module) = outline.modules.get(&key) else {
                return outline.functions_with_cases.contains(&key).then_some(file);
            };
            match module {
                Module::Inline => {
                    folder = path::join(&folder, name);
                    inline_modules.push(name);
                    continue;
                }
                Module::InFile => {
                    folder = path::join(&folder, name);
                    let files = vec![format!("{folder}.rs"), format!("{folder}/mod.rs")];
                    file = self.only_existing(files)?;
                }
                Module::AtPath(relative) => {
                    let base =
                        if inline_modules.is_empty() { path::parent(&file) } else { &folder };
                    file = path::normalise(&path::join(base, relative));
                    folder = path::parent(&file).into();
                }
                Module::Unknown => return None,
            }
            inline_modules.clear();
        }
        let key = item_path(&inline_modules, function);
        self.outline(&file)?.functions.contains(&key).then_some(file)
    }

    fn only_existing(&mut self, mut files: Vec<String>) -> Option<String> {
        files.retain(|file| self.outline(file).is_some());
        if files.len() == 1 { files.pop() } else { None }
    }

    fn outline(&mut self, file: &str) -> Option<&Outline> {
        let outline = self.outlines.entry(file.into());
        outline.or_insert_with(|| (self.read)(file).map(|text| Outline::of(&text))).as_ref()
    }
}

fn item_path(modules: &[&str], name: &str) -> String {
    [modules, &[name]].concat().join("::")
}

impl Outline {
    /// Skips whatever is in brackets, except for inline modules. So the items in a function, an
    /// `impl` or a macro are left out.
    fn of(source: &str) -> Self {
        let tokens = code::tokens(source, Dialect::Rust);
        let text_at = |index: usize| tokens.get(index).map_or("", |token| token.text);
        let mut outline = Self::default();
        let mut inline_modules = Vec::new();
        let mut attributes: Vec<&[Token]> = Vec::new();
        let mut index = 0;
        while index < tokens.len() {
            let mut next = index + 1;
            match [text_at(index), text_at(index + 1), text_at(index + 2)] {
                ["#", "[", _] => {
                    next = code::index_after_group(&tokens, index + 1);
                    attributes.push(&tokens[index + 2..next]);
                }
                ["mod", name, end @ ("{" | ";")] => {
                    let module = Module::declared(end == "{", &attributes);
                    outline.add_module(item_path(&inline_modules, name), module);
                    if end == "{" {
                        inline_modules.push(name);
                    }
                    attributes.clear();
                    next = index + 3;
                }
                ["fn", name, _] => {
                    outline.add_function(item_path(&inline_modules, name), &attributes)
                }
                ["(" | "[", ..] => next = code::index_after_group(&tokens, index),
                ["{", ..] => {
                    attributes.clear();
                    next = code::index_after_group(&tokens, index);
                }
                [";", ..] => attributes.clear(),
                ["}", ..] => _ = inline_modules.pop(),
                _ => {}
            }
            index = next;
        }
        outline
    }

    /// If a module is declared twice, `cfg` decides which declaration was compiled.
    fn add_module(&mut self, key: String, module: Module) {
        self.modules.entry(key).and_modify(|known| *known = Module::Unknown).or_insert(module);
    }

    fn add_function(&mut self, key: String, attributes: &[&[Token]]) {
        let mut tokens = attributes.iter().copied().flatten();
        if tokens.any(|token| CASE_ATTRIBUTES.contains(&token.text)) {
            self.functions_with_cases.insert(key.clone());
        }
        self.functions.insert(key);
    }
}

impl Module {
    fn declared(is_inline: bool, attributes: &[&[Token]]) -> Self {
        let has_path = |attribute: &&&[Token]| attribute.iter().any(|token| token.text == "path");
        let Some(attribute) = attributes.iter().find(has_path) else {
            return if is_inline { Self::Inline } else { Self::InFile };
        };
        match attribute {
            [_path, _equals, literal, _bracket]
                if !is_inline && !literal.text.starts_with("\"/") =>
            {
                Self::AtPath(literal.text.trim_matches('"').into())
            }
            _ => Self::Unknown,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Looks for a test in a crate whose root is the first of these files.
    fn file_of(test: &str, files: &[(&str, &str)]) -> Option<String> {
        let texts = BTreeMap::from_iter(files.iter().copied());
        let mut tree = ModuleTree::new(|file: &str| texts.get(file).map(|text| text.to_string()));
        tree.file_of(test, vec![files[0].0.into()])
    }

    #[test]
    fn modules_are_followed_through_blocks_files_and_paths() {
        let files = [
            ("src/lib.rs", "mod a; pub(crate) mod b { mod c; fn t() {} } fn t() {}"),
            ("src/a.rs", r#"mod d; #[path = "x/e.rs"] mod e; mod f { #[path = "y.rs"] mod g; }"#),
            ("src/a/d.rs", "mod tests { #[test] async fn t() {} #[rstest] fn cases(a: u8) {} }"),
            ("src/b/c/mod.rs", "fn t() {}"),
            ("src/x/e.rs", "mod h;"),
            ("src/x/h.rs", "fn t() {}"),
            ("src/a/f/y.rs", "fn t() {}"),
        ];
        for (test, file) in [
            ("t", "src/lib.rs"),
            ("b::t", "src/lib.rs"),
            ("b::c::t", "src/b/c/mod.rs"),
            ("a::d::tests::t", "src/a/d.rs"),
            ("a::d::tests::cases::case_1", "src/a/d.rs"),
            ("a::e::h::t", "src/x/h.rs"),
            ("a::f::g::t", "src/a/f/y.rs"),
        ] {
            assert_eq!(file_of(test, &files).as_deref(), Some(file), "{test}");
        }
    }

    #[test]
    fn a_test_that_the_source_does_not_show_has_no_file() {
        for root in [
            "mod a { include!(\"a.rs\"); } fn t() {}",
            "mod a { impl A { fn t() {} } /* fn t() {} */ const T: &str = \"fn t() {}\"; }",
            "#[cfg(unix)] mod a; #[cfg(windows)] #[path = \"b.rs\"] mod a;",
            "#[cfg_attr(unix, path = \"b.rs\")] mod a;",
            "fn a() {}",
            "} mod a { #[",
        ] {
            assert_eq!(file_of("a::t", &[("lib.rs", root), ("a.rs", "fn t() {}")]), None, "{root}");
        }
    }
}
