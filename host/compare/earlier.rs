//! What an earlier result or a record lists, and what follows if it does not list a survivor.

use crate::model::{Counts, ScopeMode, Verdict, paths};
use crate::pairing::EarlierMutant;
use crate::schema::{RecordedFile, ResultDocument};
use std::collections::{BTreeMap, HashMap, HashSet};

type SurvivorsByEngine<'a> = BTreeMap<&'a str, Vec<EarlierMutant<'a>>>;

/// An earlier result or a record, indexed by file.
#[derive(Default)]
pub struct EarlierResult<'a> {
    /// Whether all files were in scope.
    has_all_files: bool,
    /// Whether any file may lack survivors.
    is_partial: bool,
    files: BTreeMap<&'a str, EarlierFileCounts<'a>>,
    survivors_by_path: BTreeMap<Option<&'a str>, SurvivorsByEngine<'a>>,
    unmeasured: HashSet<&'a str>,
    /// The roots of each engine's reports. A root that is unknown is given as `.`.
    roots_by_engine: HashMap<&'a str, HashSet<&'a str>>,
    /// Whether a file that is not named had no survivors. That holds for a record, and for a log,
    /// which only counts the mutants of such files.
    omits_files_without_survivors: bool,
}

#[derive(Default)]
struct EarlierFileCounts<'a> {
    engines: Vec<&'a str>,
    counts: Counts,
    /// Whether some of the file's mutants were never tried.
    is_partial: bool,
}

/// How completely the earlier result lists one engine's survivors in one file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Completeness {
    /// The result lists every survivor that the file had.
    Complete,
    /// The result has nothing on the file although the engine ran there, so the file may not have
    /// existed.
    NotMentioned,
    /// The file was in the result's scope, but some of its survivors may be missing.
    Partial,
    OutOfScope,
}

impl<'a> EarlierResult<'a> {
    pub fn new(document: &'a ResultDocument<'a>) -> Self {
        let mut survivors_by_path: BTreeMap<_, SurvivorsByEngine> = BTreeMap::new();
        for survivor in &document.survivors {
            let by_engine = survivors_by_path.entry(survivor.file.as_deref()).or_default();
            by_engine.entry(&survivor.engine).or_default().push(survivor.into());
        }
        let mut roots_by_engine: HashMap<_, HashSet<_>> = HashMap::new();
        for report in &document.inputs {
            let root = report.root.as_deref().unwrap_or(".");
            roots_by_engine.entry(&*report.engine).or_default().insert(root);
        }
        let kills_in_files =
            document.files.iter().map(|file| file.counts.killed).fold(0, u64::saturating_add);
        let files = document.files.iter().map(|file| {
            let engines = file.engines.iter().map(AsRef::as_ref).collect();
            (&*file.path, EarlierFileCounts { engines, counts: file.counts, is_partial: false })
        });
        Self {
            has_all_files: document.scope.mode == ScopeMode::All,
            is_partial: document.scope.mode.is_by_line()
                || document.verdict == Verdict::Indeterminate,
            files: files.collect(),
            survivors_by_path,
            unmeasured: document.unmeasured.iter().map(String::as_str).collect(),
            roots_by_engine,
            omits_files_without_survivors: kills_in_files < document.counts.killed,
        }
    }

    pub fn of_record(files: &'a [RecordedFile]) -> Self {
        let mut earlier =
            Self { has_all_files: true, omits_files_without_survivors: true, ..Self::default() };
        for file in files {
            let of_path = earlier.files.entry(&file.path).or_default();
            of_path.engines.push(&file.engine);
            of_path.counts += file.counts();
            of_path.is_partial |= file.is_incomplete();
            for survivor in file.mutants.iter().filter(|mutant| mutant.status.is_survivor()) {
                let by_engine = earlier.survivors_by_path.entry(Some(&file.path)).or_default();
                by_engine.entry(&file.engine).or_default().push(survivor.into());
            }
            earlier.roots_by_engine.entry(&file.engine).or_default().insert(".");
        }
        earlier
    }

    pub fn has_file(&self, path: &str) -> bool {
        self.files.contains_key(path)
    }

    pub fn mutants_in(&self, path: &str) -> u64 {
        let Some(file) = self.files.get(path) else { return 0 };
        // The counts come from a file, so their sum could overflow.
        file.counts.by_status().map(|(_, count)| count).fold(0, u64::saturating_add)
    }

