//! Writes a file so that it is either complete or unchanged, whatever goes wrong.

use crate::diagnostics::Error;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

/// Creates missing folders, and keeps the permissions of a file that it replaces.
pub fn write_atomically(path: &Path, content: &[u8]) -> Result<(), Error> {
    write_atomically_with(path, |file| file.write_all(content))
}

/// Like [`write_atomically`], for content that is written bit by bit.
pub fn write_atomically_with(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Error> {
    let written = if is_stream(path) {
        fs::File::create(path).and_then(|mut stream| write(&mut stream))
    } else {
        replace(path, write)
    };
    written.map_err(|error| Error::cannot_write(path, &error))
}

/// A device or a pipe cannot be replaced, so it is written to. The same goes for `/dev/stdout`,
/// which is a link to whichever file the shell has opened.
fn is_stream(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|metadata| !metadata.is_file())
        || (path.starts_with("/dev") && path.is_symlink())
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let path = dunce::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::Builder::new().make_in(folder, |name| fs::File::create_new(name))?;
    write(&mut draft)?;
    // Some file systems report that they are full only when the data is synced.
    draft.as_file().sync_data()?;
    if let Ok(old) = fs::metadata(&path) {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.persist(&path)?;
    Ok(())
}
