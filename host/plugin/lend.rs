//! All that one call of a plugin can reach, and how much time and memory it has.

use super::bindings::mutjury::plugin::{host, types};
use super::{Kinds, wit};
use crate::tree::{self, Tree};
use std::collections::{HashMap, HashSet};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{cell::RefCell, fs, rc::Rc, sync::Arc};
use wasmtime::{StoreLimits, StoreLimitsBuilder, component::Resource};

const MEMORY: usize = 2 << 30;
const LARGEST_READ: u32 = 4 << 20;
/// A call has this long, and more for each file and megabyte that it is given, so that slow machines keep up.
const BASE_TIME: Duration = Duration::from_secs(10);
const TIME_PER_FILE: Duration = Duration::from_millis(20);
const TIME_PER_MEGABYTE: Duration = Duration::from_secs(1);

/// The files of a report, or of a folder that may hold reports.
#[derive(Clone, Default)]
pub struct Input {
    folder: PathBuf,
    /// From the folder, sorted.
    files: Vec<String>,
}

impl Input {
    pub fn new(folder: &Path, files: impl IntoIterator<Item = String>) -> Self {
        let mut files = Vec::from_iter(files);
        files.sort();
        Self { folder: folder.into(), files }
    }
}

/// Takes what a plugin parses.
pub trait Receiver {
    fn declare(&mut self, paths: &[String]);
    /// Where in the tree a path of the report lies.
    fn locate(&mut self, path: &str) -> Option<String>;
    fn receive(&mut self, file: wit::File);
}

pub struct Loan {
    pub limits: StoreLimits,
    deadline: Instant,
    /// The files that have lengthened the deadline. Reading one again does not.
    timed: HashSet<PathBuf>,
    input: Input,
    open: HashMap<u32, Box<dyn Read>>,
    opened: u32,
    sources: Option<(Arc<Tree>, Arc<Kinds>)>,
    receiver: Option<Rc<RefCell<dyn Receiver>>>,
}

impl Default for Loan {
    fn default() -> Self {
        Self {
            limits: StoreLimitsBuilder::new().memory_size(MEMORY).trap_on_grow_failure(true).build(),
            deadline: Instant::now() + BASE_TIME,
            timed: HashSet::new(),
            input: Input::default(),
            open: HashMap::new(),
            opened: 0,
            sources: None,
            receiver: None,
        }
    }
}

impl Loan {
    pub fn with_input(self, input: Input) -> Self {
        Self { input, ..self }
    }

    pub fn with_sources(self, tree: &Arc<Tree>, kinds: &Arc<Kinds>) -> Self {
        Self { sources: Some((tree.clone(), kinds.clone())), ..self }
    }

    pub fn with_receiver(self, receiver: Rc<RefCell<dyn Receiver>>) -> Self {
        Self { receiver: Some(receiver), ..self }
    }

    pub fn is_overdue(&self) -> bool {
        Instant::now() > self.deadline
    }

    fn allow_time_for(&mut self, file: PathBuf, bytes: u64) {
        if self.timed.insert(file) {
            self.deadline += TIME_PER_FILE + TIME_PER_MEGABYTE.mul_f64(bytes as f64 / 1e6);
        }
    }
}

impl types::Host for Loan {}

impl host::Host for Loan {
    fn input_files(&mut self) -> Vec<String> {
        self.input.files.clone()
    }

    fn declare(&mut self, paths: Vec<String>) {
        if let Some(receiver) = &self.receiver {
            receiver.borrow_mut().declare(&paths);
        }
    }

    fn source(&mut self, path: String) -> Option<String> {
        let (tree, kinds) = self.sources.clone()?;
        let path = match &self.receiver {
            Some(receiver) => receiver.borrow_mut().locate(&path)?,
            None => path,
        };
        let is_lent =
            tree.has(&path) && (kinds.is_source(&path) || kinds.is_manifest(&path) || kinds.configs.matches(&path));
        let text = is_lent.then(|| tree.read(&path))??;
        self.allow_time_for(path.into(), text.len() as u64);
        Some(text)
    }

    fn emit(&mut self, files: Vec<wit::File>) {
        if let Some(receiver) = &self.receiver {
            files.into_iter().for_each(|file| receiver.borrow_mut().receive(file));
        }
    }
}

impl host::HostInputFile for Loan {
    fn open(&mut self, path: String, as_text: bool) -> Result<Resource<host::InputFile>, String> {
        self.input.files.binary_search(&path).map_err(|_| format!("{path} is not part of the input"))?;
        let path = self.input.folder.join(path);
        let file = fs::File::open(&path).map_err(|error| error.to_string())?;
        self.allow_time_for(path, file.metadata().map_or(0, |metadata| metadata.len()));
        self.opened = self.opened.wrapping_add(1);
        self.open.insert(self.opened, if as_text { Box::new(tree::decode(file)) } else { Box::new(file) });
        Ok(Resource::new_own(self.opened))
    }

    fn read(&mut self, file: Resource<host::InputFile>, limit: u32) -> Result<Vec<u8>, String> {
        let (file, mut bytes) = (self.open.get_mut(&file.rep()).ok_or("the file is closed")?, Vec::new());
        file.take(limit.min(LARGEST_READ).into()).read_to_end(&mut bytes).map_err(|error| error.to_string())?;
        Ok(bytes)
    }

    fn drop(&mut self, file: Resource<host::InputFile>) -> wasmtime::Result<()> {
        self.open.remove(&file.rep());
        Ok(())
    }
}
