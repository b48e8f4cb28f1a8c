//! Finds the project's packages. A package is a folder with a manifest, such as `Cargo.toml`.

use crate::files::WorkingTree;
use crate::model::{Globs, paths};
use crate::plugin::Plugin;
use rayon::prelude::*;
use std::collections::{BTreeSet, HashMap};

pub struct PackageFolders {
    /// For each package, the file extensions of the languages that it has a manifest for.
    extensions: HashMap<String, BTreeSet<String>>,
}

impl PackageFolders {
    pub fn find(tree: &WorkingTree, plugins: &[Plugin]) -> Self {
        let languages: Vec<_> =
            plugins.iter().flat_map(|plugin| &plugin.patterns.languages).collect();

        // With all the patterns in one set, each file is matched once, however many languages there
        // are. If that set is too large to build, every file stays a candidate.
        let mut candidates: Vec<_> = tree.files().collect();
        let patterns = languages.iter().flat_map(|language| language.manifests.patterns.clone());
        if let Ok(any_manifest) = Globs::try_from(Vec::from_iter(patterns)) {
            candidates =
                candidates.into_par_iter().filter(|path| any_manifest.matches(path)).collect();
        }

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

    /// Whether the folder has a manifest for the language with this file extension.
    pub fn has_manifest_for(&self, folder: &str, extension: &str) -> bool {
        self.extensions.get(folder).is_some_and(|extensions| extensions.contains(extension))
    }
}
