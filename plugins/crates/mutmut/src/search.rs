//! Finds the output folders of mutmut 3 among the files of an input.

use crate::folder::{RESULTS_KEY, STATS_FILE};
use mutjury_sdk::json::Stream;
use mutjury_sdk::{input, path};
use std::collections::BTreeSet;

/// Returns the top folder of each copy that mutmut made of a project, whatever it is called.
pub fn output_folders(files: &[String]) -> BTreeSet<&str> {
    let mut folders = BTreeSet::new();
    let mut unplaced = Vec::new();
    for meta_path in files.iter().filter(|file| file.ends_with(".py.meta")) {
        if is_in_any(meta_path, &folders) {
            continue;
        }
        let first_mutant = first_mutant_name(meta_path);
        if let Some(folder) = first_mutant.and_then(|name| folder_from_name(meta_path, &name)) {
            folders.insert(folder);
        } else {
            unplaced.push(meta_path);
        }
    }
    for meta_path in unplaced {
        if !is_in_any(meta_path, &folders) && input::head(meta_path).contains(RESULTS_KEY) {
            folders.insert(guess_folder(meta_path, files));
        }
    }
    // This file alone is not enough, and `parse` tells the user so.
    if files == [STATS_FILE] {
        folders.insert("");
    }
    folders
}

fn is_in_any(file: &str, folders: &BTreeSet<&str>) -> bool {
    path::ancestors(file).any(|(folder, _)| folders.contains(folder))
}

fn first_mutant_name(meta_path: &str) -> Option<String> {
    let mut stream = Stream::open(meta_path).ok()?;
    stream.begin_object().ok()?;
    while let Some(key) = stream.next_key().ok()? {
        if key == RESULTS_KEY {
            stream.begin_object().ok()?;
            return stream.next_key().ok()?;
        }
        stream.skip().ok()?;
    }
    None
}

/// Derives the top folder from a mutant's name, which starts with its module. The module is the
/// file's path from the top folder, with dots, and without a leading `src` or a final `__init__`.
fn folder_from_name<'a>(meta_path: &'a str, mutant_name: &str) -> Option<&'a str> {
    let (module, _) = mutant_name.rsplit_once('.')?;
    for (folder, relative_path) in path::ancestors(meta_path) {
        let dotted = relative_path.trim_end_matches(".py.meta").replace('/', ".");
        if dotted == module || dotted.strip_suffix(".__init__") == Some(module) {
            let is_src = path::file_name(folder) == "src";
            return Some(if is_src { path::parent(folder) } else { folder });
        }
    }
    None
}

/// Returns the nearest folder that has mutmut's statistics or is called `mutants`, or else the top
/// of the input.
fn guess_folder<'a>(meta_path: &'a str, files: &[String]) -> &'a str {
    for (folder, _) in path::ancestors(meta_path) {
        let has_stats = files.binary_search(&path::join(folder, STATS_FILE)).is_ok();
        if has_stats || path::file_name(folder) == "mutants" {
            return folder;
        }
    }
    ""
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mutants_module_shows_where_the_copy_starts() {
        for (meta_path, name) in [
            ("out/shop/fee.py.meta", "shop.fee.x_f__mutmut_1"),
            ("out/src/shop/__init__.py.meta", "shop.x_f__mutmut_1"),
        ] {
            assert_eq!(folder_from_name(meta_path, name), Some("out"), "{meta_path}");
        }
    }
}
