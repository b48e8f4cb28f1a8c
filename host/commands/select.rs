use super::{Exit, output};
use crate::cli::{Select, SelectFormat};
use crate::finding::Misuse;
use crate::project::Project;
use crate::{render, result, select};

pub fn run(project: &Project, options: &Select) -> Result<Exit, Misuse> {
    if let Some(exit) = super::refuse_crashes(project) {
        return Ok(exit);
    }
    let selection = select::select(project, &options.change.request(), &[])?;
    selection.warnings.iter().for_each(|warning| output::remark(&render::warning(warning)));
    let selection = result::Selection::from(selection);
    output::print(&match options.format {
        SelectFormat::Text => render::selection(&selection, true),
        SelectFormat::Json => render::json(&selection),
        SelectFormat::Nul => {
            output::remark(&render::selection(&selection, false));
            selection.paths.iter().flat_map(|path| [path, "\0"]).collect()
        }
    })?;
    Ok(Exit::Success)
}
