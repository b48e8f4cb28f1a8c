//! Parses a unified diff, as written by git with any of its settings or by `diff -u`.
//!
//! `fuzz/targets/diff.rs` compiles this file by itself, so it should use little of the host.

use crate::diagnostics::DiffError;
use crate::model::{FileChange, Hunk, paths};

/// The name that a diff gives to the side on which a file does not exist.
const NO_FILE: &str = "/dev/null";

/// The part of a diff that is about one file.
#[derive(Default)]
struct FilePatch {
    /// The old and the new name, with their prefixes. They come from the `diff --git` line, or else
    /// from the `---` and `+++` lines.
    names: Option<(String, String)>,
    /// The path on the `rename from` line, which has no prefix.
    renamed_from: Option<String>,
    /// The path on the `rename to` or `copy to` line, which has no prefix.
    destination: Option<String>,
    is_new: bool,
    is_deleted: bool,
    is_binary: bool,
    /// Whether the `---` and `+++` lines have been read.
    has_name_lines: bool,
    has_new_mode: bool,
    hunks: Vec<Hunk>,
}

/// The numbers in `@@ -1,2 +3,4 @@` that are needed to read the hunk.
struct HunkHeader {
    old_count: u32,
    new_start: u32,
    new_count: u32,
}

/// Returns the change to each file. An empty text is a diff without changes.
pub fn parse(text: &str) -> Result<Vec<FileChange>, DiffError> {
    let text = without_colour(text);
    let mut lines = text.lines().zip(1..).peekable();
    let mut files: Vec<FilePatch> = Vec::new();
    while let Some((line, number)) = lines.next() {
        // No name that matters ends in a space, and a space that an editor added would make the
        // name match no file.
        let line = line.trim_end();
        let malformed = DiffError::Malformed { line: number };
        if let Some(names) = line.strip_prefix("diff --git ") {
            files.push(FilePatch { names: split_names(names), ..FilePatch::default() });
        } else if let Some(old) = line.strip_prefix("--- ")
            && let Some((new_line, _)) = lines.next_if(|(next, _)| next.starts_with("+++ "))
        {
            if !lines.peek().is_some_and(|(next, _)| next.starts_with("@@ ")) {
                return Err(malformed);
            }
            // Without a `diff --git` line, these two lines start the next file.
            if files.last().is_none_or(|file| file.has_name_lines) {
                files.push(FilePatch::default());
            }
            let new = new_line["+++ ".len()..].trim_end();
            files.last_mut().ok_or(malformed)?.read_name_lines(old, new);
        } else if line.starts_with("@@") {
            let Some(file) = files.last_mut() else { return Err(malformed) };
            file.read_hunk(line, lines.by_ref().map(|(line, _)| line)).ok_or(malformed)?;
        } else if let Some(file) = files.last_mut() {
            file.read_header_line(line);
        }
    }

    if files.last().is_some_and(FilePatch::is_cut_off) {
        return Err(DiffError::Malformed { line: text.lines().count() });
    }
    if files.is_empty() && !text.trim().is_empty() {
        return Err(DiffError::NotADiff);
    }
    files.into_iter().map(|file| file.into_change().ok_or(DiffError::NotADiff)).collect()
}

fn without_colour(text: &str) -> String {
    let is_coloured = text.lines().any(|line| line.starts_with('\x1b'));
    if is_coloured { anstream::adapter::strip_str(text).to_string() } else { text.into() }
}

impl FilePatch {
    fn read_header_line(&mut self, line: &str) {
        let words: Vec<_> = line.splitn(3, ' ').collect();
        match words[..] {
            ["rename", "from", name] => self.renamed_from = Some(unquote(name)),
            ["rename" | "copy", "to", name] => self.destination = Some(unquote(name)),
            ["new", "file", _] | ["copy", "from", _] => self.is_new = true,
            ["new", "mode", _] => self.has_new_mode = true,
            ["deleted", "file", _] => self.is_deleted = true,
            ["Binary", "files", _] | ["GIT", "binary", "patch"] => self.is_binary = true,
            _ => {}
        }
    }

