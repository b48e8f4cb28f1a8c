//! The bounded part of a result that people see.

use crate::result::{Document, File, Message, Package, Survivor};
use std::cmp::Reverse;

/// The longest piece of code that is shown, in characters.
const CODE_WIDTH: usize = 60;
const CONTEXT_WIDTH: usize = 20;

pub struct View<'a> {
    pub result: &'a Document<'a>,
    pub reasons: Bounded<&'a Message>,
    pub warnings: Bounded<&'a Message>,
    pub packages: Bounded<&'a Package>,
    /// Those with survivors, the most first.
    pub files: Bounded<&'a File<'a>>,
    pub survivors: Bounded<Entry<'a>>,
}

pub struct Bounded<T> {
    pub shown: Vec<T>,
    pub more: usize,
}

pub struct Entry<'a> {
    pub survivor: &'a Survivor<'a>,
    /// `file:line:column`, as far as it is known.
    pub place: String,
    /// On one line each, and cut to where they differ.
    pub original: Option<String>,
    pub replacement: Option<String>,
    pub description: String,
}

impl<'a> View<'a> {
    /// `limit` bounds the survivors, and `others` each other list.
    pub fn new(result: &'a Document<'a>, limit: usize, others: usize) -> Self {
        let mut files: Vec<_> = result.files.iter().filter(|file| file.counts.survivors() > 0).collect();
        files.sort_by_key(|file| Reverse(file.counts.survivors()));
        let shown: Vec<_> = result.survivors.iter().take(limit).map(Entry::new).collect();
        Self {
            result,
            // Every bad input is named at once, so that one round mends them all.
            reasons: Bounded::new(result.reasons.iter(), others.saturating_mul(10)),
            warnings: Bounded::new(result.warnings.iter(), others),
            packages: Bounded::new(result.packages.iter(), others),
            files: Bounded::new(files.into_iter(), others),
            survivors: Bounded { more: result.counts.survivors() as usize - shown.len(), shown },
        }
    }

    pub fn path_width(&self) -> usize {
        self.files.shown.iter().map(|file| file.path.chars().count()).max().unwrap_or(0).min(80)
    }
}

impl<T> Bounded<T> {
    fn new(items: impl ExactSizeIterator<Item = T>, limit: usize) -> Self {
        Self { more: items.len().saturating_sub(limit), shown: items.take(limit).collect() }
    }
}

impl<'a> Entry<'a> {
    fn new(survivor: &'a Survivor<'a>) -> Self {
        let numbers = [survivor.line, survivor.column].into_iter().flatten().map(|number| format!(":{number}"));
        let place = [survivor.file.unwrap_or(survivor.engine).to_owned()].into_iter().chain(numbers).collect();
        let [original, replacement] = [survivor.original, survivor.replacement].map(|code| code.map(one_line));
        let shared = original.iter().flatten().zip(replacement.iter().flatten()).take_while(|(a, b)| a == b).count();
        let is_long = original.iter().chain(&replacement).any(|code| code.len() > CODE_WIDTH);
        let skipped = if is_long && shared > 2 * CONTEXT_WIDTH { shared - CONTEXT_WIDTH } else { 0 };
        Self {
            survivor,
            place,
            original: original.map(|code| excerpt(&code, skipped, CODE_WIDTH)),
            replacement: replacement.map(|code| excerpt(&code, skipped, CODE_WIDTH)),
            description: excerpt(
                &one_line(survivor.description.or(survivor.mutator).unwrap_or_default()),
                0,
                2 * CODE_WIDTH,
            ),
        }
    }
}

fn one_line(code: &str) -> Vec<char> {
    let lines: Vec<_> = code.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    lines.join(" ").chars().collect()
}

fn excerpt(code: &[char], skipped: usize, width: usize) -> String {
    let (before, after) = ((skipped > 0).then_some('…'), (code.len() > skipped + width).then_some('…'));
    before.into_iter().chain(code.iter().copied().skip(skipped).take(width)).chain(after).collect()
}
