//! Creates and removes the folders that mutjury works in.

use std::fs;
use std::path::Path;

/// Creates folders that only the user can enter.
pub fn private_folders() -> fs::DirBuilder {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder
}

/// Removes a folder with its contents as far as possible, or a link without following it.
pub fn remove_folder(folder: &Path) {
    if fs::remove_dir_all(folder).is_err() {
        make_removable(folder);
        _ = fs::remove_dir_all(folder);
    }
}

/// Some tools and some tests leave folders that cannot be written to or entered.
#[cfg(unix)]
fn make_removable(folder: &Path) {
    use std::os::unix::fs::PermissionsExt;
    for entry in walkdir::WalkDir::new(folder).follow_root_links(false).into_iter().flatten() {
        if entry.file_type().is_dir() {
            _ = fs::set_permissions(entry.path(), fs::Permissions::from_mode(0o700));
        }
    }
}

#[cfg(not(unix))]
fn make_removable(_: &Path) {}
