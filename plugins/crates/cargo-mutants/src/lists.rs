//! Reads `missed.txt` and the lists next to it, which may be all that was kept of `mutants.out`.

use crate::console::{self, LogLine, StatusCounts};
use crate::excerpt::ExcerptsByPath;
use crate::mutant::{self, RustMutant};
use crate::{log, name};
use mutjury_sdk::{Result, Run, input, path};
use std::collections::BTreeSet;

/// Emits the listed mutants. The lists have no total, so the run always counts as unfinished.
pub fn read() -> Result<Run> {
    mutant::emit_all(read_folder("")?, ExcerptsByPath::new());
    let reason = "missed.txt alone does not show that the run ended; \
                  keep the console log or all of mutants.out";
    Ok(Run { unfinished: Some(reason.into()), ..Run::default() })
}

fn read_folder(folder: &str) -> Result<Vec<RustMutant>> {
    let mut mutants = Vec::new();
    for (word, status) in console::SUMMARY_WORDS {
        let file = path::join(folder, &format!("{word}.txt"));
        if !input::exists(&file) {
            continue;
        }
        for line in input::text(&file)?.lines().map(console::without_formatting) {
            mutants.extend(console::parse_mutant(&line).or_else(|| name::parse(&line, status)));
        }
    }
    Ok(mutants)
}

/// Whether a log is of the same run as the lists in a folder, and that run tried some mutant in
/// several crates.
///
/// The folder counts such a mutant once, which a log without `-v` cannot do. So the host would take
/// the two for different runs.
pub fn is_log_of_merged_run(log_file: &str, folder: &str) -> bool {
    let Ok(listed) = read_folder(folder) else { return false };
    let changes: BTreeSet<_> = listed.iter().map(RustMutant::change_key).collect();
    if changes.len() == listed.len() {
        return false;
    }
    let Ok(lines) = log::read_lines(log_file) else { return false };
    let listed_lines: BTreeSet<_> = listed.iter().map(RustMutant::line_key).collect();
    let mut listed_counts = StatusCounts::default();
    for mutant in &listed {
        listed_counts[mutant.status as usize] += 1;
    }
    lines.iter().all(|line| match line {
        LogLine::Found(total) => *total as usize == listed.len(),
        LogLine::Baseline { passed } => *passed,
        LogLine::Mutant(mutant) => listed_lines.contains(&mutant.line_key()),
        LogLine::Summary { counts, .. } => *counts == listed_counts,
    }) && log::summarise(lines).run.unfinished.is_none()
}
