//! Reads a unified diff: git's, under any of its settings, or that of `diff -u`.

use crate::diagnostics::DiffError;
use crate::model::{FileChange, Hunk, paths};

/// The part of a diff that is about one file.
#[derive(Default)]
struct Section {
    /// The two names on the `diff --git` line, or else on `---` and `+++`, with their prefixes.
    names: Option<(String, String)>,
    /// From `rename` and `copy` lines, which have no prefixes.
    from: Option<String>,
    to: Option<String>,
    is_new: bool,
    is_deleted: bool,
    is_binary: bool,
    has_markers: bool,
    has_new_mode: bool,
    hunks: Vec<Hunk>,
}

pub fn parse(text: &str) -> Result<Vec<FileChange>, DiffError> {
    let is_coloured = text.lines().any(|line| line.starts_with('\x1b'));
    let text =
        if is_coloured { anstream::adapter::strip_str(text).to_string() } else { text.into() };
    let mut lines = text.lines().zip(1..).peekable();
    let mut sections: Vec<Section> = Vec::new();
    while let Some((line, number)) = lines.next() {
        // No name that matters ends in a space, and one that an editor added would hide the file.
        let (line, broken) = (line.trim_end(), DiffError::Malformed { line: number });
        if let Some(names) = line.strip_prefix("diff --git ") {
            sections.push(Section { names: split_names(names), ..Section::default() });
        } else if let Some(old) = line.strip_prefix("--- ")
            && let Some((new, _)) = lines.next_if(|(next, _)| next.starts_with("+++ "))
        {
            if sections.last().is_none_or(|section| section.has_markers) {
                sections.push(Section::default());
            }
            lines.peek().filter(|(next, _)| next.starts_with("@@ ")).ok_or(broken.clone())?;
            sections.last_mut().ok_or(broken)?.read_markers(old, new[4..].trim_end());
        } else if line.starts_with("@@") {
            let section = sections.last_mut().ok_or(broken.clone())?;
            section.read_hunk(line, &mut lines.by_ref().map(|(line, _)| line)).ok_or(broken)?;
        } else if let Some(section) = sections.last_mut() {
            section.read_header(line);
        }
    }
    if sections.last().is_some_and(Section::is_cut_off) {
        return Err(DiffError::Malformed { line: text.lines().count() });
    }
    if sections.is_empty() && !text.trim().is_empty() {
        return Err(DiffError::NotADiff);
    }
    sections.into_iter().map(|section| section.into_change().ok_or(DiffError::NotADiff)).collect()
}

impl Section {
    fn read_header(&mut self, line: &str) {
        match line.splitn(3, ' ').collect::<Vec<_>>()[..] {
            ["rename", "from", name] => self.from = Some(unquote(name)),
            ["rename" | "copy", "to", name] => self.to = Some(unquote(name)),
            ["new", "file", _] | ["copy", "from", _] => self.is_new = true,
            ["new", "mode", _] => self.has_new_mode = true,
            ["deleted", "file", _] => self.is_deleted = true,
            ["Binary", "files", _] | ["GIT", "binary", "patch"] => self.is_binary = true,
            _ => {}
        }
    }

    fn read_markers(&mut self, old: &str, new: &str) {
        // A tab ends the name. `diff -N` marks an absent file by its date.
        let is_absent =
            |marker: &str| marker.starts_with("/dev/null") || marker.contains("\t1970-01-01");
        let name = |marker: &str| unquote(marker.split('\t').next().unwrap_or(marker));
        self.is_new |= is_absent(old);
        self.is_deleted |= is_absent(new);
        self.has_markers = true;
        self.names.get_or_insert_with(|| match (name(old), name(new)) {
            (old, new) if old == "/dev/null" => {
                (new.strip_prefix("b/").map_or(new.clone(), |it| format!("a/{it}")), new)
            }
            (old, new) if new == "/dev/null" => {
                (old.clone(), old.strip_prefix("a/").map_or(old.clone(), |it| format!("b/{it}")))
            }
            names => names,
        });
    }

