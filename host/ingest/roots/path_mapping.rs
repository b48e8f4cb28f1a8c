//! Maps the paths in a report to paths from the repository root.

use crate::files::WorkingTree;
use crate::model::paths;
use std::collections::BTreeMap;

/// One way to read a report's paths.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct PathMapping {
    /// The folder of the repository that the paths start from.
    pub folder: String,
    /// The absolute path of `folder` on the engine's machine, or empty for relative paths.
    pub remote_folder: String,
    /// The folder at or below `folder` that the engine most likely ran in. Absolute paths do not
    /// show it.
    pub package: Option<String>,
    /// The file for each path that is only a suffix.
    pub files_by_suffix: BTreeMap<String, String>,
}

impl PathMapping {
    /// The mapping for relative paths that start at this folder.
    pub fn at(folder: &str) -> Self {
        Self { folder: folder.into(), ..Self::default() }
    }

    /// Every mapping that takes this path to a file of the tree.
    pub fn all_for(tree: &WorkingTree, path: &str) -> Vec<Self> {
        if paths::is_absolute(path) {
            let same_name = tree.files_ending_in(paths::file_name(path));
            same_name.filter_map(|file| Self::from_absolute(path, file)).collect()
        } else {
            let files = tree.files_ending_in(path);
            files.filter_map(|file| paths::folder_before(file, path)).map(Self::at).collect()
        }
    }

    /// Those of [`Self::all_for`] that start at this folder. Unlike that search, this one does not
    /// look at every file of the same name.
    pub fn all_at(tree: &WorkingTree, path: &str, folder: &str) -> Vec<Self> {
        if paths::is_absolute(path) {
            let files = paths::ancestors(path).map(|(_, rest)| paths::join(folder, rest));
            let existing = files.filter(|file| tree.has_file(file));
            existing.filter_map(|file| Self::from_absolute(path, &file)).collect()
        } else if !paths::escapes_root(path) && tree.has_file(&paths::join(folder, path)) {
            vec![Self::at(folder)]
        } else {
            Vec::new()
        }
    }

    /// The mapping that takes an absolute path to a file and cuts the least off the path.
    fn from_absolute(path: &str, file: &str) -> Option<Self> {
        let mut mapping = None;
        for (remote_folder, rest) in paths::ancestors(path) {
            // A container may have the repository's `app` at `/app`. The folder to cut off is then
            // `/app`, because the machine's root cannot be cut off.
            if !remote_folder.is_empty()
                && let Some(folder) = paths::folder_before(file, rest)
            {
                mapping = Some(Self { remote_folder: remote_folder.into(), ..Self::at(folder) });
            }
        }
        mapping
    }

    pub fn apply(&self, path: &str) -> String {
        let path = paths::normalise(path);
        if let Some(file) = self.files_by_suffix.get(&path) {
            return file.clone();
        }
        paths::join(&self.folder, paths::relative(&self.remote_folder, &path).unwrap_or(&path))
    }

    /// The folder of the repository that the engine ran in. `ran_in` is that folder on the engine's
    /// machine, if the report records it.
    pub fn root(&self, ran_in: Option<&str>) -> String {
        if let Some(ran_in) = ran_in
            && paths::is_absolute(ran_in)
        {
            let folder = self.apply(ran_in);
            if !paths::is_absolute(&folder) {
                return folder;
            }
        }
        self.package.as_ref().unwrap_or(&self.folder).clone()
    }

    /// How many of a report's paths lead to a file, even to one that git ignores.
    pub fn count_existing(&self, tree: &WorkingTree, report_paths: &[String]) -> usize {
        let exists = |path: &String| {
            tree.has_file(path) || (!paths::is_absolute(path) && tree.root.join(path).is_file())
        };
        report_paths.iter().map(|path| self.apply(path)).filter(exists).count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_absolute_path_loses_only_the_folder_of_the_checkout() {
        let mapping = PathMapping::from_absolute("/ci/work/web/src/a.ts", "web/src/a.ts").unwrap();
        assert_eq!(mapping.apply("/ci/work/web/src/b.ts"), "web/src/b.ts");
        assert_eq!(mapping.apply("/usr/lib/c.ts"), "/usr/lib/c.ts");
        assert_eq!(mapping.root(Some("/ci/work/web")), "web");
        assert_eq!(mapping.root(Some("/elsewhere")), "");
    }

    #[test]
    fn a_folder_at_the_root_of_a_container_maps_to_the_folder_of_that_name() {
        let mapping = PathMapping::from_absolute("/app/src/a.ts", "app/src/a.ts").unwrap();
        assert_eq!(mapping.apply("/app/src/b.ts"), "app/src/b.ts");
        assert_eq!(mapping.root(None), "app");
    }
}