    /// `old` and `new` are what follows `---` and `+++`.
    fn read_name_lines(&mut self, old: &str, new: &str) {
        self.is_new |= marks_absent_file(old);
        self.is_deleted |= marks_absent_file(new);
        self.has_name_lines = true;
        if self.names.is_some() {
            return;
        }
        // The side without a file gets the other side's name, so that prefixes can be recognised.
        let mut old = name_before_tab(old);
        let mut new = name_before_tab(new);
        if old == NO_FILE {
            old = replace_prefix(&new, "b/", "a/");
        } else if new == NO_FILE {
            new = replace_prefix(&old, "a/", "b/");
        }
        self.names = Some((old, new));
    }

    /// Reads the lines of one hunk. Returns `None` if the hunk is malformed.
    ///
    /// The header's counts say where the hunk ends. The lines alone do not: a removed `-- x` looks
    /// like the start of the next file.
    fn read_hunk<'a>(
        &mut self,
        header: &str,
        mut lines: impl Iterator<Item = &'a str>,
    ) -> Option<()> {
        let HunkHeader { mut old_count, new_start, mut new_count } = HunkHeader::parse(header)?;
        // A hunk without lines in the new file is numbered by the line before it.
        let mut line_number =
            if new_count == 0 { new_start.checked_add(1)? } else { new_start.max(1) };
        // Changed lines are looked up by binary search, which would miss a hunk out of order.
        if self.hunks.last().is_some_and(|earlier| earlier.end() > line_number as usize) {
            return None;
        }
        while old_count > 0 || new_count > 0 {
            let line = lines.next()?;
            if let Some(removed) = line.strip_prefix('-') {
                old_count = old_count.checked_sub(1)?;
                self.hunk_that_ends_at(line_number)?.removed.push(removed.into());
            } else if let Some(added) = line.strip_prefix('+') {
                new_count = new_count.checked_sub(1)?;
                self.hunk_that_ends_at(line_number)?.added.push(added.into());
                line_number = line_number.checked_add(1)?;
            } else if line.starts_with(' ') || line.is_empty() {
                old_count = old_count.checked_sub(1)?;
                new_count = new_count.checked_sub(1)?;
                line_number = line_number.checked_add(1)?;
            } else if !line.starts_with('\\') {
                // The only other valid line is `\ No newline at end of file`.
                return None;
            }
        }
        Some(())
    }

    /// The hunk that a change at this line belongs to. A [`Hunk`] has no context lines, so a new
    /// one starts after each of them.
    fn hunk_that_ends_at(&mut self, line_number: u32) -> Option<&mut Hunk> {
        if self.hunks.last().is_none_or(|hunk| hunk.end() != line_number as usize) {
            self.hunks.push(Hunk::at(line_number));
        }
        self.hunks.last_mut()
    }

    /// Whether the diff says that the file changed, but not how.
    fn is_cut_off(&self) -> bool {
        let needs_no_hunks = self.is_new
            || self.is_deleted
            || self.is_binary
            || self.has_new_mode
            || self.destination.is_some();
        self.hunks.is_empty() && !needs_no_hunks
    }

    /// Returns `None` if the diff does not name the file.
    fn into_change(self) -> Option<FileChange> {
        let path = match (self.destination, self.names) {
            (Some(path), _) => path,
            (None, Some((old, new))) => path_without_prefix(&old, &new),
            (None, None) => return None,
        };
        let old_path = self.renamed_from.unwrap_or_else(|| path.clone());
        Some(FileChange {
            old: if self.is_new { None } else { Some(old_path) },
            new: if self.is_deleted { None } else { Some(path) },
            hunks: if self.is_new || self.is_binary { None } else { Some(self.hunks) },
        })
    }
}

impl HunkHeader {
    fn parse(line: &str) -> Option<Self> {
        let (ranges, _) = line.strip_prefix("@@ -")?.split_once(" @@")?;
        let (old, new) = ranges.split_once(" +")?;
        let (_, old_count) = parse_start_and_count(old)?;
        let (new_start, new_count) = parse_start_and_count(new)?;
        Some(Self { old_count, new_start, new_count })
    }
}

/// Parses `START,COUNT`, or `START` alone for a single line.
fn parse_start_and_count(range: &str) -> Option<(u32, u32)> {
    let (start, count) = range.split_once(',').unwrap_or((range, "1"));
    Some((start.parse().ok()?, count.parse().ok()?))
}

/// `diff -N` gives an absent file its real name, and marks it with the date 1970-01-01.
fn marks_absent_file(name_line: &str) -> bool {
    name_line.starts_with(NO_FILE) || name_line.contains("\t1970-01-01")
}

