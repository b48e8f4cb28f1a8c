//! One survivor as people see it.

use crate::render::filters;
use crate::schema::Survivor;

/// The longest piece of code that is shown, in characters.
const CODE_WIDTH: usize = 60;
/// Code that is longer than this is cut to its change, with at least `CONTEXT_WIDTH` on either side.
const SHORT_WIDTH: usize = 40;
const CONTEXT_WIDTH: usize = 12;

pub struct Entry<'a> {
    pub survivor: &'a Survivor<'a>,
    /// On one line each, and cut to where they differ.
    pub original: Option<String>,
    pub replacement: Option<String>,
    pub description: String,
    /// How many other survivors of its source line it stands for.
    pub more: usize,
}

/// What marks a survivor in an editor or a diff. It stays on one line, since forges show only marks that lie wholly
/// within a diff.
pub struct Mark {
    pub line: u32,
    pub column: u32,
    pub end_column: u32,
}

impl<'a> Entry<'a> {
    pub fn new(survivor: &'a Survivor<'a>, more: usize) -> Self {
        let [original, replacement] =
            [&survivor.original, &survivor.replacement].map(|it| it.as_deref().map(one_line));
        let (head, tail) = original
            .as_ref()
            .zip(replacement.as_ref())
            .map_or((0, 0), |(old, new)| spare(old, new));
        let words = [&survivor.description, &survivor.mutator, &survivor.replacement]
            .into_iter()
            .flatten()
            .next();
        Self {
            survivor,
            original: original.map(|code| excerpt(&code, head, tail, CODE_WIDTH)),
            replacement: replacement.map(|code| excerpt(&code, head, tail, CODE_WIDTH)),
            description: excerpt(&one_line(words.map_or("", |words| words)), 0, 0, 2 * CODE_WIDTH),
            more,
        }
    }

    /// How many it stands for, with its own.
    pub fn survivors(&self) -> u64 {
        1 + self.more as u64
    }
}

impl Mark {
    pub fn of(survivor: &Survivor) -> Mark {
        let (line, column) = (survivor.line.unwrap_or(1), survivor.column.unwrap_or(1));
        let width = survivor
            .original
            .iter()
            .flat_map(|code| code.chars())
            .take_while(|letter| *letter != '\n')
            .count();
        let end = survivor
            .end_column
            .filter(|_| survivor.end_line == survivor.line)
            .unwrap_or(column.saturating_add(width as u32));
        Mark { line, column, end_column: end.max(column.saturating_add(1)) }
    }
}

/// A survivor in one sentence of plain text, for a format that says where it is by other means.
#[derive(askama::Template)]
#[template(path = "survivor.txt")]
pub struct Sentence<'a> {
    pub entry: &'a Entry<'a>,
}

fn one_line(code: &str) -> Vec<char> {
    let lines: Vec<_> = code.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    lines.join(" ").chars().collect()
}

/// How many characters both can lose at their start and at their end. Cuts fall between words where one is near.
fn spare(old: &[char], new: &[char]) -> (usize, usize) {
    if old.len().max(new.len()) <= SHORT_WIDTH {
        return (0, 0);
    }
    let head: Vec<_> = old.iter().zip(new).take_while(|(a, b)| a == b).map(|(a, _)| *a).collect();
    let rests = old[head.len()..].iter().rev().zip(new[head.len()..].iter().rev());
    let tail: Vec<_> = rests.take_while(|(a, b)| a == b).map(|(a, _)| *a).collect();
    let cut = |shared: &[char]| {
        let most = shared.len().saturating_sub(CONTEXT_WIDTH);
        let least = most.saturating_sub(CONTEXT_WIDTH);
        (least..most).rfind(|at| shared[*at] == ' ').map_or(least, |at| at + 1)
    };
    (cut(&head), cut(&tail))
}

fn excerpt(code: &[char], head: usize, tail: usize, width: usize) -> String {
    let end = (code.len() - tail).min(head + width);
    let (before, after) = ((head > 0).then_some('…'), (end < code.len()).then_some('…'));
    before.into_iter().chain(code[head..end].iter().copied()).chain(after).collect()
}
