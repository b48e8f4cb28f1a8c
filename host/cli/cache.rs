//! `mutjury cache`: shows or clears what is kept between runs.

use super::Exit;
use crate::cache::{self, Cache, Section};
use crate::diagnostics::{CacheStatus, Error};
use crate::{git, project, run, terminal};
use clap::Subcommand;

pub const EXAMPLES: &str =
    "MUTJURY_CACHE_DIR moves the cache, and MUTJURY_CACHE_SIZE limits it [default: 10GB].

Examples:
  mutjury cache show
  mutjury cache clear";

#[derive(Subcommand)]
pub enum CacheCommand {
    /// Print the cache's folder and size, and the folder of this checkout's last run
    Show,
    /// Remove the builds and the last runs of all checkouts
    Clear,
}

pub fn execute(command: &CacheCommand) -> Result<Exit, Error> {
    let root = project::find_root()?;
    let cache = Cache::open_to_manage(&root, git::root_around(&root).is_some())?;
    let folder = cache.folder.display().to_string();
    match command {
        CacheCommand::Show => {
            let [builds, runs] = [Section::Builds, Section::Runs].map(|section| {
                let entries = cache.entries(section);
                (entries.len(), cache::display_size(entries.iter().map(|entry| entry.size).sum()))
            });
            let limit = cache::display_size(cache.limit);
            terminal::print_message(&CacheStatus::Contents { folder, limit, builds, runs })?;
            for (folder, run) in cache::last_runs(&cache, None) {
                let folder = folder.display().to_string();
                terminal::print_message(&CacheStatus::LastRun { lane: run.lane, folder })?;
            }
        }
        CacheCommand::Clear => {
            let cleared = run::clean_up_cache(&cache).and_then(|_| cache.clear());
            cleared.map_err(|error| Error::cannot_write(&cache.folder, &error))?;
            terminal::print_message(&CacheStatus::Cleared { folder })?;
        }
    }
    Ok(Exit::Success)
}
