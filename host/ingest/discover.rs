//! Finds the reports: among the arguments, else where the configuration says, else where engines usually write.

use super::IngestOptions;
use super::found::{Found, FoundReport};
use crate::diagnostics::{Activity, InputError, Reason, SizeLimit};
use crate::files::{self, Listing};
use crate::model::paths;
use crate::plugin::{Plugin, ReportFiles, wit};
use crate::project::Project;
use crate::schema::{MANIFEST_FILE, RunManifest};
use crate::terminal::ProgressIndicator;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io, sync::Arc};

struct Search<'a> {
    project: &'a Project,
    own_output: &'a [String],
    labels_from: Option<&'a Path>,
    found: Found,
}

pub fn discover(project: &Project, request: &IngestOptions) -> Found {
    let _stage = ProgressIndicator::new(Activity::Searching, 0);
    let mut search = Search {
        project,
        own_output: request.own_output,
        labels_from: request.labels_from,
        found: Found::default(),
    };
    match request.inputs {
        [] if project.config.engine.is_empty() => search.usual_places(),
        [] => search.configured(),
        // Only a path that stands alone can mean an engine's old results: a shell's glob takes them in by accident.
        [only] if only.exists() => search.required(only),
        inputs => inputs.iter().for_each(|input| search.argument(Path::new(""), input)),
    }
    let mut found = search.found;
    found.sources.retain(|source| project.may_want(&project.plugins[source.plugin]));
    found.settle();
    found
}

