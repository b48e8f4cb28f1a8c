//! Matches the part of a glob between two slashes against the name of a file or a folder.

use std::ops::RangeInclusive;

/// minimatch treats extglobs that are nested more deeply as plain text, in some of its versions.
const MAX_DEPTH: usize = 2;

pub struct NamePattern(Vec<Part>);

enum Part {
    Character(char),
    /// A class such as `[a-c]`. The wildcard `?` is the negation of an empty class.
    Class {
        ranges: Vec<RangeInclusive<char>>,
        is_negated: bool,
    },
    Star,
    /// An extglob such as `+(a|b)`. `kind` is its first character.
    Group {
        kind: char,
        alternatives: Vec<Vec<Part>>,
    },
    /// Matches no text, and fails at the start of a hidden file's name.
    NotHidden,
}

/// Has one entry for each position in a name, including its end. An entry is true if the rest of
/// the pattern matches from that position on.
type Positions = Vec<bool>;

impl NamePattern {
    /// Returns `None` if the pattern is not understood.
    pub fn parse(pattern: &str) -> Option<Self> {
        let characters: Vec<char> = pattern.chars().collect();
        Some(Self(parse_parts(&mut characters.as_slice(), 0, true)?))
    }

    /// A wildcard matches the first character of a name only if the name `is_visible`.
    pub fn matches(&self, name: &str, is_visible: bool) -> bool {
        let name = Name { characters: name.chars().collect(), is_visible };
        let mut end = vec![false; name.characters.len()];
        end.push(true);
        name.before_parts(&self.0, end)[0]
    }
}

/// Consumes the text up to its end or, within an extglob, up to the next `|` or `)`.
fn parse_parts(text: &mut &[char], depth: usize, mut starts_name: bool) -> Option<Vec<Part>> {
    let mut parts = Vec::new();
    while let [first, rest @ ..] = *text {
        if depth > 0 && matches!(first, '|' | ')') {
            break;
        }
        *text = rest;
        let part = match (*first, rest) {
            (kind @ ('@' | '?' | '+' | '*' | '!'), ['(', body @ ..]) => {
                *text = body;
                parse_group(kind, text, depth + 1, starts_name)?
            }
            ('*', _) => Part::Star,
            ('?', _) => Part::Class { ranges: vec![], is_negated: true },
            ('[', _) if rest.contains(&']') => parse_class(text)?,
            ('[', _) if depth > 0 || rest.contains(&'(') => return None,
            ('\\', _) => return None,
            (character, _) => Part::Character(character),
        };
        let is_wildcard =
            matches!(part, Part::Star | Part::Class { .. } | Part::Group { kind: '!', .. });
        if starts_name && is_wildcard {
            parts.push(Part::NotHidden);
        }
        starts_name = false;
        parts.push(part);
    }
    Some(parts)
}

/// Consumes an extglob, whose opening bracket is consumed already.
fn parse_group(kind: char, text: &mut &[char], depth: usize, starts_name: bool) -> Option<Part> {
    if depth > MAX_DEPTH || (kind == '!' && depth > 1) {
        return None;
    }
    let mut alternatives = Vec::new();
    loop {
        alternatives.push(parse_parts(text, depth, starts_name)?);
        if *text.split_off_first()? == ')' {
            break;
        }
    }
    if alternatives.iter().any(|parts| matches!(parts.first(), None | Some(Part::Group { .. }))) {
        return None;
    }
    // minimatch has exceptions of its own for these forms of negation.
    let ends_with_group = matches!(alternatives.last()?.last(), Some(Part::Group { .. }));
    let has_lone_star = alternatives
        .iter()
        .any(|parts| parts.iter().all(|part| matches!(part, Part::Star | Part::NotHidden)));
    let precedes_only_stars = !text.is_empty() && text.iter().all(|character| *character == '*');
    let precedes_group = text.get(1) == Some(&'(');
    if kind == '!' && (ends_with_group || has_lone_star || precedes_only_stars || precedes_group) {
        return None;
    }
    Some(Part::Group { kind, alternatives })
}

/// Consumes a class, whose opening bracket is consumed already.
fn parse_class(text: &mut &[char]) -> Option<Part> {
    let is_negated = matches!(text, ['!' | '^', ..]);
    let mut rest = &text[usize::from(is_negated)..];
    let mut ranges = Vec::new();
    loop {
        match *rest {
            // A `]` in the first position is a member, and does not close the class.
            [']', ..] if !ranges.is_empty() => break,
            [] | ['[', ':', ..] | ['\\', ..] => return None,
            [first, '-', last, ..] if last != ']' => {
                ranges.push((first <= last).then_some(first..=last)?);
                rest = &rest[3..];
            }
            [member, ..] => {
                ranges.push(member..=member);
                rest = &rest[1..];
            }
        }
    }
    *text = &rest[1..];
    Some(match &ranges[..] {
        [only] if !is_negated && only.start() == only.end() => Part::Character(*only.start()),
        _ => Part::Class { ranges, is_negated },
    })
}

/// A name that is being matched. The pattern is applied from its end to its start, to all positions
/// at once, so no pattern takes exponential time.
struct Name {
    characters: Vec<char>,
    is_visible: bool,
}

impl Name {
    /// Returns the positions from which the parts can reach one of the positions in `after`.
    fn before_parts(&self, parts: &[Part], after: Positions) -> Positions {
        parts.iter().rfold(after, |after, part| self.before_part(part, after))
    }

    fn before_part(&self, part: &Part, mut after: Positions) -> Positions {
        match part {
            Part::Character(wanted) => self.before_character(after, |found| found == *wanted),
            Part::Class { ranges, is_negated } => self.before_character(after, |found| {
                ranges.iter().any(|range| range.contains(&found)) != *is_negated
            }),
            Part::Star => before_any_text(after),
            Part::Group { kind, alternatives } => self.before_group(*kind, alternatives, after),
            Part::NotHidden => {
                after[0] &= self.is_visible;
                after
            }
        }
    }

    fn before_character(&self, mut after: Positions, accepts: impl Fn(char) -> bool) -> Positions {
        for (index, character) in self.characters.iter().enumerate() {
            after[index] = after[index + 1] && accepts(*character);
        }
        after[self.characters.len()] = false;
        after
    }

    fn before_group(&self, kind: char, alternatives: &[Vec<Part>], after: Positions) -> Positions {
        let before_once = |after: &Positions| {
            let each = alternatives.iter().map(|parts| self.before_parts(parts, after.clone()));
            each.fold(vec![false; after.len()], |all, one| union(&all, &one))
        };
        let mut before = before_once(&after);
        let mut may_grow = matches!(kind, '+' | '*');
        while may_grow {
            let repeated = union(&before, &before_once(&before));
            may_grow = repeated != before;
            before = repeated;
        }
        match kind {
            '?' | '*' => union(&before, &after),
            // A negation is a `*` that fails where an alternative would have let the rest match.
            '!' => {
                let any_text = before_any_text(after).into_iter();
                any_text.zip(before).map(|(is_match, is_negated)| is_match && !is_negated).collect()
            }
            _ => before,
        }
    }
}

fn before_any_text(mut after: Positions) -> Positions {
    if let Some(last) = after.iter().rposition(|is_match| *is_match) {
        after[..last].fill(true);
    }
    after
}

fn union(first: &Positions, second: &Positions) -> Positions {
    first.iter().zip(second).map(|(first, second)| first | second).collect()
}
