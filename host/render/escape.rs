//! Text from reports and file names is data: never a terminal escape, live markdown or a command to CI.

use crate::terminal::escape::visible;
use askama::filters::Escaper;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use std::fmt::{self, Write};

const NOT_IN_PATHS: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// Applied to every value in a `.txt` template.
#[derive(Clone, Copy)]
pub struct Terminal;

/// Applied to every value in a `.md` template. A backslash does not stop a mention or a link, and a code span does.
#[derive(Clone, Copy)]
pub struct Markdown;

impl Escaper for Terminal {
    fn write_escaped_str<W: Write>(&self, mut out: W, text: &str) -> fmt::Result {
        out.write_str(&visible(text))
    }
}

impl Escaper for Markdown {
    fn write_escaped_str<W: Write>(&self, mut out: W, text: &str) -> fmt::Result {
        let text = visible(text);
        let words: Vec<_> = text.split(' ').collect();
        let mut open_calls = 0_usize;
        let runs = words.chunk_by(|one, next| {
            let opened = one.trim_start_matches('(').matches('(').count();
            open_calls = (open_calls + opened).saturating_sub(one.matches(')').count());
            let is_code = !(is_plain(one) || is_plain(next) || one.ends_with([',', ';', ':', '.']));
            is_code || *next == "=" || (open_calls > 0 && !one.contains('…'))
        });
        let quote = |run: &[&str]| {
            let run = run.join(" ");
            let core = run.trim_end_matches([',', ';', ':', '.']);
            if is_plain(&run) { run.clone() } else { code_span(core) + &run[core.len()..] }
        };
        out.write_str(&runs.map(quote).collect::<Vec<_>>().join(" "))
    }
}

/// Whether a word can mean nothing to markdown or to a forge.
fn is_plain(word: &str) -> bool {
    let core = word.trim_start_matches('(').trim_end_matches([',', ';', ':', '.', ')', '%']);
    let is_number = core.chars().all(|letter| letter.is_ascii_digit() || letter == '.');
    let is_prose = core.chars().all(|letter| letter.is_alphabetic() || "'-".contains(letter))
        && !core.starts_with('-');
    let is_camel_case = core.starts_with(char::is_lowercase) && core.contains(char::is_uppercase);
    is_number || (is_prose && !is_camel_case)
}

/// A fence longer than any run of backticks inside.
pub fn code_span(text: &str) -> String {
    let text = visible(text);
    let fence = "`".repeat(text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0) + 1);
    let pad =
        if text.starts_with('`') || text.ends_with('`') || text.is_empty() { " " } else { "" };
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// A code span within a table, where even that does not hide a `|`.
pub fn cell(text: &str) -> String {
    code_span(text).replace('|', "\\|")
}

pub fn as_url(path: &str) -> String {
    utf8_percent_encode(path, NOT_IN_PATHS).to_string()
}
