//! Compares the mutants in scope with an earlier result: which survivors are new, and which are gone.

mod earlier;
mod pairing;

use super::{Document, Survivor};
use crate::evidence::{File, Namer, Strings};
use crate::finding::{Reason, Warning};
use crate::git::Change;
use crate::model::Status;
use crate::paths;
use crate::project::Project;
use crate::scope::{History, Judged, Scope};
use crate::select::Selection;
use earlier::Earlier;
use pairing::Edits;
use std::collections::{HashMap, HashSet};
use std::path::Path;

/// How many vanished files are tried as the former self of one that git does not show as renamed.
const FORMER_NAMES_TRIED: usize = 50;

struct Comparison<'a> {
    earlier: Earlier<'a>,
    strings: &'a Strings,
    /// Since the earlier result, by present path. None if git cannot tell.
    changes: Option<HashMap<&'a str, &'a Change>>,
    /// The files of earlier survivors that no longer exist.
    vanished: Vec<&'a str>,
    /// What each of those has become. A second copy of one is new.
    claimed: HashMap<&'a str, String>,
}

/// Gives each file in scope its history.
pub fn compare(project: &Project, selection: &Selection, strings: &Strings, scope: &mut Scope, result: &Path) {
    let input = project.tree.label(result);
    let document = match Document::read(result) {
        Ok(document) => document,
        Err(fault) => return scope.doubts.push(Reason::BadResult { input, fault }),
    };
    if selection.base.is_some() && selection.base != selection.head && document.scope.head == selection.head {
        scope.warnings.push(Warning::ComparedWithHead { input });
    }

    let since_earlier = document.scope.head.as_ref().and_then(|head| {
        let repository = project.repository.as_ref().ok()?;
        repository.changes(&repository.commit(head)?, |path| project.is_production(path)).ok()
    });
    let changes: Option<HashMap<_, _>> = match &since_earlier {
        Some(changes) => Some(changes.iter().filter_map(|change| Some((change.new.as_deref()?, change))).collect()),
        // A shallow clone may lack that commit. The earlier result is usually that of the change's base.
        None => selection.diff().map(|changes| changes.iter().map(|(path, change)| (path.as_str(), change)).collect()),
    };

    let earlier = Earlier::new(&document);
    let mut vanished: Vec<_> = earlier.paths_of_survivors().filter(|path| !project.tree.has(path)).collect();
    let renamed: HashSet<_> = changes.iter().flatten().filter_map(|(_, change)| change.old.as_deref()).collect();
    vanished.retain(|path| !renamed.contains(path) && !scope.has(path));
    let mut comparison = Comparison { earlier, strings, changes, vanished, claimed: HashMap::new() };
    scope.is_compared = true;
    for judged in &mut scope.files {
        let source = judged.file.source(&project.tree).unwrap_or_default();
        judged.history = Some(comparison.history(judged, &Vec::from_iter(source.lines())));
    }
}

impl<'a> Comparison<'a> {
    fn history(&mut self, judged: &Judged, lines: &[&str]) -> History {
        let file = judged.file;
        let namer = Namer::new(file, self.strings, lines);
        let (former_path, edits) = self.former_self(file, namer);
        let former_path = former_path.or(file.path.as_deref());
        let former: &[&Survivor] = self.earlier.survivors(former_path, &file.engine);
        let is_listed = pairing::pair(&file.mutants, lines, namer.at(former_path), former, edits);
        let coverage = self.earlier.coverage(former_path, &file.engine);

        let mut history = History::default();
        for (mutant, is_listed) in file.mutants.iter().zip(is_listed) {
            let is_new = if is_listed { Some(false) } else { coverage.shows_new(edits.wrote(mutant)).then_some(true) };
            history.is_new.push(is_new);
            if judged.includes(mutant) {
                history.fixed += u64::from(is_listed && mutant.status == Status::Killed);
                history.new += u64::from(mutant.status.is_survivor() && is_new == Some(true));
                history.known += u64::from(mutant.status.is_survivor() && is_listed);
            }
        }
        history
    }

    /// The path that a file had in the earlier result if that was another, and what was done to it since.
    fn former_self(&mut self, file: &File, namer: Namer) -> (Option<&'a str>, Edits<'a>) {
        let Some(path) = file.path.as_deref() else { return (None, Edits::Unknown) };
        let change = self.changes.as_ref().map(|changes| changes.get(path).copied());
        let edits = change.map_or(Edits::Unknown, |change| change.map_or(Edits::None, Edits::These));
        match change.flatten().map(|change| change.old.as_deref()) {
            // The earlier result saw work that was not committed yet.
            Some(old) if old != Some(path) && self.earlier.knows(path) => (None, Edits::Unknown),
            Some(Some(old)) => (Some(old), edits),
            _ if self.earlier.knows(path) => (None, edits),
            _ => self.claim_vanished(path, file, namer).map_or((None, edits), |old| (Some(old), Edits::Unknown)),
        }
    }

    /// The vanished file with the most of this one's mutants. git misses the rename of a file that was much edited.
    fn claim_vanished(&mut self, path: &str, file: &File, namer: Namer) -> Option<&'a str> {
        self.vanished.sort_by_key(|old| paths::name(old) != paths::name(path));
        let shared = |old: &str| match self.earlier.survivors(Some(old), &file.engine) {
            [] => 0,
            former => pairing::pair(&file.mutants, &[], namer.at(Some(old)), former, Edits::Unknown)
                .into_iter()
                .filter(|is_listed| *is_listed)
                .count(),
        };
        let is_free = |old: &&&str| self.claimed.get(*old).is_none_or(|by| by == path);
        let tried = self.vanished.iter().filter(is_free).take(FORMER_NAMES_TRIED).map(|old| (shared(old), *old));
        let (_, best) = tried.filter(|(shared, _)| *shared > 0).max()?;
        self.claimed.insert(best, path.into());
        Some(best)
    }
}
