//! Parses the values of options. Each error says what was expected; clap names the option.

use super::output::Format;
use crate::ingest::Keyed;
use crate::model::{ScopeChoice, from_name, is_valid_lane};
use crate::schema::Shard;
use clap::ValueEnum;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use jiff::SignedDuration;
use std::{fmt::Display, path::PathBuf, str::FromStr, time::Duration};

/// `[KEY=]VALUE`.
pub fn keyed<T: FromStr<Err: Display>>(text: &str) -> Result<Keyed<T>, String> {
    let (key, value) = match text.rsplit_once('=') {
        Some((key, value)) => (Some(key.into()), value),
        None => (None, text),
    };
    let value = value.parse().map_err(|error: T::Err| error.to_string())?;
    Ok(Keyed { key, value })
}

pub fn scope() -> impl TypedValueParser<Value = ScopeChoice> {
    let choices = [
        (
            "auto",
            "The mutants of the changed files, or all mutants if the change calls for a full run",
        ),
        ("change", "The mutants that touch a line that changed as code"),
        ("lines", "The mutants that touch an added or changed line"),
        ("files", "The mutants of the changed files"),
        ("all", "All mutants"),
    ];
    PossibleValuesParser::new(choices.map(|(name, help)| PossibleValue::new(name).help(help)))
        .try_map(|name| from_name(&name).ok_or("expected a scope"))
}

/// A number without a unit counts seconds.
pub fn duration(text: &str) -> Result<Duration, &'static str> {
    let parsed = text.parse::<SignedDuration>().or_else(|_| format!("{text}s").parse());
    match parsed.and_then(Duration::try_from) {
        Ok(duration) if !duration.is_zero() && duration.as_secs() <= u32::MAX.into() => {
            Ok(duration)
        }
        _ => Err("expected a time such as 90s, 20m or 1h30m"),
    }
}

pub fn reason(text: &str) -> Result<String, &'static str> {
    if text.trim().is_empty() {
        return Err("expected words that say why no test can kill the mutant");
    }
    Ok(text.trim().into())
}

pub fn lane(name: &str) -> Result<String, &'static str> {
    if !is_valid_lane(name) {
        return Err("expected letters, digits and `_`, joined by single `-`, `.` or `/`");
    }
    Ok(name.into())
}

/// `K/N`.
pub fn shard(text: &str) -> Result<Shard, String> {
    if let Some((index, count)) = text.split_once('/')
        && let (Ok(index), Ok(count)) = (index.parse(), count.parse())
        && (Shard { index, count }).is_valid()
    {
        return Ok(Shard { index, count });
    }
    Err(format!("expected K/N, where K is from 0 to N-1 and N at most {}", Shard::MAX_COUNT))
}

/// `FORMAT=PATH`.
pub fn output_file(text: &str) -> Result<(Format, PathBuf), String> {
    if let Some((format, path)) = text.split_once('=')
        && let Ok(format) = Format::from_str(format, false)
        && !path.is_empty()
    {
        return Ok((format, path.into()));
    }
    let formats = Format::value_variants().iter().filter_map(Format::to_possible_value);
    let names: Vec<_> = formats.map(|format| format.get_name().to_owned()).collect();
    Err(format!("expected FORMAT=PATH, where FORMAT is one of {}", names.join(", ")))
}
