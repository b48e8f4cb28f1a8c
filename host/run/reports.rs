//! Handles an engine's reports. Old ones are removed from the copy before the engine starts, and
//! whatever is there afterwards is collected.
//!
//! A place is a path or a glob, from the job's root, at which the engine may write a report.

use super::commands::EngineCommands;
use crate::files::{self, WorkingTree};
use crate::model::paths;
use crate::plugin::ReportFiles;
use crate::project::{self, Project};
use crate::schema::MANIFEST_FILE;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// Removes the engine's old reports from the copy. That includes the engine's default places,
/// because an engine may read the results that it keeps there.
pub fn remove_old(project: &Project, copy: &Path, commands: &EngineCommands) -> io::Result<()> {
    let places = commands.plan.reports.iter().chain(&commands.plugin.about.places);
    remove_at(project, copy, &commands.name.root, places)
}

pub fn remove_at<'a>(
    project: &Project,
    copy: &Path,
    root: &str,
    places: impl IntoIterator<Item = &'a String>,
) -> io::Result<()> {
    for place in places {
        let path = paths::join(root, place);
        remove_links_out_of_copy(copy, &path)?;
        for found in expand_place(copy, root, place) {
            remove_report(project, copy, &found, found == path)?;
        }
    }
    Ok(())
}

/// Through a link that leads out of the copy, the user's own reports would be removed and then
/// overwritten. So any such link on the way to `path` is removed first.
fn remove_links_out_of_copy(copy: &Path, path: &str) -> io::Result<()> {
    let is_in_copy =
        |path: &Path| dunce::canonicalize(path).is_ok_and(|real| real.starts_with(copy));
    let folders = paths::folders_above(path);
    for on_the_way in folders.chain([path]) {
        let link = copy.join(on_the_way);
        if link.is_symlink() && !is_in_copy(&link) && link.parent().is_some_and(is_in_copy) {
            fs::remove_file(link)?;
        }
    }
    Ok(())
}

/// Removes a file or folder that a place stands for. A file that the place names exactly is the
/// report. A folder or a glob may also cover the project's own files, and then only what the
/// plugins recognise as engine output is removed.
fn remove_report(
    project: &Project,
    copy: &Path,
    path: &str,
    is_named_exactly: bool,
) -> io::Result<()> {
    let contents = files_at(copy, path);
    let contents: Vec<_> = contents.iter().map(String::as_str).collect();
    let copy_tree = WorkingTree::new(copy.into(), []);
    let output = project::engine_output(&copy_tree, &contents, project.plugins.iter());
    let has_project_file =
        contents.iter().any(|file| project.tree.has_file(file) && !output.contains(*file));

    let report = copy.join(path);
    if has_project_file && (report.is_dir() || !is_named_exactly) {
        for file in output {
            fs::remove_file(copy.join(file))?;
        }
        Ok(())
    } else if report.is_dir() {
        fs::remove_dir_all(report)
    } else {
        fs::remove_file(report)
    }
}

/// Copies the engine's reports into the job's folder, and returns the places at which a report is
/// missing. If any place has a report, only the required places can be missing.
pub fn collect(
    copy: &Path,
    commands: &EngineCommands,
    places: &[String],
    job_folder: &Path,
) -> io::Result<Vec<String>> {
    let mut missing = Vec::new();
    for place in places {
        let files = report_files(copy, commands, place);
        if files.is_empty() {
            missing.push(place.clone());
        }
        copy_files(&files, copy, job_folder)?;
    }
    if missing.len() < places.len() {
        missing.retain(|place| commands.required_reports.contains(place));
    }
    Ok(missing)
}

/// Each file or folder that these places stand for, as the input of a plugin.
pub fn inputs(copy: &Path, commands: &EngineCommands, places: &[String]) -> Vec<ReportFiles> {
    let mut inputs = Vec::new();
    for found in places.iter().flat_map(|place| expand_place(copy, &commands.name.root, place)) {
        if copy.join(&found).is_dir() {
            let files = files::list(&copy.join(&found), |_| false).files.into_iter();
            let readable = files.filter(|file| commands.plugin.may_read(file));
            inputs.push(ReportFiles::new(&copy.join(&found), readable));
        } else {
            let folder = copy.join(paths::parent(&found));
            inputs.push(ReportFiles::new(&folder, [paths::file_name(&found).into()]));
        }
    }
    inputs
}

/// The files that a place stands for. From a folder, only those that the plugin may read are taken.
fn report_files(copy: &Path, commands: &EngineCommands, place: &str) -> Vec<String> {
    let mut reports = Vec::new();
    for found in expand_place(copy, &commands.name.root, place) {
        for file in files_at(copy, &found) {
            let Some(in_folder) = paths::relative(&found, &file) else { continue };
            if in_folder.is_empty() || commands.plugin.may_read(in_folder) {
                reports.push(file);
            }
        }
    }
    reports
}

/// Copies a collected run to `destination`, completely or not at all. An earlier collected run
/// there is replaced.
pub fn save_run(run: &Path, destination: &Path) -> io::Result<()> {
    let parent = destination.parent().unwrap_or(destination);
    let draft = tempfile::Builder::new().prefix(".mutjury-").tempdir_in(parent)?;
    copy_files(&files_at(run, ""), run, draft.path())?;
    if destination.join(MANIFEST_FILE).exists() {
        fs::remove_dir_all(destination)?;
    }
    fs::rename(draft.path(), destination)
}

/// The files and folders that a place stands for, as paths from the copy's root. The place is read
/// as a glob only if nothing has that exact name. Whatever leads out of the copy is ignored.
fn expand_place(copy: &Path, root: &str, place: &str) -> Vec<String> {
    let root = copy.join(root);
    let found: Vec<PathBuf> = if root.join(place).exists() {
        vec![root.join(place)]
    } else if let Ok(matches) = files::glob(&root, place) {
        matches.flatten().collect()
    } else {
        Vec::new()
    };
    let copy_tree = WorkingTree::new(copy.into(), []);
    let from_root = found.iter().filter_map(|path| copy_tree.relative(path));
    from_root.filter(|path| copy_tree.resolve_links(path).is_some()).collect()
}

/// The file at `path`, or the files in the folder at `path`. All paths start from `base`.
pub fn files_at(base: &Path, path: &str) -> Vec<String> {
    let listing = files::list(&base.join(path), |_| false);
    let mut found: Vec<_> = listing.files.iter().map(|file| paths::join(path, file)).collect();
    found.push(path.into());
    found.retain(|file| base.join(file).is_file());
    found
}

/// Copies files from one folder to the same paths in another.
pub fn copy_files(files: &[String], from: &Path, to: &Path) -> io::Result<()> {
    for file in files {
        let copy = to.join(file);
        fs::create_dir_all(copy.parent().unwrap_or(to))?;
        io::copy(&mut fs::File::open(from.join(file))?, &mut fs::File::create(copy)?)?;
    }
    Ok(())
}
