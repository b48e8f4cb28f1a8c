//! Parses a mutant's name, such as `src/fee.rs:2:14: replace > with >= in fee`. Logs and lists
//! identify a mutant by nothing else.

use crate::mutant::{LineColumn, RustMutant};
use mutjury_sdk::Status;

/// Returns `None` if the text is not the name of a mutant.
pub fn parse(name: &str, status: Status) -> Option<RustMutant> {
    let (location, description) = split_name(name)?;
    let (rest, last_number) = split_last_number(location)?;
    let (file, start) = match split_last_number(rest) {
        Some((file, line)) => (file, LineColumn { line, column: last_number }),
        // Before version 23.12 a name has no column.
        None => (rest, LineColumn { line: last_number, column: 0 }),
    };
    let mut mutant = RustMutant::new(status, file, start);
    apply_description(&mut mutant, description);
    Some(mutant)
}

/// Splits a name into its location and its description. A path may contain the separator too.
fn split_name(name: &str) -> Option<(&str, &str)> {
    for (offset, separator) in name.match_indices(": ") {
        let description = &name[offset + separator.len()..];
        if description.starts_with("replace ") || description.starts_with("delete ") {
            return Some((&name[..offset], description));
        }
    }
    None
}

fn split_last_number(location: &str) -> Option<(&str, usize)> {
    let (rest, number) = location.rsplit_once(':')?;
    Some((rest, number.parse().ok()?))
}

/// Sets the mutant's description, and the fields that can be derived from it.
pub fn apply_description(mutant: &mut RustMutant, description: &str) {
    mutant.description = Some(description.into());
    let Some(parts) = parse_description(description) else { return };
    mutant.genre = Some(parts.genre.into());
    mutant.operator = parts.operator.map(Into::into);
    mutant.replacement = Some(parts.replacement.into());
    mutant.function = parts.function.filter(|name| *name != "?").map(Into::into);
}

struct DescriptionParts<'a> {
    genre: &'static str,
    operator: Option<&'a str>,
    replacement: &'a str,
    function: Option<&'a str>,
}

/// Match guards and types can contain any source code, so ` in ` and ` with ` are searched for from
/// the right.
fn parse_description(description: &str) -> Option<DescriptionParts<'_>> {
    let (change, function) = match description.rsplit_once(" in ") {
        Some((change, function)) => (change, Some(function)),
        None => (description, None),
    };

    if let Some(deleted) = change.strip_prefix("delete ") {
        let (genre, operator) = if is_operator(deleted) {
            ("UnaryOperator", Some(deleted))
        } else if deleted.starts_with("match arm") {
            ("MatchArm", None)
        } else if deleted.starts_with("field ") {
            ("StructField", None)
        } else {
            return None;
        };
        return Some(DescriptionParts { genre, operator, replacement: "", function });
    }

    let (replaced, replacement) = change.strip_prefix("replace ")?.rsplit_once(" with ")?;
    let (genre, operator, function) = if is_operator(replaced) {
        ("BinaryOperator", Some(replaced), function)
    } else if replaced.starts_with("match guard ") {
        ("MatchArmGuard", None, function)
    } else if is_operator(replacement) {
        // The Bazel runner writes `replace <function or ?> with <replacement>` for every genre.
        ("BinaryOperator", None, Some(replaced))
    } else {
        ("FnValue", None, replaced.split(" -> ").next())
    };
    Some(DescriptionParts { genre, operator, replacement, function })
}

fn is_operator(text: &str) -> bool {
    !text.is_empty() && text.chars().all(is_operator_char)
}

pub fn is_operator_char(character: char) -> bool {
    "+-*/%^&|<>=!".contains(character)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parts(description: &str) -> [String; 4] {
        let mutant = parse(&format!("src/a: b.rs:3:9: {description}"), Status::Survived).unwrap();
        assert_eq!(mutant.file, "src/a: b.rs");
        assert_eq!((mutant.start.line, mutant.start.column), (3, 9));
        [mutant.genre, mutant.operator, mutant.replacement, mutant.function]
            .map(Option::unwrap_or_default)
    }

    #[test]
    fn every_genre_is_derived_from_its_description() {
        assert_eq!(parts("replace < with <= in A::f"), ["BinaryOperator", "<", "<=", "A::f"]);
        assert_eq!(parts("replace * with +"), ["BinaryOperator", "*", "+", ""]);
        assert_eq!(
            parts("replace <impl X for Y>::f -> u8 with 0"),
            ["FnValue", "", "0", "<impl X for Y>::f"]
        );
        assert_eq!(
            parts("replace match guard s == \" in \" with true in f"),
            ["MatchArmGuard", "", "true", "f"]
        );
        assert_eq!(parts("delete ! in f"), ["UnaryOperator", "!", "", "f"]);
        assert_eq!(parts("delete match arm 1 | 2 in f"), ["MatchArm", "", "", "f"]);
        assert_eq!(parts("replace f with |"), ["BinaryOperator", "", "|", "f"]);
    }
}
