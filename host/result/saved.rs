//! Reads a result that `report` wrote earlier.

use super::{Document, SCHEMA_VERSION};
use crate::finding::ResultFault;
use crate::tree;
use std::io::{self, BufReader};
use std::{fs, path::Path};

impl Document<'_> {
    pub fn read(path: &Path) -> Result<Self, ResultFault> {
        let file = fs::File::open(path).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => ResultFault::Missing,
            _ => ResultFault::Invalid(error.to_string()),
        })?;
        let document: Self = serde_json::from_reader(BufReader::new(tree::decode(file)))
            .map_err(|error| ResultFault::Invalid(error.to_string()))?;
        match document.schema_version {
            SCHEMA_VERSION => Ok(document),
            other => Err(ResultFault::Version(other)),
        }
    }
}
