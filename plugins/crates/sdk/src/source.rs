//! The project's own files, and positions in them.

pub use crate::lines::{Lines, Ruler};
use crate::{bindings, path};

/// A source, manifest or configuration file, if the host lends it.
pub fn read(path: &str) -> Option<String> {
    bindings::mutjury::plugin::host::source(path)
}

/// The nearest file with one of these names above `file`: its name, its text, and the path of `file` from there.
pub fn nearest<'a>(file: &'a str, names: &[&'a str]) -> Option<(&'a str, String, &'a str)> {
    path::splits(file)
        .find_map(|(folder, rest)| names.iter().find_map(|name| Some((*name, read(&path::join(folder, name))?, rest))))
}
