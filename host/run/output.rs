//! Reads a command's output as a terminal would show it, but without colours.

use std::fs;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

const MAX_TAIL_LINES: usize = 40;
const MAX_TAIL_BYTES: u64 = 64 << 10;
/// Stands for the middle of an output that is too long.
const CUT: &str = "[…]";

/// The last lines of the output, which may be huge and still growing.
pub fn read_tail(output: &Path) -> io::Result<String> {
    let mut file = fs::File::open(output)?;
    let start = file.metadata()?.len().saturating_sub(MAX_TAIL_BYTES);
    Ok(last_lines(&read_part(&mut file, start, MAX_TAIL_BYTES)?))
}

/// The whole output or, if that has more than `max_bytes`, its start and its end.
pub fn read(output: &Path, max_bytes: u64) -> io::Result<String> {
    let mut file = fs::File::open(output)?;
    let (size, half) = (file.metadata()?.len(), max_bytes / 2);
    if size <= max_bytes {
        return read_part(&mut file, 0, size);
    }
    let start = read_part(&mut file, 0, half)?;
    Ok(format!("{start}\n{CUT}\n{}", read_part(&mut file, size - half, half)?))
}

/// The whole text or, if that has more than `max_bytes`, its start and its end.
pub fn without_middle(text: &str, max_bytes: usize) -> String {
    if text.len() <= max_bytes {
        return text.into();
    }
    let start = &text[..text.floor_char_boundary(max_bytes / 2)];
    format!("{start}\n{CUT}\n{}", &text[text.ceil_char_boundary(text.len() - max_bytes / 2)..])
}

pub fn last_lines(text: &str) -> String {
    let lines: Vec<_> = text.trim_end().lines().collect();
    lines[lines.len().saturating_sub(MAX_TAIL_LINES)..].join("\n")
}

fn read_part(file: &mut fs::File, start: u64, length: u64) -> io::Result<String> {
    file.seek(SeekFrom::Start(start))?;
    let mut bytes = Vec::new();
    file.take(length).read_to_end(&mut bytes)?;
    Ok(plain(&String::from_utf8_lossy(&bytes)))
}

fn plain(output: &str) -> String {
    let text = anstream::adapter::strip_str(output).to_string();
    Vec::from_iter(text.trim_end().lines().map(final_state)).join("\n").replace('\t', "    ")
}

/// A progress bar draws over its line by returning to the start of it.
fn final_state(line: &str) -> &str {
    let line = line.trim_end();
    line.rsplit_once('\r').map_or(line, |(_, last)| last)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_last_forty_lines_are_kept_and_trailing_blank_lines_do_not_count() {
        let lines: Vec<_> = (1..=50).map(|number| number.to_string()).collect();
        assert_eq!(last_lines(&(lines.join("\n") + "\n\n\n")), lines[10..].join("\n"));
    }

    #[test]
    fn colours_are_removed_and_tabs_become_spaces() {
        assert_eq!(plain("\x1b[31mFAIL\x1b[0m\ta.test.ts\n"), "FAIL    a.test.ts");
    }

    #[test]
    fn a_line_that_was_drawn_over_keeps_only_its_final_state() {
        assert_eq!(plain("1%\r50%\r100%\r\r\ndone\r\n"), "100%\ndone");
    }

    #[test]
    fn no_more_than_the_last_64_kib_of_a_log_are_read() {
        let log = tempfile::NamedTempFile::new().unwrap();
        let end = "x".repeat(65_536);
        fs::write(&log, format!("start\n{end}")).unwrap();
        assert_eq!(read_tail(log.path()).unwrap(), end);
    }

    #[test]
    fn a_long_output_keeps_its_start_and_its_end() {
        let log = tempfile::NamedTempFile::new().unwrap();
        fs::write(&log, "start middle end").unwrap();
        assert_eq!(read(log.path(), 16).unwrap(), "start middle end");
        assert_eq!(read(log.path(), 6).unwrap(), "sta\n[…]\nend");
        assert_eq!(without_middle("ééé middle ééé", 6), "é\n[…]\né");
    }
}
