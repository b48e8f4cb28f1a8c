//! The ledger's table.

use crate::ledger::Row;
use crate::render::{escape, filters};
use askama::Template;

#[derive(Template)]
#[template(path = "ledger.md")]
struct Table<'a> {
    rows: &'a [Row<'a>],
}

pub fn table(rows: &[Row]) -> String {
    Table { rows }.to_string() + "\n"
}

/// A package's name as its row starts. It cannot pass for one of the markers.
pub fn package_cell(name: &str) -> String {
    escape::cell(&name.replace("<!--", "<! --"))
}
