//! `missed.txt` and the lists beside it, where the rest of `mutants.out` was not kept.

use crate::{console, excerpt::Excerpts, mutation, name};
use mutjury_sdk::*;

/// The lists hold no total, so they show survivors and never that the run ended.
pub fn read() -> Result<Run> {
    let mut mutations = Vec::new();
    for (term, status) in console::TERMS {
        let file = format!("{term}.txt");
        if input::exists(&file) {
            let parse = |line: &str| console::labelled(line).or_else(|| name::parse(line, status));
            mutations.extend(input::text(&file)?.lines().filter_map(|line| parse(&console::plain(line))));
        }
    }
    mutation::emit_all(mutation::without_repeats(mutations), Excerpts::new());
    let why = "missed.txt alone does not show that the run ended, so keep its log or all of mutants.out";
    Ok(Run { unfinished: Some(why.into()), ..Run::default() })
}
