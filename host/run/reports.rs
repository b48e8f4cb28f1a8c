//! An engine's output in the copy: what is there before it starts goes, and what is there afterwards is kept.

use super::commands::EngineCommands;
use crate::files::{self, WorkingTree};
use crate::model::paths;
use crate::project::{self, Project};
use crate::schema::MANIFEST_FILE;
use std::path::Path;
use std::{fs, io};

pub fn clear(project: &Project, copy: &Path, recipe: &EngineCommands) -> io::Result<()> {
    // An engine may also read the results that it keeps in another of its places.
    for place in recipe.plan.reports.iter().chain(&recipe.plugin.about.places) {
        // Through a link out of the copy, the user's own reports would be removed and then written.
        let path = paths::join(&recipe.name.root, place);
        for on_the_way in paths::ancestors(&path)
            .map(|(folder, _)| folder)
            .chain([&*path])
            .map(|it| copy.join(it))
        {
            let is_within =
                |path: &Path| dunce::canonicalize(path).is_ok_and(|real| real.starts_with(copy));
            if on_the_way.is_symlink()
                && !is_within(&on_the_way)
                && on_the_way.parent().is_some_and(is_within)
            {
                fs::remove_file(on_the_way)?;
            }
        }
        for found in matches(copy, recipe, place) {
            let (files, at) = (files_of(copy, &found), copy.join(&found));
            let files: Vec<_> = files.iter().map(String::as_str).collect();
            let old = project::engine_output(
                &WorkingTree::new(copy.into(), []),
                &files,
                project.plugins.iter(),
            );
            let is_projects = |file: &&str| project.tree.has_file(file) && !old.contains(*file);
            match at.is_dir() {
                // A folder or a glob can take in the project's own files. A file that is named is the report.
                _ if (at.is_dir() || found != path) && files.iter().any(is_projects) => {
                    old.iter().try_for_each(|file| fs::remove_file(copy.join(file)))?;
                }
                true => fs::remove_dir_all(at)?,
                false => fs::remove_file(at)?,
            }
        }
    }
    Ok(())
}

/// Returns the places that lack a report.
pub fn collect(copy: &Path, recipe: &EngineCommands, folder: &Path) -> io::Result<Vec<String>> {
    let (places, mut empty) = (&recipe.plan.reports, Vec::new());
    for place in places {
        let mut files = Vec::new();
        for found in matches(copy, recipe, place) {
            let is_report = |file: &String| {
                paths::relative(&found, file)
                    .is_some_and(|it| it.is_empty() || recipe.plugin.may_read(it))
            };
            files.extend(files_of(copy, &found).into_iter().filter(is_report));
        }
        empty.extend(files.is_empty().then(|| place.clone()));
        files.iter().try_for_each(|file| copy_to(&copy.join(file), &folder.join(file)))?;
    }
    if empty.len() < places.len() {
        empty.retain(|place| recipe.required.contains(place));
    }
    Ok(empty)
}

/// Puts a piece, whole or not at all, in place of an earlier one.
pub fn deliver(piece: &Path, folder: &Path) -> io::Result<()> {
    let staging = tempfile::Builder::new()
        .prefix(".mutjury-")
        .tempdir_in(folder.parent().unwrap_or(folder))?;
    files_of(piece, "")
        .iter()
        .try_for_each(|file| copy_to(&piece.join(file), &staging.path().join(file)))?;
    if folder.join(MANIFEST_FILE).exists() {
        fs::remove_dir_all(folder)?;
    }
    fs::rename(staging.path(), folder)
}

/// The files and folders of the copy that a path or, if there is no such file, a glob stands for.
fn matches(copy: &Path, recipe: &EngineCommands, place: &str) -> Vec<String> {
    let (root, tree) = (copy.join(&recipe.name.root), WorkingTree::new(copy.into(), []));
    let found = match root.join(place) {
        path if path.exists() => vec![path],
        _ => files::glob(&root, place).into_iter().flatten().flatten().collect(),
    };
    let is_within = |path: &String| tree.resolve_links(path).is_some();
    found.iter().filter_map(|path| tree.relative(path)).filter(is_within).collect()
}

/// The file itself, or those in the folder.
fn files_of(top: &Path, path: &str) -> Vec<String> {
    let listing = files::list(&top.join(path), |_| false);
    let below = listing.files.iter().map(|file| paths::join(path, file));
    below.chain([path.into()]).filter(|file| top.join(file).is_file()).collect()
}

fn copy_to(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to.parent().unwrap_or(to))?;
    io::copy(&mut fs::File::open(from)?, &mut fs::File::create(to)?).map(drop)
}
