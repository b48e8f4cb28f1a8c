//! Matches globs as cargo-mutants does. It uses the `globset` crate, which would double the size of
//! this plugin.

use mutjury_sdk::glob;

/// A glob without a `/` matches the name of the file or of any folder above it.
pub fn matches(pattern: &str, path: &str) -> bool {
    let names: Vec<_> = path.split('/').collect();
    alternatives(pattern).iter().any(|alternative| {
        let patterns: Vec<_> = alternative.split('/').collect();
        if pattern.contains('/') {
            matches_names(&patterns, &names)
        } else {
            names.iter().any(|name| glob::matches_text(alternative, name))
        }
    })
}

/// A final `**` matches what is in a folder, and not a file in place of that folder.
fn matches_names(patterns: &[&str], names: &[&str]) -> bool {
    match (patterns, names) {
        (["**"], _) => !names.is_empty(),
        (["**", rest @ ..], _) => {
            (0..names.len()).any(|skipped| matches_names(rest, &names[skipped..]))
        }
        ([pattern, patterns @ ..], [name, names @ ..]) => {
            glob::matches_text(pattern, name) && matches_names(patterns, names)
        }
        _ => patterns.is_empty() && names.is_empty(),
    }
}

/// Expands the braces of a glob, and writes each character that stands for itself in a way that
/// [`glob::matches_text`] cannot take for syntax.
fn alternatives(pattern: &str) -> Vec<String> {
    expand(&mut pattern.chars(), false).0
}

/// Expands up to the end of the pattern or of one choice in braces. Also returns whether another
/// choice follows.
fn expand(pattern: &mut std::str::Chars, is_in_braces: bool) -> (Vec<String>, bool) {
    let mut expanded = vec![String::new()];
    while let Some(character) = pattern.next() {
        let choices = match character {
            ',' | '}' if is_in_braces => return (expanded, character == ','),
            '{' => expand_choices(pattern),
            '[' => vec![character_class(pattern)],
            '\\' => vec![glob::escape(&String::from_iter(pattern.next()), "*?[(")],
            other => vec![glob::escape(&String::from(other), "(")],
        };
        expanded = (expanded.iter())
            .flat_map(|start| choices.iter().map(move |choice| format!("{start}{choice}")))
            .collect();
    }
    (expanded, false)
}

/// `globset` drops an empty choice, so `a{,b}` does not match `a`.
fn expand_choices(pattern: &mut std::str::Chars) -> Vec<String> {
    let mut choices = Vec::new();
    let mut has_next = true;
    while has_next {
        let expanded;
        (expanded, has_next) = expand(pattern, true);
        choices.extend(expanded.into_iter().filter(|choice| !choice.is_empty()));
    }
    choices
}

/// Copies a class whose `[` has been read. A `]` in the first position is a member.
fn character_class(pattern: &mut std::str::Chars) -> String {
    let mut class = String::from("[");
    for character in pattern {
        let has_member = !matches!(class.as_str(), "[" | "[!" | "[^");
        class.push(character);
        if character == ']' && has_member {
            break;
        }
    }
    class
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn globs_are_matched_as_the_engine_matches_them() {
        for pattern in
            ["src", "a.rs", "src/**", "**/a.rs", "src/{a}.rs", "{x,src/{a,b}}.rs", "[]a].*"]
        {
            assert!(matches(pattern, "src/a.rs"), "{pattern}");
        }
        for pattern in ["src/", "./src/a.rs", "src/*/**", "src/!(b).rs", "a{,b}.rs", "{a.rs,/}"] {
            assert!(!matches(pattern, "src/a.rs"), "{pattern}");
        }
        assert!(matches(r"src/\[id\]*(1).rs", "src/[id]a(1).rs"));
    }
}
