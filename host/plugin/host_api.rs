//! The functions that a plugin can call, which are all that it can reach. A plugin that asks for
//! something that it may not have is stopped.

use super::limits::{self, Limits};
use super::wit::{self, host};
use super::{FilePatterns, Partition, Receiver, ReportFiles, convert, validate};
use crate::diagnostics::{SandboxViolation, SizeLimit};
use crate::files::{self, WorkingTree};
use crate::model::limits::MAX_INPUT_BYTES;
use crate::model::paths;
use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;
use wasmtime::component::Resource;

const MAX_BYTES_PER_READ: u32 = 4 << 20;

/// What one call of a plugin may reach, and what it has used so far. By default it reaches nothing.
#[derive(Default)]
pub struct CallState {
    pub limits: Limits,
    input: ReportFiles,
    open_files: HashMap<u32, OpenFile>,
    last_handle: u32,
    /// `None` if the call may read no source.
    sources: Option<ReadableSources>,
    /// The paths that the plugin says its report is about.
    declared: HashSet<String>,
    /// `None` unless the call is one of `parse`.
    parsing: Option<ParseCall>,
}

struct OpenFile {
    reader: Box<dyn Read>,
    bytes_read: u64,
    size: u64,
}

/// The files of the working tree that the plugin may read.
struct ReadableSources {
    tree: Arc<WorkingTree>,
    /// The kinds of file that the plugin describes, or `None` if it may read any kind.
    patterns: Option<Arc<FilePatterns>>,
}

struct ParseCall {
    receiver: Arc<dyn Receiver>,
    partition: Partition,
    /// The engine of the files for which the plugin names none.
    default_engine: String,
}

impl CallState {
    pub fn with_input(self, input: ReportFiles) -> Self {
        let state = self.with_time_for(input.files().len());
        Self { input, ..state }
    }

    pub fn with_time_for(mut self, path_count: usize) -> Self {
        self.limits.allow_for_paths(path_count);
        self
    }

    pub fn with_sources(self, tree: &Arc<WorkingTree>, patterns: &Arc<FilePatterns>) -> Self {
        let sources = ReadableSources { tree: tree.clone(), patterns: Some(patterns.clone()) };
        Self { sources: Some(sources), ..self }
    }

    pub fn with_all_files(self, tree: &Arc<WorkingTree>) -> Self {
        Self { sources: Some(ReadableSources { tree: tree.clone(), patterns: None }), ..self }
    }

    pub fn with_receiver(
        self,
        receiver: Arc<dyn Receiver>,
        partition: Partition,
        default_engine: &str,
    ) -> Self {
        let parsing = ParseCall { receiver, partition, default_engine: default_engine.into() };
        Self { parsing: Some(parsing), ..self }
    }
}

impl ReadableSources {
    fn contains(&self, path: &str) -> bool {
        self.tree.has_file(path) && self.allows_kind_of(path)
    }

    fn allows_kind_of(&self, path: &str) -> bool {
        self.patterns.as_ref().is_none_or(|patterns| patterns.describes(path))
    }

    fn read(&self, path: &str) -> Option<String> {
        // A link in the repository may lead to a file that the plugin may not read by its own name.
        let target = self.tree.resolve_links(path)?;
        if self.contains(&target) { self.tree.read(&target) } else { None }
    }
}

impl ParseCall {
    fn deliver(&self, files: Vec<wit::File>) -> Result<(), SizeLimit> {
        self.receiver.admit(files.iter().map(|file| file.mutants.len()).sum())?;
        for file in files {
            let mutants = convert::mutants(&file.mutants, &mut self.receiver.strings());
            self.receiver.receive(convert::file(file, mutants, &self.default_engine));
        }
        Ok(())
    }
}

impl wit::types::Host for CallState {}

impl host::Host for CallState {
    fn input_files(&mut self) -> wasmtime::Result<Vec<String>> {
        Ok(self.input.files().to_vec())
    }

    fn share(&mut self) -> wasmtime::Result<(u32, u32)> {
        match &self.parsing {
            Some(ParseCall { partition, .. }) => Ok((partition.index, partition.count)),
            None => Ok((0, 1)),
        }
    }

    fn declare(&mut self, paths: Vec<String>) -> wasmtime::Result<()> {
        self.limits.spend_output(validate::declared_paths(&paths)?)?;
        if let Some(parsing) = &self.parsing {
            parsing.receiver.declare(&paths);
        }
        self.declared.extend(paths);
        self.limits.note_progress();
        Ok(())
    }

