//! Learns which test killed each mutant. mutmut does not record that, so the pytest plugin in
//! `killers.py` does.

use mutjury_sdk::json::RawValue;
use mutjury_sdk::{input, path};
use serde::Deserialize;
use std::collections::BTreeMap;

/// The file in mutmut's output folder to which the pytest plugin adds one line for each kill.
pub const FILE: &str = "mutjury-killers.jsonl";
/// The folder that has to be on `PYTHONPATH` for pytest to find the plugin.
pub const PLUGIN_FOLDER: &str = "mutjury.pytest";

/// Returns the files of the pytest plugin, laid out as an installed package with an entry point.
/// With `PYTEST_PLUGINS` instead, any pytest that was started with another `PYTHONPATH` would fail.
pub fn pytest_plugin() -> Vec<(String, String)> {
    let metadata = "Metadata-Version: 2.1\nName: mutjury-killers\nVersion: 1\n";
    let entry_points = "[pytest11]\nmutjury_killers = mutjury_killers\n";
    let files = [
        ("mutjury_killers.py", include_str!("killers.py")),
        ("mutjury_killers-1.dist-info/METADATA", metadata),
        ("mutjury_killers-1.dist-info/entry_points.txt", entry_points),
    ];
    files.iter().map(|(name, text)| (path::join(PLUGIN_FOLDER, name), text.to_string())).collect()
}

/// One line of the file.
#[derive(Deserialize)]
pub struct Killer {
    mutant: String,
    /// The test's node id, such as `tests/test_fee.py::test_free`.
    pub test: String,
    pub file: Option<String>,
}

/// The killers, by the names of their mutants.
#[derive(Default)]
pub struct Killers(BTreeMap<String, Killer>);

impl Killers {
    /// Reads the file in the current input. It is missing unless mutjury started mutmut.
    pub fn read() -> Self {
        match input::lines(FILE) {
            Ok(lines) => Self::parse(lines.map_while(Result::ok)),
            Err(_) => Self::default(),
        }
    }

    /// A damaged line is skipped, because the mutant's outcome does not depend on it.
    fn parse(lines: impl Iterator<Item = String>) -> Self {
        let killers = lines.filter_map(|line| RawValue(line.as_bytes()).parse::<Killer>());
        Self(killers.map(|killer| (killer.mutant.clone(), killer)).collect())
    }

    pub fn of(&self, mutant: &str) -> Option<&Killer> {
        self.0.get(mutant)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_whole_line_about_a_mutant_counts() {
        let lines = [
            r#"{"mutant": "a", "test": "t.py::old", "file": "t.py"}"#,
            r#"{"mutant": "a", "test": "t.py::new", "file": null}"#,
            r#"{"mutant": "b", "test": "t.py::cu"#,
        ];
        let killers = Killers::parse(lines.into_iter().map(String::from));
        let killer = killers.of("a").unwrap();
        assert_eq!((killer.test.as_str(), &killer.file), ("t.py::new", &None));
        assert!(killers.of("b").is_none());
    }
}
