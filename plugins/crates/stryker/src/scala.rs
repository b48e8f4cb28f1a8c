//! Reads the settings of Stryker4s and of sbt.

use crate::minimatch::braces;
use mutjury_sdk::code::{self, Dialect, Token};
use mutjury_sdk::{script, source};

pub const CONFIG: &str = "stryker4s.conf";
/// sbt's keys that choose tests, whichever configuration they are set in.
const TEST_KEYS: &[&str] =
    &["testOptions", "testFilter", "testFrameworks", "testGrouping", "definedTests"];

/// Whether the nearest configuration above a file excludes it.
pub fn excludes(path: &str) -> bool {
    let Some(config) = source::nearest_config(path, &[CONFIG]) else { return false };
    mutate_list(&config.text)
        .is_some_and(|list| is_mutated(&list, config.relative_path) == Some(false))
}

/// Returns the `mutate` list of a configuration, if it has plain strings and starts at the folder
/// of that file.
pub fn mutate_list(config: &str) -> Option<Vec<String>> {
    let lines = config.lines().filter(|line| !line.trim_start().starts_with('#'));
    let config = Vec::from_iter(lines).join("\n");
    if config.contains("base-dir") || config.matches("mutate").count() != 1 {
        return None;
    }
    let value = config.split_once("mutate")?.1.trim_start().strip_prefix([':', '='])?;
    let tokens = code::tokens(value, Dialect::Script);
    let after_list = tokens.get(code::index_after_group(&tokens, 0));
    let end = after_list.map_or(value.len(), |next| next.offset);
    let list = script::literal_list(&format!("{{mutate: {}\n}}", &value[..end]), "mutate")?;
    (!list.is_empty()).then_some(list)
}

/// Whether a pattern of the list includes a file and none excludes it, in any order. Returns `None`
/// if a pattern is not understood.
pub fn is_mutated(list: &[String], path: &str) -> Option<bool> {
    let (mut is_included, mut is_excluded) = (false, false);
    for pattern in list {
        match pattern.strip_prefix('!') {
            Some(glob) => is_excluded |= matches_java_glob(glob, path)?,
            None => is_included |= matches_java_glob(pattern, path)?,
        }
    }
    Some(is_included && !is_excluded)
}

fn matches_java_glob(glob: &str, path: &str) -> Option<bool> {
    if glob.starts_with('/') || glob.contains(['[', '\\', ':']) || glob.contains("..") {
        return None;
    }
    Some(braces::expand(glob)?.iter().any(|glob| matches_wildcards(glob, path)))
}

/// In Java's globs `**` is any text, so `a/**/b` does not match `a/b`.
fn matches_wildcards(glob: &str, path: &str) -> bool {
    let matches_after = |rest, limit| {
        (0..=limit)
            .any(|skipped| path.get(skipped..).is_some_and(|end| matches_wildcards(rest, end)))
    };
    if let Some(rest) = glob.strip_prefix("**") {
        return matches_after(rest, path.len());
    }
    if let Some(rest) = glob.strip_prefix('*') {
        return matches_after(rest, path.find('/').unwrap_or(path.len()));
    }
    let (mut glob, mut path) = (glob.chars(), path.chars());
    match (glob.next(), path.next()) {
        (Some(wanted), Some(found)) if wanted == found || (wanted == '?' && found != '/') => {
            matches_wildcards(glob.as_str(), path.as_str())
        }
        (wanted, found) => wanted.is_none() && found.is_none(),
    }
}

/// Extracts the settings of a build file that mention Stryker4s.
pub fn engine_settings(build: &str) -> String {
    settings_from(build, |tokens| tokens[0].text.to_lowercase().contains("stryker"))
}

/// Extracts the settings of a build file that concern its tests.
pub fn test_settings(build: &str) -> String {
    settings_from(build, |tokens| {
        let next = tokens.get(1).map_or("", |token| token.text);
        TEST_KEYS.contains(&tokens[0].text)
            || matches!((tokens[0].text, next), ("Test", "/") | ("in", "Test") | ("test", ":"))
    })
}

/// Returns one line for each setting, from a token at which `starts_here` holds to its end.
fn settings_from(build: &str, starts_here: impl Fn(&[Token]) -> bool) -> String {
    let tokens = code::tokens(build, Dialect::Jvm);
    let mut rest = tokens.as_slice();
    let mut settings = String::new();
    while !rest.is_empty() {
        if !starts_here(rest) {
            rest = &rest[1..];
            continue;
        }
        let (setting, after) = rest.split_at(setting_length(rest));
        let last = setting[setting.len() - 1];
        let text = &build[setting[0].offset..last.offset + last.text.len()];
        settings.extend([&Vec::from_iter(text.split_whitespace()).join(" "), "\n"]);
        rest = after;
    }
    settings
}

/// A setting ends at a comma, a closing bracket or a new line, unless an operator continues it.
fn setting_length(tokens: &[Token]) -> usize {
    let mut depth = 0;
    for (index, pair) in tokens.windows(2).enumerate() {
        let (previous, next) = (pair[0], pair[1]);
        depth += previous.depth_change();
        let is_continued = matches!(previous.text, "=" | "%" | "+") || next.text == ".";
        let ends_line = next.starts_line && !is_continued;
        if depth <= 0 && (ends_line || next.text == "," || next.depth_change() < 0) {
            return index + 1;
        }
    }
    tokens.len()
}

#[cfg(test)]
mod tests {
    use super::*;
    use mutjury_sdk::strings;

    #[test]
    fn exclusions_win_in_any_order_and_two_stars_are_any_text() {
        let list = strings(&["!**/{Main,App}.scala", "**/main/scala/**.scala", "lib/**/*.scala"]);
        assert_eq!(is_mutated(&list, "src/main/scala/a/B.scala"), Some(true));
        assert_eq!(is_mutated(&list, "src/main/scala/Main.scala"), Some(false));
        assert_eq!(is_mutated(&list, "lib/A.scala"), Some(false));
        assert_eq!(is_mutated(&strings(&["[a].scala"]), "a.scala"), None);
    }

    #[test]
    fn the_list_is_read_from_hocon() {
        let config = "stryker4s {\n # don't mutate\n mutate = [\n \"a/**\"\n \"!b\"\n ]\n x: 1\n}";
        assert_eq!(mutate_list(config), Some(strings(&["a/**", "!b"])));
        assert_eq!(mutate_list("mutate:"), None);
    }

    #[test]
    fn a_setting_includes_all_of_its_lines() {
        let build = "p.settings(a += \"b\" % Test,\n Test / testOptions +=\n F(\n x),\n c := 1)\
                     \nstrykerMutate := Seq(\n \"a\")\nname := \"d\"";
        assert_eq!(test_settings(build), "Test / testOptions += F( x)\n");
        assert_eq!(engine_settings(build), "strykerMutate := Seq( \"a\")\n");
    }
}
