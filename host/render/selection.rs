//! The text of `select`.

use super::finish;
use crate::schema::SelectionDocument;
use askama::Template;

#[derive(Template)]
#[template(path = "selection.txt")]
struct SelectionText<'a> {
    selection: &'a SelectionDocument,
    with_paths: bool,
}

pub fn with_paths(selection: &SelectionDocument) -> String {
    finish(&SelectionText { selection, with_paths: true })
}

/// Only the mode, the reason and the base, for when the paths are printed in another format.
pub fn without_paths(selection: &SelectionDocument) -> String {
    finish(&SelectionText { selection, with_paths: false })
}
