//! Gets the text of a changed file from before and after the change.

use crate::files;
use crate::model::{FileChange, with_line_feeds};
use crate::project::Project;
use crate::source::FileVersion;

/// A changed file. A version is `None` if the file did not exist then.
pub struct Versions<'a> {
    pub old: Option<FileVersion<'a>>,
    pub new: Option<FileVersion<'a>>,
}

/// `base` is the commit that the change is measured from, unless the change comes from a diff file.
pub fn read<'a>(project: &'a Project, change: &'a FileChange, base: Option<&str>) -> Versions<'a> {
    let version =
        |path: &'a str, text| FileVersion { path, text, markers: project.markers_for(path) };
    let new = change.new.as_deref().map(|path| version(path, project.tree.read(path)));
    let new_text = match &new {
        Some(new) => new.text.as_deref(),
        None => Some(""),
    };
    let old = change.old.as_deref().map(|path| {
        let text = match new_text {
            Some(text) if change.hunks.is_some() && change.matches_new_text(text) => {
                Some(change.old_text(text))
            }
            // git gives no lines for a file that it takes to be binary, such as one in UTF-16.
            _ => base.and_then(|base| text_at(project, base, path)),
        };
        version(path, text)
    });
    Versions { old, new }
}

/// The text of a file in a commit, with LF for line ends.
pub fn text_at(project: &Project, commit: &str, path: &str) -> Option<String> {
    let bytes = project.repository.as_ref().ok()?.file_at(commit, path)?;
    Some(with_line_feeds(&files::decode_all(bytes.as_slice()).ok()?).into())
}

/// The text before the change and the text after it. A text that is missing or unknown is empty.
pub fn old_and_new_text(project: &Project, change: &FileChange, base: Option<&str>) -> [String; 2] {
    let Versions { old, new } = read(project, change, base);
    // Undoing a diff loses the last line feed.
    [old, new].map(|version| {
        let text = version.and_then(|version| version.text).unwrap_or_default();
        text.trim_end_matches('\n').into()
    })
}
