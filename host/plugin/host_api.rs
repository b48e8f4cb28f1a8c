//! All that one call of a plugin can reach. Asking for more ends the call.

use super::bindings::mutjury::plugin::{host, types};
use super::limits::{self, Limits};
use super::{FilePatterns, validate, wit};
use crate::diagnostics::{SandboxViolation, SizeLimit};
use crate::files::{self, WorkingTree};
use crate::model::limits::MAX_INPUT_BYTES;
use crate::model::paths;
use std::collections::{HashMap, HashSet};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::{fs, sync::Arc};
use wasmtime::{Result, component::Resource};

const LARGEST_READ: u32 = 4 << 20;

/// The files of a report, or of a folder that may hold reports.
#[derive(Clone, Default)]
pub struct ReportFiles {
    folder: PathBuf,
    /// From the folder, sorted.
    files: Arc<[String]>,
    follows_links: bool,
}

impl ReportFiles {
    pub fn new(folder: &Path, files: impl IntoIterator<Item = String>) -> Self {
        let mut files = Vec::from_iter(files);
        files.sort();
        Self { folder: folder.into(), files: files.into(), follows_links: false }
    }

    pub fn through_links(self) -> Self {
        Self { follows_links: true, ..self }
    }

    pub fn len(&self) -> usize {
        self.files.len()
    }

    pub fn bytes(&self) -> u64 {
        self.files
            .iter()
            .filter_map(|file| self.folder.join(file).metadata().ok())
            .map(|it| it.len())
            .sum()
    }

    /// Whether a path is one of its files, a folder above one, or its own folder.
    pub fn holds(&self, path: &str) -> bool {
        let folder = format!("{path}/");
        let next = self.files.get(self.files.partition_point(|file| *file < folder));
        path.is_empty() || self.has(path) || next.is_some_and(|file| file.starts_with(&folder))
    }

    fn has(&self, path: &str) -> bool {
        self.files.binary_search_by(|file| file.as_str().cmp(path)).is_ok()
    }
}

/// Takes what a plugin parses, from each call that shares in the report.
pub trait Receiver: Send + Sync {
    fn declare(&self, paths: &[String]);
    /// Where in the tree a path of the report lies.
    fn locate(&self, path: &str) -> Option<String>;
    fn receive(&self, files: Vec<wit::File>) -> Result<(), SizeLimit>;
    /// So many bytes of a file have been read, of so many.
    fn follow(&self, read: u64, size: u64);
}

#[derive(Default)]
pub struct CallState {
    pub limits: Limits,
    input: ReportFiles,
    open: HashMap<u32, OpenFile>,
    opened: u32,
    sources: Option<(Arc<WorkingTree>, Arc<FilePatterns>)>,
    declared: HashSet<String>,
    receiver: Option<Arc<dyn Receiver>>,
    /// Which one, of how many.
    share: Option<(u32, u32)>,
}

struct OpenFile {
    bytes: Box<dyn Read>,
    read: u64,
    size: u64,
}

impl CallState {
    pub fn with_input(self, input: ReportFiles) -> Self {
        let loan = self.with_time_for(input.len());
        Self { input, ..loan }
    }

    pub fn with_time_for(mut self, paths: usize) -> Self {
        self.limits.allow_for_paths(paths);
        self
    }

    pub fn with_sources(self, tree: &Arc<WorkingTree>, patterns: &Arc<FilePatterns>) -> Self {
        Self { sources: Some((tree.clone(), patterns.clone())), ..self }
    }

    pub fn with_receiver(self, receiver: Arc<dyn Receiver>, share: (u32, u32)) -> Self {
        Self { receiver: Some(receiver), share: Some(share), ..self }
    }
}

impl types::Host for CallState {}

impl host::Host for CallState {
    fn input_files(&mut self) -> Result<Vec<String>> {
        Ok(self.input.files.to_vec())
    }

    fn share(&mut self) -> Result<(u32, u32)> {
        Ok(self.share.unwrap_or((0, 1)))
    }

