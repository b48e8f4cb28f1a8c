//! Reads a result that `report` wrote earlier.

use super::{Document, SCHEMA_VERSION};
use crate::finding::ResultFault;
use crate::limits::Limit;
use crate::{forge, model, tree};
use std::io::{self, BufReader};
use std::{fs, path::Path};

impl Document<'_> {
    pub fn read(path: &Path) -> Result<Self, ResultFault> {
        let file = fs::File::open(path).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => ResultFault::Missing,
            _ => ResultFault::Invalid(error.to_string()),
        })?;
        let mut document: Self = serde_json::from_reader(BufReader::new(tree::decode(Limit::Input.guard(file))))
            .map_err(|error| ResultFault::Invalid(error.to_string()))?;
        // A fork's job may have written it, and these two are put into markdown as they are.
        document.scope.source_url.take_if(|url| !forge::PLAIN_URL.is_match(url));
        match document.schema_version {
            SCHEMA_VERSION if !model::is_lane(&document.lane) => {
                Err(ResultFault::Invalid("its lane is no name".into()))
            }
            SCHEMA_VERSION => Ok(document),
            other => Err(ResultFault::Version(other)),
        }
    }
}