impl Search<'_> {
    fn usual_places(&mut self) {
        let project = self.project;
        let current = self.label(Path::new("."));
        for plugin in project.wanted_plugins() {
            let folders: BTreeSet<_> = project
                .classify()
                .engine_folders(plugin)
                .into_iter()
                .chain(["", &current])
                .collect();
            folders.into_iter().for_each(|folder| self.usual_places_in(plugin, folder));
        }
    }

    fn usual_places_in(&mut self, plugin: &Plugin, folder: &str) {
        for place in
            plugin.about.places.iter().map(|place| self.project.tree.root.join(folder).join(place))
        {
            let is_linked =
                !plugin.is_trusted() && dunce::canonicalize(&place).is_ok_and(|real| real != place);
            match if is_linked {
                Err(InputError::Link)
            } else {
                self.search(&place, Some(plugin.name()))
            } {
                Ok(()) | Err(InputError::Missing) => {}
                // A folder of that name may be anybody's.
                Err(InputError::Unrecognised { .. } | InputError::Empty) if place.is_dir() => {}
                Err(error) => self.error(self.label(&place), error),
            }
        }
    }

    fn configured(&mut self) {
        let project = self.project;
        for (index, engine, plugin) in project.configured_engines() {
            let (sources, faults) = (self.found.sources.len(), self.found.faults.len());
            if engine.reports.is_empty() {
                self.usual_places_in(plugin, &engine.root);
            }
            engine.reports.iter().for_each(|report| {
                self.argument(&project.tree.root.join(&engine.root), Path::new(report))
            });
            self.found.sources[sources..]
                .iter_mut()
                .for_each(|source| source.root = Some(engine.root.clone()));
            let is_absent = |it: &mut Reason| {
                matches!(
                    it,
                    Reason::BadInput { error: InputError::Missing | InputError::NoMatch, .. }
                )
            };
            for reason in self.found.faults.extract_if(faults.., is_absent) {
                self.found.absent.entry(index).or_default().push(reason);
            }
        }
    }

    /// A path or, if there is no such file, a glob.
    fn argument(&mut self, folder: &Path, given: &Path) {
        let path = folder.join(given);
        let is_glob = !path.exists() && given.to_string_lossy().contains(['*', '?', '[']);
        let mut paths: Vec<PathBuf> = match is_glob.then(|| files::glob(folder, given)) {
            Some(Ok(matches)) => {
                matches.map(|found| found.unwrap_or_else(|error| error.path().into())).collect()
            }
            _ => vec![path.clone()],
        };
        let project = self.project;
        paths.retain(|path| {
            !self.label(path).split('/').any(|name| project.classify().is_scratch_folder(name))
        });
        if is_glob && paths.is_empty() {
            self.error(self.label(&path), InputError::NoMatch);
        }
        paths.iter().for_each(|path| self.required(path));
    }

    fn required(&mut self, path: &Path) {
        let is_pipe = path == Path::new("-")
            || fs::metadata(path).is_ok_and(|it| !it.is_file() && !it.is_dir());
        let label = if is_pipe { path.display().to_string() } else { self.label(path) };
        if let Err(error) = if is_pipe { self.pipe(path, &label) } else { self.search(path, None) }
        {
            self.error(label, error);
        }
    }

    fn pipe(&mut self, path: &Path, label: &str) -> Result<(), InputError> {
        let spool = Arc::new(tempfile::tempdir()?);
        let copy = spool.path().join("input");
        let mut file = fs::File::create(&copy)?;
        if label == "-" {
            io::copy(&mut files::limited(SizeLimit::Input, io::stdin()), &mut file)?
        } else {
            io::copy(&mut files::limited(SizeLimit::Input, fs::File::open(path)?), &mut file)?
        };
        let before = self.found.sources.len();
        self.search(&copy, None)?;
        for source in &mut self.found.sources[before..] {
            (source.label, source._spool) = (label.into(), Some(spool.clone()));
        }
        Ok(())
    }

    /// Adds the reports that a file is, or that a folder holds.
    fn search(&mut self, path: &Path, only: Option<&str>) -> Result<(), InputError> {
        if path.ends_with(MANIFEST_FILE) && path.is_file() {
            return self.search(&std::path::absolute(path)?.with_file_name(""), only);
        }
        let (project, mut has_piece) = (self.project, false);
        let (metadata, before) =
            (fs::metadata(path)?, (self.found.sources.len(), self.found.faults.len()));
        let mut plugins = project
            .plugins
            .iter()
            .enumerate()
            .filter(|(_, plugin)| only.is_none_or(|name| name == plugin.name()));
        let is_empty = if metadata.is_dir() {
            let Listing { files, folders, .. } = self.list(path)?;
            plugins.for_each(|(index, _)| self.search_folder(index, path, &files));
            for file in files.iter().filter(|file| paths::file_name(file) == MANIFEST_FILE) {
                self.add_piece(&path.join(file));
                has_piece = true;
            }
            self.note_empty_files(path, &files, before.0);
            let label = self.label(path);
            self.found.barren.extend(folders.iter().map(|folder| paths::join(&label, folder)));
            files.is_empty()
        } else {
            fs::File::open(path)?;
            SizeLimit::Input.check(metadata.len()).map_err(InputError::TooLarge)?;
            plugins.try_for_each(|(index, _)| self.search_file(index, path))?;
            metadata.len() == 0
        };
        match !has_piece && before == (self.found.sources.len(), self.found.faults.len()) {
            true if is_empty => Err(InputError::Empty),
            true => Err(InputError::Unrecognised {
                engines: project.engine_names(),
                format: files::sniff_file(path),
            }),
            false => Ok(()),
        }
    }

    /// No plugin can recognise an empty file. With a report's usual name, or beside its kind, it is a lost one.
    fn note_empty_files(&mut self, folder: &Path, files: &[String], first_source: usize) {
        let reports: BTreeSet<_> =
            self.found.sources[first_source..].iter().map(|it| it.label.clone()).collect();
        let patterns: BTreeSet<_> = reports.iter().map(|label| paths::extension(label)).collect();
        // An empty log is ordinary, and an empty document is not.
        let is_document =
            |kind: &str| matches!(kind, "json" | "xml" | "html") && patterns.contains(kind);
        let places = self.project.wanted_plugins().flat_map(|plugin| &plugin.about.places);
        let usual_names: BTreeSet<_> = places.map(|place| paths::file_name(place)).collect();
        let is_lost = |file: &&String| {
            is_document(paths::extension(file)) || usual_names.contains(paths::file_name(file))
        };
        for file in files.iter().filter(is_lost).map(|file| folder.join(file)) {
            let label = self.label(&file);
            if fs::metadata(file).is_ok_and(|it| it.len() == 0)
                && !reports.contains(&label)
                && !self.own_output.contains(&label)
            {
                self.error(label, InputError::Empty);
            }
        }
    }

    fn search_file(&mut self, plugin: usize, file: &Path) -> io::Result<()> {
        let file = std::path::absolute(file)?;
        let (folder, name) = (
            file.parent().unwrap_or(&file),
            file.file_name().unwrap_or_default().to_string_lossy(),
        );
        let input = ReportFiles::new(folder, [name.to_string()]).through_links();
        for report in self.ask(plugin, &file, input.clone()) {
            // A stranger's plugin cannot help itself to the files beside the one that was named.
            if report.path == name || !self.project.plugins[plugin].is_trusted() {
                self.add_with(plugin, &file, input.clone(), report);
            } else {
                // It is part of a report whose other files lie beside it.
                let beside = self.list(folder)?.files;
                let before = self.found.sources.len();
                self.search_folder(plugin, folder, &beside);
                let own = self.label(folder);
                self.found
                    .sources
                    .extract_if(before.., |source| source.folder != own)
                    .for_each(drop);
                if self.found.sources.len() == before {
                    self.add(plugin, folder, &beside, report);
                }
            }
        }
        Ok(())
    }

    fn search_folder(&mut self, plugin: usize, folder: &Path, files: &[String]) {
        let files: Vec<_> = files
            .iter()
            .filter(|file| self.project.plugins[plugin].may_read(file))
            .cloned()
            .collect();
        for report in self.ask(plugin, folder, ReportFiles::new(folder, files.iter().cloned())) {
            self.add(plugin, folder, &files, report);
        }
    }

    fn ask(&mut self, plugin: usize, path: &Path, input: ReportFiles) -> Vec<wit::Report> {
        self.project.plugins[plugin].find(input).unwrap_or_else(|crash| {
            self.found.faults.push(crash.into_reason(self.label(path)));
            Vec::new()
        })
    }

    fn add(&mut self, plugin: usize, searched: &Path, files: &[String], report: wit::Report) {
        let path = searched.join(&report.path);
        let own = files.iter().filter_map(|file| paths::relative(&report.path, file));
        let input = if files.contains(&report.path) {
            ReportFiles::new(
                &searched.join(paths::parent(&report.path)),
                [paths::file_name(&report.path).into()],
            )
        } else {
            ReportFiles::new(
                &path,
                own.filter(|file| self.project.plugins[plugin].may_read(file)).map(Into::into),
            )
        };
        self.add_with(plugin, &path, input, report);
    }

    fn add_with(&mut self, plugin: usize, path: &Path, input: ReportFiles, report: wit::Report) {
        let label = self.label(path);
        let folder = if path.is_dir() { label.clone() } else { paths::parent(&label).into() };
        let richer_at = report.richer_at.iter().map(|other| paths::join(&folder, other)).collect();
        if !self.own_output.contains(&label) {
            let wit::Report { form, is_divisible, .. } = report;
            self.found.sources.push(FoundReport {
                label,
                plugin,
                input,
                form,
                is_divisible,
                root: None,
                folder,
                richer_at,
                written: path.metadata().and_then(|it| it.modified()).ok(),
                _spool: None,
            });
        }
    }

    fn add_piece(&mut self, file: &Path) {
        let label = self.label(file);
        match RunManifest::read(file) {
            Ok(manifest) => _ = self.found.manifests.insert(paths::parent(&label).into(), manifest),
            Err(cause) => self.error(label, InputError::Manifest(cause)),
        }
    }

    fn label(&self, path: &Path) -> String {
        let within = self.labels_from.and_then(|folder| path.strip_prefix(folder).ok());
        within.map_or_else(
            || self.project.tree.label(path),
            |rest| paths::join("", &files::slashed(rest)),
        )
    }

    fn list(&self, folder: &Path) -> io::Result<Listing> {
        let mut listing =
            files::list(folder, |name| self.project.classify().is_scratch_folder(name));
        listing.error.take().map_or(Ok(listing), Err)
    }

    fn error(&mut self, input: String, error: InputError) {
        self.found.faults.push(Reason::BadInput { input, error });
    }
}
