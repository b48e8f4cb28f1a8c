//! Escapes the values in the formats' templates. Text from reports and file names is data, and must
//! never act as a terminal escape, as markdown or as a command to the CI system.

use crate::terminal::escape::visible;
use askama::filters::Escaper;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use std::fmt::{self, Write};

const ENCODED_IN_URL_PATHS: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// At the end of a word, these belong to the sentence and not to the word.
const PUNCTUATION: [char; 4] = [',', ';', ':', '.'];

/// The escaper that `askama.toml` applies to every value in a `.txt` template.
#[derive(Clone, Copy)]
pub struct Terminal;

/// The escaper that `askama.toml` applies to every value in a `.md` template. It puts all but plain
/// words into code spans, because a backslash would not stop a mention or a link.
#[derive(Clone, Copy)]
pub struct Markdown;

/// The escaper that `askama.toml` applies to every value in an `.html` or `.svg` template. XML
/// has no way to write a control character, so those are made visible first.
#[derive(Clone, Copy)]
pub struct Xml;

impl Escaper for Xml {
    fn write_escaped_str<W: Write>(&self, out: W, text: &str) -> fmt::Result {
        askama::filters::Html.write_escaped_str(out, &visible(text))
    }
}

impl Escaper for Terminal {
    fn write_escaped_str<W: Write>(&self, mut out: W, text: &str) -> fmt::Result {
        out.write_str(&visible(text))
    }
}

impl Escaper for Markdown {
    fn write_escaped_str<W: Write>(&self, mut out: W, text: &str) -> fmt::Result {
        let text = visible(text);
        let words: Vec<_> = text.split(' ').collect();
        let mut phrases = Vec::new();
        let mut phrase_start = 0;
        let mut open_calls: usize = 0;
        for (index, word) in words.iter().enumerate() {
            // A parenthesis at the start of a word opens a remark, and not a call.
            open_calls += word.trim_start_matches('(').matches('(').count();
            open_calls = open_calls.saturating_sub(word.matches(')').count());
            let next = words.get(index + 1);
            if !next.is_some_and(|next| belong_together(word, next, open_calls > 0)) {
                phrases.push(escape_phrase(words[phrase_start..=index].join(" ")));
                phrase_start = index + 1;
            }
        }
        out.write_str(&phrases.join(" "))
    }
}

/// Whether two neighbouring words are part of one piece of code, and so share a code span.
fn belong_together(word: &str, next: &str, is_in_call: bool) -> bool {
    let are_both_code = !is_plain(word) && !is_plain(next) && !word.ends_with(PUNCTUATION);
    // A call that was cut short is never closed.
    let continues_call = is_in_call && !word.contains('…');
    are_both_code || next == "=" || continues_call
}

fn escape_phrase(phrase: String) -> String {
    if is_plain(&phrase) {
        return phrase;
    }
    let code = phrase.trim_end_matches(PUNCTUATION);
    code_span(code) + &phrase[code.len()..]
}

/// Whether a word is a number or ordinary prose, which means nothing to markdown or to a forge.
fn is_plain(word: &str) -> bool {
    let word = word.trim_start_matches('(').trim_end_matches([',', ';', ':', '.', ')', '%']);
    let is_number = word.chars().all(|character| character.is_ascii_digit() || character == '.');
    let is_prose = !word.starts_with('-')
        && word.chars().all(|character| character.is_alphabetic() || "'-".contains(character));
    let is_camel_case = word.starts_with(char::is_lowercase) && word.contains(char::is_uppercase);
    is_number || (is_prose && !is_camel_case)
}

/// Text as a markdown code span, whose fence is longer than any run of backticks in the text.
pub fn code_span(text: &str) -> String {
    let text = visible(text);
    let longest_run = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let needs_padding = text.starts_with('`') || text.ends_with('`') || text.is_empty();
    let padding = if needs_padding { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}

/// Text as a code span in a table, where a `|` would end the cell even within the span.
pub fn cell(text: &str) -> String {
    code_span(text).replace('|', "\\|")
}

/// A file's path as part of a URL.
pub fn url_path(path: &str) -> String {
    utf8_percent_encode(path, ENCODED_IN_URL_PATHS).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn markdown(text: &str) -> String {
        let mut escaped = String::new();
        Markdown.write_escaped_str(&mut escaped, text).unwrap();
        escaped
    }

    #[test]
    fn prose_and_numbers_stay_as_they_are() {
        let text = "It's a well-known score (72.5%), of 3 files.";
        assert_eq!(markdown(text), text);
    }

    #[test]
    fn mentions_links_and_html_become_code() {
        assert_eq!(markdown("ask @team, see #12."), "ask `@team`, see `#12`.");
        assert_eq!(markdown("[a](b) or <img> or www.a.b"), "`[a](b)` or `<img>` or `www.a.b`");
    }

    #[test]
    fn a_line_break_cannot_start_a_heading() {
        assert_eq!(markdown("a\n# b"), "`a\\n#` b");
    }

    #[test]
    fn the_words_of_one_piece_of_code_share_a_span() {
        assert_eq!(
            markdown("where a.b + c.d equals maxSize"),
            "where `a.b + c.d` equals `maxSize`"
        );
        assert_eq!(markdown("call f(a, b or c) once"), "call `f(a, b or c)` once");
        assert_eq!(markdown("set exclude = [1]"), "set `exclude = [1]`");
    }

    #[test]
    fn a_call_that_was_cut_short_does_not_take_in_the_words_after_it() {
        assert_eq!(markdown("f(a, b… is"), "`f(a, b…` is");
    }

    #[test]
    fn backticks_cannot_end_a_code_span() {
        assert_eq!(code_span("a``b"), "```a``b```");
        assert_eq!(code_span("`a"), "`` `a ``");
    }

    #[test]
    fn a_pipe_cannot_end_a_cell_and_a_path_cannot_end_a_link() {
        assert_eq!(cell("a|b"), "`a\\|b`");
        assert_eq!(url_path("src/a b)#.ts"), "src/a%20b%29%23.ts");
    }
}
