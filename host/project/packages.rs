//! Finds the project's packages. A package is a folder with a manifest, such as `Cargo.toml`.

use crate::model::paths;
use crate::plugin::Plugin;
use std::collections::{BTreeSet, HashMap};

pub struct PackageFolders {
    /// For each package, the file extensions of the languages that it has a manifest for.
    extensions: HashMap<String, BTreeSet<String>>,
}

impl PackageFolders {
    /// `candidates` must include every manifest.
    pub fn find(candidates: &[String], plugins: &[Plugin]) -> Self {
        let languages: Vec<_> =
            plugins.iter().flat_map(|plugin| &plugin.patterns.languages).collect();
        let mut extensions: HashMap<_, BTreeSet<_>> = HashMap::new();
        for path in candidates {
            for language in languages.iter().filter(|language| language.manifests.matches(path)) {
                let of_package = extensions.entry(paths::parent(path).into()).or_default();
                of_package.extend(language.extensions.iter().cloned());
            }
        }
        Self { extensions }
    }

    pub fn contains(&self, folder: &str) -> bool {
        self.extensions.contains_key(folder)
    }

    /// The nearest folder above a source file that has a manifest for the file's language.
    pub fn of_source<'a>(&self, path: &'a str) -> Option<&'a str> {
        let extension = paths::extension(path);
        paths::folders_above(path)
            .find(|folder| self.extensions.get(*folder).is_some_and(|own| own.contains(extension)))
    }
}
