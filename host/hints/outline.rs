//! The function and the branch that hold a statement, told from the indentation of the lines above it.

use super::code::{Code, shortened};
use super::facts::Fact;
use super::header::Branch;
use super::site::{Site, Source};

const LINES_ABOVE: usize = 100;
const MAX_HEADERS: usize = 8;

#[derive(Default)]
pub struct Outline {
    pub function: Option<String>,
    /// Whether a `return` here is that function's, and not a closure's.
    pub is_direct: bool,
    /// Whether no other block lies between the function and the mutant.
    pub is_in_body: bool,
    /// What it takes to enter the nearest branch.
    pub branch: Vec<Fact>,
    /// What it takes to get past an early exit just above.
    pub passage: Vec<Fact>,
}

impl Outline {
    pub fn new(source: Source, site: &Site) -> Self {
        let Some(mut line) = site.line else { return Self::default() };
        let passage = passage(source, line).unwrap_or_default();
        let mut outline = Self { is_direct: true, is_in_body: true, passage, ..Self::default() };

        // The first header is what precedes the mutant in its own statement.
        let opens_block = site.text[site.mutated.start..].starts_with('{');
        let mut text = site.text[..site.mutated.start + usize::from(opens_block)].to_owned();
        for _ in 0..MAX_HEADERS {
            let (header, depth) = (Code::new(&text, source.language), source.indent(line));
            if let Some(name) = header.function() {
                let (rest, is_closure) =
                    (name + 1..header.tokens.len(), matches!(header.text(name + 1), "=" | ":"));
                outline.is_direct &= header.closures(rest.clone()) <= usize::from(is_closure);
                let open_blocks =
                    rest.filter(|at| header.text(*at) == "{" && header.partner(*at).is_none());
                outline.is_in_body &= open_blocks.count() <= 1;
                return Self { function: Some(shortened(header.text(name))), ..outline };
            }
            outline.is_direct &= header.closures(header.all()) == 0;
            outline.is_in_body &= matches!(text.trim(), "" | "{");
            if outline.branch.is_empty() {
                outline.enter(header.branch().and_then(|branch| match branch {
                    Branch::When(facts) => Some(facts),
                    Branch::Otherwise => refusal(source, line),
                }));
            }
            // A brace on a line of its own stands as deep as its header.
            let Some(outer) = source.above(line, depth + usize::from(text.trim() == "{")) else {
                break;
            };
            (line, text) = source.statement(outer);
        }
        Self { is_direct: false, is_in_body: false, ..outline }
    }

    /// The engine's name for the function is the surer one, unless a compiler made it up, as `<init>` or `lambda$0`.
    pub fn named(self, symbol: Option<&str>) -> Self {
        let is_made_up =
            |name: &str| name.ends_with('>') || name.rfind('$').is_some_and(|at| at > 0);
        let Some(symbol) = symbol.filter(|name| !name.is_empty() && !is_made_up(name)) else {
            return self;
        };
        // As in `<impl Display for Money>::fmt`.
        let name = symbol
            .rsplit_once("::")
            .filter(|_| symbol.contains(' '))
            .map_or(symbol, |(_, name)| name);
        let is_direct = self.is_direct && self.function.is_some_and(|found| name.ends_with(&found));
        Self { function: Some(shortened(name)), is_direct, ..self }
    }

    pub fn enter(&mut self, branch: Option<Vec<Fact>>) {
        if let Some(facts) = branch {
            self.branch = facts;
        }
    }
}

impl Source<'_> {
    fn indent(&self, line: usize) -> usize {
        self.lines[line].len() - self.lines[line].trim_ascii_start().len()
    }

    /// The nearest line above that holds code and is indented less than `depth`.
    fn above(&self, line: usize, depth: usize) -> Option<usize> {
        let is_code = |at: usize| {
            let text = self.lines[at].trim_ascii();
            let is_comment =
                text.starts_with(['#', '*']) || text.starts_with("//") || text.starts_with("/*");
            !is_comment && !matches!(text, "" | "{" | "}" | "where")
        };
        let mut lines = (0..line)
            .rev()
            .take(LINES_ABOVE)
            .take_while(|at| depth > 0 && self.line(*at).is_some());
        lines.find(|at| self.indent(*at) < depth && is_code(*at))
    }

    /// Its first line, and its text.
    fn statement(&self, line: usize) -> (usize, String) {
        let top = self.top(line);
        (top, self.lines[top..=self.bottom(line)].join("\n"))
    }
}

/// What it takes not to enter the `if` that comes just before the statement at a line.
fn refusal(source: Source, line: usize) -> Option<Vec<Fact>> {
    let depth = source.indent(line);
    let (_, text) =
        source.statement(source.above(line, depth + 1).filter(|at| source.indent(*at) == depth)?);
    let header = Code::new(&text, source.language);
    let (condition, _) =
        header.condition().filter(|_| header.starts_with(&["if", "elif", "elseif", "else"]))?;
    Some(header.facts(&condition, false))
}

fn passage(source: Source, line: usize) -> Option<Vec<Fact>> {
    let previous = source.lines[source.above(line, usize::MAX)?];
    previous
        .split([' ', '\t', ';'])
        .find(|word| matches!(*word, "return" | "throw" | "raise" | "continue"))?;
    // In `if (a) { f(); } else { return; }` the exit is on the other side.
    refusal(source, line).filter(|_| !previous.contains("else"))
}
