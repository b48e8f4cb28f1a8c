//! What `run` knows about Node.js projects.
//!
//! The copy has a real `node_modules` folder, in which each package is a link to the user's. So a
//! workspace's links to its own packages can lead into the copy, and caches are written there.

use crate::model::paths;

/// These variables keep package managers from installing anything. The packages are linked, so
/// whatever was written to them would stay in the user's tree.
pub const NO_WRITE_VARIABLES: [(&str, &str); 2] =
    [("COREPACK_ENABLE_NETWORK", "0"), ("pnpm_config_verify_deps_before_run", "false")];

pub const MODULES_FOLDER: &str = "node_modules";
/// The folders in `node_modules` that tools write to.
const CACHE_FOLDERS: &[&str] = &[".cache", ".tmp", ".vite", ".vite-temp", ".vitest"];

/// Whether the path is directly in `node_modules`, or in a scope or `.bin` there.
pub fn is_installed_entry(path: &str) -> bool {
    let parent = paths::parent(path);
    is_modules_folder(parent) || (is_group(parent) && is_modules_folder(paths::parent(parent)))
}

/// Whether tools keep a cache in this folder.
pub fn is_cache(folder: &str) -> bool {
    is_installed_entry(folder) && CACHE_FOLDERS.contains(&paths::file_name(folder))
}

/// Whether this folder can be linked as a whole, provided that it is not a cache.
pub fn is_package(folder: &str) -> bool {
    is_installed_entry(folder) && !is_group(folder)
}

/// Whether the file is a `tsconfig.json` or a variant of it, which may extend another.
pub fn is_typescript_config(path: &str) -> bool {
    paths::file_name(path).starts_with("tsconfig") && paths::extension(path) == "json"
}

fn is_modules_folder(folder: &str) -> bool {
    paths::file_name(folder) == MODULES_FOLDER
}

/// A scope such as `@types` contains packages, and `.bin` contains links to their programs.
fn is_group(folder: &str) -> bool {
    let name = paths::file_name(folder);
    name.starts_with('@') || name == ".bin"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_package_is_directly_in_node_modules_or_in_a_scope_there() {
        for folder in ["node_modules/a", "web/node_modules/@s/a", "node_modules/.pnpm"] {
            assert!(is_package(folder), "{folder}");
        }
        for folder in ["node_modules/@s", "node_modules/.bin", "node_modules/a/lib", "src/@s/a"] {
            assert!(!is_package(folder), "{folder}");
        }
    }

    #[test]
    fn a_cache_is_known_by_its_name_only_in_node_modules() {
        assert!(is_cache("node_modules/.cache"));
        assert!(!is_cache(".cache") && !is_cache("node_modules/cache"));
    }
}
