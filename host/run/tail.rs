//! The last lines of a command's output, which are shown when its job fails.

use std::fs;
use std::io::{self, Read, Seek};
use std::path::Path;

const MAX_LINES: usize = 40;
const MAX_BYTES: u64 = 64 << 10;

/// Reads only the end of the log, which may be huge and still growing.
pub fn read(log: &Path) -> io::Result<String> {
    let mut file = fs::File::open(log)?;
    let start = file.metadata()?.len().saturating_sub(MAX_BYTES);
    file.seek(io::SeekFrom::Start(start))?;
    let mut bytes = Vec::new();
    file.take(MAX_BYTES).read_to_end(&mut bytes)?;
    Ok(last_lines(&String::from_utf8_lossy(&bytes)))
}

/// The last line of what `read` returned, for a message that has room for only one.
pub fn last_line(tail: &str) -> String {
    tail.lines().last().unwrap_or_default().trim().into()
}

/// The last lines as a terminal would show them, but without colours.
fn last_lines(output: &str) -> String {
    let plain = anstream::adapter::strip_str(output).to_string();
    let lines: Vec<_> = plain.trim_end().lines().map(final_state).collect();
    let first = lines.len().saturating_sub(MAX_LINES);
    lines[first..].join("\n").replace('\t', "    ")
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
        assert_eq!(last_lines("\x1b[31mFAIL\x1b[0m\ta.test.ts\n"), "FAIL    a.test.ts");
    }

    #[test]
    fn a_line_that_was_drawn_over_keeps_only_its_final_state() {
        assert_eq!(last_lines("1%\r50%\r100%\r\r\ndone\r\n"), "100%\ndone");
    }

    #[test]
    fn no_more_than_the_last_64_kib_of_a_log_are_read() {
        let log = tempfile::NamedTempFile::new().unwrap();
        let end = "x".repeat(65_536);
        fs::write(&log, format!("start\n{end}")).unwrap();
        assert_eq!(read(log.path()).unwrap(), end);
    }
}
