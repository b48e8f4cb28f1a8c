//! Where results go.

use crate::finding::Misuse;
use std::io::{self, Write};
use std::{fs, path::Path};

pub fn has_colour() -> bool {
    anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
}

/// A reader that has seen enough and closed the pipe does not change the verdict's exit code.
pub fn print(text: &str) -> Result<(), Misuse> {
    let mut stdout = anstream::AutoStream::always(io::stdout().lock());
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(unwritten(Path::new("standard output"), &error)),
        _ => Ok(()),
    }
}

pub fn remark(text: &str) {
    // If standard error is gone too, there is nowhere left to say so.
    _ = io::stderr().write_all(text.as_bytes());
}

/// The file is whole or absent. A device or a pipe, which cannot be replaced, is written to.
pub fn save(path: &Path, text: &str) -> Result<(), Misuse> {
    let save = || {
        if fs::symlink_metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
            return fs::write(path, text);
        }
        let path = std::path::absolute(path)?;
        let folder = path.parent().unwrap_or(&path);
        fs::create_dir_all(folder)?;
        let mut file = tempfile::Builder::new().make_in(folder, |name| fs::File::create_new(name))?;
        file.write_all(text.as_bytes())?;
        file.persist(&path).map(drop).map_err(|error| error.error)
    };
    save().map_err(|error| unwritten(path, &error))
}

fn unwritten(path: &Path, error: &io::Error) -> Misuse {
    Misuse::Output { path: path.display().to_string(), cause: error.to_string() }
}
