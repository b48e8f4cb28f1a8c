//! A console log, whose totals tell whether its runs ended and how many mutants it does not list.

use crate::console::{self, Counts, LABELS, Line};
use crate::excerpt::Excerpts;
use crate::mutation::{self, Mutation};
use mutjury_sdk::*;

/// A CI job's log can run for long before the engine starts, so all of it is searched.
pub fn is_report(file: &str) -> bool {
    let is_structured = input::head(file).trim_start().starts_with(['{', '<']);
    let opens_or_ends_run = |line| matches!(line, Line::Found(_) | Line::Summary { .. });
    !is_structured
        && input::lines(file)
            .is_ok_and(|all| all.map_while(Result::ok).any(|line| console::lines(&line).any(opens_or_ends_run)))
}

pub fn read(file: &str) -> Result<Run> {
    let mut telling = Vec::new();
    for line in input::lines(file)? {
        telling.extend(console::lines(&line?));
    }
    let (run, mutations, tally) = follow(telling);
    mutation::emit_all(mutations, Excerpts::new());
    emit([File { tally, ..File::unknown() }]);
    Ok(run)
}

/// The run, the mutants that it lists and those that it only counts. One log may hold several runs in a row.
pub fn follow(lines: impl IntoIterator<Item = Line>) -> (Run, Vec<Mutation>, Vec<(Status, u32)>) {
    let mut run = Run::default();
    let (mut planned, mut counted, mut started, mut ended) = (0_u32, Counts::default(), 0, 0);
    let (mut mutations, mut has_baseline, mut open) = (Vec::new(), false, None);
    for line in lines {
        match line {
            Line::Found(count) => {
                planned = planned.saturating_add(count);
                started += usize::from(count > 0);
                open = Some(count).filter(|count| *count > 0);
            }
            Line::Baseline { passed } => {
                has_baseline = true;
                run.baseline =
                    if passed && run.baseline != Baseline::Failed { Baseline::Passed } else { Baseline::Failed };
            }
            Line::Mutant(mutation) => mutations.push(*mutation),
            Line::Summary { total, counts } => {
                // The Bazel runner prints a summary and no plan.
                ended += usize::from(open.is_some_and(|found| found == total));
                planned = planned.saturating_add(if open.take().is_none() { total } else { 0 });
                counted = std::array::from_fn(|status| counted[status].saturating_add(counts[status]));
            }
        }
    }
    if started > 0 && !has_baseline {
        run.baseline = Baseline::Skipped;
    }
    if ended < started {
        run.unfinished = Some("the log has no summary line for all of its mutants".into());
    }

    let mutations = mutation::without_repeats(mutations);
    let listed = |status| mutations.iter().filter(|mutation| mutation.status == status).count() as u32;
    let mut tally: Vec<_> =
        LABELS.iter().map(|&(_, status)| (status, counted[status as usize].saturating_sub(listed(status)))).collect();
    let known = tally.iter().fold(mutations.len() as u32, |sum, (_, count)| sum.saturating_add(*count));
    tally.push((Status::Pending, planned.saturating_sub(known)));
    if known > planned {
        run.unfinished = Some("the log lists more mutants than it counts, so part of it is missing".into());
    }
    (run, mutations, tally)
}
