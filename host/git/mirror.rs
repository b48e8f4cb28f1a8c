//! Makes the repository of `run`'s copy with the `git` program, for the checkouts that libgit2
//! cannot read.

use super::program::GitProgram;
use std::error::Error;
use std::fs;
use std::path::Path;

/// Creates a repository in `copy` that is at the original's commit and reads its objects. It has no
/// ref and no remote through which the original could be changed.
pub fn create(original: &GitProgram, copy: &Path) -> Result<(), Box<dyn Error>> {
    let mirror = original.for_other_repository(copy)?;
    let object_format = original.run_trimmed(&["rev-parse", "--show-object-format"])?;
    mirror.run(&["init", "--quiet", "--template=", &format!("--object-format={object_format}")])?;

    let git_folder = copy.join(".git");
    let objects = original.path_of(&["--git-path", "objects"])?;
    fs::write(git_folder.join("objects/info/alternates"), objects.as_os_str().as_encoded_bytes())?;
    // The index says which files a sparse checkout leaves out. A split index has a second file, and
    // only a shallow clone has the file `shallow`.
    for query in
        [&["--git-path", "index"][..], &["--shared-index-path"], &["--git-path", "shallow"]]
    {
        let file = original.path_of(query)?;
        if file.is_file()
            && let Some(name) = file.file_name()
        {
            fs::copy(&file, git_folder.join(name))?;
        }
    }

    mirror.run(&["update-ref", "--no-deref", "HEAD", &original.commit("HEAD")?])?;
    mirror.run(&["read-tree", "--reset", "HEAD"])?;
    Ok(())
}
