//! Finds the `#[cfg(…)]` that may have kept Rust code from being compiled. A mutant in such code
//! always survives, whatever the tests do.

use super::neighbours::Neighbours;
use crate::files::WorkingTree;
use crate::model::paths;
use crate::source::parsed::{Code, ParsedSource};
use crate::source::shortened_to;

const MAX_LENGTH: usize = 120;

/// The nearest attribute over the code, unless a kill shows that the engine compiled that code.
pub fn of_code(code: Code, neighbours: &Neighbours) -> Option<String> {
    let (item, attribute) = code.upwards().find_map(|item| Some((item, attribute_of(item)?)))?;
    (!neighbours.has_kill(item)).then_some(attribute)
}

/// The attribute of the `mod` item that declares a file, if that item is in its usual place.
pub fn of_file(tree: &WorkingTree, path: &str) -> Option<String> {
    let module = path.strip_suffix("/mod.rs").or(path.strip_suffix(".rs"))?;
    let (folder, name) = (paths::parent(module), paths::file_name(module));
    let in_folder = ["lib.rs", "main.rs", "mod.rs"].map(|file| paths::join(folder, file));
    in_folder.into_iter().chain([format!("{folder}.rs")]).find_map(|parent| {
        let text = tree.read(&parent).filter(|text| text.contains("#[cfg("))?;
        let source = ParsedSource::new(&parent, &text)?;
        let mut items = source.mentions_of(name).filter_map(Code::parent);
        attribute_of(items.find(|item| item.text().ends_with(&format!("mod {name};")))?)
    })
}

fn attribute_of(item: Code) -> Option<String> {
    let mut attributes = item.earlier_siblings().take_while(|it| it.text().starts_with("#["));
    let attribute = attributes.find(|it| it.text().starts_with("#[cfg("))?;
    Some(shortened_to(&attribute.on_one_line(), MAX_LENGTH))
}
