//! Text from reports and file names is data: never a terminal escape, live markdown or a command to CI.

use askama::filters::Escaper;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use regex::Regex;
use std::fmt::{self, Write};
use std::sync::LazyLock;

/// Runners obey `::command` after any indent, and `##[command` and its kin anywhere in a line.
static CI_COMMAND: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)##(?<kin>[a-z]*\[)|^(?<indent>\s*:):").expect("valid"));
const NOT_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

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
    let is_prose = core.chars().all(|letter| letter.is_alphabetic() || "'-".contains(letter)) && !core.starts_with('-');
    let is_camel_case = core.starts_with(char::is_lowercase) && core.contains(char::is_uppercase);
    is_number || (is_prose && !is_camel_case)
}

/// A fence longer than any run of backticks inside.
pub fn code_span(text: &str) -> String {
    let text = visible(text);
    let fence = "`".repeat(text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0) + 1);
    let pad = if text.starts_with('`') || text.ends_with('`') || text.is_empty() { " " } else { "" };
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// A code span within a table, where even that does not hide a `|`.
pub fn cell(text: &str) -> String {
    code_span(text).replace('|', "\\|")
}

pub fn as_url(path: &str) -> String {
    utf8_percent_encode(path, NOT_IN_PATHS).to_string()
}

/// Spells out whatever would move the cursor, break the line or turn the text around.
pub fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        if acts(letter) { shown.extend(letter.escape_default()) } else { shown.push(letter) }
    }
    shown
}

fn acts(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Breaks up CI commands in finished text, where one may have formed across two values.
pub fn without_ci_commands(text: &str) -> String {
    let defuse = |found: &regex::Captures| match found.name("kin") {
        Some(kin) => format!("## {}", kin.as_str()),
        None => format!("{} :", &found["indent"]),
    };
    CI_COMMAND.replace_all(text, defuse).into_owned()
}

/// The same for JSON, whose strings keep their exact values. These characters occur nowhere else in it. No two
/// backticks stand together either, which could end a fence around it.
pub fn inert_json(json: &str) -> String {
    let mut inert = String::with_capacity(json.len());
    for letter in json.chars() {
        match letter {
            '\n' => inert.push(letter),
            _ if acts(letter) || (matches!(letter, '#' | '`') && inert.ends_with(letter)) => {
                _ = write!(inert, "\\u{:04x}", letter as u32)
            }
            _ => inert.push(letter),
        }
    }
    inert
}