    pub fn paths_with_survivors(&self) -> impl Iterator<Item = &'a str> {
        self.survivors_by_path.keys().flatten().copied()
    }

    pub fn survivors<'s>(&'s self, path: Option<&'s str>, engine: &str) -> &'s [EarlierMutant<'s>] {
        // The keys' lifetime is shortened to that of `path`, so that `path` can be looked up.
        let by_path: &BTreeMap<Option<&'s str>, SurvivorsByEngine<'s>> = &self.survivors_by_path;
        by_path.get(&path).and_then(|by_engine| by_engine.get(engine)).map_or(&[], Vec::as_slice)
    }

    pub fn completeness(&self, path: Option<&str>, engine: &str) -> Completeness {
        let file = path.and_then(|path| self.files.get(path));

        let was_in_scope = self.has_all_files
            || file.is_some()
            || path.is_some_and(|path| self.unmeasured.contains(path));
        if !was_in_scope {
            return Completeness::OutOfScope;
        }
        if self.is_partial || file.is_some_and(|file| file.is_partial) {
            return Completeness::Partial;
        }
        if let Some(file) = file
            && file.engines.contains(&engine)
        {
            let counted = file.counts.survived.saturating_add(file.counts.no_coverage);
            let lists_all = self.listed_survivors(path) >= counted;
            return if lists_all { Completeness::Complete } else { Completeness::Partial };
        }

        if !self.engine_ran_over(path, engine) {
            Completeness::Partial
        } else if self.omits_files_without_survivors || path.is_none() {
            Completeness::Complete
        } else {
            Completeness::NotMentioned
        }
    }

    /// How many survivors the result lists for a file, from all engines.
    fn listed_survivors(&self, path: Option<&str>) -> u64 {
        let Some(by_engine) = self.survivors_by_path.get(&path) else { return 0 };
        by_engine.values().map(|survivors| survivors.len() as u64).sum()
    }

    /// Whether the result has a report of this engine whose root may contain the file.
    fn engine_ran_over(&self, path: Option<&str>, engine: &str) -> bool {
        let Some(roots) = self.roots_by_engine.get(engine) else { return false };
        let Some(path) = path else { return true };
        roots.contains(".") || paths::folders_above(path).any(|folder| roots.contains(folder))
    }
}

impl Completeness {
    /// Whether a survivor that the earlier result does not list must be new. `is_edited` says
    /// whether its lines were added or changed since, if that is known.
    pub fn proves_new(self, is_edited: Option<bool>) -> bool {
        match self {
            Self::Complete => true,
            Self::NotMentioned => is_edited != Some(false),
            Self::Partial => is_edited == Some(true),
            Self::OutOfScope => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Completeness::*;
    use super::*;
    use crate::model::Counts;
    use serde_json::json;

    /// A full run of the engine `e` in `web`, with one kill and one survivor in `web/a.ts`.
    fn document() -> ResultDocument<'static> {
        let counts = Counts { killed: 1, survived: 1, ..Counts::default() };
        let document = json!({
            "schema_version": 1, "verdict": "pass", "lane": "default",
            "scope": {"mode": "all", "reason": "", "since_baseline": false},
            "detected": 1, "valid": 2, "kills_needed": 0, "counts": counts,
            "files": [{"path": "web/a.ts", "engines": ["e"], "counts": counts}],
            "survivors": [{
                "id": "000000000000", "engine": "e", "file": "web/a.ts", "status": "survived",
                "hint": "", "covering_tests": [], "covering_tests_overflow": 0,
            }],
            "inputs": [{"path": "report.json", "engine": "e", "root": "web", "complete": true}],
            "reasons": [], "warnings": [], "packages": [], "unmeasured": [], "sweeps": [],
        });
        serde_json::from_value(document).unwrap()
    }

    fn completeness(document: &ResultDocument, path: &str) -> Completeness {
        EarlierResult::new(document).completeness(Some(path), "e")
    }

    #[test]
    fn a_file_is_complete_only_if_every_counted_survivor_is_listed() {
        let mut document = document();
        assert_eq!(completeness(&document, "web/a.ts"), Complete);
        document.survivors.clear();
        assert_eq!(completeness(&document, "web/a.ts"), Partial);
    }

    #[test]
    fn a_result_of_changed_lines_is_partial() {
        let mut document = document();
        document.scope.mode = ScopeMode::Lines;
        assert_eq!(completeness(&document, "web/a.ts"), Partial);
    }

    #[test]
    fn an_indeterminate_result_is_partial() {
        let document = ResultDocument { verdict: Verdict::Indeterminate, ..document() };
        assert_eq!(completeness(&document, "web/a.ts"), Partial);
    }

    #[test]
    fn a_result_of_a_diff_covers_only_the_files_that_it_names() {
        let mut document = document();
        document.scope.mode = ScopeMode::Files;
        document.unmeasured.push("web/empty.ts".into());
        assert_eq!(completeness(&document, "web/a.ts"), Complete);
        assert_eq!(completeness(&document, "web/empty.ts"), NotMentioned);
        assert_eq!(completeness(&document, "web/b.ts"), OutOfScope);
    }

    #[test]
    fn silence_about_a_file_means_something_only_where_the_engine_ran() {
        let document = document();
        assert_eq!(completeness(&document, "web/b.ts"), NotMentioned);
        assert_eq!(completeness(&document, "api/b.ts"), Partial);
        assert_eq!(EarlierResult::new(&document).completeness(Some("web/a.ts"), "other"), Partial);
    }

    #[test]
    fn a_file_that_a_log_does_not_name_had_no_survivors() {
        let mut document = document();
        document.counts.killed += 1;
        assert_eq!(completeness(&document, "web/b.ts"), Complete);
    }

    #[test]
    fn the_less_complete_the_result_the_more_the_diff_must_show() {
        let proves_new = |completeness: Completeness| {
            [Some(true), None, Some(false)].map(|is_edited| completeness.proves_new(is_edited))
        };
        assert_eq!(proves_new(Complete), [true, true, true]);
        assert_eq!(proves_new(NotMentioned), [true, true, false]);
        assert_eq!(proves_new(Partial), [true, false, false]);
        assert_eq!(proves_new(OutOfScope), [false, false, false]);
    }
}
