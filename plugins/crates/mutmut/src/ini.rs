//! Reads one section of an INI file as Python's `configparser` does.

use std::collections::BTreeMap;

/// The lines of each value, by its key in lower case.
pub type Section = BTreeMap<String, Vec<String>>;

/// Returns `None` if the file has no such section. A section inherits the keys of `[DEFAULT]`.
pub fn section(text: &str, name: &str) -> Option<Section> {
    let mut sections: BTreeMap<&str, Section> = BTreeMap::new();
    let mut current_section = "";
    // The last key and its indent. A line with a deeper indent continues its value.
    let mut current_key: Option<(String, usize)> = None;
    for line in text.lines() {
        let content = line.trim();
        if content.is_empty() || content.starts_with(['#', ';']) {
            continue;
        }
        let indent = line.len() - line.trim_start().len();
        let mut value = content;
        if current_key.as_ref().is_none_or(|(_, key_indent)| indent <= *key_indent) {
            current_key = None;
            if let Some((header, _)) =
                content.strip_prefix('[').and_then(|rest| rest.split_once(']'))
            {
                current_section = header;
            } else if let Some((key, rest)) = content.split_once(['=', ':']) {
                current_key = Some((key.trim().to_lowercase(), indent));
                value = rest.trim();
            }
        }
        let section = sections.entry(current_section).or_default();
        if let Some((key, _)) = &current_key {
            let lines = section.entry(key.clone()).or_default();
            if !value.is_empty() {
                lines.push(value.replace("%%", "%"));
            }
        }
    }
    let own_keys = sections.remove(name)?;
    let mut section = sections.remove("DEFAULT").unwrap_or_default();
    section.extend(own_keys);
    Some(section)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_deeper_indent_continues_a_value() {
        let text = "[DEFAULT]\nc = 1\n[tool] # why\n  A = x,y\n  b:\n    [z]=1\n  ; no\n    9%%\n";
        let section = section(text, "tool").unwrap();
        assert_eq!(section["a"], ["x,y"]);
        assert_eq!(section["b"], ["[z]=1", "9%"]);
        assert_eq!(section["c"], ["1"]);
    }
}
