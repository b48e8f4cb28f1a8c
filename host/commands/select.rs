use super::{Exit, output};
use crate::cli::{Select, SelectFormat};
use crate::finding::{Misuse, Reason};
use crate::project::Project;
use crate::{render, result, select};

pub fn run(project: &Project, options: &Select) -> Result<Exit, Misuse> {
    if let Some(exit) = super::refuse_crashes(project) {
        return Ok(exit);
    }
    let selection = select::select(project, &options.change.request(), &[])?;
    if selection.since_baseline && selection.is_blind {
        return Ok(super::give_up(&Reason::NoChange(selection.why)));
    }
    selection.warnings.iter().for_each(output::warn);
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
