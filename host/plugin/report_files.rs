//! The input files that one call of a plugin may open.

use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The files of a report, or of a folder that may contain reports.
#[derive(Clone, Default)]
pub struct ReportFiles {
    folder: PathBuf,
    /// Sorted paths from the folder.
    files: Arc<[String]>,
    follows_links: bool,
}

impl ReportFiles {
    pub fn new(folder: &Path, files: impl IntoIterator<Item = String>) -> Self {
        let mut files = Vec::from_iter(files);
        files.sort();
        Self { folder: folder.into(), files: files.into(), follows_links: false }
    }

    /// Lets the plugin open these files even if they are links.
    pub fn through_links(self) -> Self {
        Self { follows_links: true, ..self }
    }

    /// The size of all the files together.
    pub fn bytes(&self) -> u64 {
        let metadata = self.files.iter().filter_map(|file| self.on_disk(file).metadata().ok());
        metadata.map(|metadata| metadata.len()).sum()
    }

    pub(super) fn files(&self) -> &[String] {
        &self.files
    }

    pub(super) fn follows_links(&self) -> bool {
        self.follows_links
    }

    pub(super) fn on_disk(&self, path: &str) -> PathBuf {
        self.folder.join(path)
    }

    pub(super) fn has_file(&self, path: &str) -> bool {
        self.files.binary_search_by(|file| file.as_str().cmp(path)).is_ok()
    }

    /// Whether the path is one of the files, a folder above one, or empty for the folder itself.
    pub(super) fn has_file_or_folder(&self, path: &str) -> bool {
        let folder = format!("{path}/");
        let next_file = self.files.get(self.files.partition_point(|file| *file < folder));
        path.is_empty()
            || self.has_file(path)
            || next_file.is_some_and(|file| file.starts_with(&folder))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_is_known_by_its_whole_name_and_is_not_a_file() {
        let files = ["out/log/a.txt", "out.json"].map(String::from);
        let input = ReportFiles::new(Path::new("reports"), files);
        for path in ["", "out", "out/log", "out.json"] {
            assert!(input.has_file_or_folder(path), "{path}");
        }
        assert!(!input.has_file_or_folder("ou") && !input.has_file_or_folder("out/a.txt"));
        assert!(input.has_file("out.json") && !input.has_file("out"));
    }
}
