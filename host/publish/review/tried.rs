//! Tells whether a survivor that a result does not list is gone, or was only not tried.

use crate::diagnostics::{PARTLY_MUTATED, SAMPLED};
use crate::model::{ScopeMode, Verdict};
use crate::schema::ResultDocument;

/// Whether the run tried every mutant that the change has in this file.
pub fn tried_all_of(result: &ResultDocument, path: &str) -> bool {
    let warns_of = |code| result.warnings.iter().any(|warning| warning.code == code);
    if result.verdict == Verdict::Indeterminate || warns_of(PARTLY_MUTATED) {
        return false;
    }
    let file = result.files.iter().find(|file| file.path == path);
    // The mutants that a sample leaves out count as ignored.
    if warns_of(SAMPLED) && file.is_none_or(|file| file.counts.ignored > 0) {
        return false;
    }
    if result.scope.only_engine.is_some() && file.is_none() {
        return false;
    }
    // Without a diff, any scope but `all` comes from `--target`, which may name only some lines.
    let has_diff = result.changed_lines.is_some() || result.scope.base.is_some();
    match result.scope.mode {
        ScopeMode::All => true,
        ScopeMode::Files => has_diff || file.is_some(),
        ScopeMode::Lines | ScopeMode::Change | ScopeMode::Skip => has_diff,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Counts;
    use crate::publish::result_of_full_run;
    use crate::schema::{FileScore, Message};

    /// Whether each of three files was tried: one with ignored mutants, one without, and one that
    /// the result does not list.
    fn tried(edit: impl Fn(&mut ResultDocument)) -> [bool; 3] {
        let mut result = result_of_full_run(Verdict::Pass);
        for (path, ignored) in [("ignored", 1), ("whole", 0)] {
            let counts = Counts { killed: 1, ignored, ..Counts::default() };
            result.files.push(FileScore {
                path: path.into(),
                engines: vec![],
                score: None,
                counts,
            });
        }
        edit(&mut result);
        ["ignored", "whole", "unlisted"].map(|path| tried_all_of(&result, path))
    }

    fn warning(code: &str) -> Message {
        Message { code: code.into(), message: String::new(), paths: Vec::new() }
    }

    #[test]
    fn a_whole_run_tried_every_file_and_a_doubtful_one_none() {
        assert_eq!(tried(|_| {}), [true; 3]);
        assert_eq!(tried(|result| result.verdict = Verdict::Indeterminate), [false; 3]);
        assert_eq!(tried(|result| result.warnings.push(warning(PARTLY_MUTATED))), [false; 3]);
    }

    #[test]
    fn a_sample_tried_only_the_files_of_which_it_left_nothing_out() {
        assert_eq!(tried(|result| result.warnings.push(warning(SAMPLED))), [false, true, false]);
    }

    #[test]
    fn a_run_of_one_engine_or_of_targets_tried_at_most_the_files_that_it_lists() {
        let listed = [true, true, false];
        assert_eq!(tried(|result| result.scope.only_engine = Some("stryker".into())), listed);
        assert_eq!(tried(|result| result.scope.mode = ScopeMode::Files), listed);
        assert_eq!(tried(|result| result.scope.mode = ScopeMode::Lines), [false; 3]);
    }
}
