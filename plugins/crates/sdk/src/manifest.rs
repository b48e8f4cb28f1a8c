//! The part of a manifest that concerns an engine.

use serde_json::Value;

/// The lines of a TOML, INI or plain file that hold a keyword, or stand in a section whose header does.
pub fn mentions(text: &str, keywords: &[String]) -> String {
    let names_engine = |line: &str| keywords.iter().any(|keyword| line.to_lowercase().contains(keyword));
    let mut in_section = false;
    let mut kept = String::new();
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if line.starts_with('[') && line.ends_with(']') {
            in_section = names_engine(line);
        }
        if in_section {
            kept.extend([line, "\n"]);
        } else {
            // A list of dependencies can stand on one line, and the engine's neighbours are not its concern.
            let items = line.split("\",").flat_map(|item| item.split("',")).filter(|item| names_engine(item));
            let items = items.map(|item| item.rsplit_once("[\"").map_or(item, |(_, first)| first));
            kept.extend(items.flat_map(|item| [item.trim_matches([' ', '"', '\'', ',', ']']), "\n"]));
        }
    }
    kept
}

/// The settings, scripts and dependencies of a manifest that hold a keyword. One that is not JSON is read by lines.
pub fn json_mentions(text: &str, keyword: &str) -> String {
    match serde_json::from_str(text) {
        Ok(manifest) => members_naming(&manifest, keyword).join("\n"),
        Err(_) => mentions(text, &[keyword.into()]),
    }
}

/// Prose and lists of keywords that name the engine are not settings.
fn members_naming(value: &Value, keyword: &str) -> Vec<String> {
    let names_engine = |text: &str| text.to_lowercase().contains(keyword);
    let members = value.as_object().into_iter().flatten();
    members
        .flat_map(|(key, value)| match value.as_str() {
            _ if matches!(key.as_str(), "name" | "description") => vec![],
            text if names_engine(key) || text.is_some_and(names_engine) => vec![format!("{key}: {value}")],
            _ => members_naming(value, keyword),
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_engines_part_of_a_manifest_is_kept() {
        let keywords = ["mutmut".to_string()];
        let manifest =
            |others: &str| format!("dev = [{others}\"mutmut>=3,<4\"]\n[tool.mutmut]\nx = 1\n[tool.b]\ny = 2");
        assert_eq!(mentions(&manifest(""), &keywords), "mutmut>=3,<4\n[tool.mutmut]\nx = 1\n");
        assert_eq!(mentions(&manifest("\"ruff\", "), &keywords), mentions(&manifest(""), &keywords));
    }
}
