//! Expands the braces of a glob: lists such as `{a,b}`, and ranges such as `{1..3}`.

/// A pattern with more alternatives than this is refused.
const MAX_ALTERNATIVES: usize = 1024;

/// Returns the patterns that a pattern stands for, or `None` if its braces are not understood.
pub fn expand(pattern: &str) -> Option<Vec<String>> {
    let mut expanded = Vec::new();
    let mut unexpanded = vec![pattern.to_owned()];
    while let Some(pattern) = unexpanded.pop() {
        let Some((before, after_brace)) = pattern.split_once('{') else {
            expanded.push(pattern);
            continue;
        };
        let (items, after) = split_list(after_brace)?;
        let choices = match items[..] {
            _ if before.ends_with('$') => return None,
            [only] if only.contains("..") => range(only)?,
            // Braces around one item are ordinary characters.
            [_] if !after_brace.contains(['{', ',']) => {
                expanded.push(pattern);
                continue;
            }
            [_] => return None,
            _ => items.iter().map(|item| item.to_string()).collect(),
        };
        unexpanded.extend(choices.iter().rev().map(|choice| [before, choice, after].concat()));
        if expanded.len() + unexpanded.len() > MAX_ALTERNATIVES {
            return None;
        }
    }
    Some(expanded)
}

/// Splits the text after a `{` into the items of the list and the text after its `}`.
fn split_list(text: &str) -> Option<(Vec<&str>, &str)> {
    let mut items = Vec::new();
    let (mut item_start, mut depth) = (0, 0);
    for (offset, character) in text.char_indices() {
        match character {
            '{' => depth += 1,
            '}' if depth > 0 => depth -= 1,
            ',' | '}' if depth == 0 => {
                items.push(&text[item_start..offset]);
                item_start = offset + 1;
                if character == '}' {
                    return Some((items, &text[item_start..]));
                }
            }
            _ => {}
        }
    }
    None
}

/// Expands `first..last` or `first..last..step`, for numbers or for letters of one case.
fn range(text: &str) -> Option<Vec<String>> {
    let (first, last, step) = match Vec::from_iter(text.split(".."))[..] {
        [first, last] => (first, last, 1),
        [first, last, step] => (first, last, step.parse::<i32>().ok()?.unsigned_abs().max(1)),
        _ => return None,
    };
    if let (&[first], &[last]) = (first.as_bytes(), last.as_bytes())
        && first.is_ascii_alphabetic()
        && last.is_ascii_alphabetic()
        && first.is_ascii_lowercase() == last.is_ascii_lowercase()
    {
        let codes = numbers(first.into(), last.into(), step)?;
        return Some(codes.map(|code| char::from(code as u8).into()).collect());
    }
    let is_padded = [first, last].iter().any(|end| {
        let digits = end.trim_start_matches('-');
        digits.len() > 1 && digits.starts_with('0')
    });
    let width = if is_padded { first.len().max(last.len()) } else { 0 };
    let numbers = numbers(first.parse().ok()?, last.parse().ok()?, step)?;
    Some(numbers.map(|number| format!("{number:0width$}")).collect())
}

/// Counts up or down from `first`. Returns `None` if that gives too many numbers.
fn numbers(first: i32, last: i32, step: u32) -> Option<impl Iterator<Item = i64>> {
    let steps = first.abs_diff(last) / step;
    let step = if last < first { -i64::from(step) } else { i64::from(step) };
    let numbers = (0..=steps).map(move |index| i64::from(first) + i64::from(index) * step);
    ((steps as usize) < MAX_ALTERNATIVES).then_some(numbers)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_and_ranges_are_expanded() {
        for (pattern, expected) in [
            ("a{b,{c,}d}", "ab acd ad"),
            ("{3..1}", "3 2 1"),
            ("{08..12..2}", "08 10 12"),
            ("{x..z}}", "x} y} z}"),
            ("{a}", "{a}"),
        ] {
            assert_eq!(expand(pattern).unwrap().join(" "), expected);
        }
    }

    #[test]
    fn too_many_alternatives_are_refused() {
        assert_eq!(expand("{0..2000000000}"), None);
        assert_eq!(expand(&"{a,b}".repeat(40)), None);
    }
}
