//! Asks the plugins whether a file is a report, or which reports a folder contains.

use super::found_reports::{Discovery, FoundReport};
use crate::diagnostics::{InputError, SizeLimit};
use crate::files::{self, Listing};
use crate::ingest::IngestOptions;
use crate::ingest::step_findings::{UnreadableCause, UnreadableInput};
use crate::model::paths;
use crate::plugin::{RecognisedReport, ReportFiles};
use crate::project::Project;
use crate::schema::{MANIFEST_FILE, RunManifest};
use std::collections::BTreeSet;
use std::path::Path;
use std::{fs, io};

/// A search in progress. Each `plugin` parameter below is an index in `Project::plugins`.
pub struct ReportSearch<'a> {
    pub project: &'a Project,
    options: &'a IngestOptions<'a>,
    pub found: Discovery,
}

impl<'a> ReportSearch<'a> {
    pub fn new(project: &'a Project, options: &'a IngestOptions<'a>) -> Self {
        Self { project, options, found: Discovery::default() }
    }

    /// Adds the reports that a file is, or that a folder contains. It fails if it finds nothing at
    /// all. With `only_plugin`, no plugin of another name is asked.
    pub fn search(&mut self, path: &Path, only_plugin: Option<&str>) -> Result<(), InputError> {
        // A manifest stands for its collected run, which is the folder around it.
        if path.ends_with(MANIFEST_FILE) && path.is_file() {
            return self.search(&std::path::absolute(path)?.with_file_name(""), only_plugin);
        }
        let project = self.project;
        let plugins: Vec<_> = (0..project.plugins.len())
            .filter(|&index| only_plugin.is_none_or(|name| name == project.plugins[index].name()))
            .collect();
        let found_before = self.found_count();

        let metadata = fs::metadata(path)?;
        let is_empty = if metadata.is_dir() {
            let listing = self.list(path)?;
            self.search_folder(&plugins, path, &listing);
            if listing.files.iter().any(|file| is_manifest(file)) {
                return Ok(());
            }
            listing.files.is_empty()
        } else {
            // A file that cannot be opened would otherwise pass for one that nothing recognises.
            fs::File::open(path)?;
            SizeLimit::Input.check(metadata.len()).map_err(InputError::TooLarge)?;
            for plugin in plugins {
                self.ask_about_file(plugin, path)?;
            }
            metadata.len() == 0
        };

        if self.found_count() > found_before {
            Ok(())
        } else if is_empty {
            Err(InputError::Empty)
        } else {
            let format = files::sniff_file(path);
            Err(InputError::Unrecognised { engines: project.engine_names(), format })
        }
    }

    /// How messages and results name an input.
    pub fn label(&self, path: &Path) -> String {
        match self.options.labels_from.and_then(|folder| path.strip_prefix(folder).ok()) {
            Some(rest) => paths::normalise(&files::slashed(rest)),
            None => self.project.tree.label(path),
        }
    }

    pub fn add_unreadable(&mut self, label: String, error: InputError) {
        self.found.unreadable.push(UnreadableInput::new(label, error));
    }

    fn found_count(&self) -> usize {
        self.found.reports.len() + self.found.unreadable.len()
    }

    fn list(&self, folder: &Path) -> io::Result<Listing> {
        let listing =
            files::list(folder, |name| self.project.classify().is_engine_work_folder(name));
        match listing.error {
            Some(error) => Err(error),
            None => Ok(listing),
        }
    }

    fn search_folder(&mut self, plugins: &[usize], folder: &Path, listing: &Listing) {
        let first_report = self.found.reports.len();
        for &plugin in plugins {
            self.ask_about_folder(plugin, folder, &listing.files);
        }
        for file in listing.files.iter().filter(|file| is_manifest(file)) {
            self.add_manifest(&folder.join(file));
        }
        self.add_empty_reports(folder, &listing.files, first_report);

        // `Discovery::finish` removes the folders that do contain a report.
        let label = self.label(folder);
        let subfolders = listing.folders.iter().map(|subfolder| paths::join(&label, subfolder));
        self.found.folders_without_report.extend(subfolders);
    }

    fn add_manifest(&mut self, file: &Path) {
        let label = self.label(file);
        match RunManifest::read(file) {
            Ok(manifest) => {
                log::debug!("{label} is the manifest of a collected run");
                self.found.manifests.insert(paths::parent(&label).into(), manifest);
            }
            Err(cause) => self.add_unreadable(label, InputError::Manifest(cause)),
        }
    }

