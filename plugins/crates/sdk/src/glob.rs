//! Matches the globs in engines' configuration files. Stryker's default pattern uses extglobs such
//! as `!(*.spec)`, which the common Rust libraries do not support.

/// Whether a path matches a glob. `*` stays within one name, `**` spans folders, and `{a,b}` gives
/// alternatives.
pub fn matches(pattern: &str, path: &str) -> bool {
    let names: Vec<_> = path.split('/').collect();
    expand_braces(pattern).iter().any(|alternative| {
        let name_patterns: Vec<_> = alternative.split('/').collect();
        matches_names(&name_patterns, &names)
    })
}

/// Whether a pattern has no special characters, and so matches only itself.
pub fn is_literal(pattern: &str) -> bool {
    let has_extglob = ["@(", "+(", "!("].iter().any(|opening| pattern.contains(opening));
    !has_extglob && !pattern.contains(['*', '?', '[', '{'])
}

/// Escapes each of the `special` characters by putting it in a character class, as in `[*]`.
pub fn escape(text: &str, special: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        if special.contains(character) {
            escaped.extend(['[', character, ']']);
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// Whether a text matches a glob in which `/` is an ordinary character, as in Python's `fnmatch`.
pub fn matches_text(pattern: &str, text: &str) -> bool {
    let Some(first) = pattern.chars().next() else { return text.is_empty() };
    let rest = &pattern[first.len_utf8()..];

    if matches!(first, '@' | '?' | '+' | '*' | '!')
        && let Some((choices, after_group)) = split_group(rest, '(', '|', ')')
    {
        let once = || matches_choice_then(&choices, after_group, text, boundaries(text));
        // A repetition must consume some text, or the recursion would never end.
        let repeated = || matches_choice_then(&choices, pattern, text, boundaries(text).skip(1));
        return match first {
            '@' => once(),
            '?' => once() || matches_text(after_group, text),
            '+' => once() || repeated(),
            '*' => matches_text(after_group, text) || repeated(),
            _ => !once() && matches_any_suffix(after_group, text),
        };
    }
    if first == '*' {
        return matches_any_suffix(rest.trim_start_matches('*'), text);
    }

    let Some(character) = text.chars().next() else { return false };
    let remaining_text = &text[character.len_utf8()..];
    if first == '['
        && let Some((class, after_class)) = CharacterClass::split_off(rest)
    {
        return class.matches(character) && matches_text(after_class, remaining_text);
    }
    (first == '?' || first == character) && matches_text(rest, remaining_text)
}

/// Returns each offset at which the text can be split, including its start and its end.
fn boundaries(text: &str) -> impl Iterator<Item = usize> {
    text.char_indices().map(|(offset, _)| offset).chain([text.len()])
}

fn matches_any_suffix(pattern: &str, text: &str) -> bool {
    boundaries(text).any(|offset| matches_text(pattern, &text[offset..]))
}

/// Whether the text can be split at one of the offsets so that one of the choices matches the first
/// part and `rest` matches the second.
fn matches_choice_then(
    choices: &[&str],
    rest: &str,
    text: &str,
    mut offsets: impl Iterator<Item = usize>,
) -> bool {
    offsets.any(|offset| {
        let (start, end) = text.split_at(offset);
        choices.iter().any(|choice| matches_text(choice, start)) && matches_text(rest, end)
    })
}

fn matches_names(patterns: &[&str], names: &[&str]) -> bool {
    match (patterns, names) {
        (["**", rest @ ..], _) => {
            (0..=names.len()).any(|skipped| matches_names(rest, &names[skipped..]))
        }
        ([pattern, patterns @ ..], [name, names @ ..]) => {
            matches_text(pattern, name) && matches_names(patterns, names)
        }
        _ => patterns.is_empty() && names.is_empty(),
    }
}

/// A class such as `[a-c_]` or `[!0-9]`.
struct CharacterClass {
    members: Vec<char>,
    is_negated: bool,
}

impl CharacterClass {
    /// Splits the text after a `[` into the class and the rest of the pattern. Returns `None` if
    /// the class is never closed.
    fn split_off(pattern: &str) -> Option<(Self, &str)> {
        let is_negated = pattern.starts_with(['!', '^']);
        let body = if is_negated { &pattern[1..] } else { pattern };
        // A `]` in the first position is a member, and does not close the class.
        let (end, _) = body.char_indices().skip(1).find(|&(_, member)| member == ']')?;
        let class = Self { members: body[..end].chars().collect(), is_negated };
        Some((class, &body[end + 1..]))
    }

    fn matches(&self, character: char) -> bool {
        let mut ranges = self.members.windows(3).filter(|range| range[1] == '-');
        let is_member = self.members.contains(&character)
            || ranges.any(|range| (range[0]..=range[2]).contains(&character));
        is_member != self.is_negated
    }
}

/// Expands `a{b,c}` to `ab` and `ac`. Braces without a comma are ordinary characters.
fn expand_braces(pattern: &str) -> Vec<String> {
    for (offset, _) in pattern.match_indices('{') {
        let (before, group) = pattern.split_at(offset);
        if let Some((choices, after)) = split_group(group, '{', ',', '}')
            && choices.len() > 1
        {
            let alternatives = choices.iter().map(|choice| [before, choice, after].concat());
            return alternatives.flat_map(|alternative| expand_braces(&alternative)).collect();
        }
    }
    vec![pattern.into()]
}

/// Splits a pattern that starts with a bracketed group into the group's choices and the rest.
fn split_group(
    pattern: &str,
    open: char,
    separator: char,
    close: char,
) -> Option<(Vec<&str>, &str)> {
    let body = pattern.strip_prefix(open)?;
    let mut choices = Vec::new();
    let mut choice_start = 0;
    let mut depth = 0;
    for (offset, character) in body.char_indices() {
        if depth == 0 && (character == separator || character == close) {
            choices.push(&body[choice_start..offset]);
            choice_start = offset + 1;
            if character == close {
                return Some((choices, &body[choice_start..]));
            }
        } else if character == open {
            depth += 1;
        } else if character == close {
            depth -= 1;
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_strykers_default_pattern() {
        let pattern = "{src,lib}/**/!(*.+(s|S)pec|*.+(t|T)est).+(cjs|js|ts)";
        for path in ["src/a.js", "lib/deep/er/a.b.ts", "src/latest.ts"] {
            assert!(matches(pattern, path), "{path}");
        }
        for path in ["src/a.spec.js", "src/x/a.Test.ts", "app/a.js", "src/a.md"] {
            assert!(!matches(pattern, path), "{path}");
        }
    }

    #[test]
    fn brackets_are_classes_and_can_escape_themselves() {
        assert!(matches("app/[id]/p.js", "app/i/p.js"));
        assert!(!matches("app/[id]/p.js", "app/[id]/p.js"));
        assert!(matches("app/[[]id[]]/(group)/[!a-c].js", "app/[id]/(group)/é.js"));
    }

    #[test]
    fn a_star_crosses_folders_only_in_plain_text() {
        assert!(!matches("src/*.py", "src/a/b.py"));
        assert!(matches_text("src/*.py", "src/a/b.py"));
    }

    #[test]
    fn an_escaped_path_matches_only_itself() {
        let pattern = escape("app/[id]/*.js", "[]*");
        assert!(matches(&pattern, "app/[id]/*.js"));
        assert!(!matches(&pattern, "app/[id]/a.js"));
    }
}
