//! Decides which files cosmic-ray's `module-path` and `excluded-modules` exclude.

use mutjury_sdk::{glob, source};
use toml::{Table, Value};

/// `pyproject.toml` ends the search even if it has no settings for cosmic-ray, because a package
/// does not use the configuration of the package above it.
const FILES: &[&str] =
    &["cosmic-ray.toml", "cosmic_ray.toml", ".cosmic-ray.toml", "pyproject.toml"];

/// Whether the nearest configuration above a file excludes it.
pub fn excludes(path: &str) -> bool {
    source::nearest_config(path, FILES)
        .is_some_and(|config| text_excludes(&config.text, config.relative_path))
}

fn text_excludes(config_text: &str, file: &str) -> bool {
    let document: Table = config_text.parse().unwrap_or_default();
    let Some(settings) = document.get("cosmic-ray") else { return false };
    let modules = path_list(settings, "module-path");
    if !modules.is_empty() && !modules.iter().any(|module| may_contain(module, file)) {
        return true;
    }
    path_list(settings, "excluded-modules").iter().any(|pattern| glob::matches(pattern, file))
}

/// Reads a setting that is either one path or a list of paths.
fn path_list<'a>(settings: &'a Value, key: &str) -> Vec<&'a str> {
    let items = match settings.get(key) {
        Some(Value::Array(items)) => items.as_slice(),
        Some(item) => std::slice::from_ref(item),
        None => &[],
    };
    items.iter().filter_map(Value::as_str).map(|path| path.trim_start_matches("./")).collect()
}

fn may_contain(module_path: &str, file: &str) -> bool {
    let module_path = module_path.trim_end_matches('/');
    // A path that is empty, absolute or leads upwards could contain any file.
    if module_path.is_empty() || module_path.starts_with(['.', '/']) {
        return true;
    }
    file == module_path || file.starts_with(&format!("{module_path}/"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_must_be_in_a_module_path_and_not_be_excluded() {
        let config = "[cosmic-ray]\nmodule-path = './src/'\nexcluded-modules = ['src/gen/*']";
        assert!(!text_excludes(config, "src/a.py"));
        assert!(text_excludes(config, "src/gen/a.py"));
        assert!(text_excludes(config, "srcs/a.py"));
        assert!(!text_excludes("[cosmic-ray]\nmodule-path = '../lib'", "src/a.py"));
    }
}
