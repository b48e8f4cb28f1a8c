//! Builds the document that `select` prints.

use crate::schema::SelectionDocument;
use crate::select::Selection;

pub fn selection(selection: Selection) -> SelectionDocument {
    let Selection { mode, reason, base, head, paths, .. } = selection;
    SelectionDocument { mode, reason: reason.to_string(), base, head, paths }
}
