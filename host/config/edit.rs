//! Adds an entry to `mutjury.toml`, and keeps the comments and the layout of the rest.

use super::Config;
use crate::diagnostics::{ConfigError, Error};
use crate::files::{self, EditedFile};
use crate::model::MutantId;
use std::fs;
use std::path::Path;
use toml_edit::{Array, DocumentMut, InlineTable, Item};

pub struct NewEquivalent<'a> {
    pub id: MutantId,
    pub reason: &'a str,
    /// One line that tells a reviewer which mutant the id stands for.
    pub comment: String,
}

/// Returns false if the file already accepts the id. `label` is the file's name in messages.
pub fn add_equivalent(file: &Path, label: &str, entry: &NewEquivalent) -> Result<bool, Error> {
    let in_file = |error| Error::Config { file: label.into(), error };
    // Without the lock, one of two commands at once would lose its entry. The file itself cannot be
    // locked, because it is replaced.
    let folder = file.parent().and_then(|folder| fs::File::open(folder).ok());
    let _lock = folder.filter(|folder| folder.lock().is_ok());

    let mut content = EditedFile::read(file)
        .map_err(|error| in_file(ConfigError::Unreadable(error.to_string())))?;
    if Config::parse(&content.text()).map_err(in_file)?.accepts_id(entry.id) {
        return Ok(false);
    }
    let fields =
        InlineTable::from_iter([("id", entry.id.to_string()), ("reason", entry.reason.into())]);
    add_entry(&mut content, "equivalent", fields, &format!("# {}\n", entry.comment))
        .map_err(|cause| in_file(ConfigError::Invalid(cause)))?;
    Config::parse(&content.text()).map_err(in_file)?;
    files::write_atomically(file, content.bytes())?;
    Ok(true)
}

/// Adds an `[[engine]]`, without the parts that are empty. An error is the TOML parser's message.
pub fn add_engine(
    content: &mut EditedFile,
    name: &str,
    root: &str,
    command: &[String],
    comment: &str,
) -> Result<(), String> {
    let mut fields = InlineTable::from_iter([("name", name)]);
    if !root.is_empty() {
        fields.insert("root", root.into());
    }
    if !command.is_empty() {
        fields.insert("command", Array::from_iter(command).into());
    }
    let comment = if comment.is_empty() { String::new() } else { format!("# {comment}\n") };
    add_entry(content, "engine", fields, &comment)
}

/// Adds to a list of tables in the style that it has. `comment` is empty or a whole line.
fn add_entry(
    content: &mut EditedFile,
    key: &str,
    fields: InlineTable,
    comment: &str,
) -> Result<(), String> {
    let mut document = content.text().parse::<DocumentMut>().map_err(|error| error.to_string())?;
    if let Some(array) = document.get_mut(key).and_then(Item::as_array_mut) {
        push_like_the_others(array, fields);
        content.replace(&document.to_string());
    } else {
        // toml_edit would put a new table before the comments that end the file.
        content.append(&format!("{comment}[[{key}]]\n{}", fields.into_table()));
    }
    Ok(())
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

#[cfg(test)]
mod tests {
    use super::*;

    const TABLE: &str = "# a.ts:1\n[[equivalent]]\nid = \"0123456789ab\"\nreason = \"same\"\n";
    const INLINE: &str = "{ id = \"0123456789ab\", reason = \"same\" }";

    fn added_to(text: &str) -> String {
        let mut content = EditedFile::default();
        content.replace(text);
        let fields = InlineTable::from_iter([("id", "0123456789ab"), ("reason", "same")]);
        add_entry(&mut content, "equivalent", fields, "# a.ts:1\n").unwrap();
        content.text()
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