fn name_before_tab(name_line: &str) -> String {
    unquote(name_line.split_once('\t').map_or(name_line, |(name, _)| name))
}

fn replace_prefix(name: &str, prefix: &str, replacement: &str) -> String {
    match name.strip_prefix(prefix) {
        Some(path) => format!("{replacement}{path}"),
        None => name.into(),
    }
}

/// The new name as a path. The names have prefixes, such as `a/` and `b/`, exactly if their first
/// folders differ.
fn path_without_prefix(old: &str, new: &str) -> String {
    if let Some((old_prefix, _)) = old.split_once('/')
        && let Some((new_prefix, path)) = new.split_once('/')
        && old_prefix != new_prefix
    {
        return paths::normalise(path);
    }
    paths::normalise(new)
}

/// Splits the two names of a `diff --git` line. A name may contain spaces, so the line is split
/// where both halves name the same file. A renamed file has no such place, but later lines name it.
fn split_names(names: &str) -> Option<(String, String)> {
    for (index, _) in names.match_indices(' ') {
        let old = unquote(&names[..index]);
        let new = unquote(&names[index + 1..]);
        let is_same_after_prefix = match (old.split_once('/'), new.split_once('/')) {
            (Some((_, old_path)), Some((_, new_path))) => old_path == new_path,
            _ => false,
        };
        if old == new || is_same_after_prefix {
            return Some((old, new));
        }
    }
    None
}

