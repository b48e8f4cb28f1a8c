//! Adds an entry to `mutjury.toml`, and keeps the comments and the layout of the rest.

use super::Config;
use crate::diagnostics::{ConfigError, Error};
use crate::files;
use crate::model::MutantId;
use std::fs;
use std::io;
use std::path::Path;
use toml_edit::{Array, DocumentMut, InlineTable, Item};

const KEY: &str = "equivalent";
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub struct NewEquivalent<'a> {
    pub id: MutantId,
    pub reason: &'a str,
    /// One line that tells a reviewer which mutant the id stands for.
    pub comment: String,
}

/// Returns false if the file already accepts the id. `label` is the file's name in messages.
pub fn add_equivalent(file: &Path, label: &str, entry: &NewEquivalent) -> Result<bool, Error> {
    let in_file = |error| Error::Config { file: label.into(), error };
    let unreadable = |error: io::Error| in_file(ConfigError::Unreadable(error.to_string()));
    // Without the lock, one of two commands at once would lose its entry. The file itself cannot be
    // locked, because it is replaced.
    let folder = file.parent().and_then(|folder| fs::File::open(folder).ok());
    let _lock = folder.filter(|folder| folder.lock().is_ok());

    let old_bytes = match fs::read(file) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        read => read.map_err(unreadable)?,
    };
    let old_text = files::decode_all(old_bytes.as_slice()).map_err(unreadable)?;
    if Config::parse(&old_text).map_err(in_file)?.accepts_id(entry.id) {
        return Ok(false);
    }
    let new_text = with_entry(&old_text, entry).map_err(in_file)?;
    Config::parse(&new_text).map_err(in_file)?;
    files::write_atomically(file, &encoded(&old_bytes, &old_text, &new_text))?;
    Ok(true)
}

fn with_entry(text: &str, entry: &NewEquivalent) -> Result<String, ConfigError> {
    let mut document: DocumentMut = text
        .parse()
        .map_err(|error: toml_edit::TomlError| ConfigError::Invalid(error.to_string()))?;
    let fields =
        InlineTable::from_iter([("id", entry.id.to_string()), ("reason", entry.reason.into())]);
    let with_line_ends = |new: &str| {
        if text.contains("\r\n") {
            new.replace("\r\n", "\n").replace('\n', "\r\n")
        } else {
            new.into()
        }
    };
    if let Some(array) = document.get_mut(KEY).and_then(Item::as_array_mut) {
        push_like_the_others(array, fields);
        return Ok(with_line_ends(&document.to_string()));
    }
    // toml_edit would put a new table before the comments that end the file.
    let gap = match text.replace('\r', "") {
        text if text.is_empty() || text.ends_with("\n\n") => "",
        text if text.ends_with('\n') => "\n",
        _ => "\n\n",
    };
    let table = format!("{gap}# {}\n[[{KEY}]]\n{}", entry.comment, fields.into_table());
    Ok(format!("{text}{}", with_line_ends(&table)))
}

/// If the items are on lines of their own, the new one gets its own line, after any last comment.
fn push_like_the_others(array: &mut Array, fields: InlineTable) {
    let before_last = array.iter().last().and_then(|last| last.decor().prefix()?.as_str());
    let indent = before_last.and_then(|before| Some(before.rsplit_once('\n')?.1.to_owned()));
    let Some(indent) = indent else { return array.push(fields) };
    let mut after_last = array.trailing().as_str().unwrap_or_default().to_owned();
    if let Some(last) = array.iter_mut().last() {
        let suffix = last.decor().suffix().and_then(|suffix| suffix.as_str());
        after_last.insert_str(0, suffix.unwrap_or_default());
        last.decor_mut().set_suffix("");
    }
    let prefix = format!("{}\n{indent}", after_last.trim_end());
    array.push_formatted(toml_edit::Value::from(fields).decorated(prefix, ""));
    array.set_trailing("\n");
}

/// The old bytes stay as they are if text was only appended to UTF-8, even to invalid UTF-8. Any
/// other file becomes UTF-8, which is all that TOML allows.
fn encoded(old_bytes: &[u8], old_text: &str, new_text: &str) -> Vec<u8> {
    let is_utf_16 = matches!(old_bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    match new_text.strip_prefix(old_text) {
        Some(appended) if !is_utf_16 => [old_bytes, appended.as_bytes()].concat(),
        _ if old_bytes.starts_with(BYTE_ORDER_MARK) => {
            [BYTE_ORDER_MARK, new_text.as_bytes()].concat()
        }
        _ => new_text.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TABLE: &str = "# a.ts:1\n[[equivalent]]\nid = \"0123456789ab\"\nreason = \"same\"\n";
    const INLINE: &str = "{ id = \"0123456789ab\", reason = \"same\" }";

    fn added_to(text: &str) -> String {
        let id = MutantId::parse("0123456789ab").unwrap();
        with_entry(text, &NewEquivalent { id, reason: "same", comment: "a.ts:1".into() }).unwrap()
    }

    #[test]
    fn a_table_goes_after_all_of_the_text_and_one_blank_line() {
        assert_eq!(added_to(""), TABLE);
        for end in ["", "\n", "\n\n"] {
            assert_eq!(
                added_to(&format!("# threshold = 9{end}")),
                format!("# threshold = 9\n\n{TABLE}")
            );
        }
        assert_eq!(added_to("a = 1\r\n"), format!("a = 1\n\n{TABLE}").replace('\n', "\r\n"));
    }

    #[test]
    fn an_inline_list_gets_an_item_in_its_own_style() {
        assert_eq!(
            added_to("equivalent = [{}] # a\n"),
            format!("equivalent = [{{}}, {INLINE}] # a\n")
        );
        assert_eq!(
            added_to("equivalent = [\n  {}, # a\n]\n"),
            format!("equivalent = [\n  {{}}, # a\n  {INLINE},\n]\n")
        );
        assert_eq!(
            added_to("equivalent = [\n  {} # a\n]\n"),
            format!("equivalent = [\n  {{}}, # a\n  {INLINE}\n]\n")
        );
    }
}
