//! Extracts the part of a package manifest that concerns an engine, for
//! [`Plugin::settings`](crate::Plugin::settings). Keywords must be in lower case.

use serde_json::Value;

/// Returns the lines of a TOML, INI or plain text file that contain a keyword, and all lines of the
/// sections whose headers contain one.
pub fn lines_mentioning(text: &str, keywords: &[String]) -> String {
    let mut in_engine_section = false;
    let mut open_brackets = 0;
    let mut kept = String::new();
    for line in text.lines().map(str::trim) {
        if line.is_empty() || line.starts_with(['#', ';']) {
            continue;
        }
        if open_brackets > 0 || is_engine_entry(line, keywords) {
            open_brackets += line.matches(['[', '{']).count();
            open_brackets = open_brackets.saturating_sub(line.matches([']', '}']).count());
            kept.extend([line, "\n"]);
            continue;
        }
        if let Some(header) = section_header(line) {
            in_engine_section = has_keyword(header, keywords);
        }
        if in_engine_section {
            kept.extend([line, "\n"]);
            continue;
        }
        // One line can list many dependencies, and only the engine's own entry matters.
        for item in line.split("\",").flat_map(|item| item.split("',")) {
            if has_keyword(item, keywords) {
                let item = item.rsplit_once("[\"").map_or(item, |(_, first_item)| first_item);
                kept.extend([item.trim_matches([' ', '"', '\'', ',', ']']), "\n"]);
            }
        }
    }
    kept
}

/// Returns a line such as `[tool.mutmut]` without the comment that may follow it.
fn section_header(line: &str) -> Option<&str> {
    let header = line.split(['#', ';']).next()?.trim_end();
    (header.starts_with('[') && header.ends_with(']') && !header.contains(',')).then_some(header)
}

/// Whether a line starts a list or an inline table that is about the engine as a whole, such as
/// `mutmut = { git = "…", rev = "…" }`.
fn is_engine_entry(line: &str, keywords: &[String]) -> bool {
    let Some((key, value)) = line.split_once('=') else { return false };
    match value.trim_start().chars().next() {
        Some('{') => has_keyword(line, keywords),
        Some('[') => has_keyword(key, keywords),
        _ => false,
    }
}

/// Returns the settings, scripts and dependencies of a JSON manifest that contain a keyword. Text
/// that is not JSON is passed to [`lines_mentioning`].
pub fn json_members_mentioning(text: &str, keyword: &str) -> String {
    let keywords = [keyword.to_string()];
    match serde_json::from_str(text) {
        Ok(manifest) => matching_members(&manifest, &keywords).join("\n"),
        Err(_) => lines_mentioning(text, &keywords),
    }
}

/// A name, a description or a list of keywords can mention the engine, but is not a setting.
fn matching_members(value: &Value, keywords: &[String]) -> Vec<String> {
    let Some(object) = value.as_object() else { return Vec::new() };
    let mut members = Vec::new();
    for (key, value) in object {
        if key == "name" || key == "description" {
            continue;
        }
        let value_matches = value.as_str().is_some_and(|text| has_keyword(text, keywords));
        if value_matches || has_keyword(key, keywords) {
            members.push(format!("{key}: {value}"));
        } else {
            members.extend(matching_members(value, keywords));
        }
    }
    members
}

fn has_keyword(text: &str, keywords: &[String]) -> bool {
    let text = text.to_lowercase();
    keywords.iter().any(|keyword| text.contains(keyword))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_engines_part_of_a_manifest_is_kept() {
        for others in ["", "\"ruff\", "] {
            let manifest =
                format!("dev = [{others}\"mutmut>=3,<4\"]\n[tool.mutmut]\nx = 1\n[tool.b]\ny = 2");
            let kept = lines_mentioning(&manifest, &["mutmut".into()]);
            assert_eq!(kept, "mutmut>=3,<4\n[tool.mutmut]\nx = 1\n");
        }
    }

    #[test]
    fn the_name_and_keywords_of_a_json_manifest_are_not_settings() {
        let manifest = r#"{
            "name": "stryker-demo",
            "keywords": ["stryker"],
            "scripts": {"lint": "eslint", "mutate": "Stryker run"}
        }"#;
        assert_eq!(json_members_mentioning(manifest, "stryker"), r#"mutate: "Stryker run""#);
    }

    #[test]
    fn an_entry_for_the_engine_is_kept_to_its_end() {
        for entry in [
            "mutmut = { git = \"x\", rev = \"1\" }\n",
            "mutmut.do_not_mutate = [\n\"a.py\",\n]\n",
            "[tool.mutmut] # why\nx = [\n[1, 2]\n]\n",
        ] {
            let manifest = format!("[tool]\n{entry}[other] # not mutant\ny = 2");
            assert_eq!(lines_mentioning(&manifest, &["mutmut".into()]), entry);
        }
    }
}
