//! `mutjury accept`: adds an `[[equivalent]]` for a survivor to the configuration.

use super::survivor_name::{self, SurvivorName};
use super::survivor_search::SurvivorSearch;
use super::{Exit, GlobalArgs, values};
use crate::config::{self, NewEquivalent};
use crate::diagnostics::{Accepted, Error};
use crate::model::MutantId;
use crate::render::SurvivorLine;
use crate::terminal;
use clap::Args;

pub const EXAMPLES: &str = "Examples:
  mutjury accept 0e1dabf9314d --reason 'the caller never passes 0'";

#[derive(Args)]
pub struct AcceptArgs {
    #[command(flatten)]
    search: SurvivorSearch,
    /// Why no test can kill the mutant
    #[arg(long, value_name = "TEXT", value_parser = values::reason)]
    reason: String,
}

pub fn execute(global: &GlobalArgs, args: &AcceptArgs) -> Result<Exit, Error> {
    // The entry has to go into the file that `retry` is going to read.
    let config = global.config.clone().or(args.search.config_of_last_run()?);
    let global = GlobalArgs { config, plugins: global.plugins.clone(), ..GlobalArgs::default() };
    let project = global.open_project()?;
    let file = project.config.path.clone();
    // An accepted mutant is no longer a survivor, so the search would not find it.
    if let SurvivorName::Id(id) = &args.search.name
        && MutantId::parse(id).is_some_and(|id| project.config.accepts_id(id))
    {
        terminal::print_message(&Accepted::Already { id: id.clone(), file })?;
        return Ok(Exit::Success);
    }

    let found = args.search.find(project)?;
    let survivor = match found.as_slice() {
        [] => return Ok(Exit::Indeterminate),
        [survivor] => survivor,
        _ => return Err(survivor_name::ambiguous(&args.search.name, &found)),
    };
    // A saved result may have any text for an id.
    let id =
        MutantId::parse(&survivor.id).ok_or_else(|| survivor_name::unknown(&args.search.name))?;
    let entry = NewEquivalent {
        id,
        reason: &args.reason,
        comment: SurvivorLine::new(survivor).to_string(),
    };
    let is_added = config::add_equivalent(&project.tree.root.join(&file), &file, &entry)?;

    let id = id.to_string();
    terminal::print_message(&if is_added {
        Accepted::Added { id, place: survivor.place(), file }
    } else {
        Accepted::Already { id, file }
    })?;
    Ok(Exit::Success)
}