/// git writes an unusual name as a C string, with each byte outside ASCII in octal.
fn unquote(name: &str) -> String {
    let Some(quoted) = name.strip_prefix('"').and_then(|name| name.strip_suffix('"')) else {
        return name.into();
    };
    let mut bytes = Vec::new();
    let mut rest = quoted.as_bytes();
    loop {
        let (byte, length) = match *rest {
            [b'\\', high @ b'0'..=b'3', middle @ b'0'..=b'7', low @ b'0'..=b'7', ..] => {
                ((high - b'0') * 64 + (middle - b'0') * 8 + (low - b'0'), 4)
            }
            [b'\\', escaped, ..] => (unescape(escaped), 2),
            [byte, ..] => (byte, 1),
            [] => return String::from_utf8_lossy(&bytes).into_owned(),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

/// The byte that a backslash and this character stand for in a C string.
fn unescape(character: u8) -> u8 {
    match character {
        b'a' => 0x07,
        b'b' => 0x08,
        b't' => b'\t',
        b'n' => b'\n',
        b'v' => 0x0b,
        b'f' => 0x0c,
        b'r' => b'\r',
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEADER: &str = "diff --git a/x.rs b/x.rs\n--- a/x.rs\n+++ b/x.rs\n";
    const EDIT: &str = "@@ -1 +1 @@\n-old\n+new\n";

    fn only_change(diff: &str) -> FileChange {
        let [change] = parse(diff).unwrap().try_into().unwrap();
        change
    }

    /// The path that a diff with these two names changes, with and without a `diff --git` line.
    fn changed_path(old: &str, new: &str) -> String {
        let plain = format!("--- {old}\n+++ {new}\n{EDIT}");
        let change = only_change(&format!("diff --git {old} {new}\n{plain}"));
        assert_eq!(change, only_change(&plain));
        change.new.unwrap()
    }

    fn hunk(start: u32, removed: &[&str], added: &[&str]) -> Hunk {
        let owned = |lines: &[&str]| lines.iter().map(|line| line.to_string()).collect();
        Hunk { start, removed: owned(removed), added: owned(added) }
    }

    fn hunks(body: &str) -> Vec<Hunk> {
        only_change(&format!("{HEADER}{body}")).hunks.unwrap()
    }

    #[test]
    fn context_lines_separate_hunks() {
        let found = hunks("@@ -3,4 +3,4 @@ fn f() {\n a\n-b\n+B\n+C\n\n-d\n");
        assert_eq!(found, [hunk(4, &["b"], &["B", "C"]), hunk(7, &["d"], &[])]);
    }

    #[test]
    fn a_deletion_without_context_starts_after_the_line_that_its_header_names() {
        assert_eq!(hunks("@@ -5 +4,0 @@\n-gone\n"), [hunk(5, &["gone"], &[])]);
    }

    #[test]
    fn changed_lines_that_look_like_file_names_stay_in_their_hunk() {
        let found = hunks("@@ -1 +1 @@\n--- old\n\\ No newline at end of file\n+++ new\n");
        assert_eq!(found, [hunk(1, &["-- old"], &["++ new"])]);
    }

    #[test]
    fn a_rename_has_both_paths() {
        let diff = "diff --git a/o ld.rs b/n ew.rs\nrename from o ld.rs\nrename to n ew.rs\n";
        let (old, new) = (Some("o ld.rs".into()), Some("n ew.rs".into()));
        assert_eq!(only_change(diff), FileChange { old, new, hunks: Some(Vec::new()) });
    }

    #[test]
    fn a_copy_and_a_new_file_count_as_added() {
        let diffs = [
            "diff --git a/x.rs b/y.rs\ncopy from x.rs\ncopy to y.rs\n",
            "diff --git a/y.rs b/y.rs\nnew file mode 100644\n",
            "--- /dev/null\n+++ b/y.rs\n@@ -0,0 +1 @@\n+new\n",
            "--- old/y.rs\t1970-01-01 00:00:00\n+++ new/y.rs\t2026-01-31\n@@ -0,0 +1 @@\n+new\n",
        ];
        for diff in diffs {
            assert_eq!(only_change(diff), FileChange::added("y.rs"), "{diff}");
        }
    }

    #[test]
    fn a_deleted_file_has_no_new_path() {
        let change = only_change("--- a/x.rs\n+++ /dev/null\n@@ -1 +0,0 @@\n-old\n");
        assert_eq!((change.old.as_deref(), change.new), (Some("x.rs"), None));
    }

    #[test]
    fn every_line_of_a_binary_file_counts_as_changed() {
        let change = only_change("diff --git a/x b/x\nBinary files a/x and b/x differ\n");
        assert_eq!((change.new.as_deref(), change.hunks), (Some("x"), None));
    }

    #[test]
    fn any_prefixes_are_removed_but_a_real_folder_is_kept() {
        assert_eq!(changed_path("a/src/x.rs", "b/src/x.rs"), "src/x.rs");
        assert_eq!(changed_path("i/src/x.rs", "w/src/x.rs"), "src/x.rs");
        assert_eq!(changed_path("a/x.rs", "a/x.rs"), "a/x.rs");
        assert_eq!(changed_path("./x.rs", "./x.rs"), "x.rs");
    }

    #[test]
    fn names_may_have_spaces_and_quotes() {
        assert_eq!(changed_path("a/my b/x.rs", "b/my b/x.rs"), "my b/x.rs");
        assert_eq!(changed_path(r#""a/\303\251\t\".rs""#, r#""b/\303\251\t\".rs""#), "é\t\".rs");
    }

    #[test]
    fn name_lines_start_each_file_of_a_plain_diff() {
        let changes = parse(&format!("--- x\n+++ x\n{EDIT}--- y\n+++ y\n{EDIT}")).unwrap();
        let paths: Vec<_> = changes.iter().filter_map(|change| change.new.as_deref()).collect();
        assert_eq!(paths, ["x", "y"]);
    }

    #[test]
    fn colours_are_ignored() {
        let found = hunks("\x1b[36m@@ -1 +1 @@\x1b[m\n\x1b[31m-old\x1b[m\n\x1b[32m+new\x1b[m\n");
        assert_eq!(found, [hunk(1, &["old"], &["new"])]);
    }

    #[test]
    fn a_diff_that_is_cut_off_is_malformed() {
        let malformed = |line| Err(DiffError::Malformed { line });
        assert_eq!(parse("diff --git a/x.rs b/x.rs\nindex 1..2\n"), malformed(2));
        assert_eq!(parse(HEADER), malformed(2));
        assert_eq!(parse(&format!("{HEADER}@@ -1,2 +1,2 @@\n-old\n+new\n")), malformed(4));
    }

    #[test]
    fn a_hunk_that_is_out_of_order_is_malformed() {
        let diff = format!("{HEADER}@@ -9 +9 @@\n-old\n+new\n{EDIT}");
        assert_eq!(parse(&diff), Err(DiffError::Malformed { line: 7 }));
    }

    #[test]
    fn only_blank_text_is_a_diff_without_changes() {
        assert_eq!(parse(" \n"), Ok(Vec::new()));
        assert_eq!(parse("src/x.rs\n"), Err(DiffError::NotADiff));
    }
}
