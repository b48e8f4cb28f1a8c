//! Reads `missed.txt` and the lists next to it, for runs that kept nothing else of `mutants.out`.

use crate::excerpt::ExcerptsByPath;
use crate::{console, mutant, name};
use mutjury_sdk::{Result, Run, input};

/// Emits the listed mutants. The lists have no total, so the run always counts as unfinished.
pub fn read() -> Result<Run> {
    let mut mutants = Vec::new();
    for (word, status) in console::SUMMARY_WORDS {
        let file = format!("{word}.txt");
        if !input::exists(&file) {
            continue;
        }
        for line in input::text(&file)?.lines().map(console::without_formatting) {
            mutants.extend(console::parse_mutant(&line).or_else(|| name::parse(&line, status)));
        }
    }
    mutant::emit_all(mutant::without_duplicates(mutants), ExcerptsByPath::new());
    let reason = "missed.txt alone does not show that the run ended; \
                  keep the console log or all of mutants.out";
    Ok(Run { unfinished: Some(reason.into()), ..Run::default() })
}
