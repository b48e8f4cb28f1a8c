//! The files that `[tool.mutmut]` in `pyproject.toml`, or `[mutmut]` in `setup.cfg`, leaves out.

use mutjury_sdk::{glob, path, source};
use std::collections::BTreeMap;
use toml::{Table, Value};

pub type Settings = BTreeMap<String, Vec<String>>;

pub fn excludes(file: &str) -> bool {
    let nearest = path::splits(file).find_map(|(folder, rest)| Some((settings_in(folder)?, rest)));
    nearest.is_some_and(|(settings, rest)| leaves_out(&settings, rest))
}

/// None if the folder has neither file.
pub fn settings_in(folder: &str) -> Option<Settings> {
    let [pyproject, setup] = ["pyproject.toml", "setup.cfg"].map(|name| source::read(&path::join(folder, name)));
    pyproject.as_ref().or(setup.as_ref())?;
    Some(pyproject.as_deref().and_then(from_toml).or_else(|| setup.as_deref().map(from_ini)).unwrap_or_default())
}

pub fn leaves_out(settings: &Settings, file: &str) -> bool {
    let any = |key: &str, test: &dyn Fn(&str) -> bool| {
        settings.get(key).filter(|list| !list.is_empty()).map(|list| list.iter().any(|item| test(item)))
    };
    let holds = |folder: &str| {
        let folder = folder.trim_start_matches("./").trim_end_matches('/');
        matches!(folder, "" | ".") || glob::matches(&format!("{folder}/**"), file)
    };
    let matches = |pattern: &str| glob::matches_text(pattern, file);
    any("source_paths", &holds).or(any("paths_to_mutate", &holds)) == Some(false)
        || any("only_mutate", &matches) == Some(false)
        || any("do_not_mutate", &matches) == Some(true)
}

fn from_toml(text: &str) -> Option<Settings> {
    let document: Table = text.parse().ok()?;
    let items = |value: &Value| match value {
        Value::Array(items) => items.iter().filter_map(Value::as_str).map(Into::into).collect(),
        other => split(other.as_str().unwrap_or_default()).collect(),
    };
    Some(
        document
            .get("tool")?
            .get("mutmut")?
            .as_table()?
            .iter()
            .map(|(key, value)| (key.clone(), items(value)))
            .collect(),
    )
}

fn from_ini(text: &str) -> Settings {
    let section =
        text.lines().skip_while(|line| line.trim() != "[mutmut]").skip(1).take_while(|line| !line.starts_with('['));
    let (mut settings, mut key) = (Settings::new(), "");
    for line in section.filter(|line| !line.trim_start().starts_with(['#', ';'])) {
        let mut value = line;
        if let Some((name, rest)) = line.split_once(['=', ':']).filter(|_| !line.starts_with([' ', '\t'])) {
            (key, value) = (name.trim(), rest);
        }
        settings.entry(key.into()).or_default().extend(split(value));
    }
    settings
}

fn split(list: &str) -> impl Iterator<Item = String> {
    list.split(',').map(str::trim).filter(|item| !item.is_empty()).map(Into::into)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_files_give_the_same_answers() {
        let toml = from_toml("[tool.mutmut]\nsource_paths = ['src/', 'cli.py']\ndo_not_mutate = ['*_pb2.py']").unwrap();
        let ini =
            from_ini("[mutmut]\npaths_to_mutate=\n  src/\n  cli.py\ndo_not_mutate = *_pb2.py\n[other]\nonly_mutate=x");
        for settings in [toml, ini] {
            let answers =
                ["src/a/b.py", "cli.py", "src/a/b_pb2.py", "srcs/c.py"].map(|file| leaves_out(&settings, file));
            assert_eq!(answers, [false, false, true, true]);
        }
    }
}
