//! What the other mutants of a file show about the code around a survivor.

use super::quote::name_of;
use super::reach::{PathStep, StepKind};
use crate::model::{Mutant, Status};
use crate::schema::{Cause, CauseKind};
use crate::source::parsed::{Code, Function, Kind, SourceText};
use std::ops::Range;

/// If fewer mutants of a function or a branch all survive, that may be chance.
const MIN_UNCHECKED: usize = 3;

/// The sorted offsets of a file's mutants, by what became of them.
#[derive(Default)]
pub struct Neighbours {
    killed: Vec<usize>,
    survived: Vec<usize>,
    uncovered: Vec<usize>,
    /// The mutants that timed out or were not tried. They may or may not show a test.
    unclear: Vec<usize>,
    /// Whether the file may have kills whose places are unknown.
    may_lack_kills: bool,
}

impl Neighbours {
    /// `may_lack_kills` says whether the reports count mutants that they do not list.
    pub fn new(mutants: &[Mutant], text: &SourceText, may_lack_kills: bool) -> Self {
        let mut found = Self { may_lack_kills, ..Self::default() };
        for mutant in mutants {
            let list = match mutant.status {
                Status::Killed => &mut found.killed,
                Status::Survived if mutant.ran_no_test => &mut found.unclear,
                Status::Survived => &mut found.survived,
                Status::NoCoverage => &mut found.uncovered,
                Status::Unviable => continue,
                Status::Ignored if mutant.noise.is_some() => continue,
                Status::Timeout | Status::Error | Status::Ignored | Status::Pending => {
                    &mut found.unclear
                }
            };
            let offset = text.offset_of(mutant);
            list.extend(offset);
            found.may_lack_kills |= offset.is_none() && mutant.status.is_detected();
        }
        for list in
            [&mut found.killed, &mut found.survived, &mut found.uncovered, &mut found.unclear]
        {
            list.sort_unstable();
        }
        found
    }

    /// Whether a kill shows that a test runs this code. `steps` are those that lead to it. A kill in
    /// an earlier statement shows nothing, because the test may have left the block since.
    pub fn is_run(&self, code: Code, steps: &[PathStep]) -> bool {
        let statement = code.upwards().find(|inner| {
            inner.is(Kind::Block) || inner.parent().is_some_and(|it| it.is(Kind::Block))
        });
        let branch = steps
            .first()
            .map(|step| step.region)
            .filter(|region| statement.is_none_or(|it| it != *region && it.contains(*region)));
        let region = match (branch, statement) {
            // A mutant that starts with an expression may be about more than that expression.
            (Some(branch), _) => branch.bytes().start + 1..branch.bytes().end,
            (None, Some(block)) if block.is(Kind::Block) => block.bytes(),
            (None, Some(statement)) => {
                let block = statement.parent().unwrap_or(statement);
                let is_first = block.children().next() == Some(statement);
                (if is_first { block } else { statement }).bytes().start..block.bytes().end
            }
            (None, None) => Function::around(code).and_then(Function::body).unwrap_or(code).bytes(),
        };
        count_in(&self.killed, &region) > 0
    }

    pub fn has_kill(&self, code: Code) -> bool {
        count_in(&self.killed, &code.bytes()) > 0
    }

    /// Whether any mutant of this code was reached or may have been.
    pub fn may_be_reached(&self, code: Code) -> bool {
        [&self.killed, &self.survived].iter().any(|list| count_in(list, &code.bytes()) > 0)
    }

    /// Whether a test runs a branch, or the tests pass even if the whole branch is removed.
    pub fn is_run_or_removable(&self, branch: Code) -> bool {
        let start = branch.bytes().start;
        let is_emptied =
            branch.text().starts_with('{') && count_in(&self.survived, &(start..start + 1)) > 0;
        let first = if branch.is(Kind::Block) { start } else { start + 1 };
        is_emptied || count_in(&self.killed, &(first..branch.bytes().end)) > 0
    }

    /// The largest piece of code around a survivor whose mutants all survived for one reason.
    pub fn cause_at(&self, code: Code, steps: &[PathStep]) -> Option<Cause> {
        let function = Function::named_around(code);
        let cause =
            |kind, place: Code| Cause { kind, function: function.map(name_of), line: place.line() };
        if let Some(function) = function {
            // A default runs only if its argument is omitted, so it says nothing about the body.
            let body = function.body().unwrap_or(function.code);
            if let Some(kind) =
                self.cause_in(body, CauseKind::UncalledFunction, CauseKind::UncheckedFunction)
            {
                return Some(cause(kind, function.code));
            }
        }
        let branches = steps.iter().rev().filter(|step| step.kind != StepKind::NoEarlyExit);
        let mut blocks = branches
            .map(|step| step.region)
            .filter(|it| matches!(it.kind(), Kind::Block | Kind::Else | Kind::If));
        blocks.find_map(|block| {
            let kind =
                self.cause_in(block, CauseKind::UnreachedBranch, CauseKind::UncheckedBranch)?;
            Some(cause(kind, if block.is(Kind::Block) { block.parent()? } else { block }))
        })
    }

    /// Returns `unreached` if no test reaches any mutant of the code, and `unchecked` if the tests
    /// may reach those mutants and kill none.
    fn cause_in(
        &self,
        code: Code,
        unreached: CauseKind,
        unchecked: CauseKind,
    ) -> Option<CauseKind> {
        let [killed, survived, uncovered, unclear] =
            [&self.killed, &self.survived, &self.uncovered, &self.unclear]
                .map(|list| count_in(list, &code.bytes()));
        if killed + unclear > 0 || self.may_lack_kills {
            None
        } else if survived == 0 {
            (uncovered > 1).then_some(unreached)
        } else {
            (survived + uncovered >= MIN_UNCHECKED).then_some(unchecked)
        }
    }
}

fn count_in(offsets: &[usize], bytes: &Range<usize>) -> usize {
    let before = |end: usize| offsets.partition_point(|offset| *offset < end);
    before(bytes.end).saturating_sub(before(bytes.start))
}
