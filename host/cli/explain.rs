//! `mutjury explain`: shows a survivor in full.

use super::survivor_search::SurvivorSearch;
use super::{Exit, GlobalArgs};
use crate::diagnostics::Error;
use crate::{render, terminal};

pub const EXAMPLES: &str = "Examples:
  mutjury explain 0e1dabf9314d                # from the last run, or else from the engines' reports
  mutjury explain 0e1d                        # by the start of its id
  mutjury explain cart.ts:8                   # every survivor of one line
  mutjury explain 0e1dabf9314d result.json    # from a saved result";

pub fn execute(global: &GlobalArgs, search: &SurvivorSearch) -> Result<Exit, Error> {
    let project = global.open_project()?;
    let mut texts = Vec::new();
    for survivor in search.find(project)? {
        // A saved result may name any path, so only a file that git lists is read.
        let path = survivor.file.as_deref().filter(|path| project.tree.has_file(path));
        let source = path.and_then(|path| project.tree.read(path));
        texts.push(render::explanation::render(&survivor, source.as_deref()));
    }
    terminal::print(&texts.join("\n"))?;
    Ok(if texts.is_empty() { Exit::Indeterminate } else { Exit::Success })
}
