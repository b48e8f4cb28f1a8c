//! The globs in engines' configuration. Stryker's default uses extglobs such as `!(*.spec)`, which the common
//! Rust libraries do not read.

/// Matches a path: `*` stays within a name, `**` spans folders, and `{a,b}` gives alternatives.
pub fn matches(pattern: &str, path: &str) -> bool {
    let names: Vec<_> = path.split('/').collect();
    expand_braces(pattern).iter().any(|pattern| matches_names(&pattern.split('/').collect::<Vec<_>>(), &names))
}

/// Whether a pattern matches itself and nothing else.
pub fn is_plain(pattern: &str) -> bool {
    !pattern.contains(['*', '?', '[', '{']) && ["@(", "+(", "!("].iter().all(|opening| !pattern.contains(opening))
}

/// Takes the meaning from each of these characters of a glob, by making it a class of one.
pub fn bracketed(text: &str, special: &str) -> String {
    text.chars().map(|letter| if special.contains(letter) { format!("[{letter}]") } else { letter.into() }).collect()
}

/// Matches text in which `/` is a character like any other, as Python's `fnmatch` does.
pub fn matches_text(pattern: &str, text: &str) -> bool {
    let Some(first) = pattern.chars().next() else { return text.is_empty() };
    let rest = &pattern[first.len_utf8()..];
    let cuts = || text.char_indices().map(|(at, _)| at).chain([text.len()]);

    if let ('@' | '?' | '+' | '*' | '!', Some((choices, rest))) = (first, group(rest, '(', '|', ')')) {
        let is_choice = |at: usize| choices.iter().any(|choice| matches_text(choice, &text[..at]));
        let once = || cuts().any(|at| is_choice(at) && matches_text(rest, &text[at..]));
        let again = || cuts().skip(1).any(|at| is_choice(at) && matches_text(pattern, &text[at..]));
        return match first {
            '@' => once(),
            '?' => once() || matches_text(rest, text),
            '+' => once() || again(),
            '*' => matches_text(rest, text) || again(),
            _ => !once() && cuts().any(|at| matches_text(rest, &text[at..])),
        };
    }
    if first == '*' {
        return cuts().any(|at| matches_text(rest.trim_start_matches('*'), &text[at..]));
    }
    let Some(letter) = text.chars().next() else { return false };
    let (fits, rest) = match first {
        '?' => (true, rest),
        '[' => in_class(rest, letter).unwrap_or((letter == '[', rest)),
        _ => (first == letter, rest),
    };
    fits && matches_text(rest, &text[letter.len_utf8()..])
}

fn matches_names(patterns: &[&str], names: &[&str]) -> bool {
    match (patterns, names) {
        (["**", rest @ ..], _) => (0..=names.len()).any(|skipped| matches_names(rest, &names[skipped..])),
        ([pattern, patterns @ ..], [name, names @ ..]) => matches_text(pattern, name) && matches_names(patterns, names),
        _ => patterns.is_empty() && names.is_empty(),
    }
}

/// Whether the class that `pattern` continues holds the letter, and the pattern after it.
fn in_class(pattern: &str, letter: char) -> Option<(bool, &str)> {
    let class = pattern.strip_prefix(['!', '^']).unwrap_or(pattern);
    let (end, _) = class.char_indices().skip(1).find(|&(_, member)| member == ']')?;
    let members: Vec<char> = class[..end].chars().collect();
    let in_range = members.windows(3).any(|range| range[1] == '-' && (range[0]..=range[2]).contains(&letter));
    let is_negated = class.len() < pattern.len();
    Some(((in_range || members.contains(&letter)) != is_negated, &class[end + 1..]))
}

fn expand_braces(pattern: &str) -> Vec<String> {
    for (at, _) in pattern.match_indices('{') {
        if let Some((choices, rest)) = group(&pattern[at..], '{', ',', '}').filter(|(choices, _)| choices.len() > 1) {
            return choices.iter().flat_map(|choice| expand_braces(&[&pattern[..at], choice, rest].concat())).collect();
        }
    }
    vec![pattern.into()]
}

/// The choices of the bracketed group that opens `pattern`, and what follows it.
fn group(pattern: &str, open: char, separator: char, close: char) -> Option<(Vec<&str>, &str)> {
    let body = pattern.strip_prefix(open)?;
    let (mut choices, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, letter) in body.char_indices() {
        if depth == 0 && (letter == separator || letter == close) {
            choices.push(&body[start..at]);
            start = at + 1;
            if letter == close {
                return Some((choices, &body[start..]));
            }
        }
        depth += i32::from(letter == open) - i32::from(letter == close);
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
}
