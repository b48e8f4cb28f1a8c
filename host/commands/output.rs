//! Where results go.

use crate::finding::{Misuse, Warning};
use crate::{ci, render};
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

pub fn warn(warning: &Warning) {
    remark(&render::warning(warning));
}

/// Adds to the page that GitHub Actions shows for the job.
pub fn summarise(markdown: &str) {
    let append =
        |file| fs::File::options().create(true).append(true).open(file)?.write_all(format!("\n{markdown}").as_bytes());
    if let Some(Err(error)) = ci::variable("GITHUB_STEP_SUMMARY").map(append) {
        warn(&Warning::NoSummary { cause: error.to_string() });
    }
}

/// The file is whole, or as it was. A device or a pipe, which cannot be replaced, is written to.
pub fn save(path: &Path, content: &[u8]) -> Result<(), Misuse> {
    let save = || {
        let old = fs::metadata(path).ok();
        // `/dev/stdout` leads to whichever file the shell has opened, which is to be written to and not replaced.
        if old.as_ref().is_some_and(|old| !old.is_file()) || (path.starts_with("/dev") && path.is_symlink()) {
            return fs::write(path, content);
        }
        let path = dunce::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().unwrap_or(&path);
        fs::create_dir_all(folder)?;
        let mut file = tempfile::Builder::new().make_in(folder, |name| fs::File::create_new(name))?;
        file.write_all(content)?;
        // Some file systems say that they are full only now.
        file.as_file().sync_data()?;
        old.map_or(Ok(()), |old| file.as_file().set_permissions(old.permissions()))?;
        file.persist(&path).map(drop).map_err(|error| error.error)
    };
    save().map_err(|error| unwritten(path, &error))
}

pub fn unwritten(path: &Path, error: &io::Error) -> Misuse {
    Misuse::Output { path: path.display().to_string(), cause: error.to_string() }
}
