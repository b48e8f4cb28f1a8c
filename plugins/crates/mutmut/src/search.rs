//! Finds mutmut 3's folders among the files of an input.

use crate::folder::{STATS, VERDICTS};
use mutjury_sdk::{input, json::Stream, path};
use std::collections::BTreeSet;

/// The folders at which mutmut's copies of a project start, whatever they are called.
pub fn folders(files: &[String]) -> BTreeSet<&str> {
    let (mut folders, mut without_mutants) = (BTreeSet::new(), Vec::new());
    let is_inside = |folders: &BTreeSet<&str>, file| path::splits(file).any(|(above, _)| folders.contains(above));
    for meta in files.iter().filter(|file| file.ends_with(".py.meta")) {
        if !is_inside(&folders, meta) {
            match first_mutant(meta).and_then(|mutant| top_folder(meta, &mutant)) {
                Some(folder) => _ = folders.insert(folder),
                None => without_mutants.push(meta),
            }
        }
    }
    let has_stats = |folder: &str| files.binary_search(&path::join(folder, STATS)).is_ok();
    for meta in without_mutants {
        if !is_inside(&folders, meta) && input::head(meta).contains(VERDICTS) {
            let mut above = path::splits(meta).map(|(above, _)| above);
            folders
                .extend(above.find(|folder| folder.is_empty() || has_stats(folder) || path::name(folder) == "mutants"));
        }
    }
    if files == [STATS] {
        folders.insert("");
    }
    folders
}

fn first_mutant(meta: &str) -> Option<String> {
    let mut stream = Stream::open(meta).ok()?;
    stream.object().ok()?;
    while stream.next_key().ok()?? != VERDICTS {
        stream.skip().ok()?;
    }
    stream.object().ok()?;
    stream.next_key().ok()?
}

/// A mutant's name starts with its module: the path from the top with dots, less a leading `src` and `__init__`.
fn top_folder<'a>(meta: &'a str, mutant: &str) -> Option<&'a str> {
    let (module, _) = mutant.rsplit_once('.')?;
    let is_module = |(_, rest): &(&str, &str)| {
        let dotted = rest.trim_end_matches(".py.meta").replace('/', ".");
        dotted == module || dotted.strip_suffix(".__init__") == Some(module)
    };
    let (folder, _) = path::splits(meta).find(is_module)?;
    Some(if path::name(folder) == "src" { path::parent(folder) } else { folder })
}
