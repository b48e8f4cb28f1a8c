//! Parses one large report on several cores. Each call passes over the other calls' files, which is far quicker
//! than parsing them.

use super::found::FoundReport;
use crate::plugin::{Crash, wit};
use rayon::prelude::*;

/// In bytes. Below it, a second call saves less than it costs.
const SMALLEST_DIVIDED: u64 = 4 << 20;
/// With more, most of each call's time would go on passing over.
const MAX_SHARES: usize = 4;

type Outcome = Result<Result<wit::Run, String>, Crash>;

/// `parse` is given which share it has, of how many. The first share that fails speaks for the report.
pub fn parse(source: &FoundReport, parse: impl Fn((u32, u32)) -> Outcome + Sync) -> Outcome {
    let is_divided = source.is_divisible && source.input.bytes() >= SMALLEST_DIVIDED;
    let count = if is_divided { rayon::current_num_threads().min(MAX_SHARES) as u32 } else { 1 };
    let others =
        || (1..count).into_par_iter().map(|share| parse((share, count))).collect::<Vec<_>>();
    let (first, others) = rayon::join(|| parse((0, count)), others);
    others.into_iter().fold(first, |earlier, later| match earlier? {
        Ok(earlier) => Ok(later?.map(|later| join(earlier, later))),
        rejected => Ok(rejected),
    })
}

fn join(mut run: wit::Run, mut other: wit::Run) -> wit::Run {
    run.carried_over.append(&mut other.carried_over);
    run.partly_mutated.append(&mut other.partly_mutated);
    other.warnings.retain(|new| {
        run.warnings.iter().all(|old| (&old.code, &old.message) != (&new.code, &new.message))
    });
    run.warnings.append(&mut other.warnings);
    run
}
