//! Reads the keys that `docs/plugins.md` and `schemas/plugin.wit` define for the `extra` fields.

use super::wit;
use crate::model::{TEST_SEPARATOR, from_name};
use crate::source::{MarkerEffect, Markers, MutationRules};
use serde::de::DeserializeOwned;

type Extra = [(String, String)];

/// Returns `None` if the plugin does not say what its engine mutates, or names a kind of code that
/// only a later release knows. Leaving that kind out could make a mutable file look empty.
pub fn mutation_rules(extra: &Extra) -> Option<MutationRules> {
    let outside_functions = match value_of(extra, "mutates-outside-functions") {
        Some(names) => Some(all_names(names)?),
        None => None,
    };
    Some(MutationRules {
        mutates: all_names(value_of(extra, "mutates")?)?,
        may_mutate: all_names(value_of(extra, "may-mutate").unwrap_or_default())?,
        outside_functions,
        skips: known_names(value_of(extra, "skips").unwrap_or_default()),
        may_skip: known_names(value_of(extra, "may-skip").unwrap_or_default()),
    })
}

pub fn markers(extra: &Extra) -> Markers {
    let mut markers = Markers::none();
    for (key, pattern) in extra {
        let effect = match key.as_str() {
            "marker-off" => MarkerEffect::Off,
            "marker-off-from-here" => MarkerEffect::OffFromHere,
            "marker-on" => MarkerEffect::On,
            "marker-skip-item" => MarkerEffect::SkipItem,
            _ => continue,
        };
        markers.add(effect, pattern);
    }
    markers
}

/// The text that a report has for a test file. `None` for any other file.
pub fn test_text(file: &wit::File) -> Option<&str> {
    match &file.seen {
        wit::Seen::Text(text) if is_true(&file.extra, "is-test") => Some(text),
        _ => None,
    }
}

/// The path of each test file of a run, with the keys of its tests.
pub fn tests_by_file(extra: &Extra) -> Vec<(String, Vec<String>)> {
    let mut files = Vec::new();
    for value in values_of(extra, "tests-in-file") {
        if let Some((path, keys)) = value.split_once(TEST_SEPARATOR) {
            files.push((path.into(), keys.split(TEST_SEPARATOR).map(String::from).collect()));
        }
    }
    files
}

pub fn values_of<'a>(extra: &'a Extra, key: &str) -> impl Iterator<Item = &'a str> {
    extra.iter().filter(move |(known, _)| known == key).map(|(_, value)| value.as_str())
}

pub fn value_of<'a>(extra: &'a Extra, key: &str) -> Option<&'a str> {
    values_of(extra, key).next()
}

pub fn is_true(extra: &Extra, key: &str) -> bool {
    value_of(extra, key) == Some("true")
}

fn all_names<T: DeserializeOwned>(names: &str) -> Option<Vec<T>> {
    names.split_whitespace().map(from_name).collect()
}

fn known_names<T: DeserializeOwned>(names: &str) -> Vec<T> {
    names.split_whitespace().filter_map(from_name).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Construct, Context};

    fn rules(extra: &[(&str, &str)]) -> Option<MutationRules> {
        mutation_rules(&Vec::from_iter(
            extra.iter().map(|&(key, value)| (key.into(), value.into())),
        ))
    }

    #[test]
    fn an_unknown_kind_of_code_voids_the_rules_and_an_unknown_place_does_not() {
        let known = rules(&[("mutates", "body  number"), ("skips", "test future")]).unwrap();
        assert_eq!(known.mutates, [Construct::Body, Construct::Number]);
        assert_eq!(known.skips, [Context::Test]);
        assert!(rules(&[("mutates", "body"), ("may-mutate", "future")]).is_none());
        assert!(rules(&[("skips", "test")]).is_none());
    }
}
