//! Decides where to look for reports: at the arguments, or else where the configuration says, or
//! else where engines usually write.

pub mod found_reports;
mod recognise;

use crate::diagnostics::{Activity, InputError, SizeLimit};
use crate::files;
use crate::ingest::options::{IngestOptions, STANDARD_INPUT};
use crate::model::paths;
use crate::plugin::Plugin;
use crate::project::Project;
use crate::terminal::ProgressIndicator;
use found_reports::Discovery;
use recognise::ReportSearch;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

pub fn discover(project: &Project, options: &IngestOptions) -> Discovery {
    let _progress = ProgressIndicator::new(Activity::Searching, 0);
    let mut search = ReportSearch::new(project, options);
    match options.inputs {
        [] if project.config.engine.is_empty() => search_usual_places(&mut search),
        [] => search_configured_places(&mut search),
        // A path that stands alone may mean an engine's old results in a scratch folder. Among
        // several paths, those are skipped, because a shell's glob includes them by accident.
        [only] if only.exists() => search_required(&mut search, only),
        inputs => {
            for input in inputs {
                search_path_or_glob(&mut search, Path::new(""), input);
            }
        }
    }

    let mut found = search.found;
    let is_wanted = |plugin: usize| project.may_want(&project.plugins[plugin]);
    for report in found.reports.extract_if(.., |report| !is_wanted(report.plugin)) {
        log::debug!("{} is dropped, because --engine names another engine", report.label);
    }
    found.finish();
    found
}

fn search_usual_places(search: &mut ReportSearch) {
    log::debug!("no report is named or configured, so the engines' usual places are searched");
    let project = search.project;
    let current_folder = search.label(Path::new("."));
    for plugin in project.wanted_plugins() {
        let mut folders: BTreeSet<&str> = project.classify().engine_folders(plugin);
        folders.extend(["", &current_folder]);
        for folder in folders {
            search_usual_places_in(search, plugin, folder);
        }
    }
}

/// Looks where the plugin's engine would have written if it had run in this folder.
fn search_usual_places_in(search: &mut ReportSearch, plugin: &Plugin, folder: &str) {
    for place in &plugin.about.places {
        let place = search.project.tree.root.join(folder).join(place);
        let is_forbidden_link = !plugin.trust().may_follow_links()
            && dunce::canonicalize(&place).is_ok_and(|real| real != place);
        let outcome = if is_forbidden_link {
            Err(InputError::Link)
        } else {
            search.search(&place, Some(plugin.name()))
        };
        match outcome {
            Ok(()) | Err(InputError::Missing) => {}
            // A folder of that name may have nothing to do with the engine.
            Err(InputError::Unrecognised { .. } | InputError::Empty) if place.is_dir() => {}
            Err(error) => search.add_unreadable(search.label(&place), error),
        }
    }
}

fn search_configured_places(search: &mut ReportSearch) {
    log::debug!("no report is named, so the places of each [[engine]] are searched");
    let project = search.project;
    for (index, engine, plugin) in project.configured_engines() {
        let first_report = search.found.reports.len();
        let first_unreadable = search.found.unreadable.len();
        if engine.reports.is_empty() {
            search_usual_places_in(search, plugin, &engine.root);
        }
        for report in &engine.reports {
            search_path_or_glob(search, &project.tree.root.join(&engine.root), Path::new(report));
        }

        let found = &mut search.found;
        for report in &mut found.reports[first_report..] {
            report.configured_root = Some(engine.root.clone());
        }
        for input in found.unreadable.extract_if(first_unreadable.., |input| input.is_missing()) {
            found.missing_configured_reports.entry(index).or_default().push(input.into_reason());
        }
    }
}

/// `given` is a path from `folder` or, if no such file exists, a glob.
fn search_path_or_glob(search: &mut ReportSearch, folder: &Path, given: &Path) {
    let path = folder.join(given);
    let is_glob = !path.exists() && given.to_string_lossy().contains(['*', '?', '[']);
    let mut matches: Vec<PathBuf> = vec![path.clone()];
    if is_glob && let Ok(entries) = files::glob(folder, given) {
        // A path that cannot be read is kept, so that searching it reports the error.
        matches = entries.map(|entry| entry.unwrap_or_else(|error| error.path().into())).collect();
    }
    for skipped in matches.extract_if(.., |path| is_in_scratch_folder(search, path)) {
        log::debug!("{} is skipped, because it is in a scratch folder", search.label(&skipped));
    }
    if is_glob && matches.is_empty() {
        search.add_unreadable(search.label(&path), InputError::NoMatch);
    }
    for path in &matches {
        search_required(search, path);
    }
}

fn is_in_scratch_folder(search: &ReportSearch, path: &Path) -> bool {
    search.label(path).split('/').any(|name| search.project.classify().is_engine_work_folder(name))
}

/// Searches a path that the user named. It is a problem if that gives no report.
fn search_required(search: &mut ReportSearch, path: &Path) {
    let is_pipe = path == Path::new(STANDARD_INPUT)
        || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir());
    let label = if is_pipe { path.display().to_string() } else { search.label(path) };
    log::debug!("{} is searched for reports", paths::display(&label));
    let outcome =
        if is_pipe { search_pipe(search, path, &label) } else { search.search(path, None) };
    if let Err(error) = outcome {
        search.add_unreadable(label, error);
    }
}

/// Copies a pipe to a temporary file, because plugins read a report more than once.
fn search_pipe(search: &mut ReportSearch, path: &Path, label: &str) -> Result<(), InputError> {
    let folder = Arc::new(tempfile::tempdir()?);
    let copy = folder.path().join("input");
    let mut file = fs::File::create(&copy)?;
    if label == STANDARD_INPUT {
        io::copy(&mut files::limited(SizeLimit::Input, io::stdin()), &mut file)?;
    } else {
        io::copy(&mut files::limited(SizeLimit::Input, fs::File::open(path)?), &mut file)?;
    }
    let first_report = search.found.reports.len();
    search.search(&copy, None)?;
    for report in &mut search.found.reports[first_report..] {
        report.label = label.into();
        report._pipe_copy = Some(folder.clone());
    }
    Ok(())
}
