//! The files that `module-path` and `excluded-modules` leave out.

use mutjury_sdk::{glob, source};
use toml::{Table, Value};

/// The manifest comes last: it ends the search, since a package does not use the configuration of the one above.
const FILES: &[&str] = &["cosmic-ray.toml", "cosmic_ray.toml", ".cosmic-ray.toml", "pyproject.toml"];

pub fn excludes(file: &str) -> bool {
    let Some((_, text, file)) = source::nearest(file, FILES) else { return false };
    let document: Table = text.parse().unwrap_or_default();
    let Some(settings) = document.get("cosmic-ray") else { return false };
    let list = |key: &str| -> Vec<&str> {
        let items = match settings.get(key) {
            Some(Value::Array(items)) => items.iter().collect(),
            other => Vec::from_iter(other),
        };
        items.into_iter().filter_map(Value::as_str).map(|path| path.trim_start_matches("./")).collect()
    };
    let may_hold = |module: &&str| {
        let module = module.trim_end_matches('/');
        // A path that is empty, absolute or leads upwards says nothing of this file.
        module.is_empty() || module.starts_with(['.', '/']) || format!("{file}/").starts_with(&format!("{module}/"))
    };
    let modules = list("module-path");
    (!modules.is_empty() && !modules.iter().any(may_hold))
        || list("excluded-modules").iter().any(|pattern| glob::matches(pattern, file))
}
