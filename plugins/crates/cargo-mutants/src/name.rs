//! A mutant's name, such as `src/fee.rs:2:14: replace > with >= in fee`, which is all that logs and lists hold.

use crate::mutation::{Mutation, Point};
use mutjury_sdk::Status;

pub fn parse(name: &str, status: Status) -> Option<Mutation> {
    let (place, description) = name.match_indices(": ").find_map(|(at, _)| {
        let description = &name[at + 2..];
        (description.starts_with("replace ") || description.starts_with("delete "))
            .then_some((&name[..at], description))
    })?;
    let (place, last) = numbered(place)?;
    // Before 23.12 a name had no column.
    let (file, line, column) = numbered(place).map_or((place, last, 0), |(file, line)| (file, line, last));
    let mut mutation = Mutation::new(status, file, Point { line, column });
    describe(&mut mutation, description);
    Some(mutation)
}

fn numbered(place: &str) -> Option<(&str, usize)> {
    let (rest, number) = place.rsplit_once(':')?;
    Some((rest, number.parse().ok()?))
}

/// Takes a description apart. Guards and types hold arbitrary source, so the fixed words are sought from the right.
pub fn describe(mutation: &mut Mutation, description: &str) {
    let (change, function) = description.rsplit_once(" in ").map_or((description, None), |(a, b)| (a, Some(b)));
    let replaced = change.strip_prefix("replace ").and_then(|change| change.rsplit_once(" with "));
    let (genre, operator, replacement, function) = match (replaced, change.strip_prefix("delete ")) {
        (Some((old, new)), _) if is_operator(old) => ("BinaryOperator", Some(old), new, function),
        (Some((old, new)), _) if old.starts_with("match guard ") => ("MatchArmGuard", None, new, function),
        // The Bazel runner writes `replace <function or ?> with <replacement>` whatever was replaced.
        (Some((name, new)), _) if is_operator(new) => ("BinaryOperator", None, new, Some(name)),
        (Some((signature, new)), _) => ("FnValue", None, new, signature.split(" -> ").next()),
        (_, Some(old)) if is_operator(old) => ("UnaryOperator", Some(old), "", function),
        (_, Some(old)) if old.starts_with("match arm") => ("MatchArm", None, "", function),
        (_, Some(old)) if old.starts_with("field ") => ("StructField", None, "", function),
        _ => return mutation.description = Some(description.into()),
    };
    mutation.description = Some(description.into());
    mutation.genre = Some(genre.into());
    mutation.operator = operator.map(Into::into);
    mutation.replacement = Some(replacement.into());
    mutation.function = function.filter(|name| *name != "?").map(Into::into);
}

pub fn is_operator(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|letter| "+-*/%^&|<>=!".contains(letter))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parts(description: &str) -> [String; 4] {
        let mutation = parse(&format!("src/a: b.rs:3:9: {description}"), Status::Survived).unwrap();
        assert_eq!((mutation.file.as_str(), mutation.start.line, mutation.start.column), ("src/a: b.rs", 3, 9));
        [mutation.genre, mutation.operator, mutation.replacement, mutation.function].map(Option::unwrap_or_default)
    }

    #[test]
    fn every_genre_is_told_from_its_description() {
        assert_eq!(parts("replace < with <= in A::f"), ["BinaryOperator", "<", "<=", "A::f"]);
        assert_eq!(parts("replace * with +"), ["BinaryOperator", "*", "+", ""]);
        assert_eq!(parts("replace <impl X for Y>::f -> u8 with 0"), ["FnValue", "", "0", "<impl X for Y>::f"]);
        assert_eq!(parts("replace match guard s == \" in \" with true in f"), ["MatchArmGuard", "", "true", "f"]);
        assert_eq!(parts("delete ! in f"), ["UnaryOperator", "!", "", "f"]);
        assert_eq!(parts("delete match arm 1 | 2 in f"), ["MatchArm", "", "", "f"]);
        assert_eq!(parts("replace f with |"), ["BinaryOperator", "", "|", "f"]);
    }
}