    /// No plugin can recognise an empty file. Such a file counts as a lost report if it has a
    /// report's usual name, or the same extension as a report that was found in the folder.
    fn add_empty_reports(&mut self, folder: &Path, files: &[String], first_report: usize) {
        let reports = &self.found.reports[first_report..];
        let labels: BTreeSet<_> = reports.iter().map(|report| report.label.clone()).collect();
        let mut extensions: BTreeSet<_> =
            labels.iter().map(|label| paths::extension(label)).collect();
        // An empty log is ordinary, and an empty document is not.
        extensions.retain(|extension| matches!(*extension, "json" | "xml" | "html"));
        let places = self.project.wanted_plugins().flat_map(|plugin| &plugin.about.places);
        let usual_names: BTreeSet<_> = places.map(|place| paths::file_name(place)).collect();

        for file in files {
            let looks_like_report = extensions.contains(paths::extension(file))
                || usual_names.contains(paths::file_name(file));
            if !looks_like_report {
                continue;
            }
            let path = folder.join(file);
            let label = self.label(&path);
            if fs::metadata(path).is_ok_and(|metadata| metadata.len() == 0)
                && !labels.contains(&label)
                && !self.options.own_output.contains(&label)
            {
                self.add_unreadable(label, InputError::Empty);
            }
        }
    }

    fn ask_about_file(&mut self, plugin: usize, file: &Path) -> io::Result<()> {
        let file = std::path::absolute(file)?;
        let folder = file.parent().unwrap_or(&file);
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let input = ReportFiles::new(folder, [name.to_string()]).through_links();
        for report in self.ask(plugin, &file, input.clone()) {
            let is_part_of_folder = report.path != name;
            if is_part_of_folder && self.project.plugins[plugin].trust().may_read_neighbours() {
                self.add_with_neighbours(plugin, folder, report)?;
            } else {
                self.add_report(plugin, &file, input.clone(), report);
            }
        }
        Ok(())
    }

    /// Adds a report of which the user named one file, and whose other files are beside that one.
    fn add_with_neighbours(
        &mut self,
        plugin: usize,
        folder: &Path,
        report: RecognisedReport,
    ) -> io::Result<()> {
        let neighbours = self.list(folder)?.files;
        let first_report = self.found.reports.len();
        self.ask_about_folder(plugin, folder, &neighbours);

        // The reports in the folders below are not the one that the user named.
        let label = self.label(folder);
        let mut in_folder = self.found.reports.split_off(first_report);
        in_folder.retain(|found| found.folder == label);
        if in_folder.is_empty() {
            self.add_from_folder(plugin, folder, &neighbours, report);
        } else {
            self.found.reports.append(&mut in_folder);
        }
        Ok(())
    }

    fn ask_about_folder(&mut self, plugin: usize, folder: &Path, files: &[String]) {
        let may_read = |file: &&String| self.project.plugins[plugin].may_read(file);
        let readable: Vec<_> = files.iter().filter(may_read).cloned().collect();
        for report in self.ask(plugin, folder, ReportFiles::new(folder, readable.clone())) {
            self.add_from_folder(plugin, folder, &readable, report);
        }
    }

    /// If the plugin crashes, that is noted as a problem of the input at `path`.
    fn ask(&mut self, plugin: usize, path: &Path, input: ReportFiles) -> Vec<RecognisedReport> {
        match self.project.plugins[plugin].find(input) {
            Ok(reports) => reports,
            Err(crash) => {
                let (label, cause) = (self.label(path), UnreadableCause::Plugin(crash));
                self.found.unreadable.push(UnreadableInput { label, cause });
                Vec::new()
            }
        }
    }

    /// Adds a report that is one of the searched folder's `files`, or a folder above some of them.
    /// The files must be sorted.
    fn add_from_folder(
        &mut self,
        plugin: usize,
        searched: &Path,
        files: &[String],
        report: RecognisedReport,
    ) {
        let path = searched.join(&report.path);
        let report_files = if files.binary_search(&report.path).is_ok() {
            let folder = searched.join(paths::parent(&report.path));
            ReportFiles::new(&folder, [paths::file_name(&report.path).into()])
        } else {
            let inside = files[paths::range_below(&report.path, files, |file| file)].iter();
            let inside = inside.filter_map(|file| paths::relative(&report.path, file));
            let readable = inside.filter(|file| self.project.plugins[plugin].may_read(file));
            ReportFiles::new(&path, readable.map(String::from))
        };
        self.add_report(plugin, &path, report_files, report);
    }

    fn add_report(
        &mut self,
        plugin: usize,
        path: &Path,
        files: ReportFiles,
        report: RecognisedReport,
    ) {
        let label = self.label(path);
        if self.options.own_output.contains(&label) {
            log::debug!("{label} is skipped, because this command writes it");
            return;
        }
        let engine = self.project.plugins[plugin].name();
        log::debug!("the {engine} plugin recognises {} as a report", paths::display(&label));
        let folder = if path.is_dir() { label.clone() } else { paths::parent(&label).into() };
        self.found.reports.push(FoundReport {
            label,
            plugin,
            files,
            form: report.form,
            is_divisible: report.is_divisible,
            configured_root: None,
            richer_at: report.richer_at.iter().map(|other| paths::join(&folder, other)).collect(),
            folder,
            written: path.metadata().and_then(|metadata| metadata.modified()).ok(),
            _pipe_copy: None,
        });
    }
}

fn is_manifest(file: &str) -> bool {
    paths::file_name(file) == MANIFEST_FILE
}