    fn source(&mut self, path: String) -> wasmtime::Result<Option<String>> {
        let Some(sources) = &self.sources else { return Err(forbidden(&path)) };
        // A report may name any file at all, which is not the plugin's fault. So a plugin that asks
        // for a declared file that it may not read gets nothing, but is not stopped.
        if !self.declared.contains(&path)
            && (paths::escapes_root(&path) || !sources.allows_kind_of(&path))
        {
            return Err(forbidden(&path));
        }
        let in_tree = match &self.parsing {
            Some(parsing) => parsing.receiver.locate(&path),
            None => Some(path),
        };
        let Some(path) = in_tree.filter(|path| sources.contains(path)) else { return Ok(None) };
        let text = sources.read(&path);
        self.limits.allow_for_file(path.into(), text.as_ref().map_or(0, String::len) as u64);
        Ok(text)
    }

    fn emit(&mut self, files: Vec<wit::File>) -> wasmtime::Result<()> {
        for file in &files {
            self.limits.spend_output(validate::file(file)?)?;
        }
        if let Some(parsing) = &self.parsing {
            parsing.deliver(files).map_err(SandboxViolation::TooLarge)?;
        }
        self.limits.note_progress();
        Ok(())
    }
}

// In these results, the outer error stops the plugin and the inner one is handed to the plugin.
impl host::HostInputFile for CallState {
    fn open(
        &mut self,
        path: String,
        as_text: bool,
    ) -> wasmtime::Result<Result<Resource<host::InputFile>, String>> {
        if !self.input.has_file(&path) {
            return Err(forbidden(&path));
        }
        let on_disk = self.input.on_disk(&path);
        if !self.input.follows_links() && on_disk.is_symlink() {
            return Err(SandboxViolation::Link(path).into());
        }
        if self.open_files.len() == limits::MAX_OPEN_FILES {
            return Err(SandboxViolation::TooManyOpenFiles.into());
        }
        let (file, size) = match open_with_size(&on_disk) {
            Ok(opened) => opened,
            Err(error) => return Ok(Err(error.to_string())),
        };
        // A search also opens files that turn out not to be reports, and those may have any size.
        if self.parsing.is_some() {
            SizeLimit::Input.check(size).map_err(SandboxViolation::TooLarge)?;
        }
        self.limits.allow_for_file(on_disk, size.min(MAX_INPUT_BYTES));

        let reader: Box<dyn Read> =
            if as_text { Box::new(files::decode(file)) } else { Box::new(file) };
        self.last_handle = self.last_handle.wrapping_add(1);
        self.open_files.insert(self.last_handle, OpenFile { reader, bytes_read: 0, size });
        Ok(Ok(Resource::new_own(self.last_handle)))
    }

    fn read(
        &mut self,
        handle: Resource<host::InputFile>,
        limit: u32,
    ) -> wasmtime::Result<Result<Vec<u8>, String>> {
        let file =
            self.open_files.get_mut(&handle.rep()).ok_or(SandboxViolation::TooManyOpenFiles)?;
        let limit = u64::from(limit.min(MAX_BYTES_PER_READ));
        let expected = file.size.saturating_sub(file.bytes_read).min(limit);
        let mut bytes = Vec::with_capacity(expected as usize);
        let outcome = file.reader.by_ref().take(limit).read_to_end(&mut bytes);
        file.bytes_read += bytes.len() as u64;
        if let Some(parsing) = &self.parsing {
            parsing.receiver.on_progress(file.bytes_read, file.size);
        }
        self.limits.note_progress();
        match outcome {
            Ok(_) => Ok(Ok(bytes)),
            Err(error) => Ok(Err(error.to_string())),
        }
    }

    fn drop(&mut self, handle: Resource<host::InputFile>) -> wasmtime::Result<()> {
        self.open_files.remove(&handle.rep());
        Ok(())
    }
}

fn open_with_size(path: &Path) -> io::Result<(fs::File, u64)> {
    let file = fs::File::open(path)?;
    let size = file.metadata()?.len();
    Ok((file, size))
}

fn forbidden(path: &str) -> wasmtime::Error {
    SandboxViolation::ForbiddenFile(validate::shortened(path)).into()
}
