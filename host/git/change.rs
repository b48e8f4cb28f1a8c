//! What happened to one file.

#[derive(Default)]
pub struct Change {
    /// None if it was added or copied.
    pub old: Option<String>,
    /// None if it was deleted.
    pub new: Option<String>,
    /// In order. None if every line counts as changed.
    pub hunks: Option<Vec<Hunk>>,
}

/// A run of changed lines, without context.
pub struct Hunk {
    /// The line of the new file at which it starts.
    pub start: u32,
    pub added: Vec<String>,
    pub removed: Vec<String>,
}

impl Change {
    pub fn added(path: &str) -> Self {
        Self { new: Some(path.into()), ..Self::default() }
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.new.iter().chain(&self.old).map(String::as_str)
    }

    /// Whether one of these lines of the new file was added or changed.
    pub fn touches(&self, first: u32, last: u32) -> bool {
        let Some(hunks) = &self.hunks else { return true };
        let mut reached = hunks[..hunks.partition_point(|hunk| hunk.start <= last)].iter();
        reached.rfind(|hunk| !hunk.added.is_empty()).is_some_and(|hunk| hunk.end() > first as usize)
    }

    /// The number that a line of the new file had in the old. None for one that was added or changed.
    pub fn former_line(&self, line: u32) -> Option<u32> {
        let above = self.hunks.as_ref()?.iter().take_while(|hunk| hunk.start <= line);
        let growth: i64 = above.map(Hunk::growth).sum();
        u32::try_from(i64::from(line) - growth).ok().filter(|_| !self.touches(line, line))
    }

    /// Whether a text has the added lines where the change puts them.
    pub fn leads_to(&self, text: &str) -> bool {
        let lines: Vec<_> = text.lines().collect();
        let same = |(line, added): (&&str, &String)| line.trim_end() == added.trim_start_matches('\u{feff}').trim_end();
        let fits = |hunk: &Hunk| lines.get(hunk.range()).is_some_and(|lines| lines.iter().zip(&hunk.added).all(same));
        self.hunks.iter().flatten().filter(|hunk| !hunk.added.is_empty()).all(fits)
    }

    /// The old text, from the new. Empty if it is unknown.
    pub fn undo(&self, text: &str) -> String {
        let Some(hunks) = &self.hunks else { return String::new() };
        let mut lines: Vec<_> = text.lines().collect();
        for hunk in hunks.iter().rev() {
            let range = hunk.range().start.min(lines.len())..hunk.range().end.min(lines.len());
            lines.splice(range, hunk.removed.iter().map(String::as_str));
        }
        lines.join("\n").trim_start_matches('\u{feff}').into()
    }
}

impl Hunk {
    pub fn at(start: u32) -> Self {
        Self { start: start.max(1), added: Vec::new(), removed: Vec::new() }
    }

    /// The line after its last.
    pub fn end(&self) -> usize {
        self.start as usize + self.added.len()
    }

    fn growth(&self) -> i64 {
        self.added.len() as i64 - self.removed.len() as i64
    }

    fn range(&self) -> std::ops::Range<usize> {
        self.start as usize - 1..self.end() - 1
    }
}