    /// The header's counts say where the hunk ends, so that a removed `-- x` is not taken for the next file.
    fn read_hunk<'a>(
        &mut self,
        header: &str,
        lines: &mut impl Iterator<Item = &'a str>,
    ) -> Option<()> {
        let range = |range: &str| -> Option<(u32, u32)> {
            let (start, count) = range.split_once(',').unwrap_or((range, "1"));
            Some((start.parse().ok()?, count.parse().ok()?))
        };
        let (old, new) = header.strip_prefix("@@ -")?.split_once(" @@")?.0.split_once(" +")?;
        let ((_, mut old_left), (start, mut new_left)) = (range(old)?, range(new)?);
        let mut next = start.checked_add(u32::from(new_left == 0))?.max(1);
        // Lines are looked up by halving, which would miss those of a hunk that is out of order.
        if self.hunks.last().is_some_and(|earlier| earlier.end() > next as usize) {
            return None;
        }
        while old_left > 0 || new_left > 0 {
            let mut letters = lines.next()?.chars();
            let (in_old, in_new) = match letters.next() {
                Some('\\') => continue,
                Some('-') => (true, false),
                Some('+') => (false, true),
                Some(' ') | None => (true, true),
                Some(_) => return None,
            };
            if in_old != in_new {
                if self.hunks.last().is_none_or(|hunk| hunk.end() != next as usize) {
                    self.hunks.push(Hunk::at(next));
                }
                let hunk = self.hunks.last_mut()?;
                if in_new { &mut hunk.added } else { &mut hunk.removed }
                    .push(letters.as_str().into());
            }
            (old_left, new_left) =
                (old_left.checked_sub(in_old.into())?, new_left.checked_sub(in_new.into())?);
            next = next.checked_add(in_new.into())?;
        }
        Some(())
    }

    /// Whether it says that a file changed, and not how.
    fn is_cut_off(&self) -> bool {
        let is_explained = self.is_new
            || self.is_deleted
            || self.is_binary
            || self.has_new_mode
            || self.to.is_some();
        self.hunks.is_empty() && !is_explained
    }

    fn into_change(self) -> Option<FileChange> {
        let path = self.to.or_else(|| self.names.map(|(old, new)| without_prefix(&old, &new)))?;
        Some(FileChange {
            old: (!self.is_new).then(|| self.from.unwrap_or_else(|| path.clone())),
            new: (!self.is_deleted).then_some(path),
            hunks: (!self.is_binary && !self.is_new).then_some(self.hunks),
        })
    }
}

/// The two sides have prefixes (`a/` and `b/`, or others) exactly if their first folders differ.
fn without_prefix(old: &str, new: &str) -> String {
    match (old.split_once('/'), new.split_once('/')) {
        (Some((old_prefix, _)), Some((new_prefix, path))) if old_prefix != new_prefix => {
            paths::join("", path)
        }
        _ => paths::join("", new),
    }
}

/// Names may hold spaces, so the line is split where both halves name the same file. A rename says more below.
fn split_names(names: &str) -> Option<(String, String)> {
    let mut splits =
        names.match_indices(' ').map(|(at, _)| (unquote(&names[..at]), unquote(&names[at + 1..])));
    let tail = |name: &str| name.split_once('/').map(|(_, tail)| tail.to_owned());
    splits.find(|(old, new)| old == new || (tail(old).is_some() && tail(old) == tail(new)))
}

/// git writes an unusual name as a C string, with each byte outside ASCII in octal.
fn unquote(name: &str) -> String {
    let Some(quoted) = name.strip_prefix('"').and_then(|name| name.strip_suffix('"')) else {
        return name.into();
    };
    let (mut bytes, mut rest) = (Vec::new(), quoted.as_bytes());
    loop {
        let (byte, length) = match *rest {
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', ..] => {
                ((a & 7) << 6 | (b & 7) << 3 | c & 7, 4)
            }
            [b'\\', letter, ..] => (
                b"abtnvfr".iter().zip(7..).find(|(it, _)| **it == letter).map_or(letter, |it| it.1),
                2,
            ),
            [byte, ..] => (byte, 1),
            [] => return String::from_utf8_lossy(&bytes).into_owned(),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}
