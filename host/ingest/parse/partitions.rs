//! Parses one large report on several cores. Each call of the plugin skips the files of the other
//! partitions, which is far quicker than parsing them.

use crate::ingest::discover::found_reports::FoundReport;
use crate::plugin::{ParseError, ParsedRun, Partition};
use rayon::prelude::*;

/// For a smaller report, a second call saves less than it costs.
const MIN_BYTES_TO_DIVIDE: u64 = 4 << 20;
/// With more partitions, each call would spend most of its time skipping.
const MAX_PARTITIONS: usize = 4;

/// Calls `parse_partition` for each partition and joins the answers. If several partitions fail,
/// the first one's error is returned.
pub fn parse(
    report: &FoundReport,
    parse_partition: impl Fn(Partition) -> Result<ParsedRun, ParseError> + Sync,
) -> Result<ParsedRun, ParseError> {
    let is_divided = report.is_divisible && report.files.bytes() >= MIN_BYTES_TO_DIVIDE;
    let count =
        if is_divided { rayon::current_num_threads().min(MAX_PARTITIONS) as u32 } else { 1 };
    let parse_at = |index| parse_partition(Partition { index, count });
    let (first, others) = rayon::join(
        || parse_at(0),
        || (1..count).into_par_iter().map(parse_at).collect::<Vec<_>>(),
    );

    let mut run = first?;
    for other in others {
        join(&mut run, other?);
    }
    Ok(run)
}

/// The interface requires the other fields to be equal in all partitions.
fn join(run: &mut ParsedRun, mut other: ParsedRun) {
    run.carried_over.append(&mut other.carried_over);
    run.partly_mutated.append(&mut other.partly_mutated);
    run.pending_cause = run.pending_cause.take().or(other.pending_cause);
    other.warnings.retain(|warning| !run.warnings.contains(warning));
    run.warnings.append(&mut other.warnings);
}
