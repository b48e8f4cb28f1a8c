//! `mutjury show`, and the history that the HTML page has wherever it is written.

use super::{Exit, values};
use crate::cache::{self, Cache, PAGE_DATA_FILE, RESULT_FILE};
use crate::diagnostics::Error;
use crate::git::Repository;
use crate::records::{self, RemoteAccess};
use crate::schema::{self, HistoryDocument, ResultDocument};
use crate::{files, project, render, summary, terminal};
use clap::Args;
use std::fs;
use std::path::{Path, PathBuf};

/// How many of the latest records the page's chart has.
const MAX_RECORDS: usize = 100;

pub const EXAMPLES: &str = "Examples:
  mutjury show                               # open the last check, retry or run in the browser
  mutjury show --no-open --out page.html     # only write the page";

#[derive(Args)]
pub struct ShowPageArgs {
    /// Write the page to this file [default: a file in the cache, beside the last run]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// Only print the page's path, and open no browser
    #[arg(long)]
    no_open: bool,
    /// Show the last run of this lane [default: the latest run of any lane]
    #[arg(long, value_name = "NAME", value_parser = values::lane)]
    lane: Option<String>,
}

pub fn execute(args: &ShowPageArgs) -> Result<Exit, Error> {
    let cache = Cache::open(&project::find_root()?)?;
    let last_run = cache::last_runs(&cache, args.lane.as_deref()).into_iter().next();
    let nothing_to_show = || Error::NoRunToShow { lane: args.lane.clone() };
    let (folder, _) = last_run.ok_or_else(nothing_to_show)?;
    let result = schema::read_result(&folder.join(RESULT_FILE)).map_err(|_| nothing_to_show())?;
    let data = fs::read(folder.join(PAGE_DATA_FILE)).map_err(|_| nothing_to_show())?;
    let page = serde_json::from_slice(&data).map_err(|_| nothing_to_show())?;

    let history = history(project::find_repository()?.as_ref(), &result);
    let html = render::html::render(&result, &page, history.as_ref());
    let file = args.out.clone().unwrap_or_else(|| folder.join("page.html"));
    files::write_atomically(&file, html.as_bytes())?;
    let file = std::path::absolute(&file).unwrap_or(file);
    terminal::print(&terminal::escape::line(&file.display().to_string()))?;
    if !args.no_open {
        open_in_browser(&file);
    }
    Ok(Exit::Success)
}

/// The path has been printed, so a machine without a browser is no error.
fn open_in_browser(file: &Path) {
    if let Ok(address) = url::Url::from_file_path(file)
        && let Err(error) = webbrowser::open(address.as_str())
    {
        log::debug!("no browser was opened: {error}");
    }
}

/// The latest records of the result's lane, if there are any. The remote is asked for more only if
/// the result shows that the project keeps records.
pub fn history(
    repository: Option<&Repository>,
    result: &ResultDocument,
) -> Option<HistoryDocument> {
    let access = if result.record.is_some() { RemoteAccess::Fetch } else { RemoteAccess::Offline };
    let found = records::headers(repository?, &result.lane, MAX_RECORDS, access).ok()?;
    summary::history(&result.lane, None, found.headers).ok().filter(|it| !it.records.is_empty())
}