    fn declare(&mut self, paths: Vec<String>) -> Result<()> {
        self.limits.spend_output(validate::declared(&paths)?)?;
        if let Some(receiver) = &self.receiver {
            receiver.declare(&paths);
        }
        self.declared.extend(paths);
        self.limits.note_progress();
        Ok(())
    }

    fn source(&mut self, path: String) -> Result<Option<String>> {
        let not_lent = || SandboxViolation::ForbiddenFile(validate::shortened(&path));
        let (tree, patterns) = self.sources.clone().ok_or_else(not_lent)?;
        // A report may name any file at all, which is not the plugin's error. It just does not get that one.
        if !self.declared.contains(&path)
            && (paths::escapes_root(&path) || !patterns.describes(&path))
        {
            return Err(not_lent().into());
        }
        let placed = match &self.receiver {
            Some(receiver) => receiver.locate(&path),
            None => Some(path),
        };
        let Some(path) = placed.filter(|path| tree.has_file(path) && patterns.describes(path))
        else {
            return Ok(None);
        };
        // A link within the repository may lead to a file that would not be lent by its own name.
        let text = tree
            .resolve_links(&path)
            .filter(|it| tree.has_file(it) && patterns.describes(it))
            .and_then(|it| tree.read(&it));
        self.limits.allow_for_file(path.into(), text.as_ref().map_or(0, String::len) as u64);
        Ok(text)
    }

    fn emit(&mut self, files: Vec<wit::File>) -> Result<()> {
        files.iter().try_for_each(|file| self.limits.spend_output(validate::file(file)?))?;
        if let Some(receiver) = &self.receiver {
            receiver.receive(files).map_err(SandboxViolation::TooLarge)?;
        }
        self.limits.note_progress();
        Ok(())
    }
}

impl host::HostInputFile for CallState {
    fn open(
        &mut self,
        path: String,
        as_text: bool,
    ) -> Result<Result<Resource<host::InputFile>, String>> {
        let in_full = self.input.folder.join(&path);
        if !self.input.has(&path) {
            return Err(SandboxViolation::ForbiddenFile(validate::shortened(&path)).into());
        } else if !self.input.follows_links && in_full.is_symlink() {
            return Err(SandboxViolation::Link(path).into());
        } else if self.open.len() == limits::OPEN_FILES {
            return Err(SandboxViolation::TooManyOpenFiles.into());
        }
        let (size, file) =
            match fs::File::open(&in_full).and_then(|file| Ok((file.metadata()?.len(), file))) {
                Ok(opened) => opened,
                Err(error) => return Ok(Err(error.to_string())),
            };
        // A search also opens files that turn out to be no report.
        if self.receiver.is_some() {
            SizeLimit::Input.check(size).map_err(SandboxViolation::TooLarge)?;
        }
        self.limits.allow_for_file(in_full, size.min(MAX_INPUT_BYTES));
        self.opened = self.opened.wrapping_add(1);
        let bytes: Box<dyn Read> =
            if as_text { Box::new(files::decode(file)) } else { Box::new(file) };
        self.open.insert(self.opened, OpenFile { bytes, read: 0, size });
        Ok(Ok(Resource::new_own(self.opened)))
    }

    fn read(
        &mut self,
        file: Resource<host::InputFile>,
        limit: u32,
    ) -> Result<Result<Vec<u8>, String>> {
        let (file, limit) = (
            self.open.get_mut(&file.rep()).ok_or(SandboxViolation::TooManyOpenFiles)?,
            limit.min(LARGEST_READ).into(),
        );
        let mut bytes = Vec::with_capacity(file.size.saturating_sub(file.read).min(limit) as usize);
        let read = file.bytes.by_ref().take(limit).read_to_end(&mut bytes);
        file.read += bytes.len() as u64;
        self.receiver.iter().for_each(|receiver| receiver.follow(file.read, file.size));
        self.limits.note_progress();
        Ok(read.map(|_| bytes).map_err(|error| error.to_string()))
    }

    fn drop(&mut self, file: Resource<host::InputFile>) -> Result<()> {
        self.open.remove(&file.rep());
        Ok(())
    }
}
